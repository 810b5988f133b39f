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
pub mod bench;
pub mod camera;
#[cfg(feature = "cli")]
pub mod catalogue;
#[cfg(feature = "gl")]
pub mod compare;
mod drawing;
mod error;
mod family;
#[cfg(feature = "cli")]
pub mod figures;
mod framing;
#[cfg(feature = "gl")]
pub mod gl;
pub mod input;
pub mod limits;
pub mod lines;
pub mod look;
mod memory;
pub mod mesh;
pub mod model;
pub mod output;
mod paint;
pub mod picture;
#[cfg(feature = "gl")]
pub mod render;
pub mod scene;
pub mod settings;
#[cfg(feature = "gl")]
pub mod sheet;
mod shot;
mod simd;
pub mod strokes;
pub mod surface;
mod visibility;

pub use backend::{Backend, Cpu};
pub use error::{CatalogueError, Error, GlError, MeshError, ReadError, Result, ViewError};
pub use family::Family;
#[cfg(feature = "gl")]
pub use gl::Gpu;
pub use mesh::Mesh;
pub use model::Model;
pub use picture::Picture;
#[cfg(feature = "gl")]
pub use render::Renderer;
pub use scene::Scene;
pub use settings::Settings;
pub use shot::Shot;
