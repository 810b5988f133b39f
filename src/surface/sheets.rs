//! Which parts of the hierarchy of boxes cannot cross each other, though their boxes overlap.
//!
//! A sheet is a connected stretch of surface between creases. Where it faces nearly one way it cannot pass through
//! itself (Volino and Magnenat-Thalmann 1994), which rules out almost all of a scan. Nor can the slivers of a fan,
//! whose boxes all overlap at the vertex that they share.

use std::array::from_fn;
use std::ops::Range;

use rayon::prelude::*;

use super::Surface;
use super::bvh::{Bvh, Child, Contents};
use crate::mesh::{NONE, Sets};

/// A sheet faces nearly one way where the box around its unit normals has a diagonal under this: within about 50°.
const CALM: f32 = 0.9;

pub(super) struct Sheets<'a> {
    surface: &'a Surface,
    of_vertex: Vec<u32>,
    nodes: Vec<Summary>,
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

impl<'a> Sheets<'a> {
    pub fn new(surface: &'a Surface, Bvh { nodes }: &Bvh) -> Self {
        let of_vertex = Sets::of_vertices(surface.positions.len(), surface.triangles().iter().copied()).1;
        let mut sheets = Self { surface, of_vertex, nodes: Vec::new() };
        let own_leaves = nodes.par_iter().map(|node| {
            let leaves = node.children().filter(|child| matches!(child.contents(), Contents::Triangles(_)));
            leaves.map(|leaf| sheets.of(leaf)).reduce(Summary::with)
        });
        let mut summaries: Vec<_> = own_leaves.collect();
        // A node's children come after it.
        for (index, node) in nodes.iter().enumerate().rev() {
            let below = node.children().filter_map(|child| match child.contents() {
                Contents::Node(node) => summaries[node],
                Contents::Triangles(_) => None,
            });
            summaries[index] = below.chain(summaries[index]).reduce(Summary::with);
        }
        sheets.nodes = summaries.into_iter().flatten().collect();
        sheets
    }

    pub fn may_cross_itself(&self, node: usize) -> bool {
        self.nodes[node].may_cross()
    }

    pub fn may_cross(&self, a: Child, b: Child) -> bool {
        self.of(a).with(self.of(b)).may_cross()
    }

    fn of(&self, child: Child) -> Summary {
        match child.contents() {
            Contents::Node(node) => self.nodes[node],
            Contents::Triangles(run) => self.of_run(run),
        }
    }

    fn of_run(&self, run: Range<usize>) -> Summary {
        let (&first, others) = self.surface.triangles()[run].split_first().expect("a leaf has a triangle");
        let of_triangle = |shared: [u32; 3]| {
            let [[x, y, z]] = self.surface.normals[shared[0] as usize].data.0;
            Summary { sheet: self.of_vertex[shared[0] as usize], normals: [[x, y, z, 0.0]; 2], shared }
        };
        others.iter().fold(of_triangle(first), |summary, &triangle| summary.with(of_triangle(triangle)))
    }
}
