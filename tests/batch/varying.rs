//! Settings that vary from view to view.

use std::collections::BTreeSet;

use crate::support::Folder;

const VARIED: &str = "batch coarsetorus -o set --size 64 --vary style,detail,width,camera --vary sketch-seed=1..9";

#[test]
fn what_was_chosen_is_recorded_and_repeats_the_view() {
    let folder = Folder::new();
    folder.run(&format!("{VARIED} --views ring:12 --seed 4"), 0);
    let manifest = folder.json("set/manifest.json");
    let (views, mut styles) = (manifest["meshes"][0]["views"].as_array().unwrap(), BTreeSet::new());
    let table = String::from_utf8(folder.contents("set")["manifest.csv"].clone()).unwrap();
    for (view, row) in views.iter().zip(table.lines().skip(1)) {
        let value = |name: &str| view["varied"][name].as_str().unwrap();
        assert!((0.5..=2.0).contains(&value("detail").parse::<f64>().unwrap()));
        assert!((5.0..=25.0).contains(&view["elevation"].as_f64().unwrap()));
        if styles.insert(value("style")) {
            let flags: String = row.rsplit(',').next().unwrap().split(' ').map(|pair| format!(" --{pair}")).collect();
            let angles = format!("--azimuth {} --elevation {}", view["azimuth"], view["elevation"]);
            folder.run(&format!("render coarsetorus -o again.png --size 64 {angles}{flags}"), 0);
            let drawing = format!("set/{}", view["files"]["drawing"].as_str().unwrap());
            assert!(folder.pixels("again.png") == folder.pixels(&drawing), "{flags}");
        }
    }
    assert!(styles.len() > 2);
}

#[test]
fn a_varied_set_resumes_and_grows_but_only_under_its_seed_and_ranges() {
    let folder = Folder::new();
    folder.run(&format!("{VARIED} --views random:2"), 0);
    let before = folder.contents("set");
    std::fs::remove_file(folder.path("set/coarsetorus/random-001.png")).unwrap();
    let changed = folder.changed_by(&format!("{VARIED} --views random:3"), "set");
    assert_eq!(changed, ["coarsetorus/random-001.png", "coarsetorus/random-002.png"]);
    assert!(folder.contents("set")["coarsetorus/random-001.png"] == before["coarsetorus/random-001.png"]);
    assert!(folder.refused(&format!("{VARIED} --seed 1"), "set").contains("seed was 0, and is now 1"));
    assert!(folder.refused(&format!("{VARIED} --vary zoom=1..2"), "set").contains("vary zoom was unset"));
}

#[test]
fn what_cannot_vary_is_refused_before_anything_is_drawn() {
    let folder = Folder::new();
    for (what, cause) in [
        ("colour", "no usual range"),
        ("size=64,128", "cannot vary"),
        ("hide=1,2", "cannot vary"),
        ("level=1..2", "cannot vary"),
        ("detail=2..1", "not a range"),
        ("detail=1..99", "99"),
        ("style=ink,oil", "oil"),
        ("detail --vary detail=1..2", "twice"),
        ("style --method refined", "object method"),
    ] {
        assert!(folder.run(&format!("batch cube -o set --vary {what}"), 2).contains(cause), "{what}");
        assert!(!folder.path("set").exists());
    }
}
