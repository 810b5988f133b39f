//! How much subdivision a mesh needs.

use super::bends::{Bends, COPLANAR};

/// Edges this long span about six pixels of an 800-pixel picture.
const FINE_EDGE: f32 = 0.015;

/// Automatic subdivision makes no more triangles than this.
const MOST_TRIANGLES: usize = 600_000;

/// The steps that bring the typical edge down to [`FINE_EDGE`], so the result does not depend on earlier subdivision.
pub(super) fn steps(bends: &Bends, is_sharp: &[bool], machined: bool) -> u32 {
    let count = bends.areas.len();
    if 4 * count > MOST_TRIANGLES {
        return 0;
    }
    let curved_pairs =
        |t: usize| bends.pairs_of(t).filter(|&pair| !is_sharp[pair[0] as usize] && bends.at(pair[0]) > COPLANAR);
    let is_curved = |t: usize| curved_pairs(t).next().is_some();
    // Loop's scheme weighs all neighbours alike. It would swell a flat face beside a fillet, and ripple long facets.
    let is_uneven = |t: usize| {
        curved_pairs(t).any(|[own, other]| {
            let (height, across) = (bends.height(own), bends.height(other));
            height > 3.0 * across || bends.edge(own).norm() > 6.0 * height
        })
    };
    let tolerated = if machined { 0.1 } else { 0.5 };
    if bends.mean(|t| is_curved(t).then(|| f32::from(is_uneven(t)))).is_none_or(|share| share > tolerated) {
        return 0;
    }
    let log_area = bends.mean(|t| (!machined || is_curved(t)).then(|| libm::logf(bends.areas[t].max(1e-30))));
    // The edge of an equilateral triangle of the typical area.
    let edge = log_area.map_or(0.0, |log_area| (libm::expf(log_area) * 4.0 / 3f32.sqrt()).sqrt());
    let affordable = (MOST_TRIANGLES / count).ilog2() / 2;
    (libm::log2f(edge / FINE_EDGE).ceil() as u32).min(affordable)
}
