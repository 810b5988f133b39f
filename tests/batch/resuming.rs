//! Running the same command again: after a kill, damage, or a change to the meshes, and beside another run.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::support::Folder;

#[test]
fn a_killed_run_resumes_to_the_same_files() {
    let folder = Folder::new();
    let words = |output: &str| format!("batch torus klein -o {output} --size 64x64 --views ring:40 --with depth");
    let mut child = folder.command(&words("killed")).stdout(Stdio::null()).spawn().unwrap();
    while !folder.path("killed/klein/ring-003.png").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    // Wherever the kill fell, leave what one in the middle of a file does.
    let _ = fs::remove_file(folder.path("killed/klein/ring-039.png"));
    folder.write("killed/klein/.drypoint-half", "half a file");
    folder.run(&words("killed"), 0);
    folder.run(&words("whole"), 0);
    assert!(folder.contents("killed") == folder.contents("whole"));
}

#[test]
fn only_a_missing_file_is_drawn_again() {
    let (folder, words) = (Folder::new(), "batch cube -o out --size 32x32 --views ring:3 --with mask");
    folder.run(words, 0);
    assert!(folder.run(words, 0).starts_with("0 drawn, 1 already done"));
    fs::remove_file(folder.path("out/cube/ring-001.mask.png")).unwrap();
    assert_eq!(folder.changed_by(words, "out"), ["cube/ring-001.mask.png"]);
}

#[test]
fn no_empty_or_cut_file_is_trusted() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.truncate(bytes.len() - 3),
        |bytes| bytes.fill(0),
    ];
    for format in ["png", "svg", "pdf"] {
        let folder = Folder::new();
        let words = format!("batch cube -o out --size 32x32 --format {format} --with depth,mask,camera");
        folder.run(&words, 0);
        let whole = folder.contents("out");
        for (name, damage) in whole.keys().flat_map(|name| damages.map(|damage| (name, damage))) {
            if format == "png" || name.ends_with(format) {
                folder.edit(&format!("out/{name}"), damage);
                folder.run(&words, 0);
                assert!(folder.contents("out") == whole, "{name}");
            }
        }
        // A power cut can empty them all.
        whole.keys().for_each(|name| folder.edit(&format!("out/{name}"), Vec::clear));
        folder.run(&words, 0);
        assert!(folder.contents("out") == whole);
    }
}

#[test]
fn a_changed_buffer_of_a_gltf_is_noticed() {
    let (folder, words) = (Folder::new(), "batch a.gltf -o out --format svg");
    let gltf = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a%20b.bin", "byteLength": 36}]}"#;
    folder.write("a.gltf", gltf);
    let drawn = |height: f32| {
        let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, height, 0.0].map(f32::to_le_bytes);
        fs::write(folder.path("a b.bin"), corners.as_flattened()).unwrap();
        folder.run(words, 0);
        fs::read(folder.path("out/a.gltf/view.svg")).unwrap()
    };
    assert_ne!(drawn(1.0), drawn(3.0));
}

#[test]
fn a_changed_mesh_has_all_its_views_drawn_again_and_a_touched_one_none() {
    let (folder, words) = (Folder::new(), "batch egg.obj -o out --format svg");
    folder.ellipsoid("egg.obj", 1, [1.0; 3]);
    folder.run(&format!("{words} --views ring:1 --with mask"), 0);
    folder.run(words, 0);
    let mesh = fs::File::options().write(true).open(folder.path("egg.obj")).unwrap();
    mesh.set_modified(SystemTime::now() - Duration::from_secs(1000)).unwrap();
    assert_eq!(folder.changed_by(words, "out"), [""; 0]);

    folder.ellipsoid("egg.obj", 1, [1.0, 2.0, 1.0]);
    assert_eq!(folder.changed_by(words, "out/egg.obj"), ["ring-000.mask.png", "ring-000.svg", "view.svg"]);
    assert_eq!(folder.listed("out/manifest.json").len(), 3);
}

#[test]
fn a_mesh_that_has_gone_keeps_its_drawings() {
    let (folder, words) = (Folder::new(), "batch egg.obj -o out --format svg");
    folder.ellipsoid("egg.obj", 1, [1.0; 3]);
    folder.run(words, 0);
    let before = folder.contents("out/egg.obj");
    fs::remove_file(folder.path("egg.obj")).unwrap();
    assert!(folder.run(words, 1).contains("1 failed"));
    assert!(folder.contents("out/egg.obj") == before);
    assert_eq!(folder.listed("out/manifest.json"), ["egg.obj/view.svg"]);
}

#[test]
fn runs_at_once_into_one_folder_all_succeed() {
    let folder = Folder::new();
    let words = |output: &str, views: &str| {
        format!("batch cube torus -o {output} --format svg --with mask --size 32x32 {views}")
    };
    let views = ["--views ring:40", "--views ring:40", "--views random:40", "--views sides"];
    let start = |views| folder.command(&words("out", views)).stdout(Stdio::null()).spawn().unwrap();
    assert_eq!(views.map(start).map(|mut run| run.wait().unwrap().code()), [Some(0); 4]);
    assert_eq!(folder.listed("out/manifest.json").len(), 2 * 2 * 86);
    assert_eq!(folder.contents("out").len(), 2 * 2 * 86 + 4);
}

#[test]
fn a_live_runs_temporary_file_is_left_alone() {
    let folder = Folder::new();
    folder.write("out/cube/.drypoint-abc123", "half a file");
    let lock = fs::File::create(folder.path("out/cube/.drypoint.lock")).unwrap();
    lock.lock().unwrap();
    let mut run = folder.command("batch cube -o out --format svg").stdout(Stdio::null()).spawn().unwrap();
    std::thread::sleep(Duration::from_millis(700));
    assert!(folder.path("out/cube/.drypoint-abc123").exists() && !folder.path("out/cube/view.svg").exists());
    drop(lock);
    assert!(run.wait().unwrap().success());
    assert_eq!(folder.contents("out/cube").into_keys().collect::<Vec<_>>(), ["record.json", "view.svg"]);
}
