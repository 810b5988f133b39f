//! The one routine for lines that are the zeros of a field given at the vertices.

use super::equations::{GRAZING, suggestive_opacity};
use super::segment::{End, Joint, Segment, Triangle, along_edge, next};

/// The two places where a field changes sign on a triangle's edges, each as an edge and a fraction of it.
#[derive(Clone, Copy)]
pub(super) struct Zeros(pub [(usize, f32); 2]);

/// A line is kept where the ratio s = numerator / denominator is positive. Each is interpolated by itself.
pub(super) struct Test {
    pub numerator: [f32; 3],
    pub denominator: [f32; 3],
    /// Opacity is s / (s + fade).
    pub fade: f32,
    /// Strength is `least_strength` + s · `unit`.
    pub least_strength: f32,
    pub unit: f32,
}

impl Test {
    #[inline(always)]
    fn weighed(&self, end: End, [numerator, denominator]: [f32; 2]) -> End {
        let strength = self.least_strength + self.unit * numerator.abs() / denominator.abs().max(GRAZING);
        End { opacity: suggestive_opacity(numerator, denominator, self.fade), strength, ..end }
    }
}

impl Zeros {
    /// Zero counts as negative, so a line through a vertex is found once.
    #[inline(always)]
    pub fn of(field: [f32; 3]) -> Option<Self> {
        let [a, b, c] = [field[0] > 0.0, field[1] > 0.0, field[2] > 0.0];
        if (a == b) & (b == c) {
            return None;
        }
        let uncrossed = usize::from(b == c) + 2 * usize::from(c == a);
        let zero = |edge: usize| (edge, field[edge] / (field[edge] - field[next(edge)]));
        Some(Self([zero(next(uncrossed)), zero(next(next(uncrossed)))]))
    }

    /// Moves each zero onto the cubic Hermite curve through the field's values and `slopes(edge)`, its derivatives
    /// with respect to the fraction at the edge's two ends.
    pub fn on_hermite_curves(self, field: [f32; 3], slopes: impl Fn(usize) -> [f32; 2]) -> Self {
        Self(self.0.map(|(edge, linear)| {
            // Solve from the positive end, so that the triangles on both sides find the same zero.
            let (values, [start, end]) = ([field[edge], field[next(edge)]], slopes(edge));
            let fraction = if values[0] > 0.0 {
                hermite_zero(values, [start, end])
            } else {
                1.0 - hermite_zero([values[1], values[0]], [-end, -start])
            };
            (edge, if fraction.is_finite() { fraction } else { linear })
        }))
    }

    /// The whole segment, opaque.
    #[inline(always)]
    pub fn segment(self, triangle: Triangle) -> Segment {
        let [first, second] = self.0;
        let ends = [triangle.on_edge(first.0, first.1), triangle.on_edge(second.0, second.1)];
        Segment { ends, triangle: triangle.index }
    }

    /// The parts of the segment that pass the test.
    #[inline(always)]
    pub fn clip(self, triangle: Triangle, test: &Test, found: &mut Vec<Segment>) {
        let [(first, s), (second, t)] = self.0;
        let at_ends = |values| [along_edge(values, first, s), along_edge(values, second, t)];
        let (numerator, denominator) = (at_ends(test.numerator), at_ends(test.denominator));
        let at = |[start, end]: [f32; 2], t: f32| start + (end - start) * t;
        let Segment { ends: [start, end], triangle } = self.segment(triangle);
        let terms = |k: usize| [numerator[k], denominator[k]];
        if numerator[0].min(numerator[1]).min(denominator[0].min(denominator[1])) > 0.0 {
            return found
                .push(Segment { ends: [test.weighed(start, terms(0)), test.weighed(end, terms(1))], triangle });
        }
        // The ratio changes sign where either of its terms does: it is 0 at the first and infinite at the second.
        let zero = |[start, end]: [f32; 2]| ((start > 0.0) != (end > 0.0)).then(|| start / (start - end));
        let last = (1.0, terms(1));
        let mut stops = [
            (0.0, terms(0)),
            zero(numerator).map_or(last, |t| (t, [0.0, 1.0])),
            zero(denominator).map_or(last, |t| (t, [at(numerator, t), 0.0])),
            last,
        ];
        if stops[1].0 > stops[2].0 {
            stops.swap(1, 2);
        }
        let end_at = |(t, terms): (f32, [f32; 2])| match t {
            0.0 => test.weighed(start, terms),
            1.0 => test.weighed(end, terms),
            _ => test.weighed(End::at(start.position.lerp(&end.position, t), Joint::LOOSE), terms),
        };
        for part in stops.windows(2) {
            let middle = 0.5 * (part[0].0 + part[1].0);
            if part[0].0 < part[1].0 && at(numerator, middle) * at(denominator, middle) > 0.0 {
                found.push(Segment { ends: [end_at(part[0]), end_at(part[1])], triangle });
            }
        }
    }
}

/// Bisects a cubic that starts positive and does not end so.
fn hermite_zero([start, end]: [f32; 2], [start_slope, end_slope]: [f32; 2]) -> f32 {
    let square = 3.0 * (end - start) - 2.0 * start_slope - end_slope;
    let cube = 2.0 * (start - end) + start_slope + end_slope;
    (2..18).fold(0.5, |t, halvings| {
        let value = start + t * (start_slope + t * (square + t * cube));
        t + if value > 0.0 { 1.0 } else { -1.0 } / (1 << halvings) as f32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hermite_finds_the_zero_of_a_cubic() {
        // 1/8 − t³
        assert!((hermite_zero([0.125, -0.875], [0.0, -3.0]) - 0.5).abs() < 1e-4);
    }

    #[test]
    fn a_field_that_only_touches_zero_has_no_line() {
        assert!(Zeros::of([0.0, -1.0, 0.0]).is_none());
        assert_eq!(Zeros::of([1.0, -1.0, -3.0]).map(|zeros| zeros.0), Some([(2, 0.75), (0, 0.5)]));
    }
}
