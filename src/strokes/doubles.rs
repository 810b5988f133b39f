//! Drops the parts of strokes that run along ink that is there already.

use super::grid::{Grid, Nearby};
use super::stroke::{Place, Point, Stroke};

/// In reaches: a stroke that stays near other ink for less than this only crosses it.
const CROSSING: f32 = 5.0;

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

    /// Lays down strokes, the longest first, and returns their parts that add something.
    pub fn add(&mut self, mut strokes: Vec<Stroke>) -> Vec<Stroke> {
        strokes.sort_by_cached_key(|stroke| std::cmp::Reverse(stroke.length().to_bits()));
        strokes.iter().flat_map(|stroke| self.new_parts(stroke)).collect()
    }

    fn new_parts(&mut self, stroke: &Stroke) -> Vec<Stroke> {
        let crossing = f64::from(CROSSING * self.reach);
        let points = stroke.resampled(0.5 * self.reach).points;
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
            (point, doubled, self.travelled)
        };
        let samples: Vec<_> = points.iter().map(lay).collect();
        let runs: Vec<_> = samples.chunk_by(|a, b| a.1 == b.1).collect();
        let mut parts = vec![Stroke { points: Vec::new() }];
        for (index, run) in runs.iter().enumerate() {
            let ((_, doubled, start), (_, _, stop)) = (run[0], run[run.len() - 1]);
            let is_inner = index > 0 && (index + 1 < runs.len() || stroke.is_closed());
            match parts.last_mut() {
                Some(part) if !doubled || (is_inner && stop - start < crossing) => {
                    part.points.extend(run.iter().map(|sample| sample.0));
                }
                _ => parts.push(Stroke { points: Vec::new() }),
            }
        }
        parts.retain(|part| part.points.len() > 1);
        parts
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
        let kept = Inked::new(Place::repeat(100.0), 1.0).add(strokes);
        assert_eq!(kept.iter().map(|stroke| stroke.length().round()).collect::<Vec<_>>(), [99.0, 40.0]);
    }
}
