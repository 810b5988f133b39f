//! Lines defined by the curvature along the projected view direction ŵ: contours, suggestive contours (DeCarlo et al.
//! 2003) and suggestive highlights (DeCarlo and Rusinkiewicz 2007, equations 2 and 3).
//!
//! The field R = κr sin² θ has the zeros of the radial curvature κr, and no singularity where the surface faces the eye.

use multiversion::multiversion;
use nalgebra::Vector3;
use rayon::prelude::*;

use super::criteria::Rule;
use super::principal;
use super::segment::{Segment, Triangle, next};
use super::sweep::{JOB_VERTICES, LocalView, Sweep, Within};
use super::zero_set::{Test, Zeros};
use crate::camera::Viewpoint;
use crate::family::Family;
use crate::surface::{Curvature, Surface};

/// A suggestive line is half opaque where it passes its test by this much, in the units of its threshold.
pub const SUGGESTIVE_FADE: f32 = 0.03;

#[inline(always)]
fn radial_curvature(view: &LocalView, k: &Curvature) -> f32 {
    k.k1 * view.x * view.x + k.k2 * view.y * view.y
}

/// τr sin² θ.
#[inline(always)]
fn radial_torsion(view: &LocalView, k: &Curvature) -> f32 {
    (k.k2 - k.k1) * view.x * view.y
}

/// D = sin θ · C(ŵ, ŵ, ŵ) − 2 cos θ · τr². Where κr = 0, D / cos θ is tan θ times the derivative of κr along ŵ.
/// `glsl/radial.glsl` has the same function.
#[inline(always)]
fn radial_derivative(view: &LocalView, k: &Curvature, c: &[f32; 4]) -> f32 {
    let (x, y, over_sin_squared) = (view.x, view.y, view.sin_squared().recip());
    let cubic = x * x * (c[0] * x + 3.0 * c[1] * y) + y * y * (3.0 * c[2] * x + c[3] * y);
    let torsion = radial_torsion(view, k) * over_sin_squared;
    cubic * over_sin_squared - 2.0 * view.cos * torsion * torsion
}

/// The gradient of R over the surface, as the view direction and the tangent plane turn.
fn radial_gradient(surface: &Surface, viewer: &Viewpoint, vertex: usize) -> Vector3<f32> {
    let (k, c) = (&surface.curvatures()[vertex], surface.derivatives()[vertex]);
    let view @ LocalView { x, y, cos } = LocalView::at(surface, viewer, vertex);
    let parallax = viewer.nearness / viewer.from(surface.positions()[vertex]).norm();
    let turning =
        |curvature: f32| 2.0 * (cos * curvature * curvature + parallax * (curvature - radial_curvature(&view, k)));
    let along_e1 = c[0] * x * x + 2.0 * c[1] * x * y + c[2] * y * y - x * turning(k.k1);
    let along_e2 = c[1] * x * x + 2.0 * c[2] * x * y + c[3] * y * y - y * turning(k.k2);
    k.e1 * along_e1 + surface.normals()[vertex].cross(&k.e1) * along_e2
}

/// What the suggestive lines and the principal highlights share at every vertex, worked out once a view.
#[derive(Default)]
pub(super) struct Fields {
    pub radial: Vec<f32>,
    pub derivative: Vec<f32>,
    pub cos: Vec<f32>,
    /// v · e1
    pub along_e1: Vec<f32>,
    current: bool,
}

impl Fields {
    pub fn forget(&mut self) {
        self.current = false;
    }

    fn update(&mut self, sweep: &Sweep) -> &Self {
        if !std::mem::replace(&mut self.current, true) {
            let count = sweep.surface.positions().len();
            let derivatives = sweep.surface.derivatives();
            let [a, b, c, d] =
                [&mut self.radial, &mut self.derivative, &mut self.cos, &mut self.along_e1].map(|field| {
                    field.resize(count, 0.0);
                    field.par_chunks_mut(JOB_VERTICES)
                });
            (a, b, c, d).into_par_iter().enumerate().for_each(|(job, (a, b, c, d))| {
                fill(sweep.surface, derivatives, sweep.viewer(), job * JOB_VERTICES, [a, b, c, d]);
            });
        }
        self
    }

    pub fn principal(&mut self, sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
        let fields = self.update(sweep);
        principal::highlights(sweep, rule, &fields.along_e1, &fields.cos)
    }

    pub fn suggestive(&mut self, sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
        let (fields, criteria) = (self.update(sweep), sweep.criteria);
        let sign = if rule.family == Family::SuggestiveContours { 1.0 } else { -1.0 };
        let threshold = criteria.squared_threshold(rule);
        let fade = if criteria.fade { SUGGESTIVE_FADE / criteria.feature_size.powi(2) } else { 0.0 };
        sweep.triangles(Within::Front, |triangle, found| {
            let field = triangle.gather(&fields.radial);
            let Some(mut zeros) = Zeros::of(field) else { return };
            // Dividing by cos θ reverses the test on back faces.
            let denominator = triangle.gather(&fields.cos);
            let numerator = triangle.each(|v| sign * fields.derivative[v] - threshold * fields.cos[v]);
            let fails = (0..3).fold(true, |fails, k| fails & (numerator[k] <= 0.0) & (denominator[k] >= 0.0));
            if (rule.trim && fails) || (!sweep.keeps_back_faces() && sweep.faces_away(triangle.vertices)) {
                return;
            }
            if criteria.hermite {
                let gradients = triangle.each(|v| radial_gradient(sweep.surface, sweep.viewer(), v));
                let corners = triangle.corners();
                zeros = zeros.on_hermite_curves(field, |edge| {
                    [edge, next(edge)].map(|corner| gradients[corner].dot(&(corners[next(edge)] - corners[edge])))
                });
            }
            if rule.trim {
                zeros.clip(triangle, &Test { numerator, denominator, fade }, found);
            } else {
                found.push(zeros.segment(triangle));
            }
        })
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn fill(surface: &Surface, derivatives: &[[f32; 4]], viewer: &Viewpoint, first: usize, fields: [&mut [f32]; 4]) {
    let (count, viewer) = (fields[0].len(), *viewer);
    let [radial, derivative, cos, along_e1] = fields.map(|field| &mut field[..count]);
    let (positions, normals) = (&surface.positions()[first..][..count], &surface.normals()[first..][..count]);
    let (curvatures, derivatives) = (&surface.curvatures()[first..][..count], &derivatives[first..][..count]);
    for i in 0..count {
        let view = LocalView::new(&viewer, positions[i], normals[i], curvatures[i].e1);
        radial[i] = radial_curvature(&view, &curvatures[i]);
        derivative[i] = radial_derivative(&view, &curvatures[i], &derivatives[i]);
        (cos[i], along_e1[i]) = (view.cos, view.x);
    }
}

/// The zeros of the interpolated cos θ, where the surface is convex along the view.
pub(super) fn contours(sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
    let (surface, eye) = (sweep.surface, &sweep.sight.eye);
    let (positions, normals) = (surface.positions(), surface.normals());
    // From the back of a surface, its concave contours are the ones that show.
    let trim = rule.trim && !surface.two_sided();
    sweep.triangles(Within::Turning, |triangle: Triangle, found| {
        if Zeros::of(triangle.each(|v| normals[v].dot(&eye.from(positions[v])))).is_none() {
            return;
        }
        let views = triangle.each(|v| LocalView::at(surface, eye, v));
        let Some(zeros) = Zeros::of(views.map(|view| view.cos)) else { return };
        if trim {
            let curvatures = triangle.gather(surface.curvatures());
            let numerator = [0, 1, 2].map(|k| radial_curvature(&views[k], &curvatures[k]));
            zeros.clip(triangle, &Test { numerator, denominator: [1.0; 3], fade: 0.0 }, found);
        } else {
            found.push(zeros.segment(triangle));
        }
    })
}

/// Where the suggestive-contour test changes from passing to failing.
pub(super) fn suggestive_limit(sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
    let (derivatives, threshold) = (sweep.surface.derivatives(), sweep.criteria.squared_threshold(rule));
    zeros_of(sweep, |view, k, vertex| radial_derivative(view, k, &derivatives[vertex]) - threshold * view.cos)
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
