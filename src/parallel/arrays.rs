//! Large arrays of plain values, filled in place.

use std::sync::atomic::AtomicU32;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::jobs::update_both;

/// The items of a run, and the fewest runs that are worth another thread.
pub(crate) const RUN: usize = 128;
const LEAST_RUNS: usize = 8;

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

/// The two `values` of each index, in an array each.
pub(crate) fn unzipped<A: Zeroable + Copy + Send, B: Zeroable + Copy + Send>(
    count: usize,
    values: impl Fn(usize) -> (A, B) + Sync,
) -> (Vec<A>, Vec<B>) {
    let (mut firsts, mut seconds) = (zeroed(count), zeroed(count));
    update_both(&mut firsts, &mut seconds, RUN * LEAST_RUNS, |index, first, second| (*first, *second) = values(index));
    (firsts, seconds)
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
