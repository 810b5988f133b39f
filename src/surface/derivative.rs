//! The derivative of curvature (Rusinkiewicz 2004): the curvature fit again, one order up.
//!
//! Each triangle fits the fully symmetric tensor C to C·e = ΔII over its edges, in the Frobenius norm.

use nalgebra::Vector5;

use super::facet::Facet;
use super::{Surface, at_corners};

pub(super) fn at_vertices(surface: &Surface) -> Vec<[f32; 4]> {
    surface.sums.sum(
        &surface.triangles,
        |triangle| {
            let facet = Facet::new(surface.corners(triangle))?;
            let normals = at_corners(&surface.normals, triangle);
            let curvatures = at_corners(&surface.curvatures, triangle);
            let turn = |k: usize| facet.frame.turn_to(normals[k], curvatures[k].e1);
            let turns = [turn(0), turn(1), turn(2)];
            let in_plane = |k: usize| turns[k].back().quadratic(curvatures[k].tensor()).into();
            let tensor = fit(&facet, [in_plane(0), in_plane(1), in_plane(2)]);
            let at_corner = |k: usize| turns[k].cubic(tensor).push(1.0) * facet.corner_areas[k];
            Some([at_corner(0), at_corner(1), at_corner(2)])
        },
        |_, sum: Vector5<f32>| {
            let weight = sum[4].max(f32::MIN_POSITIVE).recip();
            [sum[0] * weight, sum[1] * weight, sum[2] * weight, sum[3] * weight]
        },
    )
}

/// Solves the normal equations, which are tridiagonal, by eliminating the first and last unknowns.
#[inline(always)]
fn fit(facet: &Facet, tensors: [[f32; 3]; 3]) -> [f32; 4] {
    let mut right = [0.0; 4];
    for (k, [u, v]) in facet.edges.into_iter().enumerate() {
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
    [(right[0] - b * uuv) * over_a, uuv, uvv, (right[3] - b * uvv) * over_c].map(|entry| entry * facet.inverse_length)
}
