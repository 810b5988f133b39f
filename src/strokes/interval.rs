//! Parts of a segment, and sets of them.

/// The part of a segment between two fractions of its length.
pub(super) type Interval = [f64; 2];

/// The part of an interval on which a linear function, given by its values at 0 and 1, is not negative.
#[inline(always)]
pub(super) fn not_negative([start, stop]: Interval, [first, last]: [f64; 2]) -> Option<Interval> {
    let kept = match (first >= 0.0, last >= 0.0) {
        (true, true) => [start, stop],
        (true, false) => [start, stop.min(first / (first - last))],
        (false, true) => [start.max(first / (first - last)), stop],
        (false, false) => return None,
    };
    (kept[0] < kept[1]).then_some(kept)
}

/// The value at the fraction `t` of an interval.
pub(super) fn between([start, stop]: Interval, t: f64) -> f64 {
    start * (1.0 - t) + stop * t
}

/// Leaves the same set as disjoint intervals, in order.
pub(super) fn unite(intervals: &mut Vec<Interval>) {
    intervals.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    intervals.dedup_by(|later, earlier| {
        let touch = later[0] <= earlier[1] + 1e-6;
        if touch {
            earlier[1] = earlier[1].max(later[1]);
        }
        touch
    });
}

/// What two sets have in common, in order. Each must be as [`unite`] leaves it.
pub(super) fn intersection(first: &[Interval], second: &[Interval]) -> impl Iterator<Item = Interval> {
    first.iter().flat_map(move |&[start, stop]| {
        let rest = &second[second.partition_point(|other| other[1] <= start)..];
        rest.iter().take_while(move |other| other[0] < stop).map(move |other| [start.max(other[0]), stop.min(other[1])])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_that_only_touch_have_nothing_in_common() {
        let (first, second) = ([[0.0, 0.2], [0.3, 0.7], [0.8, 0.9]], [[0.1, 0.4], [0.5, 0.6], [0.7, 0.8]]);
        for (a, b) in [(first, second), (second, first)] {
            assert_eq!(intersection(&a, &b).collect::<Vec<_>>(), [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]]);
        }
    }
}
