//! What a file says about its own coordinates.

use crate::settings::{Axis, Unit};

/// The up axis and the unit that a file or its format states. Settings override both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conventions {
    /// Never [`Axis::Auto`].
    pub up: Axis,
    pub unit: Option<Unit>,
}

impl Default for Conventions {
    fn default() -> Self {
        Self { up: Axis::Y, unit: None }
    }
}
