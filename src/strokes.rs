//! Vector drawings, made on the CPU with no OpenGL.
//!
//! A [`Page`] holds the strokes that [`Shot::picture`](crate::Shot::picture) paints, as plain data, and can be written
//! as SVG, PDF or DXF:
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

pub use crate::drawing::options::VectorOptions;
pub use crate::drawing::page::{Fill, Label, Layer, Marks, Measure, Page, View};
pub use crate::drawing::plate::Plate;
pub use crate::drawing::stroke::{Nib, Place, Point, Stroke};
