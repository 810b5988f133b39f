//! Runs of triangles, each bounded by a sphere and a cone of normals, so that a view can pass over them whole.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use nalgebra::Vector3;

use super::Surface;
use crate::parallel::tabulated;
use crate::simd::Vectors;

pub(crate) const MESHLET_TRIANGLES: usize = 16;

#[derive(Clone, Copy, Zeroable)]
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
    each(surface.triangles(), |triangles| dispatch!(Level::new(), simd => meshlet(simd, surface, triangles)))
}

/// The `value` of each meshlet's triangles.
pub(super) fn each<T: Zeroable + Copy + Send>(
    triangles: &[[u32; 3]],
    value: impl Fn(&[[u32; 3]]) -> T + Sync,
) -> Vec<T> {
    let start = |meshlet: usize| triangles.len().min(meshlet * MESHLET_TRIANGLES);
    tabulated(triangles.len().div_ceil(MESHLET_TRIANGLES), |meshlet| {
        value(&triangles[start(meshlet)..start(meshlet + 1)])
    })
}

#[inline(always)]
fn meshlet<S: Simd>(simd: S, surface: &Surface, triangles: &[[u32; 3]]) -> Meshlet {
    let corners @ [a, b, c] = Vectors::corners(simd, &surface.positions, triangles);
    let faces = b.minus(&a).cross(&c.minus(&a));
    let (lengths, centre) = (faces.norm_squared().sqrt(), a.plus(&b).plus(&c).sum() / (3 * MESHLET_TRIANGLES) as f32);
    let faces = faces.times((lengths + 1e-30).recip());
    let axis = faces.sum().try_normalize(0.0).unwrap_or_else(Vector3::z);
    // A triangle with no area faces no way.
    let mut alignments = lengths.simd_gt(1e-18).select(faces.dot(&axis), f32x16::splat(simd, 1.0));
    let mut distances = f32x16::splat(simd, 0.0);
    for (corner, normal) in corners.iter().zip(&Vectors::corners(simd, &surface.normals, triangles)) {
        (distances, alignments) =
            (distances.max(corner.relative_to(&centre).norm_squared()), alignments.min(normal.dot(&axis)));
    }
    let least = alignments.reduce_min();
    let spread = if least > 0.0 { (1.0 - least * least).max(0.0).sqrt() + 1e-3 } else { 2.0 };
    Meshlet { centre, radius: distances.reduce_max().sqrt(), axis, spread }
}
