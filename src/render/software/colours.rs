//! The colours of the pixels that are rasterised here.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

use super::lanes::Lanes;
use crate::look::Ramp;
use crate::settings::Rgb;
use crate::surface::at_corners;

#[derive(Clone, Copy)]
pub(in crate::render) enum Colours<'a> {
    /// Only depth is drawn.
    None,
    Flat([f32; 4]),
    ByVertex(&'a [Rgb]),
    /// From n·l at each vertex, as in `glsl/shaded.frag`.
    Lit {
        lit: &'a [f32],
        colour: Rgb,
        ramp: Ramp,
    },
}

impl Colours<'_> {
    /// Whether they differ over the surface.
    #[inline(always)]
    pub(super) fn vary(&self) -> bool {
        matches!(self, Self::ByVertex(_) | Self::Lit { .. })
    }

    /// Those that vary, in RGBA8, at pixels of one triangle. `weights` are in proportion to its corners' on the screen.
    #[inline(always)]
    pub(super) fn at<S: Simd>(
        &self,
        lanes: &Lanes<S>,
        lane: usize,
        vertices: [u32; 3],
        mut weights: [f32x16<S>; 3],
    ) -> u32x16<S> {
        // Interpolation is in perspective.
        for (weight, corner) in weights.iter_mut().zip(&lanes.corners) {
            *weight *= corner.over_w[lane];
        }
        let over_sum = (weights[0] + weights[1] + weights[2]).recip();
        let mut packed = u32x16::splat(over_sum.simd, 0xff00_0000);
        match self {
            Self::ByVertex(colours) => {
                let [a, b, c] = at_corners(colours, vertices);
                for k in 0..3 {
                    packed |= byte(weighed(&weights, [a[k], b[k], c[k]]) * over_sum, k);
                }
            }
            Self::Lit { lit, colour, ramp } => {
                let lit = weighed(&weights, at_corners(lit, vertices)) * over_sum * lanes.areas[lane].signum();
                for (k, &share) in colour.iter().enumerate() {
                    let tone = (lit * ramp.slope[k] + ramp.offset[k]).max(ramp.floor).min(1.0);
                    packed |= byte(if ramp.gamma { tone.sqrt() } else { tone } * share, k);
                }
            }
            Self::None | Self::Flat(_) => {}
        }
        if cfg!(target_endian = "big") { packed.swap_bytes() } else { packed }
    }
}

#[inline(always)]
fn weighed<S: Simd>(weights: &[f32x16<S>; 3], [a, b, c]: [f32; 3]) -> f32x16<S> {
    weights[0] * a + weights[1] * b + weights[2] * c
}

/// Shares from 0 to 1, as one channel of little-endian pixels.
#[inline(always)]
fn byte<S: Simd>(shares: f32x16<S>, channel: usize) -> u32x16<S> {
    (shares * 255.0 + 0.5).to_int::<i32x16<S>>().cast_unsigned() << (8 * channel as u32)
}

pub(super) fn rgba8(colour: [f32; 4]) -> u32 {
    u32::from_ne_bytes(colour.map(|share| (255.0 * share).round() as u8))
}
