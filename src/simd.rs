//! What explicitly vectorised code shares. It runs within `fearless_simd::dispatch!`, so all of it must be inlined.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, i32x16, mask32x16};
use nalgebra::Vector3;

use crate::parallel::RUN;

/// Evaluates a call with the best vector instructions that the processor has, for the compiler to use in its loops.
/// The function must be `#[inline(always)]`. No operation is fused, so the result is the same on every processor.
macro_rules! vectorised {
    ($call:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), _ => $call)
    };
}
pub(crate) use vectorised;

/// Vectors that can each be loaded at once, with a fourth number that means nothing.
pub(crate) struct Padded<'a> {
    floats: &'a [f32],
    /// The others have the next one's x.
    last: [f32; 4],
}

impl<'a> Padded<'a> {
    #[inline(always)]
    pub fn new(vectors: &'a [Vector3<f32>]) -> Self {
        let last = vectors.last().map_or([0.0; 4], |last| [last.x, last.y, last.z, 0.0]);
        Self { floats: bytemuck::cast_slice(vectors), last }
    }

    /// The index must be in range. A test of that would be a branch for each lane.
    #[inline(always)]
    pub fn get(&self, index: u32) -> &[f32; 4] {
        let (start, floats) = (3 * index as usize, self.floats);
        debug_assert!(start < floats.len());
        floats.get(start..start + 4).and_then(<[f32]>::as_array).unwrap_or(&self.last)
    }
}

/// Looks up eight records of four floats, and returns each field of them side by side.
#[inline(always)]
pub(crate) fn gather<'a, S: Simd>(simd: S, record: impl Fn(usize) -> &'a [f32; 4]) -> [f32x8<S>; 4] {
    // Written out, the records stay in registers. A loop would store them in parts, and stall on loading them whole.
    macro_rules! pair {
        ($lane:literal) => {
            f32x4::load_array_ref(simd, record($lane)).combine(f32x4::load_array_ref(simd, record($lane + 4)))
        };
    }
    // Each half of a vector is transposed by itself, which is what the processor does best.
    macro_rules! zip {
        ($a:expr, $b:expr, $method:ident) => {{
            let ((a, b), (c, d)) = ($a.split(), $b.split());
            a.$method(c).combine(b.$method(d))
        }};
    }
    let [a, b, c, d] = [pair!(0), pair!(1), pair!(2), pair!(3)];
    let [ac, bd] = [zip!(a, c, zip_low), zip!(b, d, zip_low)];
    let [high_ac, high_bd] = [zip!(a, c, zip_high), zip!(b, d, zip_high)];
    [zip!(ac, bd, zip_low), zip!(ac, bd, zip_high), zip!(high_ac, high_bd, zip_low), zip!(high_ac, high_bd, zip_high)]
}

/// The same for sixteen.
#[inline(always)]
pub(crate) fn gather16<'a, S: Simd>(simd: S, record: impl Fn(usize) -> &'a [f32; 4]) -> [f32x16<S>; 4] {
    let (low, high) = (
        gather(
            simd,
            #[inline(always)]
            |lane| record(lane),
        ),
        gather(
            simd,
            #[inline(always)]
            |lane| record(lane + 8),
        ),
    );
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

/// The first sixteen items. Where there are fewer, the last fills the places that are left in `spare`.
#[inline(always)]
pub(crate) fn sixteen<'a, T: Copy>(items: &'a [T], spare: &'a mut Option<[T; 16]>) -> &'a [T; 16] {
    match items.first_chunk() {
        Some(full) => full,
        None => spare.insert(std::array::from_fn(|place| items[place.min(items.len() - 1)])),
    }
}

/// Sixteen points or directions, a lane for each.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd>(pub [f32x16<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[f32; 16]; 3]) -> Self {
        Self([f32x16::load_array_ref(simd, x), f32x16::load_array_ref(simd, y), f32x16::load_array_ref(simd, z)])
    }

    /// The corners of up to sixteen triangles, as [`sixteen`] fills the lanes.
    #[inline(always)]
    pub fn corners(simd: S, positions: &[Vector3<f32>], triangles: &[[u32; 3]]) -> [Self; 3] {
        let mut spare = None;
        let triangles = sixteen(triangles, &mut spare);
        let padded = Padded::new(positions);
        [
            Self::corner(simd, &padded, triangles, 0),
            Self::corner(simd, &padded, triangles, 1),
            Self::corner(simd, &padded, triangles, 2),
        ]
    }

    #[inline(always)]
    fn corner(simd: S, positions: &Padded, triangles: &[[u32; 3]; 16], corner: usize) -> Self {
        let [x, y, z, _] = gather16(
            simd,
            #[inline(always)]
            |lane| positions.get(triangles[lane][corner]),
        );
        Self([x, y, z])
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

/// Sets each of `values` from the corners of its triangle. `value` is vectorised, so it must be inlined and have no branch.
pub(crate) fn map_triangles<T>(
    positions: &[Vector3<f32>],
    triangles: &[[u32; 3]],
    values: &mut [T],
    value: impl Fn([Vector3<f32>; 3]) -> T,
) {
    for (triangles, values) in triangles.chunks(RUN).zip(values.chunks_mut(RUN)) {
        let mut corners = [[[0.0; RUN]; 3]; 3];
        gather_corners(positions, &triangles[..values.len()], &mut corners);
        vectorised!(for (lane, own) in values.iter_mut().enumerate().take(RUN) {
            let [a, b, c] = &corners;
            let corner = |[x, y, z]: &[[f32; RUN]; 3]| Vector3::new(x[lane], y[lane], z[lane]);
            *own = value([corner(a), corner(b), corner(c)]);
        });
    }
}

/// Each coordinate of each corner, for up to `N` triangles side by side. `N` is a multiple of sixteen.
#[inline(never)]
pub(crate) fn gather_corners<const N: usize>(
    vectors: &[Vector3<f32>],
    triangles: &[[u32; 3]],
    corners: &mut [[[f32; N]; 3]; 3],
) {
    fearless_simd::dispatch!(fearless_simd::Level::new(), simd => for (batch, triangles) in triangles.chunks(16).enumerate() {
        let gathered = Vectors::corners(simd, vectors, triangles);
        for (corner, gathered) in corners.iter_mut().zip(&gathered) {
            for (lanes, own) in corner.iter_mut().zip(&gathered.0) {
                own.store_slice(&mut lanes[16 * batch..][..16]);
            }
        }
    });
}

/// The indices of the few items that pass a test. It has no branch, so that runs of them are tested at once.
pub(crate) fn indices_where<T: Copy>(items: &[T], test: impl Fn(T) -> bool + Copy) -> impl Iterator<Item = u32> {
    let runs = (0..).step_by(RUN).zip(items.chunks(RUN));
    let runs = runs.filter(move |(_, run)| run.iter().fold(false, |any, &item| any | test(item)));
    runs.flat_map(|(first, run)| (first..).zip(run)).filter(move |own| test(*own.1)).map(|own| own.0)
}
