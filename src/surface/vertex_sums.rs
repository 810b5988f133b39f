//! Sums per-corner values at the vertices, on all cores and always in the same order.
//!
//! Vertices fall into fixed blocks, and each block visits every triangle that touches it. The few triangles on a
//! block's border are visited twice, which costs less than storing or locking anything.

use std::ops::AddAssign;

use rayon::prelude::*;

pub(super) const BLOCK_VERTICES: usize = 4096;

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

    /// Adds up what `corners` gives each corner of each triangle, and hands each vertex's sum to `finish`.
    pub fn sum<Sum, Out>(
        &self,
        triangles: &[[u32; 3]],
        corners: impl Fn([u32; 3]) -> Option<[Sum; 3]> + Sync,
        finish: impl Fn(usize, Sum) -> Out + Sync,
    ) -> Vec<Out>
    where
        Sum: bytemuck::Pod + AddAssign,
        Out: bytemuck::Pod + Send,
    {
        let mut results: Vec<Out> = bytemuck::zeroed_vec(self.vertex_count);
        results.par_chunks_mut(BLOCK_VERTICES).zip(&self.blocks).enumerate().for_each(
            |(block, (results, touching))| {
                let first = block * BLOCK_VERTICES;
                let mut sums: Vec<Sum> = bytemuck::zeroed_vec(results.len());
                for &index in touching {
                    let triangle = triangles[index as usize];
                    let Some(values) = corners(triangle) else { continue };
                    for corner in 0..3 {
                        if let Some(sum) = sums.get_mut((triangle[corner] as usize).wrapping_sub(first)) {
                            *sum += values[corner];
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
