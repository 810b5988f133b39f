//! Caps: triangles whose apex lies almost on their base, so that their normal says nothing about the surface.
//!
//! Flipping the base splits the triangle across it at the apex. That leaves no crack, and moves the surface by no more
//! than the cap's height. A thin triangle that faces the same way as a neighbour does no harm, and stays.

use std::collections::{HashSet, VecDeque};

use nalgebra::Vector3;

use super::state::{ROUNDING, THIN, UnderRepair};
use crate::mesh::adjacency::Across;
use crate::mesh::indices::{apex, clash, ends, next, ordered};
use crate::parallel::mapped;
use crate::simd::indices_where;

/// Normals within 30° agree.
const AGREE_COSINE: f64 = 0.866;

/// Visits for each cap, on average. A run of caps along one line needs a few each.
const VISITS: usize = 32;

impl UnderRepair {
    pub(super) fn flip_caps(&mut self, thin: &[u32]) {
        let mut caps: Vec<u32> = thin.iter().copied().filter(|&t| self.is_flat(t) || self.stands_on_edge(t)).collect();
        if caps.is_empty() {
            return;
        }
        // Going by length, not by number, makes the result independent of the order of the faces.
        caps.sort_by_cached_key(|&t| std::cmp::Reverse(self.length(self.base(t)).to_bits()));
        let mut of_cap = vec![false; self.mesh.positions.len()];
        caps.iter().flat_map(|&t| self.mesh.triangles[t as usize]).for_each(|v| of_cap[v as usize] = true);
        let is_near =
            mapped(&self.mesh.triangles, |&[a, b, c]| of_cap[a as usize] | of_cap[b as usize] | of_cap[c as usize]);
        let near = indices_where(&is_near, |is_near| is_near).flat_map(|t| 3 * t..3 * t + 3);
        let all_edges = near.map(|half| ordered(ends(&self.mesh.triangles, half)));
        let mut edges: HashSet<_> = all_edges.filter(|edge| edge.iter().any(|&v| of_cap[v as usize])).collect();

        let mut keep = vec![true; self.mesh.triangles.len()];
        let (mut visits, mut queue) = (VISITS * caps.len(), VecDeque::from(caps));
        while let Some(cap) = queue.pop_front().filter(|_| visits > 0) {
            visits -= 1;
            let base = self.base(cap);
            let is_cap = keep[cap as usize] && (self.is_flat(cap) || self.stands_on_edge(cap));
            if !is_cap || !self.is_manifold(cap) {
                continue;
            }
            let neighbours = [next(base), next(next(base))].map(|half_edge| self.adjacency.twin(half_edge));
            if let Some(twin) = self.adjacency.twin(base) {
                let diagonal = ordered([base, twin].map(|half_edge| apex(&self.mesh.triangles, half_edge)));
                let is_new = diagonal[0] != diagonal[1] && diagonal.iter().any(|&v| of_cap[v as usize]);
                if !is_new || !self.may_flip(base, twin) || !edges.insert(diagonal) {
                    continue;
                }
                edges.remove(&ordered(ends(&self.mesh.triangles, base)));
                self.flip(base, twin);
                self.repairs.slivers += 1;
                queue.extend([cap, twin / 3].into_iter().filter(|&t| self.is_flat(t)));
            } else {
                // On a rim there is nothing to split, and nothing to crack.
                neighbours.iter().flatten().for_each(|&half_edge| self.adjacency.link(half_edge, None));
                keep[cap as usize] = false;
            }
            queue.extend(neighbours.iter().flatten().map(|half_edge| half_edge / 3).filter(|&t| self.is_flat(t)));
        }
        self.repairs.degenerate_triangles += self.keep_triangles(&keep);
    }

    fn normal(&self, triangle: u32) -> Vector3<f64> {
        self.mesh.area_vector(self.mesh.triangles[triangle as usize]).normalize()
    }

    fn is_manifold(&self, triangle: u32) -> bool {
        (0..3).all(|k| self.adjacency.across(3 * triangle + k) != Across::Many)
    }

    /// Whether a triangle's corners are collinear, within rounding error.
    fn is_flat(&self, triangle: u32) -> bool {
        let base = self.length(self.base(triangle));
        2.0 * self.mesh.area_vector(self.mesh.triangles[triangle as usize]).norm() <= base * ROUNDING.min(THIN * base)
    }

    /// Whether a triangle's normal disagrees with those of all three neighbours, while theirs agree.
    fn stands_on_edge(&self, triangle: u32) -> bool {
        let normal_across = |half_edge: u32| {
            let twin =
                self.adjacency.twin(half_edge).filter(|&twin| !clash(&self.mesh.triangles, [half_edge, twin]))?;
            Some(self.normal(twin / 3))
        };
        let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(|k| normal_across(3 * triangle + k)) else { return false };
        let (own, mean) = (self.normal(triangle), (a + b + c).normalize());
        [a, b, c].iter().all(|normal| normal.dot(&own) < AGREE_COSINE && normal.dot(&mean) > AGREE_COSINE)
    }

    /// Whether the triangle across a cap's base splits into two that face its way.
    fn may_flip(&self, base: u32, twin: u32) -> bool {
        if clash(&self.mesh.triangles, [base, twin]) || !self.is_manifold(twin / 3) {
            return false;
        }
        if self.is_flat(twin / 3) {
            // Flipping a base that two caps share shortens it. Otherwise the other cap is flipped first, and requeues
            // this.
            return self.base(twin / 3) == twin;
        }
        let faces_its_way =
            |&half: &[u32; 3]| self.mesh.area_vector(half).normalize().dot(&self.normal(twin / 3)) > AGREE_COSINE;
        self.flipped(base, twin).iter().all(faces_its_way)
    }

    /// Triangles (a, b, c) and (b, a, d) become (c, a, d) and (d, b, c).
    fn flipped(&self, base: u32, twin: u32) -> [[u32; 3]; 2] {
        let ([a, b], [c, d]) = (ends(&self.mesh.triangles, base), [base, twin].map(|h| apex(&self.mesh.triangles, h)));
        [[c, a, d], [d, b, c]]
    }

    fn flip(&mut self, base: u32, twin: u32) {
        let [first, second] = [base / 3, twin / 3];
        let outside = [next(next(base)), next(twin), next(next(twin)), next(base)].map(|h| self.adjacency.twin(h));
        [self.mesh.triangles[first as usize], self.mesh.triangles[second as usize]] = self.flipped(base, twin);
        // Both halves lie where the triangle across the cap did.
        let label = self.mesh.labels.of(second as usize).unshaded();
        [first, second].into_iter().for_each(|half| self.mesh.labels.edit(half as usize, |_| label));
        for (half_edge, twin) in [3 * first, 3 * first + 1, 3 * second, 3 * second + 1].into_iter().zip(outside) {
            self.adjacency.link(half_edge, twin);
        }
        self.adjacency.link(3 * first + 2, Some(3 * second + 2));
    }
}
