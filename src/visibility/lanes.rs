//! One meshlet's triangles in the picture, a lane for each, so that each step is a few vector instructions for them all.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use nalgebra::{Matrix4, Vector3};

use super::projector::Projector;
use crate::simd::{gather16, lane_numbers, sixteen};

/// More than a vertex is moved by rounding, in pixels.
const SLACK: f32 = 1.0 / 64.0;

/// Stands for the x of a vertex that is behind the eye, or so far off the picture that rounding would matter.
const NOWHERE: f32 = 1e5;

/// x and y in pixels, the nearness, and 1 / w.
pub(super) type Projected = [f32; 4];

#[inline(always)]
pub(super) fn project(matrix: Matrix4<f32>, positions: &[Vector3<f32>], vertices: &mut [Projected]) {
    let [x, y, z, one] = matrix.data.0;
    for (vertex, position) in vertices.iter_mut().zip(positions) {
        let row = |k: usize| x[k] * position.x + y[k] * position.y + z[k] * position.z + one[k];
        let over_w = row(3).recip();
        let (x, y) = (row(0) * over_w, row(1) * over_w);
        let is_known = (row(3) > 1e-3) & (x.abs() < NOWHERE) & (y.abs() < NOWHERE);
        *vertex = if is_known { [x, y, row(2) * over_w, over_w] } else { [NOWHERE, 0.0, 0.0, 1.0] };
    }
}

/// The parts of [`Projected`], for one corner of each triangle.
#[derive(Clone, Copy)]
pub(super) struct Corner<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub nearness: f32x16<S>,
    pub over_w: f32x16<S>,
}

impl<S: Simd> Corner<S> {
    #[inline(always)]
    fn gather(simd: S, vertices: &[Projected], triangles: &[[u32; 3]; 16], corner: usize) -> Self {
        let [x, y, nearness, over_w] = gather16(
            simd,
            #[inline(always)]
            |lane| &vertices[triangles[lane][corner] as usize],
        );
        Self { x, y, nearness, over_w }
    }
}

pub(super) struct Lanes<S: Simd> {
    pub corners: [Corner<S>; 3],
    /// Twice the signed area, in pixels.
    pub areas: f32x16<S>,
    /// The longer side of the box around each, on the picture or off it.
    pub extents: f32x16<S>,
    /// The first column and row that each may cover, and then the last.
    pub boxes: [[i32x16<S>; 2]; 2],
    /// Those that may be drawn in the rows that were asked for.
    pub showing: mask32x16<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        vertices: &[Projected],
        triangles: &[[u32; 3]],
        two_sided: bool,
        projector: &Projector,
        rows: &Range<u32>,
    ) -> Self {
        let mut spare = None;
        let full = sixteen(triangles, &mut spare);
        let [a, b, c] = [
            Corner::gather(simd, vertices, full, 0),
            Corner::gather(simd, vertices, full, 1),
            Corner::gather(simd, vertices, full, 2),
        ];
        let (low_x, high_x) = (a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x));
        let (low_y, high_y) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let unknown = high_x.simd_eq(NOWHERE);
        let [left, right] = centres(low_x, high_x, unknown, &(0..projector.size[0]));
        let [top, bottom] = centres(low_y, high_y, unknown, rows);
        let areas = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        let drawn = if two_sided { areas.abs() } else { areas * front_sign(projector) }.simd_gt(0.0) | unknown;
        let present = lane_numbers(simd).simd_lt(triangles.len() as i32);
        Self {
            corners: [a, b, c],
            areas,
            extents: unknown.select(high_x, (high_x - low_x).max(high_y - low_y)),
            boxes: [[left, top], [right, bottom]],
            showing: present & drawn & left.simd_le(right) & top.simd_le(bottom),
        }
    }

    /// One triangle's first and last pixel.
    #[inline(always)]
    pub fn box_of(&self, lane: usize) -> [[u32; 2]; 2] {
        let [[left, top], [right, bottom]] = &self.boxes;
        [[left[lane] as u32, top[lane] as u32], [right[lane] as u32, bottom[lane] as u32]]
    }
}

/// The sign of a front face's area.
#[inline(always)]
pub(super) fn front_sign(projector: &Projector) -> f32 {
    if projector.mirrored { 1.0 } else { -1.0 }
}

/// The first and last of some pixels whose centres lie between `low` and `high`; or all, where those are `unknown`.
#[inline(always)]
fn centres<S: Simd>(low: f32x16<S>, high: f32x16<S>, unknown: mask32x16<S>, among: &Range<u32>) -> [i32x16<S>; 2] {
    let (start, end) = (i32x16::splat(low.simd, among.start as i32), i32x16::splat(low.simd, among.end as i32 - 1));
    let (first, last) = ((low - (0.5 + SLACK)).ceil(), (high - (0.5 - SLACK)).floor());
    [
        unknown.select(start, start.max(first.to_int::<i32x16<S>>())),
        unknown.select(end, end.min(last.to_int::<i32x16<S>>())),
    ]
}
