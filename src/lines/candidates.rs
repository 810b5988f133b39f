//! The triangles that may hold a line, judged by marks on their corners. A geometry shader need see no others.

use nalgebra::Vector3;

use super::criteria::{Criteria, Sight};
use super::equations::{
    LocalView, apparent_strength, practical_strength, radial_curvature, radial_derivative, suggestive_margin,
    view_curvature,
};
use super::sweep::{JOB_VERTICES, WELL_HIDDEN};
use crate::family::Family::{self, *};
use crate::parallel::{Jobs, in_runs};
use crate::simd::vectorised;
use crate::surface::{Surface, at_corners};

// A vertex's marks. Each says that something may hold there, and a triangle has those of all its corners.
const FRONT: u8 = 1;
const BACK: u8 = 2;
/// It is not well hidden.
const IN_SIGHT: u8 = 4;
/// The signs of the radial curvature.
const CONVEX: u8 = 8;
const CONCAVE: u8 = 16;
/// It passes the test of apparent ridges, of a suggestive line, or of principal highlights.
const APPARENT: u8 = 32;
const SUGGESTIVE: u8 = 64;
const PRINCIPAL: u8 = 128;

/// More than the relative rounding error of a shader's fields.
const SLACK: f32 = 1e-3;

pub(crate) struct LineCandidates {
    marks: Vec<u8>,
    /// The part of the view along e1, at each vertex. It turns about across a principal highlight.
    leanings: Vec<Vector3<f32>>,
    /// For a triangle with these marks: whether it may hold a principal highlight, and whether any other line.
    may_hold: [[bool; 2]; 256],
}

impl LineCandidates {
    pub fn new(surface: &Surface, sight: &Sight, criteria: &Criteria, families: &[Family]) -> Self {
        let threshold = |of: &[Family]| {
            let rules =
                criteria.rules.iter().filter(|rule| of.contains(&rule.family) && families.contains(&rule.family));
            rules.map(|rule| (1.0 - SLACK) * criteria.squared_threshold(rule)).reduce(f32::min)
        };
        let thresholds = Thresholds {
            apparent: threshold(&[ApparentRidges]),
            suggestive: [threshold(&[SuggestiveContours]), threshold(&[SuggestiveHighlights])],
            principal: threshold(&[PrincipalRidges, PrincipalValleys]),
        };
        let (derivatives, mut marks) = (surface.derivatives(), vec![0; surface.positions().len()]);
        marks.chunks_mut(JOB_VERTICES).enumerate().run_jobs(|(job, marks)| {
            vectorised!(mark(surface, derivatives, *sight, criteria, thresholds, job * JOB_VERTICES, marks));
        });

        let facing = if surface.two_sided() { 0 } else { FRONT };
        let needs = |family: &Family| match family {
            ApparentRidges if surface.hides_its_back() => APPARENT | IN_SIGHT,
            ApparentRidges => APPARENT,
            Contours => FRONT | BACK,
            SuggestiveContours | SuggestiveHighlights => facing | CONVEX | CONCAVE | SUGGESTIVE,
            PrincipalRidges | PrincipalValleys => facing | PRINCIPAL,
            _ => 0,
        };
        let is_principal = |family: &&Family| matches!(family, PrincipalRidges | PrincipalValleys);
        let (principal, others): (Vec<_>, Vec<_>) = families.iter().partition(is_principal);
        let may_hold = |marks: usize| {
            [&principal, &others].map(|own| own.iter().any(|family| needs(family) & !(marks as u8) == 0))
        };
        let (viewer, curvatures) = (criteria.viewer(sight), surface.curvatures());
        let leanings = in_runs(if principal.is_empty() { 0 } else { marks.len() }, &|first, leanings| {
            let vertices = leanings.iter_mut().zip(&surface.positions()[first..]).zip(&curvatures[first..]);
            vectorised!(for ((leaning, &position), k) in vertices {
                let towards = viewer.from(position);
                *leaning = k.e1 * (towards.dot(&k.e1) / towards.norm());
            });
        });
        Self { marks, leanings, may_hold: std::array::from_fn(may_hold) }
    }

    #[inline(always)]
    pub fn contains(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = at_corners(&self.marks, triangle);
        let [principal, other] = self.may_hold[usize::from(a | b | c)];
        let turns = || {
            let [a, b, c] = at_corners(&self.leanings, triangle);
            a.dot(&b).min(b.dot(&c)).min(c.dot(&a)) < SLACK
        };
        other | (principal && turns())
    }
}

/// `None` for a family that is not wanted.
#[derive(Clone, Copy)]
struct Thresholds {
    apparent: Option<f32>,
    /// For contours, then highlights.
    suggestive: [Option<f32>; 2],
    principal: Option<f32>,
}

/// Marks the vertices from `first` on.
#[inline(always)]
fn mark(
    surface: &Surface,
    derivatives: &[[f32; 4]],
    sight @ Sight { eye, .. }: Sight,
    criteria: &Criteria,
    thresholds: Thresholds,
    first: usize,
    marks: &mut [u8],
) {
    let (count, most_gain, viewer) = (marks.len(), criteria.most_gain, *criteria.viewer(&sight));
    let (positions, normals) = (&surface.positions()[first..][..count], &surface.normals()[first..][..count]);
    let (curvatures, derivatives) = (&surface.curvatures()[first..][..count], &derivatives[first..][..count]);
    let bit = |holds: bool, mark: u8| u8::from(holds) * mark;
    let scales = surface.feature_scales(first, count);
    let apparent = thresholds.apparent.unwrap_or(f32::MAX);
    for i in 0..count {
        let q = view_curvature(&eye, positions[i], normals[i], &curvatures[i]);
        marks[i] = bit(q.cos > -SLACK, FRONT)
            | bit(q.cos < SLACK, BACK)
            | bit(q.cos > WELL_HIDDEN - SLACK, IN_SIGHT)
            | bit(
                apparent_strength(q.squared, &curvatures[i], most_gain) * (scales[i] * scales[i]) > apparent,
                APPARENT,
            );
    }
    if thresholds.suggestive == [None; 2] && thresholds.principal.is_none() {
        return;
    }
    let [contour, highlight] = thresholds.suggestive.map(|threshold| threshold.unwrap_or(f32::MAX));
    let principal = thresholds.principal.unwrap_or(f32::MAX);
    for i in 0..count {
        let (k, view) = (&curvatures[i], LocalView::new(&viewer, positions[i], normals[i], curvatures[i].e1));
        let gain = scales[i] * scales[i];
        let (radial, derivative) = (radial_curvature(&view, k), radial_derivative(&view, k, &derivatives[i]) * gain);
        let passes = |sign: f32, threshold: f32| suggestive_margin(sign, derivative, view.cos, threshold) > 0.0;
        // The test is reversed on back faces.
        let suggestive = passes(1.0, contour) | passes(-1.0, highlight) | (view.cos < SLACK);
        marks[i] |= bit(radial > -SLACK * k.k1.abs(), CONVEX)
            | bit(radial <= SLACK * k.k1.abs(), CONCAVE)
            | bit(suggestive, SUGGESTIVE)
            | bit(practical_strength(k, view.cos).abs() * gain > principal, PRINCIPAL);
    }
}
