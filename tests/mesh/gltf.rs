//! glTF scenes, accessors and buffers.

use std::f64::consts::FRAC_1_SQRT_2;

use drypoint::input::MeshFormat;
use drypoint::limits;
use drypoint::mesh::Mesh;
use serde_json::{Value, json};

use crate::samples::{Gltf, floats, integers};
use crate::{area_facing_up, assert_bounds, assert_near, assert_refused, read};

fn mesh(gltf: &Gltf) -> Mesh {
    read("a.glb", gltf.glb()).unwrap()
}

fn with_nodes(nodes: Value) -> Gltf {
    let mut gltf = Gltf::rectangle();
    gltf.json["nodes"] = nodes;
    gltf
}

#[test]
fn nested_transforms_compose() {
    let gltf = with_nodes(json!([
        {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1]},
        {"mesh": 0, "translation": [10, 0, 0], "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2], "scale": [3, 1, 1]},
        {"mesh": 0, "name": "in no scene"},
    ]));
    assert_bounds(&mesh(&gltf), [[9.0, 0.0, 7.0], [10.0, 6.0, 7.0]]);
}

#[test]
fn a_mirrored_node_still_faces_outward() {
    assert_near(area_facing_up(&mesh(&with_nodes(json!([{"mesh": 0, "scale": [-1, 1, 1]}])))), 2.0);
}

#[test]
fn a_file_needs_no_scene_and_no_node() {
    let mut gltf = with_nodes(json!([{"mesh": 0}, {"children": [0], "scale": [2, 2, 2]}]));
    gltf.json["scenes"] = json!([]);
    assert_near(mesh(&gltf).area(), 8.0);
    gltf.json["nodes"] = json!([]);
    assert_near(mesh(&gltf).area(), 2.0);
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut gltf = with_nodes(json!([{"mesh": 0, "scale": [1, 1, 2]}]));
    let offsets = gltf.accessor(&floats(&[0.0, 0.0, 1.0, 0.0, 0.0, 3.0]), 5126, "VEC3", 2);
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": offsets}}});
    assert_bounds(&mesh(&gltf), [[0.0, 0.0, 2.0], [2.0, 1.0, 6.0]]);
}

#[test]
fn a_skin_poses_its_mesh_in_place_of_the_node() {
    let mut gltf = with_nodes(json!([{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 0, 5]}]));
    let halve = nalgebra::Matrix4::new_scaling(0.5);
    let inverse_bind = gltf.accessor(&floats(halve.as_slice()), 5126, "MAT4", 1);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.json["skins"] = json!([{"joints": [1], "inverseBindMatrices": inverse_bind}]);
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor(&[0; 16], 5121, "VEC4", 4).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.accessor(&floats(&[0.25; 16]), 5126, "VEC4", 4).into();
    assert_bounds(&mesh(&gltf), [[0.0, 0.0, 5.0], [1.0, 0.5, 5.0]]);
}

#[test]
fn a_hidden_node_hides_its_descendants() {
    let visible = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}});
    let mut gltf = with_nodes(json!([
        {"mesh": 0, "children": [1], "extensions": {"KHR_node_visibility": {}}},
        {"mesh": 0, "children": [2], "translation": [5, 0, 0], "extensions": visible(false)},
        {"mesh": 0, "extensions": visible(true)},
    ]));
    assert_bounds(&mesh(&gltf), [[0.0; 3], [2.0, 1.0, 0.0]]);
    gltf.json["nodes"][0]["extensions"] = visible(false);
    assert_refused("a.glb", gltf.glb(), &["hidden"]);
}

#[test]
fn morph_targets_take_the_weights_of_the_node_or_else_of_the_mesh() {
    let mut gltf = with_nodes(json!([{"mesh": 0}]));
    let lift = gltf.accessor(&floats(&[0.0, 0.0, 4.0].repeat(4)), 5126, "VEC3", 4);
    let empty = gltf.accessor(&[], 5126, "VEC3", 4);
    gltf.json["accessors"][empty]["bufferView"] = Value::Null;
    gltf.primitive()["targets"] = json!([{"NORMAL": lift}, {"POSITION": lift}, {"POSITION": empty}]);
    assert_bounds(&mesh(&gltf), [[0.0; 3], [2.0, 1.0, 0.0]]);
    gltf.json["meshes"][0]["weights"] = json!([1, 0.5, 1]);
    assert_bounds(&mesh(&gltf), [[0.0, 0.0, 2.0], [2.0, 1.0, 2.0]]);
    gltf.json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [0, -1, 0]}]);
    assert_bounds(&mesh(&gltf), [[0.0, 0.0, -4.0], [2.0, 1.0, 2.0]]);
}

#[test]
fn a_required_extension_is_refused_unless_it_is_read_or_leaves_the_shape_alone() {
    let mut gltf = Gltf::rectangle();
    let harmless = ["KHR_materials_unlit", "KHR_texture_basisu", "EXT_texture_webp", "KHR_lights_punctual"];
    gltf.json["extensionsRequired"] = [&harmless[..], &["KHR_mesh_quantization"]].concat().into();
    gltf.json["extensionsUsed"] = json!(["ACME_bend"]);
    assert_near(mesh(&gltf).area(), 2.0);
    gltf.json["extensionsRequired"][1] = "ACME_bend".into();
    assert_refused("a.glb", gltf.glb(), &["requires", "ACME_bend"]);
}

#[test]
fn integers_may_be_written_with_a_point() {
    fn with_points(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(items) => items.iter_mut().for_each(with_points),
            Value::Object(entries) => entries.values_mut().for_each(with_points),
            _ => {}
        }
    }
    for mut gltf in [Gltf::rectangle(), Gltf::meshopt(), Gltf::draco()] {
        with_points(&mut gltf.json);
        assert!(gltf.json.to_string().contains("5126.0"));
        assert_near(mesh(&gltf).area(), 2.0);
        gltf.json["accessors"][0]["count"] = 4.5.into();
        assert_refused("a.glb", gltf.glb(), &["4.5 is not a count"]);
    }
}

#[test]
fn a_resolver_supplies_buffers_and_is_never_asked_for_an_outside_name() {
    let gltf = Gltf::rectangle();
    let resolve = |name: &str| {
        assert_eq!(name, "data/a b.bin");
        Ok(gltf.buffer.clone())
    };
    let read_with = |uri| Mesh::from_bytes_with(gltf.with_uri(uri).into_bytes(), MeshFormat::Gltf, resolve);
    assert_near(read_with("data/a%20b.bin").unwrap().area(), 2.0);
    assert!(["../a.bin", "/a.bin", "C%3A/a.bin", "ftp://a.bin"].into_iter().all(|uri| read_with(uri).is_err()));
    let error = Mesh::from_bytes(gltf.with_uri("a.bin").into_bytes(), MeshFormat::Gltf).unwrap_err();
    assert!(error.to_string().contains("\"a.bin\": it was not supplied"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_model_and_its_buffer_may_both_be_links_into_a_cache() {
    let gltf = Gltf::rectangle();
    let read_linked = |model: &str, buffer: &str| {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("cache/snapshot");
        for (link, target, bytes) in
            [("a.gltf", model, gltf.with_uri("a.bin").as_bytes()), ("a.bin", buffer, &gltf.buffer)]
        {
            let target = root.path().join(target);
            [&folder, target.parent().unwrap()].iter().for_each(|path| std::fs::create_dir_all(path).unwrap());
            std::fs::write(&target, bytes).unwrap();
            std::os::unix::fs::symlink(target, folder.join(link)).unwrap();
        }
        Mesh::read(folder.join("a.gltf")).map_err(|error| error.to_string())
    };
    assert_near(read_linked("cache/blobs/1", "cache/blobs/2").unwrap().area(), 2.0);
    assert_near(read_linked("cache/objects/ab/1", "cache/objects/cd/2").unwrap().area(), 2.0);
    for model in ["cache/blobs/1", "cache/snapshot/1", "cache/1"] {
        assert!(read_linked(model, "private/2").unwrap_err().contains("own folder"), "{model}");
    }
}

#[test]
fn strips_and_fans_are_surfaces_and_lines_are_not() {
    let mut gltf = Gltf::rectangle();
    *gltf.primitive() = json!({"attributes": {"POSITION": 0}, "mode": 6});
    assert_near(area_facing_up(&mesh(&gltf)), 2.0);
    gltf.primitive()["indices"] = gltf.accessor(&[0, 1, 3, 2], 5121, "SCALAR", 4).into();
    gltf.primitive()["mode"] = 5.into();
    assert_near(area_facing_up(&mesh(&gltf)), 2.0);
    gltf.primitive()["mode"] = 3.into();
    assert_refused("a.glb", gltf.glb(), &["no faces"]);
}

#[test]
fn quantised_positions_follow_their_stride_and_normalisation() {
    let mut gltf = Gltf::rectangle();
    let accessor = gltf.accessor(&[0x81, 0, 0, 9, 127, 0, 0, 9, 127, 127, 0, 9, 0x81, 127, 0], 5120, "VEC3", 4);
    gltf.json["bufferViews"][2]["byteStride"] = 4.into();
    gltf.primitive()["attributes"]["POSITION"] = accessor.into();
    assert_bounds(&mesh(&gltf), [[-127.0, 0.0, 0.0], [127.0, 127.0, 0.0]]);
    gltf.json["accessors"][accessor]["normalized"] = true.into();
    assert_bounds(&mesh(&gltf), [[-1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]);
}

#[test]
fn sparse_entries_replace_their_elements() {
    let mut gltf = Gltf::rectangle();
    let (indices, values) = (gltf.view(&[2]), gltf.view(&floats(&[2.0, 4.0, 0.0])));
    let indices = json!({"bufferView": indices, "componentType": 5121});
    gltf.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": indices, "values": {"bufferView": values}});
    assert_near(mesh(&gltf).area(), 5.0);
}

#[test]
fn buffers_come_only_from_the_models_own_folder() {
    let (root, gltf) = (tempfile::tempdir().unwrap(), Gltf::rectangle());
    let (folder, outside) = (root.path().join("model"), root.path().join("outside.bin"));
    std::fs::create_dir_all(folder.join("data")).unwrap();
    std::fs::write(folder.join("data/a b.bin"), &gltf.buffer).unwrap();
    std::fs::write(&outside, &gltf.buffer).unwrap();
    let read_with = |uri: &str| {
        std::fs::write(folder.join("a.gltf"), gltf.with_uri(uri)).unwrap();
        Mesh::read(folder.join("a.gltf")).map_err(|error| error.to_string())
    };
    assert_near(read_with("./data/a%20b.bin").unwrap().area(), 2.0);
    assert_near(read_with("data\\a b.bin").unwrap().area(), 2.0);
    for lost in ["lost.bin", "data/the_west_front_of_the_cathedral_scanned_in_spring.bin"] {
        assert!(read_with(lost).unwrap_err().contains(&format!("\"{lost}\": there is no such file")));
    }
    let (absolute, url) = (outside.to_str().unwrap(), format!("file://{}", outside.display()));
    for uri in ["../outside.bin", "%2e%2e/outside.bin", absolute, &url] {
        assert!(read_with(uri).unwrap_err().contains("own folder"), "{uri}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
        assert!(read_with("link.bin").unwrap_err().contains("own folder"));
    }
}

#[test]
fn companions_are_the_buffer_files_that_a_gltf_names() {
    let (folder, mut gltf) = (tempfile::tempdir().unwrap(), Gltf::rectangle());
    let companions = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        drypoint::input::companions(&folder.path().join(name))
    };
    let expected = [folder.path().join("data/a b.bin")];
    assert_eq!(companions("a.GLTF", gltf.with_uri("data/a%20b.bin").as_bytes()), expected);
    assert!(companions("a.gltf", gltf.with_uri("../a.bin").as_bytes()).is_empty());
    assert!(companions("a.gltf", gltf.embedded().as_bytes()).is_empty());
    assert!(companions("a.obj", gltf.with_uri("a.bin").as_bytes()).is_empty());
    gltf.json["buffers"] = json!([{}, {"uri": "data/a b.bin"}]);
    assert_eq!(companions("a.glb", &gltf.glb()), expected);
}

#[test]
fn vast_scenes_are_refused_before_they_are_built() {
    let chain = |levels: usize, branches: usize| {
        let parents = (1..levels).map(|child| json!({"children": vec![child; branches]}));
        with_nodes(parents.chain([json!({"mesh": 0})]).collect())
    };
    assert_near(mesh(&chain(limits::GLTF_DEPTH, 1)).area(), 2.0);
    assert_refused("a.glb", chain(limits::GLTF_DEPTH + 1, 1).glb(), &["nested past the limit"]);
    assert_refused("a.glb", chain(100, 2).glb(), &["instances, past the limit"]);
    assert_refused("a.glb", with_nodes(json!([{"mesh": 0, "children": [0]}])).glb(), &["cycle"]);
}

#[test]
fn wrong_numbers_are_refused() {
    let cases = [
        ("/accessors/0/count", 5_u64, "do not fit"),
        ("/accessors/0/count", 3, "index 3"),
        ("/accessors/1/count", u64::MAX, "past the limit"),
        ("/accessors/0/componentType", 1, "component type"),
        ("/bufferViews/1/byteOffset", u64::MAX, "too long"),
        ("/meshes/0/primitives/0/indices", 9, "accessor 9"),
        ("/nodes/0/mesh", 9, "mesh 9"),
    ];
    for (pointer, value, words) in cases {
        let mut gltf = Gltf::rectangle();
        *gltf.json.pointer_mut(pointer).unwrap() = value.into();
        assert_refused("a.glb", gltf.glb(), &[words]);
    }
}

#[test]
fn a_meshopt_count_or_stride_that_would_abort_the_decoder_is_refused() {
    for (view, key, value) in [(1, "count", 7_u64), (1, "byteStride", 3), (0, "byteStride", 260), (0, "count", 1 << 40)]
    {
        let mut gltf = Gltf::meshopt();
        gltf.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][key] = value.into();
        assert_refused("a.glb", gltf.glb(), &["meshopt"]);
    }
}

#[test]
fn old_versions_and_broken_json_are_named() {
    assert_refused("a.gltf", r#"{"meshes": {"box": {}}}"#, &["glTF 2.0"]);
    assert_refused("a.glb", [b"glTF".to_vec(), integers(&[1, 12])].concat(), &["glTF 2.0"]);
    assert_refused("a.gltf", "{\n\"nodes\": [,]}", &["line 2"]);
}
