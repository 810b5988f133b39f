//! Volumes, implicit surfaces and maps. Each becomes meshes whose normals and curvature come from the field itself, so
//! that the triangles only carry them.

mod contour;
mod grid;
mod implicit;
mod jet;
mod map;
mod patch;
mod report;
mod samples;
mod volume;

use crate::settings::Framing;
pub use implicit::Implicit;
pub use map::{Intrinsics, SurfaceMap};
pub(crate) use patch::Patch;
pub use report::FieldReport;
pub use samples::Sample;
pub(crate) use samples::{Samples, Scalar, count, require_size};
pub use volume::Volume;

/// What a field gives to be drawn.
pub(crate) struct Surfaces {
    /// One for each level or label.
    pub patches: Vec<Patch>,
    /// Each lies within the one before.
    pub are_nested: bool,
    /// The one scale that suits them, if any, as the setting `denoise` has it.
    pub denoise: Option<f64>,
    pub report: FieldReport,
    /// The view that suits them.
    pub framing: Framing,
}
