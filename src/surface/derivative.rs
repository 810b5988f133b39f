//! The derivative of curvature (Rusinkiewicz 2004): the curvature fit again, one order up.
//!
//! Each triangle fits the fully symmetric tensor C to C·e = ΔII over its edges, in the Frobenius norm.

use nalgebra::{Vector4, Vector5};

use super::Surface;
use super::facet::Facet;
use super::tensor::Turn;
use crate::parallel::mapped;

pub(super) fn at_vertices(surface: &Surface) -> Vec<[f32; 4]> {
    let (directions, tensors) =
        (mapped(&surface.curvatures, |k| k.e1), mapped(&surface.curvatures, |k| k.tensor().into()));
    surface.sums.sum(
        &surface.triangles,
        [&surface.positions, &surface.normals, &directions, &tensors],
        #[inline(always)]
        |[corners, normals, directions, tensors]| {
            let facet = Facet::new(corners);
            let (mut turns, mut in_plane) = ([Turn { cos: 1.0, sin: 0.0 }; 3], [[0.0; 3]; 3]);
            for k in 0..3 {
                turns[k] = facet.frame.turn_to(normals[k], directions[k]);
                in_plane[k] = turns[k].back().quadratic(tensors[k].data.0[0]).data.0[0];
            }
            let tensor = fit(&facet, in_plane);
            let mut sums = [Vector5::new(0.0, 0.0, 0.0, 0.0, 0.0); 3];
            for k in 0..3 {
                let turned = turns[k].cubic(tensor);
                sums[k] = Vector5::new(turned.x, turned.y, turned.z, turned.w, 1.0) * facet.corner_areas[k];
            }
            (facet.has_plane, sums)
        },
        #[inline(always)]
        |sum: Vector5<f32>, _| {
            let weight = sum[4].max(f32::MIN_POSITIVE).recip();
            [sum[0] * weight, sum[1] * weight, sum[2] * weight, sum[3] * weight]
        },
    )
}

/// Solves the normal equations, which are tridiagonal, by eliminating the first and last unknowns.
#[inline(always)]
fn fit(facet: &Facet, tensors: [[f32; 3]; 3]) -> [f32; 4] {
    let mut right = [0.0; 4];
    for k in 0..3 {
        let [u, v] = facet.edges[k];
        let (from, to) = (tensors[k], tensors[(k + 1) % 3]);
        let (uu, uv, vv) = (to[0] - from[0], 2.0 * (to[1] - from[1]), to[2] - from[2]);
        right = [right[0] + u * uu, right[1] + v * uu + u * uv, right[2] + v * uv + u * vv, right[3] + v * vv];
    }
    let [a, b, c] = facet.moments;
    let (over_a, over_c) = (a.recip(), c.recip());
    // With a c − b² = 3 c / 2, the reduced matrix is [2a + p, 2b; 2b, 2c + q], and its determinant does not cancel.
    let (p, q) = (1.5 * c * over_a, 1.5);
    let scale = (6.0 * c + 2.0 * (a * q + c * p) + p * q).recip();
    let (first, second) = (right[1] - b * right[0] * over_a, right[2] - b * right[3] * over_c);
    let uuv = ((2.0 * c + q) * first - 2.0 * b * second) * scale;
    let uvv = ((2.0 * a + p) * second - 2.0 * b * first) * scale;
    (Vector4::new((right[0] - b * uuv) * over_a, uuv, uvv, (right[3] - b * uvv) * over_c) * facet.inverse_length).data.0
        [0]
}
