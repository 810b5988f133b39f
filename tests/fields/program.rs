//! The flags that take a mesh's place.

use std::path::Path;
use std::process::Command;

use drypoint::compare::Ink;
use drypoint::{Model, Shot};
use tempfile::TempDir;

use crate::support::*;

/// The exit status, and what it said.
fn run(folder: &Path, line: &str) -> (i32, String) {
    let done = Command::new(env!("CARGO_BIN_EXE_drypoint")).current_dir(folder).args(line.split(' ')).output().unwrap();
    (done.status.code().unwrap(), String::from_utf8(done.stderr).unwrap())
}

fn size_of_png(path: &Path) -> (u32, u32) {
    png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap().info().size()
}

#[test]
fn the_maps_of_a_batch_give_its_drawing_again() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    assert_eq!(run(folder, "batch torus -o set --size 400x300 --elevation 40 --with depth,normals,camera").0, 0);
    let ink = |model: &Model, words| {
        Ink::of(&Shot::new(model, &settings(words).for_model(model, &[]).unwrap()).unwrap().picture().unwrap())
    };
    let drawn = ink(&Model::open("torus", &Default::default()).unwrap(), "size=400x300 elevation=40");
    for name in ["depth.npy", "normals.png"] {
        let map = Model::open(folder.join(format!("set/torus/view.{name}")), &Default::default()).unwrap();
        let score = ink(&map, "").agreement(&drawn).score();
        assert!(score > 0.93, "{name}: {score}");
    }
    let both = "render --depth set/torus/view.depth.npy --normals set/torus/view.normals.png -o a.png";
    for (flags, size) in [("", (400, 300)), (" --size 800x800", (800, 800)), (" --azimuth 30", (800, 800))] {
        assert_eq!(run(folder, &format!("{both}{flags}")).0, 0);
        assert_eq!(size_of_png(&folder.join("a.png")), size, "{flags}");
    }
}

#[test]
fn it_says_what_it_chose_and_what_is_wrong() {
    let folder = TempDir::new().unwrap();
    let distances = sampled([20; 3], |index| index.add_scalar(-9.5).norm() as f32 - 6.0);
    let kind = if cfg!(target_endian = "big") { ">f4" } else { "<f4" };
    std::fs::write(folder.path().join("ball.npy"), npy(kind, &[20; 3], false, bytemuck::cast_slice(&distances)))
        .unwrap();
    for (line, status, said) in [
        ("render ball.npy -o a.svg", 0, "at level 0\n"),
        ("lines ball.npy --level -1 --relief 1 -o a.ply", 0, "--relief has no effect: it is for a height map\n"),
        ("render --implicit -x+2y -o a.png", 2, "\n  -x+2y\n      ^\n"),
        ("render ball.npy --implicit x -o a.png", 2, "--depth and --height\n"),
    ] {
        let (own_status, own) = run(folder.path(), line);
        assert!(own_status == status && own.ends_with(said), "{line}: {own}");
    }
}
