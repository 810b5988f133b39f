//! The edges that are lines in every view. Half-edge 3t + k runs from corner k of triangle t to the next.

use super::{Surface, meshlets};
use crate::mesh::EdgeTable;
use crate::parallel::{BLOCK, gathered};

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
        let searched = if surface.two_sided() && adjacency.may_clash() { count } else { 0 };
        let seams = gathered(searched, BLOCK, |half_edge| Some(half_edge as u32).filter(flips));
        let rings = surface.rings();
        let is_cut =
            |meshlet: &[[u32; 3]]| !rings.all_closed() && meshlet.as_flattened().iter().any(|&v| !rings.is_closed(v));
        Self { rims, creases, seams, meshlets_at_cuts: meshlets::each(triangles, is_cut) }
    }

    #[inline]
    pub fn ends(triangles: &[[u32; 3]], half_edge: u32) -> [u32; 2] {
        let (triangle, corner) = (triangles[half_edge as usize / 3], half_edge as usize % 3);
        [triangle[corner], triangle[(corner + 1) % 3]]
    }
}
