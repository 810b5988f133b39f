//! Drops the parts of strokes that run along ink that is there already.

use std::ops::Range;

use super::grid::{Grid, Nearby};
use super::stroke::{Place, Point, Stroke};

/// In reaches: a stroke that stays near other ink for less than this only crosses it.
const CROSSING: f32 = 5.0;

/// The samples in one reach.
const SAMPLES: usize = 2;

/// The ink that has been laid down.
pub(super) struct Inked {
    /// Each sample carries how far the pen had travelled.
    samples: Nearby<f64>,
    travelled: f64,
    reach: f32,
}

impl Inked {
    /// A blank picture, on which ink within `reach` of other ink is doubled.
    pub fn new(size: Place, reach: f32) -> Self {
        // However fine the pen, the number of samples stays bounded.
        let reach = reach.max(size.max() / 16_384.0);
        let grid = Grid::over([Place::zeros(), size], 1 << 16, 2.0 * reach);
        Self { samples: Nearby::new(grid), travelled: 0.0, reach }
    }

    /// Lays down strokes, the longest first, and returns their parts that add at least `least` of length. Each
    /// runs on for one reach into the ink that cut it off, so that no gap opens between them.
    pub fn add(&mut self, mut strokes: Vec<Stroke>, least: f32) -> Vec<Stroke> {
        strokes.sort_by_cached_key(|stroke| std::cmp::Reverse(stroke.length().to_bits()));
        strokes.iter().flat_map(|stroke| self.new_parts(stroke, least)).collect()
    }

    fn new_parts(&mut self, stroke: &Stroke, least: f32) -> Vec<Stroke> {
        let crossing = f64::from(CROSSING * self.reach);
        let points = stroke.resampled(self.reach / SAMPLES as f32).points;
        self.travelled += crossing;
        let mut previous = points[0];
        let lay = |&point: &Point| {
            self.travelled += f64::from(point.distance(std::mem::replace(&mut previous, point)));
            // The ink just behind the pen is this stroke's own.
            let (mut doubled, old) = (false, self.travelled - crossing);
            self.samples.within(point.place, self.reach, |travelled, _| doubled |= travelled <= old);
            if !doubled {
                self.samples.insert(point.place, self.travelled);
            }
            (doubled, self.travelled)
        };
        let samples: Vec<_> = points.iter().map(lay).collect();
        let length = |run: &Range<usize>| samples[run.end - 1].1 - samples[run.start].1;
        let (mut parts, mut run) = (Vec::<Range<usize>>::new(), 0..0);
        for alike in samples.chunk_by(|a, b| a.0 == b.0) {
            run = run.end..run.end + alike.len();
            let is_inner = run.start > 0 && (run.end < samples.len() || stroke.is_closed());
            if !alike[0].0 || (is_inner && length(&run) < crossing) {
                match parts.last_mut().filter(|part| part.end == run.start) {
                    Some(part) => part.end = run.end,
                    None => parts.push(run.clone()),
                }
            }
        }
        let widened = |part: Range<usize>| part.start.saturating_sub(SAMPLES)..points.len().min(part.end + SAMPLES);
        let kept = parts.into_iter().filter(|part| length(part) >= least.into());
        kept.map(|part| Stroke { points: points[widened(part)].to_vec() }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parallel_is_dropped_and_a_crossing_is_kept() {
        let line = |from: [f32; 2], to: [f32; 2]| Stroke::through([from.into(), to.into()]);
        let strokes =
            vec![line([10.0, 50.5], [60.0, 50.5]), line([0.0, 50.0], [99.0, 50.0]), line([30.0, 30.0], [30.0, 70.0])];
        let kept = Inked::new(Place::repeat(100.0), 1.0).add(strokes, 0.0);
        assert_eq!(kept.iter().map(|stroke| stroke.length().round()).collect::<Vec<_>>(), [99.0, 40.0]);
    }
}
