//! Large jobs: done in time that grows with their size, or refused at once.

use std::f64::consts::TAU;
use std::fmt::Write;

use drypoint::input::MeshFormat;
use drypoint::{Error, Mesh, MeshError, limits};

use crate::{area_facing_up, assert_near};

/// One face, whose corner `k` lies at the angle and radius that `polar` gives.
fn polygon(corners: usize, polar: impl Fn(usize) -> (f64, f64)) -> drypoint::Result<Mesh> {
    let (mut obj, mut face) = (String::new(), String::from("f"));
    for k in 0..corners {
        let (angle, radius) = polar(k);
        writeln!(obj, "v {} {} 0", radius * angle.cos(), radius * angle.sin()).unwrap();
        write!(face, " {}", k + 1).unwrap();
    }
    Mesh::from_bytes((obj + &face + "\n").into_bytes(), MeshFormat::Obj)
}

#[test]
fn a_simple_polygon_may_have_any_number_of_corners() {
    // Too many for clipping ears, which would refuse them.
    let corners = 5 * limits::TANGLED_CORNERS;
    let step = TAU / corners as f64;
    for inner in [1.0, 0.5] {
        let mesh = polygon(corners, |k| (k as f64 * step, [1.0, inner][k % 2])).unwrap();
        assert_eq!(mesh.triangles().len(), corners - 2);
        assert_near(area_facing_up(&mesh), corners as f64 * inner * step.sin() / 2.0);
        assert_near(mesh.area(), area_facing_up(&mesh));
    }
}

#[test]
fn a_vast_polygon_that_crosses_itself_is_refused() {
    let tangle = polygon(limits::TANGLED_CORNERS + 1, |k| ((k * k) as f64, 1.0));
    assert!(matches!(tangle, Err(Error::Mesh(MeshError::PastLimit { .. }))));
}

/// Linux enforces a limit on a process's data.
#[cfg(target_os = "linux")]
#[test]
fn a_job_that_cannot_fit_in_memory_is_refused_with_both_figures() {
    use serde_json::json;

    let folder = tempfile::tempdir().unwrap();
    let mut gltf = crate::samples::Gltf::rectangle();
    let parents = (1..7).map(|child| json!({"children": vec![child; 10]}));
    gltf.json["nodes"] = parents.chain([json!({"mesh": 0})]).collect();
    gltf.json["meshes"][0]["primitives"] = vec![gltf.primitive().clone(); 90].into();
    std::fs::write(folder.path().join("forest.glb"), gltf.glb()).unwrap();
    std::fs::File::create(folder.path().join("vast.ply")).unwrap().set_len(5 << 30).unwrap();

    for limit in ["-d", "-v"] {
        for (arguments, job) in
            [("torus --subdivide 6", "subdivision"), ("forest.glb", "reading"), ("vast.ply", "reading")]
        {
            let script = format!("ulimit {limit} 3906250 && exec \"$0\" info {arguments}");
            let mut shell = std::process::Command::new("sh");
            let output =
                shell.args(["-c", &script, env!("CARGO_BIN_EXE_drypoint")]).current_dir(&folder).output().unwrap();
            let message = String::from_utf8_lossy(&output.stderr);
            let names_all = [job, "GB of memory", "may have only"].iter().all(|words| message.contains(words));
            assert!(output.status.code() == Some(1) && names_all, "{arguments}: {message}");
        }
    }
}
