//! Parts, materials, instances, shading and cameras: from the file to the drawing.

use std::f64::consts::FRAC_1_SQRT_2;
use std::fmt::Write;

use drypoint::batch::Maps;
use drypoint::mesh::shapes;
use drypoint::strokes::{Page, VectorOptions};
use drypoint::{Mesh, Model, Picture, Scene, Settings, Shot};
use nalgebra::Vector3;
use serde_json::{Value, json};

use crate::read;
use crate::samples::{Gltf, floats, integers};

/// Seen along z, with a unit of the file the same size at any depth.
const FRONT: &str = "azimuth=0 elevation=0 projection=orthographic size=200";

fn settings(words: &str) -> Settings {
    let with = |settings: Settings, word: &str| {
        let (name, value) = word.split_once('=').unwrap_or((word, "true"));
        settings.with(name, value).unwrap()
    };
    words.split_whitespace().fold(Settings::default(), with)
}

fn model(mesh: &Mesh, words: &str) -> Model {
    Model::new(mesh.clone(), &settings(words).preparation).unwrap()
}

fn names(model: &Model) -> Vec<String> {
    model.parts().into_iter().map(|part| part.name).collect()
}

fn drawn(model: &Model) -> Vec<usize> {
    model.parts().iter().filter(|part| part.triangles > 0).map(|part| part.number).collect()
}

fn picture(mesh: &Mesh, words: &str) -> Picture {
    Shot::new(&model(mesh, words), &settings(words)).unwrap().picture().unwrap()
}

fn page(mesh: &Mesh, words: &str) -> Page {
    Page::of(&Shot::new(&model(mesh, words), &settings(words)).unwrap(), &VectorOptions::default()).unwrap()
}

/// Of one family in 3D, in the file's units.
fn length(model: &Model, family: &str) -> f64 {
    let lines = Shot::new(model, &settings(&format!("lines={family} hidden=1"))).unwrap().lines();
    let lengths = lines[0].segments.iter().map(|segment| (segment.ends[0].position - segment.ends[1].position).norm());
    f64::from(lengths.sum::<f32>()) * model.surface().placement().radius
}

/// The share of the ink of either picture that the other lacks.
fn difference(first: &Picture, second: &Picture) -> f64 {
    let pairs = || first.pixels().iter().zip(second.pixels());
    let ink = pairs().filter(|(a, b)| a[0].min(b[0]) < 128).count();
    assert!(ink > 100, "both are blank");
    pairs().filter(|(a, b)| a[0].abs_diff(b[0]) > 128).count() as f64 / ink as f64
}

fn points(mesh: &Mesh) -> Vec<Vector3<f64>> {
    mesh.positions().iter().map(|&point| mesh.placement().to_file(point)).collect()
}

/// A shape as an OBJ's vertices and faces. `before` gives any statement that precedes a face with this middle.
fn obj(mesh: &Mesh, scale: f64, shift: [f64; 3], mut before: impl FnMut(Vector3<f64>) -> String) -> String {
    let (mut text, points) = (String::new(), points(mesh));
    for point in points.iter().map(|point| point * scale + Vector3::from(shift)) {
        writeln!(text, "v {} {} {}", point.x, point.y, point.z).unwrap();
    }
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|vertex| i64::from(vertex) - points.len() as i64);
        let middle = triangle.iter().map(|&vertex| points[vertex as usize]).sum::<Vector3<f64>>() / 3.0;
        writeln!(text, "{}\nf {a} {b} {c}", before(middle)).unwrap();
    }
    text
}

fn cube(scale: f64, shift: [f64; 3]) -> String {
    obj(&shapes::cube(), scale, shift, |_| String::new())
}

/// Three cubes of side 2 along x.
fn row() -> Mesh {
    let heads = ["o car\ng left wheel\nusemtl rubber", "g right wheel", "o road\nusemtl tar"];
    let text = heads.iter().zip([-3.0, 0.0, 3.0]).map(|(head, x)| format!("{head}\n{}", cube(1.0, [x, 0.0, 0.0])));
    read("a.obj", text.collect::<String>()).unwrap()
}

/// A glTF with `count` meshes that are all this shape, and these nodes, all of which are roots.
fn gltf(shape: &Mesh, count: usize, nodes: Value) -> Gltf {
    let mut gltf = Gltf::rectangle();
    let points: Vec<f32> = points(shape).iter().flat_map(|point| <[f32; 3]>::from(point.cast())).collect();
    let positions = gltf.accessor(&floats(&points), 5126, "VEC3", points.len() / 3);
    let corners = shape.triangles().as_flattened();
    let indices = gltf.accessor(&integers(corners), 5125, "SCALAR", corners.len());
    let mesh =
        json!({"primitives": [{"attributes": {"POSITION": positions, "NORMAL": positions}, "indices": indices}]});
    (gltf.json["meshes"], gltf.json["scenes"], gltf.json["nodes"]) = (vec![mesh; count].into(), json!([]), nodes);
    gltf
}

fn mesh(gltf: &Gltf) -> Mesh {
    read("a.glb", gltf.glb()).unwrap()
}

fn pebble() -> Mesh {
    Mesh::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/pebble/pebble.ply")).unwrap()
}

#[test]
fn each_format_names_its_parts() {
    let row = model(&row(), "");
    assert_eq!(names(&row), ["car/left wheel", "car/right wheel", "road"]);
    assert_eq!(row.parts().iter().map(|part| part.materials.join("")).collect::<Vec<_>>(), ["rubber", "rubber", "tar"]);

    let nodes = json!([
        {"name": "root", "children": [1, 3]},
        {"name": "arm", "children": [2]},
        {"mesh": 0, "name": 7},
        {"mesh": 0, "name": "leg", "translation": [5, 0, 0]},
    ]);
    let mut file = gltf(&shapes::cube(), 1, nodes);
    file.json["meshes"][0]["name"] = "bone".into();
    assert_eq!(names(&model(&mesh(&file), "")), ["arm/bone", "leg"]);

    let unnamed = read("a.obj", cube(1.0, [0.0; 3]) + &cube(1.0, [3.0, 0.0, 0.0])).unwrap();
    assert_eq!(names(&model(&unnamed, "")), ["part-1", "part-2"]);
    assert_eq!(names(&model(&shapes::cube(), "as-is")), ["part-1"]);
}

#[test]
fn solids_that_touch_stay_whole() {
    let (cube, mut text) = (shapes::cube(), String::new());
    for (name, x) in [("lid 1", 0.0), ("base", 2.0)] {
        writeln!(text, "solid {name}").unwrap();
        for triangle in cube.triangles() {
            let corners = triangle.map(|v| points(&cube)[v as usize].map(f64::round));
            let corners = corners.map(|p| format!("vertex {} {} {}\n", p.x + x, p.y, p.z));
            writeln!(text, "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet", corners.concat()).unwrap();
        }
        writeln!(text, "endsolid {name}").unwrap();
    }
    let model = model(&read("a.stl", text).unwrap(), "");
    assert_eq!(names(&model), ["lid 1", "base"]);
    assert_eq!((model.report().triangles, model.report().chosen.two_sided), (24, false));
}

#[test]
fn what_else_a_file_holds_does_not_change_the_choices() {
    let alone = model(&pebble(), "").report().chosen.clone();
    let (size, foot) = (pebble().placement().radius, pebble().bounds()[0].y);
    for reach in [1.0, 30.0].map(|reach| reach * size) {
        let text = obj(&pebble(), 1.0, [0.0; 3], |_| String::new()) + &cube(reach, [0.0, foot - 1.01 * reach, 0.0]);
        let parts = model(&read("a.obj", text).unwrap(), "").parts();
        let [own, plinth] = [0, 1].map(|part| parts[part].chosen.clone().unwrap());
        assert_eq!((own.creases, plinth.creases), (alone.creases, 12));
        assert!((own.feature_size / alone.feature_size - 1.0).abs() < 0.01, "{own:?} against {alone:?}");
    }
}

#[test]
fn a_surface_split_among_groups_and_materials_has_no_seam() {
    let side = |middle: Vector3<f64>| if middle.y > 0.0 { "g top\nusemtl red" } else { "g bottom\nusemtl blue" }.into();
    let split = read("a.obj", obj(&shapes::sphere(3), 1.0, [0.0; 3], side)).unwrap();
    assert!(difference(&picture(&split, "size=300"), &picture(&shapes::sphere(3), "size=300")) < 0.001);
    let whole = model(&split, "");
    assert_eq!((drawn(&whole).len(), length(&whole, "boundaries")), (2, 0.0));
    let border = length(&whole, "materials");
    assert!((6.2..10.0).contains(&border), "{border}");
    let [cut, apart] = ["hide=red", "explode=1"].map(|words| length(&model(&split, words), "boundaries") / border);
    assert!((cut - 1.0).abs() < 0.02 && (apart - 2.0).abs() < 0.04, "{cut} {apart}");
}

#[test]
fn parts_are_chosen_by_name_number_pattern_and_material() {
    let cases: [(&str, &[usize]); 7] = [
        ("hide=car", &[3]),
        ("hide=LEFT*", &[2, 3]),
        ("hide=1 hide=#3", &[2]),
        ("hide=1 hide=none", &[1, 2, 3]),
        ("isolate=*wheel hide=2", &[1]),
        ("isolate=tar", &[3]),
        ("as-is isolate=road,car/r???t*", &[2, 3]),
    ];
    for (words, expected) in cases {
        assert_eq!(drawn(&model(&row(), words)), expected, "{words}");
    }
    let refusal = |words| Model::new(row(), &settings(words).preparation).err().unwrap().to_string();
    assert!(refusal("hide=whee").contains("no part or material matches 'whee'; the parts are 'car/left wheel'"));
    assert!(refusal("see-through=4").starts_with("see-through: no part"));
    assert!(refusal("hide=*").contains("nothing to draw"));
    let lone = read("a.obj", cube(1.0, [0.0; 3])).unwrap();
    assert!(difference(&picture(&row(), "isolate=road size=300"), &picture(&lone, "size=300")) < 0.01);
}

#[test]
fn exploding_moves_parts_from_the_middle() {
    let span = |words| [model(&row(), words).report().min[0], model(&row(), words).report().max[0]].map(f64::round);
    assert_eq!([span(""), span("explode=1"), span("explode=2,road=0")], [[-4.0, 4.0], [-7.0, 7.0], [-10.0, 4.0]]);
}

#[test]
fn an_instance_is_drawn_as_a_mesh_of_its_own_would_be() {
    let step = 3.0 * pebble().placement().radius;
    let file = |meshes: [usize; 4]| {
        let nodes = json!([
            {"mesh": meshes[0]},
            {"mesh": meshes[1], "translation": [step, 0, 0], "rotation": [0.5, 0.5, 0.5, 0.5], "scale": [0.7, 0.7, 0.7]},
            {"mesh": meshes[2], "translation": [0, step, 0], "scale": [-1, 1, 1]},
            {"mesh": meshes[3], "translation": [step, step, 0], "scale": [1, 0.5, 1]},
        ]);
        mesh(&gltf(&pebble(), 4, nodes))
    };
    let (shared, apart) = (file([0; 4]), file([0, 1, 2, 3]));
    for words in ["subdivide=0", "subdivide=0 explode=0.5 hide=1 lines=c,sc,ridges"] {
        let difference = difference(&picture(&shared, words), &picture(&apart, words));
        assert!(difference < 0.02, "{words}: {difference}");
    }
    let [shared, apart] = [shared, apart].map(|mesh| model(&mesh, "").report().clone());
    assert!((shared.area / apart.area - 1.0).abs() < 1e-5 && shared.triangles == apart.triangles);
}

#[test]
fn an_instance_is_repaired_once() {
    let cube = shapes::cube();
    let soup = cube.triangles().as_flattened().iter().map(|&v| points(&cube)[v as usize].into());
    let soup = Mesh::new(soup.collect(), (0..12).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect()).unwrap();
    let nodes = (0..2000).map(|x| json!({"mesh": 0, "translation": [3 * (x % 50), 3 * (x / 50), 0]}));
    let model = model(&mesh(&gltf(&soup, 1, nodes.collect())), "");
    assert_eq!((model.report().repairs.unwrap().welded_vertices, drawn(&model).len()), (28, 2000));
    assert_eq!(model.report().chosen.creases, 12 * 2000);
}

#[test]
fn instances_that_meet_at_their_rims_are_welded() {
    let mut tiles = Gltf::rectangle();
    tiles.json["scenes"] = json!([]);
    tiles.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}]);
    assert!((length(&model(&mesh(&tiles), ""), "boundaries") - 10.0).abs() < 1e-4);
}

#[test]
fn glass_hides_nothing() {
    let behind = |material: Value, words: &str| {
        let nodes = json!([{"mesh": 0, "scale": [3, 3, 0.1], "translation": [0, 0, 4]}, {"mesh": 1}]);
        let mut file = gltf(&shapes::cube(), 2, nodes);
        (file.json["materials"], file.primitive()["material"]) = (json!([material]), 0.into());
        let page = page(&mesh(&file), &format!("{FRONT} lines=c,creases {words}"));
        let strokes = ["contours", "creases"].map(|layer| page.strokes(layer)).concat();
        strokes.iter().any(|stroke| stroke.points[1].part == 1)
    };
    let faint = json!({"baseColorFactor": [1, 1, 1, 0.3]});
    let transmitting = json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}});
    assert!(behind(json!({"alphaMode": "BLEND", "pbrMetallicRoughness": faint}), ""));
    assert!(
        behind(transmitting.clone(), "") && behind(json!({}), "see-through=1") && behind(json!(3), "see-through=*")
    );
    assert!(!behind(transmitting.clone(), "glass=false") && !behind(transmitting, "as-is"));
    assert!(!behind(json!({"pbrMetallicRoughness": faint}), "") && !behind(json!({"alphaMode": "BLEND"}), ""));
}

#[test]
fn what_is_seen_through_still_meets_other_parts() {
    let pierced = read("a.obj", cube(1.0, [0.0; 3]) + &cube(0.5, [1.0, 0.1, 0.2])).unwrap();
    for words in ["", "see-through=1", "see-through=*"] {
        assert!((length(&model(&pierced, words), "intersections") - 4.0).abs() < 1e-4, "{words}");
    }
}

#[test]
fn parts_are_coloured_grouped_and_mapped() {
    let coloured = picture(&row(), &format!("{FRONT} part-surface=red,tar=blue part-color=2=green"));
    let along = |x: usize| coloured.pixels()[100 * 200 + x];
    assert_eq!([along(30), along(65), along(170)], [[255, 0, 0, 255], [255; 4], [0, 0, 255, 255]]);
    let greens = (0..200).filter(|&x| along(x)[1] > along(x)[0].saturating_add(20) && along(x)[1] > along(x)[2]);
    assert!(greens.clone().count() >= 2 && greens.clone().all(|x| (70..130).contains(&x)));

    let mut svg = Vec::new();
    let grouped = page(&row(), "group-by-part part-color=road=red part-surface=1=blue");
    grouped.write_svg(&mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert!(svg.contains(r#"<g id="part-2" inkscape:groupmode="layer" inkscape:label="car/right wheel">"#));
    assert!(svg.contains(r#"id="part-3-creases-ff0000""#) && svg.contains(r##"fill="#0000ff""##));
    assert_eq!(svg.matches("<g ").count(), svg.matches("</g>").count());

    let model = model(&row(), "hide=2");
    let shot = Shot::new(&model, &settings(FRONT)).unwrap();
    let numbers = Maps::new(&shot).parts();
    assert_eq!([30, 100, 170].map(|x| numbers[100 * 200 + x]), [1, 0, 3]);
}

#[test]
fn a_scene_keeps_what_is_done_to_parts() {
    let settings = settings("hide=a,#2 see-through=b* explode=0.5,c=2 part-color=d=red file-camera=1 group-by-part");
    let (scene, folder) = (Scene { settings, ..Scene::new("cube") }, tempfile::tempdir().unwrap());
    scene.save(folder.path().join("a.toml")).unwrap();
    assert_eq!(Scene::read(folder.path().join("a.toml")).unwrap(), scene);
    let flags = scene.settings.flags().join(" ").replace("--", "");
    assert_eq!(self::settings(&flags), scene.settings);
}

#[test]
fn shading_tells_hard_edges_from_soft() {
    let creases = |text: String| model(&read("a.obj", text).unwrap(), "").report().chosen.creases;
    let ball = |steps, before: fn(Vector3<f64>) -> String| obj(&shapes::sphere(steps), 1.0, [0.0; 3], before);
    assert_eq!(creases(ball(1, |_| "s off".into())), shapes::sphere(1).triangles().len() * 3 / 2);
    assert_eq!(
        [ball(1, |_| "s 1".into()), ball(1, |_| String::new()), ball(5, |_| "s off".into())].map(creases),
        [0; 3]
    );
    assert_eq!(creases(format!("s 1\n{}", cube(1.0, [0.0; 3]))), 12);

    // A wavy sheet with a ridge that bends by 53° along x = 0, and one of 15° along x = 5.
    let sheet = |shading: fn(i32) -> &'static str| {
        let mut text = "vn 0 0 1\nvn 1 0 2\n".to_owned();
        for (x, y) in (-10..=10).flat_map(|x| (-10..=10).map(move |y| (f64::from(x), f64::from(y)))) {
            let height = -0.5 * x.abs() - 0.4 * (x - 5.0).max(0.0) + 0.3 * (0.3 * x + 0.2 * y).sin() * (0.25 * y).cos();
            writeln!(text, "v {x} {y} {height}").unwrap();
        }
        for (x, first) in (0..20).flat_map(|x| (1..21).map(move |y| (x - 10, 21 * x + y))) {
            let (statement, normal) = if shading(x).starts_with('s') { (shading(x), "") } else { ("", shading(x)) };
            let corners = [0, 21, 22, 1].map(|step| format!("{}{normal}", first + step));
            writeln!(text, "{statement}\nf {}", corners.join(" ")).unwrap();
        }
        model(&read("a.obj", text).unwrap(), "")
    };
    let crease_at = |model: Model| {
        let lines = Shot::new(&model, &settings("lines=creases hidden=1")).unwrap().lines();
        let ends = lines[0].segments.iter().flat_map(|segment| segment.ends);
        let mut places: Vec<_> = ends.map(|end| model.surface().placement().to_file(end.position).x.round()).collect();
        places.dedup();
        places
    };
    assert_eq!([sheet(|_| ""), sheet(|_| "//1")].map(crease_at), [[0.0]; 2]);
    assert_eq!(crease_at(sheet(|x| if x < 5 { "s 1" } else { "s 2" })), [5.0]);
    assert_eq!(crease_at(sheet(|x| if x < 5 { "//1" } else { "//2" })), [5.0]);
}

#[test]
fn a_files_own_cameras_give_the_view() {
    let nodes = json!([
        {"mesh": 0},
        {"children": [2], "rotation": [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2], "scale": [2, 2, 2]},
        {"camera": 0, "name": "Side", "translation": [0, 0, 4]},
        {"camera": 1, "translation": [0, 0, 9]},
    ]);
    let mut file = gltf(&shapes::cube(), 1, nodes);
    file.json["cameras"] = json!([{"perspective": {"yfov": 30_f64.to_radians()}}, {"orthographic": {"ymag": 4}}]);
    let (mesh, size) = (mesh(&file), "size=300x200");
    let placed = picture(&mesh, &format!("{size} eye=8,0,0 vertical-fov=30"));
    assert!(difference(&picture(&mesh, &format!("{size} file-camera=side")), &placed) < 0.001);

    let model = model(&mesh, "");
    let shot = Shot::new(&model, &settings(&format!("{size} file-camera=2"))).unwrap();
    assert_eq!(Maps::new(&shot).parts().iter().sum::<u32>(), 50 * 50);
    let refusal = Shot::new(&model, &settings("file-camera=3")).err().unwrap().to_string();
    assert!(refusal.contains("no camera '3'; it has 1 Side, 2"), "{refusal}");
}
