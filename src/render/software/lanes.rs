//! One meshlet's triangles on the screen, side by side, so that each step is a few vector instructions for them all.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use multiversion::multiversion;
use nalgebra::{Vector2, Vector3};

use crate::camera::Size;
use crate::render::tile::Tile;
use crate::simd::gather;
use crate::surface::MESHLET_TRIANGLES;

/// More than a driver's rounding of a vertex, in pixels.
const SLACK: f32 = 1.0 / 64.0;

/// Stands for the x of a vertex that is before the near plane, or so far off the screen that rounding would matter.
const NOWHERE: f32 = 1e5;

/// x and y in pixels, the depth from 0 to 1, and 1 / w.
pub(super) type Projected = [f32; 4];

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn project(tile: Tile, positions: &[Vector3<f32>], vertices: &mut [Projected]) {
    for (vertex, &position) in vertices.iter_mut().zip(positions) {
        let clip = tile.clip(position);
        let over_w = clip.w.recip();
        let place = tile.pixel(Vector2::new(clip.x, clip.y) * over_w);
        let is_known = (clip.z >= -clip.w) & (place.x.abs() < NOWHERE) & (place.y.abs() < NOWHERE);
        *vertex = [if is_known { place.x } else { NOWHERE }, place.y, 0.5 + 0.5 * clip.z * over_w, over_w];
    }
}

/// The parts of [`Projected`], for one corner of each triangle.
#[derive(Clone, Copy)]
pub(super) struct Corner<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub depth: f32x16<S>,
    pub over_w: f32x16<S>,
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn gather(simd: S, vertices: &[Projected], triangles: &[[u32; 3]; MESHLET_TRIANGLES], corner: usize) -> Self {
        let [x, y, depth, over_w] = gather(simd, vertices, |lane| triangles[lane][corner]);
        let rest = gather(simd, vertices, |lane| triangles[8 + lane][corner]);
        Self {
            x: x.combine(rest[0]),
            y: y.combine(rest[1]),
            depth: depth.combine(rest[2]),
            over_w: over_w.combine(rest[3]),
        }
    }
}

pub(super) struct Lanes<S: Simd> {
    pub corners: [Corner<S>; 3],
    /// Twice the signed area, in pixels.
    pub areas: f32x16<S>,
    /// The longer side of the box around each, on the screen or off it.
    pub extents: f32x16<S>,
    /// The first pixel that each may cover, across and up, and then the last.
    pub boxes: [[i32x16<S>; 2]; 2],
    /// Those that may cover a pixel in the rows that were asked for.
    pub showing: mask32x16<S>,
    /// Those that face the eye before any rounding.
    pub facing: mask32x16<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        vertices: &[Projected],
        triangles: &[[u32; 3]],
        two_sided: bool,
        size: Size,
        rows: &Range<u32>,
    ) -> Self {
        let mut padded = [triangles[0]; MESHLET_TRIANGLES];
        let full = triangles.first_chunk().unwrap_or_else(|| {
            padded[..triangles.len()].copy_from_slice(triangles);
            &padded
        });
        let [a, b, c] = [
            Corner::gather(simd, vertices, full, 0),
            Corner::gather(simd, vertices, full, 1),
            Corner::gather(simd, vertices, full, 2),
        ];
        let (low_x, high_x) = (a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x));
        let (low_y, high_y) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let unknown = high_x.simd_eq(NOWHERE);
        let ([left, right], [bottom, top]) =
            (centres(low_x, high_x, unknown, size[0]), centres(low_y, high_y, unknown, size[1]));
        let covers = left.simd_le(right)
            & bottom.simd_le(top)
            & bottom.simd_lt(rows.end as i32)
            & top.simd_ge(rows.start as i32);

        let areas = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        let extents = unknown.select(high_x, (high_x - low_x).max(high_y - low_y));
        let may_face = areas.simd_gt(extents * (-2.0 * SLACK)) | unknown | mask32x16::splat(simd, two_sided);
        let present = i32x16::from_fn(simd, |lane| lane as i32).simd_lt(triangles.len() as i32);
        Self {
            corners: [a, b, c],
            areas,
            extents,
            boxes: [[left, bottom], [right, top]],
            showing: present & may_face & covers,
            facing: if two_sided { areas.abs() } else { areas }.simd_gt(0.0),
        }
    }

    /// One triangle's first and last pixel.
    #[inline(always)]
    pub fn box_of(&self, lane: usize) -> [[u32; 2]; 2] {
        let [[left, bottom], [right, top]] = &self.boxes;
        [[left[lane] as u32, bottom[lane] as u32], [right[lane] as u32, top[lane] as u32]]
    }

    /// The same, around all that show.
    #[inline(always)]
    pub fn box_around_all(&self) -> [[u32; 2]; 2] {
        let ([low, high], simd, mut around) = (self.boxes, self.areas.simd, [[0; 2]; 2]);
        for axis in 0..2 {
            around[0][axis] = self.showing.select(low[axis], i32x16::splat(simd, i32::MAX)).reduce_min() as u32;
            around[1][axis] = self.showing.select(high[axis], i32x16::splat(simd, 0)).reduce_max() as u32;
        }
        around
    }
}

/// The first and last of `side` pixels whose centres lie between `low` and `high`; or all, where those are `unknown`.
#[inline(always)]
fn centres<S: Simd>(low: f32x16<S>, high: f32x16<S>, unknown: mask32x16<S>, side: u32) -> [i32x16<S>; 2] {
    let (start, end) = (i32x16::splat(low.simd, 0), i32x16::splat(low.simd, side as i32 - 1));
    let (first, last) = ((low - (0.5 + SLACK)).ceil(), (high - (0.5 - SLACK)).floor());
    [
        unknown.select(start, start.max(first.to_int::<i32x16<S>>())),
        unknown.select(end, end.min(last.to_int::<i32x16<S>>())),
    ]
}

/// The lanes that are set.
#[inline(always)]
pub(super) fn each<S: Simd>(mask: mask32x16<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % MESHLET_TRIANGLES)?;
        bits &= bits - 1;
        Some(lane)
    })
}
