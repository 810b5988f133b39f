//! Which triangle lies across each edge.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use super::indices::{NONE, clash, ends, ordered, repeats_a_vertex};
use crate::parallel::{BLOCK, Buckets, blocks, in_runs, shared, unshared};
use crate::simd::indices_where;

const RIM: u32 = NONE;
const MANY: u32 = NONE - 1;

/// The edges of this many lower vertices are matched together, within a core's own cache.
const BUCKET_VERTICES: usize = 2048;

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
    /// Found on first use. Whatever changes `across` must forget them.
    rims: OnceLock<Vec<u32>>,
    /// Unless it is set, every pair runs opposite ways.
    may_clash: bool,
}

impl Adjacency {
    /// Matches up the half-edges of `triangles`, whose indices are below `vertex_count`, in linear time.
    pub fn new(triangles: &[[u32; 3]], vertex_count: usize) -> Self {
        let buckets = Buckets::new(triangles.len(), vertex_count.div_ceil(BUCKET_VERTICES), |triangle, buckets| {
            let corners @ [a, b, c] = triangles[triangle as usize];
            if !repeats_a_vertex(&corners) {
                buckets.put(a.min(b) as usize / BUCKET_VERTICES, 3 * triangle);
                buckets.put(b.min(c) as usize / BUCKET_VERTICES, 3 * triangle + 1);
                buckets.put(c.min(a) as usize / BUCKET_VERTICES, 3 * triangle + 2);
            }
        });
        let across = shared(3 * triangles.len(), |_| RIM);
        let matched = |half_edges: Vec<u32>| {
            let mut stars = vec![Star::EMPTY; BUCKET_VERTICES.min(vertex_count)];
            let may_clash =
                dispatch!(Level::new(), simd => match_pairs(simd, triangles, &half_edges, &mut stars, &across));
            let is_crowded =
                |&half_edge: &u32| stars[ordered(ends(triangles, half_edge))[0] as usize % BUCKET_VERTICES].is_crowded;
            let crowded = stars.iter().any(|star| star.is_crowded).then(|| half_edges.into_iter().filter(is_crowded));
            let (bundles, clashes) = match_by_sorting(triangles, crowded.into_iter().flatten(), &across);
            (bundles, may_clash || clashes)
        };
        let matched = buckets.map(matched);
        Self {
            bundles: matched.iter().flat_map(|own| &own.0).copied().collect(),
            may_clash: matched.iter().any(|own| own.1),
            ..Self::of_half_edges(unshared(across))
        }
    }

    /// Of a manifold mesh that is wound as this one is, from the twins of each of `count` runs of `N` half-edges.
    pub(crate) fn with_twins<const N: usize>(
        &self,
        count: usize,
        twins: impl Fn(u32) -> [Option<u32>; N] + Sync,
    ) -> Self {
        let runs = in_runs(count, &|first, runs: &mut [[u32; N]]| {
            for (index, run) in (first as u32..).zip(runs) {
                run.iter_mut().zip(twins(index)).for_each(|(own, twin)| *own = twin.unwrap_or(RIM));
            }
        });
        Self { may_clash: self.may_clash, ..Self::of_half_edges(runs.into_flattened()) }
    }

    /// Of a manifold mesh, from the twin of each half-edge, or [`NONE`] on a rim.
    pub(crate) fn of_half_edges(twins: Vec<u32>) -> Self {
        Self { across: twins, bundles: Vec::new(), rims: OnceLock::new(), may_clash: true }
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
        self.pairs_among(0..self.across.len())
    }

    /// The same in blocks, for all cores.
    pub fn pair_blocks(&self) -> impl Iterator<Item = impl Iterator<Item = [u32; 2]>> {
        blocks(self.across.len(), BLOCK).map(|block| self.pairs_among(block))
    }

    fn pairs_among(&self, half_edges: Range<usize>) -> impl Iterator<Item = [u32; 2]> + Clone {
        let all =
            (half_edges.start as u32..).zip(&self.across[half_edges]).map(|(half_edge, &other)| [half_edge, other]);
        all.filter(|&[half_edge, other]| half_edge < other && other < MANY)
    }

    /// See [`clash`], which this spares most meshes.
    #[inline(always)]
    pub fn clashes(&self, triangles: &[[u32; 3]], pair: [u32; 2]) -> bool {
        self.may_clash && clash(triangles, pair)
    }

    /// False only if no neighbours are wound against each other.
    pub fn may_clash(&self) -> bool {
        self.may_clash
    }

    /// Whether any neighbours are wound against each other.
    pub fn has_clash(&self, triangles: &[[u32; 3]]) -> bool {
        self.may_clash && self.pairs().any(|pair| clash(triangles, pair))
    }

    /// The half-edges with nothing across them.
    pub fn rims(&self) -> impl Iterator<Item = u32> {
        self.rims.get_or_init(|| indices_where(&self.across, |other| other == RIM).collect()).iter().copied()
    }

    /// Whether any half-edge is a rim.
    pub fn is_open(&self) -> bool {
        self.rims().next().is_some()
    }

    /// The one half-edge across `half_edge`, if its edge is manifold and no rim.
    #[inline]
    pub fn twin(&self, half_edge: u32) -> Option<u32> {
        Some(self.across[half_edge as usize]).filter(|&other| other < MANY)
    }

    /// Puts `twin` across `half_edge`, or makes it a rim. The two must not clash, unless others do.
    pub(super) fn link(&mut self, half_edge: u32, twin: Option<u32>) {
        self.rims.take();
        self.across[half_edge as usize] = twin.unwrap_or(RIM);
        if let Some(twin) = twin {
            self.across[twin as usize] = half_edge;
        }
    }
}

/// The edges from one vertex to higher ones.
#[derive(Clone, Copy)]
struct Star {
    ends: [u32; 8],
    /// For each, twice the half-edge that waits for a twin, plus one if it runs up; or [`MANY`] once it has one.
    waiting: [u32; 8],
    /// It has more edges than these, or one that is not manifold.
    is_crowded: bool,
}

impl Star {
    const EMPTY: Self = Self { ends: [NONE; 8], waiting: [NONE; 8], is_crowded: false };
}

/// Fills in `across` for one bucket's half-edges, but for those of crowded stars. Says whether a pair clashes.
#[inline(always)]
fn match_pairs<S: Simd>(
    simd: S,
    triangles: &[[u32; 3]],
    half_edges: &[u32],
    stars: &mut [Star],
    across: &[AtomicU32],
) -> bool {
    let (mut clashes, mut twins) = (false, half_edges.to_vec());
    // No store in this loop has an address that waits on the search, so its turns overlap.
    for twin in &mut twins {
        let (half_edge, [from, to]) = (*twin, ends(triangles, *twin));
        let (star, high) = (&mut stars[from.min(to) as usize % BUCKET_VERTICES], from.max(to));
        let (known, waiting) = (u32x8::load_array(simd, star.ends), u32x8::load_array(simd, star.waiting));
        let same = known.simd_eq(high);
        let slot = (same | known.simd_eq(NONE)).to_bitmask().trailing_zeros();
        let Some(&other) = star.waiting.get(slot as usize).filter(|&&other| other != MANY) else {
            star.is_crowded = true;
            continue;
        };
        let (own, is_slot) =
            (half_edge << 1 | u32::from(from < to), u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_eq(slot));
        star.ends = is_slot.select(u32x8::splat(simd, high), known).to_array();
        star.waiting =
            same.select(u32x8::splat(simd, MANY), is_slot.select(u32x8::splat(simd, own), waiting)).to_array();
        // Which of a pair comes first follows no pattern, so there is no branch on it.
        *twin = select_unpredictable(other != NONE, other >> 1, half_edge);
        clashes |= (other != NONE) & ((other ^ own) & 1 == 0);
    }
    for (&half_edge, twin) in half_edges.iter().zip(twins) {
        across[half_edge as usize].store(twin, Relaxed);
        across[twin as usize].store(select_unpredictable(twin == half_edge, RIM, half_edge), Relaxed);
    }
    clashes
}

/// The same for any half-edges that make up whole edges. It returns their bundles too.
fn match_by_sorting(
    triangles: &[[u32; 3]],
    half_edges: impl Iterator<Item = u32>,
    across: &[AtomicU32],
) -> (Vec<u32>, bool) {
    let mut entries: Vec<_> = half_edges.map(|half_edge| (ordered(ends(triangles, half_edge)), half_edge)).collect();
    entries.sort_unstable();
    let set = |half_edge: u32, value: u32| across[half_edge as usize].store(value, Relaxed);
    let (mut bundles, mut clashes) = (Vec::new(), false);
    for edge in entries.chunk_by(|a, b| a.0 == b.0) {
        match *edge {
            [(_, a)] => set(a, RIM),
            [(_, a), (_, b)] => {
                set(a, b);
                set(b, a);
                clashes |= clash(triangles, [a, b]);
            }
            _ => {
                edge.iter().for_each(|entry| set(entry.1, MANY));
                bundles.extend(edge.iter().map(|entry| entry.1).chain([NONE]));
            }
        }
    }
    (bundles, clashes)
}
