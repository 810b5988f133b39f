//! Fewer points for the same line, by the method of Douglas and Peucker.

use super::stroke::{Point, Stroke};

/// How far simplification may change the opacity at a point.
const OPACITY_TOLERANCE: f32 = 0.05;

/// The method takes quadratic time on a zigzag, so a longer stroke is first cut into runs of this many points.
const LONGEST_RUN: usize = 512;

impl Stroke {
    /// Leaves out points, so that each lies within `tolerance` pixels of what remains, and so does the stroke's edge.
    pub(super) fn simplify(&mut self, tolerance: f32) {
        let (last, mut kept) = (self.points.len() - 1, 1);
        for start in (0..last).step_by(LONGEST_RUN) {
            self.simplify_run(self.points[start], start, last.min(start + LONGEST_RUN), tolerance, &mut kept);
        }
        self.points.truncate(kept);
    }

    /// Moves the points that stay after `start`, up to `stop`, to the first places that are free.
    fn simplify_run(&mut self, from: Point, start: usize, stop: usize, tolerance: f32, kept: &mut usize) {
        let (to, mut worst) = (self.points[stop], (1.0, None));
        for (index, point) in self.points.iter().enumerate().take(stop).skip(start + 1) {
            // The distance is to the segment and not its line, since a contour turns back on itself at a cusp.
            let near = Point::nearest_on(from, to, point.place);
            let strays = (point.distance(near) + 0.5 * (point.width - near.width).abs()) / tolerance;
            let error = strays.max((point.opacity - near.opacity).abs() * OPACITY_TOLERANCE.recip());
            // The last point on each part stays.
            let error = if point.part != self.points[index + 1].part { f32::MAX } else { error };
            worst = if error > worst.0 { (error, Some(index)) } else { worst };
        }
        if let Some(middle) = worst.1 {
            self.simplify_run(from, start, middle, tolerance, kept);
            self.simplify_run(self.points[*kept - 1], middle, stop, tolerance, kept);
        } else {
            self.points[*kept] = to;
            *kept += 1;
        }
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
        let mut simple = spiral.clone();
        simple.simplify(0.2);
        assert!(simple.points.len() < 200);
        for &point in &spiral.points {
            assert!(simple.steps().any(|[from, to]| Point::nearest_on(from, to, point.place).distance(point) <= 0.2));
        }
    }

    #[test]
    fn a_cusp_is_kept() {
        let cusp = Stroke::through([0.0, 10.0, 4.0].map(|x| Place::x() * x));
        let mut simple = cusp.clone();
        simple.simplify(0.5);
        assert_eq!(simple, cusp);
    }
}
