//! Which parts of the hierarchy of boxes cannot cross each other, though their boxes overlap.
//!
//! A sheet is a connected stretch of surface between creases. Where it faces nearly one way it cannot pass through
//! itself (Volino and Magnenat-Thalmann 1994), which rules out almost all of a scan. Nor can the slivers of a fan,
//! whose boxes all overlap at the vertex that they share.

use std::array::from_fn;

use super::Surface;
use super::bvh::{Bvh, Child, Contents, Node, WIDTH};
use crate::mesh::NONE;
use crate::parallel::mapped;

/// A sheet faces nearly one way where the box around its unit normals has a diagonal under this: within about 50°.
const CALM: f32 = 0.9;

pub(super) struct Sheets {
    /// The summary of each child of each node.
    children: Vec<[Summary; WIDTH]>,
    /// That of all of a node's children.
    nodes: Vec<Summary>,
}

/// What some triangles have in common.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Summary {
    /// Their sheet, or [`NONE`].
    sheet: u32,
    /// The box around their smooth normals.
    normals: [[f32; 4]; 2],
    /// The vertices that they all have, with [`NONE`] in the places that are left.
    shared: [u32; 3],
}

impl Summary {
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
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

    #[inline(always)]
    pub fn may_cross(&self) -> bool {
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
            surface.triangles()[run].iter().copied().map(of_triangle).reduce(Summary::with)
        };
        let unknown = Summary { sheet: NONE, normals: [[0.0; 4]; 2], shared: [NONE; 3] };
        let of_leaves = |node: &Node| from_fn(|lane| of_leaf(node.child(lane)).unwrap_or(unknown));
        let mut sheets = Self { children: mapped(nodes, of_leaves), nodes: vec![unknown; nodes.len()] };
        // A node's children come after it.
        for (index, node) in nodes.iter().enumerate().rev() {
            let own = &mut sheets.children[index][..node.children().count()];
            for (summary, child) in own.iter_mut().zip(node.children()) {
                if let Contents::Node(below) = child.contents() {
                    *summary = sheets.nodes[below];
                }
            }
            sheets.nodes[index] = own.iter().copied().reduce(Summary::with).unwrap_or(unknown);
        }
        sheets
    }

    pub fn may_cross_within(&self, node: usize) -> bool {
        self.nodes[node].may_cross()
    }

    #[inline(always)]
    pub fn of_child(&self, node: usize, lane: usize) -> &Summary {
        &self.children[node][lane]
    }
}
