//! Closes the rims that a plane has left, as far as they enclose anything.

use std::collections::{BTreeMap, BTreeSet};

use earcut::Earcut;
use nalgebra::Vector2;

pub(super) type Place = Vector2<f64>;

/// An open profile encloses something if its gaps make up less than this share of it, as the holes of a scan do.
const GAP_SHARE: f64 = 0.1;

/// Each loose end is tried against this many others, the nearest in x.
const TRIES: usize = 256;

/// A vertex in the plane.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub name: u32,
    pub place: Place,
    pub part: u32,
    /// It lies on the plane of another cap too.
    pub on_hinge: bool,
}

/// The cut faces that some edges bound, which have the solid on their left. Each is its corners and its triangles.
pub(super) fn fill(edges: &[[Corner; 2]]) -> Vec<(Vec<Corner>, Vec<[u32; 3]>)> {
    let (mut rings, open) = chain(edges);
    rings.extend(close(open));
    let (mut outer, holes): (Vec<_>, Vec<_>) = rings.into_iter().map(Ring::new).partition(|ring| ring.area > 0.0);
    outer.sort_by(|a, b| a.area.total_cmp(&b.area));
    let mut holes_of = vec![Vec::new(); outer.len()];
    for hole in &holes {
        // A cavity may count as a part of its own.
        let around = || outer.iter().enumerate().filter(|(_, ring)| ring.holds(hole));
        let own = around().find(|(_, ring)| ring.corners[0].part == hole.corners[0].part).or_else(|| around().next());
        own.into_iter().for_each(|(index, _)| holes_of[index].push(hole));
    }
    outer.iter().zip(holes_of).map(|(ring, holes)| triangulate(ring, &holes)).collect()
}

/// The closed runs of edges, and the open ones.
fn chain(edges: &[[Corner; 2]]) -> (Vec<Vec<Corner>>, Vec<Vec<Corner>>) {
    let mut unused: BTreeSet<_> = edges.iter().zip(0..).map(|(edge, index)| (edge[0].name, index)).collect();
    let entered: BTreeSet<_> = edges.iter().map(|edge| edge[1].name).collect();
    let starts = || edges.iter().map(|edge| edge[0].name);
    let (mut closed, mut open) = (Vec::new(), Vec::new());
    for start in starts().filter(|name| !entered.contains(name)).chain(starts()) {
        let (mut run, mut at) = (Vec::new(), start);
        while let Some(&(_, index)) = unused.range((at, 0)..=(at, usize::MAX)).next() {
            unused.remove(&(at, index));
            run.extend(&edges[index][usize::from(!run.is_empty())..]);
            at = edges[index][1].name;
            if at == start {
                break;
            }
        }
        if at == start && run.pop().is_some() {
            closed.push(run);
        } else if !run.is_empty() {
            open.push(run);
        }
    }
    (closed, open)
}

fn length(run: &[Corner]) -> f64 {
    run.windows(2).map(|pair| (pair[1].place - pair[0].place).norm()).sum()
}

/// The rings that open runs make when each goes on to the nearest start: along a hinge, or across a small gap.
fn close(runs: Vec<Vec<Corner>>) -> Vec<Vec<Corner>> {
    let mut starts: Vec<usize> = (0..runs.len()).collect();
    starts.sort_by(|&a, &b| runs[a][0].place.x.total_cmp(&runs[b][0].place.x));
    let mut links = Vec::new();
    for (from, run) in runs.iter().enumerate() {
        let end = run[run.len() - 1];
        let middle = starts.partition_point(|&other| runs[other][0].place.x < end.place.x);
        for &to in &starts[middle.saturating_sub(TRIES / 2)..starts.len().min(middle + TRIES / 2)] {
            let (start, gap) = (runs[to][0], (runs[to][0].place - end.place).norm());
            let is_hinge = start.on_hinge && end.on_hinge;
            links.push((start.part != end.part, gap, [from, to], if is_hinge { 0.0 } else { gap }));
        }
    }
    // Parts that touch on a hinge have their ends at one place, yet each closes by itself.
    let longest = runs.iter().map(|run| length(run)).fold(0.0, f64::max);
    links.retain(|link| link.3 < 2.0 * GAP_SHARE * longest);
    links.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (mut next, mut is_entered) = (vec![None; runs.len()], vec![false; runs.len()]);
    for (_, _, [from, to], gap) in links {
        if next[from].is_none() && !is_entered[to] {
            (next[from], is_entered[to]) = (Some((to, gap)), true);
        }
    }
    let ring = |first: usize| {
        let (mut corners, mut gaps, mut at) = (Vec::new(), 0.0, first);
        loop {
            let (to, gap) = next[at].take()?;
            corners.extend(&runs[at]);
            (gaps, at) = (gaps + gap, to);
            if at == first {
                return (gaps < GAP_SHARE * length(&corners)).then_some(corners);
            }
        }
    };
    (0..runs.len()).filter_map(ring).collect()
}

struct Ring {
    corners: Vec<Corner>,
    /// Negative for a hole.
    area: f64,
    bounds: [Place; 2],
}

impl Ring {
    fn new(corners: Vec<Corner>) -> Self {
        let first = corners[0].place;
        let area = corners.windows(2).map(|pair| (pair[0].place - first).perp(&(pair[1].place - first))).sum::<f64>();
        let bounds = corners.iter().fold([first; 2], |[low, high], own| [low.inf(&own.place), high.sup(&own.place)]);
        Self { corners, area: area / 2.0, bounds }
    }

    fn steps(&self) -> impl Iterator<Item = [Place; 2]> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(from, to)| [from.place, to.place])
    }

    fn holds(&self, hole: &Self) -> bool {
        // The two may touch at a corner.
        let point = hole.corners[0].place.lerp(&hole.corners[1 % hole.corners.len()].place, 0.5);
        let crosses = |&[from, to]: &[Place; 2]| {
            (from.y > point.y) != (to.y > point.y) && ((to - from).perp(&(point - from)) > 0.0) == (to.y > from.y)
        };
        let is_within =
            (self.bounds[0] - hole.bounds[0]).sup(&(hole.bounds[1] - self.bounds[1])).max() < super::IN_PLANE;
        is_within && self.area > -1.0001 * hole.area && self.steps().filter(crosses).count() % 2 == 1
    }
}

/// Clipping ears drops the corners that lie in a straight line, so those are left out first and put back afterwards.
fn triangulate(outer: &Ring, holes: &[&Ring]) -> (Vec<Corner>, Vec<[u32; 3]>) {
    let (mut corners, mut kept, mut starts) = (Vec::<Corner>::new(), Vec::<u32>::new(), Vec::new());
    // By an edge's two kept ends, the corners between them.
    let mut skipped = BTreeMap::new();
    for ring in [outer].iter().chain(holes) {
        let (first, count) = (corners.len(), ring.corners.len());
        let turns = |&index: &usize| {
            let [before, own, after] = [count - 1, 0, 1].map(|step| ring.corners[(index + step) % count].place);
            own != before
                && ((own - before).perp(&(after - before)).abs() > 2e-7 * (after - before).norm() || own == after)
        };
        let turning: Vec<_> = (0..count).filter(turns).collect();
        if turning.len() < 3 && first == 0 {
            return Default::default();
        } else if turning.len() < 3 {
            continue;
        }
        for (&from, &to) in turning.iter().zip(turning.iter().cycle().skip(1)) {
            let between = (1..(to + count - from) % count).map(|step| (first + (from + step) % count) as u32);
            skipped.insert([from, to].map(|index| (first + index) as u32), between.collect::<Vec<_>>());
        }
        starts.extend((first > 0).then_some(kept.len() as u32));
        kept.extend(turning.iter().map(|index| (first + index) as u32));
        corners.extend(&ring.corners);
    }
    let mut ears: Vec<u32> = Vec::new();
    Earcut::new().earcut(kept.iter().map(|&index| corners[index as usize].place.into()), &starts, &mut ears);
    let mut pending: Vec<[u32; 3]> =
        ears.as_chunks().0.iter().map(|ear: &[u32; 3]| ear.map(|k| kept[k as usize])).collect();
    let mut triangles = Vec::new();
    skipped.retain(|_, between| !between.is_empty());
    while let Some(triangle) = pending.pop() {
        let mut turned = (0..3).map(|k| [0, 1, 2].map(|step| triangle[(k + step) % 3]));
        match turned.find_map(|[a, b, c]| Some(([&[a][..], &skipped.remove(&[a, b])?, &[b]].concat(), c))) {
            Some((stops, apex)) => pending.extend(stops.windows(2).map(|stop| [stop[0], stop[1], apex])),
            None => triangles.push(triangle),
        }
    }
    (corners, triangles)
}
