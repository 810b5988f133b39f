//! Rasterises small triangles as OpenGL would, by edge functions (Pineda, 1988), a square of pixels at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x4, u32x16};

use super::colours::{Colours, rgba8};
use super::lanes::{self, Corner, Lanes};
use crate::camera::Size;

/// The side of that square. Most triangles of a scan fit in one.
pub(super) const SQUARE: usize = 4;

/// Every pixel of a triangle's box is tested, so the driver is quicker for one that spans more than this.
const LARGEST_PIXELS: f32 = 64.0;

/// Each edge moves out by as many pixels as a driver may round it by, so that no gap opens beside any neighbour.
const OVERLAP: f32 = 1.0 / 256.0;

const FARTHEST: u32 = u32::MAX;

/// What is drawn.
pub(in crate::render) struct Fill<'a> {
    /// See [`crate::gl::Depth::Write`].
    pub depth_offset: f32,
    /// The colour where there is no mesh.
    pub backdrop: [f32; 4],
    pub colours: Colours<'a>,
}

/// Row by row from the bottom, and padded so that a square can start on any pixel of a row.
#[derive(Default)]
pub(in crate::render) struct Raster {
    /// As fractions of 2³².
    pub depths: Vec<u32>,
    /// RGBA8, or nothing for [`Colours::None`].
    pub colours: Vec<u32>,
    /// The length of a row.
    pub stride: usize,
}

impl Raster {
    /// `rows` is a multiple of [`SQUARE`].
    pub(super) fn bands<'a>(&'a mut self, size: Size, rows: usize, fill: &'a Fill) -> impl Iterator<Item = Band<'a>> {
        let stride = size[0] as usize + SQUARE;
        self.stride = stride;
        self.depths.resize(stride * (size[1] as usize).next_multiple_of(SQUARE), 0);
        self.colours.resize(if matches!(fill.colours, Colours::None) { 0 } else { self.depths.len() }, 0);
        let mut colours = self.colours.chunks_mut(stride * rows);
        self.depths.chunks_mut(stride * rows).enumerate().map(move |(index, depths)| {
            let rows = (index * rows) as u32..(index * rows + depths.len() / stride) as u32;
            Band { fill, stride, rows, depths, colours: colours.next().unwrap_or_default() }
        })
    }
}

/// The rows that one thread draws.
pub(super) struct Band<'a> {
    fill: &'a Fill<'a>,
    stride: usize,
    rows: std::ops::Range<u32>,
    depths: &'a mut [u32],
    colours: &'a mut [u32],
}

impl Band<'_> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.depths.fill(FARTHEST);
        if self.fill.colours.vary() {
            self.colours.fill(rgba8(self.fill.backdrop));
        }
    }

    #[inline(always)]
    pub fn finish(&mut self) {
        if let Colours::Flat(colour) = self.fill.colours {
            let (covered, bare) = (rgba8(colour), rgba8(self.fill.backdrop));
            for (colour, &depth) in self.colours.iter_mut().zip(&*self.depths) {
                *colour = if depth == FARTHEST { bare } else { covered };
            }
        }
    }

    /// Draws the small triangles of a meshlet, and returns the others.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, lanes: &Lanes<S>, triangles: &[[u32; 3]]) -> mask32x16<S> {
        let large = lanes.extents.simd_gt(LARGEST_PIXELS);
        let planes = Planes::new(lanes, self.fill.depth_offset);
        for lane in lanes::each(lanes.showing & !large & lanes.facing) {
            match self.fill.colours.vary() {
                true => self.scan(lanes, &planes, lane, Some(triangles[lane])),
                false => self.scan(lanes, &planes, lane, None),
            }
        }
        lanes.showing & large
    }

    /// Colours too, if it is given the triangle's vertices.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, lanes: &Lanes<S>, planes: &Planes<S>, lane: usize, vertices: Option<[u32; 3]>) {
        let (simd, first) = (lanes.areas.simd, &lanes.corners[0]);
        let [[left, bottom], [right, top]] = lanes.box_of(lane);
        let (mut row, last_row) = (bottom.max(self.rows.start), top.min(self.rows.end - 1));
        while row <= last_row {
            // The last square may overlap the one before it, to stay within the band.
            row = row.min(self.rows.end - SQUARE as u32);
            let rows = i32x16::from_fn(simd, |pixel| (pixel / SQUARE) as i32) + row as i32;
            let up = rows.to_float::<f32x16<S>>() + (0.5 - first.y[lane]);
            let mut column = left;
            while column <= right {
                let columns = i32x16::from_fn(simd, |pixel| (pixel % SQUARE) as i32) + column as i32;
                let across = columns.to_float::<f32x16<S>>() + (0.5 - first.x[lane]);
                let [a, b, c] = &planes.weights;
                let weights = [a.at(lane, across, up), b.at(lane, across, up), c.at(lane, across, up)];
                // Beyond its tips, a sliver's moved edges run on a long way.
                let off_box = (-columns + right as i32) | (-rows + top as i32) | (rows - bottom as i32);
                let signs = weights[0].to_bits() | weights[1].to_bits() | weights[2].to_bits();
                let outside = ((signs.cast_signed() | off_box) >> 31).cast_unsigned();
                // From 1 to 2, a float's mantissa is the fraction.
                let depths = planes.depth.at(lane, across, up).max(1.0).min(2.0 - 2.0 * f32::EPSILON).to_bits() << 9;
                let start = (row - self.rows.start) as usize * self.stride + column as usize;
                let mut square = Square::new(self.depths, start, self.stride);
                let nearest = square.load(simd).min(depths | outside);
                square.store(nearest);
                if let Some(vertices) = vertices {
                    let mut square = Square::new(self.colours, start, self.stride);
                    let colours = self.fill.colours.at(lanes, lane, vertices, weights);
                    square.store((nearest | outside).simd_eq(depths).select(colours, square.load(simd)));
                }
                column += SQUARE as u32;
            }
            row += SQUARE as u32;
        }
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

/// For each triangle, a linear function of the pixels across and up from its first corner.
struct Plane<S: Simd> {
    across: f32x16<S>,
    up: f32x16<S>,
    constant: f32x16<S>,
}

impl<S: Simd> Plane<S> {
    /// Zero along the moved edge, and positive on the triangle's `side`. `constant` is for the edge before it moves.
    #[inline(always)]
    fn beside_edge(from: &Corner<S>, to: &Corner<S>, side: f32x16<S>, constant: f32x16<S>) -> Self {
        let (across, up) = (side * (from.y - to.y), side * (to.x - from.x));
        Self { across, up, constant: constant + (across.abs() + up.abs()) * OVERLAP }
    }

    #[inline(always)]
    fn at(&self, lane: usize, across: f32x16<S>, up: f32x16<S>) -> f32x16<S> {
        across * self.across[lane] + (up * self.up[lane] + self.constant[lane])
    }
}

struct Planes<S: Simd> {
    /// In proportion to each corner's weight on the screen. None is negative inside the triangle.
    weights: [Plane<S>; 3],
    /// 1 + the depth.
    depth: Plane<S>,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    fn new(Lanes { corners: [a, b, c], areas, .. }: &Lanes<S>, depth_offset: f32) -> Self {
        let (side, zero) = (f32x16::splat(areas.simd, 1.0).copysign(*areas), f32x16::splat(areas.simd, 0.0));
        let weights = [
            Plane::beside_edge(b, c, side, areas.abs()),
            Plane::beside_edge(c, a, side, zero),
            Plane::beside_edge(a, b, side, zero),
        ];
        let [of_a, of_b, of_c] = &weights;
        let over_sum = (of_a.constant + of_b.constant + of_c.constant).recip();
        let (to_b, to_c) = ((b.depth - a.depth) * over_sum, (c.depth - a.depth) * over_sum);
        let (across, up) = (of_b.across * to_b + of_c.across * to_c, of_b.up * to_b + of_c.up * to_c);
        // Moving the edges has flattened the slope, which the offset goes by.
        let offset = across.abs().max(up.abs()) * depth_offset / (areas.abs() * over_sum).max(1e-20);
        let constant = (a.depth + of_b.constant * to_b + of_c.constant * to_c + offset) + 1.0;
        Self { weights, depth: Plane { across, up, constant } }
    }
}
