//! Brings normals and curvature to a chosen scale, however the surface is tessellated.
//!
//! One scale cannot serve a whole shape: a ridge wanders at a fine one where it is broad, and is rounded off at a coarse
//! one where it is sharp. So both are found, and their difference, the *detail*, is kept only where it is strong. This
//! is wavelet shrinkage (Donoho and Johnstone 1994) of the curvature tensor.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::clusters::Clusters;
use super::diffusion::{Diffusion, Spacing};
use super::tensor::{TangentFrame, any_tangent};
use super::vertex_sums::BLOCK_VERTICES;
use super::{Curvature, PIXEL, Surface};
use crate::mesh::Origin;
use crate::parallel::{mapped, tabulated, zeroed};
use crate::simd::vectorised;

/// Estimating curvature on edges of length h already blurs it with a variance of about this many h².
const OWN_BLUR: f32 = 0.5;
/// The coarse scale comes in steps, a cluster wide, which a blur of this width smooths away.
const CLUSTER_BLUR: f32 = 4.0 * PIXEL;
/// Detail is also faint where it is less than this share of the curvature around it, as the ripples on a round are.
const RIPPLE: f32 = 0.5;
/// The coarse scale is half dropped where it has lost this much of the normal.
const CURL: f32 = 0.15;
/// Detail this many times as strong as the faint, as an eye's is, gets half of the most narrowing of the fine scale.
const SHARP: f32 = 6.0;
const MOST_NARROWED: f32 = 0.5;
/// The strength of the detail is averaged over this share of the coarse width.
const POOLING: f32 = 0.6;

/// The curvature tensor in space (xx, xy, xz, yy, yz, zz), and the normal.
type Fields = [f32; 9];

/// A coarse scale: the width of its Gaussian, and the curvature at which the detail that is finer is half kept.
#[derive(Clone, Copy)]
pub(crate) struct Coarse {
    pub width: f32,
    pub half_kept: f32,
}

/// At a vertex: the share of its detail that was dropped, and that by which the variance of its fine scale is lowered.
#[derive(Clone, Copy, Default)]
struct Choice {
    dropped: f32,
    narrowed: f32,
}

impl Surface {
    /// Blurs normals and curvature to the width `fine`, and to the coarse scale where they have no strong detail.
    /// `least` is empty, or a variance to add at each vertex in any case, in its own edges squared.
    pub(crate) fn at_scales(mut self, fine: f32, coarse: Option<Coarse>, least: &[f32]) -> Self {
        let in_space = |vertex: usize| {
            let (k, normal) = (&self.curvatures[vertex], &self.normals[vertex]);
            let ([e1], [e2], [[x, y, z]]) = (k.e1.data.0, normal.cross(&k.e1).data.0, normal.data.0);
            let entry = |row: usize, column: usize| k.k1 * (e1[row] * e1[column]) + k.k2 * (e2[row] * e2[column]);
            [entry(0, 0), entry(0, 1), entry(0, 2), entry(1, 1), entry(1, 2), entry(2, 2), x, y, z]
        };
        let mut fields: Vec<Fields> = tabulated(self.normals.len(), in_space);
        self.curvatures = Vec::new();
        let chosen = coarse.map_or(Vec::new(), |coarse| self.drop_faint_detail(&mut fields, coarse));
        let adds = |vertex: usize, edge_squared: f32| {
            let Choice { dropped, narrowed } = chosen.get(vertex).copied().unwrap_or_default();
            let (least, share) = (least.get(vertex).unwrap_or(&0.0) * edge_squared, 1.0 - narrowed);
            (share * fine * fine - OWN_BLUR * edge_squared)
                .max(share * least)
                .max(dropped * CLUSTER_BLUR * CLUSTER_BLUR)
        };
        if let Some(diffusion) = Diffusion::new(Spacing::new(self.rings(), &self.positions), adds) {
            fields = diffusion.run(self.rings(), fields);
        }
        // A field's own normals are smooth already, and means over its uneven mesh would only ripple them.
        if self.conventions.origin == Origin::Field {
            fields
                .par_iter_mut()
                .zip(&self.normals)
                .for_each(|(own, normal)| own[6..].copy_from_slice(normal.as_slice()));
        }
        drop(chosen);
        self.curvatures = zeroed(fields.len());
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

    /// Moves each vertex's fields towards those of the coarse scale.
    fn drop_faint_detail(&self, fields: &mut [Fields], Coarse { width, half_kept }: Coarse) -> Vec<Choice> {
        let Clusters { of_vertex, positions, areas, means, rings } = Clusters::new(self, fields);
        let edges = Spacing::new(&rings, &positions);
        let blur = |share: f32| {
            let adds = |_, edge_squared| {
                share * share * (width * width - CLUSTER_BLUR * CLUSTER_BLUR - OWN_BLUR * edge_squared)
            };
            Diffusion::new(edges.clone(), adds)
        };
        let (Some(widening), Some(pooling)) = (blur(1.0), blur(POOLING)) else { return Vec::new() };
        // Clusters differ in size, so each weighs in with its area.
        let weighted = |cluster: usize| -> [f32; 10] {
            std::array::from_fn(|k| means[cluster].get(k).unwrap_or(&1.0) * (areas[cluster] / widening.masses[cluster]))
        };
        let sums = widening.run(&rings, tabulated(means.len(), weighted));
        let broad: Vec<Fields> = mapped(&sums, |sum| std::array::from_fn(|k| sum[k] / sum[9].max(1e-20)));
        let energy = |cluster: usize| {
            let (fine, broad) = (&means[cluster], &broad[cluster]);
            let faint = half_kept * half_kept + RIPPLE * RIPPLE * distance_squared(broad, &[0.0; 9]);
            // Where the surface curls up within the coarse width its normals cancel, and a blur that wide means nothing.
            let curl = (1.0 - fine[6..].iter().zip(&broad[6..]).map(|(a, b)| a * b).sum::<f32>()) / CURL;
            let detail = distance_squared(fine, broad);
            [detail / faint + curl * curl, detail / (SHARP * half_kept).powi(2)]
        };
        let energies = pooling.run(&rings, tabulated(means.len(), energy));
        let moved = |(fields, cluster): (&mut Fields, u32)| {
            let (broad, [energy, sharp]) = (&broad[cluster as usize], energies[cluster as usize]);
            let dropped = (1.0 + energy * energy).recip();
            fields.iter_mut().zip(broad).for_each(|(fine, broad)| *fine += dropped * (broad - *fine));
            Choice { dropped, narrowed: MOST_NARROWED * sharp / (1.0 + sharp) }
        };
        fields.par_iter_mut().zip(of_vertex).map(moved).collect()
    }
}

/// The squared Frobenius norm of the difference of two tensors.
#[inline(always)]
fn distance_squared(fine: &Fields, broad: &Fields) -> f32 {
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
