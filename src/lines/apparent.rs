//! Apparent ridges: Judd, Durand and Adelson, "Apparent Ridges for Line Drawing" (2007).
//!
//! They are the maxima of the view-dependent curvature q1 along its direction t. As in rtsc, differences,
//! interpolation and the threshold all work on the square of q1.

use multiversion::multiversion;
use nalgebra::Vector3;
use rayon::prelude::*;

use super::criteria::Rule;
use super::extremum::{Extremum, opposed};
use super::segment::{Segment, next};
use super::sweep::{JOB_VERTICES, LocalView, Sweep, Within};
use crate::camera::Viewpoint;
use crate::surface::{Curvature, Rings, Surface, greater_eigenpair};

/// The least |cos θ| that foreshortening is computed with.
pub const GRAZING: f32 = 1e-4;

/// The greatest view-dependent curvature at a point.
#[derive(Clone, Copy, Debug)]
pub struct ViewCurvature {
    /// The square of q1.
    pub squared: f32,
    /// Its unit direction t, laid from the screen into the tangent plane. Its sign is arbitrary.
    pub direction: Vector3<f32>,
    /// |cos θ|, at least [`GRAZING`].
    pub cos: f32,
}

/// The greatest singular value of Q = diag(k1, k2) · (I + (1 / |cos θ| − 1) ŵ ŵᵀ), and its direction.
/// `glsl/view_curvature.glsl` has the same function.
#[inline(always)]
pub fn view_curvature(eye: &Viewpoint, position: Vector3<f32>, normal: Vector3<f32>, k: &Curvature) -> ViewCurvature {
    let LocalView { x, y, cos } = LocalView::new(eye, position, normal, k.e1);
    let cos = if cos.abs() > GRAZING { cos.abs() } else { GRAZING };
    // This form of the foreshortening has no singularity at θ = 0.
    let stretch = (cos * (1.0 + cos)).recip();
    let (xx, xy, yy) = (1.0 + stretch * x * x, stretch * x * y, 1.0 + stretch * y * y);
    // With k1² factored out, nothing overflows at a grazing angle.
    let scale = k.k1 * k.k1;
    let ratio = k.k2 * k.k2 / (scale + 1e-30);
    let (value, [a, b]) =
        greater_eigenpair(xx * xx + ratio * xy * xy, xy * (xx + ratio * yy), xy * xy + ratio * yy * yy);
    ViewCurvature { squared: scale * value, direction: k.e1 * a + normal.cross(&k.e1) * b, cos }
}

/// [`ViewCurvature`] at every vertex.
#[derive(Default)]
pub(super) struct Fields {
    squared: Vec<f32>,
    /// The direction, then the cosine.
    frames: Vec<[f32; 4]>,
}

impl Fields {
    pub fn ridges(&mut self, sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
        let surface = sweep.surface;
        self.squared.resize(surface.positions().len(), 0.0);
        self.frames.resize(surface.positions().len(), [0.0; 4]);
        let jobs = self.squared.par_chunks_mut(JOB_VERTICES).zip(self.frames.par_chunks_mut(JOB_VERTICES));
        jobs.enumerate().for_each(|(job, (squared, frames))| {
            fill(surface, &sweep.sight.eye, job * JOB_VERTICES, squared, frames);
        });

        let (threshold, fade) = (sweep.criteria.squared_threshold(rule), sweep.criteria.fade);
        let rings = surface.rings();
        // Slopes are costly and most vertices need none, so each job works out those that it meets, once.
        const REMEMBERED: usize = 1024;
        let memory = || vec![(u32::MAX, 0.0); REMEMBERED];
        sweep.triangles_with(Within::Sight, memory, |known, triangle, found| {
            let strengths = triangle.gather(&self.squared);
            if (strengths[0] <= threshold) & (strengths[1] <= threshold) & (strengths[2] <= threshold) {
                return;
            }
            let slopes = triangle.each(|vertex| {
                let entry = &mut known[vertex % REMEMBERED];
                if entry.0 != vertex as u32 {
                    *entry = (vertex as u32, self.slope(surface, rings, vertex));
                }
                entry.1
            });
            let directions = triangle.each(|vertex| self.direction(vertex));
            // Only their directions matter, and the slopes of q1² could overflow a product.
            let uphill_at = |k: usize| directions[k] * slopes[k].clamp(-1.0, 1.0);
            let uphill = [uphill_at(0), uphill_at(1), uphill_at(2)];
            let is_maximum = |corner: usize, run: Vector3<f32>| {
                let [a, b, c] = triangle.corners();
                let towards_corner = run.cross(&(b - a).cross(&(c - a)));
                let rise = |k: usize| uphill[k].dot(&towards_corner);
                (rise(corner) < 0.0) & (rise(next(corner)) > 0.0) & (rise(next(next(corner))) > 0.0)
            };
            let extremum = Extremum { crossed: opposed(uphill), slopes, strengths, unsigned: true, threshold, fade };
            extremum.trace(triangle, |corner, run| !rule.trim || is_maximum(corner, run), found);
        })
    }

    #[inline(always)]
    fn direction(&self, vertex: usize) -> Vector3<f32> {
        let [x, y, z, _] = self.frames[vertex];
        Vector3::new(x, y, z)
    }

    /// The derivative of q1² along t on the screen: the mean finite difference to the points where the plane of n
    /// and t cuts the vertex's ring.
    #[inline(never)]
    fn slope(&self, surface: &Surface, rings: &Rings, vertex: usize) -> f32 {
        let positions = surface.positions();
        let (centre, direction) = (positions[vertex], self.direction(vertex));
        let sideways = surface.normals()[vertex].cross(&direction);
        let offset = |neighbour: u32| positions[neighbour as usize] - centre;
        let (mut sum, mut cuts) = (0.0, 0.0);
        for edges in rings.around(vertex as u32).chunks(32) {
            // Finding the cut edges without a branch spares two mispredictions a vertex.
            let is_cut = |&[a, b]: &[u32; 2]| (offset(a).dot(&sideways) > 0.0) != (offset(b).dot(&sideways) > 0.0);
            let mut cut = edges.iter().rev().fold(0u32, |bits, edge| bits << 1 | u32::from(is_cut(edge)));
            while cut != 0 {
                let [a, b] = edges[cut.trailing_zeros() as usize];
                cut &= cut - 1;
                // Each end weighs as much as the other lies off the plane; the weights' sum cancels.
                let (weight_a, weight_b) = (offset(b).dot(&sideways).abs(), offset(a).dot(&sideways).abs());
                let rise = |neighbour: u32| self.squared[neighbour as usize] - self.squared[vertex];
                let run = weight_a * offset(a).dot(&direction) + weight_b * offset(b).dot(&direction);
                if run != 0.0 {
                    sum += (weight_a * rise(a) + weight_b * rise(b)) / run;
                    cuts += 1.0;
                }
            }
        }
        let slope = sum / (cuts * self.frames[vertex][3]);
        if slope.is_finite() { slope } else { 0.0 }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn fill(surface: &Surface, eye: &Viewpoint, first: usize, squared: &mut [f32], frames: &mut [[f32; 4]]) {
    let (count, eye) = (squared.len(), *eye);
    let (positions, normals) = (&surface.positions()[first..][..count], &surface.normals()[first..][..count]);
    let (curvatures, frames) = (&surface.curvatures()[first..][..count], &mut frames[..count]);
    for i in 0..count {
        let q = view_curvature(&eye, positions[i], normals[i], &curvatures[i]);
        squared[i] = q.squared;
        frames[i] = [q.direction.x, q.direction.y, q.direction.z, q.cos];
    }
}
