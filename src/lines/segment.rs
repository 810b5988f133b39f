//! Segments on a surface, and where they join.

use std::sync::Arc;

use nalgebra::Vector3;

use crate::family::Family;
use crate::surface::{Surface, at_corners};

/// Names the place where a segment ends. Ends of one family that have the same joint continue each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Joint([u32; 2]);

impl Joint {
    /// An end that nothing continues.
    pub const LOOSE: Self = Self([u32::MAX; 2]);

    /// On the edge between two vertices of the mesh, or at a vertex if they are the same.
    pub(super) fn on_edge(a: u32, b: u32) -> Self {
        Self([a.min(b), a.max(b)])
    }

    /// It as one number, which is the greatest for [`Self::LOOSE`].
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        u64::from(self.0[0]) << 32 | u64::from(self.0[1])
    }

    /// Where an edge passes through a triangle. Two such places may share a name, but only ends that meet are joined.
    pub(super) fn at_piercing([a, b]: [u32; 2], triangle: u32) -> Self {
        Self([a.min(b).wrapping_mul(0x9e37_79b9) ^ a.max(b), triangle])
    }

    pub(super) fn in_triangle(triangle: u32) -> Self {
        Self([u32::MAX, triangle])
    }
}

/// One end of a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct End {
    /// In model space.
    pub position: Vector3<f32>,
    /// From 0 to 1.
    pub opacity: f32,
    /// The dimensionless quantity that the family's threshold applies to, or 1 if it has none.
    pub strength: f32,
    /// Where it lies on the mesh. Isophotes and topographic lines may cross one edge at several levels.
    pub joint: Joint,
}

impl End {
    /// Opaque, and of unit strength.
    #[inline(always)]
    pub(super) fn at(position: Vector3<f32>, joint: Joint) -> Self {
        Self { position, opacity: 1.0, strength: 1.0, joint }
    }
}

/// A straight piece of a line. Opacity varies linearly along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Its ends.
    pub ends: [End; 2],
    /// The surface's triangle that it lies in, or touches.
    pub triangle: u32,
}

/// The segments of one family.
#[derive(Clone, Debug, PartialEq)]
pub struct Lines {
    /// The family.
    pub family: Family,
    /// Shared, since lines that do not depend on the view serve every view.
    pub segments: Arc<Vec<Segment>>,
}

/// A triangle of a surface. Edge k runs from corner k to corner k + 1.
#[derive(Clone, Copy)]
pub(super) struct Triangle<'a> {
    pub surface: &'a Surface,
    pub index: u32,
    pub vertices: [u32; 3],
}

impl Triangle<'_> {
    #[inline(always)]
    pub fn gather<T: Copy>(&self, values: &[T]) -> [T; 3] {
        at_corners(values, self.vertices)
    }

    /// A function of the vertex, at each corner.
    #[inline(always)]
    pub fn each<T>(&self, mut value: impl FnMut(usize) -> T) -> [T; 3] {
        let [a, b, c] = self.vertices;
        [value(a as usize), value(b as usize), value(c as usize)]
    }

    #[inline(always)]
    pub fn corners(&self) -> [Vector3<f32>; 3] {
        self.surface.corners(self.vertices)
    }

    /// Whether it is narrower than `width`, and over a hundred times as long as that.
    #[inline(always)]
    pub fn is_sliver(&self, width: f32) -> bool {
        let [a, b, c] = self.corners();
        let (longest, squared) = ((b - a).norm_squared().max((c - a).norm_squared()), width * width);
        longest > 1e4 * squared && (b - a).cross(&(c - a)).norm_squared() < squared * longest
    }

    /// The point at `fraction` of the way along an edge.
    #[inline(always)]
    pub fn on_edge(&self, edge: usize, fraction: f32) -> End {
        let (from, to) = (self.vertices[edge] as usize, self.vertices[next(edge)] as usize);
        let (positions, names) = (self.surface.positions(), self.surface.mesh_vertices());
        let position = positions[from] + (positions[to] - positions[from]) * fraction;
        End::at(position, Joint::on_edge(names[from], names[to]))
    }
}

#[inline(always)]
pub(super) fn next(corner: usize) -> usize {
    [1, 2, 0, 0][corner & 3]
}

/// A corner quantity at `fraction` of the way along an edge.
#[inline(always)]
pub(super) fn along_edge(values: [f32; 3], edge: usize, fraction: f32) -> f32 {
    values[edge] + (values[next(edge)] - values[edge]) * fraction
}
