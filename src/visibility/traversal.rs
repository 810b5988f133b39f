//! Finds the triangles that may meet a beam, the nearest first.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use nalgebra::Vector3;

use crate::simd::{Vectors, lanes_of};
use crate::surface::bvh::{Bvh, Child, Contents};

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

/// The children that are still to be visited, with the nearest last. It can serve beam after beam.
#[derive(Default)]
pub(super) struct Traversal(Vec<(f32, Child)>);

impl Traversal {
    /// A leaf that is `likely` to matter is given first.
    #[inline(always)]
    pub fn start(&mut self, likely: Option<Child>) {
        self.0.clear();
        self.0.push((f32::MIN, Child::ROOT));
        self.0.extend(likely.map(|leaf| (f32::MIN, leaf)));
    }

    /// The triangles of the next leaf. The beam may shrink from call to call.
    #[inline(always)]
    pub fn next_leaf<S: Simd>(&mut self, simd: S, bvh: &Bvh, beam: &Beam) -> Option<Range<usize>> {
        loop {
            let (entry, child) = self.0.pop()?;
            let node = match child.contents() {
                _ if entry > beam.reach[1] => continue,
                Contents::Triangles(triangles) => return Some(triangles),
                Contents::Node(index) => &bvh.nodes[index],
            };
            let (mut enters, mut leaves) = (f32x16::splat(simd, beam.reach[0]), f32x16::splat(simd, beam.reach[1]));
            // How far the middle of each box lies off the beam's plane, and how far its corners lie from there.
            let (mut aside, mut spread) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
            for k in 0..3 {
                let (axis, half) = (Vectors::load(simd, &node.axes[k]), f32x16::load_array_ref(simd, &node.halves[k]));
                let offset = f32x16::load_array_ref(simd, &node.middles[k]) - axis.dot(&beam.middle);
                let (speed, lean) = (axis.dot(&beam.direction), axis.dot(&beam.normal));
                let pace = (speed.abs() + 1e-20).recip();
                let (passes, stays) =
                    (offset * pace.copysign(speed), (half + axis.dot(&beam.half).abs() + beam.slack) * pace);
                (enters, leaves) = (enters.max(passes - stays), leaves.min(passes + stays));
                (aside, spread) = (aside + offset * lean, spread + half * lean.abs());
            }
            let sticks_out = (aside + spread).simd_gt(beam.beyond[0]) | (spread - aside).simd_gt(beam.beyond[1]);
            let facing = Vectors::load(simd, &node.axes[2]).dot(&beam.direction);
            let may_face = (facing + f32x16::load_array_ref(simd, &node.spreads)).simd_ge(beam.least_facing);
            for lane in
                lanes_of(enters.simd_le(leaves) & aside.abs().simd_le(spread + beam.slack) & sticks_out & may_face)
            {
                self.0.push((enters[lane], node.child(lane)));
                let mut place = self.0.len() - 1;
                while place > 0 && self.0[place - 1].0 < self.0[place].0 {
                    self.0.swap(place - 1, place);
                    place -= 1;
                }
            }
        }
    }
}
