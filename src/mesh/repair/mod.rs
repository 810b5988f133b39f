//! Repair: from what a file holds to the surface that its author meant. Lengths are in model space.

mod caps;
mod cavities;
mod needles;
mod overlaps;
mod parts;
mod seams;

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::{Adjacency, BLOCK, Mesh, clash, ends, repeats_a_vertex, retain_flagged};
use crate::{Error, MeshError, Result};

/// Lengths below this are a few roundings of a single-precision coordinate.
const ROUNDING: f64 = 1e-6;

/// A triangle whose height is less than this share of its longest edge may be a sliver.
const THIN: f64 = 0.02;

/// What was done to a mesh, as it was read and by [`Mesh::repaired`], and what kind of surface is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Repairs {
    /// Vertices merged into another at the same place.
    pub welded_vertices: usize,
    /// Vertices that no face of the file used.
    pub unused_vertices: usize,
    /// Triangles dropped for a corner that is infinite or not a number.
    pub non_finite_triangles: usize,
    /// Triangles dropped for having no area.
    pub degenerate_triangles: usize,
    /// Triangles dropped for lying on another, wound either way.
    pub duplicate_triangles: usize,
    /// Triangles dropped as loose specks.
    pub speck_triangles: usize,
    /// Vertices copied to part surfaces that met along a non-manifold edge.
    pub split_vertices: usize,
    /// Slivers removed by collapsing or flipping an edge.
    pub slivers: usize,
    /// Triangles whose winding was reversed.
    pub reversed_triangles: usize,
    /// Whether the result has a rim.
    pub open: bool,
    /// Whether the result is wound consistently across every manifold edge.
    pub orientable: bool,
}

impl Repairs {
    /// Whether nothing was changed.
    pub fn is_empty(&self) -> bool {
        self.changes().next().is_none()
    }

    /// Each change that was made: its verb, its count, and its noun in the singular and the plural.
    fn changes(&self) -> impl Iterator<Item = (&str, usize, &str, &str)> {
        let changes = [
            ("welded", self.welded_vertices, "vertex", "vertices"),
            ("dropped", self.unused_vertices, "unused vertex", "unused vertices"),
            ("dropped", self.non_finite_triangles, "non-finite triangle", "non-finite triangles"),
            ("dropped", self.degenerate_triangles, "degenerate triangle", "degenerate triangles"),
            ("dropped", self.duplicate_triangles, "duplicate triangle", "duplicate triangles"),
            ("dropped", self.speck_triangles, "stray triangle", "stray triangles"),
            ("split", self.split_vertices, "non-manifold vertex", "non-manifold vertices"),
            ("mended", self.slivers, "sliver", "slivers"),
            ("reversed", self.reversed_triangles, "triangle", "triangles"),
        ];
        changes.into_iter().filter(|change| change.1 > 0)
    }
}

impl fmt::Display for Repairs {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let phrase = |(verb, count, one, many)| format!("{verb} {count} {}", if count == 1 { one } else { many });
        let line = self.changes().map(phrase).collect::<Vec<_>>().join(", ");
        formatter.pad(if line.is_empty() { "nothing to repair" } else { &line })
    }
}

impl Mesh {
    /// The mesh welded, rid of duplicates, specks and slivers, and wound consistently and outward.
    ///
    /// Creases are forgotten, since edges change. It is an error if no triangle has any area.
    pub fn repaired(mut self) -> Result<(Mesh, Repairs)> {
        self.creases.clear();
        self.known_adjacency = None;
        let mut repairs = Repairs {
            unused_vertices: self.source.unused_vertices,
            non_finite_triangles: self.source.non_finite_triangles,
            ..Repairs::default()
        };
        // No two triangles of a soup are neighbours, so there is no point in looking for them.
        if self.positions.len() == 3 * self.triangles.len() {
            self = self.welded();
            repairs.welded_vertices = 3 * self.triangles.len() - self.positions.len();
        }
        repairs.degenerate_triangles = self.drop_collapsed_triangles();

        let adjacency = Adjacency::new(&self.triangles, self.positions.len());
        let mut bench = Workbench { mesh: self, adjacency, repairs };
        bench.weld_seams();
        bench.drop_duplicates();
        bench.part_touching_surfaces();
        bench.sort_out_parts();
        bench.mend_slivers();

        let Workbench { mesh, adjacency, repairs } = bench;
        if mesh.triangles.is_empty() {
            return Err(Error::Mesh(MeshError::NoArea));
        }
        let repairs = Repairs { open: adjacency.is_open(), ..repairs };
        Ok((Mesh { known_adjacency: adjacency.is_manifold().then(|| adjacency.into()), ..mesh }, repairs))
    }

    /// Keeps the flagged triangles and their vertices, and returns how many triangles went.
    fn keep_triangles(&mut self, keep: &[bool]) -> usize {
        let before = self.triangles.len();
        if keep.contains(&false) {
            retain_flagged(&mut self.triangles, keep);
            self.drop_unused_vertices();
        }
        before - self.triangles.len()
    }

    fn drop_collapsed_triangles(&mut self) -> usize {
        let keep: Vec<bool> = self.triangles.iter().map(|triangle| !repeats_a_vertex(triangle)).collect();
        self.keep_triangles(&keep)
    }
}

/// A mesh under repair. Every step leaves the adjacency up to date, and no triangle that repeats a vertex.
struct Workbench {
    mesh: Mesh,
    adjacency: Adjacency,
    repairs: Repairs,
}

impl Workbench {
    fn reconnect(&mut self) {
        self.adjacency = Adjacency::new(&self.mesh.triangles, self.mesh.positions.len());
    }

    fn keep_triangles(&mut self, keep: &[bool]) -> usize {
        let dropped = self.mesh.keep_triangles(keep);
        if dropped > 0 {
            self.reconnect();
        }
        dropped
    }

    fn mend_slivers(&mut self) {
        let (before, mut thin) = (self.repairs, self.thin_triangles());
        if self.collapse_needles(&thin) {
            thin = self.thin_triangles();
        }
        self.flip_caps(&thin);
        // With a sliver gone, triangles that were wound apart may have become neighbours.
        if self.repairs != before {
            self.repairs.orientable = !self.adjacency.pairs().any(|pair| clash(&self.mesh.triangles, pair));
            if !self.repairs.orientable {
                self.sort_out_parts();
            }
        }
    }

    fn thin_triangles(&self) -> Vec<u32> {
        let positions = &self.mesh.positions;
        let is_thin = |&t: &u32| {
            let [a, b, c] = &self.mesh.triangles[t as usize];
            let (a, b, c) = (positions[*a as usize], positions[*b as usize], positions[*c as usize]);
            let longest_squared = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
            (b - a).cross(&(c - a)).norm_squared() <= (THIN as f32 * longest_squared).powi(2)
        };
        (0..self.mesh.triangles.len() as u32).into_par_iter().with_min_len(BLOCK).filter(is_thin).collect()
    }

    fn length(&self, half_edge: u32) -> f64 {
        let [a, b] = ends(&self.mesh.triangles, half_edge);
        (self.mesh.point(a) - self.mesh.point(b)).norm()
    }

    /// The half-edge on the longest edge of a triangle.
    fn base(&self, triangle: u32) -> u32 {
        let longer = |a, b| if self.length(b) > self.length(a) { b } else { a };
        longer(longer(3 * triangle, 3 * triangle + 1), 3 * triangle + 2)
    }
}
