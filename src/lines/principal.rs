//! Principal highlights: where the view runs along e2, so that v · e1 = 0 (DeCarlo and Rusinkiewicz 2007, section 4).

use std::f32::consts::FRAC_1_SQRT_2;

use super::criteria::Rule;
use super::equations::{LocalView, practical_strength, torsion_derivative};
use super::extremum::Extremum;
use super::segment::{Segment, next};
use super::sweep::{Sweep, Within};
use super::view_fields::{ViewFields, mark};
use crate::family::Family;
use crate::parallel::mapped;
use crate::settings::HighlightTest;
use crate::surface::{Surface, at_corners};

/// For each triangle, what does not depend on the view: bit k is set if corner k's e1 must flip to agree with that of
/// the sharpest corner, and [`CONVEX`] and [`CONCAVE`] if it can hold such a line.
pub(super) struct Alignments(Vec<u8>);

const FLIPS: u8 = 7;
const CONVEX: u8 = 8;
const CONCAVE: u8 = 16;

impl Alignments {
    pub fn new(surface: &Surface) -> Self {
        let align = |&triangle: &[u32; 3]| {
            let k = at_corners(surface.curvatures(), triangle);
            let sharpest =
                (1..3).fold(0, |best, corner| if k[corner].k1.abs() > k[best].k1.abs() { corner } else { best });
            (0..3).fold(CONVEX | CONCAVE, |bits, corner| {
                let (agreement, k1) = (k[corner].e1.dot(&k[sharpest].e1), k[corner].k1);
                // Near an umbilic, e1 and e2 may swap within the triangle.
                let steady = agreement.abs() >= FRAC_1_SQRT_2;
                let kinds = u8::from(steady & (k1 >= 0.0)) * CONVEX + u8::from(steady & (k1 <= 0.0)) * CONCAVE;
                (bits & (kinds | FLIPS)) | u8::from(agreement < 0.0) << corner
            })
        };
        Self(mapped(surface.triangles(), align))
    }
}

pub(super) fn highlights(sweep: &Sweep, rule: &Rule, fields: &ViewFields, alignments: &Alignments) -> Vec<Segment> {
    let (surface, criteria) = (sweep.surface, sweep.criteria);
    let (curvatures, derivatives) = (surface.curvatures(), surface.derivatives());
    // Seen from behind, a valley is a ridge.
    let (own, other) = if rule.family == Family::PrincipalRidges { (CONVEX, CONCAVE) } else { (CONCAVE, CONVEX) };
    let from_behind = match (surface.two_sided(), sweep.keeps_back_faces()) {
        (true, _) => other,
        (false, true) => own,
        (false, false) => 0,
    };
    let (marks, alignments) = (fields.marks.as_slice(), alignments.0.as_slice());
    // Bit k is the sign of v · e1 at corner k, once the directions agree.
    let signs = move |index: usize, [a, b, c]: [u8; 3]| {
        let sign = |marks: u8| u8::from(marks & mark::ALONG_E1 != 0);
        (sign(a) | sign(b) << 1 | sign(c) << 2) ^ (alignments[index] & FLIPS)
    };
    let may_hold_line = move |index: usize, vertices| {
        let marks @ [a, b, c] = at_corners(marks, vertices);
        let may_pass = ((a | b | c) & mark::PRINCIPAL != 0) & (alignments[index] & (own | from_behind) != 0);
        may_pass & (1..FLIPS).contains(&signs(index, marks))
    };
    sweep.triangles_where(Within::Front, may_hold_line, |triangle, found| {
        let index = triangle.index as usize;
        if alignments[index] & if sweep.faces_away(triangle.vertices) { from_behind } else { own } == 0 {
            return;
        }
        let view = |v: usize| LocalView::at(surface, sweep.viewer(), v);
        let strength = |v: usize| match criteria.highlight_test {
            _ if !rule.trim => 1.0,
            HighlightTest::Practical => practical_strength(&curvatures[v], fields.cos[v]),
            test => -fields.cos[v].signum() * torsion_derivative(test, &view(v), &curvatures[v], &derivatives[v]),
        };
        let signs = signs(index, triangle.gather(marks));
        let extremum = Extremum {
            crossed: [0, 1, 2].map(|edge| (signs >> edge ^ signs >> next(edge)) & 1 != 0),
            slopes: triangle.each(|v| view(v).x),
            strengths: triangle.each(|v| strength(v) * surface.feature_scale(v).powi(2)),
            unsigned: criteria.highlight_test == HighlightTest::Practical,
            threshold: if rule.trim { criteria.squared_threshold(rule) } else { 0.0 },
            unit: criteria.squared_unit(),
            fade: criteria.fade,
        };
        extremum.trace(triangle, |_, _| true, found);
    })
}
