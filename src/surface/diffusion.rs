//! Gaussian blur of values at the vertices, by diffusion over the mesh.
//!
//! The steps are those of fast explicit diffusion (Grewenig, Weickert and Bruhn 2010), whose reach grows with their
//! number and not with its root. So a dense scan costs little more for each vertex than a light one.

use std::f32::consts::PI;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use nalgebra::Vector3;

use super::Rings;
use super::rings::Chain;
use super::vertex_sums::BLOCK_VERTICES;
use crate::parallel::{Jobs, RUN, in_runs, zeroed};
use crate::quantile::quantile;
use crate::simd::{Padded, gather, vectorised};

/// One cycle of steps is a box filter; two are near enough to a Gaussian.
const CYCLES: usize = 2;

/// The most that a blur may cost, in steps times vertices, before it is narrowed. The fewest cycles are always run.
const MOST_WORK: usize = 30_000_000;

/// This share of the vertices get all the blur that they ask for. The rest, whose edges are the shortest, get less.
const SERVED: f64 = 0.85;

/// Rounding errors grow with a cycle's length.
const MOST_STEPS: usize = 10;

/// Along the Z curve, few neighbours lie farther ahead than this.
const AHEAD_VERTICES: usize = 1 << 14;

/// For each vertex, the typical square of its edges, and its neighbours' total weight.
#[derive(Clone)]
pub(super) struct Spacing(Vec<[f32; 2]>);

// A run lies within one block of rings.
const _: () = assert!(BLOCK_VERTICES.is_multiple_of(RUN));

impl Spacing {
    pub fn new(rings: &Rings, positions: &[Vector3<f32>]) -> Self {
        let run =
            |first, found: &mut _| dispatch!(Level::new(), simd => squared_edges(simd, rings, positions, first, found));
        Self(in_runs(positions.len(), &run))
    }
}

pub(super) struct Diffusion {
    /// For each vertex, its share of the steps' time for each unit of weight, and its neighbours' total weight.
    rates: Vec<[f32; 2]>,
    steps: Vec<f32>,
    /// What each vertex's value counts for in the sum that a blur of one width conserves.
    pub masses: Vec<f32>,
}

impl Diffusion {
    /// `adds` is the variance to add at a vertex, given its mean squared edge. `None` if hardly any is to be added.
    pub fn new(Spacing(mut rates): Spacing, adds: impl Fn(usize, f32) -> f32 + Sync) -> Option<Self> {
        let mut masses = zeroed(rates.len());
        rates.chunks_mut(BLOCK_VERTICES).zip(masses.chunks_mut(BLOCK_VERTICES)).enumerate().run_jobs(
            |(block, (rates, masses))| {
                for ((vertex, [rate, total]), mass) in (block * BLOCK_VERTICES..).zip(rates).zip(masses) {
                    *mass = (*rate * *total).max(1e-12);
                    // A step of time 1 moves a vertex to the mean of its neighbours, which adds a variance of h² / 2.
                    let time = adds(vertex, *rate) / (0.5 * *rate);
                    *rate = if time > 0.0 { time } else { 0.0 };
                }
            },
        );
        let times = rates.iter().step_by((rates.len() / 4096) | 1).map(|rate| rate[0]);
        let longest = quantile(times, SERVED).filter(|&longest| longest >= 0.02)?;
        // A short time needs no second cycle.
        let fewest = if longest > cycle_time(1) { CYCLES } else { 1 };

        let cycles = ((longest / cycle_time(MOST_STEPS)).ceil() as usize).clamp(fewest, most_cycles(rates.len()));
        let count = (1..MOST_STEPS).find(|&count| cycle_time(count) * cycles as f32 >= longest).unwrap_or(MOST_STEPS);
        let step = |j: usize| 0.5 / libm::cosf(PI * (2 * j + 1) as f32 / (4 * count + 2) as f32).powi(2);
        // A long step magnifies rounding errors, and a short one after it damps them.
        let alternating = |j: usize| if j.is_multiple_of(2) { count - 1 - j / 2 } else { j / 2 };
        rates.chunks_mut(BLOCK_VERTICES).run_jobs(|block| {
            for [rate, total] in block {
                *rate = (*rate / (cycle_time(count) * cycles as f32)).min(1.0) / total.max(f32::MIN_POSITIVE);
            }
        });
        Some(Self { rates, masses, steps: (0..cycles).flat_map(|_| (0..count).map(alternating).map(step)).collect() })
    }

    /// The most variance that it adds on a mesh of so many vertices, where edges are this long.
    pub fn most_variance(vertices: usize, edge: f32) -> f32 {
        most_cycles(vertices) as f32 * cycle_time(MOST_STEPS) * 0.5 * edge * edge
    }

    pub fn run<const N: usize>(&self, rings: &Rings, mut fields: Vec<[f32; N]>) -> Vec<[f32; N]> {
        let mut next = zeroed(fields.len());
        for &step in &self.steps {
            next.chunks_mut(BLOCK_VERTICES).enumerate().run_jobs(|(block, next)| {
                vectorised!(advance(rings, &fields, &self.rates, step, block * BLOCK_VERTICES, next));
            });
            std::mem::swap(&mut fields, &mut next);
        }
        fields
    }
}

fn most_cycles(vertices: usize) -> usize {
    (MOST_WORK / MOST_STEPS / vertices.max(20_000)).max(CYCLES)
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

/// The weights of the neighbours in a chain of so many `edges`.
#[inline(always)]
fn weights(edges: f32) -> [f32; 8] {
    // A short chain repeats its last neighbour, so the last weight is lowered to cancel the repeats.
    [0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, edges - 6.5]
}

/// For a run of vertices from `first` on, the typical square of its edges, and the total weight.
///
/// A blur spreads along stretched triangles faster than across them, so it lies between the mean and the harmonic
/// mean. One tiny edge lowers it only so far.
#[inline(always)]
fn squared_edges<S: Simd>(simd: S, rings: &Rings, positions: &[Vector3<f32>], first: usize, found: &mut [[f32; 2]]) {
    let (padded, mut all_sums, mut totals) = (Padded::new(positions), [[0.0; 2]; RUN], [0.0; RUN]);
    for (((own_sums, own_total), chains), own) in
        all_sums.iter_mut().zip(&mut totals).zip(rings.starting_at(first)).zip(&positions[first..])
    {
        let (mut sums, mut total) = ([f32x8::splat(simd, 0.0); 2], 0.0);
        for chain in chains {
            let [x, y, z, _] = gather(
                simd,
                #[inline(always)]
                |lane| padded.get(chain[lane]),
            );
            let (x, y, z, edges) = (x - own.x, y - own.y, z - own.z, edges(chain));
            let (squared, weights) = (x * x + y * y + z * z, f32x8::load_array(simd, weights(edges)));
            (sums, total) = ([sums[0] + weights * squared, sums[1] + weights / (squared + 1e-12)], total + edges);
        }
        (*own_sums, *own_total) = ([sums[0].reduce_sum(), sums[1].reduce_sum()], total);
    }
    for ((found, &[squares, inverses]), &total) in found.iter_mut().zip(&all_sums).zip(&totals) {
        *found = [(squares / inverses).sqrt().max(0.2 * squares / total), total];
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
    let (owns, rates) = (&fields[first..][..next.len()], &rates[first..]);
    // Touching each line in turn brings it into the cache far sooner than its vertices would be fetched as neighbours.
    let ahead =
        &fields[fields.len().min(first + AHEAD_VERTICES)..fields.len().min(first + AHEAD_VERTICES + next.len())];
    std::hint::black_box(ahead.as_flattened().iter().step_by(16).fold(0, |bits, value| bits ^ value.to_bits()));
    for (((next, own), &[rate, total]), chains) in next.iter_mut().zip(owns).zip(rates).zip(rings.starting_at(first)) {
        let mut sum = [0.0; N];
        match chains {
            [chain] => sum = sum_along(chain, total, fields),
            _ => {
                for chain in chains {
                    sum.iter_mut().zip(sum_along(chain, edges(chain), fields)).for_each(|(sum, more)| *sum += more);
                }
            }
        }
        sum.iter_mut().zip(own).for_each(|(sum, own)| *sum = own + step * rate * (*sum - total * own));
        *next = sum;
    }
}

/// The weighted sum of the fields over a chain of so many `edges`.
#[inline(always)]
fn sum_along<const N: usize>(chain: &Chain, edges: f32, fields: &[[f32; N]]) -> [f32; N] {
    let (weights, mut sum) = (weights(edges), fields[chain[0] as usize]);
    sum.iter_mut().for_each(|sum| *sum *= weights[0]);
    for place in 1..chain.len() {
        sum.iter_mut().zip(&fields[chain[place] as usize]).for_each(|(sum, value)| *sum += weights[place] * value);
    }
    sum
}
