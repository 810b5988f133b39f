//! Vertices and how they are joined: those of a surface, or of its clusters.

use nalgebra::Vector3;

use super::rings::Rings;
use super::vertex_sums::VertexSums;

/// Its vertices are in the order of the Z curve, or nearly.
#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub positions: &'a [Vector3<f32>],
    pub triangles: &'a [[u32; 3]],
    pub sums: &'a VertexSums,
    pub rings: &'a Rings,
}
