//! What the program and its tests use beyond the library's API. It is not documented, and may change in any release.

#[cfg(feature = "gl")]
pub use crate::bench::{Timings, frame_ms, measure};
pub use crate::camera::{RTSC_DIAGONAL, Size};
#[cfg(feature = "cli")]
pub use crate::catalogue::{Entry, Host, ModelCache};
#[cfg(feature = "cli")]
pub use crate::figures::{Figure, FigureContext, Part, Timing, marks};
#[cfg(feature = "window")]
pub use crate::gl::GlWindow;
#[cfg(feature = "gl")]
pub use crate::gl::device_names;
pub use crate::look::Look;
pub use crate::model::{IMPLICIT, load_shape};
#[cfg(feature = "gl")]
pub use crate::render::shader_sources;
pub use crate::scene::{Layout, Panes};
#[cfg(feature = "gl")]
pub use crate::sheet::{Panel, compose};
pub use crate::surface::{LevelOfDetail, SurfaceOptions};
