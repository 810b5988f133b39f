//! The scales and the threshold that suit a shape in an 800-pixel picture. Lengths are in model space.
//!
//! The constants were set on some thirty scans and models, and on balls and pots with known noise.

use crate::surface::{CurvatureHistogram, PIXEL, Scales, Surface};

/// The scale of a sharp line, in pixels: a little more than its width, since finer detail is only clutter.
pub(super) const FINE: f32 = 4.4;
/// That of a broad one.
const COARSE: f32 = 11.0;
/// Detail of this curvature is half kept. It is about the threshold of a gentle shape.
const FAINT_DETAIL: f32 = 5.0;
/// Detail, and a line, must stand this many deviations above the noise.
const SIGNIFICANT: [f32; 2] = [2.0, 4.5];
/// No apparent ridge has less curvature, on a sculpted shape and on a machined one. A ball's is 1.
const LEAST_CURVATURE: [f32; 2] = [4.0, 7.0];

/// Finds curvature at each line's own scale or, if `asked`, at one scale of so many pixels. `noise` is the deviation
/// of curvature at the fine scale, and `least` is as in [`Scales`].
pub(super) fn denoise(surface: Surface, asked: Option<f32>, noise: f32, least: &[f32]) -> Surface {
    let of_noise = SIGNIFICANT[0] * noise;
    let coarse = asked.is_none().then_some((COARSE * PIXEL, (FAINT_DETAIL.powi(2) + of_noise.powi(2)).sqrt()));
    surface.at_scales(Scales { fine: asked.unwrap_or(FINE) * PIXEL, least, coarse })
}

/// Lines start where the curvature stands out from most of the surface's. rtsc goes by the flattest tenth, which
/// leaves a shape with no flat part, such as a brain, blank.
pub(super) fn feature_size(histogram: &CurvatureHistogram, noise: f32, machined: bool) -> f32 {
    let [most, nearly_all] = [0.75, 0.9].map(|share| histogram.quantile(share));
    // The threshold rises with the upper quartile, at first as its root, so a busy shape gets more lines but no flood.
    // It stays under the top decile, so that a gentle shape has some lines.
    let notable = (3.5 * most.sqrt()).max(0.75 * most).min(0.75 * nearly_all);
    // Under rtsc's threshold, an apparent ridge starts at a curvature of √0.1 / f.
    0.1f32.sqrt() / notable.max(SIGNIFICANT[1] * noise).max(LEAST_CURVATURE[usize::from(machined)])
}

#[test]
fn denoising_reaches_its_width_however_dense_the_mesh() {
    let pebble = crate::Mesh::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/pebble/pebble.ply")).unwrap();
    let sharpest = |steps| {
        let surface = Surface::new(&pebble.subdivided(steps).unwrap(), Default::default());
        denoise(surface, Some(20.0), 0.0, &[]).curvature_histogram().quantile(0.95)
    };
    let (coarse, dense) = (sharpest(1), sharpest(2));
    assert!((dense / coarse - 1.0).abs() < 0.03, "{dense} against {coarse}");
}
