//! What the steps of repair share.

use nalgebra::Vector3;

use super::report::Repairs;
use crate::mesh::adjacency::Adjacency;
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::{ends, repeats_a_vertex, retain_flagged};
use crate::parallel::{in_runs, mapped};
use crate::simd::{indices_where, map_triangles};

/// Lengths below this are a few roundings of a single-precision coordinate.
pub(super) const ROUNDING: f64 = 1e-6;

/// A triangle whose height is less than this share of its longest edge may be a sliver.
pub(super) const THIN: f64 = 0.02;

/// A mesh under repair. Every step leaves the adjacency up to date, and no triangle that repeats a vertex.
pub(super) struct UnderRepair {
    pub mesh: Mesh,
    pub adjacency: Adjacency,
    pub repairs: Repairs,
}

impl UnderRepair {
    pub(super) fn reconnect(&mut self) {
        self.adjacency = Adjacency::new(&self.mesh.triangles, self.mesh.positions.len());
    }

    pub(super) fn keep_triangles(&mut self, keep: &[bool]) -> usize {
        let dropped = self.mesh.keep_triangles(keep);
        if dropped > 0 {
            self.reconnect();
        }
        dropped
    }

    pub(super) fn thin_triangles(&self) -> Vec<u32> {
        let Mesh { positions, triangles, .. } = &self.mesh;
        let flags =
            in_runs(triangles.len(), &|first, flags| map_triangles(positions, &triangles[first..], flags, is_thin));
        indices_where(&flags, |flag| flag).collect()
    }

    pub(super) fn length(&self, half_edge: u32) -> f64 {
        let [a, b] = ends(&self.mesh.triangles, half_edge);
        (self.mesh.point(a) - self.mesh.point(b)).norm()
    }

    /// The half-edge on the longest edge of a triangle.
    pub(super) fn base(&self, triangle: u32) -> u32 {
        let longer = |a, b| if self.length(b) > self.length(a) { b } else { a };
        longer(longer(3 * triangle, 3 * triangle + 1), 3 * triangle + 2)
    }
}

#[inline(always)]
fn is_thin([a, b, c]: [Vector3<f32>; 3]) -> bool {
    let longest_squared = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
    (b - a).cross(&(c - a)).norm_squared() <= (THIN as f32 * longest_squared).powi(2)
}

impl Mesh {
    /// Keeps the flagged triangles and their vertices, and returns how many triangles went.
    pub(crate) fn keep_triangles(&mut self, keep: &[bool]) -> usize {
        let before = self.triangles.len();
        if indices_where(keep, |kept| !kept).next().is_some() {
            retain_flagged(&mut self.triangles, keep);
            retain_flagged(&mut self.labels.0, keep);
            self.drop_unused_vertices();
        }
        before - self.triangles.len()
    }

    pub(in crate::mesh) fn drop_collapsed_triangles(&mut self) -> usize {
        let keep = mapped(&self.triangles, |triangle| !repeats_a_vertex(triangle));
        self.keep_triangles(&keep)
    }
}
