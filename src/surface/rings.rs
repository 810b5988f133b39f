//! The ring of edges opposite each vertex.

use rayon::prelude::*;

use super::vertex_sums::{BLOCK_VERTICES, VertexSums};

pub(crate) struct Rings {
    blocks: Vec<Block>,
    all_closed: bool,
}

struct Block {
    starts: Vec<u32>,
    edges: Vec<[u32; 2]>,
}

impl Rings {
    pub(super) fn new(sums: &VertexSums, triangles: &[[u32; 3]]) -> Self {
        let block = |(block, touching): (usize, &Vec<u32>)| Block::new(block * BLOCK_VERTICES, touching, triangles);
        let mut rings = Self { blocks: sums.blocks.par_iter().enumerate().map(block).collect(), all_closed: false };
        rings.all_closed = (0..sums.vertex_count as u32).into_par_iter().all(|vertex| rings.is_closed(vertex));
        rings
    }

    /// One edge for each triangle at the vertex, counter-clockwise, in no particular order.
    #[inline]
    pub fn around(&self, vertex: u32) -> &[[u32; 2]] {
        let (block, offset) = (&self.blocks[vertex as usize / BLOCK_VERTICES], vertex as usize % BLOCK_VERTICES);
        &block.edges[block.starts[offset] as usize..block.starts[offset + 1] as usize]
    }

    /// In a closed ring each neighbour starts one edge and ends another. On a rim or a cut it does not.
    pub fn is_closed(&self, vertex: u32) -> bool {
        self.around(vertex).iter().map(|&[from, to]| i64::from(from) - i64::from(to)).sum::<i64>() == 0
    }

    pub fn all_closed(&self) -> bool {
        self.all_closed
    }
}

impl Block {
    fn new(first: usize, touching: &[u32], triangles: &[[u32; 3]]) -> Self {
        fn each_corner(first: usize, touching: &[u32], triangles: &[[u32; 3]], mut visit: impl FnMut(usize, [u32; 2])) {
            for &index in touching {
                let [a, b, c] = triangles[index as usize];
                for (vertex, opposite) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
                    let offset = (vertex as usize).wrapping_sub(first);
                    if offset < BLOCK_VERTICES {
                        visit(offset, opposite);
                    }
                }
            }
        }
        // Each entry starts as its ring's end, and counts down to its start as the ring fills.
        let mut starts = vec![0; BLOCK_VERTICES + 1];
        each_corner(first, touching, triangles, |offset, _| starts[offset] += 1);
        let total = starts.iter_mut().fold(0, |before, count| {
            *count += before;
            *count
        });
        let mut edges = vec![[0; 2]; total as usize];
        each_corner(first, touching, triangles, |offset, opposite| {
            starts[offset] -= 1;
            edges[starts[offset] as usize] = opposite;
        });
        Self { starts, edges }
    }
}
