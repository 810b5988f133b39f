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

#[test]
fn an_anatomical_volume_has_its_face_in_front() {
    // A head with a nose towards the anterior, which is +y in one space and −y in the other.
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    for (space, anterior) in [("RAS", 1.0), ("LPS", -1.0)] {
        let head = |place: Point| {
            let point = place.add_scalar(-15.5);
            let nose = point - Point::new(0.0, 9.0 * anterior, 0.0);
            (128.0 + 40.0 * (9.0 - point.norm()).max(4.0 - nose.norm())) as u8
        };
        let header = format!(
            "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 32 32 32\nencoding: raw\nspace: {space}\n\
            space directions: (1,0,0) (0,1,0) (0,0,1)\n\n"
        );
        std::fs::write(folder.join("head.nrrd"), [header.into_bytes(), sampled([32; 3], head)].concat()).unwrap();
        let words = format!("batch head.nrrd --level 128 --views sides --size 33 --with depth -o {space}");
        assert_eq!(run(folder, &words).0, 0);
        let span = |side: &str| {
            let bytes = std::fs::read(folder.join(format!("{space}/head.nrrd/{side}.depth.npy"))).unwrap();
            let depths = bytes[bytes.len() - 4 * 33 * 33..].as_chunks().0.iter().map(|&own| f32::from_le_bytes(own));
            let seen = depths.filter(|depth| depth.is_finite() && *depth > 0.0);
            seen.clone().fold(0.0, f32::max) - seen.fold(f32::MAX, f32::min)
        };
        assert!(span("front") > span("back") + 2.0, "{space}: {} against {}", span("front"), span("back"));
    }
}
