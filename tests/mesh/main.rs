//! Reading, repairing, subdividing and generating meshes, through the public API.

mod damage;
mod gltf;
mod limits;
mod properties;
mod readers;
mod repair;
mod samples;
mod subdivision;

use drypoint::mesh::{Across, Adjacency, Mesh};
use nalgebra::Vector3;

/// Reads `bytes` as a file of this name.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> drypoint::Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Mesh::read(folder.path().join(name))
}

/// Checks that a file is refused, with a message that names it and holds each of `words`.
#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = read(name, bytes).expect_err("the file was accepted").to_string();
    assert!(message.contains(name) && words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() <= 1e-5 * expected.abs(), "{value} is not {expected}");
}

#[track_caller]
fn assert_bounds(mesh: &Mesh, expected: [[f64; 3]; 2]) {
    let is_near = |k: usize| (mesh.bounds()[k] - Vector3::from(expected[k])).amax() <= 1e-5 * mesh.placement().radius;
    assert!(is_near(0) && is_near(1), "{:?} is not {expected:?}", mesh.bounds());
}

/// The vertices in the file's coordinates.
fn points(mesh: &Mesh) -> Vec<[f64; 3]> {
    mesh.positions().iter().map(|&point| mesh.placement().to_file(point).into()).collect()
}

fn corners(mesh: &Mesh) -> Vec<[Vector3<f64>; 3]> {
    let points = points(mesh);
    mesh.triangles().iter().map(|triangle| triangle.map(|v| points[v as usize].into())).collect()
}

/// The area of the shadow along z, less that of the triangles that face down.
fn area_facing_up(mesh: &Mesh) -> f64 {
    corners(mesh).iter().map(|[a, b, c]| (b - a).cross(&(c - a)).z / 2.0).sum()
}

fn volume(mesh: &Mesh) -> f64 {
    corners(mesh).iter().map(|[a, b, c]| a.dot(&b.cross(c)) / 6.0).sum()
}

/// Half-edges that are not plainly inside a consistently wound surface.
#[derive(Debug, Default, PartialEq)]
struct Flaws {
    rims: usize,
    clashes: usize,
    non_manifold: usize,
}

fn flaws(mesh: &Mesh) -> Flaws {
    let adjacency = Adjacency::new(mesh.triangles(), mesh.positions().len());
    let (starts, mut flaws) = (mesh.triangles().as_flattened(), Flaws::default());
    for (half_edge, &start) in (0..).zip(starts) {
        match adjacency.across(half_edge) {
            Across::Rim => flaws.rims += 1,
            Across::One(twin) => flaws.clashes += usize::from(starts[twin as usize] == start),
            Across::Many => flaws.non_manifold += 1,
        }
    }
    flaws
}
