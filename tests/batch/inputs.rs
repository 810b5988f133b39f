//! Which meshes a run takes, and that a bad one fails alone.

use std::fs;
use std::io::Write;

use serde_json::Value;

use crate::support::Folder;

#[test]
fn a_bad_mesh_is_recorded_and_namesakes_do_not_collide() {
    let folder = Folder::new();
    folder.ellipsoid("set/a/models/model.obj", 1, [1.0, 2.0, 1.0]);
    folder.write("set/b/models/model.obj", "v 0 0 0\nf 1 2 3\n");
    folder.ellipsoid("set/c/models/model.obj", 1, [2.0, 1.0, 1.0]);
    folder.write("set/c/notes.txt", "no mesh");
    folder.write("list", "./set/a/models/model.obj\r\n\nvanished.ply\n");
    let printed = folder.run("batch set --list list -o out --size 32x32", 1);
    assert!(printed.contains("2 drawn, 0 already done, 2 failed") && printed.contains("set/b/models/model.obj: "));
    let manifest = folder.json("out/manifest.json");
    let meshes = manifest["meshes"].as_array().unwrap();
    assert_eq!(meshes.iter().map(|mesh| &mesh["status"]).collect::<Vec<_>>(), ["done", "failed", "done", "failed"]);
    assert!(meshes[3]["error"].as_str().unwrap().contains("no such file"));
    let drawing =
        |mesh: &Value| folder.pixels(&format!("out/{}", mesh["views"][0]["files"]["drawing"].as_str().unwrap()));
    assert_ne!(drawing(&meshes[0]), drawing(&meshes[2]));

    folder.ellipsoid("set/b/models/model.obj", 1, [1.0; 3]);
    assert!(folder.run("batch set -o out --size 32x32", 0).contains("1 drawn, 2 already done"));
}

#[test]
fn an_empty_folder_or_an_absent_model_fails_alone() {
    let folder = Folder::new();
    folder.ellipsoid("set/a.obj", 1, [1.0; 3]);
    ["set/empty", "void"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    let printed = folder.run("batch set void cow --models void -o out --format svg", 1);
    for part in ["1 drawn, 0 already done, 2 failed", "void: the folder holds no mesh", "models fetch cow"] {
        assert!(printed.contains(part), "{printed}");
    }
}

#[cfg(unix)]
#[test]
fn an_unreadable_subfolder_fails_alone() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let folder = Folder::new();
    ["set/a.obj", "set/closed/b.obj", "set/z.obj"].iter().for_each(|name| folder.ellipsoid(name, 1, [1.0; 3]));
    let permit = |name: &str, mode| fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    permit("set/closed", 0);
    let words = "batch set -o out --format svg";
    let mut command = folder.command(words);
    // Root reads any folder, so it runs a copy of the program as nobody.
    if folder.path("set/closed").read_dir().is_ok() {
        permit("", 0o777);
        assert!(Command::new("cp").arg(command.get_program()).arg(folder.path("program")).status().unwrap().success());
        command = Command::new(folder.path("program"));
        command.args(words.split(' ')).current_dir(folder.path("")).uid(65534);
    }
    let run = command.output().unwrap();
    permit("set/closed", 0o755);
    assert!(String::from_utf8_lossy(&run.stderr).contains("set/closed: cannot read the folder"), "{run:?}");
    assert_eq!(folder.listed("out/manifest.json"), ["set/a.obj/view.svg", "set/z.obj/view.svg"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_mesh_too_large_for_memory_fails_alone() {
    let folder = Folder::new();
    ["set/a.obj", "set/z.obj"].iter().for_each(|name| folder.write(name, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    folder.ellipsoid("set/large.obj", 5, [1.0; 3]);
    let script = r#"ulimit -v 900000 && exec "$0" batch set -o out --format svg --subdivide 5"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_drypoint")]).current_dir(folder.path(""));
    // Each thread's stack counts against the limit.
    let run = shell.env("RAYON_NUM_THREADS", "2").output().unwrap();
    assert_eq!(run.status.code(), Some(1), "{run:?}");
    assert!(folder.json("out/manifest.json")["meshes"][1]["error"].as_str().unwrap().contains("of memory"));
    assert_eq!(folder.listed("out/manifest.json"), ["set/a.obj/view.svg", "set/z.obj/view.svg"]);
}

#[test]
fn a_compressed_mesh_is_found_in_a_folder() {
    let folder = Folder::new();
    folder.ellipsoid("set/a.obj.gz", 1, [1.0; 3]);
    folder.edit("set/a.obj.gz", |bytes| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(bytes).unwrap();
        *bytes = packer.finish().unwrap();
    });
    folder.write("set/notes.txt.gz", "no mesh");
    folder.run("batch set -o out --format svg", 0);
    assert_eq!(folder.listed("out/manifest.json"), ["set/a.obj.gz/view.svg"]);
}

#[test]
fn the_output_may_be_the_working_folder_or_lie_among_the_meshes() {
    for (meshes, output) in [("a.obj set torus", "."), (".", "."), ("set", "set"), (".", "set/out")] {
        let folder = Folder::new();
        ["a.obj", "set/b.obj"].iter().for_each(|name| folder.ellipsoid(name, 1, [1.0; 3]));
        let (words, before) = (format!("batch {meshes} -o {output} --format svg --with depth"), folder.contents(""));
        folder.run(&words, 0);
        assert!(folder.run(&words, 0).starts_with("0 drawn"), "{words}");
        let (listed, after) = (folder.listed(&format!("{output}/manifest.json")), folder.contents(""));
        assert!(!listed.is_empty() && listed.iter().all(|file| folder.path(output).join(file).is_file()));
        assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    }
}

#[test]
fn the_attribute_files_of_macos_are_skipped() {
    let folder = Folder::new();
    folder.ellipsoid("set/a.obj", 1, [1.0; 3]);
    folder.write("cameras/far.xf", "1 0 0 -100\n0 1 0 40\n0 0 1 -99\n0 0 0 1\n");
    for name in ["set/._a.obj", "set/__MACOSX/._a.obj", "._b.obj", "cameras/._far.xf"] {
        folder.write(name, "\0\x05\x16\x07\0\x02\0\0Mac OS X");
    }
    folder.run("batch set ._b.obj -o out --format svg --views cameras", 0);
    assert_eq!(folder.listed("out/manifest.json"), ["set/a.obj/camera-far.svg"]);
}

#[test]
fn a_list_saved_by_windows_is_read() {
    let folder = Folder::new();
    ["my set/é.obj", "my set/b.obj", "c.obj"].iter().for_each(|name| folder.ellipsoid(name, 1, [1.0; 3]));
    let text = "\u{feff}\"my set/é.obj\" \r\n.\\my set\\b.obj\r\n \r\nc.obj  \t\r\n";
    let encodings: [Vec<u8>; 3] = [
        text.into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (index, bytes) in encodings.iter().enumerate() {
        fs::write(folder.path("list.txt"), bytes).unwrap();
        folder.run(&format!("batch --list list.txt -o out{index} --format svg"), 0);
        let listed = folder.listed(&format!("out{index}/manifest.json"));
        assert_eq!(listed, ["c.obj/view.svg", "my set/b.obj/view.svg", "my set/é.obj/view.svg"]);
    }
    fs::write(folder.path("list.txt"), b"my set/\xE9.obj\r\n").unwrap();
    assert!(folder.run("batch --list list.txt -o out", 1).contains("save it as UTF-8"));
}

#[test]
fn the_manifest_records_repairs_even_of_a_mesh_that_was_already_done() {
    let folder = Folder::new();
    folder.write("twice.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2 3\n");
    for _ in 0..2 {
        folder.run("batch twice.obj -o out --format svg", 0);
        assert_eq!(folder.json("out/manifest.json")["meshes"][0]["repairs"]["duplicate_triangles"], 1);
        assert!(fs::read_to_string(folder.path("out/manifest.csv")).unwrap().ends_with(",duplicate_triangles=1,\n"));
    }
}
