//! What is seen at one place in the picture.

use fearless_simd::{Level, dispatch};
use nalgebra::{Vector2, Vector3};

use super::projector::Projector;
use super::traversal::{Beam, Traversal};
use crate::surface::{Surface, at_corners};

/// A point of the surface that is seen.
pub(crate) struct Hit {
    /// Along the view axis.
    pub depth: f64,
    pub triangle: u32,
    vertices: [u32; 3],
    weights: Vector3<f32>,
    /// 1 on a front face, and −1 on a back face.
    pub side: f32,
}

impl Hit {
    /// The nearest surface at a place.
    pub fn at(surface: &Surface, projector: &Projector, place: Vector2<f64>) -> Option<Self> {
        let (sight @ [start, direction], bvh) = (projector.line_of_sight(place), surface.bvh());
        let mut beam = Beam {
            middle: start.cast(),
            half: Vector3::zeros(),
            direction: direction.normalize().cast(),
            reach: [0.0, f32::MAX],
            slack: 1e-5,
            normal: Vector3::zeros(),
            beyond: [-1.0; 2],
            least_facing: f32::MIN,
        };
        let (mut traversal, mut nearest) = (Traversal::default(), None);
        traversal.start(None, true);
        while let Some(triangles) = dispatch!(Level::new(), simd => traversal.next_leaf(simd, bvh, &beam)) {
            for triangle in triangles {
                let (weights, steps, side) = meeting(surface, sight, triangle as u32);
                let distance = (steps * direction.norm()) as f32;
                let is_drawn = side > 0.0 || surface.two_sided();
                if is_drawn && weights.iter().all(|&weight| weight >= 0.0) && (0.0..beam.reach[1]).contains(&distance) {
                    (nearest, beam.reach[1]) = (Some(triangle as u32), distance);
                }
            }
        }
        nearest.map(|triangle| Self::on(surface, projector, place, triangle))
    }

    /// The point of a triangle that is known to be seen at a place.
    #[inline]
    pub fn on(surface: &Surface, projector: &Projector, place: Vector2<f64>, triangle: u32) -> Self {
        let (weights, _, side) = meeting(surface, projector.line_of_sight(place), triangle);
        // The rasteriser may have taken a place just outside the triangle.
        let weights = weights.map(|weight| if weight > 0.0 { weight.min(1.0) } else { 1e-30 });
        let (weights, vertices) = (weights / weights.sum(), surface.triangles()[triangle as usize]);
        let depths = Vector3::from(surface.corners(vertices).map(|corner| projector.depth(corner.cast())));
        Self { depth: weights.dot(&depths), triangle, vertices, weights: weights.cast(), side }
    }

    /// The value there of a quantity that is given at the vertices.
    #[inline]
    pub fn interpolate<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(&self, values: &[T]) -> T {
        let [a, b, c] = at_corners(values, self.vertices);
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }
}

/// Where a line meets a triangle's plane: the corners' weights, the multiple of its direction, and the side.
#[inline]
fn meeting(surface: &Surface, [start, direction]: [Vector3<f64>; 2], triangle: u32) -> (Vector3<f64>, f64, f32) {
    let [a, b, c] = surface.corners(surface.triangles()[triangle as usize]).map(|corner| corner.cast() - start);
    let volumes = Vector3::new(b.cross(&c).dot(&direction), c.cross(&a).dot(&direction), a.cross(&b).dot(&direction));
    let whole = volumes.sum();
    (volumes / whole, a.dot(&b.cross(&c)) / whole, if whole < 0.0 { 1.0 } else { -1.0 })
}
