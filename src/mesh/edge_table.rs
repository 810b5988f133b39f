//! A set of edges, in which one is found from its two vertices.

use rayon::prelude::*;

use super::indices::ordered;
use crate::lists::to_starts;
use crate::parallel::{BLOCK, Jobs};

pub(crate) struct EdgeTable {
    /// Each once, in rising order, with its lower vertex in the upper half.
    keys: Vec<u64>,
    /// The edges whose lower vertex is v start at `starts[v]`.
    starts: Vec<u32>,
}

fn key(edge: [u32; 2]) -> u64 {
    let [low, high] = ordered(edge);
    u64::from(low) << 32 | u64::from(high)
}

impl EdgeTable {
    /// The edges may run either way, and may repeat.
    pub fn new(edges: &[[u32; 2]]) -> Self {
        let mut keys: Vec<_> = edges.iter().copied().map(key).collect();
        keys.par_sort_unstable();
        keys.dedup();
        let mut starts = vec![0; keys.last().map_or(0, |last| (last >> 32) as usize + 2)];
        keys.iter().for_each(|key| starts[(key >> 32) as usize] += 1);
        to_starts(&mut starts);
        Self { keys, starts }
    }

    /// In rising order, each with its lower vertex first.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = [u32; 2]> {
        self.keys.iter().map(|&key| [(key >> 32) as u32, key as u32])
    }

    /// An edge's place among those.
    #[inline]
    pub fn place(&self, edge: [u32; 2]) -> Option<usize> {
        let &[start, end] = self.starts.get(ordered(edge)[0] as usize..)?.first_chunk()?;
        Some(start as usize + self.keys[start as usize..end as usize].binary_search(&key(edge)).ok()?)
    }

    /// The half-edges that lie on them, in rising order. `name` gives what the table calls a vertex.
    pub fn half_edges(&self, triangles: &[[u32; 3]], name: impl Fn(u32) -> u32 + Sync) -> Vec<u32> {
        let block = |(block, triangles): (usize, &[[u32; 3]])| {
            let mut found = Vec::new();
            for (first, &[a, b, c]) in ((3 * BLOCK * block) as u32..).step_by(3).zip(triangles) {
                let [a, b, c] = [name(a), name(b), name(c)];
                for (k, edge) in [(0, [a, b]), (1, [b, c]), (2, [c, a])] {
                    if self.place(edge).is_some() {
                        found.push(first + k);
                    }
                }
            }
            found
        };
        let searched = if self.keys.is_empty() { &[] } else { triangles };
        searched.chunks(BLOCK).enumerate().flat_map_jobs(block)
    }
}

#[test]
fn an_edge_is_found_from_either_end() {
    let table = EdgeTable::new(&[[2, 1], [0, 3], [1, 2]]);
    assert_eq!(
        [[3, 0], [1, 2], [0, 1], [2, 3], [8, 9]].map(|edge| table.place(edge)),
        [Some(0), Some(1), None, None, None]
    );
    assert_eq!(table.half_edges(&[[0, 1, 2], [2, 1, 3]], |vertex| vertex), [1, 3]);
}
