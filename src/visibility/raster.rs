//! The rasteriser: the nearest triangle at each pixel's centre, by edge functions (Pineda 1988), a band of rows at a time.
//!
//! A small triangle is drawn in squares of 4 × 4 pixels. A large one is drawn row by row, in homogeneous coordinates
//! (Olano and Greer 1997), so one that passes the eye needs no clipping. The result does not depend on the bands.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x4, u32x16};
use nalgebra::Vector3;

use super::lanes::{self, Corner, Lanes, Projected, front_sign};
use super::projector::Projector;
use crate::parallel::Jobs;
use crate::simd::{lane_numbers, lanes_of, vectorised};
use crate::surface::{MESHLET_TRIANGLES, Meshlet, Surface, at_corners};

/// The nearness where there is no surface.
pub(crate) const NOTHING: f32 = f32::MIN;

const SQUARE: usize = 4;

/// Every pixel of a small triangle's box is tested, so one that spans more than this counts as large.
const LARGEST_PIXELS: f32 = 48.0;

/// Each edge moves out by this many pixels, more than rounding moves it, so that no gap opens beside any neighbour.
const OVERLAP: f32 = 1.0 / 256.0;

const JOB_VERTICES: usize = 8192;
const JOB_MESHLETS: usize = 512;

/// What is kept of the nearest triangle at each pixel, beside its nearness.
pub(crate) trait Fragment: Sync {
    /// Whether anything is.
    const KEPT: bool = true;

    /// The values at sixteen pixels, from the corners' weights there.
    fn at<S: Simd>(&self, triangle: Triangle, weights: [f32x16<S>; 3]) -> u32x16<S>;
}

/// A triangle that is being drawn.
#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub index: u32,
    pub vertices: [u32; 3],
    /// 1 for a front face, and −1 for a back face.
    pub side: f32,
}

/// Keeps nothing.
pub(crate) struct NearnessOnly;

/// Keeps the triangle's index.
pub(crate) struct TriangleIndex;

/// Keeps the bits of a float that is given at each vertex, negated on a back face.
pub(crate) struct Interpolated<'a>(pub &'a [f32]);

impl Fragment for NearnessOnly {
    const KEPT: bool = false;

    #[inline(always)]
    fn at<S: Simd>(&self, _: Triangle, weights: [f32x16<S>; 3]) -> u32x16<S> {
        u32x16::splat(weights[0].simd, 0)
    }
}

impl Fragment for TriangleIndex {
    #[inline(always)]
    fn at<S: Simd>(&self, triangle: Triangle, weights: [f32x16<S>; 3]) -> u32x16<S> {
        u32x16::splat(weights[0].simd, triangle.index)
    }
}

impl Fragment for Interpolated<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, triangle: Triangle, weights: [f32x16<S>; 3]) -> u32x16<S> {
        let [a, b, c] = at_corners(self.0, triangle.vertices);
        ((weights[0] * a + weights[1] * b + weights[2] * c) * triangle.side).to_bits()
    }
}

/// Some rows of pixels, padded so that a vector can start on any of them. It can be drawn into again and again.
#[derive(Default)]
pub(crate) struct Band {
    rows: Range<u32>,
    width: usize,
    stride: usize,
    nearness: Vec<f32>,
    values: Vec<u32>,
}

impl Band {
    /// The nearness along a row, counted from the band's first, or [`NOTHING`].
    #[inline(always)]
    pub fn nearness(&self, row: usize) -> &[f32] {
        &self.nearness[row * self.stride..][..self.width]
    }

    /// What the fragment kept there. It means nothing off the surface.
    #[inline(always)]
    pub fn values(&self, row: usize) -> &[u32] {
        &self.values[row * self.stride..][..self.width]
    }
}

/// The rows in a band of a picture this high: few enough to stay in the cache and to give each thread several, but
/// not so few that many meshlets lie in two.
pub(crate) fn band_rows(height: u32) -> usize {
    (height as usize / (4 * rayon::current_num_threads())).clamp(32, 64)
}

/// One view of a surface, ready to be drawn.
pub(crate) struct Rasteriser<'a> {
    surface: &'a Surface,
    triangles: &'a [[u32; 3]],
    projector: Projector,
    vertices: Vec<Projected>,
    /// The rows that each meshlet may cover.
    spans: Vec<Range<u32>>,
}

impl<'a> Rasteriser<'a> {
    /// It leaves out what is seen through.
    pub fn new(surface: &'a Surface, projector: Projector) -> Self {
        Self::of(surface, surface.occluders(), projector)
    }

    /// `triangles` are the first so many of the surface's.
    pub fn of(surface: &'a Surface, triangles: &'a [[u32; 3]], projector: Projector) -> Self {
        let (matrix, mut vertices) = (projector.matrix.cast(), bytemuck::zeroed_vec(surface.positions().len()));
        let jobs = vertices.chunks_mut(JOB_VERTICES).zip(surface.positions().chunks(JOB_VERTICES));
        jobs.run_jobs(|(vertices, positions)| vectorised!(lanes::project(matrix, positions, vertices)));
        let (eye, bounds) = (projector.eye, projector.ball_bounds());
        let span = |meshlet: &Meshlet| {
            let may_face = surface.two_sided() || meshlet.facing(eye.from(meshlet.centre), eye.w) >= 0.0;
            let bounds = if may_face { bounds(meshlet.centre, meshlet.radius, 1.0) } else { None };
            bounds.map_or(0..0, |bounds| bounds.low[1]..bounds.high[1] + 1)
        };
        let meshlets = &surface.meshlets()[..triangles.len().div_ceil(MESHLET_TRIANGLES)];
        let spans = meshlets.chunks(JOB_MESHLETS).flat_map_jobs(|job| job.iter().map(span).collect());
        Self { surface, triangles, projector, vertices, spans }
    }

    /// Draws some rows into a band, in place of what it held.
    pub fn draw<F: Fragment>(&self, rows: Range<u32>, fragment: &F, band: &mut Band) {
        let width = self.projector.size[0] as usize;
        let length = (width + 16) * (rows.len() + SQUARE);
        (band.rows, band.width, band.stride) = (rows, width, width + 16);
        band.nearness.clear();
        band.nearness.resize(length, NOTHING);
        band.values.resize(if F::KEPT { length } else { 0 }, 0);
        dispatch!(Level::new(), simd => self.draw_meshlets(simd, fragment, band));
    }

    #[inline(always)]
    fn draw_meshlets<S: Simd, F: Fragment>(&self, simd: S, fragment: &F, band: &mut Band) {
        let (surface, rows) = (self.surface, band.rows.clone());
        for (meshlet, span) in self.spans.iter().enumerate() {
            if span.start >= rows.end || span.end <= rows.start {
                continue;
            }
            let first = meshlet * MESHLET_TRIANGLES;
            let triangles = &self.triangles[first..self.triangles.len().min(first + MESHLET_TRIANGLES)];
            let lanes = Lanes::new(simd, &self.vertices, triangles, surface.two_sided(), &self.projector, &rows);
            if lanes.showing.all_false() {
                continue;
            }
            let (planes, large) = (Planes::new(&lanes), lanes.extents.simd_gt(LARGEST_PIXELS));
            let triangle =
                |lane: usize, side| Triangle { index: (first + lane) as u32, vertices: triangles[lane], side };
            for lane in lanes_of(lanes.showing & !large) {
                let side = front_sign(&self.projector) * lanes.areas[lane].signum();
                draw_small(&lanes, &planes, lane, triangle(lane, side), fragment, band);
            }
            for lane in lanes_of(lanes.showing & large) {
                self.draw_large(simd, lanes.box_of(lane), triangle(lane, 1.0), fragment, band);
            }
        }
    }

    #[inline(always)]
    fn draw_large<S: Simd, F: Fragment>(
        &self,
        simd: S,
        [[left, top], [right, bottom]]: [[u32; 2]; 2],
        mut triangle: Triangle,
        fragment: &F,
        band: &mut Band,
    ) {
        let corners = self.surface.corners(triangle.vertices).map(|corner| self.projector.homogeneous(corner.cast()));
        let [a, b, c] = corners.map(|[x, y, _, w]| Vector3::new(x, y, w));
        let area = a.dot(&b.cross(&c));
        triangle.side = front_sign(&self.projector) * area.signum() as f32;
        if area.abs() < 1e-20 || (triangle.side < 0.0 && !self.surface.two_sided()) {
            return;
        }
        // Each corner's weight over w is linear across the picture. All three are positive where the triangle is seen.
        let edges = [b.cross(&c), c.cross(&a), a.cross(&b)].map(|edge| edge / area);
        let plane = edges[0] * corners[0][2] + edges[1] * corners[1][2] + edges[2] * corners[2][2];
        let moved = edges.map(|edge| edge + Vector3::z() * (edge.xy().abs().sum() * f64::from(OVERLAP)));
        let over_slopes = edges.map(|edge| -edge.x.recip());
        // Within the moved edges, the plane of a triangle that is nearly edge-on runs far beyond its corners.
        let nearest = corners.map(|[_, _, scaled, w]| if w > 0.0 { (scaled / w) as f32 } else { f32::MAX });
        let (nearest, steps) = (nearest[0].max(nearest[1]).max(nearest[2]), lane_numbers(simd).to_float::<f32x16<S>>());
        for row in top..bottom + 1 {
            let (y, mut from, mut to) = (f64::from(row) + 0.5, f64::from(left), f64::from(right));
            for (edge, over_slope) in moved.iter().zip(over_slopes) {
                let at_first = 0.5 * edge.x + edge.y * y + edge.z;
                if edge.x > 0.0 {
                    from = from.max(at_first * over_slope);
                } else if edge.x < 0.0 {
                    to = to.min(at_first * over_slope);
                } else if at_first < 0.0 {
                    to = -1.0;
                }
            }
            if from.ceil() > to {
                continue;
            }
            let (first, count) = (from.ceil(), (to.floor() - from.ceil()) as usize + 1);
            let along =
                |plane: &Vector3<f64>| [(plane.x * (first + 0.5) + plane.y * y + plane.z) as f32, plane.x as f32];
            let ([start, slope], weights) = (along(&plane), moved.each_ref().map(along));
            for done in (0..count).step_by(16) {
                let at = (row - band.rows.start) as usize * band.stride + first as usize + done;
                let steps = steps + done as f32;
                let (own, old) = ((steps * slope + start).min(nearest), &mut band.nearness[at..at + 16]);
                let wins = own.simd_gt(f32x16::from_slice(simd, old)) & steps.simd_lt(count as f32);
                wins.select(own, f32x16::from_slice(simd, old)).store_slice(old);
                if F::KEPT && wins.any_true() {
                    let [a, b, c] = weights;
                    let weights = normalised([steps * a[1] + a[0], steps * b[1] + b[0], steps * c[1] + c[0]]);
                    let old = &mut band.values[at..at + 16];
                    wins.select(fragment.at(triangle, weights), u32x16::from_slice(simd, old)).store_slice(old);
                }
            }
        }
    }
}

#[inline(always)]
fn normalised<S: Simd>([a, b, c]: [f32x16<S>; 3]) -> [f32x16<S>; 3] {
    let over_sum = (a + b + c).recip();
    [a * over_sum, b * over_sum, c * over_sum]
}

#[inline(always)]
fn draw_small<S: Simd, F: Fragment>(
    lanes: &Lanes<S>,
    planes: &Planes<S>,
    lane: usize,
    triangle: Triangle,
    fragment: &F,
    band: &mut Band,
) {
    let (simd, [first, second, third]) = (lanes.areas.simd, &lanes.corners);
    let ([[left, mut row], [right, bottom]], stride) = (lanes.box_of(lane), band.stride);
    while row <= bottom {
        let rows = (lane_numbers(simd) >> 2) + row as i32;
        let (down, mut column) = (rows.to_float::<f32x16<S>>() + (0.5 - first.y[lane]), left);
        while column <= right {
            let columns = (lane_numbers(simd) & 3) + column as i32;
            let across = columns.to_float::<f32x16<S>>() + (0.5 - first.x[lane]);
            let [a, b, c] = &planes.weights;
            let [a, b, c] = [a.at(lane, across, down), b.at(lane, across, down), c.at(lane, across, down)];
            // Beyond its tips, a sliver's moved edges run on a long way.
            let off_box = (-columns + right as i32) | (-rows + bottom as i32);
            let inside = ((a.to_bits() | b.to_bits() | c.to_bits()).cast_signed() | off_box).simd_ge(0);
            let start = (row - band.rows.start) as usize * stride + column as usize;
            let mut square = Square::new(bytemuck::cast_slice_mut(&mut band.nearness), start, stride);
            let (own, old) = (planes.nearness.at(lane, across, down), f32x16::from_bits(square.load(simd)));
            let wins = inside & own.simd_gt(old);
            square.store(wins.select(own, old).to_bits());
            if F::KEPT {
                let weights = normalised([a * first.over_w[lane], b * second.over_w[lane], c * third.over_w[lane]]);
                let mut square = Square::new(&mut band.values, start, stride);
                square.store(wins.select(fragment.at(triangle, weights), square.load(simd)));
            }
            column += SQUARE as u32;
        }
        row += SQUARE as u32;
    }
}

/// A square's rows in a buffer.
struct Square<'a> {
    values: &'a mut [u32],
    stride: usize,
}

impl<'a> Square<'a> {
    #[inline(always)]
    fn new(buffer: &'a mut [u32], start: usize, stride: usize) -> Self {
        Self { values: &mut buffer[start..][..(SQUARE - 1) * stride + SQUARE], stride }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u32x16<S> {
        let mut rows = [u32x4::splat(simd, 0); SQUARE];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = u32x4::from_slice(simd, &self.values[index * self.stride..][..SQUARE]);
        }
        rows[0].combine(rows[1]).combine(rows[2].combine(rows[3]))
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, square: u32x16<S>) {
        let (low, high) = square.split();
        let ((a, b), (c, d)) = (low.split(), high.split());
        for (index, row) in [a, b, c, d].iter().enumerate() {
            row.store_slice(&mut self.values[index * self.stride..][..SQUARE]);
        }
    }
}

/// For each triangle, a linear function of the pixels across and down from its first corner.
struct Plane<S: Simd> {
    across: f32x16<S>,
    down: f32x16<S>,
    constant: f32x16<S>,
}

impl<S: Simd> Plane<S> {
    /// Zero along the moved edge, and positive on the triangle's `side`. `constant` is for the edge before it moves.
    #[inline(always)]
    fn beside_edge(from: &Corner<S>, to: &Corner<S>, side: f32x16<S>, constant: f32x16<S>) -> Self {
        let (across, down) = (side * (from.y - to.y), side * (to.x - from.x));
        Self { across, down, constant: constant + (across.abs() + down.abs()) * OVERLAP }
    }

    #[inline(always)]
    fn at(&self, lane: usize, across: f32x16<S>, down: f32x16<S>) -> f32x16<S> {
        across * self.across[lane] + (down * self.down[lane] + self.constant[lane])
    }
}

struct Planes<S: Simd> {
    /// In proportion to each corner's weight in the picture. None is negative inside the triangle.
    weights: [Plane<S>; 3],
    nearness: Plane<S>,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    fn new(Lanes { corners: [a, b, c], areas, .. }: &Lanes<S>) -> Self {
        let (side, zero) = (f32x16::splat(areas.simd, 1.0).copysign(*areas), f32x16::splat(areas.simd, 0.0));
        let weights = [
            Plane::beside_edge(b, c, side, areas.abs()),
            Plane::beside_edge(c, a, side, zero),
            Plane::beside_edge(a, b, side, zero),
        ];
        let [of_a, of_b, of_c] = &weights;
        let over_sum = (of_a.constant + of_b.constant + of_c.constant).recip();
        let (to_b, to_c) = ((b.nearness - a.nearness) * over_sum, (c.nearness - a.nearness) * over_sum);
        let (across, down) = (of_b.across * to_b + of_c.across * to_c, of_b.down * to_b + of_c.down * to_c);
        let constant = a.nearness + (of_b.constant * to_b + of_c.constant * to_c);
        Self { weights, nearness: Plane { across, down, constant } }
    }
}
