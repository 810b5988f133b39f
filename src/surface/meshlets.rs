//! Runs of triangles, each bounded by a sphere and a cone of normals, so that a view can pass over them whole.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::Surface;

pub(crate) const MESHLET_TRIANGLES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Meshlet {
    pub centre: Vector3<f32>,
    pub radius: f32,
    axis: Vector3<f32>,
    /// The sine of the half angle of a cone that holds every face and vertex normal; 2 if it spans a half space.
    spread: f32,
}

impl Meshlet {
    /// Positive if every normal faces the viewer, negative if none does, and 0 if it cannot be told. The magnitude is
    /// a lower bound on |cos θ|. `towards_viewer` starts at the centre, and its slack is `radius` times `w`.
    #[inline(always)]
    pub fn facing(&self, towards_viewer: Vector3<f32>, w: f32) -> f32 {
        let distance = towards_viewer.norm();
        let along = towards_viewer.dot(&self.axis);
        ((along.abs() - self.radius * w) / distance - self.spread).max(0.0).copysign(along)
    }
}

pub(super) fn bound(surface: &Surface) -> Vec<Meshlet> {
    surface.triangles().par_chunks(MESHLET_TRIANGLES).map(|triangles| meshlet(surface, triangles)).collect()
}

fn meshlet(surface: &Surface, triangles: &[[u32; 3]]) -> Meshlet {
    let mut face_normals = [Vector3::zeros(); MESHLET_TRIANGLES];
    let (mut centre, mut axis) = (Vector3::zeros(), Vector3::zeros());
    for (normal, &triangle) in face_normals.iter_mut().zip(triangles) {
        let [a, b, c] = surface.corners(triangle);
        *normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or(surface.normals[triangle[0] as usize]);
        centre += a + b + c;
        axis += *normal;
    }
    let centre = centre / (3 * triangles.len()) as f32;
    let axis = axis.try_normalize(0.0).unwrap_or_else(Vector3::z);
    let (mut farthest, mut least_aligned) = (0f32, 1f32);
    for (normal, triangle) in face_normals.iter().zip(triangles) {
        least_aligned = least_aligned.min(normal.dot(&axis));
        for vertex in triangle.iter().map(|&vertex| vertex as usize) {
            farthest = farthest.max((surface.positions[vertex] - centre).norm_squared());
            least_aligned = least_aligned.min(surface.normals[vertex].dot(&axis));
        }
    }
    let spread = if least_aligned > 0.0 { (1.0 - least_aligned * least_aligned).sqrt() + 1e-3 } else { 2.0 };
    Meshlet { centre, radius: farthest.sqrt(), axis, spread }
}
