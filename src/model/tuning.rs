//! The scale and the thresholds that suit a shape in an 800-pixel picture. Lengths are in model space.

use crate::surface::{Spectrum, Surface};

/// About the size of one pixel when the model fills that picture.
const PIXEL: f32 = 1.0 / 400.0;

/// A little more than the width of a line: finer detail is only clutter.
const CLEAN_PIXELS: f32 = 3.2;

/// The blur of the gentlest shapes.
const GENTLE_PIXELS: f32 = 14.0;

/// Noise widens the blur no further.
const NOISY_PIXELS: f32 = 9.0;

/// Denoises a surface to `asked` pixels or, with none asked for, as far as it needs. Returns the width that it took,
/// and the spectrum that is left.
pub(super) fn denoise(mut surface: Surface, asked: Option<f32>) -> (Surface, f32, Spectrum) {
    let mut spectrum = surface.spectrum();
    let cheap = surface.cheap_blur() / PIXEL;
    // A shape with no sharp detail loses nothing to a wider blur, which takes out the ripples of subdivision.
    let clean = (0.2 / spectrum.quantile(0.999) / PIXEL).clamp(CLEAN_PIXELS, GENTLE_PIXELS).min(cheap);
    let mut pixels = clean.min(asked.unwrap_or(f32::MAX));
    loop {
        let (blur, before) = (surface.blur(), spectrum.quantile(0.25));
        surface = surface.denoised(pixels * PIXEL, pixels > clean);
        spectrum = surface.spectrum();
        // A shape has calm stretches, which blurring hardly changes. Noise leaves none, and fades faster than it spreads.
        let is_noisy = || {
            let (widening, after) = (surface.blur() / blur, spectrum.quantile(0.25));
            widening > 1.05 && after > 4.0 && before > after * widening
        };
        let most = asked.unwrap_or_else(|| if is_noisy() { NOISY_PIXELS.min(2.0 * cheap) } else { pixels });
        if pixels >= most {
            return (surface, pixels, spectrum);
        }
        pixels = most.min(pixels * std::f32::consts::SQRT_2);
    }
}

/// Lines start where the curvature stands out from most of the surface's. rtsc goes by the flattest tenth, which
/// leaves a shape with no flat part, such as a brain, blank.
pub(super) fn feature_size(spectrum: &Spectrum, machined: bool) -> f32 {
    let [most, nearly_all] = [0.75, 0.9].map(|share| spectrum.quantile(share));
    // A busy shape gets more lines than a calm one, but not so many that they flood it. However gentle a shape is,
    // its sharpest tenth shows; unless creases already draw it.
    let notable = (3.5 * most.sqrt()).max(0.75 * most).min(0.75 * nearly_all);
    // Under rtsc's threshold, an apparent ridge starts at a curvature of √0.1 / f.
    0.1f32.sqrt() / notable.max(if machined { 7.0 } else { 4.0 })
}
