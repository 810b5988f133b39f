//! A family's strokes before they become a layer.

use super::page::Nib;
use super::stroke::Stroke;
use super::visibility::Footing;
use crate::family::Family;

/// The strokes of one family that are seen, or of those that are hidden.
pub(super) struct Tracing {
    pub family: Family,
    pub footing: Footing,
    pub nib: Nib,
    pub strokes: Vec<Stroke>,
}

impl Tracing {
    pub fn is_hidden(&self) -> bool {
        self.nib.dashes.is_some()
    }
}
