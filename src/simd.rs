//! What explicitly vectorised code shares. It runs within `fearless_simd::dispatch!`, so all of it must be inlined.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, i32x16, mask32x16};
use nalgebra::Vector3;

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

/// Looks up sixteen records of four floats, and returns each field of them side by side.
#[inline(always)]
pub(crate) fn gather16<S: Simd>(simd: S, record: impl Fn(usize) -> [f32; 4]) -> [f32x16<S>; 4] {
    // Written out, the records stay in registers. A loop would store them in parts, and stall on loading them whole.
    macro_rules! block {
        ($($lane:literal)*) => {{
            let [a, b, c, d] = [$(f32x4::load_array(simd, record($lane))),*];
            a.combine(b).combine(c.combine(d))
        }};
    }
    let blocks = [block!(0 1 2 3), block!(4 5 6 7), block!(8 9 10 11), block!(12 13 14 15)];
    let ((xz, yw), (next_xz, next_yw)) = (blocks[0].deinterleave(blocks[1]), blocks[2].deinterleave(blocks[3]));
    let ((x, z), (y, w)) = (xz.deinterleave(next_xz), yw.deinterleave(next_yw));
    [x, y, z, w]
}

/// Sixteen points or directions, a lane for each.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd>(pub [f32x16<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[f32; 16]; 3]) -> Self {
        Self([f32x16::load_array_ref(simd, x), f32x16::load_array_ref(simd, y), f32x16::load_array_ref(simd, z)])
    }

    /// The corners of up to sixteen triangles. The last triangle fills the lanes that are left.
    #[inline(always)]
    pub fn corners(simd: S, positions: &[Vector3<f32>], triangles: &[[u32; 3]]) -> [Self; 3] {
        let (floats, last): (&[f32], _) = (bytemuck::cast_slice(positions), triangles.len() - 1);
        let mut corners = [Self([f32x16::splat(simd, 0.0); 3]); 3];
        for (k, corner) in corners.iter_mut().enumerate() {
            let [x, y, z, _] = gather16(
                simd,
                #[inline(always)]
                |lane| {
                    // One load takes the next vertex's x too, which the last vertex does not have.
                    let vertex = triangles[lane.min(last)][k] as usize;
                    match floats.get(3 * vertex..3 * vertex + 4) {
                        Some(&[x, y, z, next]) => [x, y, z, next],
                        _ => positions[vertex].push(0.0).into(),
                    }
                },
            );
            *corner = Self([x, y, z]);
        }
        corners
    }

    #[inline(always)]
    pub fn to_arrays(self) -> [[f32; 16]; 3] {
        [self.0[0].to_array(), self.0[1].to_array(), self.0[2].to_array()]
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vector3<f32> {
        Vector3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    pub fn dot(&self, other: &Vector3<f32>) -> f32x16<S> {
        self.0[0] * other.x + self.0[1] * other.y + self.0[2] * other.z
    }

    #[inline(always)]
    pub fn norm_squared(&self) -> f32x16<S> {
        self.dots(self)
    }

    /// Lane by lane.
    #[inline(always)]
    pub fn dots(&self, other: &Self) -> f32x16<S> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// Each as seen from `origin`.
    #[inline(always)]
    pub fn relative_to(&self, origin: &Vector3<f32>) -> Self {
        Self([self.0[0] - origin.x, self.0[1] - origin.y, self.0[2] - origin.z])
    }

    #[inline(always)]
    pub fn sum(&self) -> Vector3<f32> {
        Vector3::new(self.0[0].reduce_sum(), self.0[1].reduce_sum(), self.0[2].reduce_sum())
    }

    #[inline(always)]
    pub fn times(&self, factors: f32x16<S>) -> Self {
        Self([self.0[0] * factors, self.0[1] * factors, self.0[2] * factors])
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }

    #[inline(always)]
    pub fn cross(&self, other: &Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }
}

/// Each lane's number.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// The lanes that are set.
#[inline(always)]
pub(crate) fn lanes_of<S: Simd>(mask: mask32x16<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 16)?;
        bits &= bits - 1;
        Some(lane)
    })
}
