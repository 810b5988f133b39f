//! The lines that a solid's faces give.

use nalgebra::Vector3;

/// The creases along a bevel bend by less than this, in radians. The edge of a sheet is no bevel.
pub(crate) const STEEPEST_BEVEL: f64 = 67f64.to_radians();

/// A straight piece of a line that the faces give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Guide {
    pub ends: [Vector3<f32>; 2],
    /// For each end, the vertices of the edge that it lies on, or `NONE` and the triangle that it lies within.
    pub joints: [[u32; 2]; 2],
    pub triangle: u32,
    /// That of the round or bevel that it runs along; infinite if there is none.
    pub width: f32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// Two faces meet there with no bend.
    Tangent,
    /// The middle of a round or bevel, between surfaces with these normals.
    Middle { sides: [Vector3<f32>; 2], is_bevel: bool },
}
