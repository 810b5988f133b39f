//! Whether a machined part can be refined.

use super::bends::{Bends, COPLANAR};

/// Whether the curved faces are made of triangles that are alike and not long, so that normals can be estimated well.
pub(super) fn is_even(bends: &Bends, sharp: &[[u32; 2]]) -> bool {
    let mut is_sharp = vec![false; 3 * bends.mesh.triangles.len()];
    sharp.as_flattened().iter().for_each(|&half_edge| is_sharp[half_edge as usize] = true);
    let curved_pairs =
        |t: usize| bends.pairs_of(t).filter(|&pair| !is_sharp[pair[0] as usize] && bends.at(pair[0]) > COPLANAR);
    let is_curved = |t: usize| curved_pairs(t).next().is_some();
    let is_uneven = |t: usize| {
        curved_pairs(t).any(|[own, other]| {
            let (height, across) = (bends.height(own), bends.height(other));
            height > 3.0 * across || bends.edge(own).norm() > 6.0 * height
        })
    };
    bends.mean(|t| is_curved(t).then(|| f32::from(is_uneven(t)))).is_some_and(|share| share <= 0.1)
}
