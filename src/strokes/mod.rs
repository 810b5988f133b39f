//! Vector drawings, made on the CPU with no OpenGL.
//!
//! Object-space segments are cut where the surface hides them, chained into strokes through the mesh's connectivity,
//! and simplified. The result is a [`Page`] of plain data, which can be written as SVG or PDF:
//!
//! ```
//! use drypoint::strokes::{Page, VectorOptions};
//! use drypoint::{Model, Settings, Shot};
//!
//! let settings = Settings::default().with("lines", "contours")?;
//! let model = Model::open("sphere", &settings.preparation)?;
//! let page = Page::of(&Shot::new(&model, &settings)?, &VectorOptions::default())?;
//! assert!(matches!(page.strokes("contours"), [outline] if outline.is_closed()));
//! # Ok::<(), drypoint::Error>(())
//! ```

mod chain;
mod doubles;
mod facet;
mod grid;
mod interval;
mod lettering;
mod occluders;
mod options;
mod page;
mod pdf;
mod plate;
mod plotter;
mod route;
mod samples;
mod screen;
mod simplify;
mod stroke;
mod svg;
mod tones;
mod tracing;
mod view;
mod visibility;

pub(crate) use occluders::{Hit, Occluders, barycentric};
pub use options::VectorOptions;
pub use page::{Fill, Label, Layer, Marks, Nib, Page};
pub(crate) use plate::SIDES;
pub use plate::{Plate, UNITS};
pub(crate) use samples::Samples;
pub(crate) use screen::Screen;
pub use stroke::{Place, Point, Stroke};
pub(crate) use tones::require_flat_tones;
pub(crate) use visibility::Footing;
