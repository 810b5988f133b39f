//! Finds the triangles that may meet a beam.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use nalgebra::Vector3;

use crate::simd::{Vectors, lanes_of};
use crate::surface::bvh::{Bvh, Child, Contents, Node};

/// What a segment sweeps as it moves along a direction. A ray is the beam of a point.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub middle: Vector3<f32>,
    /// From there to one end.
    pub half: Vector3<f32>,
    /// Of unit length.
    pub direction: Vector3<f32>,
    /// How far along it the beam starts and stops.
    pub reach: [f32; 2],
    /// Boxes are taken to be larger by this much.
    pub slack: f32,
    /// The unit normal of the plane that the beam lies in.
    pub normal: Vector3<f32>,
    /// A box counts only if it reaches farther than the first from that plane along the normal, or farther than the
    /// second the other way.
    pub beyond: [f32; 2],
    /// A leaf is passed over if the cosine from the direction to each of its normals is below this.
    pub least_facing: f32,
}

/// The children that are still to be visited. It can serve beam after beam.
#[derive(Default)]
pub(super) struct Traversal {
    /// For a beam that may shrink: each with the distance at which the beam enters it, the nearest last.
    ordered: Vec<(f32, Child)>,
    /// For one that any triangle is likely to stop whole, where order would only cost time: nodes, each with its lanes.
    unordered: Vec<(usize, u32)>,
    nearest_first: bool,
}

impl Traversal {
    /// A leaf that is `likely` to matter is given first.
    #[inline(always)]
    pub fn start(&mut self, likely: Option<Child>, nearest_first: bool) {
        self.ordered.clear();
        self.unordered.clear();
        self.nearest_first = nearest_first;
        self.ordered.push((f32::MIN, Child::ROOT));
        self.ordered.extend(likely.map(|leaf| (f32::MIN, leaf)));
    }

    /// The triangles of the next leaf. The beam may shrink from call to call.
    #[inline(always)]
    pub fn next_leaf<S: Simd>(&mut self, simd: S, bvh: &Bvh, beam: &Beam) -> Option<Range<usize>> {
        loop {
            let (entry, child) = match self.unordered.last_mut() {
                Some((node, lanes)) => {
                    let child = bvh.nodes[*node].child(lanes.trailing_zeros() as usize % 16);
                    *lanes &= *lanes - 1;
                    let is_spent = *lanes == 0;
                    self.unordered.truncate(self.unordered.len() - usize::from(is_spent));
                    (f32::MIN, child)
                }
                None => self.ordered.pop()?,
            };
            let index = match child.contents() {
                _ if entry > beam.reach[1] => continue,
                Contents::Triangles(triangles) => return Some(triangles),
                Contents::Node(index) => index,
            };
            let (met, entries) = beam.meets(simd, &bvh.nodes[index]);
            if !self.nearest_first {
                self.unordered.push((index, met.to_bitmask() as u32));
                self.unordered.truncate(self.unordered.len() - usize::from(met.all_false()));
                continue;
            }
            for lane in lanes_of(met) {
                let farther = self.ordered.iter().rposition(|other| other.0 >= entries[lane]);
                self.ordered
                    .insert(farther.map_or(0, |place| place + 1), (entries[lane], bvh.nodes[index].child(lane)));
            }
        }
    }
}

impl Beam {
    /// The children of a node that it may meet, and how far along it enters each.
    #[inline(always)]
    fn meets<S: Simd>(&self, simd: S, node: &Node) -> (mask32x16<S>, f32x16<S>) {
        let (mut enters, mut leaves) = (f32x16::splat(simd, self.reach[0]), f32x16::splat(simd, self.reach[1]));
        // How far the middle of each box lies off the beam's plane, and how far its corners lie from there.
        let (mut aside, mut spread) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for k in 0..3 {
            let (axis, half) = (Vectors::load(simd, &node.axes[k]), f32x16::load_array_ref(simd, &node.halves[k]));
            let offset = f32x16::load_array_ref(simd, &node.middles[k]) - axis.dot(&self.middle);
            let (speed, lean) = (axis.dot(&self.direction), axis.dot(&self.normal));
            let pace = (speed.abs() + 1e-20).recip();
            let (passes, stays) =
                (offset * pace.copysign(speed), (half + axis.dot(&self.half).abs() + self.slack) * pace);
            (enters, leaves) = (enters.max(passes - stays), leaves.min(passes + stays));
            (aside, spread) = (aside + offset * lean, spread + half * lean.abs());
        }
        let sticks_out = (aside + spread).simd_gt(self.beyond[0]) | (spread - aside).simd_gt(self.beyond[1]);
        let facing = Vectors::load(simd, &node.axes[2]).dot(&self.direction);
        let may_face = (facing + f32x16::load_array_ref(simd, &node.spreads)).simd_ge(self.least_facing);
        (enters.simd_le(leaves) & aside.abs().simd_le(spread + self.slack) & sticks_out & may_face, enters)
    }
}
