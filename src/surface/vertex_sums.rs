//! Sums per-corner values at the vertices, on all cores and always in the same order.
//!
//! Vertices fall into fixed blocks, and each block visits every triangle that touches it. The few triangles on a
//! block's border are visited twice, which costs less than storing or locking anything.

use nalgebra::{SVector, Vector3};
use rayon::prelude::*;

use crate::simd::vectorised;

pub(super) const BLOCK_VERTICES: usize = 4096;

/// The triangles in a vectorised batch. [`Lanes`] holds one number for each.
const LANES: usize = 32;
type Lanes = [f32; LANES];

pub(super) struct VertexSums {
    /// The triangles that touch each block.
    pub blocks: Vec<Vec<u32>>,
    pub vertex_count: usize,
}

impl VertexSums {
    pub fn new(triangles: &[[u32; 3]], vertex_count: usize) -> Self {
        let mut blocks = vec![Vec::new(); vertex_count.div_ceil(BLOCK_VERTICES)];
        for (index, triangle) in (0..).zip(triangles) {
            let [a, b, c] = triangle.map(|vertex| vertex as usize / BLOCK_VERTICES);
            blocks[a].push(index);
            if b != a {
                blocks[b].push(index);
            }
            if c != a && c != b {
                blocks[c].push(index);
            }
        }
        blocks.iter_mut().for_each(Vec::shrink_to_fit);
        Self { blocks, vertex_count }
    }

    /// Adds up what `corners` gives each corner of each triangle that it accepts, and hands each vertex's sum to
    /// `finish`. `corners` sees the `inputs` of the three vertices. It is vectorised across triangles, so it must have
    /// no branch and be inlined.
    pub fn sum<const IN: usize, const SUM: usize, Out: bytemuck::Pod + Send>(
        &self,
        triangles: &[[u32; 3]],
        inputs: impl Fn(usize) -> [Vector3<f32>; IN] + Sync,
        corners: impl Fn([[Vector3<f32>; 3]; IN]) -> (bool, [SVector<f32, SUM>; 3]) + Sync,
        finish: impl Fn(usize, SVector<f32, SUM>) -> Out + Sync,
    ) -> Vec<Out> {
        let mut results: Vec<Out> = bytemuck::zeroed_vec(self.vertex_count);
        results.par_chunks_mut(BLOCK_VERTICES).zip(&self.blocks).enumerate().for_each(
            |(block, (results, touching))| {
                let first = block * BLOCK_VERTICES;
                // The last sum takes what belongs to other blocks.
                let mut sums = vec![SVector::<f32, SUM>::zeros(); BLOCK_VERTICES + 1];
                let (mut gathered, mut values) = ([[[[0.0; LANES]; 3]; 3]; IN], [[[0.0; LANES]; SUM]; 3]);
                for batch in touching.chunks(LANES) {
                    for (lane, &index) in batch.iter().enumerate().take(LANES) {
                        for (corner, &vertex) in triangles[index as usize].iter().enumerate() {
                            for (gathered, input) in gathered.iter_mut().zip(&inputs(vertex as usize)) {
                                let [x, y, z] = &mut gathered[corner];
                                (x[lane], y[lane], z[lane]) = (input.x, input.y, input.z);
                            }
                        }
                    }
                    vectorised!(across_lanes(&gathered, &mut values, &corners));
                    for (lane, &index) in batch.iter().enumerate().take(LANES) {
                        for (values, &vertex) in values.iter().zip(&triangles[index as usize]) {
                            let sum = &mut sums[(vertex as usize).wrapping_sub(first).min(BLOCK_VERTICES)].data.0[0];
                            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value[lane]);
                        }
                    }
                }
                for (offset, (result, sum)) in results.iter_mut().zip(sums).enumerate() {
                    *result = finish(first + offset, sum);
                }
            },
        );
        results
    }
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "plain counted loops are what the compiler unrolls and vectorises")]
fn across_lanes<const IN: usize, const SUM: usize, Corners>(
    gathered: &[[[Lanes; 3]; 3]; IN],
    values: &mut [[Lanes; SUM]; 3],
    corners: &Corners,
) where
    Corners: Fn([[Vector3<f32>; 3]; IN]) -> (bool, [SVector<f32, SUM>; 3]),
{
    for lane in 0..LANES {
        let mut inputs = [[Vector3::new(0.0, 0.0, 0.0); 3]; IN];
        for input in 0..IN {
            for corner in 0..3 {
                let [x, y, z] = &gathered[input][corner];
                inputs[input][corner] = Vector3::new(x[lane], y[lane], z[lane]);
            }
        }
        let (accepted, sums) = corners(inputs);
        for corner in 0..3 {
            for entry in 0..SUM {
                values[corner][entry][lane] = if accepted { sums[corner].data.0[0][entry] } else { 0.0 };
            }
        }
    }
}
