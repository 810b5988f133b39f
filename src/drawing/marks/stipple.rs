//! Dots of one size, as many as match the tone (after Secord, "Weighted Voronoi Stippling", 2002).

use nalgebra::Vector3;

use super::view::View;
use crate::drawing::stroke::{Place, Point, Stroke};
use crate::parallel::gathered;
use crate::pattern::{Dots, Site};

/// Between dots at their closest: in pixels of an 800-pixel picture, and for a plotter in widths of its pen.
pub(super) const SPACING: f32 = 1.9;
pub(super) const PEN_SPACING: f32 = 1.15;

/// A dot's width, in spacings.
const WIDTH: f32 = 0.8;
/// Dots look darker than strokes that cover as much, so they cover GAIN · tone^GAMMA.
const GAIN: f32 = 0.8;
const GAMMA: f32 = 1.4;
/// In pixels: a dot is a stroke this long, since some programs drop a path of no length.
const LENGTH: f32 = 0.04;

/// The dots' width, and the dots.
pub(super) fn draw(view: &View, dots: &Dots) -> (f32, Vec<Stroke>) {
    let width = view.options.plotter_pen.unwrap_or(view.spacing * WIDTH);
    let ink = std::f32::consts::FRAC_PI_4 * width * width;
    let dot = |(index, (site, normal)): (usize, &(Site, Vector3<f32>))| {
        let normal = view.seen_side(site, *normal)?;
        let tangent = normal.cross(&Vector3::ith(normal.iamin(), 1.0)).normalize();
        let [pixels, _] = view.measure(site.position, [tangent, normal.cross(&tangent)]);
        // The dots up to this one cover so much of the paper here.
        let covered = (index as f32 + 0.5) * ink / (dots.area * pixels);
        let tone = Some(covered).filter(|&covered| covered < 1.0).map(|_| view.darkness.coverage(site, normal))?;
        let point = view.point(site, width, tone);
        let end = |side: f32| Point { place: point.place + Place::x() * (side * LENGTH), ..point };
        (covered < GAIN * libm::powf(tone, GAMMA)).then(|| Stroke { points: vec![end(-0.5), end(0.5)] })
    };
    (width, gathered(dots.sites.len(), 1024, |index| dot((index, &dots.sites[index]))))
}
