//! Lines defined by the curvature along the projected view direction ŵ: contours, suggestive contours (DeCarlo et al.
//! 2003) and suggestive highlights (DeCarlo and Rusinkiewicz 2007, equations 2 and 3).
//!
//! The field R = κr sin² θ has the zeros of the radial curvature κr, and no singularity where the surface faces the eye.

use super::criteria::Rule;
use super::equations::{
    LocalView, SUGGESTIVE_FADE, radial_curvature, radial_derivative, radial_gradient, radial_torsion, suggestive_margin,
};
use super::segment::{Segment, next};
use super::sweep::{Sweep, Within};
use super::view_fields::{ViewFields, mark};
use super::zero_set::{Test, Zeros};
use crate::family::Family;
use crate::surface::{Curvature, at_corners};

/// Suggestive contours or highlights: the two parts of R = 0.
pub(super) fn suggestive(sweep: &Sweep, rule: &Rule, fields: &ViewFields) -> Vec<Segment> {
    let criteria = sweep.criteria;
    let (sign, may_pass) = match rule.family {
        Family::SuggestiveContours => (1.0, mark::SUGGESTIVE_CONTOUR),
        _ => (-1.0, mark::SUGGESTIVE_HIGHLIGHT),
    };
    let threshold = criteria.squared_threshold(rule);
    let fade = if criteria.fade { SUGGESTIVE_FADE / criteria.squared_unit() } else { 0.0 };
    let marks = fields.marks.as_slice();
    let may_hold_line = move |_, vertices| {
        let [a, b, c] = at_corners(marks, vertices);
        (((a ^ b) | (b ^ c)) & mark::CONVEX_ALONG_VIEW != 0) & ((a | b | c) & may_pass != 0)
    };
    sweep.triangles_where(Within::Front, may_hold_line, |triangle, found| {
        let field = triangle.gather(&fields.radial);
        let Some(mut zeros) = Zeros::of(field) else { return };
        if !sweep.keeps_back_faces() && sweep.faces_away(triangle.vertices) {
            return;
        }
        if criteria.hermite {
            let (surface, viewer) = (sweep.surface, sweep.viewer());
            let gradients = triangle.each(|v| {
                let (k, parallax) = (&surface.curvatures()[v], viewer.w / viewer.from(surface.positions()[v]).norm());
                let [u, w] =
                    radial_gradient(&LocalView::at(surface, viewer, v), k, &surface.derivatives()[v], parallax);
                k.e1 * u + surface.normals()[v].cross(&k.e1) * w
            });
            let corners = triangle.corners();
            zeros = zeros.on_hermite_curves(field, |edge| {
                [edge, next(edge)].map(|corner| gradients[corner].dot(&(corners[next(edge)] - corners[edge])))
            });
        }
        if rule.trim {
            // Dividing by cos θ reverses the test on back faces.
            let numerator = triangle.each(|v| suggestive_margin(sign, fields.derivative[v], fields.cos[v], threshold));
            let (denominator, unit) = (triangle.gather(&fields.cos), criteria.squared_unit());
            zeros.clip(triangle, &Test { numerator, denominator, fade, least_strength: rule.threshold, unit }, found);
        } else {
            found.push(zeros.segment(triangle));
        }
    })
}

/// The zeros of the interpolated cos θ, where the surface is convex along the view.
pub(super) fn contours(sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
    let (surface, eye) = (sweep.surface, &sweep.sight.eye);
    let (positions, normals) = (surface.positions(), surface.normals());
    // From the back of a surface, its concave contours are the ones that show.
    let trim = rule.trim && !surface.two_sided();
    let turns = |_, [a, b, c]: [u32; 3]| {
        let is_front = |vertex: u32| normals[vertex as usize].dot(&eye.from(positions[vertex as usize])) > 0.0;
        let (a, b, c) = (is_front(a), is_front(b), is_front(c));
        (a != b) | (b != c)
    };
    sweep.triangles_where(Within::Turning, turns, |triangle, found| {
        let views = triangle.each(|v| LocalView::at(surface, eye, v));
        let Some(zeros) = Zeros::of(views.map(|view| view.cos)) else { return };
        if trim {
            let curvatures = triangle.gather(surface.curvatures());
            let numerator = [0, 1, 2].map(|k| radial_curvature(&views[k], &curvatures[k]));
            zeros.clip(
                triangle,
                &Test { numerator, denominator: [1.0; 3], fade: 0.0, least_strength: 1.0, unit: 0.0 },
                found,
            );
        } else {
            found.push(zeros.segment(triangle));
        }
    })
}

/// Where the suggestive-contour test changes from passing to failing.
pub(super) fn suggestive_limit(sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
    let (derivatives, threshold) = (sweep.surface.derivatives(), sweep.criteria.squared_threshold(rule));
    zeros_of(sweep, |view, k, vertex| {
        let derivative = radial_derivative(view, k, &derivatives[vertex]) * sweep.surface.feature_scale(vertex).powi(2);
        suggestive_margin(1.0, derivative, view.cos, threshold)
    })
}

/// τr = 0, found triangle by triangle, which breaks down where its loops cross (Figure 4 of the highlight paper).
pub(super) fn torsion_zeros(sweep: &Sweep) -> Vec<Segment> {
    zeros_of(sweep, |view, k, _| radial_torsion(view, k) / view.sin_squared())
}

fn zeros_of(sweep: &Sweep, field: impl Fn(&LocalView, &Curvature, usize) -> f32 + Sync) -> Vec<Segment> {
    let surface = sweep.surface;
    sweep.triangles(Within::Sight, |triangle, found| {
        let values = triangle.each(|v| field(&LocalView::at(surface, sweep.viewer(), v), &surface.curvatures()[v], v));
        found.extend(Zeros::of(values).map(|zeros| zeros.segment(triangle)));
    })
}
