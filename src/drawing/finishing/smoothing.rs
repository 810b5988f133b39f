//! Takes the mesh's jitter out of a stroke, and leaves its corners.
//!
//! The filter is a Gaussian with Tukey's twicing: what it removed is smoothed again and put back, so a curve does not
//! shrink.

use super::{Finisher, STEP};
use crate::drawing::stroke::{Place, Point, Stroke};

/// A corner has straight arms of this many steps, whose directions have less than this cosine.
const ARM: usize = 4;
const CORNER_COSINE: f32 = 0.55;

impl Finisher {
    /// Smooths over `width` grains, moving no point by more than `most`. A step of over `straight` grains is a
    /// straight edge of the shape, and stays as it is; between such edges the points come out evenly spaced.
    pub(super) fn smoothed(&self, stroke: &Stroke, [width, most]: [f32; 2], straight: f32) -> Stroke {
        let (mut points, passes) = (Vec::<Point>::new(), (2.0 * (width / STEP).powi(2)).round() as usize);
        for run in stroke.points.chunk_by(|a, b| a.distance(*b) < straight * self.grain) {
            if run.len() <= 2 && run.len() < stroke.points.len() {
                points.extend(run);
                continue;
            }
            let mut even = Stroke { points: run.to_vec() }.resampled(STEP * self.grain);
            let (corners, last) = (corners(&even.points), even.points.len() - 1);
            let is_loop = corners.is_empty() && even.is_closed() && last > 2 * ARM;
            let mut start = 0;
            for stop in corners.into_iter().chain([last]) {
                smooth(&mut even.points[start..=stop], passes, most * self.grain, is_loop);
                start = stop;
            }
            points.append(&mut even.points);
        }
        Stroke { points }
    }
}

/// The places among evenly spaced points where two straight arms meet at an angle.
fn corners(points: &[Point]) -> Vec<usize> {
    let turn = |index: usize| {
        let [before, after] = [index - ARM, index].map(|from| points[from + ARM].place - points[from].place);
        let (lengths, straight) =
            ([before.norm(), after.norm()], 0.9 * ARM as f32 * points[index + 1].distance(points[index + 2]));
        if lengths[0].min(lengths[1]) > straight { before.dot(&after) / (lengths[0] * lengths[1]) } else { 1.0 }
    };
    let mut corners: Vec<(usize, f32)> = Vec::new();
    for (index, cosine) in (ARM..points.len().saturating_sub(ARM)).map(|index| (index, turn(index))) {
        match corners.last_mut() {
            _ if cosine >= CORNER_COSINE => {}
            Some(last) if index < last.0 + ARM => *last = if cosine < last.1 { (index, cosine) } else { *last },
            _ => corners.push((index, cosine)),
        }
    }
    corners.into_iter().map(|corner| corner.0).collect()
}

/// The ends stay, unless they are one point of a loop.
fn smooth(points: &mut [Point], passes: usize, most: f32, is_loop: bool) {
    let blurred = |mut places: Vec<Place>| {
        let last = places.len() - 1;
        for _ in 0..passes {
            let (mut before, seam) = (places[0], (places[last - 1] + places[1]) * 0.25 + places[0] * 0.5);
            for index in 1..last {
                let own = places[index];
                (places[index], before) = ((before + places[index + 1]) * 0.25 + own * 0.5, own);
            }
            if is_loop {
                (places[0], places[last]) = (seam, seam);
            }
        }
        places
    };
    let once = blurred(points.iter().map(|point| point.place).collect());
    let restored = blurred(points.iter().zip(&once).map(|(point, once)| point.place - once).collect());
    let last = points.len() - 1;
    for index in if is_loop { 0..last + 1 } else { 1..last } {
        let shift = once[index] + restored[index] - points[index].place;
        let share = shift.norm_squared() / (most * most);
        // A soft limit leaves no kink where it starts to hold.
        points[index].place += shift / (1.0 + share * share).sqrt().sqrt();
    }
}
