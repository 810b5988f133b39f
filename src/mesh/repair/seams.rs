//! Closing seams: rims that lie on one another because an exporter split their vertices.
//!
//! Only open components are welded, so closed parts that touch stay apart.

use rayon::prelude::*;

use super::state::UnderRepair;
use crate::mesh::groups::{Components, Sets};
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::ends;
use crate::mesh::weld::{bits, first_equal, hash};
use crate::parallel::gathered;

/// The widest gap that is taken for rounding, as a length and as a share of the rim edges beside it.
pub(super) const GAP: f64 = 1e-5;
pub(super) const GAP_SHARE: f32 = 0.01;

/// The side of the cells in which close vertices are sought. Most vertices are more than a gap from every wall.
const CELL: f64 = 8.0 * GAP;

/// How many vertices of one cell are tried. This keeps the search linear where a file heaps them up.
const TRIES: usize = 64;

impl UnderRepair {
    pub(super) fn weld_seams(&mut self) {
        if !self.adjacency.is_open() {
            return;
        }
        let reach = self.longest_rim_edges();
        let rim: Vec<usize> = (0..reach.len()).filter(|&v| reach[v].is_some()).collect();
        let firsts = first_equal(rim.len(), |i| Some(bits(self.mesh.positions[rim[i]])));
        // A mesh with seams may also hold both sides of a sheet, which coincide away from the rims too.
        if (0..).zip(firsts).any(|(i, first)| i != first) {
            if self.mesh.contents.names_parts() {
                // A part that closes by itself is not welded to one that it touches.
                let open = self.vertices_of_open_components();
                self.merge(&self.mesh.first_equal_within_parts(|v| open[v]));
            }
            let open = self.vertices_of_open_components();
            self.merge(&first_equal(open.len(), |v| open[v].then(|| bits(self.mesh.positions[v]))));
        }
        self.merge(&close_vertices(&self.mesh, &self.longest_rim_edges()));
    }

    fn merge(&mut self, numbers: &[u32]) {
        let merged = self.mesh.merge_vertices(numbers);
        if merged > 0 {
            self.repairs.welded_vertices += merged;
            self.repairs.degenerate_triangles += self.mesh.drop_collapsed_triangles();
            self.reconnect();
        }
    }

    /// The longest rim edge at each vertex.
    fn longest_rim_edges(&self) -> Vec<Option<f32>> {
        let mut reach = vec![None::<f32>; self.mesh.positions.len()];
        for half_edge in self.adjacency.rims() {
            let length = self.length(half_edge) as f32;
            for vertex in ends(&self.mesh.triangles, half_edge) {
                reach[vertex as usize] = Some(length.max(reach[vertex as usize].unwrap_or(0.0)));
            }
        }
        reach
    }

    fn vertices_of_open_components(&self) -> Vec<bool> {
        let components = Components::new(&self.mesh.triangles, &self.adjacency);
        let (mut open_components, mut open) = (vec![false; components.count], vec![false; self.mesh.positions.len()]);
        self.adjacency.rims().for_each(|half_edge| open_components[components.of_half_edge(half_edge)] = true);
        for (triangle, &component) in self.mesh.triangles.iter().zip(&components.of_triangle) {
            triangle.iter().for_each(|&v| open[v as usize] |= open_components[component as usize]);
        }
        open
    }
}

/// For each vertex, the first rim vertex that lies within rounding error of it.
fn close_vertices(mesh: &Mesh, reach: &[Option<f32>]) -> Vec<u32> {
    let cell = |vertex: u32, shift: f64| mesh.point(vertex).map(|x| ((x + shift) / CELL).round() as i64);
    let key = |cell: [i64; 3]| hash(cell.map(|x| x as u64));
    let on_rim = (0..reach.len() as u32).filter(|&v| reach[v as usize].is_some());
    let mut rim: Vec<(u64, u32)> = on_rim.map(|v| (key(cell(v, 0.0).into()), v)).collect();
    rim.par_sort_unstable();

    let partners = |&(_, vertex): &(u64, u32)| {
        let (low, high, rim) = (cell(vertex, -GAP), cell(vertex, GAP), &rim);
        let is_close = move |&other: &u32| {
            let share = [vertex, other].map(|v| f64::from(GAP_SHARE * reach[v as usize].unwrap_or(0.0)));
            other < vertex && (mesh.point(vertex) - mesh.point(other)).norm() <= GAP.min(share[0]).min(share[1])
        };
        let columns = (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| (x, y)));
        let cells = columns.flat_map(move |(x, y)| (low.z..=high.z).map(move |z| key([x, y, z])));
        cells.filter_map(move |cell| {
            let from_cell = rim[rim.partition_point(|entry| entry.0 < cell)..].iter();
            let inside = from_cell.take(TRIES).take_while(|entry| entry.0 == cell);
            inside.map(|entry| entry.1).find(is_close).map(|other| [vertex, other])
        })
    };
    let sets = Sets::new(reach.len());
    gathered(rim.len(), 1024, |index| partners(&rim[index])).into_iter().for_each(|[a, b]| sets.join(a, b));
    (0..reach.len() as u32).map(|vertex| sets.root(vertex)).collect()
}
