//! Joins consecutive segments that are nearly straight. A driver's cost is by the stroke, and on a dense mesh most
//! segments are shorter than their width.

use crate::lines::{End, Segment};

/// The loose ends that are remembered. Segments come in spatial order, so their neighbours are recent.
const REMEMBERED: usize = 1024;

/// An opacity may be off by this much where a position may be off by its whole tolerance.
const OPACITY_TOLERANCE: f32 = 0.08;

/// Runs that stray from the segments by no more than `tolerance(end)`, in model space.
pub(super) fn straight_runs(segments: &[Segment], tolerance: impl Fn(&End) -> f32) -> Vec<[End; 2]> {
    let mut runs: Vec<[End; 2]> = Vec::with_capacity(segments.len());
    // The share of its tolerance that each run has used.
    let mut errors: Vec<f32> = Vec::with_capacity(segments.len());
    let mut loose = [usize::MAX; REMEMBERED];
    let slot = |end: &End| end.joint.scrambled() % REMEMBERED;
    'segments: for segment in segments {
        for side in 0..2 {
            let (shared, onward) = (&segment.ends[side], &segment.ends[1 - side]);
            let (run, tip) = (loose[slot(shared)] / 2, loose[slot(shared)] % 2);
            let Some(ends) = runs.get_mut(run).filter(|ends| ends[tip].joint == shared.joint) else { continue };
            let error = errors[run] + straying(&ends[1 - tip], [&ends[tip], shared], onward, tolerance(shared));
            if error <= 1.0 {
                (ends[tip], errors[run]) = (*onward, error);
                loose[slot(onward)] = 2 * run + tip;
                continue 'segments;
            }
        }
        (loose[slot(&segment.ends[0])], loose[slot(&segment.ends[1])]) = (2 * runs.len(), 2 * runs.len() + 1);
        runs.push(segment.ends);
        errors.push(0.0);
    }
    runs
}

/// How far the two ends that meet lie from the chord that would replace them, as a share of the tolerance.
#[inline(always)]
fn straying(from: &End, [tip, shared]: [&End; 2], to: &End, tolerance: f32) -> f32 {
    let (chord, offset) = (to.position - from.position, shared.position - from.position);
    let along = (offset.dot(&chord) / (chord.norm_squared() + 1e-30)).clamp(0.0, 1.0);
    let distance = ((offset - chord * along).norm_squared() + (tip.position - shared.position).norm_squared()).sqrt();
    let opacity = from.opacity + (to.opacity - from.opacity) * along;
    (distance / tolerance).max((opacity - shared.opacity).abs() / OPACITY_TOLERANCE)
}
