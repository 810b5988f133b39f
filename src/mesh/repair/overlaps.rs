//! Triangles that lie on one another, and surfaces that meet along an edge.

use super::state::UnderRepair;
use crate::mesh::groups::{Components, split_into_fans};
use crate::mesh::indices::{apex, ends};
use crate::parallel::tabulated;

impl UnderRepair {
    /// Keeps the first of each set of triangles on the same three vertices. They share every edge and its apex.
    pub(super) fn drop_duplicates(&mut self) {
        let apex = |half_edge| apex(&self.mesh.triangles, half_edge);
        let is_first =
            |t: u32| self.adjacency.twin(3 * t).is_none_or(|twin| (twin > 3 * t) | (apex(twin) != apex(3 * t)));
        let mut keep = tabulated(self.mesh.triangles.len(), |triangle| is_first(triangle as u32));
        let mut by_apex = Vec::new();
        for bundle in self.adjacency.bundles() {
            by_apex.clear();
            by_apex.extend(bundle.iter().map(|&half_edge| (apex(half_edge), half_edge as usize / 3)));
            by_apex.sort_unstable();
            by_apex.windows(2).filter(|pair| pair[0].0 == pair[1].0).for_each(|pair| keep[pair[1].1] = false);
        }
        self.repairs.duplicate_triangles += self.keep_triangles(&keep);
    }

    /// A component that holds just two half-edges of a non-manifold edge passes through it, and gets an edge of its
    /// own.
    ///
    /// This parts solids that touch along an edge, and frees a surface of the fins that stand on it.
    pub(super) fn part_touching_surfaces(&mut self) {
        let Self { mesh, adjacency, repairs } = self;
        if adjacency.bundles().next().is_none() {
            return;
        }
        let components = Components::new(&mesh.triangles, adjacency);
        let (mut pairs, mut on_bundle) = (Vec::new(), vec![false; mesh.positions.len()]);
        for bundle in adjacency.bundles() {
            let (mut halves, mut others) = (bundle.to_vec(), Vec::new());
            halves.sort_by_key(|&half_edge| components.of_half_edge(half_edge));
            for of_component in halves.chunk_by(|&a, &b| components.of_half_edge(a) == components.of_half_edge(b)) {
                match *of_component {
                    [a, b] => pairs.push([a, b]),
                    _ => others.extend(of_component),
                }
            }
            pairs.extend(others.windows(2).map(|pair: &[u32]| [pair[0], pair[1]]));
            ends(&mesh.triangles, bundle[0]).iter().for_each(|&v| on_bundle[v as usize] = true);
        }

        let (count, pairs) = (mesh.positions.len(), adjacency.pairs().chain(pairs));
        let originals = split_into_fans(&mut mesh.triangles, count, pairs, |v| on_bundle[v as usize]);
        if originals.len() > count {
            repairs.split_vertices += originals.len() - count;
            mesh.positions = originals.iter().map(|&v| mesh.positions[v as usize]).collect();
            self.reconnect();
        }
    }
}
