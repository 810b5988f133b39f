//! Gathering triangles into components and corners into fans, by union–find.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::adjacency::Adjacency;
use super::indices::{clash, next};
use crate::parallel::{BLOCK, Jobs, shared, unshared};

/// Disjoint sets of the numbers below some count. The root of a set is its lowest member, so threads may join them
/// in any order.
///
/// Each member also knows whether it is *opposed* to its root, which for triangles means wound the other way.
pub(crate) struct Sets {
    /// Twice the parent, plus one if opposed to it.
    links: Vec<AtomicU32>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { links: shared(count, |member| member << 1) }
    }

    /// The number of sets that triangles join `count` vertices into, and that of each vertex.
    pub fn of_vertices(count: usize, triangles: &[[u32; 3]]) -> (usize, Vec<u32>) {
        let sets = Self::new(count);
        triangles.chunks(BLOCK).run_jobs(|triangles| {
            for &[a, b, c] in triangles {
                // Most triangles lie within one set, whose members link straight to its root.
                if (sets.load(a) != sets.load(b)) | (sets.load(a) != sets.load(c)) {
                    sets.join(a, b);
                    sets.join(a, c);
                }
            }
        });
        let (count, numbers, _) = sets.numbered();
        (count, numbers)
    }

    #[inline(always)]
    fn load(&self, member: u32) -> u32 {
        self.links[member as usize].load(Relaxed)
    }

    /// The root of `member`, and whether they are opposed. Halves the path on the way.
    #[inline]
    fn find(&self, mut member: u32) -> (u32, bool) {
        let mut opposed = 0;
        loop {
            let link = self.load(member);
            let shortcut = self.load(link >> 1) ^ (link & 1);
            opposed ^= shortcut & 1;
            if shortcut == link {
                return (link >> 1, opposed == 1);
            }
            self.links[member as usize].store(shortcut, Relaxed);
            member = shortcut >> 1;
        }
    }

    pub fn root(&self, member: u32) -> u32 {
        self.find(member).0
    }

    #[inline(always)]
    pub fn join(&self, a: u32, b: u32) {
        self.relate(a, b, false);
    }

    /// Joins two sets. If they are one already, changes nothing and says whether it agrees about `opposed`.
    #[inline(always)]
    fn relate(&self, a: u32, b: u32, opposed: bool) -> bool {
        loop {
            let ((a, a_opposed), (b, b_opposed)) = (self.find(a), self.find(b));
            let (roots_opposed, high) = (a_opposed ^ b_opposed ^ opposed, a.max(b));
            if a == b {
                return !roots_opposed;
            }
            // Another thread may just have given that root a parent.
            let link = a.min(b) << 1 | u32::from(roots_opposed);
            if self.links[high as usize].compare_exchange(high << 1, link, Relaxed, Relaxed).is_ok() {
                return true;
            }
        }
    }

    /// Numbers the sets in the order of their roots. Returns their count, each member's set, and whether it is opposed.
    pub fn numbered(self) -> (usize, Vec<u32>, Vec<bool>) {
        let mut links = unshared(self.links);
        let (mut count, mut opposed) = (0, vec![false; links.len()]);
        // A parent is lower than its child, so it has been replaced by its set's number already.
        for member in 0..links.len() {
            let (parent, against_parent) = (links[member] as usize >> 1, links[member] & 1 == 1);
            opposed[member] = opposed[parent] ^ against_parent;
            links[member] = if parent == member { count } else { links[parent] };
            count += u32::from(parent == member);
        }
        (count as usize, links, opposed)
    }
}

/// The groups of triangles that are connected across some of the edges.
pub(super) struct Components {
    pub count: usize,
    pub of_triangle: Vec<u32>,
    /// The triangles that must be reversed to agree with the first of their component.
    pub opposed: Vec<bool>,
    /// Whether every component can be wound consistently.
    pub orientable: bool,
}

impl Components {
    /// Connects `triangles` across every manifold edge.
    pub fn new(triangles: &[[u32; 3]], adjacency: &Adjacency) -> Self {
        Self::across(triangles, adjacency, |_| true)
    }

    /// Connects `triangles` across those edges whose lower half-edge `connects`.
    pub fn across(triangles: &[[u32; 3]], adjacency: &Adjacency, connects: impl Fn(u32) -> bool + Sync) -> Self {
        let sets = Sets::new(triangles.len());
        // Edges where the winding flips are joined last, so a non-orientable surface keeps its seam where the file has
        // it.
        let clashes = adjacency.pair_blocks().flat_map_jobs(|pairs| {
            let mut clashes = Vec::new();
            pairs.filter(|pair| connects(pair[0])).for_each(|pair| match adjacency.clashes(triangles, pair) {
                true => clashes.push(pair),
                false => sets.join(pair[0] / 3, pair[1] / 3),
            });
            clashes
        });
        let mut orientable = true;
        for [a, b] in clashes {
            orientable &= sets.relate(a / 3, b / 3, true);
        }
        let (count, of_triangle, opposed) = sets.numbered();
        Self { count, of_triangle, opposed, orientable }
    }

    pub fn of_half_edge(&self, half_edge: u32) -> usize {
        self.of_triangle[half_edge as usize / 3] as usize
    }
}

/// Gives each fan its own copy of its vertex, where `may_split` allows, and returns every vertex's original.
///
/// Fans are connected across `pairs` of half-edges. The first fan keeps the vertex's number, and copies come last.
pub(super) fn split_into_fans(
    triangles: &mut [[u32; 3]],
    vertex_count: usize,
    pairs: impl Iterator<Item = [u32; 2]>,
    may_split: impl Fn(u32) -> bool,
) -> Vec<u32> {
    let fans = Sets::new(3 * triangles.len());
    for [a, b] in pairs {
        let [at_start, at_end] = if clash(triangles, [a, b]) { [b, next(b)] } else { [next(b), b] };
        fans.join(a, at_start);
        fans.join(next(a), at_end);
    }
    let mut originals: Vec<u32> = (0..vertex_count as u32).collect();
    let mut taken = vec![false; vertex_count];
    let corners = triangles.as_flattened_mut();
    for corner in 0..corners.len() {
        let (first, vertex) = (fans.root(corner as u32) as usize, corners[corner]);
        if first < corner {
            corners[corner] = corners[first];
        } else if std::mem::replace(&mut taken[vertex as usize], true) && may_split(vertex) {
            corners[corner] = originals.len() as u32;
            originals.push(vertex);
        }
    }
    originals
}

#[test]
fn threads_that_join_at_once_lose_no_link() {
    let (count, sets) = (300_000, Sets::new(300_000));
    let mut members: Vec<_> = (3..count).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut members);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    pool.install(|| members.chunks(100).run_jobs(|job| job.iter().for_each(|&member| sets.join(member, member - 3))));
    let (found, numbers, _) = sets.numbered();
    assert!(found == 3 && numbers.into_iter().eq((0..count).map(|member| member % 3)));
}
