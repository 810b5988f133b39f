//! Leaves out the triangles that cannot change a pixel: those that face away, lie off the screen, or fall between
//! pixel centres.
//!
//! A software driver takes dozens of times as long to find that out, and on one thread. A GPU is faster left alone.

use multiversion::multiversion;
use nalgebra::{Vector2, Vector3};
use rayon::prelude::*;

use super::cells::Cells;
use super::tile::Tile;
use crate::camera::Viewpoint;
use crate::surface::{PATCH_TRIANGLES, Patch, Surface};

const JOB_PATCHES: usize = 256;
const JOB_VERTICES: usize = 8192;

/// More than a driver's rounding of a vertex, in pixels.
const SLACK: f32 = 1.0 / 64.0;

/// Stands for the place of a vertex that is behind the eye, or so far off the screen that rounding would matter.
const NOWHERE: f32 = 1e5;

/// A patch narrower than this is marked as one box.
const COMPACT_PIXELS: u32 = 48;

/// Working memory, and the result.
#[derive(Default)]
pub(super) struct Culled {
    pixels: Vec<Vector2<f32>>,
    pub kept: Vec<[u32; 3]>,
}

/// What is done with the pixels of each triangle.
#[derive(Clone, Copy)]
pub(super) enum Interest<'a> {
    /// All matter. Mark them in these cells.
    Mark(&'a Cells),
    /// Only those in these cells matter.
    Within(&'a Cells),
}

impl Culled {
    pub fn update(&mut self, surface: &Surface, eye: &Viewpoint, tile: &Tile, interest: Interest) {
        self.pixels.resize(surface.positions().len(), Vector2::zeros());
        let jobs = self.pixels.par_chunks_mut(JOB_VERTICES).zip(surface.positions().par_chunks(JOB_VERTICES));
        jobs.for_each(|(pixels, positions)| project(*tile, positions, pixels));

        let job = |(patches, triangles): (&[Patch], &[[u32; 3]])| {
            let mut kept = Vec::with_capacity(triangles.len());
            for (patch, triangles) in patches.iter().zip(triangles.chunks(PATCH_TRIANGLES)) {
                if surface.two_sided() || patch.facing(eye.from(patch.centre), eye.nearness) >= 0.0 {
                    sift(&self.pixels, triangles, surface.two_sided(), tile, interest, &mut kept);
                }
            }
            kept
        };
        let triangles = surface.triangles().par_chunks(JOB_PATCHES * PATCH_TRIANGLES);
        let jobs: Vec<_> = surface.patches().par_chunks(JOB_PATCHES).zip(triangles).map(job).collect();
        self.kept.clear();
        jobs.iter().for_each(|kept| self.kept.extend_from_slice(kept));
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn project(tile: Tile, positions: &[Vector3<f32>], pixels: &mut [Vector2<f32>]) {
    for (pixel, &position) in pixels.iter_mut().zip(positions) {
        let clip = tile.clip(position);
        let place = tile.pixel(Vector2::new(clip.x, clip.y) * clip.w.recip());
        let is_known = (clip.w > 0.0) & (place.x.abs() < NOWHERE) & (place.y.abs() < NOWHERE);
        *pixel = Vector2::new(if is_known { place.x } else { NOWHERE }, place.y);
    }
}

/// Tests one patch's triangles side by side, and adds those that may show to `kept`.
#[multiversion(targets("x86_64+avx2"))]
fn sift(
    pixels: &[Vector2<f32>],
    triangles: &[[u32; 3]],
    two_sided: bool,
    tile: &Tile,
    interest: Interest,
    kept: &mut Vec<[u32; 3]>,
) {
    let mut corners = [[[0.0; PATCH_TRIANGLES]; 2]; 3];
    for (lane, &triangle) in triangles.iter().enumerate().take(PATCH_TRIANGLES) {
        for (lanes, vertex) in corners.iter_mut().zip(triangle) {
            (lanes[0][lane], lanes[1][lane]) = (pixels[vertex as usize].x, pixels[vertex as usize].y);
        }
    }
    let [width, height] = tile.size.map(|side| side as f32);
    let (least, most) = (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
    // The first and last pixel that each may cover, across and up.
    let (mut boxes, mut shows) = ([[0; PATCH_TRIANGLES]; 4], [false; PATCH_TRIANGLES]);
    for lane in 0..PATCH_TRIANGLES {
        let corner = |k: usize| (corners[k][0][lane], corners[k][1][lane]);
        let ((ax, ay), (bx, by), (cx, cy)) = (corner(0), corner(1), corner(2));
        let (low_x, low_y, high_x, high_y) =
            (least(least(ax, bx), cx), least(least(ay, by), cy), most(most(ax, bx), cx), most(most(ay, by), cy));
        let unknown = high_x == NOWHERE;
        let first = |low: f32| if unknown { 0.0 } else { most((low - 0.5 - SLACK).ceil(), 0.0) };
        let last =
            |high: f32, side: f32| if unknown { side - 1.0 } else { least((high - 0.5 + SLACK).floor(), side - 1.0) };
        let (left, bottom, right, top) = (first(low_x), first(low_y), last(high_x, width), last(high_y, height));
        let area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
        let may_face = two_sided | unknown | (area > -SLACK * (high_x - low_x + high_y - low_y));
        shows[lane] = (lane < triangles.len()) & may_face & (left <= right) & (bottom <= top);
        // Adding 2²³ leaves a whole number in a float's low bits.
        let whole = |pixel: f32| (pixel + 8_388_608.0).to_bits() & 0xf_ffff;
        (boxes[0][lane], boxes[1][lane], boxes[2][lane], boxes[3][lane]) =
            (whole(left), whole(bottom), whole(right), whole(top));
    }
    // The box around those that show.
    let bound = |part: usize, pick: fn(u32, u32) -> u32, none: u32| {
        (0..PATCH_TRIANGLES).fold(none, |bound, lane| pick(bound, if shows[lane] { boxes[part][lane] } else { none }))
    };
    let mut showing = (0..PATCH_TRIANGLES).fold(0u32, |bits, lane| bits | u32::from(shows[lane]) << lane);
    if showing == 0 {
        return;
    }
    let (low, high) =
        ([bound(0, u32::min, u32::MAX), bound(1, u32::min, u32::MAX)], [bound(2, u32::max, 0), bound(3, u32::max, 0)]);
    // A patch that spans a jump of the Z curve has a box far larger than itself.
    let one_by_one = match interest {
        Interest::Mark(cells) if (high[0] - low[0]).max(high[1] - low[1]) < COMPACT_PIXELS => {
            cells.mark(low, high);
            None
        }
        _ => Some(interest),
    };
    while showing != 0 {
        let lane = showing.trailing_zeros() as usize % PATCH_TRIANGLES;
        showing &= showing - 1;
        let (low, high) = ([boxes[0][lane], boxes[1][lane]], [boxes[2][lane], boxes[3][lane]]);
        match one_by_one {
            Some(Interest::Mark(cells)) => cells.mark(low, high),
            Some(Interest::Within(cells)) if !cells.touch(low, high) => continue,
            _ => {}
        }
        kept.push(triangles[lane]);
    }
}

/// The items, one for each triangle, of the patches that `keep` accepts. It sees each one's index, bounds and facing.
pub(super) fn chosen<T: Copy>(
    surface: &Surface,
    eye: &Viewpoint,
    items: &[T],
    keep: impl Fn(usize, &Patch, f32) -> bool,
) -> Vec<T> {
    let patches = surface.patches().iter().zip(items.chunks(PATCH_TRIANGLES)).enumerate();
    let kept =
        patches.filter(|&(index, (patch, _))| keep(index, patch, patch.facing(eye.from(patch.centre), eye.nearness)));
    kept.map(|(_, (_, items))| items).collect::<Vec<_>>().concat()
}
