//! Files and sorts numbers.

use std::sync::atomic::Ordering::Relaxed;

use super::arrays::{shared, unshared, zeroed};
use super::jobs::{BLOCK, Jobs};
use crate::lists::{Lists, to_starts};

/// The bits of a key that one pass of a radix sort takes. Their counts fit in a core's first cache.
const DIGIT_BITS: u32 = 12;

/// The place of each number in a permutation.
pub(crate) fn inverse(order: &[u32]) -> Vec<u32> {
    let places = shared(order.len(), |_| 0);
    order.chunks(BLOCK).enumerate().run_jobs(|(block, order)| {
        ((block * BLOCK) as u32..).zip(order).for_each(|(place, &item)| places[item as usize].store(place, Relaxed));
    });
    unshared(places)
}

/// Numbers filed in buckets, each of which is small enough to be worked on within a cache.
pub(crate) struct Buckets(Vec<Lists>);

impl Buckets {
    /// `file` puts what it will of each of so many items in `count` buckets. It sees each item twice.
    pub fn new(items: usize, count: usize, file: impl Fn(u32, &mut Lists) + Sync) -> Self {
        let jobs = (items / BLOCK).clamp(1, 2 * rayon::current_num_threads());
        let job = |job: usize| {
            let start = |job| (items as u64 * job as u64 / jobs as u64) as u32;
            Lists::filled(count, |lists| (start(job)..start(job + 1)).for_each(|item| file(item, lists)))
        };
        Self((0..jobs).map_jobs(job))
    }

    /// What `work` makes of each bucket's numbers, which are in the order of the items.
    pub fn map<T: Send>(&self, work: impl Fn(Vec<u32>) -> T + Sync) -> Vec<T> {
        self.0[0].keys().map_jobs(|bucket| work(self.parts(bucket).concat()))
    }

    /// What each job put in a bucket.
    fn parts(&self, bucket: u32) -> Vec<&[u32]> {
        self.0.iter().map(|job| job.of(bucket)).collect()
    }
}

/// The indices of keys that have so many bits, under 32, in their rising order. Equal keys keep theirs.
pub(crate) fn sorted_order(keys: &[u32], bits: u32) -> Vec<u32> {
    let leading = (keys.len() >> (DIGIT_BITS - 1)).max(1).ilog2().min(DIGIT_BITS).min(bits);
    let trailing = bits - leading;
    let buckets = Buckets::new(keys.len(), 1 << leading, |index, buckets| {
        buckets.put((keys[index as usize] >> trailing) as usize, index);
    });
    let mut order = zeroed(keys.len());
    let mut rest = order.as_mut_slice();
    let stretches = (0..1 << leading)
        .map(|bucket| buckets.parts(bucket))
        .flat_map(|parts| Some((rest.split_off_mut(..parts.iter().map(|part| part.len()).sum())?, parts)));
    stretches.run_jobs(|(stretch, parts)| {
        let entries =
            radix_sorted(parts.concat().iter().map(|&index| [keys[index as usize], index]).collect(), trailing);
        stretch.iter_mut().zip(entries).for_each(|(slot, [_, index])| *slot = index);
    });
    order
}

/// By so many of the last bits of the first number in each pair.
fn radix_sorted(mut entries: Vec<[u32; 2]>, bits: u32) -> Vec<[u32; 2]> {
    let passes = bits.div_ceil(entries.len().max(16).ilog2().min(DIGIT_BITS));
    let (width, mut sorted) = (bits.div_ceil(passes.max(1)), entries.clone());
    for pass in 0..passes {
        let digit = |&[key, _]: &[u32; 2]| (key >> (pass * width)) as usize & ((1 << width) - 1);
        let mut next = vec![0u32; 1 << width];
        entries.iter().for_each(|entry| next[digit(entry)] += 1);
        to_starts(&mut next);
        for entry in &entries {
            let slot = &mut next[digit(entry)];
            sorted[*slot as usize] = *entry;
            *slot += 1;
        }
        std::mem::swap(&mut entries, &mut sorted);
    }
    entries
}

#[test]
fn keys_are_sorted_stably() {
    let mut random = fastrand::Rng::with_seed(1);
    for (count, bits) in [(0, 0), (5, 0), (7, 30), (3000, 9), (100_000, 3), (100_000, 16), (100_000, 30)] {
        let keys: Vec<_> = (0..count).map(|_| random.u32(..1 << bits)).collect();
        let mut expected: Vec<_> = (0..count).collect();
        expected.sort_by_key(|&index| keys[index as usize]);
        assert_eq!(sorted_order(&keys, bits), expected, "{count} keys of {bits} bits");
        assert_eq!(inverse(&inverse(&expected)), expected);
    }
}
