//! Measures of a mesh through its public API, for the tests here and in `tests/mesh`.

use std::collections::HashSet;

use nalgebra::Vector3;

use super::Mesh;

/// What every `Mesh` promises.
pub fn assert_valid(mesh: &Mesh) {
    let used: HashSet<u32> = mesh.triangles().as_flattened().iter().copied().collect();
    assert!(!used.is_empty() && used == (0..mesh.positions().len() as u32).collect());
    assert!(mesh.positions().iter().all(|point| point.norm() < 1.001));
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64) {
    assert!((value - expected).abs() <= 1e-5 * expected.abs(), "{value} is not {expected}");
}

#[track_caller]
pub fn assert_bounds(mesh: &Mesh, expected: [[f64; 3]; 2]) {
    let is_near = |k: usize| (mesh.bounds()[k] - Vector3::from(expected[k])).amax() <= 1e-5 * mesh.placement().radius;
    assert!(is_near(0) && is_near(1), "{:?} is not {expected:?}", mesh.bounds());
}

/// The vertices in the file's coordinates.
pub fn points(mesh: &Mesh) -> Vec<[f64; 3]> {
    mesh.positions().iter().map(|&point| mesh.placement().to_file(point).into()).collect()
}

pub fn corners(mesh: &Mesh) -> Vec<[Vector3<f64>; 3]> {
    let points = points(mesh);
    mesh.triangles().iter().map(|triangle| triangle.map(|v| points[v as usize].into())).collect()
}

/// The area of the shadow along z, less that of the triangles that face down.
pub fn area_facing_up(mesh: &Mesh) -> f64 {
    corners(mesh).iter().map(|[a, b, c]| (b - a).cross(&(c - a)).z / 2.0).sum()
}

pub fn volume(mesh: &Mesh) -> f64 {
    corners(mesh).iter().map(|[a, b, c]| a.dot(&b.cross(c)) / 6.0).sum()
}
