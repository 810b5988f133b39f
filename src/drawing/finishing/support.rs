//! Judges a line by the whole stroke, and not point by point.
//!
//! A point's opacity says how far it stands above its threshold. Its *support* is the opacity along the stroke around it,
//! summed with a weight that falls off exponentially. So a strong mark may be short, a faint one must be long, and a
//! line is followed through a weak stretch to where it fades. Width grows smoothly with support, so that a stroke
//! does not flicker as the view turns.

use super::Finisher;
use super::ink::Ink;
use crate::drawing::stroke::Stroke;

/// The length over which that weight falls to 1 / e.
const REACH: f32 = 16.0;
/// The support at which a stroke starts, that which it must reach somewhere, and that at which it has its full width.
const SUPPORT: [f32; 3] = [4.0, 7.5, 11.0];
/// A stroke that touches no other is a crumb if its box has a shorter diagonal.
const LEAST_SPAN: f32 = 12.0;
/// The strongest mark counts this much more than its length.
const EMPHASIS: f32 = 1.2;
/// A mark of more opacity may be half as long: on its own, and where it touches another.
const SHARP: [f32; 2] = [0.88, 0.6];
/// Strength varies the width over about this length.
const SWELL: f32 = 6.0;

/// The integral of the emphasised opacity along a stroke.
pub(super) fn weight(stroke: &Stroke) -> f32 {
    stroke.steps().map(|[from, to]| from.distance(to) * emphasised(0.5 * (from.opacity + to.opacity))).sum()
}

/// Opacity levels off far above the threshold. This does less so, since the sharpest marks are often eyes and nostrils.
fn emphasised(opacity: f32) -> f32 {
    opacity * (1.0 + EMPHASIS * opacity.powi(4))
}

impl Finisher {
    fn levels(&self) -> [f32; 3] {
        SUPPORT.map(|level| level * self.grain / self.finishing.detail.sqrt())
    }

    /// False if no part of it can have enough support.
    pub(super) fn may_stand(&self, stroke: &Stroke) -> bool {
        weight(stroke) >= self.levels()[1]
    }

    /// The parts of an evenly spaced stroke that have support. Their widths are scaled by it, and their opacities
    /// smoothed.
    pub(super) fn supported(&self, mut stroke: Stroke, ink: &Ink) -> Vec<Stroke> {
        let ([start, enough, full], step) = (self.levels(), stroke.length() / (stroke.points.len() - 1) as f32);
        let sums = |reach: f32, value: &dyn Fn(usize) -> f32| {
            let (kept, count) = (libm::expf(-step / (reach * self.grain)), stroke.points.len());
            let (mut sums, mut running) = (vec![0.0; count], [0.0; 2]);
            for (forward, backward) in (0..count).zip((0..count).rev()) {
                sums[backward] += kept * running[1];
                running = [kept * running[0] + value(forward), kept * running[1] + value(backward)];
                sums[forward] += running[0];
            }
            sums
        };
        let opacity = |index: usize| stroke.points[index].opacity;
        let (support, near, total) =
            (sums(REACH, &|index| emphasised(opacity(index))), sums(SWELL, &opacity), sums(SWELL, &|_| 1.0));
        for (index, point) in stroke.points.iter_mut().enumerate() {
            let share = ((support[index] * step - start) / (full - start)).clamp(0.0, 1.0);
            (point.width, point.opacity) = (point.width * share.sqrt(), near[index] / total[index]);
        }
        let needed = ((enough - start) / (full - start)).sqrt();
        let mut parts = stroke.runs(|point| point.width > 0.0);
        parts.retain(|part| {
            let [low, high] = part.bounds();
            let touches = |end| ink.widest_near(part.end(end).place, 0.5 * ink.reach, u32::MAX).is_some();
            let least = LEAST_SPAN * self.grain / self.finishing.detail.sqrt();
            let strongest = part.points.iter().map(|point| point.opacity).fold(0.0, f32::max);
            let least = if strongest > SHARP[usize::from(touches(0) || touches(1))] { 0.5 * least } else { least };
            (high - low).norm() >= least && part.points.iter().any(|point| point.width >= needed)
        });
        parts
    }
}
