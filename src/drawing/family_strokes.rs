//! One family's strokes, as the stages of a drawing hand them on.

use super::stroke::{Nib, Stroke};
use crate::family::Family;
use crate::visibility::OcclusionRule;

/// The strokes of one family that are seen, or those that are hidden.
pub(crate) struct FamilyStrokes {
    pub family: Family,
    pub hidden: bool,
    pub rule: OcclusionRule,
    pub nib: Nib,
    pub strokes: Vec<Stroke>,
    /// They are lines of a threshold that wait to be finished.
    pub unfinished: bool,
}

impl FamilyStrokes {
    /// Whether they are lines of the shape that run along its edges. A wireframe shows the mesh instead.
    pub(super) fn is_along_edges(&self) -> bool {
        self.rule == OcclusionRule::Edges && self.family != Family::Wireframe
    }
}

/// The width that gaps and overlaps are measured in. It stops at the usual one, so that a wide pen loses no detail.
pub(super) fn fineness(width: f32, scale: f32) -> f32 {
    width.min(Family::Contours.width() as f32 * scale)
}
