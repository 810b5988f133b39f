//! The choices that depend on the output, and not on the shot.

use serde::Serialize;

use crate::Result;
use crate::camera::Size;
use crate::settings::{Printing, Settings};

/// How one page is drawn: the part of the [`Printing`] settings that a view and a plate share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct VectorOptions {
    /// The paper's width and height in millimetres. By default it is the picture at 96 pixels to the inch, and A4
    /// for a plate.
    pub paper: Option<[f64; 2]>,
    /// How far simplification may move a line, in pixels.
    pub tolerance: f64,
    /// Draw for a plotter whose pen is this many millimetres wide: plain strokes, in a good order, and no fills.
    pub pen: Option<f64>,
}

impl Default for VectorOptions {
    fn default() -> Self {
        Self::from(&Printing::default())
    }
}

impl From<&Printing> for VectorOptions {
    fn from(printing: &Printing) -> Self {
        Self { paper: printing.paper, tolerance: printing.tolerance, pen: printing.plotter.then_some(printing.pen) }
    }
}

impl VectorOptions {
    /// Fails on the first value that is out of its setting's range.
    pub fn check(&self) -> Result<()> {
        let (Self { paper, tolerance, pen }, usual) = (*self, Printing::default());
        let printing = Printing { paper, tolerance, pen: pen.unwrap_or(usual.pen), ..usual };
        Settings { printing, ..Settings::default() }.check()
    }
}

/// How a drawing's strokes are fitted to their output. Lengths are in pixels.
#[derive(Clone, Copy)]
pub(crate) struct StrokeOptions {
    /// How far simplification may move a line.
    pub tolerance: f32,
    /// The width of a plotter's pen, if the drawing is for one.
    pub plotter_pen: Option<f32>,
    /// Lines are as wide as in a picture of this size.
    pub pens_as_in: Size,
}
