//! Demarcating curves (Kolomenkin, Shimshoni and Tal 2008): the zeros of normal curvature in the direction in which it
//! changes fastest. They run between a ridge and a valley, and do not depend on the view.

use super::criteria::Rule;
use super::equations::curvature_gradient;
use super::segment::{Segment, next};
use super::sweep::{Sweep, Within};
use super::zero_set::{Test, Zeros};
use crate::parallel::tabulated;

/// The cosine of the most that the direction may turn along an edge. Where it jumps from one maximum to another, the
/// curvature along it changes sign with no zero.
const STEADY: f32 = 0.5;

pub(super) fn extract(sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
    let (surface, unit) = (sweep.surface, sweep.criteria.feature_size);
    let (normals, curvatures, derivatives) = (surface.normals(), surface.curvatures(), surface.derivatives());
    let gradients = tabulated(normals.len(), |v| curvature_gradient(normals[v], &curvatures[v], &derivatives[v]));
    sweep.triangles(Within::Anywhere, |triangle, found| {
        let Some(zeros) = Zeros::of(triangle.each(|v| gradients[v].curvature)) else { return };
        let directions = triangle.each(|v| gradients[v].direction);
        if !rule.trim {
            found.push(zeros.segment(triangle));
        } else if zeros.0.iter().all(|&(edge, _)| directions[edge].dot(&directions[next(edge)]) > STEADY) {
            let margin = |v: usize| gradients[v].slope * (unit * surface.feature_scale(v)).powi(2) - rule.threshold;
            let test = Test {
                numerator: triangle.each(margin),
                denominator: [1.0; 3],
                fade: if sweep.criteria.fade { rule.threshold } else { 0.0 },
                least_strength: rule.threshold,
                unit: 1.0,
            };
            zeros.clip(triangle, &test, found);
        }
    })
}
