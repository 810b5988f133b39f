//! How curved a surface is, by area: a measure that does not depend on its tessellation or its vertices' order.

use rayon::prelude::*;

use super::{MESHLET_TRIANGLES, Surface};

/// Of a surface with far more triangles than this, about so many are counted.
const SAMPLE: usize = 400_000;

/// Bins are the leading bits of a float: eight to an octave.
const DROPPED_BITS: u32 = 20;
const BINS: usize = 1 << (31 - DROPPED_BITS);

/// A histogram of |k1|, weighted by area.
pub(crate) struct CurvatureHistogram(Vec<u64>);

impl Surface {
    /// How its area is spread over curvatures.
    pub(crate) fn curvature_histogram(&self) -> CurvatureHistogram {
        let stride = (self.triangles().len() / SAMPLE) | 1;
        // Integer weights make the sums independent of the order of the parallel work.
        let add = |mut bins: Vec<u64>, triangles: &[[u32; 3]]| {
            for &triangle in triangles.chunks(MESHLET_TRIANGLES).step_by(stride).flatten() {
                let [a, b, c] = self.corners(triangle);
                let weight = ((b - a).cross(&(c - a)).norm() * 1e12) as i64 as u64;
                for vertex in triangle {
                    bins[(self.curvatures[vertex as usize].k1.abs().to_bits() >> DROPPED_BITS) as usize % BINS] +=
                        weight;
                }
            }
            bins
        };
        let merge = |a: Vec<u64>, b: Vec<u64>| a.iter().zip(b).map(|(a, b)| a.saturating_add(b)).collect();
        let empty = || vec![0; BINS];
        CurvatureHistogram(self.triangles().par_chunks(1 << 15).fold(empty, add).reduce(empty, merge))
    }
}

impl CurvatureHistogram {
    /// The |k1| that this share of the area lies below.
    pub(crate) fn quantile(&self, share: f64) -> f32 {
        let mut left = share * self.0.iter().map(|&weight| weight as f64).sum::<f64>();
        for (bin, &weight) in (0u32..).zip(&self.0).filter(|(_, weight)| **weight > 0) {
            if left <= weight as f64 {
                let [low, high] = [bin, bin + 1].map(|bin| f32::from_bits(bin << DROPPED_BITS));
                return low + (high - low) * (left / weight as f64) as f32;
            }
            left -= weight as f64;
        }
        0.0
    }
}
