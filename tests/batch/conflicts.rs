//! With no `--overwrite`, a run leaves alone what other settings, another version or the user made.

use std::fs;
use std::path::Path;

use drypoint::batch::{Batch, Input, Plan};
use drypoint::{Error, Renderer, Settings};

use crate::support::Folder;

#[test]
fn a_changed_setting_stops_the_run_and_is_named() {
    let (folder, words) = (Folder::new(), "batch cube -o out --views random:2");
    folder.run(&format!("{words} --format svg --weight 2"), 0);
    for (flags, difference) in [
        ("--format svg --weight 3", "weight was 2, and is now 3"),
        ("--format svg", "weight was 2, and is now 1"),
        ("--format svg --weight 2 --size 9x9", "size was 800x800, and is now 9x9"),
        ("--format svg --weight 2 --tolerance 0.5", "tolerance was 0.1, and is now 0.5"),
        ("--format svg --weight 2 --seed 4", "seed was 0, and is now 4"),
        ("--format pdf --weight 2", "format was svg, and is now pdf"),
        ("--format svg torus --shard 2/2", "weight was 2, and is now 1"),
    ] {
        let printed = folder.refused(&format!("{words} {flags}"), "out");
        assert!(printed.contains(difference) && printed.matches(", and is now").count() == 1, "{printed}");
    }
    // An interrupted run has no manifest yet.
    ["json", "csv"].iter().for_each(|ending| fs::remove_file(folder.path(&format!("out/manifest.{ending}"))).unwrap());
    assert!(folder.refused(&format!("{words} --format svg"), "out").contains("weight was 2"));
    assert!(folder.refused(&format!("{words} --format svg --weight 2 --seed 4"), "out").contains("random-000"));
}

#[test]
fn overwrite_replaces_only_the_other_plans_files_of_the_meshes_named() {
    let folder = Folder::new();
    folder.run("batch cube torus -o out --format svg --views ring:2 --with mask --shard 1/1", 0);
    folder.write("out/cube/notes.txt", "the user's own");
    let words = "batch cube -o out --format svg --weight 2";
    let changed = folder.changed_by(&format!("{words} --overwrite"), "out");
    assert!(changed.len() == 5 && changed.iter().all(|name| name.starts_with("cube/")), "{changed:?}");
    assert_eq!(folder.contents("out/cube").into_keys().collect::<Vec<_>>(), ["notes.txt", "record.json", "view.svg"]);
    assert_eq!(folder.listed("out/manifest.json"), ["cube/view.svg"]);
    assert_eq!(
        [folder.changed_by(words, "out"), folder.changed_by(&format!("{words} --overwrite"), "out")],
        [[""; 0]; 2]
    );
    folder.refused(&format!("{words} torus"), "out");
}

#[test]
fn a_users_file_at_any_path_of_a_run_stops_it() {
    for name in
        ["manifest.csv", "manifest.json", "ds/a.obj/record.json", "ds/a.obj/view.svg", "ds/a.obj/view.depth.npy"]
    {
        for text in ["file,label\na.obj,egg\n", r#"{"version":1,"labels":["egg"]}"#] {
            let (folder, words) = (Folder::new(), "batch ds -o ds --format svg --with depth");
            folder.ellipsoid("ds/a.obj", 1, [1.0; 3]);
            folder.write(&format!("ds/{name}"), text);
            assert!(folder.refused(words, "ds").replace('\\', "/").contains(&format!("ds/{name} is in the way")));
            folder.run(&format!("{words} --overwrite"), 0);
            assert_ne!(folder.contents("ds")[name], text.as_bytes());
        }
    }
}

#[test]
fn what_the_user_has_edited_or_added_is_kept() {
    let (folder, words) = (Folder::new(), "batch egg.obj -o out --format svg");
    folder.ellipsoid("egg.obj", 1, [1.0; 3]);
    folder.run(words, 0);
    folder.write("out/egg.obj/view.mask.png", "the user's own");
    assert!(folder.refused(&format!("{words} --with mask"), "out").contains("view.mask.png is in the way"));

    folder.write("out/egg.obj/view.svg", "<svg>retouched</svg>");
    assert_eq!(folder.changed_by(&format!("{words} --with depth"), "out"), ["egg.obj/view.depth.npy"]);
    folder.edit("out/manifest.csv", |rows| rows.extend(b"1,other.obj,done\n"));
    assert!(folder.refused(words, "out").contains("manifest.csv was edited"));
    fs::remove_file(folder.path("out/manifest.csv")).unwrap();
    folder.ellipsoid("egg.obj", 1, [1.0, 2.0, 1.0]);
    assert!(folder.refused(words, "out").contains("view.svg was edited"));
}

#[test]
fn a_namesake_of_a_mesh_or_a_camera_stops_the_run() {
    let folder = Folder::new();
    let camera = |distance: u32| folder.write("a.xf", &format!("1 0 0 -100\n0 1 0 40\n0 0 1 -{distance}\n0 0 0 1\n"));
    folder.ellipsoid("egg.obj", 1, [1.0; 3]);
    folder.ellipsoid("other/egg.obj", 1, [1.0, 2.0, 1.0]);
    camera(99);
    folder.run("batch egg.obj -o out --format svg --views a.xf", 0);
    camera(90);
    assert!(folder.refused("batch egg.obj -o out --format svg --views a.xf", "out").contains("camera-a"));

    let before = folder.contents("out");
    let run =
        folder.command("batch egg.obj -o ../out --format svg").current_dir(folder.path("other")).output().unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("another mesh") && folder.contents("out") == before);
}

#[test]
fn the_library_gives_a_typed_conflict() {
    let folder = Folder::new();
    let batch = |size| {
        let (inputs, plan) =
            (Input::gather(["cube".into()]).unwrap(), Plan::new(Settings::default().with("size", size).unwrap()));
        Batch { inputs, shard: None, plan, output: folder.path("out") }
    };
    batch("8x8").run(Renderer::headless, |_| {}).unwrap();
    let refused = batch("9x9").run(Renderer::headless, |_| {});
    assert!(matches!(refused, Err(Error::Conflict { causes, .. }) if causes == ["size was 8x8, and is now 9x9"]));
    assert_eq!(batch("9x9").overwrite(Renderer::headless, |_| {}).unwrap().drawn, 1);
}

/// The command that drew `tests/data/set-0.1`.
const STORED: &str = "batch torus -o set --size 48x48 --views ring:2 --with depth,normals,mask,strength,camera";

fn with_stored_set() -> Folder {
    let (folder, stored) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/set-0.1"));
    fs::create_dir_all(folder.path("set/torus")).unwrap();
    for file in walkdir::WalkDir::new(&stored).into_iter().flatten().filter(|file| file.path().is_file()) {
        let copy = folder.path("set").join(file.path().strip_prefix(&stored).unwrap());
        fs::write(copy, fs::read(file.path()).unwrap()).unwrap();
    }
    folder
}

#[test]
fn a_set_from_version_0_1_stays_whole_and_is_understood() {
    let folder = with_stored_set();
    let before = folder.contents("set");
    for words in [STORED, "batch torus -o set --size 48x48 --views ring:2"] {
        let printed = folder.run(words, 0);
        assert!(printed.contains("0 drawn, 1 already done") && printed.contains("drypoint 0.1.0"), "{printed}");
    }
    assert!(before.len() == 15 && folder.contents("set") == before);

    for more in ["--views sides", "cube"] {
        let printed = folder.refused(&format!("{STORED} {more}"), "set");
        assert!(printed.contains("the version was drypoint 0.1.0") && printed.lines().count() == 3, "{printed}");
    }
    assert!(folder.refused(&STORED.replace("48x48", "64x64"), "set").contains("size was 48x48, and is now 64x64"));
    folder.edit("set/torus/ring-001.png", Vec::clear);
    folder.refused(STORED, "set");
    ["json", "csv"].iter().for_each(|ending| fs::remove_file(folder.path(&format!("set/manifest.{ending}"))).unwrap());
    assert!(folder.refused(STORED, "set").contains("the version was drypoint 0.1.0"));
}

#[test]
fn overwrite_draws_a_set_from_version_0_1_anew() {
    let folder = with_stored_set();
    folder.run("batch torus -o set --size 48x48 --views ring:2 --overwrite", 0);
    folder.run("batch torus -o fresh --size 48x48 --views ring:2", 0);
    assert!(folder.contents("set") == folder.contents("fresh"));
}

#[test]
fn a_later_versions_set_is_not_added_to() {
    let folder = Folder::new();
    folder.run("batch cube -o out --format svg", 0);
    for name in ["out/manifest.json", "out/cube/record.json"] {
        folder.write(name, &fs::read_to_string(folder.path(name)).unwrap().replace(env!("CARGO_PKG_VERSION"), "9.0.0"));
    }
    assert!(folder.refused("batch cube -o out --format svg --with mask", "out").contains("was drypoint 9.0.0"));
}
