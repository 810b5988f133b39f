//! The edges that are lines in every view. Half-edge 3t + k runs from corner k of triangle t to the next.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{MESHLET_TRIANGLES, Surface};
use crate::mesh::Across;

const JOB_HALF_EDGES: usize = 1 << 16;

pub(crate) struct Edges {
    /// The half-edges with no triangle across them.
    pub rims: Vec<u32>,
    /// One half-edge of each crease, and those where more than two triangles meet.
    pub creases: Vec<u32>,
    /// For each meshlet, whether it borders on a cut, where its normals say nothing of its neighbours'.
    pub meshlets_at_cuts: Vec<bool>,
}

impl Edges {
    pub(super) fn new(surface: &Surface) -> Self {
        let (adjacency, triangles) = (surface.adjacency(), surface.triangles());
        let unordered = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        let sharp: HashSet<_> = surface.creases.iter().copied().map(unordered).collect();
        let mut on_crease = vec![false; surface.positions.len()];
        sharp.iter().flatten().for_each(|&vertex| on_crease[vertex as usize] = true);
        let is_sharp = |half_edge: u32| {
            let [from, to] = Self::ends(triangles, half_edge);
            let edge = [surface.mesh_vertices[from as usize], surface.mesh_vertices[to as usize]];
            on_crease[edge[0] as usize] && sharp.contains(&unordered(edge))
        };
        let is_line = |&half_edge: &u32| match adjacency.across(half_edge) {
            Across::One(other) => !sharp.is_empty() && is_sharp(half_edge) && half_edge < other,
            Across::Rim | Across::Many => true,
        };
        let count = 3 * triangles.len();
        let job = |first: usize| (first as u32..count.min(first + JOB_HALF_EDGES) as u32).filter(is_line);
        let lines: Vec<_> = (0..count).into_par_iter().step_by(JOB_HALF_EDGES).flat_map_iter(job).collect();
        let (rims, creases) = lines.iter().partition(|&&half_edge| adjacency.across(half_edge) == Across::Rim);
        let rings = surface.rings();
        let is_cut =
            |meshlet: &[[u32; 3]]| !rings.all_closed() && meshlet.as_flattened().iter().any(|&v| !rings.is_closed(v));
        Self { rims, creases, meshlets_at_cuts: triangles.par_chunks(MESHLET_TRIANGLES).map(is_cut).collect() }
    }

    #[inline]
    pub fn ends(triangles: &[[u32; 3]], half_edge: u32) -> [u32; 2] {
        let (triangle, corner) = (triangles[half_edge as usize / 3], half_edge as usize % 3);
        [triangle[corner], triangle[(corner + 1) % 3]]
    }
}
