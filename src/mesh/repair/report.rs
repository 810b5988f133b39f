//! What repair changed.

use std::fmt;

use serde::Serialize;

/// What was done to a mesh, as it was read and by repair, and what kind of surface is left.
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
    /// Vertices that lay on another face's edge, which was split there.
    pub t_junctions: usize,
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
    /// How many surfaces the result has that no manifold edge connects.
    #[serde(skip)]
    pub(crate) components: usize,
}

impl Repairs {
    /// Whether nothing was changed.
    pub fn is_empty(&self) -> bool {
        self.changes().next().is_none()
    }

    /// What was done to two meshes, which were read as one and repaired apart.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            welded_vertices: self.welded_vertices + other.welded_vertices,
            degenerate_triangles: self.degenerate_triangles + other.degenerate_triangles,
            duplicate_triangles: self.duplicate_triangles + other.duplicate_triangles,
            speck_triangles: self.speck_triangles + other.speck_triangles,
            t_junctions: self.t_junctions + other.t_junctions,
            split_vertices: self.split_vertices + other.split_vertices,
            slivers: self.slivers + other.slivers,
            reversed_triangles: self.reversed_triangles + other.reversed_triangles,
            open: self.open || other.open,
            orientable: self.orientable && other.orientable,
            components: self.components + other.components,
            ..self
        }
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
            ("closed", self.t_junctions, "T-junction", "T-junctions"),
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
