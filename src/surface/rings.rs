//! The ring of edges opposite each vertex, as chains of a fixed length that can be walked without a branch.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use super::vertex_sums::{BLOCK_VERTICES, VertexSums};
use crate::mesh::NONE;
use crate::parallel::Jobs;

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
        let blocks = sums.blocks.iter().enumerate().map_jobs(block);
        Self { all_closed: blocks.iter().all(|block| !block.closed.contains(&false)), blocks }
    }

    #[inline(always)]
    pub fn around(&self, vertex: u32) -> &[Chain] {
        let (block, offset) = (&self.blocks[vertex as usize / BLOCK_VERTICES], vertex as usize % BLOCK_VERTICES);
        &block.chains[block.starts[offset] as usize..block.starts[offset + 1] as usize]
    }

    /// The same for each vertex from `first` to the end of its block.
    #[inline(always)]
    pub(super) fn starting_at(&self, first: usize) -> impl Iterator<Item = &[Chain]> {
        let Block { starts, chains, .. } = &self.blocks[first / BLOCK_VERTICES];
        let (starts, chains) = (&starts[first % BLOCK_VERTICES..], chains.as_slice());
        starts.iter().zip(&starts[1..]).map(|(&start, &end)| &chains[start as usize..end as usize])
    }

    /// False on a rim or a cut.
    pub fn is_closed(&self, vertex: u32) -> bool {
        self.blocks[vertex as usize / BLOCK_VERTICES].closed[vertex as usize % BLOCK_VERTICES]
    }

    pub fn all_closed(&self) -> bool {
        self.all_closed
    }
}

/// The first few edges around each of eight vertices, a lane for each.
#[derive(Clone, Copy)]
struct Slots {
    froms: [[u32; 8]; CHAIN - 1],
    tos: [[u32; 8]; CHAIN - 1],
}

impl Block {
    #[inline(always)]
    fn new<S: Simd>(simd: S, first: usize, count: usize, touching: &[u32], triangles: &[[u32; 3]]) -> Self {
        let empty = Slots { froms: [[NONE; 8]; CHAIN - 1], tos: [[NONE; 8]; CHAIN - 1] };
        let (mut groups, mut filled) = (vec![empty; count.div_ceil(8)], vec![0u8; count]);
        // The rest of a large ring become chains of one edge.
        let mut spilled = Vec::new();
        for &index in touching {
            let [a, b, c] = triangles[index as usize];
            for (vertex, from, to) in [(a, b, c), (b, c, a), (c, a, b)] {
                let offset = (vertex as usize).wrapping_sub(first);
                match filled.get_mut(offset) {
                    Some(filled) if usize::from(*filled) < CHAIN - 1 => {
                        let (slots, slot, lane) = (&mut groups[offset / 8], usize::from(*filled), offset % 8);
                        *filled += 1;
                        (slots.froms[slot][lane], slots.tos[slot][lane]) = (from, to);
                    }
                    Some(_) => spilled.push((offset, from, to)),
                    None => {}
                }
            }
        }
        spilled.sort_by_key(|&(offset, ..)| offset);
        let mut spilled = spilled.into_iter().peekable();

        let (mut starts, mut closed, mut rounds) = (vec![0; count + 1], vec![false; count], Vec::new());
        let mut chains = Vec::with_capacity(count + count / 32 + spilled.len());
        for (group, slots) in groups.iter_mut().enumerate() {
            // In a closed ring each neighbour starts one edge and ends another.
            let mut balances = u32x8::splat(simd, 0);
            for (froms, tos) in slots.froms.iter().zip(&slots.tos) {
                balances += u32x8::load_array_ref(simd, froms) - u32x8::load_array_ref(simd, tos);
            }
            rounds.clear();
            while let Some(round) = slots.take_chains(simd) {
                rounds.push(round);
            }
            for (lane, offset) in (0..8).zip(8 * group..count) {
                for [a, b, c, d, e, f, g, h] in rounds.iter().take_while(|round| round[0][lane] != NONE) {
                    chains.push([a[lane], b[lane], c[lane], d[lane], e[lane], f[lane], g[lane], h[lane]]);
                }
                let mut balance = balances[lane];
                while let Some((_, from, to)) = spilled.next_if(|&(owner, ..)| owner == offset) {
                    chains.push([from, to, to, to, to, to, to, to]);
                    balance = balance.wrapping_add(from.wrapping_sub(to));
                }
                (starts[offset + 1], closed[offset]) = (chains.len() as u32, balance == 0);
            }
        }
        chains.shrink_to(chains.len() + count / 8);
        Self { starts, chains, closed }
    }
}

impl Slots {
    /// Joins edges end to start into a chain in each lane, which is of [`NONE`] where none are left.
    #[inline(always)]
    fn take_chains<S: Simd>(&mut self, simd: S) -> Option<[[u32; 8]; CHAIN]> {
        let none = u32x8::splat(simd, NONE);
        let (mut froms, mut last) = ([none; CHAIN - 1], none);
        for (from, own) in froms.iter_mut().zip(&self.froms).rev() {
            *from = u32x8::load_array_ref(simd, own);
            last = from.simd_eq(none).select(last, *from);
        }
        let has_edges = last.simd_ne(none);
        if has_edges.all_false() {
            return None;
        }
        let mut chains = [last.to_array(); CHAIN];
        for place in &mut chains[1..] {
            let (end, mut seeking) = (last, has_edges);
            for (from, to) in froms.iter_mut().zip(&self.tos) {
                let continues = seeking & from.simd_eq(end);
                (last, *from) =
                    (continues.select(u32x8::load_array_ref(simd, to), last), continues.select(none, *from));
                seeking ^= continues;
            }
            *place = last.to_array();
        }
        self.froms.iter_mut().zip(&froms).for_each(|(own, from)| *own = from.to_array());
        Some(chains)
    }
}
