//! The scale and the thresholds that suit a shape in an 800-pixel picture. Lengths are in model space.

use crate::surface::{CurvatureHistogram, Surface};

/// About the size of one pixel when the model fills that picture.
const PIXEL: f32 = 1.0 / 400.0;

/// A little more than the width of a line: finer detail is only clutter.
const CLEAN_PIXELS: f32 = 3.2;

/// The widest blur of a clean shape, which one with no sharp detail gets.
const GENTLE_PIXELS: f32 = 14.0;

/// The widest blur that noise can call for.
const NOISY_PIXELS: f32 = 9.0;

/// Denoises a surface to `asked` pixels or, with none asked for, as far as it needs. Returns the width that it took,
/// and the histogram that is left.
pub(super) fn denoise(mut surface: Surface, asked: Option<f32>) -> (Surface, f32, CurvatureHistogram) {
    let mut histogram = surface.curvature_histogram();
    let cheap = surface.cheap_blur() / PIXEL;
    // A shape with no sharp detail loses nothing to a wider blur, which takes out the ripples of subdivision.
    let clean = (0.2 / histogram.quantile(0.999) / PIXEL).clamp(CLEAN_PIXELS, GENTLE_PIXELS).min(cheap);
    let mut pixels = clean.min(asked.unwrap_or(f32::MAX));
    loop {
        let (blur, before) = (surface.blur(), histogram.quantile(0.25));
        surface = surface.denoised(pixels * PIXEL, pixels > clean);
        histogram = surface.curvature_histogram();
        // Blurring hardly changes the lower quartile of a clean shape's curvature. That of noise is high, and falls
        // by a greater factor than the blur widens.
        let is_noisy = || {
            let (widening, after) = (surface.blur() / blur, histogram.quantile(0.25));
            widening > 1.05 && after > 4.0 && before > after * widening
        };
        let most = asked.unwrap_or_else(|| if is_noisy() { NOISY_PIXELS.min(2.0 * cheap) } else { pixels });
        if pixels >= most {
            return (surface, pixels, histogram);
        }
        pixels = most.min(pixels * std::f32::consts::SQRT_2);
    }
}

/// Lines start where the curvature stands out from most of the surface's. rtsc goes by the flattest tenth, which
/// leaves a shape with no flat part, such as a brain, blank.
pub(super) fn feature_size(histogram: &CurvatureHistogram, machined: bool) -> f32 {
    let [most, nearly_all] = [0.75, 0.9].map(|share| histogram.quantile(share));
    // The threshold rises with the upper quartile, at first as its root, so a busy shape gets more lines but no flood.
    // It stays under the top decile, so that a gentle shape has some lines.
    let notable = (3.5 * most.sqrt()).max(0.75 * most).min(0.75 * nearly_all);
    // Under rtsc's threshold, an apparent ridge starts at a curvature of √0.1 / f.
    0.1f32.sqrt() / notable.max(if machined { 7.0 } else { 4.0 })
}

#[test]
fn denoising_reaches_its_width_however_dense_the_mesh() {
    let pebble = crate::Mesh::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/pebble/pebble.ply")).unwrap();
    let sharpest = |steps| {
        let surface = Surface::new(&pebble.subdivided(steps).unwrap(), Default::default());
        denoise(surface, Some(20.0)).2.quantile(0.95)
    };
    let (coarse, dense) = (sharpest(1), sharpest(2));
    assert!((dense / coarse - 1.0).abs() < 0.03, "{dense} against {coarse}");
}
