//! Carries values from clusters back to their vertices, smoothly enough that ridges can be found in them.
//!
//! A vertex takes a mean over the connected clusters near it. One at distance d weighs (1 − (d / R)²)⁴ times its area.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use nalgebra::Vector3;

use super::clusters::Clusters;
use crate::lists::Lists;
use crate::simd::{Padded, gather};

/// R, in cells. With less, the grid would show as a ripple in the values' slope.
const REACH: f32 = 2.0;

/// Beyond this many cells a cluster weighs under a hundredth of what it can, and need not be found. Nearly all that are
/// nearer are neighbours of one within the second distance.
const FELT: f32 = 1.7;
const SEARCHED: f32 = 1.2;

/// A surface has some thirty clusters within reach. This bounds the work where one is crumpled.
const MOST_MET: usize = 256;

/// What one thread needs to find the clusters near another.
#[derive(Default)]
pub(super) struct Search {
    /// For each cluster, the last whose search met it, plus one.
    met_by: Vec<u32>,
    near: Vec<u32>,
}

impl Clusters {
    /// For one block of vertices, which starts at `first`. `values` has one for each cluster.
    pub fn interpolated<const N: usize>(
        &self,
        values: &[[f32; N]],
        first: usize,
        positions: &[Vector3<f32>],
        search: &mut Search,
    ) -> Vec<[f32; N]> {
        // A block's clusters are numbered in a row, from that of its first vertex.
        let (own, mut found) = (&self.of_vertex[first..][..positions.len()], vec![[0.0; N]; positions.len()]);
        let count = own.iter().max().map_or(0, |last| last + 1 - own[0]);
        let members = Lists::new(count as usize, own.iter().map(|cluster| cluster - own[0]).zip(0..));
        for (cluster, members) in (own[0]..).zip(members.all()) {
            let centre = self.positions[cluster as usize];
            let squares = members.iter().map(|&member| (positions[member as usize] - centre).norm_squared());
            let near = self.near(cluster, squares.fold(0.0, f32::max).sqrt(), search);
            dispatch!(Level::new(), simd => for members in members.chunks(8) {
                self.means(simd, values, near, positions, members, &mut found);
            });
        }
        found
    }

    /// The connected clusters that weigh on any vertex within `radius` of one.
    fn near<'a>(&self, cluster: u32, radius: f32, Search { met_by, near }: &'a mut Search) -> &'a [u32] {
        met_by.resize(self.positions.len(), 0);
        near.clear();
        let (centres, met_by) = (self.positions.as_slice(), met_by.as_mut_slice());
        let [felt, searched] = [FELT, SEARCHED].map(|cells| (cells * self.cell.side() + radius).powi(2));
        let (mut queue, mut next, mut end) = ([cluster; MOST_MET], 0, 1);
        met_by[cluster as usize] = cluster + 1;
        while let Some(&other) = queue[..end].get(next) {
            next += 1;
            let squared = (centres[other as usize] - centres[cluster as usize]).norm_squared();
            if squared < felt {
                near.push(other);
            }
            let chains = if squared < searched { self.rings.around(other) } else { &[] };
            for chain in chains {
                let Some(slots) = queue.get_mut(end..end + chain.len()) else { break };
                // Whether a neighbour is new follows no pattern, so there is no branch on it.
                let mut added = 0;
                for &further in chain {
                    slots[added] = further;
                    added += usize::from(std::mem::replace(&mut met_by[further as usize], cluster + 1) != cluster + 1);
                }
                end += added;
            }
        }
        near
    }

    /// Sets what is `found` for up to eight `members`, a lane for each.
    #[inline(always)]
    fn means<S: Simd, const N: usize>(
        &self,
        simd: S,
        values: &[[f32; N]],
        near: &[u32],
        positions: &[Vector3<f32>],
        members: &[u32],
        found: &mut [[f32; N]],
    ) {
        let (padded, side) = (Padded::new(positions), self.cell.side());
        let [x, y, z, _] = gather(
            simd,
            #[inline(always)]
            |lane| padded.get(members[lane.min(members.len() - 1)]),
        );
        let (zero, reach_squared) = (f32x8::splat(simd, 0.0), (REACH * side).powi(2));
        // The first is their own cluster, which stands in where none is within reach.
        let (mut sums, mut total) = ([zero; N], zero + 1e-20);
        sums.iter_mut().zip(&values[near[0] as usize]).for_each(|(sum, &value)| *sum = total * value);
        for &cluster in near {
            let centre = self.positions[cluster as usize];
            let (x, y, z) = (x - centre.x, y - centre.y, z - centre.z);
            let falloff = ((x * x + y * y + z * z) * (-1.0 / reach_squared) + 1.0).max(zero);
            // A vertex of a large triangle must not outweigh all that is near it.
            let share = (self.areas[cluster as usize] * (1.0 / (side * side))).min(2.0);
            let weight = (falloff * falloff) * (falloff * falloff) * share;
            total += weight;
            for (sum, &value) in sums.iter_mut().zip(&values[cluster as usize]) {
                *sum += weight * value;
            }
        }
        for (field, sum) in sums.into_iter().enumerate() {
            for (&member, mean) in members.iter().zip((sum / total).to_array()) {
                found[member as usize][field] = mean;
            }
        }
    }
}
