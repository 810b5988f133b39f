//! What the program and its tests use beyond the library's API. It is not documented, and may change in any release.

pub use crate::bench::{Timings, frame_ms, measure};
pub use crate::camera::{RTSC_DIAGONAL, Size};
pub use crate::catalogue::{Entry, Host, ModelCache};
pub use crate::figures::{Figure, FigureContext, Part, Timing, marks};
#[cfg(feature = "window")]
pub use crate::gl::GlWindow;
pub use crate::gl::device_names;
pub use crate::look::Look;
pub use crate::model::{IMPLICIT, load_shape};
pub use crate::render::shader_sources;
pub use crate::scene::{Layout, Panes};
pub use crate::sheet::{Panel, compose};
pub use crate::surface::{LevelOfDetail, SurfaceOptions};
