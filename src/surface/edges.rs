//! The edges that are lines in every view. Half-edge 3t + k runs from corner k of triangle t to the next.

use rayon::prelude::*;

use super::{MESHLET_TRIANGLES, Surface};
use crate::mesh::EdgeTable;
use crate::parallel::BLOCK;

pub(crate) struct Edges {
    /// The half-edges with no triangle across them.
    pub rims: Vec<u32>,
    /// One half-edge of each crease, and those where more than two triangles meet.
    pub creases: Vec<u32>,
    /// On a two-sided surface, the half-edges across which the winding flips.
    pub seams: Vec<u32>,
    /// For each meshlet, whether it borders on a cut, where its normals say nothing of its neighbours'.
    pub meshlets_at_cuts: Vec<bool>,
}

impl Edges {
    pub(super) fn new(surface: &Surface) -> Self {
        let (adjacency, triangles) = (surface.adjacency(), surface.triangles());
        let sharp =
            EdgeTable::new(&surface.creases).half_edges(triangles, |vertex| surface.mesh_vertices[vertex as usize]);
        let is_first = |&half_edge: &u32| adjacency.twin(half_edge).is_some_and(|other| half_edge < other);
        let mut creases: Vec<_> =
            sharp.into_iter().filter(is_first).chain(adjacency.bundles().flatten().copied()).collect();
        creases.sort();
        let (rims, count) = (adjacency.rims().collect(), 3 * triangles.len());
        let names = |half_edge| Self::ends(triangles, half_edge).map(|vertex| surface.mesh_vertices[vertex as usize]);
        let flips = |&half_edge: &u32| adjacency.twin(half_edge).is_some_and(|other| names(other) == names(half_edge));
        let searched = if surface.two_sided() { count as u32 } else { 0 };
        let seams = (0..searched).into_par_iter().with_min_len(BLOCK).filter(flips).collect();
        let rings = surface.rings();
        let is_cut =
            |meshlet: &[[u32; 3]]| !rings.all_closed() && meshlet.as_flattened().iter().any(|&v| !rings.is_closed(v));
        Self { rims, creases, seams, meshlets_at_cuts: triangles.par_chunks(MESHLET_TRIANGLES).map(is_cut).collect() }
    }

    #[inline]
    pub fn ends(triangles: &[[u32; 3]], half_edge: u32) -> [u32; 2] {
        let (triangle, corner) = (triangles[half_edge as usize / 3], half_edge as usize % 3);
        [triangle[corner], triangle[(corner + 1) % 3]]
    }
}
