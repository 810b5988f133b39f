//! Brings a surface to one scale, however it is tessellated, by diffusing its normals and curvature over the mesh.
//!
//! The steps are those of fast explicit diffusion (Grewenig, Weickert and Bruhn 2010), whose reach grows with their
//! number and not with its root. So a dense scan costs little more for each vertex than a light one.

use std::f32::consts::PI;

use nalgebra::Vector3;
use rayon::prelude::*;

use super::rings::Chain;
use super::tensor::{TangentFrame, any_tangent};
use super::vertex_sums::BLOCK_VERTICES;
use super::{Curvature, Rings, Surface};
use crate::simd::vectorised;

/// Estimating curvature on edges of length h already blurs it with a variance of about this many h².
const OWN_BLUR: f32 = 0.5;

/// One cycle of steps is a box filter; two are near enough to a Gaussian.
const CYCLES: usize = 2;

/// This many cycles blur over a hundred edges. The cap bounds the time on a mesh whose median edge is tiny.
const MOST_CYCLES: usize = 1000;

/// Vertices whose edges are shorter than this share of the median are blurred less.
const SHORT_EDGE: f32 = 0.75;

/// Rounding errors grow with a cycle's length.
const MOST_STEPS: usize = 10;

/// The fields of this many vertices, before and after a step, fit in a core's own cache.
const CACHED_VERTICES: usize = 2048;

impl Surface {
    /// The widest denoising whose cost is in proportion to the mesh. Beyond it, the cost grows as the width squared.
    pub(crate) fn cheap_blur(&self) -> f32 {
        (0.5 * CYCLES as f32 * cycle_time(MOST_STEPS)).sqrt() * SHORT_EDGE * self.median_edge
    }

    /// The width of the blur in its curvature, typically: from its edges, or from denoising.
    pub(crate) fn blur(&self) -> f32 {
        self.scale.max(OWN_BLUR.sqrt() * self.median_edge)
    }

    /// Blurs normals and curvature until they are as if measured with a Gaussian of width `scale`, in model space.
    /// Where the edges are too long to resolve that, nothing changes. With `positions`, those move too.
    pub(crate) fn denoised(mut self, scale: f32, positions: bool) -> Self {
        let before = self.scale;
        // A step of time 1 moves a vertex to the mean of its neighbours, which adds a variance of h² / 2.
        let time =
            |edge_squared: f32| (scale * scale - (OWN_BLUR * edge_squared).max(before * before)) / (0.5 * edge_squared);
        let Some(diffusion) = Diffusion::new(&self, time) else { return self };
        if positions {
            let (fields, rings) = (self.diffuse::<WITH_POSITION>(&diffusion), self.rings());
            let moved = |(vertex, &[.., x, y, z]): (usize, &[f32; WITH_POSITION])| match rings.is_closed(vertex as u32)
            {
                true => Vector3::new(x, y, z),
                false => self.positions[vertex],
            };
            self.positions = fields.par_iter().enumerate().map(moved).collect();
        } else {
            self.diffuse::<WITHOUT_POSITION>(&diffusion);
        }
        self.scale = scale;
        self.flatten();
        self.changed()
    }

    /// Diffuses the first `N` fields of each vertex, takes its normal and curvature from them, and returns them.
    fn diffuse<const N: usize>(&mut self, diffusion: &Diffusion) -> Vec<[f32; N]> {
        let in_space = |(k, normal, position): (&Curvature, &Vector3<f32>, &Vector3<f32>)| {
            let ([e1], [e2]) = (k.e1.data.0, normal.cross(&k.e1).data.0);
            let entry = |row: usize, column: usize| k.k1 * (e1[row] * e1[column]) + k.k2 * (e2[row] * e2[column]);
            let ([[nx, ny, nz]], [[x, y, z]]) = (normal.data.0, position.data.0);
            let all =
                [entry(0, 0), entry(0, 1), entry(0, 2), entry(1, 1), entry(1, 2), entry(2, 2), nx, ny, nz, x, y, z];
            *all.first_chunk().expect("no more fields are asked for")
        };
        let fields = (&self.curvatures, &self.normals, &self.positions).into_par_iter().map(in_space).collect();
        let fields = diffusion.run(self.rings(), fields);
        let blocks = (
            fields.par_chunks(BLOCK_VERTICES),
            self.normals.par_chunks_mut(BLOCK_VERTICES),
            self.curvatures.par_chunks_mut(BLOCK_VERTICES),
        );
        blocks
            .into_par_iter()
            .for_each(|(fields, normals, curvatures)| vectorised!(onto_surface(fields, normals, curvatures)));
        fields
    }
}

/// A vertex's fields are six of the curvature tensor in space, three of the normal, and three of the position.
const WITH_POSITION: usize = 12;
const WITHOUT_POSITION: usize = 9;

/// Projects each tensor onto the plane of its normal. A normal that has cancelled out stays as it was.
#[inline(always)]
fn onto_surface<const N: usize>(fields: &[[f32; N]], normals: &mut [Vector3<f32>], curvatures: &mut [Curvature]) {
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

struct Diffusion {
    /// For each vertex, its share of the steps' time for each unit of weight, and its neighbours' total weight.
    rates: Vec<[f32; 2]>,
    steps: Vec<f32>,
}

impl Diffusion {
    /// `time` is how long a vertex should diffuse, given its mean squared edge. `None` if hardly any should.
    fn new(surface: &Surface, time: impl Fn(f32) -> f32 + Sync) -> Option<Self> {
        let (rings, positions) = (surface.rings(), &surface.positions);
        let longest = time((SHORT_EDGE * surface.median_edge).powi(2));
        if longest.is_nan() || longest < 0.02 {
            return None;
        }
        // A short time needs no second cycle.
        let fewest = if longest > cycle_time(1) { CYCLES } else { 1 };
        let cycles = ((longest / cycle_time(MOST_STEPS)).ceil() as usize).clamp(fewest, MOST_CYCLES);
        let count = (1..MOST_STEPS).find(|&count| cycle_time(count) * cycles as f32 >= longest).unwrap_or(MOST_STEPS);
        let step = |j: usize| 0.5 / libm::cosf(PI * (2 * j + 1) as f32 / (4 * count + 2) as f32).powi(2);
        // A long step magnifies rounding errors, and a short one after it damps them.
        let alternating = |j: usize| if j.is_multiple_of(2) { count - 1 - j / 2 } else { j / 2 };
        let mut rates = vec![[0.0; 2]; positions.len()];
        rates.par_chunks_mut(BLOCK_VERTICES).enumerate().for_each(|(block, rates)| {
            vectorised!(sum_squared_edges(rings, positions, block * BLOCK_VERTICES, rates));
            for [rate, total] in rates {
                let share = time(*rate / *total) / (cycle_time(count) * cycles as f32);
                *rate = if (share > 0.0) & (*total > 0.0) { share.min(1.0) / *total } else { 0.0 };
            }
        });
        Some(Self { rates, steps: (0..cycles).flat_map(|_| (0..count).map(alternating).map(step)).collect() })
    }

    fn run<const N: usize>(&self, rings: &Rings, mut fields: Vec<[f32; N]>) -> Vec<[f32; N]> {
        let mut next = vec![[0.0; N]; fields.len()];
        for &step in &self.steps {
            next.par_chunks_mut(CACHED_VERTICES).enumerate().for_each(|(block, next)| {
                vectorised!(advance(rings, &fields, &self.rates, step, block * CACHED_VERTICES, next));
            });
            std::mem::swap(&mut fields, &mut next);
        }
        fields
    }
}

/// The time that one cycle of so many steps covers.
fn cycle_time(steps: usize) -> f32 {
    (steps * steps + steps) as f32 / 3.0
}

/// The number of a chain's edges. Each gives half a unit of weight to each of its ends, so that two vertices weigh each
/// other alike.
#[inline(always)]
fn edges(chain: &Chain) -> f32 {
    (1..chain.len()).map(|place| u32::from(chain[place - 1] != chain[place])).sum::<u32>() as f32
}

/// Adds the weighted sum of `value` over a chain of so many `edges` to `sum`.
#[inline(always)]
fn add_along<const N: usize>(chain: &Chain, edges: f32, sum: &mut [f32; N], value: impl Fn(usize) -> [f32; N]) {
    // A short chain repeats its last neighbour, so the last weight is lowered to cancel the repeats.
    let weights = [0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, edges - 6.5];
    for (&neighbour, weight) in chain.iter().zip(weights) {
        sum.iter_mut().zip(value(neighbour as usize)).for_each(|(sum, value)| *sum += weight * value);
    }
}

/// For each vertex from `first` on, the weighted sum of its edges' squares, and the total weight.
#[inline(always)]
fn sum_squared_edges(rings: &Rings, positions: &[Vector3<f32>], first: usize, sums: &mut [[f32; 2]]) {
    for (vertex, [sum, total]) in (first..).zip(sums) {
        let own = positions[vertex];
        for chain in rings.around(vertex as u32) {
            let edges = edges(chain);
            add_along(chain, edges, std::array::from_mut(sum), |neighbour| {
                [(positions[neighbour] - own).norm_squared()]
            });
            *total += edges;
        }
    }
}

#[inline(always)]
fn advance<const N: usize>(
    rings: &Rings,
    fields: &[[f32; N]],
    rates: &[[f32; 2]],
    step: f32,
    first: usize,
    next: &mut [[f32; N]],
) {
    // Copying streams the block into the cache, far faster than its vertices would be fetched as neighbours.
    next.copy_from_slice(&fields[first..][..next.len()]);
    for (vertex, next) in (first..).zip(next) {
        let (own, [rate, total], mut sum) = (*next, rates[vertex], [0.0; N]);
        let chains = rings.around(vertex as u32);
        for chain in chains {
            let edges = if chains.len() == 1 { total } else { edges(chain) };
            add_along(chain, edges, &mut sum, |neighbour| fields[neighbour]);
        }
        *next = std::array::from_fn(|k| own[k] + step * rate * (sum[k] - total * own[k]));
    }
}
