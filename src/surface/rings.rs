//! The ring of edges opposite each vertex, as chains of a fixed length that can be walked without a branch.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use rayon::prelude::*;

use super::vertex_sums::{BLOCK_VERTICES, VertexSums};

/// The neighbours in a chain: enough for the closed ring of a vertex with seven triangles.
const CHAIN: usize = 8;

pub(crate) struct Rings {
    blocks: Vec<Block>,
    all_closed: bool,
}

struct Block {
    starts: Vec<u32>,
    chains: Vec<Chain>,
    closed: Vec<bool>,
}

/// Consecutive neighbours, counter-clockwise: each with the next is an edge of the ring. The last one repeats to fill
/// the array. Most rings are one chain.
pub(crate) type Chain = [u32; CHAIN];

impl Rings {
    pub(super) fn new(sums: &VertexSums, triangles: &[[u32; 3]]) -> Self {
        let block = |(block, touching): (usize, &Vec<u32>)| {
            let first = block * BLOCK_VERTICES;
            let count = BLOCK_VERTICES.min(sums.vertex_count - first);
            dispatch!(Level::new(), simd => Block::new(simd, first, count, touching, triangles))
        };
        let blocks: Vec<_> = sums.blocks.par_iter().enumerate().map(block).collect();
        Self { all_closed: blocks.iter().all(|block| !block.closed.contains(&false)), blocks }
    }

    #[inline(always)]
    pub fn around(&self, vertex: u32) -> &[Chain] {
        let (block, offset) = (&self.blocks[vertex as usize / BLOCK_VERTICES], vertex as usize % BLOCK_VERTICES);
        &block.chains[block.starts[offset] as usize..block.starts[offset + 1] as usize]
    }

    /// False on a rim or a cut.
    pub fn is_closed(&self, vertex: u32) -> bool {
        self.blocks[vertex as usize / BLOCK_VERTICES].closed[vertex as usize % BLOCK_VERTICES]
    }

    pub fn all_closed(&self) -> bool {
        self.all_closed
    }
}

impl Block {
    #[inline(always)]
    fn new<S: Simd>(simd: S, first: usize, count: usize, touching: &[u32], triangles: &[[u32; 3]]) -> Self {
        // Each vertex's first few edges have slots of their own; the rest of a large ring become chains of one edge.
        let (mut slots, mut filled) = (vec![[[u32::MAX; CHAIN]; 2]; count], vec![0u8; count]);
        let mut spilled = Vec::new();
        for &index in touching {
            let [a, b, c] = triangles[index as usize];
            for (vertex, from, to) in [(a, b, c), (b, c, a), (c, a, b)] {
                let offset = (vertex as usize).wrapping_sub(first);
                match filled.get_mut(offset) {
                    Some(filled) if usize::from(*filled) < CHAIN - 1 => {
                        let slot = usize::from(*filled);
                        *filled += 1;
                        (slots[offset][0][slot], slots[offset][1][slot]) = (from, to);
                    }
                    Some(_) => spilled.push((offset, from, to)),
                    None => {}
                }
            }
        }
        spilled.sort_by_key(|&(offset, ..)| offset);
        let mut spilled = spilled.into_iter().peekable();

        let mut block = Self { starts: vec![0], chains: Vec::with_capacity(count + count / 8), closed: Vec::new() };
        for (offset, ([froms, tos], filled)) in slots.iter().zip(filled).enumerate() {
            link(simd, froms, tos, filled, &mut block.chains);
            // In a closed ring each neighbour starts one edge and ends another.
            let mut balance =
                froms.iter().zip(tos).fold(0u32, |sum, (from, to)| sum.wrapping_add(from.wrapping_sub(*to)));
            while let Some((_, from, to)) = spilled.next_if(|&(owner, ..)| owner == offset) {
                block.chains.push(std::array::from_fn(|place| if place == 0 { from } else { to }));
                balance = balance.wrapping_add(from.wrapping_sub(to));
            }
            block.starts.push(block.chains.len() as u32);
            block.closed.push(balance == 0);
        }
        block.chains.shrink_to_fit();
        block
    }
}

/// Joins the first `count` edges end to start.
#[inline(always)]
fn link<S: Simd>(simd: S, froms: &Chain, tos: &Chain, count: u8, chains: &mut Vec<Chain>) {
    let (mut unused, starts) = ((1u32 << count) - 1, u32x8::from_slice(simd, froms));
    while unused != 0 {
        let mut chain = [froms[unused.trailing_zeros() as usize]; CHAIN];
        for place in 1..CHAIN {
            let last = chain[place - 1];
            let continuing = unused & starts.simd_eq(last).to_bitmask() as u32;
            let to = tos[continuing.trailing_zeros() as usize % CHAIN];
            chain[place] = std::hint::select_unpredictable(continuing != 0, to, last);
            unused ^= continuing.isolate_lowest_one();
        }
        chains.push(chain);
    }
}
