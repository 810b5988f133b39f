//! Deals the items of a plain iterator out to rayon's threads, each as one job.
//!
//! Every chain of rayon's own iterators compiles a scheduler of its own. These share one, which shortens the build.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

/// Light items in one job. Sums are taken block by block, so they do not depend on the thread count.
pub(crate) const BLOCK: usize = 1 << 14;

/// An iterator whose items are each worth a job, such as the chunks of a slice.
pub(crate) trait Jobs: Iterator<Item: Send> + Sized {
    fn run_jobs(self, work: impl Fn(Self::Item) + Sync) {
        let jobs: Vec<_> = self.map(|job| Mutex::new(Some(job))).collect();
        run(jobs.len(), &|index| work(lock(&jobs[index]).take().expect("a job runs once")));
    }

    /// Lends each job memory to work in, as some earlier job left it.
    fn run_jobs_with<Scratch: Default + Send>(self, work: impl Fn(&mut Scratch, Self::Item) + Sync) {
        let spare = Mutex::new(Vec::new());
        self.run_jobs(|job| {
            let mut scratch = lock(&spare).pop().unwrap_or_default();
            work(&mut scratch, job);
            lock(&spare).push(scratch);
        });
    }

    /// Their results, in order.
    fn map_jobs<T: Send>(self, work: impl Fn(Self::Item) -> T + Sync) -> Vec<T> {
        let jobs: Vec<_> = self.map(|job| Mutex::new((Some(job), None))).collect();
        run(jobs.len(), &|index| {
            let (job, result) = &mut *lock(&jobs[index]);
            *result = job.take().map(&work);
        });
        let mut results = Vec::with_capacity(jobs.len());
        for job in &jobs {
            results.push(lock(job).1.take().expect("every job has run"));
        }
        results
    }

    /// Their results end to end.
    fn flat_map_jobs<T: Send>(self, work: impl Fn(Self::Item) -> Vec<T> + Sync) -> Vec<T> {
        joined(self.map_jobs(work))
    }
}

impl<I: Iterator<Item: Send>> Jobs for I {}

/// The numbers below `count`, so many at a time.
pub(crate) fn blocks(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count.div_ceil(size)).map(move |block| block * size..count.min((block + 1) * size))
}

/// What `found` gives for each index below `count`, end to end. A job takes `per_job` of them.
pub(crate) fn gathered<Found: IntoIterator<Item: Send>>(
    count: usize,
    per_job: usize,
    found: impl Fn(usize) -> Found + Sync,
) -> Vec<Found::Item> {
    blocks(count, per_job).flat_map_jobs(|block| {
        let mut all = Vec::new();
        for index in block {
            for item in found(index) {
                all.push(item);
            }
        }
        all
    })
}

/// Calls `change` with each index, and the items there in two slices. A job takes `per_job` of them.
pub(crate) fn update_both<A: Send, B: Send>(
    firsts: &mut [A],
    seconds: &mut [B],
    per_job: usize,
    change: impl Fn(usize, &mut A, &mut B) + Sync,
) {
    firsts.chunks_mut(per_job).zip(seconds.chunks_mut(per_job)).enumerate().run_jobs(|(job, (firsts, seconds))| {
        for (index, (first, second)) in (job * per_job..).zip(firsts.iter_mut().zip(seconds)) {
            change(index, first, second);
        }
    });
}

fn joined<T>(parts: Vec<Vec<T>>) -> Vec<T> {
    let mut all = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    for mut part in parts {
        all.append(&mut part);
    }
    all
}

#[inline(never)]
fn run(count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(job);
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no job takes a lock that another has panicked with")
}

#[test]
fn results_keep_the_order_of_their_jobs() {
    assert_eq!(blocks(7, 3).map_jobs(|block| block), [0..3, 3..6, 6..7]);
    for count in [0, 1, 64, 1000] {
        let found = |index: usize| vec![index; index % 3];
        assert_eq!(gathered(count, 8, found), (0..count).flat_map(found).collect::<Vec<_>>());
    }
}
