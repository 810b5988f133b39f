//! Sums per-corner values at the vertices, on all cores and always in the same order.
//!
//! Vertices fall into fixed blocks, and each block visits every triangle that touches it. The few triangles on a
//! block's border are visited twice, which costs less than storing or locking anything.

use nalgebra::{SVector, Vector3};

use crate::parallel::{Buckets, Jobs, zeroed};
use crate::simd::{gather_corners, vectorised};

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
        let buckets = Buckets::new(triangles.len(), vertex_count.div_ceil(BLOCK_VERTICES), |index, blocks| {
            let [a, b, c] = triangles[index as usize].map(|vertex| vertex as usize / BLOCK_VERTICES);
            blocks.put(a, index);
            if b != a {
                blocks.put(b, index);
            }
            if c != a && c != b {
                blocks.put(c, index);
            }
        });
        Self { blocks: buckets.map(|touching| touching), vertex_count }
    }

    /// Adds up what `corners` gives each corner of each triangle that it accepts. It sees the `inputs` of the three
    /// vertices. `finish` makes a vertex's result of its sum and its inputs. Both are vectorised, so they must have
    /// no branch and be inlined.
    pub fn sum<const IN: usize, const SUM: usize, Out: bytemuck::Pod + Send>(
        &self,
        triangles: &[[u32; 3]],
        inputs: [&[Vector3<f32>]; IN],
        corners: impl Fn([[Vector3<f32>; 3]; IN]) -> (bool, [SVector<f32, SUM>; 3]) + Sync,
        finish: impl Fn(SVector<f32, SUM>, [Vector3<f32>; IN]) -> Out + Sync,
    ) -> Vec<Out> {
        let mut results: Vec<Out> = zeroed(self.vertex_count);
        results.chunks_mut(BLOCK_VERTICES).zip(&self.blocks).enumerate().run_jobs(|(block, (results, touching))| {
            let first = block * BLOCK_VERTICES;
            // The last sum takes what belongs to other blocks.
            let mut sums = vec![SVector::<f32, SUM>::zeros(); results.len() + 1];
            let (mut gathered, mut values) = ([[[[0.0; LANES]; 3]; 3]; IN], [[[0.0; LANES]; SUM]; 3]);
            for indices in touching.chunks(LANES) {
                let mut batch = [[0; 3]; LANES];
                batch.iter_mut().zip(indices).for_each(|(own, &index)| *own = triangles[index as usize]);
                let batch = &batch[..indices.len()];
                gathered.iter_mut().zip(inputs).for_each(|(gathered, input)| gather_corners(input, batch, gathered));
                vectorised!(across_lanes(&gathered, &mut values, &corners));
                for (lane, triangle) in batch.iter().enumerate() {
                    for (values, &vertex) in values.iter().zip(triangle) {
                        let sum = &mut sums[(vertex as usize).wrapping_sub(first).min(results.len())].data.0[0];
                        sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value[lane]);
                    }
                }
            }
            vectorised!(finish_all(&sums, &inputs, first, results, &finish));
        });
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

#[inline(always)]
fn finish_all<const IN: usize, const SUM: usize, Out>(
    sums: &[SVector<f32, SUM>],
    inputs: &[&[Vector3<f32>]; IN],
    first: usize,
    results: &mut [Out],
    finish: &impl Fn(SVector<f32, SUM>, [Vector3<f32>; IN]) -> Out,
) {
    let (count, mut inputs) = (results.len(), *inputs);
    inputs.iter_mut().for_each(|input| *input = &input[first..][..count]);
    for (offset, &sum) in sums[..count].iter().enumerate() {
        let mut own = [Vector3::new(0.0, 0.0, 0.0); IN];
        own.iter_mut().zip(&inputs).for_each(|(own, input)| *own = input[offset]);
        results[offset] = finish(sum, own);
    }
}
