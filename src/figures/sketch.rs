//! Antialiased strokes and labels, for the panels that are diagrams.

use nalgebra::Vector2;

use crate::Picture;
use crate::paint::coverage::pen_reach;
use crate::sheet::Typeface;

/// Pixels from the left and from the top.
pub(super) type Spot = [f32; 2];

/// The shade of secondary text.
pub(super) const GRAY: u8 = 110;

/// A white panel of 800 × 800.
pub(super) struct Sketch {
    pub picture: Picture,
}

impl Sketch {
    const SIDE: u32 = 800;

    pub fn new() -> Self {
        Self { picture: Picture::filled([Self::SIDE; 2], [255; 4]) }
    }

    /// A stroke with round ends, in a colour given as 0xRRGGBB.
    pub fn stroke(&mut self, from: Spot, to: Spot, width: f32, colour: u32) {
        let (from, to, reach) = (Vector2::from(from), Vector2::from(to), pen_reach(width));
        let (along, [_, colour @ ..]) = (to - from, colour.to_be_bytes());
        let (low, high) = (from.inf(&to).add_scalar(-reach), from.sup(&to).add_scalar(reach));
        let span = |axis: usize| low[axis] as u32..(high[axis].ceil() as u32).min(Self::SIDE);
        for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
            let offset = Vector2::new(x as f32 + 0.5, y as f32 + 0.5) - from;
            let nearest = along * (offset.dot(&along) / along.norm_squared().max(1e-9)).clamp(0.0, 1.0);
            let coverage = (reach - (offset - nearest).norm()).clamp(0.0, 1.0);
            for (channel, ink) in self.picture.row_mut(y)[x as usize].iter_mut().zip(colour) {
                *channel = (f32::from(*channel) * (1.0 - coverage) + f32::from(ink) * coverage).round() as u8;
            }
        }
    }

    pub fn dot(&mut self, centre: Spot, diameter: f32, colour: u32) {
        self.stroke(centre, centre, diameter, colour);
    }

    /// One line of text, centred on a spot.
    pub fn label(&mut self, text: &str, [x, y]: Spot, height: f32, shade: u8) {
        let face = Typeface::new(height, shade);
        face.write(&mut self.picture, text, [x - face.width(text) / 2.0, y - height / 2.0]);
    }
}
