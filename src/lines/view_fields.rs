//! What suggestive lines and principal highlights need at every vertex, worked out once a view in one vectorised pass.

use super::equations::{LocalView, practical_strength, radial_curvature, radial_derivative, suggestive_margin};
use super::sweep::{JOB_VERTICES, Sweep};
use crate::camera::Viewpoint;
use crate::family::Family;
use crate::parallel::Jobs;
use crate::settings::HighlightTest;
use crate::simd::vectorised;
use crate::surface::Surface;

/// One bit of a vertex's marks. From its corners' marks alone, most triangles can be seen to hold no line.
pub(super) mod mark {
    /// R > 0
    pub const CONVEX_ALONG_VIEW: u8 = 1;
    /// v · e1 > 0
    pub const ALONG_E1: u8 = 2;
    /// Each of these is clear where its family's test is sure to fail.
    pub const SUGGESTIVE_CONTOUR: u8 = 4;
    pub const SUGGESTIVE_HIGHLIGHT: u8 = 8;
    pub const PRINCIPAL: u8 = 16;
}

#[derive(Default)]
pub(super) struct ViewFields {
    /// R
    pub radial: Vec<f32>,
    /// D
    pub derivative: Vec<f32>,
    pub cos: Vec<f32>,
    pub marks: Vec<u8>,
    current: bool,
}

/// The thresholds behind the marks, and the marks that no threshold can clear.
#[derive(Clone, Copy)]
struct Tests {
    contour: f32,
    highlight: f32,
    principal: f32,
    always: u8,
}

impl Tests {
    fn new(sweep: &Sweep) -> Self {
        let criteria = sweep.criteria;
        let mut tests = Self { contour: 0.0, highlight: 0.0, principal: f32::MAX, always: 0 };
        for rule in &criteria.rules {
            let threshold = criteria.squared_threshold(rule);
            let (mark, applies);
            match rule.family {
                Family::SuggestiveContours => {
                    (tests.contour, mark, applies) = (threshold, mark::SUGGESTIVE_CONTOUR, true)
                }
                Family::SuggestiveHighlights => {
                    (tests.highlight, mark, applies) = (threshold, mark::SUGGESTIVE_HIGHLIGHT, true)
                }
                Family::PrincipalRidges | Family::PrincipalValleys => {
                    tests.principal = tests.principal.min(threshold);
                    (mark, applies) = (mark::PRINCIPAL, criteria.highlight_test == HighlightTest::Practical);
                }
                _ => continue,
            }
            tests.always |= if applies && rule.trim { 0 } else { mark };
        }
        tests
    }
}

impl ViewFields {
    pub fn forget(&mut self) {
        self.current = false;
    }

    pub fn of(&mut self, sweep: &Sweep) -> &Self {
        if !std::mem::replace(&mut self.current, true) {
            let (count, tests) = (sweep.surface.positions().len(), Tests::new(sweep));
            let derivatives = sweep.surface.derivatives();
            let [radial, derivative, cos] = [&mut self.radial, &mut self.derivative, &mut self.cos].map(|field| {
                field.resize(count, 0.0);
                field.chunks_mut(JOB_VERTICES)
            });
            self.marks.resize(count, 0);
            let jobs = radial.zip(derivative).zip(cos).zip(self.marks.chunks_mut(JOB_VERTICES));
            jobs.enumerate().run_jobs(|(job, (((radial, derivative), cos), marks))| {
                let (first, fields) = (job * JOB_VERTICES, [radial, derivative, cos]);
                vectorised!(fill(sweep.surface, &derivatives[first..], *sweep.viewer(), tests, first, fields, marks));
            });
        }
        self
    }
}

#[inline(always)]
fn fill(
    surface: &Surface,
    derivatives: &[[f32; 4]],
    viewer: Viewpoint,
    tests: Tests,
    first: usize,
    fields: [&mut [f32]; 3],
    marks: &mut [u8],
) {
    let count = marks.len();
    let [radial, derivative, cos] = fields;
    let (radial, derivative, cos) = (&mut radial[..count], &mut derivative[..count], &mut cos[..count]);
    let (positions, normals) = (&surface.positions()[first..][..count], &surface.normals()[first..][..count]);
    let (curvatures, derivatives) = (&surface.curvatures()[first..][..count], &derivatives[..count]);
    let scales = surface.feature_scales(first, count);
    for i in 0..count {
        let (k, view) = (&curvatures[i], LocalView::new(&viewer, positions[i], normals[i], curvatures[i].e1));
        let gain = scales[i] * scales[i];
        let (r, d) = (radial_curvature(&view, k), radial_derivative(&view, k, &derivatives[i]) * gain);
        (radial[i], derivative[i], cos[i]) = (r, d, view.cos);
        let bit = |holds: bool, mark: u8| u8::from(holds) * mark;
        marks[i] = tests.always
            | bit(r > 0.0, mark::CONVEX_ALONG_VIEW)
            | bit(view.x > 0.0, mark::ALONG_E1)
            | bit(
                (suggestive_margin(1.0, d, view.cos, tests.contour) > 0.0) | (view.cos < 0.0),
                mark::SUGGESTIVE_CONTOUR,
            )
            | bit(
                (suggestive_margin(-1.0, d, view.cos, tests.highlight) > 0.0) | (view.cos < 0.0),
                mark::SUGGESTIVE_HIGHLIGHT,
            )
            | bit(practical_strength(k, view.cos).abs() * gain > tests.principal, mark::PRINCIPAL);
    }
}
