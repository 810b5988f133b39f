//! Loop subdivision: Loop, "Smooth Subdivision Surfaces Based on Triangles", 1987, with his weights.
//!
//! Rims, creases and non-manifold edges are *sharp*. They follow the cubic B-spline rule of Hoppe et al., "Piecewise
//! Smooth Surface Reconstruction", 1994. No rule depends on the winding of the triangles.

use std::f64::consts::TAU;
use std::sync::Arc;

use nalgebra::Vector3;

use super::adjacency::{Across, Adjacency};
use super::indexed::Mesh;
use super::indices::{apex, clash, ends};
use crate::parallel::tabulated;
use crate::{Error, MeshError, Result, limits, memory};

/// A sharp curve that turns by more than 65° at a vertex has a corner there. A hexagon is rounded; a square is not.
const CORNER_COSINE: f64 = 0.4226;

/// The last step's peak, for each triangle that it makes: 30 bytes for the result, and 20 for its parent and edges.
const BYTES_PER_TRIANGLE: u64 = 50;

/// The edges of a mesh, numbered.
pub(super) struct Edges {
    /// The lowest half-edge of each edge.
    pub(super) first_half: Vec<u32>,
    /// The edge of each half-edge.
    of_half: Vec<u32>,
}

impl Edges {
    pub(super) fn new(adjacency: &Adjacency, triangle_count: usize) -> Self {
        let mut edges = Self { first_half: Vec::new(), of_half: vec![0; 3 * triangle_count] };
        for half_edge in 0..3 * triangle_count as u32 {
            match adjacency.across(half_edge) {
                Across::Rim => edges.add(&[half_edge]),
                Across::One(other) if half_edge < other => edges.add(&[half_edge, other]),
                _ => {}
            }
        }
        adjacency.bundles().for_each(|bundle| edges.add(bundle));
        edges
    }

    fn add(&mut self, halves: &[u32]) {
        halves.iter().for_each(|&half| self.of_half[half as usize] = self.first_half.len() as u32);
        self.first_half.push(halves[0]);
    }

    /// Makes triangles `4t..4t + 4` of each triangle `t`. Edge `e` gets the new vertex `vertex_count + e`.
    pub(super) fn split(&self, triangles: &[[u32; 3]], vertex_count: usize) -> Vec<[u32; 3]> {
        let children = tabulated(triangles.len(), |parent| {
            let ([a, b, c], edges) = (triangles[parent], self.of_half.as_chunks::<3>().0[parent]);
            let [ab, bc, ca] = edges.map(|edge| vertex_count as u32 + edge);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        });
        children.into_flattened()
    }
}

/// What the rule for an old vertex needs of its neighbours.
#[derive(Clone, Copy, Default)]
struct Ring {
    sum: Vector3<f64>,
    valence: u32,
    sharp_edges: u32,
    /// The far ends of the last two sharp edges.
    along_sharp: [u32; 2],
}

impl Mesh {
    /// The mesh after `steps` rounds of Loop subdivision, each of which makes four triangles of one.
    ///
    /// Rims and creases stay sharp, and their corners stay put. Triangles that repeat a vertex are dropped.
    pub fn subdivided(&self, steps: u32) -> Result<Mesh> {
        let count = self.triangles_after(steps)?;
        memory::require(count * BYTES_PER_TRIANGLE, &format!("subdividing to {count} triangles"))?;
        let mut mesh = self.clone();
        if steps > 0 {
            mesh.drop_collapsed_triangles();
            mesh.known_adjacency.take_if(|_| mesh.triangles.len() < self.triangles.len());
            if mesh.triangles.is_empty() {
                return Err(Error::Mesh(MeshError::NoArea));
            }
        }
        // Corners are found once, so that the surface does not depend on the number of steps.
        let mut corners = None;
        for _ in 0..steps {
            mesh = mesh.loop_step(&mut corners);
        }
        Ok(mesh)
    }

    /// How many triangles `steps` of subdivision would make, unless that is past the limits.
    pub(crate) fn triangles_after(&self, steps: u32) -> Result<u64> {
        let triangles = (self.triangles.len() as u64).saturating_mul(4_u64.saturating_pow(steps));
        match steps <= limits::SUBDIVISIONS && triangles <= limits::TRIANGLES as u64 {
            true => Ok(triangles),
            false => Err(Error::Mesh(MeshError::TooManySubdivisions { steps, triangles })),
        }
    }

    fn loop_step(&self, corners: &mut Option<Vec<bool>>) -> Mesh {
        let adjacency = self.adjacency();
        let edges = Edges::new(&adjacency, self.triangles.len());
        let on_crease = self.crease_flags();
        let smooth_twin = |half_edge: u32| adjacency.twin(half_edge).filter(|_| !on_crease[half_edge as usize]);

        let mut rings = vec![Ring::default(); self.positions.len()];
        let mut creases = Vec::with_capacity(2 * self.creases.len());
        for (middle, &half_edge) in (self.positions.len() as u32..).zip(&edges.first_half) {
            let [a, b] = ends(&self.triangles, half_edge);
            for (vertex, neighbour) in [(a, b), (b, a)] {
                let ring = &mut rings[vertex as usize];
                ring.sum += self.point(neighbour);
                ring.valence += 1;
                if smooth_twin(half_edge).is_none() {
                    ring.sharp_edges += 1;
                    ring.along_sharp = [ring.along_sharp[1], neighbour];
                }
            }
            if on_crease[half_edge as usize] {
                creases.extend([[a, middle], [b, middle]]);
            }
        }
        let corners = corners.get_or_insert_with(|| (0..).zip(&rings).map(|(v, r)| self.is_corner(v, r)).collect());

        let moved = |vertex: usize| {
            let (point, ring) = (self.point(vertex as u32), &rings[vertex]);
            if corners.get(vertex) == Some(&true) || ring.sharp_edges > 2 {
                point
            } else if ring.sharp_edges == 2 {
                point * 0.75 + (self.point(ring.along_sharp[0]) + self.point(ring.along_sharp[1])) / 8.0
            } else {
                let valence = f64::from(ring.valence);
                let pull = 5.0 / 8.0 - (3.0 / 8.0 + libm::cos(TAU / valence) / 4.0).powi(2);
                point.lerp(&(ring.sum / valence), pull)
            }
        };
        let inserted = |half_edge: u32| {
            let [a, b] = ends(&self.triangles, half_edge).map(|v| self.point(v));
            smooth_twin(half_edge).map_or((a + b) / 2.0, |other| {
                let [c, d] = [half_edge, other].map(|half| self.point(apex(&self.triangles, half)));
                (a + b) * (3.0 / 8.0) + (c + d) / 8.0
            })
        };
        let positions = tabulated(rings.len() + edges.first_half.len(), |vertex| {
            let edge = vertex.checked_sub(rings.len());
            edge.map_or_else(|| moved(vertex), |edge| inserted(edges.first_half[edge])).cast()
        });
        let triangles = edges.split(&self.triangles, self.positions.len());
        let labels = self.labels.inherited((0..triangles.len()).map(|child| child / 4));
        let known_adjacency = self.split_adjacency(&adjacency).map(Arc::new);
        Mesh { creases, labels, known_adjacency, ..self.with_geometry(positions, triangles) }
    }

    /// That of the triangles that [`Edges::split`] makes, unless an edge is not manifold.
    fn split_adjacency(&self, adjacency: &Adjacency) -> Option<Adjacency> {
        // Child k lies at corner k. It holds the start of edge k, an inner edge, and the end of the edge before.
        let half = |parent: u32, child: u32, place: u32| 12 * parent + 3 * child + place;
        let (start, end) = (|own: u32| half(own / 3, own % 3, 0), |own: u32| half(own / 3, (own + 1) % 3, 2));
        let children = |parent: u32| {
            let mut twins = [None; 12];
            for (k, own) in (0..3).zip(3 * parent..) {
                let (inner, central) = (half(parent, (k + 1) % 3, 1), half(parent, 3, k));
                let mut set = |child_edge: u32, twin: u32| twins[child_edge as usize % 12] = Some(twin);
                set(inner, central);
                set(central, inner);
                if let Some(other) = adjacency.twin(own) {
                    let is_alike = clash(&self.triangles, [own, other]);
                    set(start(own), if is_alike { start(other) } else { end(other) });
                    set(end(own), if is_alike { end(other) } else { start(other) });
                }
            }
            twins
        };
        adjacency.is_manifold().then(|| adjacency.with_twins(self.triangles.len(), children))
    }

    fn is_corner(&self, vertex: u32, ring: &Ring) -> bool {
        ring.sharp_edges == 2 && {
            let [before, point, after] = [ring.along_sharp[0], vertex, ring.along_sharp[1]].map(|v| self.point(v));
            let (incoming, outgoing) = (point - before, after - point);
            incoming.dot(&outgoing) < CORNER_COSINE * incoming.norm() * outgoing.norm()
        }
    }
}
