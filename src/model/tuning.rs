//! The scales and the threshold that suit a shape in an 800-pixel picture. Lengths are in model space.
//!
//! The constants were set on some thirty scans and models, and on balls and pots with known noise.

use crate::surface::{Coarse, CurvatureHistogram, Noise, PIXEL, Surface};

/// The scale of a sharp line, in pixels: a little more than its width, since finer detail is only clutter.
pub(super) const FINE: f32 = 4.3;
/// That of a broad one.
const COARSE: f32 = 12.0;
/// Detail between the two is half kept at this curvature, which is about the threshold of a gentle shape.
const FAINT_DETAIL: f32 = 6.0;
/// Detail, and a line, must stand this many deviations above the noise.
const SIGNIFICANT: [f32; 2] = [1.2, 4.5];
/// No apparent ridge has less curvature, on a sculpted shape and on a machined one. A ball's is 1.
const LEAST_CURVATURE: [f32; 2] = [4.0, 7.0];

/// Finds curvature at each line's own scale or, if `asked`, at one scale of so many pixels. `least` is as in
/// [`Surface::at_scales`].
pub(super) fn denoise(surface: Surface, asked: Option<f32>, noise: Noise, least: &[f32]) -> Surface {
    let half_kept = libm::hypotf(FAINT_DETAIL, SIGNIFICANT[0] * noise.curvature(FINE * PIXEL));
    let coarse = asked.is_none().then_some(Coarse { width: COARSE * PIXEL, half_kept });
    surface.at_scales(asked.unwrap_or(FINE) * PIXEL, coarse, least)
}

/// The feature size, and the factor by which a close-up may raise it before noise shows.
///
/// Lines start where the curvature stands out from most of the surface's. rtsc goes by the flattest tenth, which
/// leaves a shape with no flat part, such as a brain, blank.
pub(super) fn feature_size(histogram: &CurvatureHistogram, noise: Noise, machined: bool) -> (f32, f32) {
    let [most, nearly_all] = [0.75, 0.9].map(|share| histogram.quantile(share));
    // The threshold rises more slowly than the upper quartile, so a busy shape gets more lines but no flood. It stays
    // under the top decile, so that a gentle shape has some lines.
    let notable = (2.15 * libm::powf(most, 0.65)).min(0.68 * nearly_all);
    let least = LEAST_CURVATURE[usize::from(machined)].max(SIGNIFICANT[1] * noise.curvature(FINE * PIXEL));
    // Under rtsc's threshold, an apparent ridge starts at a curvature of √0.1 / f.
    (0.1f32.sqrt() / notable.max(least), (notable / least).max(1.0))
}

#[test]
fn denoising_reaches_its_width_however_dense_the_mesh() {
    let pebble = crate::Mesh::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/pebble/pebble.ply")).unwrap();
    let sharpest = |steps| {
        let surface = Surface::new(&pebble.subdivided(steps).unwrap(), Default::default());
        denoise(surface, Some(20.0), Noise::default(), &[]).curvature_histogram().quantile(0.95)
    };
    let (coarse, dense) = (sharpest(1), sharpest(2));
    assert!((dense / coarse - 1.0).abs() < 0.03, "{dense} against {coarse}");
}
