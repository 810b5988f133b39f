//! Points and angles, and how exact they are.

use nalgebra::Vector3;

pub(super) type Point = Vector3<f64>;

/// How far a vertex may lie from its face: a file's six digits move it nearly as much.
pub(super) const TOLERANCE: f64 = 2e-5;

pub(super) fn angle_between(a: Point, b: Point) -> f64 {
    libm::atan2(a.cross(&b).norm(), a.dot(&b))
}
