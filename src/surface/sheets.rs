//! Which parts of the hierarchy of boxes cannot cross each other, though their boxes overlap.
//!
//! A sheet is a connected stretch of surface between creases. Where it faces nearly one way it cannot pass through
//! itself (Volino and Magnenat-Thalmann 1994), which rules out almost all of a scan. Nor can the slivers of a fan,
//! whose boxes all overlap at the vertex that they share.

use std::array::from_fn;

use rayon::prelude::*;

use super::Surface;
use super::bvh::{Bvh, Child, Contents};
use crate::mesh::NONE;

/// A sheet faces nearly one way where the box around its unit normals has a diagonal under this: within about 50°.
const CALM: f32 = 0.9;

pub(super) struct Sheets {
    /// Each with its first triangle.
    leaves: Vec<(usize, Summary)>,
    /// At a leaf's first triangle, its place among those.
    places: Vec<u32>,
    nodes: Vec<Option<Summary>>,
}

/// What some triangles have in common.
#[derive(Clone, Copy)]
struct Summary {
    /// Their sheet, or [`NONE`].
    sheet: u32,
    /// The box around their smooth normals.
    normals: [[f32; 4]; 2],
    /// The vertices that they all have, with [`NONE`] in the places that are left.
    shared: [u32; 3],
}

impl Summary {
    #[inline(always)]
    fn with(self, other: Self) -> Self {
        let is_shared =
            |vertex: u32| (other.shared[0] == vertex) | (other.shared[1] == vertex) | (other.shared[2] == vertex);
        let kept = |k: usize| if is_shared(self.shared[k]) { self.shared[k] } else { NONE };
        let ([low, high], [other_low, other_high]) = (self.normals, other.normals);
        Self {
            sheet: if self.sheet == other.sheet { self.sheet } else { NONE },
            normals: [
                from_fn(|k| if low[k] < other_low[k] { low[k] } else { other_low[k] }),
                from_fn(|k| if high[k] > other_high[k] { high[k] } else { other_high[k] }),
            ],
            shared: if self.shared == [NONE; 3] { self.shared } else { from_fn(kept) },
        }
    }

    fn may_cross(&self) -> bool {
        let spread: f32 = (0..3).map(|k| (self.normals[1][k] - self.normals[0][k]).powi(2)).sum();
        let is_calm = self.sheet != NONE && spread < CALM * CALM;
        !is_calm && self.shared == [NONE; 3]
    }
}

impl Sheets {
    /// `of_vertex` is each vertex's sheet.
    pub fn new(surface: &Surface, Bvh { nodes }: &Bvh, of_vertex: &[u32]) -> Self {
        let of_triangle = |shared: [u32; 3]| {
            let [[x, y, z]] = surface.normals[shared[0] as usize].data.0;
            Summary { sheet: of_vertex[shared[0] as usize], normals: [[x, y, z, 0.0]; 2], shared }
        };
        let of_leaf = |child: Child| {
            let Contents::Triangles(run) = child.contents() else { return None };
            let (&first, others) = surface.triangles()[run.clone()].split_first()?;
            Some((run.start, others.iter().fold(of_triangle(first), |all, &own| all.with(of_triangle(own)))))
        };
        let leaves = nodes.par_iter().flat_map_iter(|node| node.children().filter_map(of_leaf)).collect::<Vec<_>>();
        let mut places = vec![0; surface.triangles().len()];
        (0..).zip(&leaves).for_each(|(place, &(first, _))| places[first] = place);
        let mut sheets = Self { leaves, places, nodes: vec![None; nodes.len()] };
        // A node's children come after it.
        for (index, node) in nodes.iter().enumerate().rev() {
            sheets.nodes[index] = node.children().filter_map(|child| sheets.of(child)).reduce(Summary::with);
        }
        sheets
    }

    pub fn may_cross_itself(&self, node: usize) -> bool {
        self.nodes[node].is_some_and(|summary| summary.may_cross())
    }

    #[inline]
    pub fn may_cross(&self, a: Child, b: Child) -> bool {
        self.of(a).zip(self.of(b)).is_some_and(|(a, b)| a.with(b).may_cross())
    }

    #[inline(always)]
    fn of(&self, child: Child) -> Option<Summary> {
        match child.contents() {
            Contents::Node(node) => self.nodes[node],
            Contents::Triangles(run) => Some(self.leaves[self.places[run.start] as usize].1),
        }
    }
}
