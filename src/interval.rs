//! Parts of a segment, and sets of them.

/// The part of a segment between two fractions of its length.
pub(crate) type Interval = [f64; 2];

/// The part of an interval on which a linear function, given by its values at 0 and 1, is not negative.
#[inline(always)]
pub(crate) fn not_negative([start, stop]: Interval, [first, last]: [f64; 2]) -> Option<Interval> {
    let kept = match (first >= 0.0, last >= 0.0) {
        (true, true) => [start, stop],
        (true, false) => [start, stop.min(first / (first - last))],
        (false, true) => [start.max(first / (first - last)), stop],
        (false, false) => return None,
    };
    (kept[0] < kept[1]).then_some(kept)
}

/// The value at the fraction `t` of an interval.
#[inline(always)]
pub(crate) fn between([start, stop]: Interval, t: f64) -> f64 {
    start * (1.0 - t) + stop * t
}

/// Leaves the same set as disjoint intervals, in order, with gaps of up to `slack` closed.
pub(crate) fn unite(intervals: &mut Vec<Interval>, slack: f64) {
    intervals.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    intervals.dedup_by(|later, earlier| {
        let touch = later[0] <= earlier[1] + slack;
        if touch {
            earlier[1] = earlier[1].max(later[1]);
        }
        touch
    });
}

/// The parts of an interval, longer than `slack`, that a set leaves free. The set must be as [`unite`] leaves it.
pub(crate) fn gaps(set: &[Interval], [start, stop]: Interval, slack: f64) -> impl Iterator<Item = Interval> {
    let (starts, stops) = (set.iter().map(|taken| taken[1]), set.iter().map(|taken| taken[0]));
    let free = std::iter::once(start).chain(starts).zip(stops.chain([stop]));
    free.map(move |(from, to)| [from.max(start), to.min(stop)]).filter(move |[from, to]| to - from > slack)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_what_a_set_leaves_but_for_slivers() {
        let mut set = vec![[0.5, 0.6], [-1.0, 0.2], [0.601, 0.7], [0.9, 0.999]];
        unite(&mut set, 0.01);
        assert_eq!(gaps(&set, [0.1, 1.0], 0.01).collect::<Vec<_>>(), [[0.2, 0.5], [0.7, 0.9]]);
    }
}
