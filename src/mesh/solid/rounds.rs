//! The line along the middle of each narrow round or bevel, which stands for the edge that it has replaced.
//!
//! Faces that bend tightly, and alike, make a *strip*. The edges where a strip meets the surfaces that it joins make its
//! *sides*. Each of its vertices belongs to the nearest side, and the middle runs between those of different sides: it
//! is the strip's medial axis, so it branches where three rounds meet.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use nalgebra::Matrix3;

use super::faces::{Face, Faces};
use super::geometry::{Point, angle_between};
use super::guide::{Guide, Role, STEEPEST_BEVEL};
use super::recover::SOFT;
use super::revolved::Kind;
use super::shell::{Seam, Shell};
use crate::lists::Lists;
use crate::mesh::groups::Sets;
use crate::mesh::indices::{NONE, ordered};

/// The greatest radius of a round: about 50 pixels of an 800-pixel picture if it is exact, and 30 if it is in facets.
const WIDEST_EXACT: f64 = 0.125;
const WIDEST: f64 = 0.08;

/// Facets whose widths are within this factor sample one face.
const PEERS: f64 = 2.5;

/// A round turns the surface by at least this, in radians.
const LEAST_TURN: f64 = 20f64.to_radians();

/// The round or bevel that a triangle is a part of.
#[derive(Clone, Copy)]
pub(super) struct Band {
    /// From side to side.
    pub width: f32,
    /// The same, or 0 if its sides are no lines, so that only its middle can show it.
    pub parting: f32,
    /// Its sides are creases.
    pub is_bevel: bool,
}

/// How a face bends, with the creases along a bevel counted in.
#[derive(Clone, Copy)]
struct Bending {
    /// Positive if convex.
    curvature: f64,
    /// The direction in which it is straight, unless that is the circle about its axis.
    along: Option<Point>,
    /// Its own surface curves so.
    is_exact: bool,
}

/// The middles, and each triangle's band. The creases among the facets of a round become smooth.
pub(super) fn find(shell: &mut Shell, faces: &Faces) -> (Vec<Guide>, Vec<Option<Band>>) {
    let mut bends = vec![0.0; shell.seams.len()];
    for pair in shell.pairs().filter(|pair| faces.index(shell, pair[0] / 3) != faces.index(shell, pair[1] / 3)) {
        let bend = faces.bend(shell, pair);
        pair.into_iter().for_each(|side| bends[side as usize] = bend);
    }
    let bendings = bendings(shell, faces, &bends);
    let bending = |side: u32| bendings[faces.index(shell, side / 3)];
    let sets = Sets::new(shell.triangles.len());
    for [own, twin] in shell.pairs().filter(|pair| bends[pair[0] as usize].abs() < STEEPEST_BEVEL) {
        if let Some((a, b)) = bending(own).zip(bending(twin)) {
            // The curvature of a facet is a rough figure.
            let (ratio, most) =
                (a.curvature / b.curvature, [4.0, 3.0, 1.5][usize::from(a.is_exact) + usize::from(b.is_exact)]);
            if ratio < most && ratio * most > 1.0 {
                sets.join(own / 3, twin / 3);
            }
        }
    }
    let (count, strip_of, _) = sets.numbered();
    let strips = Lists::new(count, strip_of.iter().copied().zip(0..).filter(|&(_, t)| bending(3 * t).is_some()));
    let (mut middles, mut bands) = (Vec::new(), vec![None; shell.triangles.len()]);
    for triangles in strips.all().filter(|triangles| !triangles.is_empty()) {
        let is_side = |&own: &u32| {
            let beyond = shell.twin(own).filter(|&twin| strip_of[twin as usize / 3] != strip_of[own as usize / 3]);
            let (Some(_), Some(bending)) = (beyond, bending(own)) else { return false };
            let ([from, to], surface) = (shell.ends(own), faces.of(shell, own / 3).surface);
            let along = bending.along.or(surface.map(|surface| surface.around((from + to) / 2.0)));
            let follows = along.unwrap_or_default().dot(&(to - from).normalize()).abs() > 0.7;
            follows && bends[own as usize].abs() < STEEPEST_BEVEL
        };
        let edges: Vec<_> = triangles.iter().flat_map(|&t| 3 * t..3 * t + 3).filter(is_side).collect();
        if edges.len() > 1 {
            Strip::new(shell, faces, triangles, edges).trace(&mut middles, &mut bands);
        }
    }
    for pair @ [own, _] in shell.pairs().collect::<Vec<_>>() {
        let in_facets = |side: u32| {
            bands[side as usize / 3].is_some_and(|band: Band| !band.is_bevel) && !faces.of(shell, side / 3).is_exact
        };
        if shell.seams[own as usize] == Seam::Crease
            && bends[own as usize].abs() < SOFT
            && pair.into_iter().any(in_facets)
        {
            shell.mark(own, Seam::Smooth);
        }
    }
    (middles, bands)
}

/// For each face that is a part of a round or bevel.
fn bendings(shell: &Shell, faces: &Faces, bends: &[f64]) -> Vec<Option<Bending>> {
    // The curvature measure of Cohen-Steiner and Morvan (2003): each edge gives half its angle times its length to
    // each side. A facet takes all of that from an exact face that it runs into.
    let (mut tensors, mut perimeters) = (vec![Matrix3::zeros(); faces.all.len()], vec![0.0; faces.all.len()]);
    let mut links = Vec::new();
    for side in shell.half_edges() {
        let (own, other) = (faces.index(shell, side / 3), shell.twin(side).map(|twin| faces.index(shell, twin / 3)));
        let (run, bend, is_smooth) =
            (shell.run(side), bends[side as usize], shell.seams[side as usize] != Seam::Crease);
        perimeters[own] += if other == Some(own) { 0.0 } else { run.norm() };
        if let Some(other) = other.filter(|&other| other != own && bend.abs() < STEEPEST_BEVEL) {
            let [is_exact, meets_exact] = [own, other].map(|face| faces.all[face].is_exact);
            let share =
                if is_smooth && faces.all[other].surface.is_some() && meets_exact && !is_exact { 1.0 } else { 0.5 };
            tensors[own] += run * run.transpose() * (share * bend / run.norm());
            links.extend((is_smooth && !is_exact && !meets_exact).then_some([own, other]));
        }
    }
    // One facet's figure is rough, so it is averaged with those of about its width.
    let width = |face: usize| faces.all[face].area / perimeters[face];
    links.retain(|&[own, other]| width(own).max(width(other)) < PEERS * width(own).min(width(other)));
    let mut measures: Vec<_> = tensors.into_iter().zip(&faces.all).map(|(tensor, face)| (tensor, face.area)).collect();
    for _ in 0..2 {
        let before = measures.clone();
        for &[own, other] in &links {
            measures[own] = (measures[own].0 + before[other].0, measures[own].1 + before[other].1);
        }
    }
    let curvature = |face: usize| measures[face].0.trace() / measures[face].1;
    // A round that is tight somewhere goes on for as long as it is half as tight.
    let (rounds, mut is_tight) = (Sets::new(faces.all.len()), vec![false; faces.all.len()]);
    for &[own, other] in &links {
        let [a, b] = [own, other].map(|face| 2.0 * WIDEST * curvature(face));
        if a.min(b) > 1.0 || a.max(b) < -1.0 {
            rounds.join(own as u32, other as u32);
        }
    }
    for face in (0..faces.all.len()).filter(|&face| curvature(face).abs() * WIDEST > 1.0) {
        is_tight[rounds.root(face as u32) as usize] = true;
    }
    let bending = |(index, face): (usize, &Face)| {
        let own = face.surface.filter(|surface| match surface.kind {
            Kind::Cylinder => face.sweep < 3.5,
            kind => kind != Kind::Cone,
        });
        if let Some(surface) = own.filter(|surface| surface.radius < WIDEST_EXACT) {
            let along = match surface.kind {
                Kind::Cylinder => Some(surface.axis.direction),
                Kind::Sphere => Some(Point::zeros()),
                _ => None,
            };
            return Some(Bending { curvature: surface.side / surface.radius, along, is_exact: true });
        }
        is_tight[rounds.root(index as u32) as usize].then(|| {
            let square = measures[index].0 * measures[index].0;
            let fourth = square * square;
            let along = fourth.column(fourth.diagonal().imax()).normalize();
            Bending { curvature: curvature(index), along: face.surface.is_none().then_some(along), is_exact: false }
        })
    };
    faces.all.iter().enumerate().map(bending).collect()
}

struct Strip<'a> {
    shell: &'a Shell,
    faces: &'a Faces,
    triangles: &'a [u32],
    /// Its vertices, in order.
    vertices: Vec<u32>,
    /// The half-edges of its sides.
    edges: Vec<u32>,
    /// For each of those, the one before and the one after it on its side.
    links: Vec<[u32; 2]>,
    /// For each, its side.
    sides: Vec<u32>,
    /// For each vertex, the nearest of them.
    nearest: Vec<Foot>,
}

/// The nearest point of one of a strip's side edges.
#[derive(Clone, Copy)]
struct Foot {
    edge: u32,
    point: Point,
    distance: f64,
}

/// Where the middle crosses an edge.
#[derive(Clone, Copy)]
struct Crossing {
    point: Point,
    edge: [u32; 2],
    sides: [u32; 2],
    /// The surface's normals on those sides.
    normals: [Point; 2],
    width: f64,
    is_bevel: bool,
    /// Both sides are lines.
    is_bounded: bool,
}

/// Sums along the middle between two sides, weighted by length.
#[derive(Default)]
struct Course {
    length: f64,
    width: f64,
    turn: f64,
    bevel: f64,
    bounded: f64,
}

impl<'a> Strip<'a> {
    fn new(shell: &'a Shell, faces: &'a Faces, triangles: &'a [u32], edges: Vec<u32>) -> Self {
        let mut vertices: Vec<_> = triangles.iter().flat_map(|&t| shell.triangles[t as usize]).collect();
        vertices.sort_unstable();
        vertices.dedup();
        let leaving: BTreeMap<_, _> = edges.iter().zip(0..).map(|(&e, index)| (shell.vertices(e)[0], index)).collect();
        let (mut links, sets) = (vec![[NONE; 2]; edges.len()], Sets::new(edges.len()));
        let beyond = |edge: u32| faces.index(shell, shell.twin(edge).unwrap_or(edge) / 3);
        for (index, &edge) in (0..).zip(&edges) {
            let Some(&after) = leaving.get(&shell.vertices(edge)[1]) else { continue };
            let other: u32 = edges[after as usize];
            let is_one_plane = beyond(edge) == beyond(other) && faces.all[beyond(edge)].surface.is_none();
            if is_one_plane || shell.run(edge).normalize().dot(&shell.run(other).normalize()) > 0.5 {
                (links[index as usize][1], links[after as usize][0]) = (after, index);
                sets.join(index, after);
            }
        }
        let nearest = vec![Foot { edge: NONE, point: Point::zeros(), distance: f64::MAX }; vertices.len()];
        let mut strip = Self { shell, faces, triangles, vertices, edges, links, sides: sets.numbered().1, nearest };
        strip.spread();
        strip
    }

    fn place(&self, vertex: u32) -> usize {
        self.vertices.partition_point(|&other| other < vertex)
    }

    /// The nearest point to a vertex that is found by walking along a side from one of its edges.
    fn foot(&self, vertex: u32, edge: u32) -> Foot {
        let target = self.shell.points[vertex as usize];
        let on = |edge: u32| {
            let [from, to] = self.shell.ends(self.edges[edge as usize]);
            let point =
                from.lerp(&to, ((target - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0));
            Foot { edge, point, distance: (point - target).norm() }
        };
        let mut best = on(edge);
        while let Some(nearer) = (self.links[best.edge as usize].into_iter().filter(|&edge| edge != NONE).map(on))
            .find(|foot| foot.distance < best.distance)
        {
            best = nearer;
        }
        best
    }

    /// Hands each side's edges on from vertex to vertex, the nearest first.
    fn spread(&mut self) {
        let steps = self.triangles.iter().flat_map(|&t| 3 * t..3 * t + 3).flat_map(|side| {
            let [from, to] = self.shell.vertices(side);
            [(self.place(from) as u32, to), (self.place(to) as u32, from)]
        });
        let (neighbours, mut queue) = (Lists::new(self.vertices.len(), steps), BinaryHeap::new());
        let mut offers: Vec<_> =
            (0..).zip(&self.edges).flat_map(|(edge, &side)| self.shell.vertices(side).map(|v| (v, edge))).collect();
        loop {
            for (vertex, edge) in offers.drain(..) {
                let (place, foot) = (self.place(vertex), self.foot(vertex, edge));
                if foot.distance < self.nearest[place].distance {
                    self.nearest[place] = foot;
                    queue.push(Reverse((foot.distance.to_bits(), place)));
                }
            }
            let Some(Reverse((_, place))) = queue.pop() else { break };
            offers.extend(neighbours.of(place as u32).iter().map(|&vertex| (vertex, self.nearest[place].edge)));
        }
    }

    fn crossing(&self, half_edge: u32) -> Option<Crossing> {
        let edge = ordered(self.shell.vertices(half_edge));
        let own = edge.map(|vertex| self.nearest[self.place(vertex)]);
        let side = |foot: Foot| self.sides.get(foot.edge as usize).copied();
        let sides = [side(own[0])?, side(own[1])?];
        if sides[0] == sides[1] {
            return None;
        }
        let other = [self.foot(edge[0], own[1].edge), self.foot(edge[1], own[0].edge)];
        let [lead, lag] = [0, 1].map(|end| (other[end].distance - own[end].distance).max(0.0) + 1e-12);
        let (share, [from, to]) = (lead / (lead + lag), edge.map(|vertex| self.shell.points[vertex as usize]));
        let feet = if share < 0.5 { [own[0], other[0]] } else { [other[1], own[1]] };
        let edges = feet.map(|foot| self.edges[foot.edge as usize]);
        let beyond = |k: usize| self.faces.of(self.shell, self.shell.twin(edges[k]).unwrap_or(edges[k]) / 3);
        Some(Crossing {
            point: from.lerp(&to, share),
            edge,
            sides: ordered(sides),
            normals: [0, 1].map(|k| beyond(k).normal_at(feet[k].point)),
            width: (feet[0].point - feet[1].point).norm(),
            is_bevel: edges.iter().all(|&edge| self.shell.seams[edge as usize] == Seam::Crease),
            is_bounded: edges.iter().all(|&edge| self.shell.seams[edge as usize] != Seam::Smooth),
        })
    }

    fn trace(&self, middles: &mut Vec<Guide>, bands: &mut [Option<Band>]) {
        let crossings = |&t: &u32| (t, (3 * t..3 * t + 3).filter_map(|side| self.crossing(side)).collect::<Vec<_>>());
        let mut crossed: Vec<_> = self.triangles.iter().map(crossings).filter(|(_, found)| found.len() > 1).collect();
        let hub = |found: &[Crossing]| found.iter().map(|crossing| crossing.point).sum::<Point>() / found.len() as f64;
        let mut courses = BTreeMap::<_, Course>::new();
        for (crossing, hub) in crossed.iter().flat_map(|(_, found)| found.iter().map(|own| (own, hub(found)))) {
            let (course, length) = (courses.entry(crossing.sides).or_default(), (crossing.point - hub).norm());
            course.length += length;
            course.width += length * crossing.width;
            course.turn += length * angle_between(crossing.normals[0], crossing.normals[1]);
            course.bounded += if crossing.is_bounded { length } else { 0.0 };
            course.bevel += if crossing.is_bevel { length } else { 0.0 };
        }
        let is_bounded = courses.values().map(|course| course.bounded - 0.95 * course.length).sum::<f64>() > 0.0;
        // One figure for a whole course keeps its line from coming and going.
        let band = |sides: [u32; 2]| {
            let Course { length, width, turn, bevel, .. } = courses[&sides];
            let (width, turn) = (width / length, turn / length);
            let is_round = turn > LEAST_TURN && width < 1.1 * WIDEST_EXACT * turn && length > 0.5 * width;
            let parting = if is_bounded || 2.0 * bevel > length { width as f32 } else { 0.0 };
            is_round.then_some(Band { width: width as f32, parting, is_bevel: 2.0 * bevel > length })
        };
        // A patch of facets that is not much longer than it is wide is a corner or a wrinkle.
        let extent: f64 = courses
            .iter()
            .filter(|(sides, _)| band(**sides).is_some())
            .map(|(_, c)| c.length * c.length / c.width)
            .sum();
        if extent < 4.0 && self.triangles.iter().all(|&t| !self.faces.of(self.shell, t).is_exact) {
            return;
        }
        let mut pending = Vec::new();
        for (triangle, found) in &mut crossed {
            let centre = hub(found);
            found.retain(|crossing| band(crossing.sides).is_some());
            let arms = match found[..] {
                [first, second] => vec![(first, second.point, second.edge)],
                _ => found.iter().map(|&crossing| (crossing, centre, [NONE, *triangle])).collect(),
            };
            for (Crossing { point, edge, sides, normals, .. }, end, joint) in arms {
                let Some(band) = band(sides) else { continue };
                let role = Role::Middle { sides: normals.map(|normal| normal.cast()), is_bevel: band.is_bevel };
                let (ends, joints) = ([point.cast(), end.cast()], [edge, joint]);
                middles.push(Guide { ends, joints, triangle: *triangle, width: band.parting, role });
                pending.push((*triangle, sides, band));
            }
        }
        // The rest of a band lies between its middle and its sides.
        let mut queue = std::collections::VecDeque::from(pending);
        while let Some((triangle, sides, band)) = queue.pop_front() {
            let is_between = |&vertex: &u32| {
                let foot = self.nearest[self.place(vertex)];
                self.sides.get(foot.edge as usize).is_some_and(|side| sides.contains(side))
                    && foot.distance < band.width.into()
            };
            let is_own = || self.triangles.binary_search(&triangle).is_ok();
            if bands[triangle as usize].is_none()
                && is_own()
                && self.shell.triangles[triangle as usize].iter().any(is_between)
            {
                bands[triangle as usize] = Some(band);
                let around = (3 * triangle..3 * triangle + 3).filter_map(|side| self.shell.twin(side));
                queue.extend(around.map(|twin| (twin / 3, sides, band)));
            }
        }
    }
}
