//! Apparent ridges: Judd, Durand and Adelson, "Apparent Ridges for Line Drawing" (2007).
//!
//! They are the maxima of the view-dependent curvature q1 along its direction t. As in rtsc, differences,
//! interpolation and the threshold all work on the square of q1.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8};
use nalgebra::Vector3;

use super::criteria::Rule;
use super::equations::{GRAZING, apparent_strength, is_maximum, opposed, view_curvature};
use super::extremum::Extremum;
use super::segment::Segment;
use super::sweep::{JOB_VERTICES, Shortlist, Sweep, WELL_HIDDEN, Within};
use crate::camera::Viewpoint;
use crate::parallel::{Jobs, zeroed};
use crate::simd::{gather, vectorised};
use crate::surface::{Rings, Surface, at_corners};

/// The marks of a vertex: q1² is above the threshold, and the vertex is not well hidden by facing away. Where contours
/// are drawn, it may lie on one, or past it.
const STRONG: u8 = 1;
const IN_SIGHT: u8 = 2;
const ON_CONTOUR: u8 = 4;
const PAST_CONTOUR: u8 = 8;

/// Nearer than this cos θ to a contour, a ridge lies under its ink.
const UNDER_CONTOUR: f32 = 0.08;

/// The view-dependent curvature at every vertex.
#[derive(Default)]
pub(super) struct Fields {
    /// The position, then q1².
    samples: Vec<[f32; 4]>,
    /// The direction, then the cosine.
    frames: Vec<[f32; 4]>,
    marks: Vec<u8>,
}

impl Fields {
    pub fn ridges(&mut self, sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
        let surface = sweep.surface;
        let (count, threshold) = (surface.positions().len(), sweep.criteria.squared_threshold(rule));
        if self.marks.len() != count {
            *self = Self { samples: zeroed(count), frames: zeroed(count), marks: zeroed(count) };
        }
        let most_gain = sweep.criteria.most_gain;
        let contour = if sweep.criteria.leaves_contours { [-UNDER_CONTOUR, UNDER_CONTOUR] } else { [-2.0; 2] };
        let jobs = self.samples.chunks_mut(JOB_VERTICES).zip(self.frames.chunks_mut(JOB_VERTICES));
        jobs.zip(self.marks.chunks_mut(JOB_VERTICES)).enumerate().run_jobs(|(job, ((samples, frames), marks))| {
            let limits = [threshold, most_gain, contour[0], contour[1]];
            vectorised!(fill(surface, sweep.sight.eye, limits, job * JOB_VERTICES, (samples, frames, marks)));
        });

        let (rings, marks) = (surface.rings(), self.marks.as_slice());
        let is_strong = move |triangle, vertices| {
            let [a, b, c] = at_corners(marks, vertices);
            let heeded = if sweep.skips_hidden(triangle) { u8::MAX } else { STRONG | ON_CONTOUR };
            (a | b | c) & heeded == (STRONG | IN_SIGHT) & heeded
        };
        sweep.jobs(Within::Sight, is_strong, |strong, found| {
            // Slopes are costly and most vertices need none, so each job works out just those that it meets.
            let (vertices, slots) = distinct_vertices(surface, strong);
            dispatch!(Level::new(), simd => {
                let rises = self.rises(simd, surface.normals(), rings, vertices.items());
                self.trace(sweep, rule, strong, &slots, &rises, found);
            });
        })
    }

    /// Adds the ridges in some triangles, whose corners have these `slots` among the `rises`.
    #[inline(always)]
    fn trace(
        &self,
        sweep: &Sweep,
        rule: &Rule,
        triangles: &[u32],
        slots: &[[u32; 3]],
        rises: &[Rise],
        found: &mut Vec<Segment>,
    ) {
        let (surface, criteria) = (sweep.surface, sweep.criteria);
        let (threshold, unit) = (criteria.squared_threshold(rule), criteria.squared_unit());
        let mut crossed = Shortlist::new(slots.len());
        for (place, &slots) in (0..).zip(slots) {
            let [a, b, c] = at_corners(rises, slots);
            let [a, b, c] = opposed([a.uphill, b.uphill, c.uphill]);
            crossed.offer(place, (a & b) | (b & c) | (c & a));
        }
        for &place in crossed.items() {
            let triangle = sweep.triangle(triangles[place as usize]);
            if criteria.least_width > 0.0 && triangle.is_sliver(criteria.least_width) {
                continue;
            }
            let (corners, [a, b, c]) = (triangle.corners(), at_corners(rises, slots[place as usize]));
            let uphill = [a.uphill, b.uphill, c.uphill];
            let extremum = Extremum {
                crossed: opposed(uphill),
                slopes: [a.slope, b.slope, c.slope],
                strengths: triangle.each(
                    #[inline(always)]
                    |v| {
                        apparent_strength(self.samples[v][3], &surface.curvatures()[v], criteria.most_gain)
                            * surface.feature_scale(v).powi(2)
                    },
                ),
                unsigned: true,
                threshold,
                unit,
                fade: criteria.fade,
            };
            extremum.trace(
                triangle,
                #[inline(always)]
                |corner, run| !rule.trim || is_maximum(corners, &uphill, corner, run),
                found,
            );
        }
    }

    /// The derivative of q1² along t on the screen, at each of some vertices: the mean finite difference to the points
    /// where the plane of n and t cuts the vertex's ring. Each edge of a chain has a lane.
    #[inline(always)]
    fn rises<S: Simd>(&self, simd: S, normals: &[Vector3<f32>], rings: &Rings, vertices: &[u32]) -> Vec<Rise> {
        let (mut totals, zero, samples) =
            (vec![[0.0; 2]; vertices.len()], f32x8::splat(simd, 0.0), self.samples.as_slice());
        // Three short loops overlap their vertices far better than one long one.
        let chains: Vec<_> = vertices.iter().map(|&vertex| rings.around(vertex)).collect();
        for ((total, &vertex), chains) in totals.iter_mut().zip(vertices).zip(&chains) {
            let (own, [tx, ty, tz, _]) = (samples[vertex as usize], self.frames[vertex as usize]);
            let sideways = normals[vertex as usize].cross(&Vector3::new(tx, ty, tz));
            let (mut sums, mut cuts) = (zero, 0);
            for chain in *chains {
                let [x, y, z, squared] = gather(
                    simd,
                    #[inline(always)]
                    |lane| &samples[chain[lane] as usize],
                );
                let (x, y, z, rise) = (x - own[0], y - own[1], z - own[2], squared - own[3]);
                let (aside, along) = (x * sideways.x + y * sideways.y + z * sideways.z, x * tx + y * ty + z * tz);
                let next_aside = aside.rotate_elements_left::<1>();
                // Each end weighs as much as the other lies off the plane; the weights' sum cancels.
                let (weight, next_weight) = (next_aside.abs(), aside.abs());
                let run = weight * along + next_weight * along.rotate_elements_left::<1>();
                let climb = weight * rise + next_weight * rise.rotate_elements_left::<1>();
                // The last lane wraps around, and is no edge.
                let is_edge = mask32x8::from_bitmask(simd, 0x7f);
                let is_cut = (aside.simd_gt(0.0) ^ next_aside.simd_gt(0.0)) & run.simd_ne(0.0) & is_edge;
                sums += is_cut.select(climb / run, zero);
                cuts += is_cut.to_bitmask().count_ones();
            }
            *total = [sums.reduce_sum(), cuts as f32];
        }
        let mut rises = vec![Rise { slope: 0.0, uphill: Vector3::zeros() }; vertices.len()];
        for ((rise, &vertex), [sum, cuts]) in rises.iter_mut().zip(vertices).zip(totals) {
            let [x, y, z, cos] = self.frames[vertex as usize];
            let slope = sum / (cuts * cos.abs().max(GRAZING));
            let slope = if slope.is_finite() { slope } else { 0.0 };
            // Only its direction matters, and the slopes of q1² could overflow a product.
            *rise = Rise { slope, uphill: Vector3::new(x, y, z) * slope.clamp(-1.0, 1.0) };
        }
        rises
    }
}

/// How q1² changes along t at a vertex.
#[derive(Clone, Copy)]
struct Rise {
    slope: f32,
    uphill: Vector3<f32>,
}

/// The vertices of some triangles, and each triangle's places in that list. A vertex is seldom listed twice.
fn distinct_vertices(surface: &Surface, triangles: &[u32]) -> (Shortlist, Vec<[u32; 3]>) {
    const REMEMBERED: usize = 2048;
    let (mut listed, mut known) = (Shortlist::new(3 * triangles.len()), [[u32::MAX; 2]; REMEMBERED]);
    let mut slots = vec![[0; 3]; triangles.len()];
    for (slots, &triangle) in slots.iter_mut().zip(triangles) {
        for (slot, vertex) in slots.iter_mut().zip(surface.triangles()[triangle as usize]) {
            let entry = &mut known[vertex as usize % REMEMBERED];
            let is_new = entry[0] != vertex;
            *slot = std::hint::select_unpredictable(is_new, listed.items().len() as u32, entry[1]);
            *entry = [vertex, *slot];
            listed.offer(vertex, is_new);
        }
    }
    (listed, slots)
}

#[inline(always)]
fn fill(
    surface: &Surface,
    eye: Viewpoint,
    [threshold, most_gain, behind, ahead]: [f32; 4],
    first: usize,
    (samples, frames, marks): (&mut [[f32; 4]], &mut [[f32; 4]], &mut [u8]),
) {
    let count = samples.len();
    let (positions, normals) = (&surface.positions()[first..][..count], &surface.normals()[first..][..count]);
    let (curvatures, frames, marks) =
        (&surface.curvatures()[first..][..count], &mut frames[..count], &mut marks[..count]);
    let scales = surface.feature_scales(first, count);
    for i in 0..count {
        let q = view_curvature(&eye, positions[i], normals[i], &curvatures[i]);
        samples[i] = [positions[i].x, positions[i].y, positions[i].z, q.squared];
        frames[i] = [q.direction.x, q.direction.y, q.direction.z, q.cos];
        marks[i] =
            u8::from(apparent_strength(q.squared, &curvatures[i], most_gain) * (scales[i] * scales[i]) > threshold)
                * STRONG
                + u8::from(q.cos > WELL_HIDDEN) * IN_SIGHT
                + u8::from((q.cos > behind) & (q.cos < ahead)) * ON_CONTOUR
                + u8::from(q.cos <= behind) * PAST_CONTOUR;
    }
}
