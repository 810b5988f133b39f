//! A drawing as pixels, painted a band of rows at a time.

use super::coverage::{Coverage, Edge, Steps};
use crate::drawing::stroke::{Nib, Point, Stroke};
use crate::drawing::tones::ToneBands;
use crate::drawing::{Drawing, FamilyStrokes, StrokeOptions};
use crate::parallel::Jobs;
use crate::picture::{Picture, Pixel, byte, opaque, unpremultiply};
use crate::settings::{Method, Paint};
use crate::shot::Shot;
use crate::simd::vectorised;
use crate::visibility::raster::band_rows;
use crate::{Error, Result};

/// How far simplification may move a line, in pixels.
const TOLERANCE: f32 = 0.1;

impl Shot<'_> {
    /// Draws it at any size, with no OpenGL, and with the same pixels on every machine.
    ///
    /// That is the object method. A shot by another needs a `Renderer`.
    pub fn picture(&self) -> Result<Picture> {
        if self.look.method != Method::Object {
            return Err(Error::setting("method", format!("{} needs a renderer", self.look.method.name())));
        }
        let mut picture = Picture::transparent(self.size)?;
        let options = StrokeOptions { tolerance: TOLERANCE, plotter_pen: None, pens_as_in: self.size };
        rayon::scope(|_| paint(&Drawing::new(self, options), picture.pixels_mut()));
        Ok(picture)
    }
}

fn paint(drawing: &Drawing, pixels: &mut [Pixel]) {
    let [width, height] = drawing.size;
    let (band_rows, background) = (band_rows(height), drawing.background.map_or([0; 4], opaque));
    let (tones, [beneath, above]) = rayon::join(
        || drawing.tones.as_ref().map(|tones| tones.painter()),
        || {
            let marks = drawing.marks.iter().map(|layer| (&layer.nib, &layer.strokes[..]));
            let above = marks.chain(drawing.above.iter().map(inked)).collect();
            [drawing.beneath.iter().map(inked).collect(), above]
                .map(|layers: Vec<_>| steps_by_paint(&layers, height, band_rows))
        },
    );
    let bands = pixels.chunks_mut(width as usize * band_rows).enumerate();
    bands.run_jobs_with(|(coverage, tone_bands): &mut (Coverage, ToneBands), (band, pixels)| {
        let rows = (band * band_rows) as u32..(band * band_rows + pixels.len() / width as usize) as u32;
        let mut ink = |paints: &[(Paint, Steps)], pixels: &mut [Pixel]| {
            for (paint, steps) in paints.iter().filter(|(_, steps)| !steps.in_band(band).is_empty()) {
                coverage.draw(steps.in_band(band), width, rows.clone(), Edge::Antialiased);
                for (shares, pixels) in coverage.rows().zip(pixels.chunks_mut(width as usize)) {
                    vectorised!(blend(*paint, shares, byte, pixels));
                }
            }
        };
        pixels.fill(background);
        ink(&beneath, pixels);
        tones.iter().for_each(|tones| tones.paint(rows.clone(), tone_bands, pixels));
        ink(&above, pixels);
        if drawing.background.is_none() {
            pixels.iter_mut().for_each(unpremultiply);
        }
    });
}

fn inked(layer: &FamilyStrokes) -> (&Nib, &[Stroke]) {
    (&layer.nib, &layer.strokes)
}

/// Layers of one paint that follow each other are laid down together.
fn steps_by_paint(layers: &[(&Nib, &[Stroke])], height: u32, band_rows: usize) -> Vec<(Paint, Steps)> {
    let together = |alike: &[(&Nib, &[Stroke])]| {
        let mut steps = Steps::new(height, band_rows);
        for &(nib, strokes) in alike {
            let faded = |point: Point| Point { opacity: point.opacity * nib.opacity, ..point };
            let dashes: Option<Vec<_>> =
                nib.dashes.map(|pattern| strokes.iter().flat_map(|stroke| stroke.dashes(pattern)).collect());
            let strokes = dashes.as_deref().unwrap_or(strokes);
            strokes.iter().flat_map(|stroke| stroke.steps()).for_each(|step| steps.add(step.map(faded)));
        }
        (alike[0].0.paint, steps)
    };
    layers.chunk_by(|a, b| a.0.paint == b.0.paint).map(together).collect()
}

/// Lays a paint over premultiplied pixels. `share` gives how much of each it covers, out of 255.
#[inline(always)]
pub(crate) fn blend<T: Copy>(paint: Paint, coverages: &[T], share: impl Fn(T) -> u32, pixels: &mut [Pixel]) {
    // What goes on a pixel is these bits of it, flipped by the colour's. A paint with no colour inverts.
    let (kept, colour) = match paint {
        Paint::Solid(rgb) => (0, (rgb << 8 | 0xff).swap_bytes()),
        _ => (0x00ff_ffff, u32::MAX),
    };
    for (pixel, &coverage) in pixels.iter_mut().zip(coverages) {
        let (under, share) = (u32::from_le_bytes(*pixel), share(coverage));
        let over = under & kept ^ colour;
        *pixel = (mixed(under, over, share) | mixed(under >> 8, over >> 8, share) << 8).to_le_bytes();
    }
}

/// Mixes the first and third bytes of two words at once, by `share` / 255, and rounds.
#[inline(always)]
fn mixed(under: u32, over: u32, share: u32) -> u32 {
    const PAIR: u32 = 0x00ff_00ff;
    let sums = (under & PAIR) * (255 - share) + (over & PAIR) * share + 0x0080_0080;
    (sums + (sums >> 8 & PAIR)) >> 8 & PAIR
}
