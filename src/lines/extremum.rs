//! The one routine for lines along which a quantity is extreme (after Ohtake, Belyaev and Seidel 2004).
//!
//! A slope is known only up to its sign, so each family says for itself which edges are crossed.

use nalgebra::Vector3;

use super::equations::extremum_opacity;
use super::segment::{End, Joint, Segment, Triangle, along_edge, next};

pub(super) struct Extremum {
    pub crossed: [bool; 3],
    /// The line crosses an edge where these magnitudes, given opposite signs, would interpolate to zero.
    pub slopes: [f32; 3],
    pub strengths: [f32; 3],
    /// Whether a negative strength counts by its magnitude, or fails.
    pub unsigned: bool,
    pub threshold: f32,
    /// The factor that makes a strength dimensionless.
    pub unit: f32,
    pub fade: bool,
}

impl Extremum {
    /// Two crossed edges give a segment, and three give one from each to the centroid. `keep(corner, run)` judges the
    /// segment that cuts off `corner`, which lies to the right of `run`.
    #[inline(always)]
    pub fn trace(&self, triangle: Triangle, keep: impl Fn(usize, Vector3<f32>) -> bool, found: &mut Vec<Segment>) {
        let [a, b, c] = self.crossed;
        if a & b & c {
            let centroid =
                End::at(triangle.corners().iter().sum::<Vector3<f32>>() / 3.0, Joint::in_triangle(triangle.index));
            let centroid = self.weighed(centroid, self.strengths.iter().sum::<f32>() / 3.0);
            for edge in 0..3 {
                self.add(triangle, edge, centroid, &keep, found);
            }
        } else if (a & b) | (b & c) | (c & a) {
            let first = usize::from(!a) + 2 * usize::from(!b);
            self.add(triangle, first, self.crossing(triangle, next(first)), &keep, found);
        }
    }

    #[inline(always)]
    fn add(
        &self,
        triangle: Triangle,
        edge: usize,
        end: End,
        keep: &impl Fn(usize, Vector3<f32>) -> bool,
        found: &mut Vec<Segment>,
    ) {
        let mut ends = [self.crossing(triangle, edge), end];
        if (ends[0].opacity + ends[1].opacity > 0.0) & keep(next(edge), ends[1].position - ends[0].position) {
            if !self.fade {
                (ends[0].opacity, ends[1].opacity) = (1.0, 1.0);
            }
            found.push(Segment { ends, triangle: triangle.index });
        }
    }

    #[inline(always)]
    fn crossing(&self, triangle: Triangle, edge: usize) -> End {
        let (from, to) = (self.slopes[edge].abs(), self.slopes[next(edge)].abs());
        let fraction = if from + to > 0.0 { from / (from + to) } else { 0.5 };
        self.weighed(triangle.on_edge(edge, fraction), along_edge(self.strengths, edge, fraction))
    }

    #[inline(always)]
    fn weighed(&self, end: End, strength: f32) -> End {
        let strength = if self.unsigned { strength.abs() } else { strength };
        End { opacity: extremum_opacity(strength, self.threshold), strength: strength * self.unit, ..end }
    }
}
