//! A mesh in double precision whose edges can be split and flipped.

use super::geometry::Point;
use crate::mesh::adjacency::{Across, Adjacency};
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::{NONE, apex, clash, ends, next};

/// Across an edge that is not manifold, or where the winding flips.
const TANGLED: u32 = NONE - 1;

/// What an edge is in a drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seam {
    Smooth,
    Tangent,
    Crease,
}

pub(in crate::mesh) struct Shell {
    pub(super) points: Vec<Point>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// For each triangle, the one of the mesh that it came from.
    pub(super) origins: Vec<u32>,
    /// At each half-edge.
    pub(super) seams: Vec<Seam>,
    twins: Vec<u32>,
}

impl Shell {
    pub fn new(mesh: &Mesh, adjacency: &Adjacency) -> Self {
        let count = mesh.triangles.len() as u32;
        let twin = |own: u32| match adjacency.across(own) {
            Across::One(other) if !clash(&mesh.triangles, [own, other]) => other,
            Across::Rim => NONE,
            _ => TANGLED,
        };
        Self {
            points: mesh.positions.iter().map(|point| point.cast()).collect(),
            triangles: mesh.triangles.clone(),
            origins: (0..count).collect(),
            seams: vec![Seam::Smooth; 3 * count as usize],
            twins: (0..3 * count).map(twin).collect(),
        }
    }

    pub(super) fn half_edges(&self) -> std::ops::Range<u32> {
        0..self.twins.len() as u32
    }

    #[inline]
    pub(super) fn twin(&self, half_edge: u32) -> Option<u32> {
        Some(self.twins[half_edge as usize]).filter(|&twin| twin < TANGLED)
    }

    pub(super) fn is_tangled(&self, half_edge: u32) -> bool {
        self.twins[half_edge as usize] == TANGLED
    }

    /// The two half-edges of each manifold edge, the lower first.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.half_edges().filter_map(|own| Some([own, self.twin(own).filter(|&other| own < other)?]))
    }

    /// One half-edge of each edge that has a seam.
    pub(super) fn edges(&self, seam: Seam) -> impl Iterator<Item = u32> {
        self.half_edges().filter(move |&own| self.seams[own as usize] == seam && own < self.twins[own as usize])
    }

    /// Its adjacency, unless an edge is tangled.
    pub(super) fn adjacency(&self) -> Option<Adjacency> {
        (!self.twins.contains(&TANGLED)).then(|| Adjacency::of_half_edges(self.twins.clone()))
    }

    #[inline]
    pub(super) fn vertices(&self, half_edge: u32) -> [u32; 2] {
        ends(&self.triangles, half_edge)
    }

    #[inline]
    pub(super) fn ends(&self, half_edge: u32) -> [Point; 2] {
        let [from, to] = self.vertices(half_edge);
        [self.points[from as usize], self.points[to as usize]]
    }

    #[inline]
    pub(super) fn run(&self, half_edge: u32) -> Point {
        let [from, to] = self.ends(half_edge);
        to - from
    }

    #[inline]
    pub(super) fn apex(&self, half_edge: u32) -> Point {
        self.points[apex(&self.triangles, half_edge) as usize]
    }

    #[inline]
    pub(super) fn corners(&self, triangle: u32) -> [Point; 3] {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }

    /// A triangle's normal, as long as its area.
    #[inline]
    pub(super) fn area_vector(&self, triangle: u32) -> Point {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(&(c - a)) / 2.0
    }

    /// Sets the seam of both sides of an edge.
    pub(super) fn mark(&mut self, half_edge: u32, seam: Seam) {
        self.link(half_edge, (self.twins[half_edge as usize], seam));
    }

    fn beyond(&self, half_edge: u32) -> (u32, Seam) {
        (self.twins[half_edge as usize], self.seams[half_edge as usize])
    }

    fn link(&mut self, half_edge: u32, (twin, seam): (u32, Seam)) {
        (self.twins[half_edge as usize], self.seams[half_edge as usize]) = (twin, seam);
        if twin < TANGLED {
            (self.twins[twin as usize], self.seams[twin as usize]) = (half_edge, seam);
        }
    }

    /// Puts a vertex in an edge. The half-edge and its twin keep their starts. Returns the triangles' other edges.
    pub(super) fn split(&mut self, half_edge: u32, point: Point) -> Vec<u32> {
        let (middle, seam) = (self.points.len() as u32, self.seams[half_edge as usize]);
        let sides: Vec<u32> = [half_edge].into_iter().chain(self.twin(half_edge)).collect();
        self.points.push(point);
        let mut halves = Vec::new();
        for &side in &sides {
            // (a, b, c) becomes (a, m, c), and (m, b, c) is added.
            let (added, outer) = (self.twins.len() as u32, self.beyond(next(side)));
            self.triangles.push([middle, self.vertices(side)[1], apex(&self.triangles, side)]);
            self.triangles.as_flattened_mut()[next(side) as usize] = middle;
            self.origins.push(self.origins[side as usize / 3]);
            self.twins.extend([NONE; 3]);
            self.seams.extend([seam; 3]);
            self.link(added + 1, outer);
            self.link(added + 2, (next(side), Seam::Smooth));
            halves.push(added);
        }
        if let ([own, other], [own_half, other_half]) = (&sides[..], &halves[..]) {
            self.link(*own, (*other_half, seam));
            self.link(*other, (*own_half, seam));
        }
        sides.iter().map(|&side| next(next(side))).chain(halves.iter().map(|half| half + 1)).collect()
    }

    /// Triangles (a, b, c) and (b, a, d) become (c, a, d) and (d, b, c). Returns the four edges around them.
    pub(super) fn flip(&mut self, [own, twin]: [u32; 2]) -> [u32; 4] {
        let ([a, b], [c, d]) = (self.vertices(own), [own, twin].map(|side| apex(&self.triangles, side)));
        let outside = [next(next(own)), next(twin), next(next(twin)), next(own)].map(|side| self.beyond(side));
        let [first, second] = [own - own % 3, twin - twin % 3];
        (self.triangles[own as usize / 3], self.triangles[twin as usize / 3]) = ([c, a, d], [d, b, c]);
        let around = [first, first + 1, second, second + 1];
        around.into_iter().zip(outside).for_each(|(side, beyond)| self.link(side, beyond));
        self.link(first + 2, (second + 2, Seam::Smooth));
        around
    }
}
