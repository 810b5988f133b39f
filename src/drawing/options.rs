//! The choices that only vector drawings have.

use serde::Serialize;

use crate::{Error, Result};

/// How a drawing is put on paper.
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
        Self { paper: None, tolerance: 0.1, pen: None }
    }
}

impl VectorOptions {
    /// Fails on the first value that is out of range.
    pub fn check(&self) -> Result<()> {
        // Readers of PDF stop at 200 inches.
        self.paper.iter().flatten().try_for_each(|&side| require_within("paper", side, 10.0, 5000.0))?;
        self.pen.iter().try_for_each(|&width| require_within("pen", width, 0.05, 10.0))?;
        require_within("tolerance", self.tolerance, 0.001, 10.0)
    }
}

pub(super) fn require_within(flag: &str, value: f64, least: f64, most: f64) -> Result<()> {
    match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(Error::Setting(format!("--{flag}: {value} is out of range; give {least} to {most}"))),
    }
}
