//! Whatever can be drawn, as it was read.

use crate::{Implicit, Mesh, SurfaceMap, Volume};

/// What a [`Model`](crate::Model) is made from. Each of the four converts into it.
#[derive(Clone)]
#[non_exhaustive]
pub enum Shape {
    /// Triangles.
    Mesh(Mesh),
    /// Samples on a lattice.
    Volume(Volume),
    /// The zeros of a function.
    Implicit(Implicit),
    /// A picture of depths, normals or heights.
    Map(SurfaceMap),
}

macro_rules! conversions {
    ($($variant:ident $type:ty),*) => {$(
        impl From<$type> for Shape {
            fn from(shape: $type) -> Self {
                Self::$variant(shape)
            }
        }
    )*};
}

conversions!(Mesh Mesh, Volume Volume, Implicit Implicit, Map SurfaceMap);
