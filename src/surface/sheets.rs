//! Which parts of the hierarchy of boxes cannot cross each other, though their boxes overlap.
//!
//! A sheet is a connected stretch of surface between creases. Where it faces nearly one way it cannot pass through
//! itself (Volino and Magnenat-Thalmann 1994), which rules out almost all of a scan. Nor can the slivers of a fan,
//! whose boxes all overlap at the vertex that they share.

use std::ops::Range;

use nalgebra::Vector3;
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
    normals: [Vector3<f32>; 2],
    /// The vertices that they all have, with [`NONE`] in the places that are left.
    shared: [u32; 3],
}

impl Summary {
    #[inline(always)]
    fn with(self, other: Self) -> Self {
        let is_shared =
            |vertex: u32| (other.shared[0] == vertex) | (other.shared[1] == vertex) | (other.shared[2] == vertex);
        let kept = |k: usize| if is_shared(self.shared[k]) { self.shared[k] } else { NONE };
        Self {
            sheet: if self.sheet == other.sheet { self.sheet } else { NONE },
            normals: [self.normals[0].inf(&other.normals[0]), self.normals[1].sup(&other.normals[1])],
            shared: [kept(0), kept(1), kept(2)],
        }
    }

    fn may_cross(&self) -> bool {
        let is_calm = self.sheet != NONE && (self.normals[1] - self.normals[0]).norm_squared() < CALM * CALM;
        !is_calm && self.shared == [NONE; 3]
    }
}

impl<'a> Sheets<'a> {
    pub fn new(surface: &'a Surface, Bvh { nodes }: &Bvh) -> Self {
        let connect = || {
            let mut sets = Sets::new(surface.positions.len());
            for &[a, b, c] in surface.triangles() {
                sets.join(a, b);
                sets.join(a, c);
            }
            sets.numbered().1
        };
        let mut sheets = Self { surface, of_vertex: connect(), nodes: Vec::new() };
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
        let of_triangle = |&shared: &[u32; 3]| {
            let first = shared[0] as usize;
            Summary { sheet: self.of_vertex[first], normals: [self.surface.normals[first]; 2], shared }
        };
        self.surface.triangles()[run].iter().map(of_triangle).reduce(Summary::with).expect("a leaf has a triangle")
    }
}
