//! What the generators share.

use nalgebra::Vector3;

use crate::mesh::indexed::Mesh;

pub(super) type Point = Vector3<f64>;

pub(super) fn finish(points: Vec<Point>, triangles: Vec<[u32; 3]>) -> Mesh {
    Mesh::new(points.into_iter().map(Into::into).collect(), triangles).expect("a shape has a finite size and faces")
}

/// `max(x, 0)` with its corner rounded over `0..width`, so that the second derivative is continuous.
pub(super) fn soft_ramp(x: f64, width: f64) -> f64 {
    let t = (x / width).clamp(0.0, 1.0);
    width * t.powi(3) * (1.0 - t / 2.0) + (x - width).max(0.0)
}
