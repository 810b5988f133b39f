//! What a file says about its own coordinates.

use crate::settings::{Axis, Unit};

/// The up axis and the unit that a file or its format states. Settings override both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conventions {
    /// Never [`Axis::Auto`].
    pub up: Axis,
    pub unit: Option<Unit>,
    pub origin: Origin,
}

/// Where a mesh comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Its triangles were given.
    Triangles,
    /// It is made of a field's surfaces, which do not cross.
    Field,
    /// Likewise, and it is what one camera saw, so its rims are contours.
    View,
}

impl Default for Conventions {
    fn default() -> Self {
        Self { up: Axis::Y, unit: None, origin: Origin::Triangles }
    }
}
