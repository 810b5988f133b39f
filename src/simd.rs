//! What explicitly vectorised code shares. It runs within `fearless_simd::dispatch!`, so all of it must be inlined.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

/// Evaluates a call with the best vector instructions that the processor has, for the compiler to use in its loops.
/// The function must be `#[inline(always)]`. No operation is fused, so the result is the same on every processor.
macro_rules! vectorised {
    ($call:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => $call)
    };
}
pub(crate) use vectorised;

/// Looks up eight records of four floats, and returns each field of them side by side.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, records: &[[f32; 4]], index: impl Fn(usize) -> u32) -> [f32x8<S>; 4] {
    let mut eight = [[0.0; 4]; 8];
    for (lane, record) in eight.iter_mut().enumerate() {
        *record = records[index(lane) as usize];
    }
    let low = f32x4::load_four_interleaved(simd, eight[..4].as_flattened());
    let high = f32x4::load_four_interleaved(simd, eight[4..].as_flattened());
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}
