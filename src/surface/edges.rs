//! The edges that are lines in every view. Half-edge 3t + k runs from corner k of triangle t to the next.

use rayon::prelude::*;

use super::{MESHLET_TRIANGLES, Surface};
use crate::mesh::Across;

const JOB_HALF_EDGES: usize = 1 << 16;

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
        let unordered = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        let mut sharp: Vec<_> = surface.creases.iter().copied().map(unordered).collect();
        sharp.par_sort_unstable();
        // The creases whose lower end is v start at `starts[v]`.
        let mut starts = vec![0_u32; if sharp.is_empty() { 0 } else { surface.positions.len() + 1 }];
        sharp.iter().for_each(|&[low, _]| starts[low as usize + 1] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let names = |half_edge| Self::ends(triangles, half_edge).map(|vertex| surface.mesh_vertices[vertex as usize]);
        let is_sharp = |half_edge: u32| {
            let edge @ [low, _] = unordered(names(half_edge));
            sharp[starts[low as usize] as usize..starts[low as usize + 1] as usize].binary_search(&edge).is_ok()
        };
        let is_line = |&half_edge: &u32| match adjacency.across(half_edge) {
            Across::One(other) => !sharp.is_empty() && half_edge < other && is_sharp(half_edge),
            Across::Rim | Across::Many => true,
        };
        let count = 3 * triangles.len();
        let job = |first: usize| (first as u32..count.min(first + JOB_HALF_EDGES) as u32).filter(is_line);
        let lines: Vec<_> = (0..count).into_par_iter().step_by(JOB_HALF_EDGES).flat_map_iter(job).collect();
        let (rims, creases) = lines.iter().partition(|&&half_edge| adjacency.across(half_edge) == Across::Rim);
        let flips = |&half_edge: &u32| adjacency.twin(half_edge).is_some_and(|other| names(other) == names(half_edge));
        let searched = if surface.two_sided() { count as u32 } else { 0 };
        let seams = (0..searched).into_par_iter().with_min_len(JOB_HALF_EDGES).filter(flips).collect();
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
