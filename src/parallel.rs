//! Fills, files and sorts large arrays on all cores. No result depends on their number.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use rayon::prelude::*;

/// Items in one parallel job. Sums are taken block by block, so they do not depend on the thread count.
pub(crate) const BLOCK: usize = 1 << 14;

/// The items of a run, and the fewest runs that are worth another thread.
pub(crate) const RUN: usize = 128;
const LEAST_RUNS: usize = 8;

/// The bits of a key that one pass of a radix sort takes. Their counts fit in a core's first cache.
const DIGIT_BITS: u32 = 12;

/// An array whose items `fill` sets, a run at a time. It is told where the run starts.
///
/// Unlike a parallel iterator's, the loop over a run can be inlined and vectorised, and is quick to compile.
pub(crate) fn in_runs<T: Zeroable + Copy + Send>(count: usize, fill: &(dyn Fn(usize, &mut [T]) + Sync)) -> Vec<T> {
    let run = |index: usize| {
        let mut run = [T::zeroed(); RUN];
        fill(index * RUN, &mut run[..RUN.min(count - index * RUN)]);
        run
    };
    let mut runs = Vec::new();
    (0..count.div_ceil(RUN)).into_par_iter().with_min_len(LEAST_RUNS).map(run).collect_into_vec(&mut runs);
    let mut items = runs.into_flattened();
    items.truncate(count);
    items
}

/// The `value` of each index.
pub(crate) fn tabulated<T: Zeroable + Copy + Send>(count: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
    in_runs(count, &|first, run| (first..).zip(run).for_each(|(index, item)| *item = value(index)))
}

/// The `value` of each item.
pub(crate) fn mapped<S: Sync, T: Zeroable + Copy + Send>(items: &[S], value: impl Fn(&S) -> T + Sync) -> Vec<T> {
    in_runs(items.len(), &|first, run| run.iter_mut().zip(&items[first..]).for_each(|(own, item)| *own = value(item)))
}

/// One thread would take as long to clear an array as all take to work on it.
pub(crate) fn zeroed<T: Zeroable + Copy + Send>(count: usize) -> Vec<T> {
    in_runs(count, &|_, _| {})
}

/// Numbers that any thread may set.
pub(crate) fn shared(count: usize, value: impl Fn(u32) -> u32 + Sync) -> Vec<AtomicU32> {
    tabulated(count, |index| value(index as u32)).into_iter().map(AtomicU32::new).collect()
}

pub(crate) fn unshared(numbers: Vec<AtomicU32>) -> Vec<u32> {
    numbers.into_iter().map(AtomicU32::into_inner).collect()
}

/// The place of each number in a permutation.
pub(crate) fn inverse(order: &[u32]) -> Vec<u32> {
    let places = shared(order.len(), |_| 0);
    order.par_chunks(BLOCK).enumerate().for_each(|(block, order)| {
        ((block * BLOCK) as u32..).zip(order).for_each(|(place, &item)| places[item as usize].store(place, Relaxed));
    });
    unshared(places)
}

/// Numbers filed in buckets, each of which is small enough to be worked on within a cache.
pub(crate) struct Buckets(Vec<Filing>);

/// One job's numbers, bucket after bucket.
pub(crate) struct Filing {
    ends: Vec<u32>,
    /// Empty while they are counted.
    numbers: Vec<u32>,
}

impl Filing {
    #[inline(always)]
    pub fn put(&mut self, bucket: usize, number: u32) {
        let place = self.ends[bucket];
        self.ends[bucket] = place + 1;
        if let Some(slot) = self.numbers.get_mut(place as usize) {
            *slot = number;
        }
    }

    fn bucket(&self, bucket: usize) -> &[u32] {
        &self.numbers[bucket.checked_sub(1).map_or(0, |last| self.ends[last] as usize)..self.ends[bucket] as usize]
    }
}

impl Buckets {
    /// `file` puts what it will of each of so many items in `count` buckets. It sees each item twice.
    pub fn new(items: usize, count: usize, file: impl Fn(u32, &mut Filing) + Sync) -> Self {
        let jobs = (items / BLOCK).clamp(1, 2 * rayon::current_num_threads());
        let job = |job: usize| {
            let start = |job| (items as u64 * job as u64 / jobs as u64) as u32;
            let mut filing = Filing { ends: vec![0; count], numbers: Vec::new() };
            for counts in [true, false] {
                (start(job)..start(job + 1)).for_each(|item| file(item, &mut filing));
                if counts {
                    filing.numbers = vec![0; to_starts(&mut filing.ends) as usize];
                }
            }
            filing
        };
        Self((0..jobs).into_par_iter().map(job).collect())
    }

    /// What each holds, in the order of the items.
    pub fn contents(&self) -> impl IndexedParallelIterator<Item = Vec<u32>> {
        let joined = |bucket| self.0.iter().map(|job| job.bucket(bucket)).collect::<Vec<_>>().concat();
        (0..self.0[0].ends.len()).into_par_iter().map(joined)
    }

    fn lengths(&self) -> impl Iterator<Item = usize> {
        (0..self.0[0].ends.len()).map(|bucket| self.0.iter().map(|job| job.bucket(bucket).len()).sum())
    }
}

/// Replaces each count by the sum of those before it, and returns their total.
fn to_starts(counts: &mut [u32]) -> u32 {
    counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start))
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
    let stretches: Vec<_> = buckets.lengths().flat_map(|length| rest.split_off_mut(..length)).collect();
    buckets.contents().zip(stretches).for_each(|(indices, stretch)| {
        let entries = radix_sorted(indices.iter().map(|&index| [keys[index as usize], index]).collect(), trailing);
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
