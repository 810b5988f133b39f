//! Makes long strokes of short ones: first where the mesh says that they meet, then across gaps on the page.
//!
//! End `2i` is the start of part `i`, and end `2i + 1` its finish.

use super::grid::{CellLists, Grid};
use super::stroke::{Place, Point, Stroke, end_places};

/// Ends this many pixels apart are at one place.
const COINCIDENT: f32 = 0.05;

/// The most ends at one joint that are tried against each other. It keeps the hub of a fan from costing its square.
const LARGEST_JUNCTION: usize = 256;

/// The most ends in a cell that one end is tried against, for the same reason where a wide pen floods the page.
const LARGEST_CROWD: usize = 32;

/// The most links that are weighed for one end, likewise.
const MOST_LINKS: usize = 6;

/// A straight part of a line. Ends that have the same joint, and lie at the same place, continue each other.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub ends: [Point; 2],
    pub joints: [u64; 2],
    pub hidden: bool,
}

impl Piece {
    /// The joint of an end that nothing continues.
    pub const LOOSE: u64 = u64::MAX;
}

/// The gaps that are bridged, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Gaps {
    /// Between any two ends.
    any: f32,
    /// Between two that do not turn sharply back.
    touching: f32,
    /// Between two that point at each other. It is the longest.
    aimed: f32,
}

impl Gaps {
    pub fn within(touching: f32, aimed: f32) -> Self {
        Self { any: COINCIDENT, touching, aimed: aimed.max(COINCIDENT) }
    }

    pub fn any(length: f32) -> Self {
        Self { any: length, touching: length, aimed: length }
    }
}

/// Stands for no end.
const NONE: u32 = u32::MAX;

/// Two ends that could be linked, and what speaks against it.
struct Link {
    cost: f32,
    ends: [usize; 2],
}

/// Links pieces at their joints. Where a line branches, the straightest pairs go together.
pub(super) fn chain(pieces: &[Piece]) -> Vec<Stroke> {
    let (joint, point) = (|end: usize| pieces[end / 2].joints[end % 2], |end: usize| pieces[end / 2].ends[end % 2]);
    // A hash table with linear probing holds the last end at each joint, and each end names the one before it.
    let bits = (4 * pieces.len()).max(2).next_power_of_two().ilog2();
    let (mut table, mut earlier) = (vec![NONE; 1 << bits], vec![NONE; 2 * pieces.len()]);
    let mut is_last = vec![true; earlier.len()];
    for end in (0..earlier.len()).filter(|&end| joint(end) != Piece::LOOSE) {
        let mut slot = (joint(end).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize;
        while table[slot] != NONE && joint(table[slot] as usize) != joint(end) {
            slot = (slot + 1) & (table.len() - 1);
        }
        earlier[end] = std::mem::replace(&mut table[slot], end as u32);
        if let Some(is_last) = is_last.get_mut(earlier[end] as usize) {
            *is_last = false;
        }
    }

    let meet = |a: usize, b: usize| (point(a).place - point(b).place).norm_squared() <= COINCIDENT * COINCIDENT;
    let heading = |end: usize| (point(end).place - point(end ^ 1).place).try_normalize(0.0).unwrap_or_default();
    let before = |&end: &usize| Some(earlier[end] as usize).filter(|&other| other != NONE as usize);
    let (mut partners, mut links, mut junction) = (vec![NONE; earlier.len()], Vec::new(), Vec::new());
    for last in (0..earlier.len()).filter(|&end| is_last[end] & (earlier[end] != NONE)) {
        let other = earlier[last] as usize;
        if earlier[other] == NONE {
            if meet(last, other) {
                (partners[last], partners[other]) = (other as u32, last as u32);
            }
            continue;
        }
        junction.clear();
        junction.extend(std::iter::successors(Some(last), before));
        for ends in junction.chunks(LARGEST_JUNCTION) {
            for (index, &a) in ends.iter().enumerate() {
                let meeting = ends[..index].iter().filter(|&&b| meet(a, b));
                links.extend(meeting.map(|&b| Link { cost: heading(a).dot(&heading(b)), ends: [a, b] }));
            }
            pair_cheapest(&mut links, &mut partners);
        }
    }
    follow(&partners, |part| &pieces[part].ends)
}

/// Links strokes across gaps, the shortest and straightest first.
pub(super) fn bridge(strokes: Vec<Stroke>, gaps: Gaps) -> Vec<Stroke> {
    bridge_where(strokes, gaps, |_| true)
}

/// The same, between the ends that `may_link`.
pub(super) fn bridge_where(strokes: Vec<Stroke>, gaps: Gaps, may_link: impl Fn([Point; 2]) -> bool) -> Vec<Stroke> {
    let Gaps { any, touching, aimed: gap } = gaps;
    let places = end_places(&strokes);
    let (mut earlier, mut links) =
        (CellLists::new(Grid::over(places.iter().copied(), 2 * places.len(), gap)), Vec::new());
    for a in (0..places.len()).filter(|&end| !strokes[end / 2].is_closed()) {
        let enough = links.len() + MOST_LINKS;
        earlier.visit([places[a]], gap, LARGEST_CROWD, |b: usize| {
            if links.len() == enough {
                return;
            }
            let across = places[b] - places[a];
            if across.norm_squared() > gap * gap
                || (a / 2 == b / 2 && strokes[a / 2].length() < (4.0 * gap).min(8.0 * across.norm()))
            {
                return;
            }
            let (distance, [from, to]) = (across.norm(), [a, b].map(|end| heading(&strokes[end / 2], end % 2, gap)));
            let (bend, aimed) = (1.0 + from.dot(&to), from.dot(&across).min(-to.dot(&across)) >= 0.6 * distance);
            if !may_link([a, b].map(|end| strokes[end / 2].end(end % 2))) {
                return;
            }
            if distance <= any || (distance <= touching && bend < 1.5) || (aimed && bend < 0.7) {
                links.push(Link { cost: distance + gap * bend, ends: [a, b] });
            }
        });
        earlier.insert([places[a]], 0.0, a);
    }
    let mut partners = vec![NONE; places.len()];
    pair_cheapest(&mut links, &mut partners);
    follow(&partners, |part| &strokes[part].points)
}

/// The direction in which a stroke leaves by one end, taken over `length` so that its last wiggle does not decide.
fn heading(stroke: &Stroke, end: usize, length: f32) -> Place {
    let (tip, last) = (stroke.end(end), stroke.points.len() - 1);
    let mut inwards = (0..=last).map(|step| stroke.points[if end == 0 { step } else { last - step }]);
    let root = inwards.find(|point| point.distance(tip) >= length).unwrap_or(stroke.end(1 - end));
    (tip.place - root.place).try_normalize(0.0).unwrap_or_default()
}

fn pair_cheapest(links: &mut Vec<Link>, partners: &mut [u32]) {
    links.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    for Link { ends: [a, b], .. } in links.drain(..) {
        if partners[a] == NONE && partners[b] == NONE {
            (partners[a], partners[b]) = (b as u32, a as u32);
        }
    }
}

/// Walks from each free end to the next, and then around the loops that are left.
fn follow<'a>(partners: &[u32], points_of: impl Fn(usize) -> &'a [Point]) -> Vec<Stroke> {
    let (mut strokes, mut walked, mut points) = (Vec::new(), vec![false; partners.len() / 2], Vec::<Point>::new());
    let ends = 0..partners.len();
    for start in ends.clone().filter(|&end| partners[end] == NONE).chain(ends) {
        let mut entry = start;
        points.clear();
        while walked.get_mut(entry / 2).is_some_and(|walked| !std::mem::replace(walked, true)) {
            let part = points_of(entry / 2);
            let at = |step: usize| part[if entry % 2 == 0 { step } else { part.len() - 1 - step }];
            let repeats = points.last().is_some_and(|last| last.distance(at(0)) <= COINCIDENT);
            points.extend((usize::from(repeats)..part.len()).map(at));
            entry = partners[entry ^ 1] as usize;
        }
        if let Some(&first) = points.first() {
            if entry == start {
                points.pop_if(|last| last.distance(first) <= COINCIDENT);
                points.push(first);
            }
            strokes.push(Stroke { points: points.clone() });
        }
    }
    strokes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(joints: [u32; 2], places: &[[f32; 2]]) -> Piece {
        Piece {
            ends: joints.map(|joint| Point::at(places[joint as usize].into())),
            joints: joints.map(u64::from),
            hidden: false,
        }
    }

    #[test]
    fn a_branch_leaves_the_straight_line_whole() {
        let places = [[0.0, 0.0], [5.0, 0.0], [10.0, 0.0], [5.0, 3.0]];
        let strokes = chain(&[[3, 1], [1, 0], [1, 2]].map(|joints| piece(joints, &places)));
        assert_eq!(strokes.iter().map(Stroke::length).collect::<Vec<_>>(), [3.0, 10.0]);
    }

    #[test]
    fn a_loop_closes() {
        let places = [[0.0, 0.0], [3.0, 0.0], [3.0, 4.0]];
        let strokes = chain(&[[0, 1], [0, 2], [1, 2]].map(|joints| piece(joints, &places)));
        assert!(matches!(&strokes[..], [only] if only.is_closed() && only.length() == 12.0));
    }

    #[test]
    fn a_crowd_of_ends_is_linked_with_nothing_lost() {
        let strokes =
            bridge(vec![Stroke::through([Place::zeros(), Place::new(16.0, 0.0)]); 20_000], Gaps::within(1.0, 4.0));
        assert!(strokes.len() <= 10_000);
        assert_eq!(strokes.iter().map(Stroke::length).sum::<f32>(), 320_000.0);
    }

    #[test]
    fn a_gap_is_bridged_along_a_line_and_not_across_two() {
        let line = |x: f32, y: f32| Stroke::through([Place::new(x, y), Place::new(x + 10.0, y)]);
        assert_eq!(bridge(vec![line(0.0, 0.0), line(13.0, 0.0)], Gaps::within(1.0, 4.0)).len(), 1);
        assert_eq!(bridge(vec![line(0.0, 0.0), line(0.0, 3.0)], Gaps::within(1.0, 4.0)).len(), 2);
    }
}
