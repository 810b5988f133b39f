//! Needles: triangles with one edge far shorter than the others. Collapsing that edge removes them without a crack.
//!
//! Marching cubes leaves clusters of such edges, over which a difference of normals gives a huge curvature. The thin
//! triangles of a CAD model differ: their short edges form long chains, or lie where the surface turns sharply.

use nalgebra::Vector3;

use super::state::{ROUNDING, THIN, UnderRepair};
use crate::mesh::groups::Sets;
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::{NONE, ends, ordered};

/// The triangles around a cluster lie on a smooth surface if all are within 35° of their mean normal.
const SMOOTH_COSINE: f64 = 0.82;

/// No cluster is wider than this, which is less than a pixel of an 800-pixel picture.
const WIDEST: f64 = 2e-3;

/// Vertices that short edges join, and the triangles that would outlive their collapse.
#[derive(Default)]
struct Cluster {
    vertices: Vec<u32>,
    /// Each starts with its corner in the cluster.
    ring: Vec<[u32; 3]>,
    /// How many of those survive the collapse of every other cluster too. A narrow ribbon has none.
    lasting: usize,
}

impl Cluster {
    fn centre(&self, mesh: &Mesh) -> Vector3<f64> {
        self.vertices.iter().map(|&v| mesh.point(v)).sum::<Vector3<f64>>() / self.vertices.len() as f64
    }

    /// Whether the cluster is a point but for rounding, or is tiny beside its ring and lies on a smooth surface.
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
        size <= ROUNDING || (size < WIDEST && self.lasting >= 2 && is_alone() && is_smooth())
    }

    /// Whether two triangles of the ring would come to lie on one another.
    fn would_fold(&self) -> bool {
        let mut far_edges: Vec<_> = self.ring.iter().map(|&[_, b, c]| ordered([b, c])).collect();
        far_edges.sort_unstable();
        far_edges.windows(2).any(|pair| pair[0] == pair[1])
    }
}

impl UnderRepair {
    /// Collapses the clusters at the short edges of the `thin` triangles, and says whether there were any.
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
            let clusters = clusters(&self.mesh, &chosen);
            for cluster in
                clusters.iter().filter(|cluster| cluster.should_collapse(&self.mesh) && !cluster.would_fold())
            {
                cluster.vertices.iter().for_each(|&v| numbers[v as usize] = cluster.vertices[0]);
                moves.push((cluster.vertices[0], cluster.centre(&self.mesh)));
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

fn clusters(mesh: &Mesh, edges: &[[u32; 2]]) -> Vec<Cluster> {
    if edges.is_empty() {
        return Vec::new();
    }
    let sets = Sets::new(mesh.positions.len());
    edges.iter().for_each(|&[a, b]| sets.join(a, b));
    let mut vertices = edges.as_flattened().to_vec();
    vertices.sort_unstable();
    vertices.dedup();

    let (mut clusters, mut cluster_of) = (Vec::new(), vec![NONE; mesh.positions.len()]);
    for vertex in vertices {
        let root = sets.root(vertex);
        if root == vertex {
            cluster_of[root as usize] = clusters.len() as u32;
            clusters.push(Cluster::default());
        }
        cluster_of[vertex as usize] = cluster_of[root as usize];
        clusters[cluster_of[root as usize] as usize].vertices.push(vertex);
    }
    for &[a, b, c] in &mesh.triangles {
        for triangle in [[a, b, c], [b, c, a], [c, a, b]] {
            let [cluster, second, third] = triangle.map(|v| cluster_of[v as usize]);
            if cluster != NONE && cluster != second && cluster != third {
                clusters[cluster as usize].ring.push(triangle);
                clusters[cluster as usize].lasting += usize::from(second == NONE || second != third);
            }
        }
    }
    clusters
}
