//! The equations of every family at one point, apart from the loops that evaluate them.
//!
//! Sources: Judd, Durand and Adelson (2007) for apparent ridges; DeCarlo et al. (2003) for suggestive contours; DeCarlo
//! and Rusinkiewicz (2007) for highlights; Ohtake, Belyaev and Seidel (2004) for ridges and valleys.
//!
//! Lengths are in model space. Curvature is positive on a sphere seen from outside, and |k1| ≥ |k2|. v is the unit
//! vector to the viewer, θ its angle to the normal, ŵ its unit projection on the surface, and C the derivative of
//! curvature, given as c111, c112, c122 and c222 in the frame (e1, e2).

use nalgebra::Vector3;

use super::segment::next;
use crate::camera::Viewpoint;
use crate::settings::HighlightTest;
use crate::surface::{Curvature, Surface, greater_eigenpair};

/// The unit view vector v at a vertex, in the frame (e1, e2, n).
#[derive(Clone, Copy)]
pub(crate) struct LocalView {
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

// Apparent ridges: the maxima of the view-dependent curvature q1 along its direction t.

/// The least |cos θ| that foreshortening is computed with.
pub const GRAZING: f32 = 1e-4;

/// The greatest view-dependent curvature at a point.
#[derive(Clone, Copy, Debug)]
pub struct ViewCurvature {
    /// The square of q1.
    pub squared: f32,
    /// Its unit direction t, laid from the screen into the tangent plane. Its sign is arbitrary.
    pub direction: Vector3<f32>,
    /// cos θ.
    pub cos: f32,
}

/// The greatest singular value of Q = diag(k1, k2) · (I + (1 / |cos θ| − 1) ŵ ŵᵀ), and its direction.
#[inline(always)]
pub fn view_curvature(eye: &Viewpoint, position: Vector3<f32>, normal: Vector3<f32>, k: &Curvature) -> ViewCurvature {
    let LocalView { x, y, cos } = LocalView::new(eye, position, normal, k.e1);
    let facing = if cos.abs() > GRAZING { cos.abs() } else { GRAZING };
    // This form of the foreshortening has no singularity at θ = 0.
    let stretch = (facing * (1.0 + facing)).recip();
    let (xx, xy, yy) = (1.0 + stretch * x * x, stretch * x * y, 1.0 + stretch * y * y);
    // With k1² factored out, nothing overflows at a grazing angle.
    let scale = k.k1 * k.k1;
    let ratio = k.k2 * k.k2 / (scale + 1e-30);
    let (value, [a, b]) =
        greater_eigenpair(xx * xx + ratio * xy * xy, xy * (xx + ratio * yy), xy * xy + ratio * yy * yy);
    ViewCurvature { squared: scale * value, direction: k.e1 * a + normal.cross(&k.e1) * b, cos }
}

/// The strength of an apparent ridge: q1², but no more than `most_gain` times the curvature would give.
#[inline(always)]
pub(crate) fn apparent_strength(squared: f32, k: &Curvature, most_gain: f32) -> f32 {
    let most = most_gain * most_gain * (k.k1 * k.k1 + k.k2 * k.k2);
    if squared < most { squared } else { most }
}

/// Whether q1 rises towards a segment from both sides. The segment cuts off `corner`, to the right of `run`.
#[inline(always)]
pub(crate) fn is_maximum(
    [a, b, c]: [Vector3<f32>; 3],
    uphill: &[Vector3<f32>; 3],
    corner: usize,
    run: Vector3<f32>,
) -> bool {
    let towards_corner = run.cross(&(b - a).cross(&(c - a)));
    let rise = |k: usize| uphill[k].dot(&towards_corner);
    (rise(corner) < 0.0) & (rise(next(corner)) > 0.0) & (rise(next(next(corner))) > 0.0)
}

// Contours are the zeros of cos θ where R > 0. Suggestive contours and highlights are the two parts of R = 0.

/// A suggestive line is half opaque where it passes its test by this much, in the units of its threshold.
pub const SUGGESTIVE_FADE: f32 = 0.03;

/// R = κr sin² θ.
#[inline(always)]
pub(crate) fn radial_curvature(view: &LocalView, k: &Curvature) -> f32 {
    k.k1 * view.x * view.x + k.k2 * view.y * view.y
}

/// τr sin² θ.
#[inline(always)]
pub(crate) fn radial_torsion(view: &LocalView, k: &Curvature) -> f32 {
    (k.k2 - k.k1) * view.x * view.y
}

/// D = sin θ · C(ŵ, ŵ, ŵ) − 2 cos θ · τr². Where κr = 0, D / cos θ is tan θ times the derivative of κr along ŵ.
#[inline(always)]
pub(crate) fn radial_derivative(view: &LocalView, k: &Curvature, c: &[f32; 4]) -> f32 {
    let (x, y, over_sin_squared) = (view.x, view.y, view.sin_squared().recip());
    let cubic = x * x * (c[0] * x + 3.0 * c[1] * y) + y * y * (3.0 * c[2] * x + c[3] * y);
    let torsion = radial_torsion(view, k) * over_sin_squared;
    cubic * over_sin_squared - 2.0 * view.cos * torsion * torsion
}

/// A suggestive line is drawn where this, over cos θ, is positive. `sign` is 1 for a contour and −1 for a highlight.
#[inline(always)]
pub(crate) fn suggestive_margin(sign: f32, derivative: f32, cos: f32, threshold: f32) -> f32 {
    sign * derivative - threshold * cos
}

/// s / (s + fade), for s = margin / cos θ.
#[inline(always)]
pub(crate) fn suggestive_opacity(margin: f32, cos: f32, fade: f32) -> f32 {
    if fade > 0.0 { margin.abs() / (margin.abs() + cos.abs() * fade + 1e-30) } else { 1.0 }
}

/// The gradient of R in the frame (e1, e2). `parallax` is the inverse of the distance to the viewer.
pub(crate) fn radial_gradient(view: &LocalView, k: &Curvature, c: &[f32; 4], parallax: f32) -> [f32; 2] {
    let LocalView { x, y, cos } = *view;
    // The view direction and the tangent plane both turn.
    let turning =
        |curvature: f32| 2.0 * (cos * curvature * curvature + parallax * (curvature - radial_curvature(view, k)));
    [
        c[0] * x * x + 2.0 * c[1] * x * y + c[2] * y * y - x * turning(k.k1),
        c[1] * x * x + 2.0 * c[2] * x * y + c[3] * y * y - y * turning(k.k2),
    ]
}

// Principal highlights: where the view runs along e2, so that v · e1 = 0.

/// The strength of a principal highlight under the paper's practical test.
#[inline(always)]
pub(crate) fn practical_strength(k: &Curvature, cos: f32) -> f32 {
    (k.k1 * k.k1 - k.k2 * k.k2) * cos
}

/// The derivative of the radial torsion along ŵ⊥: equation 5, or equation 6, which it becomes where ŵ = ±e2.
pub(crate) fn torsion_derivative(test: HighlightTest, view: &LocalView, k: &Curvature, c: &[f32; 4]) -> f32 {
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

// Ridges and valleys: the extrema of k1 along e1.

/// The direction along e1 in which k1 rises if `sign` is 1, or falls if it is −1, scaled by its slope.
#[inline(always)]
pub(crate) fn ridge_uphill(sign: f32, k: &Curvature, c: &[f32; 4]) -> Vector3<f32> {
    k.e1 * (sign * c[0])
}

// All extremum lines.

/// The edges of a triangle whose ends have uphill vectors that oppose each other.
#[inline(always)]
pub(crate) fn opposed([a, b, c]: [Vector3<f32>; 3]) -> [bool; 3] {
    [a.dot(&b) <= 0.0, b.dot(&c) <= 0.0, c.dot(&a) <= 0.0]
}

/// 1 − threshold / strength, or 0 below the threshold.
#[inline(always)]
pub(crate) fn extremum_opacity(strength: f32, threshold: f32) -> f32 {
    (strength - threshold).max(0.0) / strength.max(f32::MIN_POSITIVE)
}

// Demarcating curves (Kolomenkin, Shimshoni and Tal 2008): gᵀ II g = 0, for the unit g that maximises C(g, g, g).

/// The direction in which normal curvature rises fastest.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct CurvatureGradient {
    /// g.
    pub direction: Vector3<f32>,
    /// C(g, g, g).
    pub slope: f32,
    /// gᵀ II g.
    pub curvature: f32,
}

/// The cubic has up to three maxima. The best of twelve directions is near the greatest, and Newton's method finds it.
pub(crate) fn curvature_gradient(normal: Vector3<f32>, k: &Curvature, c: &[f32; 4]) -> CurvatureGradient {
    // C(g, ·, ·), as its entries uu, uv and vv.
    let along = |[x, y]: [f32; 2]| [c[0] * x + c[1] * y, c[1] * x + c[2] * y, c[2] * x + c[3] * y];
    let form =
        |[uu, uv, vv]: [f32; 3], [a, b]: [f32; 2], [x, y]: [f32; 2]| uu * a * x + uv * (a * y + b * x) + vv * b * y;
    let slope = |g: [f32; 2]| form(along(g), g, g);
    let turned = |[x, y]: [f32; 2], tangent: f32| {
        [x - y * tangent, y + x * tangent].map(|x| x / (1.0 + tangent * tangent).sqrt())
    };
    let tried = std::iter::successors(Some([1.0, 0.0]), |&g| Some(turned(g, 3f32.sqrt().recip()))).take(12);
    let mut g = tried.fold([1.0, 0.0], |best, g| if slope(g) > slope(best) { g } else { best });
    for _ in 0..3 {
        let (tensor, across) = (along(g), [-g[1], g[0]]);
        let concavity = slope(g) - 2.0 * form(tensor, across, across);
        g = turned(g, (form(tensor, g, across) / concavity.max(1e-30)).clamp(-0.3, 0.3));
    }
    let direction = k.e1 * g[0] + normal.cross(&k.e1) * g[1];
    CurvatureGradient { direction, slope: slope(g), curvature: k.k1 * g[0] * g[0] + k.k2 * g[1] * g[1] }
}

#[cfg(test)]
mod tests {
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
