//! Level sets with no test: zeros of curvature, isophotes and topographic lines.

use super::equations::LocalView;
use super::segment::Segment;
use super::sweep::{Sweep, Within};
use super::zero_set::Zeros;
use crate::surface::Curvature;

pub(super) fn curvature_zeros(sweep: &Sweep, field: impl Fn(Curvature) -> f32 + Sync) -> Vec<Segment> {
    sweep.triangles(Within::Anywhere, |triangle, found| {
        let zeros = Zeros::of(triangle.gather(sweep.surface.curvatures()).map(&field));
        found.extend(zeros.map(|zeros| zeros.segment(triangle)));
    })
}

/// n · l = i / count, on the lit side and in the shadow.
pub(super) fn isophotes(sweep: &Sweep) -> Vec<Segment> {
    let count = sweep.criteria.levels as f32;
    whole_levels(sweep, |vertex| count * LocalView::at(sweep.surface, &sweep.sight.light, vertex).cos.min(0.999_999))
}

/// Depth in equal steps across the bounding sphere.
pub(super) fn topographic(sweep: &Sweep) -> Vec<Segment> {
    let per_unit = 0.5 * sweep.criteria.levels as f32;
    whole_levels(sweep, |vertex| per_unit * (1.0 + sweep.surface.positions()[vertex].dot(&sweep.sight.axis)))
}

/// Where a field is a whole number.
fn whole_levels(sweep: &Sweep, field: impl Fn(usize) -> f32 + Sync) -> Vec<Segment> {
    sweep.triangles(Within::Sight, |triangle, found| {
        let values @ [a, b, c] = triangle.each(&field);
        for level in a.min(b).min(c).ceil() as i32..=a.max(b).max(c).floor() as i32 {
            found.extend(Zeros::of(values.map(|value| value - level as f32)).map(|zeros| zeros.segment(triangle)));
        }
    })
}
