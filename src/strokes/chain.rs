//! Makes long strokes of short ones: first where the mesh says that they meet, then across gaps on the page.
//!
//! End `2i` is the start of part `i`, and end `2i + 1` its finish.

use rayon::prelude::*;

use super::grid::Nearby;
use super::stroke::{Place, Point, Stroke, end_places};

/// Ends this many pixels apart are at one place.
const COINCIDENT: f32 = 0.05;

/// The most ends at one joint that are tried against each other. It keeps the hub of a fan from costing its square.
const LARGEST_JUNCTION: usize = 256;

/// The most ends in a cell that one end is tried against, for the same reason where a wide pen floods the page.
const LARGEST_CROWD: usize = 32;

/// A straight part of a line. Ends that have the same joint, and lie at the same place, continue each other.
#[derive(Clone, Copy)]
pub(crate) struct Piece<Joint> {
    pub ends: [Point; 2],
    pub joints: [Option<Joint>; 2],
}

/// Two ends that could be linked, and what speaks against it.
struct Link {
    cost: f32,
    ends: [usize; 2],
}

/// Links pieces at their joints. Where a line branches, the straightest pairs go together.
pub(super) fn chain<Joint: Copy + Ord + Send>(pieces: &[Piece<Joint>]) -> Vec<Stroke> {
    let joints = pieces.iter().flat_map(|piece| piece.joints).enumerate();
    let mut ends: Vec<_> = joints.filter_map(|(end, joint)| Some((joint?, end))).collect();
    ends.par_sort_unstable();
    let point = |end: usize| pieces[end / 2].ends[end % 2];
    let heading = |end: usize| (point(end).place - point(end ^ 1).place).try_normalize(0.0).unwrap_or_default();
    let (mut partners, mut links) = (vec![None; 2 * pieces.len()], Vec::new());
    for junction in ends.chunk_by(|a, b| a.0 == b.0).flat_map(|junction| junction.chunks(LARGEST_JUNCTION)) {
        for (index, &(_, a)) in junction.iter().enumerate() {
            let meeting = junction[..index].iter().filter(|&&(_, b)| point(a).distance(point(b)) <= COINCIDENT);
            links.extend(meeting.map(|&(_, b)| Link { cost: heading(a).dot(&heading(b)), ends: [a, b] }));
        }
        pair_cheapest(&mut links, &mut partners);
    }
    follow(&partners, |part| &pieces[part].ends)
}

/// Links strokes whose ends lie within `touch` of each other, or point at each other across at most `gap`.
pub(super) fn bridge(strokes: &[Stroke], touch: f32, gap: f32) -> Vec<Stroke> {
    let places = end_places(strokes);
    let headings: Vec<Place> = strokes.iter().flat_map(|stroke| [0, 1].map(|end| heading(stroke, end, gap))).collect();
    let (mut earlier, mut links) = (Nearby::<usize>::over(&places, gap), Vec::new());
    for a in (0..places.len()).filter(|&end| !strokes[end / 2].is_closed()) {
        earlier.newest_within(places[a], gap, LARGEST_CROWD, |b, squared| {
            if a / 2 == b / 2 && strokes[a / 2].length() < 4.0 * gap {
                return;
            }
            let (distance, across) = (squared.sqrt(), places[b] - places[a]);
            let bend = 1.0 + headings[a].dot(&headings[b]);
            let aimed = headings[a].dot(&across).min(-headings[b].dot(&across)) >= 0.6 * distance;
            if distance <= COINCIDENT || (distance <= touch && bend < 1.5) || (aimed && bend < 0.7) {
                links.push(Link { cost: distance + gap * bend, ends: [a, b] });
            }
        });
        earlier.insert(places[a], a);
    }
    let mut partners = vec![None; places.len()];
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

fn pair_cheapest(links: &mut Vec<Link>, partners: &mut [Option<usize>]) {
    links.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    for Link { ends: [a, b], .. } in links.drain(..) {
        if partners[a].is_none() && partners[b].is_none() {
            (partners[a], partners[b]) = (Some(b), Some(a));
        }
    }
}

/// Walks from each free end to the next, and then around the loops that are left.
fn follow<'a>(partners: &[Option<usize>], points_of: impl Fn(usize) -> &'a [Point]) -> Vec<Stroke> {
    let (mut strokes, mut walked) = (Vec::new(), vec![false; partners.len() / 2]);
    let ends = 0..partners.len();
    for start in ends.clone().filter(|&end| partners[end].is_none()).chain(ends) {
        let (mut points, mut entry) = (Vec::<Point>::new(), Some(start));
        while let Some(end) = entry.filter(|end| !std::mem::replace(&mut walked[end / 2], true)) {
            let (part, first) = (points_of(end / 2), points.len());
            points.extend(part);
            if end % 2 == 1 {
                points[first..].reverse();
            }
            if first > 0 && points[first].distance(points[first - 1]) <= COINCIDENT {
                points.remove(first);
            }
            entry = partners[end ^ 1];
        }
        if let Some(&first) = points.first() {
            points.extend(entry.map(|_| first));
            strokes.push(Stroke { points });
        }
    }
    strokes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(joints: [u32; 2], places: &[[f32; 2]]) -> Piece<u32> {
        Piece { ends: joints.map(|joint| Point::opaque(places[joint as usize].into())), joints: joints.map(Some) }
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
        let strokes = bridge(&vec![Stroke::through([Place::zeros(), Place::new(16.0, 0.0)]); 20_000], 1.0, 4.0);
        assert!(strokes.len() <= 10_000);
        assert_eq!(strokes.iter().map(Stroke::length).sum::<f32>(), 320_000.0);
    }

    #[test]
    fn a_gap_is_bridged_along_a_line_and_not_across_two() {
        let line = |x: f32, y: f32| Stroke::through([Place::new(x, y), Place::new(x + 10.0, y)]);
        assert_eq!(bridge(&[line(0.0, 0.0), line(13.0, 0.0)], 1.0, 4.0).len(), 1);
        assert_eq!(bridge(&[line(0.0, 0.0), line(0.0, 3.0)], 1.0, 4.0).len(), 2);
    }
}
