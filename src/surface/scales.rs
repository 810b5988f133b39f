//! Brings normals and curvature to a chosen scale, however the surface is tessellated.
//!
//! One scale cannot serve a whole shape: a ridge wanders at a fine one where it is broad, and is rounded off at a coarse
//! one where it is sharp. So both are found, and their difference, the *detail*, is kept only where it is strong. This
//! is wavelet shrinkage (Donoho and Johnstone 1994) of the curvature tensor.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::diffusion::Diffusion;
use super::tensor::{TangentFrame, any_tangent};
use super::vertex_sums::BLOCK_VERTICES;
use super::{Curvature, Surface};
use crate::simd::vectorised;

/// Estimating curvature on edges of length h already blurs it with a variance of about this many h².
const OWN_BLUR: f32 = 0.5;
/// The strength of the detail is averaged over this share of the coarse width.
const POOLING: f32 = 0.6;

/// The curvature tensor in space (xx, xy, xz, yy, yz, zz), and the normal.
type Fields = [f32; 9];

/// The widths of Gaussians, in model space.
pub(crate) struct Scales<'a> {
    pub fine: f32,
    /// The least variance to add at each vertex, in its own edges squared. It may be empty.
    pub least: &'a [f32],
    /// The coarse width, and the curvature of detail that is half kept.
    pub coarse: Option<(f32, f32)>,
}

impl Surface {
    /// Blurs normals and curvature. Where the edges are too long to resolve a scale, it changes nothing.
    pub(crate) fn at_scales(mut self, Scales { fine, least, coarse }: Scales) -> Self {
        let in_space = |(k, normal): (&Curvature, &Vector3<f32>)| {
            let ([e1], [e2], [[x, y, z]]) = (k.e1.data.0, normal.cross(&k.e1).data.0, normal.data.0);
            let entry = |row: usize, column: usize| k.k1 * (e1[row] * e1[column]) + k.k2 * (e2[row] * e2[column]);
            [entry(0, 0), entry(0, 1), entry(0, 2), entry(1, 1), entry(1, 2), entry(2, 2), x, y, z]
        };
        let variance = |vertex: usize, edge_squared: f32| {
            (fine * fine).max((OWN_BLUR + least.get(vertex).unwrap_or(&0.0)) * edge_squared)
        };
        let to_fine =
            Diffusion::new(&self, |vertex, edge_squared| variance(vertex, edge_squared) - OWN_BLUR * edge_squared);
        let to_coarse = coarse.and_then(|(width, half_kept)| {
            let adds = |vertex, edge_squared: f32| width * width - variance(vertex, edge_squared);
            let pooling = Diffusion::new(&self, |vertex, edge_squared| POOLING * POOLING * adds(vertex, edge_squared));
            Some((Diffusion::new(&self, adds)?, pooling, half_kept))
        });
        if to_fine.is_none() && to_coarse.is_none() {
            return self;
        }
        let mut fields: Vec<Fields> = self.curvatures.par_iter().zip(&self.normals).map(in_space).collect();
        if let Some(diffusion) = to_fine {
            fields = diffusion.run(self.rings(), fields);
        }
        if let Some((diffusion, pooling, half_kept)) = to_coarse {
            let broad = diffusion.run(self.rings(), fields.clone());
            let mut energies: Vec<_> =
                fields.par_iter().zip(&broad).map(|(fine, broad)| [energy(fine, broad)]).collect();
            if let Some(pooling) = pooling {
                energies = pooling.run(self.rings(), energies);
            }
            (&mut fields, broad, energies).into_par_iter().for_each(|(fine, broad, [energy])| {
                let dropped = (1.0 + (energy / (half_kept * half_kept)).powi(2)).recip();
                fine.iter_mut().zip(broad).for_each(|(fine, broad)| *fine += dropped * (broad - *fine));
            });
        }
        let blocks = (
            fields.par_chunks(BLOCK_VERTICES),
            self.normals.par_chunks_mut(BLOCK_VERTICES),
            self.curvatures.par_chunks_mut(BLOCK_VERTICES),
        );
        blocks
            .into_par_iter()
            .for_each(|(fields, normals, curvatures)| vectorised!(onto_surface(fields, normals, curvatures)));
        self.flatten();
        self.changed()
    }
}

/// The squared Frobenius norm of the difference of two tensors.
#[inline(always)]
fn energy(fine: &Fields, broad: &Fields) -> f32 {
    [1.0, 2.0, 2.0, 1.0, 2.0, 1.0].iter().enumerate().map(|(k, times)| times * (fine[k] - broad[k]).powi(2)).sum()
}

/// Projects each tensor onto the plane of its normal. A normal that has cancelled out stays as it was.
#[inline(always)]
fn onto_surface(fields: &[Fields], normals: &mut [Vector3<f32>], curvatures: &mut [Curvature]) {
    for (fields, normal) in fields.iter().zip(&mut *normals) {
        *normal = Vector3::new(fields[6], fields[7], fields[8]).try_normalize(1e-6).unwrap_or(*normal);
    }
    for ((fields, &normal), curvature) in fields.iter().zip(&*normals).zip(curvatures) {
        let row = |a: usize, b: usize, c: usize| Vector3::new(fields[a], fields[b], fields[c]);
        let times = |v: Vector3<f32>| row(0, 1, 2) * v.x + row(1, 3, 4) * v.y + row(2, 4, 5) * v.z;
        let frame = TangentFrame::new(normal, any_tangent(normal));
        let ([uu, uv], vv) = (frame.project(times(frame.u)), frame.v.dot(&times(frame.v)));
        *curvature = Curvature::of_tensor(&frame, Vector3::new(uu, uv, vv));
    }
}
