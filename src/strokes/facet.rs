//! Triangles as they lie in the picture.

use nalgebra::{Vector2, Vector3};
use rayon::prelude::*;

use super::interval::{Interval, not_negative};
use super::screen::Screen;
use super::stroke::Place;
use crate::surface::{Surface, at_corners};

/// A facet hides only what lies farther behind it than this, in model space: rounding moves points by less.
const DEPTH_SLACK: f64 = 1e-5;

/// A triangle, or a part of one that the near plane cuts.
pub(super) struct Facet {
    /// Pixels and nearness, in the order that gives a positive area.
    pub corners: [Vector3<f32>; 3],
    pub triangle: u32,
    pub from_behind: bool,
}

impl Facet {
    #[inline(always)]
    fn precise(&self) -> [Vector3<f64>; 3] {
        let precise =
            |k: usize| Vector3::new(self.corners[k].x.into(), self.corners[k].y.into(), self.corners[k].z.into());
        [precise(0), precise(1), precise(2)]
    }

    /// Barycentric coordinates, times twice the area. Neighbours get exactly opposite values on the edge that they
    /// share, so nothing slips between them.
    #[inline(always)]
    fn weights(&self, place: Vector2<f64>) -> Vector3<f64> {
        let [a, b, c] = self.precise();
        let [a, b, c] = [a.xy() - place, b.xy() - place, c.xy() - place];
        Vector3::new(b.perp(&c), c.perp(&a), a.perp(&b))
    }

    #[inline(always)]
    pub fn nearness(&self) -> Vector3<f32> {
        Vector3::new(self.corners[0].z, self.corners[1].z, self.corners[2].z)
    }

    #[inline(always)]
    pub fn misses_box(&self, low: Place, high: Place) -> bool {
        let [a, b, c] = &self.corners;
        let beyond = |k: usize| (a[k] < low[k]) & (b[k] < low[k]) & (c[k] < low[k]);
        let before = |k: usize| (a[k] > high[k]) & (b[k] > high[k]) & (c[k] > high[k]);
        beyond(0) | beyond(1) | before(0) | before(1)
    }

    /// Its nearness at a place, if it lies over that place.
    #[inline(always)]
    pub fn nearness_at(&self, place: Place) -> Option<f64> {
        let weights = self.weights(place.cast());
        let inside = (weights.x >= 0.0) & (weights.y >= 0.0) & (weights.z >= 0.0);
        inside.then(|| weights.dot(&self.nearness().cast()) / weights.sum())
    }

    /// What it lies over of one part of a segment, whatever their depths.
    #[inline(always)]
    pub fn overlap(&self, from: Vector2<f64>, to: Vector2<f64>, part: Interval) -> Option<Interval> {
        let (first, last) = (self.weights(from), self.weights(to));
        let part = not_negative(not_negative(part, [first.x, last.x])?, [first.y, last.y])?;
        not_negative(part, [first.z, last.z])
    }

    /// The part of a segment that lies behind its plane, were that to recede by `leeway` pixels of its own slope.
    #[inline(always)]
    pub fn behind(&self, [from, to]: [Vector3<f64>; 2], leeway: f64) -> Option<Interval> {
        let [a, b, c] = self.precise();
        let normal = (b - a).cross(&(c - a));
        let slack = leeway * normal.xy().norm() + DEPTH_SLACK * normal.z;
        not_negative([0.0, 1.0], [normal.dot(&(a - from)) - slack, normal.dot(&(a - to)) - slack])
    }
}

/// The facets that are drawn, and may lie in the picture.
pub(super) fn facets(surface: &Surface, screen: &Screen) -> Vec<Facet> {
    // A vertex behind the near plane has no place in the picture.
    let project = |&position: &Vector3<f32>| {
        let point = screen.in_eye_frame(position);
        if point.z >= screen.near { screen.project(point).cast() } else { Vector3::repeat(f32::NAN) }
    };
    let projected: Vec<Vector3<f32>> = surface.positions().par_iter().with_min_len(1 << 13).map(project).collect();
    let facet = |triangle: u32, [a, b, c]: [Vector3<f32>; 3]| {
        // With y down, a front face has a negative area.
        let area = (b.xy().cast::<f64>() - a.xy().cast()).perp(&(c.xy().cast::<f64>() - a.xy().cast()));
        let from_behind = area > 0.0;
        let facet = Facet { corners: if from_behind { [a, b, c] } else { [a, c, b] }, triangle, from_behind };
        let drawn = area < 0.0 || (from_behind && surface.two_sided());
        (drawn && !facet.misses_box(Place::zeros(), screen.size.cast())).then_some(facet)
    };
    let mut facets = Vec::with_capacity(surface.triangles().len());
    for (triangle, &vertices) in (0..).zip(surface.triangles()) {
        let corners = at_corners(&projected, vertices);
        if !(corners[0].z + corners[1].z + corners[2].z).is_nan() {
            facets.extend(facet(triangle, corners));
        } else {
            let polygon = beyond_near_plane(screen, surface.corners(vertices));
            facets.extend((2..polygon.len()).filter_map(|k| facet(triangle, [0, k - 1, k].map(|k| polygon[k]))));
        }
    }
    facets
}

/// The projected corners of what the near plane leaves of a triangle.
fn beyond_near_plane(screen: &Screen, corners: [Vector3<f32>; 3]) -> Vec<Vector3<f32>> {
    let [a, b, c] = corners.map(|corner| screen.in_eye_frame(corner));
    let mut polygon = Vec::new();
    for (from, to) in [(a, b), (b, c), (c, a)] {
        polygon.extend((from.z >= screen.near).then_some(from));
        if (from.z >= screen.near) != (to.z >= screen.near) {
            polygon.push(from.lerp(&to, (screen.near - from.z) / (to.z - from.z)));
        }
    }
    polygon.into_iter().map(|point| screen.project(point).cast()).collect()
}
