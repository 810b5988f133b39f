//! Cuts segments into the pieces that are seen and those that are hidden.
//!
//! A line is hidden only where the surface covers both its sides. So an outline that runs exactly behind another, as
//! they do in an orthographic view, is seen whichever way the rounding falls.

use nalgebra::Vector2;
use rayon::prelude::*;

use super::chain::Piece;
use super::interval::{Interval, between, intersection, not_negative};
use super::occluders::Occluders;
use super::stroke::Point;
use crate::lines::{Joint, Segment};
use crate::surface::at_corners;

/// How far to each side a line is probed, in pixels of an 800-pixel picture.
const SIDE: f64 = 0.01;

/// How far a line of the smooth surface may sink behind the facets that stand for it, in the same pixels.
const SMOOTH_LEEWAY: f64 = 2.0;

/// What a line lies on, which decides what can hide it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Footing {
    /// The mesh's own edges. Anything nearer hides it.
    Edges,
    /// The smooth surface that the mesh stands for. Facets that it only grazes do not hide it.
    Smooth,
    /// The contour of that surface. It often lies on a facet that faces away, and so behind the facets around it.
    Contour,
    /// The background. Any part of the surface hides it.
    Background,
}

impl Footing {
    /// Whether the line is just where the mesh puts it.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Edges | Self::Background)
    }
}

/// The pieces of some segments that lie in the picture.
#[derive(Default)]
pub(crate) struct Pieces {
    pub seen: Vec<Piece<Joint>>,
    pub hidden: Vec<Piece<Joint>>,
}

impl Occluders<'_> {
    /// `scale` takes pixels of an 800-pixel picture to those of this one.
    pub(crate) fn pieces(&self, segments: &[Segment], footing: Footing, scale: f32) -> Pieces {
        let cut = |segments: &[Segment]| {
            let (mut pieces, mut sides) = (Pieces::default(), [Vec::new(), Vec::new()]);
            segments.iter().for_each(|segment| _ = self.cut(segment, footing, scale.into(), &mut sides, &mut pieces));
            pieces
        };
        let jobs = segments.par_chunks(512).map(cut).map(|pieces| (pieces.seen, pieces.hidden));
        let (seen, hidden): (Vec<_>, Vec<_>) = jobs.unzip();
        Pieces { seen: seen.concat(), hidden: hidden.concat() }
    }

    fn cut(
        &self,
        segment: &Segment,
        footing: Footing,
        scale: f64,
        sides: &mut [Vec<Interval>; 2],
        pieces: &mut Pieces,
    ) -> Option<()> {
        let screen = &self.screen;
        let [from, to] = segment.ends.map(|end| screen.in_eye_frame(end.position));
        let ahead = not_negative([0.0, 1.0], [from.z - screen.near, to.z - screen.near])?;
        let [first, last] = ahead.map(|t| screen.project(from.lerp(&to, t)));
        let framed = (0..2).try_fold([0.0, 1.0], |interval, k| {
            let ends = [first[k], last[k]];
            not_negative(not_negative(interval, ends)?, ends.map(|end| screen.size[k] - end))
        })?;
        let mut ends = framed.map(|t| first.lerp(&last, t));
        if footing == Footing::Background {
            ends.iter_mut().for_each(|end| end.z = f32::MIN.into());
        }

        let leeway = match footing {
            Footing::Edges | Footing::Background => 2.0 * SIDE * scale,
            Footing::Smooth => SMOOTH_LEEWAY * scale,
            Footing::Contour => {
                SMOOTH_LEEWAY * scale + self.bulge(segment.triangle) * screen.pixels_per_unit(from.z.max(to.z))
            }
        };
        let can_hide = |triangle: u32| footing != Footing::Contour || !self.touch(triangle, segment.triangle);
        let along = (ends[1] - ends[0]).xy().try_normalize(0.0).unwrap_or_else(Vector2::x);
        self.cover(ends, Vector2::new(-along.y, along.x) * SIDE * scale, leeway, can_hide, sides);

        let [start, stop] = segment.ends;
        let mut add = |hidden: bool, interval: Interval| {
            let of_whole = interval.map(|t| between(ahead, between(framed, t)));
            let point = |k: usize| Point {
                place: ends[0].lerp(&ends[1], interval[k]).xy().cast(),
                opacity: start.opacity + (stop.opacity - start.opacity) * of_whole[k] as f32,
            };
            let joint = |k: usize| {
                Some(segment.ends[k].joint).filter(|&joint| joint != Joint::LOOSE && of_whole[k] == k as f64)
            };
            if interval[0] < interval[1] {
                let piece = Piece { ends: [point(0), point(1)], joints: [joint(0), joint(1)] };
                if hidden { &mut pieces.hidden } else { &mut pieces.seen }.push(piece);
            }
        };
        let (mut reached, [left, right]) = (0.0, sides);
        for both in intersection(left, right) {
            add(false, [reached, both[0]]);
            add(true, both);
            reached = both[1];
        }
        add(false, [reached, 1.0]);
        Some(())
    }

    fn touch(&self, first: u32, second: u32) -> bool {
        let [first, second] = [first, second].map(|triangle| self.surface.triangles()[triangle as usize]);
        first.iter().any(|vertex| second.contains(vertex))
    }

    /// How far the smooth surface can stand off a triangle: the most that a corner lies off another's tangent plane.
    fn bulge(&self, triangle: u32) -> f64 {
        let vertices = self.surface.triangles()[triangle as usize];
        let (corners, normals) = (self.surface.corners(vertices), at_corners(self.surface.normals(), vertices));
        let rises = (0..3).flat_map(|k| corners.map(|corner| normals[k].dot(&(corner - corners[k])).abs()));
        rises.fold(0.0, f32::max).into()
    }
}
