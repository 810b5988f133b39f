//! What follows from the settings for paper.

use super::paper::pixel_mm;
use super::sections::Printing;
use crate::limits::PICTURE_SIDE;

impl Printing {
    /// Whether they ask for a plate.
    pub fn is_plate(&self) -> bool {
        self.plate || !self.plate_views.is_empty()
    }

    /// A square picture, lengthened to the shape of the paper within its margins.
    pub(crate) fn shaped(&self, square: [u32; 2]) -> [u32; 2] {
        let (margin, most) = (self.margin.unwrap_or(0.0), f64::from(PICTURE_SIDE));
        match (self.paper, pixel_mm(self.paper, margin, square)) {
            (Some(paper), pixel) if pixel > 0.0 => {
                paper.map(|side| ((side - 2.0 * margin) / pixel + 1e-6).min(most) as u32)
            }
            _ => square,
        }
    }
}
