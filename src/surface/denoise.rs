//! Brings a surface to one scale, however it is tessellated, by diffusing its normals and curvature over the mesh.
//!
//! The steps are those of fast explicit diffusion (Grewenig, Weickert and Bruhn 2010), whose reach grows with their
//! number and not with its root. So a dense scan costs little more for each vertex than a light one.

use std::f32::consts::PI;

use multiversion::multiversion;
use nalgebra::{Matrix3, Vector3};
use rayon::prelude::*;

use super::rings::Chain;
use super::tensor::{Frame, any_tangent};
use super::vertex_sums::BLOCK_VERTICES;
use super::{Curvature, Rings, Surface};

/// Estimating curvature on edges of length h already blurs it with a variance of about this many h².
const OWN_BLUR: f32 = 0.5;

/// One cycle of steps is a box filter; two are near enough to a Gaussian.
const CYCLES: usize = 2;

/// This many reach a hundred edges, and bound the time on a mesh whose median edge is next to nothing.
const MOST_CYCLES: usize = 1000;

/// Vertices whose edges are shorter than this share of the median are blurred less.
const SHORT_EDGE: f32 = 0.75;

/// Rounding errors grow with a cycle's length.
const MOST_STEPS: usize = 10;

/// The fields of this many, before and after a step, fit in a core's own cache.
const CACHED_VERTICES: usize = 2048;

impl Surface {
    /// The widest denoising whose cost is in proportion to the mesh. Beyond it, the cost grows as the width squared.
    pub fn cheap_blur(&self) -> f32 {
        (0.5 * CYCLES as f32 * cycle_time(MOST_STEPS)).sqrt() * SHORT_EDGE * self.median_edge
    }

    /// The width of the blur in its curvature, typically: from its edges, or from denoising.
    pub fn blur(&self) -> f32 {
        self.scale.max(OWN_BLUR.sqrt() * self.median_edge)
    }

    /// Blurs normals and curvature until they are as if measured with a Gaussian of width `scale`, in model space.
    /// Where the edges are too long to resolve that, nothing changes. With `positions`, those move too.
    pub fn denoised(mut self, scale: f32, positions: bool) -> Self {
        let (before, rings) = (self.scale, self.rings());
        // A step of time 1 moves a vertex to the mean of its neighbours, which adds a variance of h² / 2.
        let time =
            |edge_squared: f32| (scale * scale - (OWN_BLUR * edge_squared).max(before * before)) / (0.5 * edge_squared);
        let Some(diffusion) = Diffusion::new(&self, time) else { return self };

        let in_space = |(k, normal, position): (&Curvature, &Vector3<f32>, &Vector3<f32>)| {
            let ([e1], [e2]) = (k.e1.data.0, normal.cross(&k.e1).data.0);
            let entry = |row: usize, column: usize| k.k1 * (e1[row] * e1[column]) + k.k2 * (e2[row] * e2[column]);
            let ([[nx, ny, nz]], [[x, y, z]]) = (normal.data.0, position.data.0);
            [entry(0, 0), entry(0, 1), entry(0, 2), entry(1, 1), entry(1, 2), entry(2, 2), nx, ny, nz, x, y, z]
        };
        let fields = (&self.curvatures, &self.normals, &self.positions).into_par_iter().map(in_space).collect();
        let fields = diffusion.run(rings, fields);
        if positions {
            let moved = |(vertex, fields): (usize, &Fields)| match rings.is_closed(vertex as u32) {
                true => Vector3::from_column_slice(&fields[9..]),
                false => self.positions[vertex],
            };
            self.positions = fields.par_iter().enumerate().map(moved).collect();
        }
        (&mut self.normals, &mut self.curvatures, fields).into_par_iter().for_each(|(normal, curvature, fields)| {
            let [xx, xy, xz, yy, yz, zz, x, y, z, ..] = fields;
            *normal = Vector3::new(x, y, z).try_normalize(1e-6).unwrap_or(*normal);
            let (tensor, frame) =
                (Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz), Frame::new(*normal, any_tangent(*normal)));
            let ([uu, uv], vv) = (frame.project(tensor * frame.u), frame.v.dot(&(tensor * frame.v)));
            *curvature = Curvature::of_tensor(&frame, Vector3::new(uu, uv, vv));
        });
        self.scale = scale;
        self.flatten();
        self.changed()
    }
}

/// The curvature tensor in space, the normal and the position.
type Fields = [f32; 12];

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
        let step = |j: usize| 0.5 / (PI * (2 * j + 1) as f32 / (4 * count + 2) as f32).cos().powi(2);
        // A long step magnifies rounding errors, and a short one after it damps them.
        let alternating = |j: usize| if j.is_multiple_of(2) { count - 1 - j / 2 } else { j / 2 };
        let rate = |vertex: usize| {
            let (chains, mut sum) = (rings.around(vertex as u32), [0.0]);
            let squared_edge = |neighbour: usize| [(positions[neighbour] - positions[vertex]).norm_squared()];
            chains.iter().for_each(|chain| add_along(chain, edges(chain), &mut sum, squared_edge));
            let total: f32 = chains.iter().map(edges).sum();
            let share = time(sum[0] / total) / (cycle_time(count) * cycles as f32);
            [if share > 0.0 && total > 0.0 { share.min(1.0) / total } else { 0.0 }, total]
        };
        let rates = (0..positions.len()).into_par_iter().with_min_len(BLOCK_VERTICES).map(rate).collect();
        Some(Self { rates, steps: (0..cycles).flat_map(|_| (0..count).map(alternating).map(step)).collect() })
    }

    fn run(&self, rings: &Rings, mut fields: Vec<Fields>) -> Vec<Fields> {
        let mut next: Vec<Fields> = bytemuck::zeroed_vec(fields.len());
        for &step in &self.steps {
            next.par_chunks_mut(CACHED_VERTICES).enumerate().for_each(|(block, next)| {
                advance(rings, &fields, &self.rates, step, block * CACHED_VERTICES, next);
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
    // The last neighbour fills the rest of the chain, and its own weight takes back what those places add.
    let weights = [0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, edges - 6.5];
    for (&neighbour, weight) in chain.iter().zip(weights) {
        sum.iter_mut().zip(value(neighbour as usize)).for_each(|(sum, value)| *sum += weight * value);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn advance(rings: &Rings, fields: &[Fields], rates: &[[f32; 2]], step: f32, first: usize, next: &mut [Fields]) {
    // Copying streams the block into the cache, far faster than its vertices would be fetched as neighbours.
    next.copy_from_slice(&fields[first..][..next.len()]);
    for (vertex, next) in (first..).zip(next) {
        let (own, [rate, total], mut sum) = (*next, rates[vertex], [0.0; 12]);
        let chains = rings.around(vertex as u32);
        for chain in chains {
            let edges = if chains.len() == 1 { total } else { edges(chain) };
            add_along(chain, edges, &mut sum, |neighbour| fields[neighbour]);
        }
        *next = std::array::from_fn(|k| own[k] + step * rate * (sum[k] - total * own[k]));
    }
}
