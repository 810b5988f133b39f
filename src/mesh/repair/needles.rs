//! Needles: triangles with one edge far shorter than the others. Collapsing that edge removes them without a crack.
//!
//! Marching cubes leaves knots of such edges, over which a difference of normals gives a huge curvature. The thin
//! triangles of a CAD model differ: their short edges form long chains, or lie where the surface turns sharply.

use nalgebra::Vector3;

use super::{ROUNDING, THIN, Workbench};
use crate::mesh::groups::Sets;
use crate::mesh::{Mesh, NONE, ends, ordered};

/// The triangles around a knot lie on a smooth surface if all are within 35° of their mean normal.
const SMOOTH_COSINE: f64 = 0.82;

/// No knot is wider than this, which is less than a pixel of an 800-pixel picture.
const WIDEST: f64 = 2e-3;

/// Vertices that short edges join, and the triangles that would outlive their collapse.
#[derive(Default)]
struct Knot {
    vertices: Vec<u32>,
    /// Each starts with its corner in the knot.
    ring: Vec<[u32; 3]>,
    /// How many of those no other knot would collapse either. A narrow ribbon has none.
    sturdy: usize,
}

impl Knot {
    fn centre(&self, mesh: &Mesh) -> Vector3<f64> {
        self.vertices.iter().map(|&v| mesh.point(v)).sum::<Vector3<f64>>() / self.vertices.len() as f64
    }

    /// Whether the knot is a point but for rounding, or is tiny beside its ring and lies on a smooth surface.
    fn should_collapse(&self, mesh: &Mesh) -> bool {
        let centre = self.centre(mesh);
        let size = 2.0 * self.vertices.iter().map(|&v| (mesh.point(v) - centre).norm()).fold(0.0, f64::max);
        let is_alone =
            || self.ring.iter().flat_map(|t| &t[1..]).all(|&v| size < THIN * (mesh.point(v) - centre).norm());
        let is_smooth = || {
            let mean = self.ring.iter().map(|&t| mesh.area_vector(t)).sum::<Vector3<f64>>().normalize();
            self.ring
                .iter()
                .map(|&t| mesh.area_vector(t))
                .all(|normal| normal.dot(&mean) > SMOOTH_COSINE * normal.norm())
        };
        size <= ROUNDING || (size < WIDEST && self.sturdy >= 2 && is_alone() && is_smooth())
    }

    /// Whether two triangles of the ring would come to lie on one another.
    fn would_fold(&self) -> bool {
        let mut far_edges: Vec<_> = self.ring.iter().map(|&[_, b, c]| ordered([b, c])).collect();
        far_edges.sort_unstable();
        far_edges.windows(2).any(|pair| pair[0] == pair[1])
    }
}

impl Workbench {
    /// Collapses the knots at the short edges of the `thin` triangles, and says whether there were any.
    pub(super) fn collapse_needles(&mut self, thin: &[u32]) -> bool {
        let is_short = |half_edge: u32| self.length(half_edge) <= THIN * self.length(self.base(half_edge / 3));
        let short = thin.iter().flat_map(|&t| 3 * t..3 * t + 3).filter(|&half_edge| is_short(half_edge));
        let edges: Vec<_> = short.map(|half| (ends(&self.mesh.triangles, half), self.length(half))).collect();
        if edges.is_empty() {
            return false;
        }
        // An edge of no length goes even where it is part of a chain that stays.
        let mut numbers: Vec<u32> = (0..self.mesh.positions.len() as u32).collect();
        let mut moves = Vec::new();
        for longest in [ROUNDING, f64::INFINITY] {
            let chosen: Vec<_> = edges.iter().filter(|edge| edge.1 <= longest).map(|edge| edge.0).collect();
            let knots = knots(&self.mesh, &chosen);
            for knot in knots.iter().filter(|knot| knot.should_collapse(&self.mesh) && !knot.would_fold()) {
                knot.vertices.iter().for_each(|&v| numbers[v as usize] = knot.vertices[0]);
                moves.push((knot.vertices[0], knot.centre(&self.mesh)));
            }
        }
        if moves.is_empty() {
            return false;
        }
        moves.iter().for_each(|&(vertex, centre)| self.mesh.positions[vertex as usize] = centre.cast());
        self.mesh.merge_vertices(&numbers);
        self.repairs.slivers += self.mesh.drop_collapsed_triangles();
        self.reconnect();
        self.drop_duplicates();
        true
    }
}

fn knots(mesh: &Mesh, edges: &[[u32; 2]]) -> Vec<Knot> {
    if edges.is_empty() {
        return Vec::new();
    }
    let mut sets = Sets::new(mesh.positions.len());
    edges.iter().for_each(|&[a, b]| sets.join(a, b));
    let mut vertices = edges.as_flattened().to_vec();
    vertices.sort_unstable();
    vertices.dedup();

    let (mut knots, mut knot_of) = (Vec::new(), vec![NONE; mesh.positions.len()]);
    for vertex in vertices {
        let root = sets.root(vertex);
        if root == vertex {
            knot_of[root as usize] = knots.len() as u32;
            knots.push(Knot::default());
        }
        knot_of[vertex as usize] = knot_of[root as usize];
        knots[knot_of[root as usize] as usize].vertices.push(vertex);
    }
    for &[a, b, c] in &mesh.triangles {
        for triangle in [[a, b, c], [b, c, a], [c, a, b]] {
            let [knot, second, third] = triangle.map(|v| knot_of[v as usize]);
            if knot != NONE && knot != second && knot != third {
                knots[knot as usize].ring.push(triangle);
                knots[knot as usize].sturdy += usize::from(second == NONE || second != third);
            }
        }
    }
    knots
}
