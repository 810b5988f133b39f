//! Repair: welds seams, closes cracks, drops duplicates, specks and slivers, and orients the faces. Lengths are in model space.

mod caps;
mod cavities;
mod components;
mod cracks;
mod needles;
mod overlaps;
mod report;
mod seams;
mod state;

pub use report::Repairs;
use state::UnderRepair;

use crate::mesh::adjacency::Adjacency;
use crate::mesh::indexed::Mesh;
use crate::{Error, MeshError, Result};

impl Mesh {
    /// The mesh welded, rid of duplicates, specks and slivers, and wound consistently and outward.
    ///
    /// Creases are forgotten, since edges change. It is an error if no triangle has any area.
    pub(crate) fn repaired(mut self) -> Result<(Mesh, Repairs)> {
        self.creases.clear();
        self.known_adjacency = None;
        let mut repairs = Repairs {
            unused_vertices: self.source.unused_vertices,
            non_finite_triangles: self.source.non_finite_triangles,
            ..Repairs::default()
        };
        // No two triangles of a soup are neighbours, so there is no point in looking for them.
        if self.positions.len() == 3 * self.triangles.len() {
            self = self.welded_within_parts();
            repairs.welded_vertices = 3 * self.triangles.len() - self.positions.len();
        }
        repairs.degenerate_triangles = self.drop_collapsed_triangles();

        let adjacency = Adjacency::new(&self.triangles, self.positions.len());
        let mut work = UnderRepair { mesh: self, adjacency, repairs };
        work.weld_seams();
        work.drop_duplicates();
        work.close_cracks();
        work.part_touching_surfaces();
        work.cull_and_orient();
        work.mend_slivers();

        let UnderRepair { mut mesh, adjacency, repairs } = work;
        mesh.forget_uniform_shading();
        if mesh.triangles.is_empty() {
            return Err(Error::Mesh(MeshError::NoArea));
        }
        let repairs = Repairs { open: adjacency.is_open(), ..repairs };
        Ok((Mesh { known_adjacency: adjacency.is_manifold().then(|| adjacency.into()), ..mesh }, repairs))
    }
}

impl UnderRepair {
    fn mend_slivers(&mut self) {
        let (before, mut thin) = (self.repairs, self.thin_triangles());
        if self.collapse_needles(&thin) {
            thin = self.thin_triangles();
        }
        self.flip_caps(&thin);
        // With a sliver gone, triangles that were wound apart may have become neighbours.
        if self.repairs != before {
            self.repairs.orientable = !self.adjacency.has_clash(&self.mesh.triangles);
            if !self.repairs.orientable {
                self.cull_and_orient();
            }
        }
    }
}
