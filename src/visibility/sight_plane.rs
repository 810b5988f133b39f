//! What one triangle hides of one segment.
//!
//! What hides a segment must cross the plane through it and the eye, between the two. A triangle crosses that plane in
//! a chord, and hides what lies behind the chord. Triangles that share an edge get the same point on it, so nothing
//! slips between them.
//!
//! A line is hidden only where the surface covers both its sides. So an outline that runs exactly behind another, as
//! they do in an orthographic view, is seen whichever way the rounding falls.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use nalgebra::Vector3;

use super::projector::{Projector, precise};
use super::traversal::Beam;
use crate::interval::{Interval, between, not_negative};
use crate::simd::{Vectors, lane_numbers, lanes_of};
use crate::surface::{COINCIDENT, Surface, at_corners};

/// The shortest span, in pixels of an 800-pixel picture.
const SHORTEST: f64 = 0.01;

/// How far a line of the smooth surface may sink behind the facets that stand for it, in the same pixels.
const SMOOTH_LEEWAY: f64 = 2.0;

/// A triangle is near the contour if cos θ is under this at one of its corners.
const NEAR_CONTOUR: f64 = 0.1;

/// What a line lies on, which decides what can hide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OcclusionRule {
    /// The mesh's own edges. Anything nearer hides it.
    Edges,
    /// The smooth surface that the mesh stands for. Curved facets that are seen nearly edge-on give way a little.
    Smooth,
    /// The contour of that surface. It often lies on a facet that faces away, and so behind the facets around it.
    Contour,
    /// A line that stands for the contour where it nears it: the one rule there, and the other elsewhere.
    SmoothOrContour,
    /// The background. Any part of the surface hides it.
    Background,
}

impl OcclusionRule {
    /// Whether the line is just where the mesh puts it.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Edges | Self::Background)
    }
}

/// What the segments of one family share.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub surface: &'a Surface,
    pub projector: &'a Projector,
    /// From pixels of an 800-pixel picture to the projector's.
    pub scale: f64,
    pub rule: OcclusionRule,
}

/// What is covered of a segment just to its left, and just to its right.
pub(super) type Sides = [Vec<Interval>; 2];

/// The corners of recent leaves, under their first triangles. Neighbouring segments meet the same few.
#[derive(Default)]
pub(super) struct LeafCache([Option<(usize, LeafCorners)>; 32]);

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

/// The plane through a segment and the eye, with coordinates in it.
pub(super) struct SightPlane<'a> {
    view: View<'a>,
    ends: [Vector3<f64>; 2],
    /// The vector from the segment's start towards the eye.
    to_eye: Vector3<f64>,
    /// The gradients of a point's distance from the plane, of its weight on the segment's end, and of its height
    /// above the segment towards the eye.
    gradients: [Vector3<f32>; 3],
    /// The inverse of the distance to the eye, or 0 in parallel. Weights on the start and end sum to 1 − this · height.
    convergence: f32,
    /// A pixel of an 800-pixel picture there, in model space.
    pixel: f64,
    /// Points this near coincide.
    pub slack: f32,
    /// The shortest span, as a fraction of the segment.
    pub shortest: f64,
    /// A pixel, likewise.
    pub step: f64,
    /// The triangle that the segment lies in.
    triangle: u32,
}

impl<'a> SightPlane<'a> {
    /// `None` for a segment that is seen end-on.
    #[inline(always)]
    pub fn new(view: View<'a>, ends @ [start, end]: [Vector3<f64>; 2], triangle: u32) -> Option<Self> {
        let (eye, run) = (&view.projector.eye, end - start);
        let to_eye = precise(&eye.place) - start * f64::from(eye.w);
        let over_distance = to_eye.norm().recip();
        let (up, pixel) = (to_eye * over_distance, view.scale * view.projector.pixel_at(view.projector.depth(start)));
        let (normal, rounding) = (run.cross(&up), 4.0 * f64::from(f32::EPSILON) * start.abs().max());
        let (length, slack) = (normal.norm(), COINCIDENT.min(SHORTEST * pixel).max(rounding));
        if length <= 0.25 * slack {
            return None;
        }
        let over_length = length.recip();
        let normal = normal * over_length;
        Some(Self {
            view,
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
    pub fn beam(&self, [from, to]: Interval) -> Beam {
        let ([start, end], eye) = (self.ends, &self.view.projector.eye);
        let middle = start.lerp(&end, 0.5 * (from + to)).cast();
        let (half, to_eye) = (((end - start) * (0.5 * (to - from))).cast::<f32>(), eye.from(middle));
        let distance = to_eye.norm();
        // Behind the segment, its lines of sight spread as far as the model reaches.
        let (behind, spread) = match self.view.rule {
            OcclusionRule::Background => (f32::MIN, 1.0 + 2.0 * eye.w / distance),
            _ => (0.0, 1.0),
        };
        Beam {
            middle,
            half: half * spread,
            direction: to_eye * distance.recip(),
            reach: [behind, if eye.w > 0.0 { distance } else { f32::MAX }],
            slack: self.slack,
            normal: self.gradients[0],
            beyond: [0.5 * self.slack; 2],
            // The direction to the eye turns along the segment.
            least_facing: if self.view.surface.two_sided() {
                f32::MIN
            } else {
                -0.01 - 2.0 * eye.w * half.norm() / distance
            },
        }
    }

    /// Adds what some triangles cover, and says whether they cover anything.
    #[inline(always)]
    pub fn cover_by_leaf<S: Simd>(
        &self,
        simd: S,
        leaves: &mut LeafCache,
        triangles: Range<usize>,
        covered: &mut Sides,
    ) -> bool {
        let corners = leaves.corners(simd, self.view.surface, triangles.clone());
        let (zero, origin, shortest) = (f32x16::splat(simd, 0.0), self.ends[0].cast(), self.shortest as f32);
        let lowest = if self.view.rule == OcclusionRule::Background { -1e9 } else { self.slack };
        // For each corner: its distance from the plane, its weights on the segment's start and end, and its height.
        let mut points = [[zero; 4]; 3];
        for (point, corner) in points.iter_mut().zip(&corners) {
            let corner = corner.relative_to(&origin);
            let [aside, on_end, height] =
                [corner.dot(&self.gradients[0]), corner.dot(&self.gradients[1]), corner.dot(&self.gradients[2])];
            let on_start = -(on_end + height * self.convergence) + 1.0;
            *point = [aside.abs().simd_gt(self.slack).select(aside, zero), on_start, on_end, height];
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
            covers |= self.cover_by_triangle(covered, (triangles.start + lane) as u32, own);
        }
        covers
    }

    /// Each of `points` is a corner's distance from the plane, and its weights on the segment's start and end.
    fn cover_by_triangle(&self, covered: &mut Sides, triangle: u32, points: [[f64; 3]; 3]) -> bool {
        let Some(behind) = self.behind(triangle) else { return false };
        let clipped = |side| {
            chord(points, side)
                .map(|[from, to]| [from.max(behind[0]), to.min(behind[1])])
                .filter(|part| part[0] < part[1])
        };
        // The two sides differ only where a corner lies in the plane.
        let left = clipped(1.0);
        let right = if points.iter().any(|point| point[0] == 0.0) { clipped(-1.0) } else { left };
        covered[0].extend(left);
        covered[1].extend(right);
        left.or(right).is_some()
    }

    /// The part of the segment that lies behind a triangle's plane, by as much as the rule asks.
    fn behind(&self, triangle: u32) -> Option<Interval> {
        let (surface, vertices) = (self.view.surface, self.view.surface.triangles()[triangle as usize]);
        let [a, b, c] = surface.corners(vertices);
        let [a, b, c] = [precise(&a), precise(&b), precise(&c)];
        let (normal, eye) = ((b - a).cross(&(c - a)), &self.view.projector.eye);
        let facing = normal.dot(&(precise(&eye.place) - a * f64::from(eye.w)));
        if facing <= 0.0 && !surface.two_sided() {
            return None;
        }
        let normal = normal.try_normalize(0.0)? * facing.signum();
        let own = surface.triangles()[self.triangle as usize];
        let cos = normal.dot(&self.to_eye);
        let sin_squared = 1.0 - cos * cos / self.to_eye.norm_squared();
        // A facet gives way by nothing within 45° of the view, where the surface does not fold over.
        let smooth_leeway = SMOOTH_LEEWAY * self.pixel * (2.0 * sin_squared - 1.0).max(0.0);
        let is_near_contour = || {
            at_corners(surface.normals(), own)
                .iter()
                .any(|normal| precise(normal).dot(&self.to_eye) < NEAR_CONTOUR * self.to_eye.norm())
        };
        let leeway = match self.view.rule {
            OcclusionRule::Background => return Some([0.0, 1.0]),
            OcclusionRule::Edges => 0.0,
            _ if is_flat(surface, vertices) => 0.0,
            OcclusionRule::Smooth => smooth_leeway,
            OcclusionRule::SmoothOrContour if !is_near_contour() => smooth_leeway,
            _ if vertices.iter().any(|vertex| own.contains(vertex)) => return None,
            _ => (SMOOTH_LEEWAY * self.pixel + bulge(surface, own)) * sin_squared.max(0.0).sqrt(),
        };
        let slack = f64::from(self.slack) + leeway;
        not_negative([0.0, 1.0], [normal.dot(&(a - self.ends[0])) - slack, normal.dot(&(a - self.ends[1])) - slack])
    }
}

/// The part of the segment that a triangle lies over, just to one `side` of the plane.
#[inline(always)]
fn chord([a, b, c]: [[f64; 3]; 3], side: f64) -> Option<Interval> {
    // The corner that is alone on its side of the plane, and the other two.
    let (lone, p, q) = match [side * a[0] > 0.0, side * b[0] > 0.0, side * c[0] > 0.0] {
        [a, b, c] if a == b && b == c => return None,
        [first, second, _] if first == second => (c, a, b),
        [first, _, third] if first == third => (b, c, a),
        _ => (a, b, c),
    };
    let weight = |other: [f64; 3], k: usize| other[0].abs() * lone[k] + lone[0].abs() * other[k];
    let (on_start, on_end) = ([weight(p, 1), weight(q, 1)], [weight(p, 2), weight(q, 2)]);
    let [first, last] = not_negative(not_negative([0.0, 1.0], on_start)?, on_end)?;
    let along = |t: f64| between(on_end, t) / (between(on_start, t) + between(on_end, t));
    let (from, to) = (along(first), along(last));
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
    let rise = |k: usize, other: usize| normals[k].dot(&(corners[other] - corners[k])).abs();
    rise(0, 1).max(rise(0, 2)).max(rise(1, 0)).max(rise(1, 2)).max(rise(2, 0)).max(rise(2, 1)).into()
}
