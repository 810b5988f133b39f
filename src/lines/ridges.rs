//! Ridges and valleys: extrema of k1 along e1 (Ohtake, Belyaev and Seidel 2004). They do not depend on the view.

use super::criteria::{Reach, Rule};
use super::equations::{opposed, ridge_uphill};
use super::extremum::Extremum;
use super::segment::{Segment, next};
use super::sweep::{Sweep, Within};

/// The lines on the whole surface: where it is convex if `convex`, and otherwise where it is concave.
pub(super) fn extract(sweep: &Sweep, rule: &Rule, convex: bool) -> Vec<Segment> {
    let (curvatures, derivatives) = (sweep.surface.curvatures(), sweep.surface.derivatives());
    let sign = if convex { 1.0 } else { -1.0 };
    let (unit, fade) = (sweep.criteria.feature_size, sweep.criteria.fade);
    let threshold = rule.threshold / unit;
    sweep.triangles(Within::Anywhere, |triangle, found| {
        let strengths = triangle.each(|v| sign * curvatures[v].k1 * sweep.surface.feature_scale(v));
        if strengths.iter().any(|&k1| k1 <= 0.0) || strengths.iter().all(|&k1| k1 <= threshold) {
            return;
        }
        let slopes = triangle.each(|v| derivatives[v][0]);
        let uphill = triangle.each(|v| ridge_uphill(sign, &curvatures[v], &derivatives[v]));
        let (corners, mut crossed) = (triangle.corners(), opposed(uphill));
        if rule.trim {
            for (edge, crossed) in crossed.iter_mut().enumerate() {
                let run = corners[next(edge)] - corners[edge];
                *crossed &= uphill[edge].dot(&run) >= 0.0 || uphill[next(edge)].dot(&run) <= 0.0;
            }
        }
        Extremum { crossed, slopes, strengths, unsigned: true, threshold, unit, fade }.trace(
            triangle,
            |_, _| true,
            found,
        );
    })
}

/// Those of `outside` that face the eye, and those of `inside`, which a two-sided surface has, that do not.
pub(super) fn facing_the_eye(sweep: &Sweep, outside: &[Segment], inside: Option<&[Segment]>) -> Vec<Segment> {
    if inside.is_none() && sweep.criteria.reach == Reach::Everything {
        return outside.to_vec();
    }
    let faces_away = |segment: &&Segment| sweep.faces_away(sweep.surface.triangles()[segment.triangle as usize]);
    let behind = inside.unwrap_or_default().iter().filter(faces_away);
    outside.iter().filter(|segment| !faces_away(segment)).chain(behind).copied().collect()
}
