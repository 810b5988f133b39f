//! Principal highlights: where the view runs along e2, so that v · e1 = 0 (DeCarlo and Rusinkiewicz 2007, section 4).

use std::f32::consts::FRAC_1_SQRT_2;

use super::criteria::Rule;
use super::extremum::Extremum;
use super::segment::Segment;
use super::sweep::{LocalView, Sweep, Within};
use crate::family::Family;
use crate::settings::HighlightTest;
use crate::surface::Curvature;

/// `along_e1` and `cos` hold v · e1 and cos θ at every vertex.
pub(super) fn highlights(sweep: &Sweep, rule: &Rule, along_e1: &[f32], cos: &[f32]) -> Vec<Segment> {
    let (surface, criteria) = (sweep.surface, sweep.criteria);
    let (curvatures, derivatives) = (surface.curvatures(), surface.derivatives());
    let convex = rule.family == Family::PrincipalRidges;
    let threshold = if rule.trim { criteria.squared_threshold(rule) } else { 0.0 };
    let practical = criteria.highlight_test == HighlightTest::Practical;
    let strength = |v: usize| match criteria.highlight_test {
        _ if !rule.trim => 1.0,
        HighlightTest::Practical => (curvatures[v].k1.powi(2) - curvatures[v].k2.powi(2)) * cos[v],
        test => {
            let view = LocalView::at(surface, sweep.viewer(), v);
            -view.cos.signum() * torsion_derivative(test, &view, &curvatures[v], &derivatives[v])
        }
    };
    sweep.triangles(Within::Front, |triangle, found| {
        let strengths = triangle.each(strength);
        if strengths.iter().fold(true, |weak, strength| weak & (strength.abs() <= threshold)) {
            return;
        }
        let k = triangle.gather(curvatures);
        let sharpest = (1..3).fold(0, |best, corner| if k[corner].k1.abs() > k[best].k1.abs() { corner } else { best });
        let agreement = k.map(|corner| corner.e1.dot(&k[sharpest].e1));
        let slopes = triangle.gather(along_e1);
        let slopes = [0, 1, 2].map(|corner| slopes[corner] * 1f32.copysign(agreement[corner]));
        let [a, b, c] = slopes.map(|slope| slope > 0.0);
        // Near an umbilic, e1 and e2 may swap within the triangle.
        if (a == b && b == c) || agreement.iter().any(|agreement| agreement.abs() < FRAC_1_SQRT_2) {
            return;
        }
        let faces_away = sweep.faces_away(triangle.vertices);
        // Seen from behind, a valley is a ridge.
        let sign = if convex != (faces_away && surface.two_sided()) { 1.0 } else { -1.0 };
        if (faces_away && !sweep.keeps_back_faces()) || k.iter().any(|corner| sign * corner.k1 < 0.0) {
            return;
        }
        let crossed = [a != b, b != c, c != a];
        let extremum = Extremum { crossed, slopes, strengths, unsigned: practical, threshold, fade: criteria.fade };
        extremum.trace(triangle, |_, _| true, found);
    })
}

/// The derivative of the radial torsion along ŵ⊥: equation 5, or equation 6, which it becomes where ŵ = ±e2.
fn torsion_derivative(test: HighlightTest, view: &LocalView, k: &Curvature, c: &[f32; 4]) -> f32 {
    let sin = view.sin_squared().sqrt();
    let (u, w, cot) = (view.x / sin, view.y / sin, view.cos / sin.max(1e-3));
    if test == HighlightTest::Equation6 {
        return w.signum() * c[1] - cot * k.k1 * (k.k1 - k.k2);
    }
    // C(ŵ, ŵ⊥, ŵ⊥), with ŵ⊥ = (−w, u).
    let across = |uu: f32, uv: f32, vv: f32| uu * w * w - 2.0 * uv * u * w + vv * u * u;
    let cubic = u * across(c[0], c[1], c[2]) + w * across(c[1], c[2], c[3]);
    let (radial, twice_mean) = (k.k1 * u * u + k.k2 * w * w, k.k1 + k.k2);
    cubic - cot * (twice_mean - radial) * (twice_mean - 2.0 * radial)
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;

    #[test]
    fn equation_5_becomes_equation_6_along_e2() {
        let (k, c) = (Curvature { e1: Vector3::x(), k1: 3.0, k2: -1.0 }, [2.0, 5.0, 7.0, 11.0]);
        for (y, expected) in [(0.8, 5.0 - 9.0), (-0.8, -5.0 - 9.0)] {
            for test in [HighlightTest::Equation5, HighlightTest::Equation6] {
                let found = torsion_derivative(test, &LocalView { x: 0.0, y, cos: 0.6 }, &k, &c);
                assert!((found - expected).abs() < 1e-4, "{test:?} gives {found}");
            }
        }
    }
}
