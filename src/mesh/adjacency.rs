//! Which triangle lies across each edge.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::indices::{BLOCK, NONE, ends, ordered, repeats_a_vertex};

const RIM: u32 = NONE;
const MANY: u32 = NONE - 1;

/// Up to this size, comparing without branches beats sorting.
const SMALL_BUCKET: usize = 16;

/// What lies across a half-edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Across {
    /// Nothing: the surface ends here.
    Rim,
    /// One other half-edge, which may run either way.
    One(u32),
    /// Two or more other half-edges: the edge is not manifold.
    Many,
}

/// The neighbours of every half-edge. Half-edge `3 * t + k` runs from corner `k` to corner `k + 1` of triangle `t`.
///
/// A triangle that repeats a vertex is nobody's neighbour, and all its half-edges are rims.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    across: Vec<u32>,
    /// The half-edges of each non-manifold edge, each run closed by [`NONE`].
    bundles: Vec<u32>,
}

impl Adjacency {
    /// Matches up the half-edges of `triangles`, whose indices are below `vertex_count`, in linear time.
    pub fn new(triangles: &[[u32; 3]], vertex_count: usize) -> Self {
        let across: Vec<_> = (0..3 * triangles.len()).map(|_| AtomicU32::new(RIM)).collect();
        // Every job reads all the triangles, so more than a few jobs gain nothing.
        let jobs = (triangles.len() / BLOCK).clamp(1, rayon::current_num_threads().min(8));
        // Quantiles of a sample of lower vertices give the jobs equal shares.
        let sample = (0..3 * triangles.len() as u32).step_by(triangles.len() / 256 * 3 + 1);
        let mut lows: Vec<u32> = sample.map(|half_edge| ordered(ends(triangles, half_edge))[0]).collect();
        lows.sort_unstable();
        let start = |job: usize| {
            if job == 0 { 0 } else { *lows.get(lows.len() * job / jobs).unwrap_or(&(vertex_count as u32)) }
        };
        let match_job = |job| match_edges(triangles, start(job)..start(job + 1), &across);
        let bundles = (0..jobs).into_par_iter().flat_map_iter(match_job).collect();
        Self { across: across.into_iter().map(AtomicU32::into_inner).collect(), bundles }
    }

    /// Of a manifold mesh, from the twins of each of `count` runs of `N` half-edges.
    pub(crate) fn of_twins<const N: usize>(count: usize, twins: impl Fn(u32) -> [Option<u32>; N] + Sync) -> Self {
        let run = |index: u32| twins(index).map(|twin| twin.unwrap_or(RIM));
        let runs: Vec<_> = (0..count as u32).into_par_iter().with_min_len(BLOCK).map(run).collect();
        Self::of_half_edges(runs.into_flattened())
    }

    /// Of a manifold mesh, from the twin of each half-edge, or [`NONE`] on a rim.
    pub(crate) fn of_half_edges(twins: Vec<u32>) -> Self {
        Self { across: twins, bundles: Vec::new() }
    }

    /// Whether no edge has more than two triangles.
    pub(crate) fn is_manifold(&self) -> bool {
        self.bundles.is_empty()
    }

    /// What lies across `half_edge`.
    #[inline]
    pub fn across(&self, half_edge: u32) -> Across {
        match self.across[half_edge as usize] {
            RIM => Across::Rim,
            MANY => Across::Many,
            other => Across::One(other),
        }
    }

    /// The half-edges of each non-manifold edge, in rising order.
    pub fn bundles(&self) -> impl Iterator<Item = &[u32]> {
        self.bundles.split(|&half_edge| half_edge == NONE).filter(|bundle| !bundle.is_empty())
    }

    /// The two half-edges of each manifold edge, the lower first.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        let all = self.across.iter().enumerate().map(|(half_edge, &other)| [half_edge as u32, other]);
        all.filter(|&[half_edge, other]| half_edge < other && other < MANY)
    }

    /// The half-edges with nothing across them.
    pub fn rims(&self) -> impl Iterator<Item = u32> {
        self.across.iter().enumerate().filter(|&(_, &other)| other == RIM).map(|(half_edge, _)| half_edge as u32)
    }

    /// Whether any half-edge is a rim.
    pub fn is_open(&self) -> bool {
        self.across.contains(&RIM)
    }

    /// The one half-edge across `half_edge`, if its edge is manifold and no rim.
    #[inline]
    pub fn twin(&self, half_edge: u32) -> Option<u32> {
        Some(self.across[half_edge as usize]).filter(|&other| other < MANY)
    }

    /// Puts `twin` across `half_edge`, or makes it a rim.
    pub(super) fn link(&mut self, half_edge: u32, twin: Option<u32>) {
        self.across[half_edge as usize] = twin.unwrap_or(RIM);
        if let Some(twin) = twin {
            self.across[twin as usize] = half_edge;
        }
    }
}

/// Fills in `across` for the edges whose lower vertex is among `vertices`, and returns their bundles.
fn match_edges(triangles: &[[u32; 3]], vertices: Range<u32>, across: &[AtomicU32]) -> Vec<u32> {
    // A counting sort by the lower vertex leaves a handful of half-edges in each bucket.
    let mut cursors = vec![0_u32; vertices.len()];
    for_each_half_edge(triangles, &vertices, |bucket, _, _| cursors[bucket] += 1);
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    let mut entries = vec![0_u64; total as usize];
    for_each_half_edge(triangles, &vertices, |bucket, high, half_edge| {
        entries[cursors[bucket] as usize] = u64::from(high) << 32 | u64::from(half_edge);
        cursors[bucket] += 1;
    });

    let set = |entry: u64, value: u32| across[entry as u32 as usize].store(value, Relaxed);
    let (mut bundles, mut start) = (Vec::new(), 0);
    for end in cursors {
        let bucket = &mut entries[start as usize..end as usize];
        start = end;
        if bucket.len() <= SMALL_BUCKET && match_pairs(bucket, set) {
            continue;
        }
        bucket.sort_unstable();
        for edge in bucket.chunk_by(|a, b| a >> 32 == b >> 32) {
            match *edge {
                [a] => set(a, RIM),
                [a, b] => {
                    set(a, b as u32);
                    set(b, a as u32);
                }
                _ => {
                    edge.iter().for_each(|&entry| set(entry, MANY));
                    bundles.extend(edge.iter().map(|&entry| entry as u32).chain([NONE]));
                }
            }
        }
    }
    bundles
}

/// Matches a bucket by comparing everything with everything, unless it holds a non-manifold edge.
fn match_pairs(bucket: &[u64], set: impl Fn(u64, u32)) -> bool {
    bucket.iter().all(|&entry| {
        let (mut count, mut twin) = (0, entry);
        for &other in bucket {
            let is_same_edge = (entry ^ other) >> 32 == 0;
            count += u32::from(is_same_edge);
            twin ^= if is_same_edge { other } else { 0 };
        }
        set(entry, if count == 2 { twin as u32 } else { RIM });
        count <= 2
    })
}

/// Calls `visit(place of the lower vertex in the range, higher vertex, half-edge)`.
fn for_each_half_edge(triangles: &[[u32; 3]], vertices: &Range<u32>, mut visit: impl FnMut(usize, u32, u32)) {
    for (t, triangle) in triangles.iter().enumerate().filter(|(_, triangle)| !repeats_a_vertex(triangle)) {
        let [a, b, c] = *triangle;
        let mut offer = |k: usize, [low, high]: [u32; 2]| {
            if vertices.contains(&low) {
                visit((low - vertices.start) as usize, high, (3 * t + k) as u32);
            }
        };
        offer(0, ordered([a, b]));
        offer(1, ordered([b, c]));
        offer(2, ordered([c, a]));
    }
}
