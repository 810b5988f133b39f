//! More views, extras and meshes under the same settings are added to a set.

use serde_json::json;

use crate::support::Folder;

#[test]
fn more_views_extras_and_meshes_are_added_and_the_manifest_keeps_all() {
    let folder = Folder::new();
    let run = |words: &str| folder.changed_by(&format!("batch -o out --size 32x32 {words}"), "out");
    assert_eq!(run("cube --views ring:2"), ["cube/ring-000.png", "cube/ring-001.png"]);
    assert_eq!(run("cube --views ring:2 --with mask"), ["cube/ring-000.mask.png", "cube/ring-001.mask.png"]);
    assert_eq!(run("cube --seed 5"), ["cube/view.png"]);
    assert_eq!(run("torus --with camera"), ["torus/view.camera.json", "torus/view.png"]);
    assert_eq!(run("cube --views ring:2"), [""; 0]);
    assert_eq!(folder.listed("out/manifest.json").len(), 7);
    assert_eq!(csv::Reader::from_path(folder.path("out/manifest.csv")).unwrap().records().count(), 4);
    let plan = &folder.json("out/manifest.json")["plan"];
    assert_eq!((&plan["views"], &plan["extras"]), (&json!([{"ring": 2}, "single"]), &json!(["mask", "camera"])));
}

#[test]
fn random_views_grow_even_past_three_digits() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let words = "batch a.obj -o out --size 8x8 --format svg --as-is --lines none";
    let run = |count: u32| folder.changed_by(&format!("{words} --views random:{count}"), "out");
    run(2);
    assert_eq!(run(3), ["a.obj/random-002.svg"]);
    assert_eq!(run(1001).len(), 998);
    assert_eq!(run(5), [""; 0]);
    assert_eq!(folder.listed("out/manifest.json").len(), 1001);
}

#[test]
fn another_ring_gets_names_of_its_own() {
    let folder = Folder::new();
    let run = |words: &str| folder.changed_by(&format!("batch cube -o out --format svg {words}"), "out/cube");
    run("--views ring:2");
    assert_eq!(run("--views ring:3"), ["ring3-000.svg", "ring3-001.svg", "ring3-002.svg"]);
    assert_eq!([run("--views ring:2"), run("--views ring:3"), run("--views ring:3 --overwrite")], [[""; 0]; 3]);
    let views = &folder.json("out/manifest.json")["meshes"][0]["views"];
    assert_eq!([&views[1]["azimuth"], &views[3]["azimuth"]], [210.0, 150.0]);

    assert_eq!(run("--views ring:4 --overwrite"), ["ring-000.svg", "ring-001.svg", "ring-002.svg", "ring-003.svg"]);
    assert_eq!(folder.json("out/manifest.json")["meshes"][0]["views"][4]["azimuth"], 120.0);
    assert_eq!(run("--views ring:4"), [""; 0]);
}

#[test]
fn a_view_that_fails_costs_no_earlier_one() {
    let folder = Folder::new();
    folder.write("away.xf", "1 0 0 0\n0 1 0 0\n0 0 1 99\n0 0 0 1\n");
    folder.run("batch cube -o out --format svg", 0);
    folder.run("batch cube -o out --format svg --views away.xf", 1);
    assert_eq!(folder.listed("out/manifest.json"), ["cube/view.svg"]);
    assert!(folder.run("batch cube -o out --format svg", 0).starts_with("0 drawn, 1 already done"));
}

#[test]
fn shards_keep_earlier_meshes_and_list_each_once() {
    let folder = Folder::new();
    let shards = |meshes: &str| {
        [1, 2].map(|shard| {
            folder.run(&format!("batch {meshes} -o out --format svg --shard {shard}/2"), 0);
            folder.listed(&format!("out/manifest-{shard}-of-2.json")).join(" ").replace("/view.svg", "")
        })
    };
    ["a.obj", "b.obj", "c.obj", "d.obj"].iter().for_each(|name| folder.ellipsoid(name, 1, [1.0; 3]));
    assert_eq!(shards("b.obj c.obj"), ["b.obj", "c.obj"]);
    assert_eq!(shards("a.obj b.obj"), ["a.obj", "b.obj c.obj"]);
    folder.run("batch d.obj -o out --format svg", 0);
    assert_eq!(folder.listed("out/manifest.json").len(), 4);
}
