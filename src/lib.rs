//! Line drawings from 3D meshes.
//!
//! A [`Model`] is a mesh made ready to draw. A [`Shot`] joins it with [`Settings`], and draws a picture or [strokes]:
//!
//! ```
//! use drypoint::{Model, Settings, Shot};
//!
//! let settings = Settings::default().with("style", "gray")?.with("size", "400x300")?;
//! let model = Model::open("torus", &settings.preparation)?;
//! let picture = Shot::new(&model, &settings)?.picture()?;
//! assert_eq!(picture.size(), [400, 300]);
//! # Ok::<(), drypoint::Error>(())
//! ```

mod backend;
pub mod batch;
#[cfg(feature = "gl")]
mod bench;
mod camera;
#[cfg(feature = "cli")]
mod catalogue;
#[cfg(feature = "gl")]
pub mod compare;
mod digest;
mod drawing;
mod error;
mod family;
mod field;
#[cfg(feature = "cli")]
mod figures;
mod framing;
#[cfg(feature = "gl")]
mod gl;
pub mod input;
mod interval;
pub mod limits;
#[cfg_attr(not(feature = "gl"), expect(dead_code, unused_imports, reason = "some of it serves only `render`"))]
pub mod lines;
mod lists;
mod look;
mod memory;
pub mod mesh;
mod model;
pub mod output;
mod own_view;
mod paint;
mod parallel;
mod pattern;
mod picture;
#[doc(hidden)]
pub mod program;
mod quantile;
#[cfg(feature = "gl")]
mod render;
mod scene;
pub mod settings;
mod shape;
#[cfg(feature = "gl")]
mod sheet;
mod shot;
mod simd;
pub mod strokes;
#[cfg_attr(not(feature = "gl"), expect(dead_code, reason = "some of it serves only `render`"))]
mod surface;
#[cfg_attr(not(feature = "gl"), expect(dead_code, unused_imports, reason = "some of it serves only `render`"))]
mod visibility;

pub use backend::{Backend, Cpu};
pub use camera::Camera;
pub use error::{CatalogueError, Error, FieldError, GlError, MeshError, ReadError, Result, ViewError};
pub use family::Family;
pub use field::{FieldReport, Implicit, Intrinsics, Sample, SurfaceMap, Volume};
#[cfg(feature = "gl")]
pub use gl::{Driver, Gpu};
pub use mesh::Mesh;
pub use model::{Choices, Model, Part, Report};
pub use picture::Picture;
#[cfg(feature = "gl")]
pub use render::Renderer;
pub use scene::Scene;
pub use settings::Settings;
pub use shape::Shape;
pub use shot::Shot;
pub use surface::{Curvature, Smoothing, Surface};
