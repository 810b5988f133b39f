//! What a field says of a mesh of its surface, in place of estimates from the triangles. Lengths are in the file's units.

use nalgebra::Vector3;

/// The geometry of a surface around one point.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
pub(crate) struct LocalShape {
    pub normal: Vector3<f32>,
    /// The direction of the principal curvature of greater magnitude.
    pub e1: Vector3<f32>,
    /// That curvature, and the other.
    pub k: [f32; 2],
    /// c111, c112, c122 and c222 in the frame of e1 and n × e1.
    pub derivative: [f32; 4],
}

/// A mesh that has this is manifold, and does not pass through itself.
#[derive(Debug)]
pub(crate) struct Supplied {
    pub at_vertices: Vec<LocalShape>,
    /// The corners on creases, as 3 × triangle + corner, with the shape on their own side.
    pub at_corners: Vec<(u32, LocalShape)>,
    /// Otherwise the derivative of curvature is estimated from the curvature.
    pub has_derivative: bool,
}
