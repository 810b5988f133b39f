//! The view as one vertex sees it, and the curvatures that follow. ŵ is the view's unit projection on the surface.

use nalgebra::Vector3;

use crate::camera::Viewpoint;
use crate::surface::{Curvature, Surface};

/// The unit view vector v at a vertex, in the frame (e1, e2, n).
#[derive(Clone, Copy)]
pub(super) struct LocalView {
    pub x: f32,
    pub y: f32,
    pub cos: f32,
}

impl LocalView {
    #[inline(always)]
    pub fn new(viewer: &Viewpoint, position: Vector3<f32>, normal: Vector3<f32>, e1: Vector3<f32>) -> Self {
        let towards = viewer.from(position);
        let view = towards * (towards.dot(&towards) + 1e-30).sqrt().recip();
        Self { x: view.dot(&e1), y: view.dot(&normal.cross(&e1)), cos: view.dot(&normal) }
    }

    #[inline(always)]
    pub fn at(surface: &Surface, viewer: &Viewpoint, vertex: usize) -> Self {
        Self::new(viewer, surface.positions()[vertex], surface.normals()[vertex], surface.curvatures()[vertex].e1)
    }

    /// sin² θ, kept off zero so that it can divide.
    #[inline(always)]
    pub fn sin_squared(&self) -> f32 {
        self.x * self.x + self.y * self.y + 1e-12
    }
}

/// R = κr sin² θ.
#[inline(always)]
pub(super) fn radial_curvature(view: &LocalView, k: &Curvature) -> f32 {
    k.k1 * view.x * view.x + k.k2 * view.y * view.y
}

/// τr sin² θ.
#[inline(always)]
pub(super) fn radial_torsion(view: &LocalView, k: &Curvature) -> f32 {
    (k.k2 - k.k1) * view.x * view.y
}

/// D = sin θ · C(ŵ, ŵ, ŵ) − 2 cos θ · τr². Where κr = 0, D / cos θ is tan θ times the derivative of κr along ŵ.
/// `glsl/refined.frag` has the same formula.
#[inline(always)]
pub(super) fn radial_derivative(view: &LocalView, k: &Curvature, c: &[f32; 4]) -> f32 {
    let (x, y, over_sin_squared) = (view.x, view.y, view.sin_squared().recip());
    let cubic = x * x * (c[0] * x + 3.0 * c[1] * y) + y * y * (3.0 * c[2] * x + c[3] * y);
    let torsion = radial_torsion(view, k) * over_sin_squared;
    cubic * over_sin_squared - 2.0 * view.cos * torsion * torsion
}

/// The strength of a principal highlight under the paper's practical test.
#[inline(always)]
pub(super) fn practical_strength(k: &Curvature, cos: f32) -> f32 {
    (k.k1 * k.k1 - k.k2 * k.k2) * cos
}
