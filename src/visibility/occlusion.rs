//! Cuts segments into the spans that are seen and those that are hidden.
//!
//! Slivers far thinner than a pixel would make the time quadratic, so among those two things are judged to a pixel. A
//! line that ends at a hub, the vertex that a fan of them shares, is seen in its last pixel if it is seen just before.
//! And a pixel of line that they hide at both its ends is hidden between.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use nalgebra::Vector3;

use super::projector::{Projector, precise};
use super::sight_plane::{LeafCache, OcclusionRule, Sides, SightPlane, View};
use super::traversal::{Beam, Traversal};
use crate::interval::{Interval, between, gaps, not_negative, unite};
use crate::lines::Segment;
use crate::parallel::Jobs;
use crate::surface::Surface;
use crate::surface::bvh::Child;

/// A segment that is still seen in several places after so many leaves is searched for again, one place at a time.
const PATIENCE: usize = 24;

/// A segment that meets so many leaves may end at the hub of a fan, where the boxes of all its slivers overlap.
const HUB: usize = 128;

/// It is then cut at these many pixels from each end. The outermost pixels are not searched.
const HUB_STOPS: [f64; 3] = [1.0, 4.0, 24.0];

/// In pixels: what hides any of a part this short mostly hides all of it.
const SHORT: f64 = 12.0;

const JOB_SEGMENTS: usize = 256;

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
        let mut search =
            Search { view: View { surface, projector, scale: scale.into(), rule }, scratch: Scratch::default() };
        let spans = dispatch!(Level::new(), simd => search.cut_all(simd, segments));
        spans.into_iter().filter_map(&keep).collect::<Vec<_>>()
    };
    segments.chunks(JOB_SEGMENTS).flat_map_jobs(job)
}

struct Search<'a> {
    view: View<'a>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    traversal: Traversal,
    /// The parts that are still to be searched.
    pending: Vec<(Interval, Care)>,
    /// Of the current part.
    covered: Sides,
    /// What that leaves open.
    open: Vec<Interval>,
    seen: Vec<Interval>,
    /// The last leaf that covered anything of the last part. It is likely to cover the next one too.
    occluder: Option<Child>,
    leaves: LeafCache,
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

impl Search<'_> {
    #[inline(always)]
    fn cut_all<'s, S: Simd>(&mut self, simd: S, segments: &'s [Segment]) -> Vec<Span<'s>> {
        let mut spans = Vec::with_capacity(segments.len() + segments.len() / 4);
        for segment in segments {
            let [start, end] = [precise(&segment.ends[0].position), precise(&segment.ends[1].position)];
            let Some(framed) = self.in_picture([start, end]) else { continue };
            // Tolerances in pixels are taken for a whole stretch, so its depth may only double.
            let depths = [self.view.projector.homogeneous(start)[3], self.view.projector.homogeneous(end)[3]];
            let mut from = framed[0];
            while from < framed[1] {
                let (depth, rise) = (between(depths, from), depths[1] - depths[0]);
                let to = framed[1].min(from + (if rise > 0.0 { depth } else { 0.5 * depth } / rise.abs()).max(1e-9));
                let ends = [start.lerp(&end, from), start.lerp(&end, to)];
                if let Some(plane) = SightPlane::new(self.view, ends, segment.triangle) {
                    self.cut(simd, &plane, segment, [from, to], &mut spans);
                }
                from = to;
            }
        }
        spans
    }

    /// Adds the spans of a stretch of a segment.
    #[inline(always)]
    fn cut<'s, S: Simd>(
        &mut self,
        simd: S,
        plane: &SightPlane,
        segment: &'s Segment,
        stretch: Interval,
        spans: &mut Vec<Span<'s>>,
    ) {
        self.scratch.seen.clear();
        let searched = self.find_seen(simd, plane);
        unite(&mut self.scratch.seen, plane.shortest);
        let mut add = |[from, to]: Interval, hidden| {
            let part = [between(stretch, from), between(stretch, to)];
            match spans.last_mut() {
                _ if from >= to => {}
                Some(last)
                    if std::ptr::eq(last.segment, segment) && last.hidden == hidden && last.part[1] == part[0] =>
                {
                    last.part[1] = part[1]
                }
                _ => spans.push(Span { segment, part, hidden }),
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

    /// The part of a segment that lies ahead of the eye and within the picture.
    #[inline(always)]
    fn in_picture(&self, [start, end]: [Vector3<f64>; 2]) -> Option<Interval> {
        let (start, end) = (self.view.projector.homogeneous(start), self.view.projector.homogeneous(end));
        let mut part = not_negative([0.0, 1.0], [start[3] - 1e-9, end[3] - 1e-9])?;
        for k in 0..2 {
            let side = f64::from(self.view.projector.size[k]);
            part = not_negative(part, [start[k], end[k]])?;
            part = not_negative(part, [side * start[3] - start[k], side * end[3] - end[k]])?;
        }
        Some(part)
    }

    /// Fills `seen`, in order. Returns the part of the segment that was searched.
    #[inline(always)]
    fn find_seen<S: Simd>(&mut self, simd: S, plane: &SightPlane) -> Interval {
        let mut searched = [0.0, 1.0];
        self.scratch.pending.push((searched, Care::Wary));
        while let Some((part, care)) = self.scratch.pending.pop() {
            let may_trim = part == [0.0, 1.0] && care == Care::Wary && plane.step * HUB_STOPS[2] < 0.25;
            let outcome = self.search(simd, plane, part, care, if may_trim { HUB } else { usize::MAX });
            let Scratch { open, pending, seen, .. } = &mut self.scratch;
            match outcome {
                Outcome::Done => seen.extend_from_slice(open),
                Outcome::Split => pending.extend(open.iter().rev().map(|&part| (part, care))),
                Outcome::Spent => {
                    // A short part has a narrow beam, which fewer of the boxes around a hub can meet.
                    let [a, b, c] = HUB_STOPS.map(|pixels| pixels * plane.step);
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
        let (bvh, mut beam, mut leaves, mut covering) = (self.view.surface.bvh(), plane.beam(part), 0, 0);
        let Scratch { traversal, covered, open, occluder, .. } = &mut self.scratch;
        traversal.start(occluder.take(), part[1] - part[0] > SHORT * plane.step);
        covered.iter_mut().for_each(Vec::clear);
        open.clear();
        open.push(part);
        while let Some(triangles) = self.scratch.traversal.next_leaf(simd, bvh, &beam) {
            leaves += 1;
            if leaves > most_leaves {
                return Outcome::Spent;
            } else if !plane.cover_by_leaf(simd, &mut self.scratch.leaves, triangles.clone(), &mut self.scratch.covered)
            {
                continue;
            }
            let Scratch { covered, open, occluder, .. } = &mut self.scratch;
            (*occluder, covering) = (Some(Child::leaf(triangles)), covering + 1);
            let mut beyond = [f32::MAX; 2];
            open.clear();
            for (covered, beyond) in covered.iter_mut().zip(&mut beyond) {
                unite(covered, plane.shortest);
                let before = open.len();
                open.extend(gaps(covered, part, plane.shortest));
                // Only what reaches a side that is still open can matter.
                *beyond = if open.len() > before { 0.5 * plane.slack } else { f32::MAX };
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
            beam = Beam { beyond, ..plane.beam([from, to]) };
        }
        Outcome::Done
    }
}
