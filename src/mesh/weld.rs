//! Merging vertices that lie at exactly the same place.

use std::sync::atomic::Ordering::Relaxed;

use nalgebra::Vector3;

use super::indexed::Mesh;
use super::indices::{NONE, renumber};
use crate::parallel::{BLOCK, Jobs, shared, tabulated};

impl Mesh {
    /// Merges the vertices whose positions are equal. The first of each set stays, and no triangle is dropped.
    pub(crate) fn welded(mut self) -> Mesh {
        let numbers = first_equal(self.positions.len(), |v| Some(bits(self.positions[v])));
        self.merge_vertices(&numbers);
        self
    }

    /// The same, but no part is joined to another.
    pub(super) fn welded_within_parts(mut self) -> Mesh {
        let numbers = self.first_equal_within_parts(|_| true);
        self.merge_vertices(&numbers);
        self
    }

    /// For each vertex that `may_weld`, the first such at its place in its part.
    pub(super) fn first_equal_within_parts(&self, may_weld: impl Fn(usize) -> bool + Sync) -> Vec<u32> {
        let mut parts = vec![0; if self.contents.names_parts() { self.positions.len() } else { 0 }];
        if !parts.is_empty() {
            for (triangle, label) in self.triangles.iter().zip(&self.labels.0) {
                triangle.iter().for_each(|&vertex| parts[vertex as usize] = label.part);
            }
        }
        let key = |v: usize| bits(self.positions[v]).map(|bits| bits | u64::from(*parts.get(v).unwrap_or(&0)) << 32);
        first_equal(self.positions.len(), |v| may_weld(v).then(|| key(v)))
    }

    /// Replaces each vertex `v` by `numbers[v]`, and returns how many vertices that removed.
    pub(super) fn merge_vertices(&mut self, numbers: &[u32]) -> usize {
        let merged = (0..).zip(numbers).filter(|&(vertex, &number)| vertex != number).count();
        if merged > 0 {
            self.known_adjacency = None;
            renumber(&mut self.triangles, numbers);
            self.renumber_creases(numbers);
            self.drop_unused_vertices();
        }
        merged
    }
}

/// A key that is equal for equal points. Adding zero turns −0 into 0.
pub(super) fn bits(point: Vector3<f32>) -> [u64; 3] {
    [point.x, point.y, point.z].map(|x| u64::from((x + 0.0).to_bits()))
}

pub(super) fn hash(key: [u64; 3]) -> u64 {
    key.iter().fold(0x9e37_79b9_7f4a_7c15, |state, part| {
        let product = u128::from(state ^ part) * 0xd6e8_feb8_6659_fd93;
        product as u64 ^ (product >> 64) as u64
    })
}

/// For each of `count` items, the first item with an equal key. An item with no key equals only itself.
///
/// All threads fill one hash table. Each slot ends up holding the lowest item with its key, whoever came first.
pub(crate) fn first_equal(count: usize, key_of: impl Fn(usize) -> Option<[u64; 3]> + Sync) -> Vec<u32> {
    let table = shared(count + count / 2 + 1, |_| NONE);
    let insert = |item: usize| {
        let Some(key) = key_of(item) else { return NONE };
        let mut slot = (((hash(key) >> 32) * table.len() as u64) >> 32) as usize;
        loop {
            let holder = match table[slot].load(Relaxed) {
                NONE => table[slot].compare_exchange(NONE, item as u32, Relaxed, Relaxed).err(),
                holder => Some(holder),
            };
            match holder {
                Some(holder) if key_of(holder as usize) != Some(key) => slot = (slot + 1) % table.len(),
                Some(holder) if holder > item as u32 => {
                    table[slot].fetch_min(item as u32, Relaxed);
                    return slot as u32;
                }
                _ => return slot as u32,
            }
        }
    };
    let mut firsts = tabulated(count, insert);
    firsts.chunks_mut(BLOCK).enumerate().run_jobs(|(block, slots)| {
        for (item, slot) in ((block * BLOCK) as u32..).zip(slots) {
            *slot = table.get(*slot as usize).map_or(item, |holder| holder.load(Relaxed));
        }
    });
    firsts
}
