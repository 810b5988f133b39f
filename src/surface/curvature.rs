//! Principal curvatures after Rusinkiewicz, "Estimating Curvatures and Their Derivatives on Triangle Meshes" (2004).
//!
//! Each triangle fits the tensor II to II·e = Δn over its edges. A vertex takes the mean of its triangles' tensors,
//! weighted by corner area.

use bytemuck::{Pod, Zeroable};
use nalgebra::{Vector3, Vector4};

use super::Surface;
use super::facet::Facet;
use super::tensor::{TangentFrame, any_tangent};

/// Sharper than any picture can show, and small enough that its square at a grazing angle fits an f32.
pub(super) const SHARPEST: f32 = 1e6;

/// The principal curvatures at a vertex, with |k1| ≥ |k2|.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Curvature {
    /// The unit direction of `k1`. Its sign is arbitrary, and e2 = n × e1.
    pub e1: Vector3<f32>,
    /// The curvature of greater magnitude.
    pub k1: f32,
    /// The curvature of lesser magnitude.
    pub k2: f32,
}

impl Curvature {
    /// Diagonalises the tensor (uu, uv, vv).
    #[inline(always)]
    pub(super) fn of_tensor(frame: &TangentFrame, tensor: Vector3<f32>) -> Self {
        let bounded = |entry: f32| entry.clamp(-SHARPEST, SHARPEST);
        let (uu, uv, vv) = (bounded(tensor.x), bounded(tensor.y), bounded(tensor.z));
        let sign = 1f32.copysign(uu + vv);
        let (k1, [a, b]) = greater_eigenpair(sign * uu, sign * uv, sign * vv);
        Self { e1: frame.u * a + frame.v * b, k1: sign * k1, k2: uu + vv - sign * k1 }
    }

    /// The entries (uu, uv, vv) in the (e1, e2) frame.
    pub(super) fn tensor(&self) -> [f32; 3] {
        [self.k1, 0.0, self.k2]
    }
}

/// The greater eigenvalue of a symmetric 2×2 matrix, and its unit eigenvector: (1, 0) where any would do.
#[inline(always)]
pub(crate) fn greater_eigenpair(uu: f32, uv: f32, vv: f32) -> (f32, [f32; 2]) {
    let half_gap = 0.5 * (uu - vv);
    let root = (half_gap * half_gap + uv * uv).sqrt();
    // Of the two expressions for the eigenvector, take the one that does not cancel.
    let long = half_gap.abs() + root + 1e-15;
    let scale = (long * long + uv * uv).sqrt().recip();
    let (long, short) = (long * scale, uv * scale);
    (0.5 * (uu + vv) + root, if half_gap >= 0.0 { [long, short] } else { [short, long] })
}

pub(super) fn at_vertices(surface: &Surface) -> Vec<Curvature> {
    surface.sums.sum(
        &surface.triangles,
        [&surface.positions, &surface.normals],
        #[inline(always)]
        |[corners, normals]| {
            let facet = Facet::new(corners);
            let tensor = fit(&facet, normals);
            let mut sums = [Vector4::new(0.0, 0.0, 0.0, 0.0); 3];
            for k in 0..3 {
                let turned = facet.frame.turn_to(normals[k], any_tangent(normals[k])).quadratic(tensor);
                sums[k] = Vector4::new(turned.x, turned.y, turned.z, 1.0) * facet.corner_areas[k];
            }
            (facet.has_plane, sums)
        },
        #[inline(always)]
        |sum: Vector4<f32>, [_, normal]| {
            let frame = TangentFrame::new(normal, any_tangent(normal));
            Curvature::of_tensor(&frame, Vector3::new(sum.x, sum.y, sum.z) / sum.w.max(f32::MIN_POSITIVE))
        },
    )
}

/// Solves the normal equations, which are tridiagonal.
#[inline(always)]
fn fit(facet: &Facet, normals: [Vector3<f32>; 3]) -> [f32; 3] {
    let mut right = [0.0; 3];
    for k in 0..3 {
        let [u, v] = facet.edges[k];
        let [du, dv] = facet.frame.project(normals[(k + 1) % 3] - normals[k]);
        right = [right[0] + u * du, right[1] + v * du + u * dv, right[2] + v * dv];
    }
    let [a, b, c] = facet.moments;
    let (over_a, over_c) = (a.recip(), c.recip());
    // a c − b² is three times the squared height, 3 c / 2; written so, it does not cancel on slivers.
    let uv = (right[1] - b * (right[0] * over_a + right[2] * over_c)) * a / (1.5 * (a + c));
    (Vector3::new((right[0] - b * uv) * over_a, uv, (right[2] - b * uv) * over_c) * facet.inverse_length).data.0[0]
}
