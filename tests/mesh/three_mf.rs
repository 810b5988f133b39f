//! 3MF packages, built here.

use std::io::{Cursor, Write};

use drypoint::batch::Turntable;
use drypoint::input::MeshFormat;
use drypoint::settings::{Axis, Unit};
use drypoint::strokes::{Plate, VectorOptions};
use drypoint::{Backend, Cpu, Error, Model, ReadError, Scene, Settings, Shot, limits};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::*;

const SCHEMAS: &str = "http://schemas.microsoft.com/3dmanufacturing";
const ROOT: &str = "3D/3dmodel.model";
const ITEM: &str = r#"<item objectid="1"/>"#;

/// A tetrahedron from the origin to 1, 2 and 3 along the axes. Its volume is 1.
const MESH: &str = r#"<mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex z="0" y="0" x=" 1e0 "/><vertex x='0' y='2' z='0'></vertex><vertex x="0" y="0" z="3"/>
</vertices><triangles>
<triangle v1="0" v2="2" v3="1" pid="7" p1="0"/><triangle v1="0" v2="1" v3="3"/>
<triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/>
</triangles></mesh>"#;

fn solid(id: usize, attributes: &str) -> String {
    format!(r#"<object id="{id}" {attributes}>{MESH}</object>"#)
}

fn group(id: usize, components: &str) -> String {
    format!(r#"<object id="{id}"><components>{components}</components></object>"#)
}

fn model(attributes: &str, objects: &str, items: &str) -> String {
    let namespaces = format!(r#"xmlns="{SCHEMAS}/core/2015/02" xmlns:p="{SCHEMAS}/production/2015/06""#);
    format!("<model {namespaces} {attributes}><resources>{objects}</resources><build>{items}</build></model>")
}

fn tetrahedron(attributes: &str) -> String {
    model(attributes, &solid(1, ""), ITEM)
}

fn relationships(target: &str) -> String {
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
        <Relationship Id="a" Type="thumbnail" Target="/a.png"/>
        <Relationship Id="b" Type="{SCHEMAS}/2013/01/3dmodel" Target="{target}"/></Relationships>"#
    )
}

fn archive(method: CompressionMethod, parts: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The root model is the last entry.
fn package_with(root: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let links = relationships("/3D/3dmodel.model");
    archive(CompressionMethod::Deflated, &[others, &[("_rels/.rels", &links), (ROOT, root)]].concat())
}

fn package(root: &str) -> Vec<u8> {
    package_with(root, &[])
}

fn mesh(bytes: Vec<u8>) -> Mesh {
    let mesh = read("a.3MF", bytes).unwrap();
    assert_valid(&mesh);
    mesh
}

fn prepared(attributes: &str) -> Model {
    Model::new(mesh(package(&tetrahedron(attributes))), &Settings::default().preparation).unwrap()
}

/// Overwrites a field of the last entry in the zip directory.
fn with_field(mut bytes: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let start = bytes.windows(4).rposition(|four| four == b"PK\x01\x02").unwrap() + offset;
    bytes[start..start + value.len()].copy_from_slice(value);
    bytes
}

#[test]
fn the_root_model_is_the_one_that_the_relationships_name() {
    let (decoy, root) = (model("", "", ""), format!("\u{feff}<?xml version=\"1.0\"?>\r\n{}", tetrahedron("")));
    for (target, name) in [("/x/A%20b.model", "X/a b.model"), ("./x/é&amp;.model", "x\\%C3%A9&.model")] {
        let parts = [(ROOT, &*decoy), (name, &root), ("_rels/.rels", &relationships(target))];
        let mesh = mesh(archive(CompressionMethod::Stored, &parts));
        assert_bounds(&mesh, [[0.0; 3], [1.0, 2.0, 3.0]]);
        assert_near(volume(&mesh), 1.0);
    }
}

#[test]
fn transforms_compose_from_the_component_outward_and_mirrors_keep_the_outside() {
    // A quarter turn about z and a step along x, and then a mirror that doubles x, and a step along z.
    let turned = group(2, r#"<component objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/>"#);
    let item = "<item objectid='2' transform='-2 0 0\n0 1 0  0 0 1 0 0 5'/>";
    let mesh = mesh(package(&model("", &[turned, solid(1, ""), solid(3, "")].concat(), item)));
    assert_bounds(&mesh, [[-20.0, 0.0, 5.0], [-16.0, 1.0, 8.0]]);
    assert_near(volume(&mesh), 2.0);
}

#[test]
fn objects_come_from_other_parts_in_their_own_units() {
    let inner = [solid(5, ""), group(1, r#"<component objectid="5" transform="1 0 0 0 1 0 0 0 1 1 0 0"/>"#)];
    let other = model(r#"unit="centimeter""#, &inner.concat(), r#"<item objectid="9" p:path="/absent"/>"#);
    let objects = group(1, r#"<component p:path="/3D/b.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 1 0 0"/>"#);
    let items = format!(r#"{ITEM}<item objectid="5" q:path="/3d/B.model" xmlns:q="{SCHEMAS}/production/2015/06"/>"#);
    let root = model(r#"requiredextensions="p""#, &objects, &items);
    let mesh = mesh(package_with(&root, &[("3D/b.model", &other)]));
    assert_bounds(&mesh, [[0.0; 3], [21.0, 20.0, 30.0]]);
    assert_near(volume(&mesh), 2000.0);
    assert_refused("a.3mf", package(&root), &["/3d/b.model", "missing"]);
}

#[test]
fn supports_and_other_objects_are_left_out() {
    for (kind, count) in [("model", 8), ("surface", 8), ("support", 4), ("solidsupport", 4), ("other", 4)] {
        let both = group(1, r#"<component objectid="2"/><component objectid="3"/>"#);
        let objects = [solid(2, ""), solid(3, &format!("type='{kind}'")), both].concat();
        assert_eq!(mesh(package(&model("", &objects, ITEM))).triangles().len(), count, "{kind}");
    }
    assert_refused("a.3mf", package(&model("", &solid(1, "type='support'"), ITEM)), &["only supports"]);
}

#[test]
fn namespaces_are_told_by_their_uris() {
    let prefixed = tetrahedron("").replace('<', "<c:").replace("<c:/", "</c:").replace("xmlns=", "xmlns:c=");
    let strangers = r#"<vertices><vertex xmlns="urn:x" x="9" y="9" z="9"/><!-- <vertex/> -->
        <p:vertex x="9" y="9" z="9"><vertex x="9" y="9" z="9"/></p:vertex>"#;
    let item = r#"<item p:objectid="2" objectid="1" path="/a" p:path="/a" xmlns:p="urn:x"/>"#;
    for root in [prefixed, tetrahedron("").replace("<vertices>", strangers).replace(ITEM, item)] {
        assert_near(volume(&mesh(package(&root))), 1.0);
    }
    assert_refused("a.3mf", package(&tetrahedron("").replace("core/2015", "core/2099")), &["no <model>"]);
}

#[test]
fn a_required_extension_is_refused_by_name_unless_it_only_colours() {
    let requiring = |uri| package(&tetrahedron(&format!(r#"xmlns:m="{SCHEMAS}/{uri}" requiredextensions="p m""#)));
    assert_near(volume(&mesh(requiring("material/2015/02"))), 1.0);
    assert_refused("a.3mf", requiring("beamlattice/2017/02"), &["requires", "beamlattice"]);
    assert_refused("a.3mf", package(&tetrahedron("requiredextensions='s'")), &["\"s\" is not declared"]);
}

#[test]
fn cycles_and_vast_trees_are_refused() {
    let tree = |levels: usize, children: usize| {
        let level = |id: usize| group(id, &format!("<component objectid='{}'/>", id + 1).repeat(children));
        package(&model("", &(1..levels).map(level).chain([solid(levels, "")]).collect::<String>(), ITEM))
    };
    assert_eq!(mesh(tree(4, 3)).triangles().len(), 4 * 27);
    assert_near(volume(&mesh(tree(limits::GLTF_DEPTH, 1))), 1.0);
    assert_refused("a.3mf", tree(limits::GLTF_DEPTH + 1, 1), &["nested past the limit"]);
    assert_refused("a.3mf", tree(100, 10), &["instances", "limit"]);
    let to = |path| model("", &group(1, &format!("<component objectid='1' p:path='{path}'/>").repeat(2)), ITEM);
    assert_refused("a.3mf", package(&to(ROOT)), &["cycle"]);
    assert_refused("a.3mf", package_with(&to("/b"), &[("b", &to(ROOT))]), &["cycle"]);
}

#[test]
fn a_bomb_is_refused_whether_or_not_it_admits_its_size() {
    let of_size = |size: u32| with_field(package(&(tetrahedron("") + &" ".repeat(1 << 20))), 24, &size.to_le_bytes());
    let admitted = Mesh::from_bytes(of_size(4_000_000_000), MeshFormat::ThreeMf);
    assert!(matches!(admitted, Err(Error::Read { cause: ReadError::ZipBomb, .. })));
    assert_refused("a.3mf", of_size(2000), &["zip"]);
}

#[test]
fn a_damaged_archive_is_refused_with_the_cause() {
    let whole = package(&tetrahedron(""));
    for length in 4..whole.len() {
        let cut = Mesh::from_bytes(&whole[..length], MeshFormat::ThreeMf).unwrap_err().to_string();
        assert!(cut.contains("cut off") || length > whole.len() - 22, "{length}: {cut}");
    }
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 0x55;
        Mesh::from_bytes(flipped, MeshFormat::ThreeMf).iter().for_each(|mesh| assert_near(volume(mesh), 1.0));
    }
    let stored = |parts: &[(&str, &str)]| archive(CompressionMethod::Stored, parts);
    for (bytes, words) in [
        ([&whole[..300], &[0; 500]].concat(), "zeros"),
        (with_field(whole.clone(), 16, &[1, 2, 3, 4]), "zip archive is damaged"),
        (with_field(whole.clone(), 8, &[1]), "encrypted"),
        (with_field(whole.clone(), 10, &[14]), "Deflate"),
        (b"v 0 0 0\n".to_vec(), "not a zip archive"),
        (stored(&[("a.stl", "solid")]), "no _rels/.rels"),
        (stored(&[("_rels/.rels", &relationships("/a").replace("3dmodel", "document"))]), "names no 3D model"),
    ] {
        assert_refused("a.3mf", bytes, &[words]);
    }
    assert_refused("a.stl", whole, &["end its name in .3mf"]);
}

#[test]
fn a_malformed_model_is_refused_with_its_part_and_line() {
    for (sound, broken, words) in [
        (r#"v3="1""#, r#"v3="4""#, &["3dmodel.model", "line 4", "index 4 is out of range"][..]),
        (r#" z="3""#, "", &["line 2", "<vertex> has no z"]),
        (r#"z="3""#, r#"z="three""#, &["not a number"]),
        ("</vertices>", "</triangles>", &["XML is damaged"]),
        ("</build></model>", "", &["before its elements are closed"]),
        ("<model ", "<model unit='ell' ", &["\"ell\"", "units"]),
        ("<object ", "<object type='ghost' ", &["\"ghost\""]),
        ("</resources>", "<object id='1'/></resources>", &["two objects"]),
        (ITEM, "<item objectid='2'/>", &["object 2 is missing"]),
        (ITEM, "<item objectid='1' transform='1 0 0 0 1 0 0 0 1'/>", &["twelve"]),
        (ITEM, "", &["no items"]),
    ] {
        assert_refused("a.3mf", package(&tetrahedron("").replace(sound, broken)), words);
    }
}

#[test]
fn z_is_up_unless_the_settings_say_otherwise() {
    let model = prepared("");
    let seen = |up: &str| {
        let settings = Settings::default().with("up", up).unwrap().with("light-frame", "model").unwrap();
        let turn = Turntable::new(&model, &settings, 3).unwrap();
        let mut plate = Vec::new();
        let page = Plate { units: "mm".into(), scale: None, caption: String::new() };
        page.page(&model, &settings, &VectorOptions::default()).unwrap().write_svg(&mut plate).unwrap();
        let settings = settings.with("style", "shaded").unwrap().with("size", "40").unwrap();
        let (shot, mut lit) = (Shot::new(&model, &settings).unwrap(), Vec::new());
        Cpu.picture(&shot).unwrap().write_png(&mut lit).unwrap();
        (shot.camera, lit, turn.shots[1].camera, plate)
    };
    let (own, y) = (seen("auto"), seen("y"));
    assert!(own == seen("z") && own.0 != y.0 && own.1 != y.1 && own.2 != y.2 && own.3 != y.3);

    let folder = tempfile::tempdir().unwrap();
    for up in [Axis::Auto, Axis::Y] {
        let (mut scene, path) = (Scene::new("a.3mf"), folder.path().join("a.toml"));
        scene.settings.framing.up = up;
        scene.save(&path).unwrap();
        assert_eq!(Scene::read(&path).unwrap().settings.framing.up, up);
    }
}

#[test]
fn a_plate_takes_the_files_unit_unless_it_is_given_one() {
    let unit = |model: &Model, given| {
        let settings = Settings::default().with("plate", "true").unwrap().with("units", given).unwrap();
        Plate::of(&settings.printing, model, "").map(|plate| plate.unwrap().units).ok()
    };
    for (word, stated) in ["micron", "millimeter", "centimeter", "meter", "inch", "foot"].iter().zip(Unit::ALL) {
        assert_eq!(unit(&prepared(&format!("unit='{word}'")), "auto").unwrap(), stated.name());
    }
    assert_eq!(["auto", "in"].map(|given| unit(&prepared(""), given).unwrap()), ["mm", "in"]);
    let open = |name, bytes: &[u8]| Model::new(read(name, bytes).unwrap(), &Settings::default().preparation).unwrap();
    let gltf = open("a.glb", &samples::Gltf::rectangle().glb());
    assert_eq!((unit(&gltf, "auto").unwrap(), gltf.report().up), ("m".into(), Axis::Y));
    assert_eq!(unit(&open("a.obj", samples::OBJ.as_bytes()), "auto"), None);
}
