//! Triangulates a large polygon in O(n log n), where clipping ears is quadratic.
//!
//! A line sweeps upward, as in the splitting of a polygon into monotone pieces (Lee and Preparata 1977). Each stretch
//! of it inside the polygon keeps a *front*: the chain of vertices below it that still lack triangles, from its left
//! edge to its right edge. Each new vertex joins an end of a front, and takes the triangles that it sees there.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use crate::mesh::{NONE, first_equal};

type Point = [f64; 2];

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// The triangles of a counter-clockwise polygon, as indices of its `points`. It may reach holes along doubled edges.
///
/// `None` if it crosses itself, or touches itself in another way.
pub(super) fn triangulate(points: &[Point]) -> Option<Vec<[u32; 3]>> {
    let neighbours = rings(points)?;
    let point = |vertex: u32| points[vertex as usize];
    let mut order: Vec<u32> = (0..points.len() as u32).filter(|&v| neighbours[v as usize][0] != NONE).collect();
    order.sort_unstable_by(|&a, &b| by_height(point(a), point(b)));

    let mut sweep = Sweep { points, links: Vec::new(), triangles: Vec::new() };
    // Each front, by its left edge.
    let mut fronts: BTreeMap<Edge, Front> = BTreeMap::new();
    for vertex in order {
        let ([before, after], here) = (neighbours[vertex as usize].map(point), point(vertex));
        let (rising, falling, probe) = (Edge([here, before]), Edge([after, here]), Edge([here, here]));
        let is_convex = turn(before, here, after) > 0.0;
        match [before, after].map(|neighbour| by_height(neighbour, here).is_gt()) {
            [true, true] if is_convex => {
                let link = sweep.link(vertex);
                fronts.insert(rising, Front { ends: [link; 2], top: link });
            }
            [true, true] => {
                let right = sweep.split(fronts.range_mut(..probe).next_back()?.1, vertex);
                fronts.insert(rising, right);
            }
            [true, false] => {
                let mut front = fronts.remove(&falling)?;
                sweep.extend(&mut front, LEFT, vertex, false);
                fronts.insert(rising, front);
            }
            [false, true] => sweep.extend(fronts.range_mut(..probe).next_back()?.1, RIGHT, vertex, false),
            [false, false] if is_convex => sweep.extend(&mut fronts.remove(&falling)?, LEFT, vertex, true),
            [false, false] => {
                let right = fronts.remove(&falling)?;
                sweep.merge(fronts.range_mut(..probe).next_back()?.1, right, vertex);
            }
        }
    }

    // The triangles of a simple polygon cover it once.
    let area: f64 = points.windows(2).map(|pair| turn(points[0], pair[0], pair[1])).sum();
    let covered: f64 = sweep.triangles.iter().map(|&[a, b, c]| turn(point(a), point(b), point(c)).abs()).sum();
    let is_sound = fronts.is_empty() && sweep.triangles.len() < points.len() - 1;
    (is_sound && (covered - area).abs() <= 1e-6 * area).then_some(sweep.triangles)
}

/// The vertices before and after each, once equal points are one and doubled edges are gone. Unused ones have [`NONE`].
fn rings(points: &[Point]) -> Option<Vec<[u32; 2]>> {
    let firsts = first_equal(points.len(), |i| Some([points[i][0], points[i][1], 0.0].map(|x| (x + 0.0).to_bits())));
    let mut edges = HashSet::with_capacity(points.len());
    for (&from, &to) in firsts.iter().zip(firsts.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
        (edges.remove(&[to, from]) || edges.insert([from, to])).then_some(())?;
    }
    let mut neighbours = vec![[NONE; 2]; points.len()];
    for [from, to] in edges {
        neighbours[to as usize][0] = from;
        (std::mem::replace(&mut neighbours[from as usize][1], to) == NONE).then_some(())?;
    }
    Some(neighbours)
}

/// Twice the area of a triangle, positive if it is counter-clockwise.
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The order of the sweep: upward, and then to the right.
fn by_height(a: Point, b: Point) -> Ordering {
    [a[1], a[0]].partial_cmp(&[b[1], b[0]]).unwrap_or(Ordering::Equal)
}

/// An edge that the sweep line crosses, lower end first. Edges are ordered from left to right.
#[derive(Clone, Copy, PartialEq)]
struct Edge([Point; 2]);

impl Eq for Edge {}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        let side = |Self([low, high]): &Self, point| {
            if turn(*low, *high, point) > 0.0 { Ordering::Less } else { Ordering::Greater }
        };
        match by_height(self.0[0], other.0[0]) {
            Ordering::Greater => side(other, self.0[0]),
            Ordering::Less => side(self, other.0[0]).reverse(),
            Ordering::Equal => Ordering::Equal,
        }
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A chain of [`Link`]s. It rises from both ends to the vertex that was swept last, and has no ear.
struct Front {
    ends: [u32; 2],
    top: u32,
}

#[derive(Clone, Copy)]
struct Link {
    vertex: u32,
    /// The links to the left and the right.
    beside: [u32; 2],
}

struct Sweep<'a> {
    points: &'a [Point],
    links: Vec<Link>,
    triangles: Vec<[u32; 3]>,
}

impl Sweep<'_> {
    fn link(&mut self, vertex: u32) -> u32 {
        self.links.push(Link { vertex, beside: [NONE; 2] });
        self.links.len() as u32 - 1
    }

    /// Puts `other` on one `side` of `link`.
    fn connect(&mut self, link: u32, side: usize, other: u32) {
        self.links[link as usize].beside[side] = other;
        if let Some(other) = self.links.get_mut(other as usize) {
            other.beside[1 - side] = link;
        }
    }

    /// Adds a vertex to one side of a front, and clips the ears there. A vertex that `closes` the front takes it all.
    fn extend(&mut self, front: &mut Front, side: usize, vertex: u32, closes: bool) {
        let mut end = front.ends[side];
        loop {
            let Link { vertex: near, beside } = self.links[end as usize];
            let Some(far) = self.links.get(beside[1 - side] as usize) else { break };
            let ear = if side == LEFT { [vertex, near, far.vertex] } else { [far.vertex, near, vertex] };
            let [a, b, c] = ear.map(|v| self.points[v as usize]);
            if !closes && turn(a, b, c) <= 0.0 {
                break;
            }
            self.triangles.push(ear);
            end = beside[1 - side];
        }
        front.top = self.link(vertex);
        front.ends[side] = front.top;
        self.connect(end, side, front.top);
    }

    /// Parts a front at its top, which sees `vertex`, and returns the right half.
    fn split(&mut self, left: &mut Front, vertex: u32) -> Front {
        let top = self.links[left.top as usize];
        let copy = self.link(top.vertex);
        self.connect(copy, RIGHT, top.beside[RIGHT]);
        let mut right =
            Front { ends: [copy, if top.beside[RIGHT] == NONE { copy } else { left.ends[RIGHT] }], top: copy };
        left.ends[RIGHT] = left.top;
        self.extend(left, RIGHT, vertex, false);
        self.extend(&mut right, LEFT, vertex, false);
        right
    }

    fn merge(&mut self, left: &mut Front, mut right: Front, vertex: u32) {
        self.extend(left, RIGHT, vertex, false);
        self.extend(&mut right, LEFT, vertex, false);
        self.connect(left.top, RIGHT, self.links[right.top as usize].beside[RIGHT]);
        left.ends[RIGHT] = right.ends[RIGHT];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_covered(points: &[Point]) {
        let triangles = triangulate(points).expect("the polygon is simple");
        assert_eq!(triangles.len(), points.len() - 2);
        assert!(
            triangles.iter().all(|t| turn(points[t[0] as usize], points[t[1] as usize], points[t[2] as usize]) > 0.0)
        );
    }

    #[test]
    fn stars_and_skylines_are_covered_once_whichever_way_they_are_turned() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 4..200 {
            let ray = |k: u32| (std::f64::consts::TAU * f64::from(k) / f64::from(count)).sin_cos();
            let mut star: Vec<_> =
                (0..count).map(|k| (ray(k), 0.1 + random.f64())).map(|((y, x), r)| [r * x, r * y]).collect();
            // Whole numbers make for level edges and corners in a line.
            let roofs = (0..=count).rev().map(|x| [f64::from(x), f64::from(random.u8(1..4))]);
            let mut skyline: Vec<_> = (0..=count).map(|x| [f64::from(x), 0.0]).chain(roofs).collect();
            for _ in 0..4 {
                for polygon in [&mut star, &mut skyline] {
                    assert_covered(polygon);
                    polygon.iter_mut().for_each(|point| *point = [-point[1], point[0]]);
                }
            }
        }
    }

    #[test]
    fn a_keyhole_is_covered_and_a_crossing_is_not() {
        let outline = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
        assert_covered(&outline.map(|point| point.map(f64::from)));
        assert_eq!(triangulate(&[[0.0, 0.0], [4.0, 0.0], [1.0, 3.0], [2.0, 3.5]]), None);
    }
}
