//! Fewer points for the same line, by the method of Douglas and Peucker.

use super::stroke::{Point, Stroke};

/// How far simplification may change the opacity at a point.
const OPACITY_TOLERANCE: f32 = 0.05;

impl Stroke {
    /// Leaves out points, so that each lies within `tolerance` pixels of what remains.
    pub(super) fn simplified(&self, tolerance: f32) -> Self {
        let (mut points, mut start, mut stops) = (vec![self.end(0)], 0, vec![self.points.len() - 1]);
        while let Some(&stop) = stops.last() {
            let error = |index: usize| {
                let point = self.points[index];
                // The distance is to the segment and not its line, since a contour turns back on itself at a cusp.
                let kept = Point::nearest_on(self.points[start], self.points[stop], point.place);
                (point.distance(kept) / tolerance).max((point.opacity - kept.opacity).abs() / OPACITY_TOLERANCE)
            };
            match (start + 1..stop).map(|index| (error(index), index)).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((error, worst)) if error > 1.0 => stops.push(worst),
                _ => {
                    points.push(self.points[stop]);
                    start = stop;
                    stops.pop();
                }
            }
        }
        Self { points }
    }
}

#[cfg(test)]
mod tests {
    use super::super::stroke::Place;
    use super::*;

    #[test]
    fn a_spiral_stays_within_the_tolerance() {
        let turns = (0..2000).map(|step| step as f32 / 100.0);
        let spiral = Stroke::through(turns.map(|angle| Place::new(angle.cos(), angle.sin()) * 5.0 * angle));
        let simple = spiral.simplified(0.2);
        assert!(simple.points.len() < 200);
        for &point in &spiral.points {
            assert!(simple.steps().any(|[from, to]| Point::nearest_on(from, to, point.place).distance(point) <= 0.2));
        }
    }

    #[test]
    fn a_cusp_is_kept() {
        let cusp = Stroke::through([0.0, 10.0, 4.0].map(|x| Place::x() * x));
        assert_eq!(cusp.simplified(0.5), cusp);
    }
}
