//! How the drawn triangles meet, across cuts too. Half-edge 3t + k runs from corner k of triangle t to the next.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{Surface, at_corners};
use crate::mesh::{Across, Adjacency};

pub(crate) struct Edges {
    pub adjacency: Adjacency,
    /// The half-edges with no triangle across them.
    pub rims: Vec<u32>,
    /// One half-edge of each crease, and those where more than two triangles meet.
    pub creases: Vec<u32>,
}

impl Edges {
    pub(super) fn new(surface: &Surface) -> Self {
        let joined: Vec<_> = surface.triangles().par_iter().map(|&t| at_corners(&surface.mesh_vertices, t)).collect();
        let adjacency = Adjacency::new(&joined, surface.positions.len());
        let unordered = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
        let sharp: HashSet<_> = surface.creases.iter().copied().map(unordered).collect();
        let mut on_crease = vec![false; surface.positions.len()];
        sharp.iter().flatten().for_each(|&vertex| on_crease[vertex as usize] = true);
        let is_sharp = |edge: [u32; 2]| on_crease[edge[0] as usize] && sharp.contains(&unordered(edge));
        let (rims, creases) = (0..3 * joined.len() as u32)
            .into_par_iter()
            .filter(|&half_edge| match adjacency.across(half_edge) {
                Across::One(other) => half_edge < other && is_sharp(Self::ends(&joined, half_edge)),
                Across::Rim | Across::Many => true,
            })
            .partition(|&half_edge| matches!(adjacency.across(half_edge), Across::Rim));
        Self { adjacency, rims, creases }
    }

    #[inline]
    pub fn ends(triangles: &[[u32; 3]], half_edge: u32) -> [u32; 2] {
        let (triangle, corner) = (triangles[half_edge as usize / 3], half_edge as usize % 3);
        [triangle[corner], triangle[(corner + 1) % 3]]
    }
}
