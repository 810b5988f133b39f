//! Cuts segments into the spans that are seen and those that are hidden. Nothing is sampled.
//!
//! What hides a segment must cross the plane through it and the eye, between the two. A triangle crosses that plane in
//! a chord, and hides what lies behind the chord. Triangles that share an edge get the same point on it, so nothing
//! slips between them.
//!
//! A line is hidden only where the surface covers both its sides. So an outline that runs exactly behind another, as
//! they do in an orthographic view, is seen whichever way the rounding falls.
//!
//! Slivers far thinner than a pixel would make the time quadratic, so among those two things are judged to a pixel.
//! The last pixel before their hub goes with the rest of the line, and a pixel of line that they hide at both its ends
//! is hidden between.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use nalgebra::Vector3;
use rayon::prelude::*;

use super::interval::{Interval, between, gaps, not_negative, unite};
use super::projector::Projector;
use super::traversal::{Beam, Traversal};
use crate::lines::Segment;
use crate::simd::{Vectors, lane_numbers, lanes_of};
use crate::surface::bvh::Child;
use crate::surface::{COINCIDENT, Surface, at_corners};

/// The shortest span, in pixels of an 800-pixel picture.
const SHORTEST: f64 = 0.01;

/// How far a line of the smooth surface may sink behind the facets that stand for it, in the same pixels.
const SMOOTH_LEEWAY: f64 = 2.0;

/// A segment that is still seen in several places after so many leaves is searched for again, one place at a time.
const PATIENCE: usize = 24;

/// A segment that meets so many leaves may end at the hub of a fan, where the boxes of all its slivers overlap.
const HUB: usize = 128;

const JOB_SEGMENTS: usize = 256;

/// What a line lies on, which decides what can hide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OcclusionRule {
    /// The mesh's own edges. Anything nearer hides it.
    Edges,
    /// The smooth surface that the mesh stands for. Curved facets that are seen nearly edge-on give way a little.
    Smooth,
    /// The contour of that surface. It often lies on a facet that faces away, and so behind the facets around it.
    Contour,
    /// The background. Any part of the surface hides it.
    Background,
}

impl OcclusionRule {
    /// Whether the line is just where the mesh puts it.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Edges | Self::Background)
    }
}

/// A part of a segment that lies in the picture.
pub(crate) struct Span<'a> {
    pub segment: &'a Segment,
    pub part: Interval,
    pub hidden: bool,
}

/// What `keep` makes of each span, in order. `scale` takes pixels of an 800-pixel picture to the projector's.
pub(crate) fn spans<T: Copy + Send>(
    surface: &Surface,
    projector: &Projector,
    scale: f32,
    rule: OcclusionRule,
    segments: &[Segment],
    keep: impl Fn(Span) -> Option<T> + Sync,
) -> Vec<T> {
    if segments.is_empty() {
        return Vec::new();
    }
    surface.bvh();
    let job = |segments| {
        let mut search = Search { surface, projector, scale: scale.into(), rule, scratch: Scratch::default() };
        let spans = dispatch!(Level::new(), simd => search.cut_all(simd, segments));
        spans.into_iter().filter_map(&keep).collect::<Vec<_>>()
    };
    segments.par_chunks(JOB_SEGMENTS).with_max_len(1).map(job).collect::<Vec<_>>().concat()
}

struct Search<'a> {
    surface: &'a Surface,
    projector: &'a Projector,
    scale: f64,
    rule: OcclusionRule,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    traversal: Traversal,
    /// The parts that are still to be searched.
    pending: Vec<(Interval, Care)>,
    /// What is covered of the current part, to its left and to its right.
    covered: [Vec<Interval>; 2],
    /// What that leaves open.
    open: Vec<Interval>,
    seen: Vec<Interval>,
    /// The last leaf that covered anything of the last part. It is likely to cover the next one too.
    occluder: Option<Child>,
    leaves: LeafCache,
}

/// The corners of recent leaves, under their first triangles. Neighbouring segments meet the same few.
#[derive(Default)]
struct LeafCache([Option<(usize, LeafCorners)>; 32]);

type LeafCorners = [[[f32; 16]; 3]; 3];

impl LeafCache {
    #[inline(always)]
    fn corners<S: Simd>(&mut self, simd: S, surface: &Surface, triangles: Range<usize>) -> [Vectors<S>; 3] {
        let slot = &mut self.0[(triangles.start as u32).wrapping_mul(0x9e37_79b9) as usize >> 27];
        if let Some((first, [a, b, c])) = slot
            && *first == triangles.start
        {
            return [Vectors::load(simd, a), Vectors::load(simd, b), Vectors::load(simd, c)];
        }
        let [a, b, c] = Vectors::corners(simd, surface.positions(), &surface.triangles()[triangles.clone()]);
        *slot = Some((triangles.start, [a.to_arrays(), b.to_arrays(), c.to_arrays()]));
        [a, b, c]
    }
}

/// How a part of a segment is searched.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    /// With an eye out for crowds of slivers.
    Wary,
    /// To the end, whatever it meets.
    Thorough,
}

/// Why the search of a part has stopped.
enum Outcome {
    Done,
    /// It is open in several places, which are better searched apart.
    Split,
    /// Each leaf hides less than a pixel of it.
    Crowded,
    /// It has met as many leaves as it may.
    Spent,
}

/// The plane through a segment and the eye, with coordinates in it.
struct SightPlane {
    ends: [Vector3<f64>; 2],
    /// The vector from the segment's start towards the eye.
    to_eye: Vector3<f64>,
    /// The gradients of a point's distance from the plane, of its weight on the segment's end, and of its height
    /// above the segment towards the eye.
    gradients: [Vector3<f32>; 3],
    /// The weight on the eye for each unit of height.
    convergence: f32,
    /// A pixel of an 800-pixel picture there, in model space.
    pixel: f64,
    /// Points this near coincide.
    slack: f32,
    /// The shortest span, as a fraction of the segment.
    shortest: f64,
    /// A pixel, likewise.
    step: f64,
    /// The triangle that the segment lies in.
    triangle: u32,
}

impl Search<'_> {
    #[inline(always)]
    fn cut_all<'s, S: Simd>(&mut self, simd: S, segments: &'s [Segment]) -> Vec<Span<'s>> {
        let mut spans = Vec::with_capacity(segments.len() + segments.len() / 4);
        for segment in segments {
            let [start, end] = [segment.ends[0].position.cast::<f64>(), segment.ends[1].position.cast()];
            let Some(framed) = self.in_picture([start, end]) else { continue };
            let ends = [start.lerp(&end, framed[0]), start.lerp(&end, framed[1])];
            let Some(plane) = self.sight_plane(ends, segment.triangle) else { continue };
            self.scratch.seen.clear();
            let searched = self.find_seen(simd, &plane);
            unite(&mut self.scratch.seen, plane.shortest);
            let mut add = |[from, to]: Interval, hidden| {
                if from < to {
                    spans.push(Span { segment, part: [between(framed, from), between(framed, to)], hidden });
                }
            };
            let mut reached = 0f64;
            for &[from, to] in &self.scratch.seen {
                let from = if from - reached.max(searched[0]) < plane.shortest { reached } else { from };
                add([reached, from], true);
                reached = if searched[1] - to < plane.shortest { 1.0 } else { to };
                add([from, reached], false);
            }
            add([reached, 1.0], true);
        }
        spans
    }

    /// The part of a segment that lies ahead of the eye and within the picture.
    #[inline(always)]
    fn in_picture(&self, [start, end]: [Vector3<f64>; 2]) -> Option<Interval> {
        let (start, end) = (self.projector.homogeneous(start), self.projector.homogeneous(end));
        let mut part = not_negative([0.0, 1.0], [start[3] - 1e-9, end[3] - 1e-9])?;
        for k in 0..2 {
            let side = f64::from(self.projector.size[k]);
            part = not_negative(part, [start[k], end[k]])?;
            part = not_negative(part, [side * start[3] - start[k], side * end[3] - end[k]])?;
        }
        Some(part)
    }

    /// `None` for a segment that is seen end-on.
    #[inline(always)]
    fn sight_plane(&self, ends @ [start, end]: [Vector3<f64>; 2], triangle: u32) -> Option<SightPlane> {
        let (eye, run) = (&self.projector.eye, end - start);
        let to_eye = eye.place.cast() - start * f64::from(eye.w);
        let over_distance = to_eye.norm().recip();
        let (up, pixel) = (to_eye * over_distance, self.scale * self.projector.pixel_at(self.projector.depth(start)));
        let (normal, rounding) = (run.cross(&up), 4.0 * f64::from(f32::EPSILON) * start.abs().max());
        let (length, slack) = (normal.norm(), COINCIDENT.min(SHORTEST * pixel).max(rounding));
        if length <= 0.25 * slack {
            return None;
        }
        let over_length = length.recip();
        let normal = normal * over_length;
        Some(SightPlane {
            ends,
            to_eye,
            gradients: [
                normal.cast(),
                (up.cross(&normal) * over_length).cast(),
                (normal.cross(&run) * over_length).cast(),
            ],
            convergence: eye.w * over_distance as f32,
            pixel,
            slack: slack as f32,
            shortest: (SHORTEST * pixel * over_length).min(0.25),
            step: pixel * over_length,
            triangle,
        })
    }

    /// What may hide a part of the segment.
    #[inline(always)]
    fn beam(&self, plane: &SightPlane, [from, to]: Interval) -> Beam {
        let ([start, end], eye) = (plane.ends, &self.projector.eye);
        let middle = start.lerp(&end, 0.5 * (from + to)).cast();
        let (half, to_eye) = (((end - start) * (0.5 * (to - from))).cast::<f32>(), eye.from(middle));
        let distance = to_eye.norm();
        // Behind the segment, its lines of sight spread as far as the model reaches.
        let (behind, spread) = match self.rule {
            OcclusionRule::Background => (f32::MIN, 1.0 + 2.0 * eye.w / distance),
            _ => (0.0, 1.0),
        };
        Beam {
            middle,
            half: half * spread,
            direction: to_eye * distance.recip(),
            reach: [behind, if eye.w > 0.0 { distance } else { f32::MAX }],
            slack: plane.slack,
            normal: plane.gradients[0],
            beyond: [0.5 * plane.slack; 2],
            // The direction to the eye turns along the segment.
            least_facing: if self.surface.two_sided() {
                f32::MIN
            } else {
                -0.01 - 2.0 * eye.w * half.norm() / distance
            },
        }
    }

    /// Fills `seen`, in order. Returns the part of the segment that was searched.
    #[inline(always)]
    fn find_seen<S: Simd>(&mut self, simd: S, plane: &SightPlane) -> Interval {
        let mut searched = [0.0, 1.0];
        self.scratch.pending.push((searched, Care::Wary));
        while let Some((part, care)) = self.scratch.pending.pop() {
            let may_trim = part == [0.0, 1.0] && care == Care::Wary && plane.step < 0.01;
            let outcome = self.search(simd, plane, part, care, if may_trim { HUB } else { usize::MAX });
            let Scratch { open, pending, seen, .. } = &mut self.scratch;
            match outcome {
                Outcome::Done => seen.extend_from_slice(open),
                Outcome::Split => pending.extend(open.iter().rev().map(|&part| (part, care))),
                Outcome::Spent => {
                    // A short part has a narrow beam, which fewer of the boxes around a hub can meet.
                    let [a, b, c] = [1.0, 4.0, 24.0].map(|pixels| pixels * plane.step);
                    let stops = [a, b, c, 1.0 - c, 1.0 - b, 1.0 - a];
                    pending.extend(stops.windows(2).rev().map(|part| ([part[0], part[1]], care)));
                    searched = [a, 1.0 - a];
                }
                Outcome::Crowded => {
                    for part in std::mem::take(open).into_iter().rev() {
                        self.skip_hidden_pixels(plane, part);
                    }
                }
            }
        }
        searched
    }

    /// Leaves pending the runs of a part's pixels that are not hidden at both ends.
    #[cold]
    fn skip_hidden_pixels(&mut self, plane: &SightPlane, part: Interval) {
        let (count, first) = (((part[1] - part[0]) / plane.step).ceil(), self.scratch.pending.len());
        let (mut later, mut later_is_hidden) = (part[1], false);
        for index in (0..count as usize).rev() {
            let t = between(part, index as f64 / count);
            let is_hidden = index > 0 && {
                let point = [t - plane.shortest, t + plane.shortest];
                dispatch!(Level::new(), simd => self.search(simd, plane, point, Care::Thorough, usize::MAX));
                self.scratch.open.is_empty()
            };
            match self.scratch.pending[first..].last_mut() {
                _ if is_hidden && later_is_hidden => {}
                Some((run, _)) if run[0] == later => run[0] = t,
                _ => self.scratch.pending.push(([t, later], Care::Thorough)),
            }
            (later, later_is_hidden) = (t, is_hidden);
        }
    }

    /// Leaves in `open` what is not yet known to be hidden of a part, after at most `most_leaves`.
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        plane: &SightPlane,
        part: Interval,
        care: Care,
        most_leaves: usize,
    ) -> Outcome {
        let (bvh, mut beam, mut leaves, mut covering) = (self.surface.bvh(), self.beam(plane, part), 0, 0);
        let Scratch { traversal, covered, open, occluder, .. } = &mut self.scratch;
        traversal.start(occluder.take());
        covered.iter_mut().for_each(Vec::clear);
        open.clear();
        open.push(part);
        while let Some(triangles) = self.scratch.traversal.next_leaf(simd, bvh, &beam) {
            leaves += 1;
            if leaves > most_leaves {
                return Outcome::Spent;
            } else if !self.cover_by_leaf(simd, plane, triangles.clone()) {
                continue;
            }
            let Scratch { covered, open, occluder, .. } = &mut self.scratch;
            (*occluder, covering) = (Some(Child::leaf(triangles)), covering + 1);
            let mut beyond = [f32::MAX; 2];
            open.clear();
            for (covered, beyond) in covered.iter_mut().zip(&mut beyond) {
                unite(covered, plane.shortest);
                for gap in gaps(covered, part, plane.shortest) {
                    // Only what reaches a side that is still open can matter.
                    *beyond = 0.5 * plane.slack;
                    open.push(gap);
                }
            }
            unite(open, 0.0);
            let (Some(&[from, _]), Some(&[_, to])) = (open.first(), open.last()) else { break };
            if covering >= PATIENCE {
                let left: f64 = open.iter().map(|[from, to]| to - from).sum();
                let is_slow = part[1] - part[0] - left < covering as f64 * plane.step && left > 4.0 * plane.step;
                if is_slow && care == Care::Wary {
                    return Outcome::Crowded;
                } else if open.len() > 1 {
                    return Outcome::Split;
                }
            }
            beam = Beam { beyond, ..self.beam(plane, [from, to]) };
        }
        Outcome::Done
    }

    /// Adds what some triangles cover, and says whether they cover anything.
    #[inline(always)]
    fn cover_by_leaf<S: Simd>(&mut self, simd: S, plane: &SightPlane, triangles: Range<usize>) -> bool {
        let corners = self.scratch.leaves.corners(simd, self.surface, triangles.clone());
        let (zero, origin, shortest) = (f32x16::splat(simd, 0.0), plane.ends[0].cast(), plane.shortest as f32);
        let lowest = if self.rule == OcclusionRule::Background { -1e9 } else { plane.slack };
        // For each corner: its distance from the plane, its weights on the segment's start and end, and its height.
        let mut points = [[zero; 4]; 3];
        for (point, corner) in points.iter_mut().zip(&corners) {
            let corner = corner.relative_to(&origin);
            let [aside, on_end, height] =
                [corner.dot(&plane.gradients[0]), corner.dot(&plane.gradients[1]), corner.dot(&plane.gradients[2])];
            let on_start = -(on_end + height * plane.convergence) + 1.0;
            *point = [aside.abs().simd_gt(plane.slack).select(aside, zero), on_start, on_end, height];
        }
        // The chord must reach past each of the three sides of the region between the segment and the eye.
        let mut passes = [zero.simd_gt(zero); 3];
        for (p, q) in [(&points[0], &points[1]), (&points[1], &points[2]), (&points[2], &points[0])] {
            let (crosses, [of_p, of_q]) = ((p[0] * q[0]).simd_le(0.0), [q[0].abs(), p[0].abs()]);
            let within = (of_p * p[1] + of_q * q[1] + of_p * p[2] + of_q * q[2]) * (0.5 * shortest);
            passes[0] |= crosses & (of_p * p[1] + of_q * q[1]).simd_gt(within);
            passes[1] |= crosses & (of_p * p[2] + of_q * q[2]).simd_gt(within);
            passes[2] |= crosses & (of_p * p[3] + of_q * q[3]).simd_gt((of_p + of_q) * lowest);
        }
        let mut covers = false;
        for lane in lanes_of(passes[0] & passes[1] & passes[2] & lane_numbers(simd).simd_lt(triangles.len() as i32)) {
            let mut own = [[0.0; 3]; 3];
            for (own, point) in own.iter_mut().zip(&points) {
                *own = [point[0][lane].into(), point[1][lane].into(), point[2][lane].into()];
            }
            covers |= self.cover_by_triangle(plane, (triangles.start + lane) as u32, own);
        }
        covers
    }

    /// Each of `points` is a corner's distance from the plane, and its weights on the segment's start and end.
    fn cover_by_triangle(&mut self, plane: &SightPlane, triangle: u32, points: [[f64; 3]; 3]) -> bool {
        let Some(behind) = self.behind(plane, triangle) else { return false };
        let mut covers = false;
        for (covered, side) in self.scratch.covered.iter_mut().zip([1.0, -1.0]) {
            let Some([from, to]) = chord(points, side) else { continue };
            let part = [from.max(behind[0]), to.min(behind[1])];
            if part[0] < part[1] {
                covered.push(part);
                covers = true;
            }
        }
        covers
    }

    /// The part of the segment that lies behind a triangle's plane, by as much as the rule asks.
    fn behind(&self, plane: &SightPlane, triangle: u32) -> Option<Interval> {
        let (surface, vertices) = (self.surface, self.surface.triangles()[triangle as usize]);
        let [a, b, c] = surface.corners(vertices).map(|corner| corner.cast::<f64>());
        let (normal, eye) = ((b - a).cross(&(c - a)), &self.projector.eye);
        let facing = normal.dot(&(eye.place.cast() - a * f64::from(eye.w)));
        if facing <= 0.0 && !surface.two_sided() {
            return None;
        }
        let normal = normal.try_normalize(0.0)? * facing.signum();
        let own = surface.triangles()[plane.triangle as usize];
        let leeway = match self.rule {
            OcclusionRule::Background => return Some([0.0, 1.0]),
            OcclusionRule::Edges => 0.0,
            _ if is_flat(surface, vertices) => 0.0,
            OcclusionRule::Smooth => SMOOTH_LEEWAY * plane.pixel,
            OcclusionRule::Contour if vertices.iter().any(|vertex| own.contains(vertex)) => return None,
            OcclusionRule::Contour => SMOOTH_LEEWAY * plane.pixel + bulge(surface, own),
        };
        // A facet gives way by nothing within 45° of the view, where the surface does not fold over.
        let cos = normal.dot(&plane.to_eye);
        let slack = f64::from(plane.slack) + leeway * (1.0 - 2.0 * cos * cos / plane.to_eye.norm_squared()).max(0.0);
        not_negative([0.0, 1.0], plane.ends.map(|end| normal.dot(&(a - end)) - slack))
    }
}

/// The part of the segment that a triangle lies over, just to one `side` of the plane.
fn chord([a, b, c]: [[f64; 3]; 3], side: f64) -> Option<Interval> {
    let crossed = [(a, b), (b, c), (c, a)].into_iter().filter(|(p, q)| (side * p[0] > 0.0) != (side * q[0] > 0.0));
    let mut ends = crossed.map(|(p, q)| [1, 2].map(|k| q[0].abs() * p[k] + p[0].abs() * q[k]));
    let (first, last) = (ends.next()?, ends.next()?);
    let within = not_negative(not_negative([0.0, 1.0], [first[0], last[0]])?, [first[1], last[1]])?;
    let [from, to] = within.map(|t| {
        let [on_start, on_end] = [0, 1].map(|k| between([first[k], last[k]], t));
        on_end / (on_start + on_end)
    });
    Some([from.min(to), from.max(to)])
}

/// Whether a triangle stands for flat surface.
fn is_flat(surface: &Surface, vertices: [u32; 3]) -> bool {
    let [a, b, c] = at_corners(surface.normals(), vertices);
    (a - b).norm_squared() + (a - c).norm_squared() < 1e-9
}

/// How far the smooth surface can stand off a triangle: the most that a corner lies off another's tangent plane.
fn bulge(surface: &Surface, vertices: [u32; 3]) -> f64 {
    let (corners, normals) = (surface.corners(vertices), at_corners(surface.normals(), vertices));
    let rises = (0..3).flat_map(|k| corners.map(|corner| normals[k].dot(&(corner - corners[k])).abs()));
    rises.fold(0.0, f32::max).into()
}
