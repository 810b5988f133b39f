//! How much of each pixel some strokes cover. They combine by their maximum, so joins and crossings never darken.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::drawing::stroke::Point;
use crate::simd::lane_numbers;

/// Straight steps of a pen, each filed under the bands of rows that it may touch.
pub(crate) struct Steps {
    band_rows: usize,
    bands: Vec<Vec<[Point; 2]>>,
}

impl Steps {
    pub fn new(height: u32, band_rows: usize) -> Self {
        Self { band_rows, bands: vec![Vec::new(); (height as usize).div_ceil(band_rows)] }
    }

    pub fn add(&mut self, step @ [from, to]: [Point; 2]) {
        let [first, last] = rows_of(&step).map(|row| row as usize / self.band_rows);
        if from.opacity + to.opacity > 0.0 {
            self.bands.iter_mut().take(last + 1).skip(first).for_each(|band| band.push(step));
        }
    }

    pub fn in_band(&self, band: usize) -> &[[Point; 2]] {
        &self.bands[band]
    }
}

/// How far from the middle line of a stroke of this width a pixel's centre can be, and still get ink.
#[inline(always)]
pub(crate) fn pen_reach(width: f32) -> f32 {
    0.5 * width + 0.5
}

#[inline(always)]
fn reach([from, to]: &[Point; 2]) -> f32 {
    pen_reach(from.width.max(to.width))
}

/// The first and last row that a step may touch.
#[inline(always)]
fn rows_of(step @ [from, to]: &[Point; 2]) -> [u32; 2] {
    let (top, bottom) = (from.place.y.min(to.place.y), from.place.y.max(to.place.y));
    [(top - reach(step) + 0.5) as u32, (bottom + reach(step) - 0.5) as u32]
}

/// What a stroke's edge is like.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edge {
    /// A pixel gets the share of the opacity that the stroke covers of it.
    Antialiased,
    /// A pixel gets all of it if its centre is covered.
    Hard,
}

/// The opacity over a band of rows, padded so that a vector can start on any pixel. It can serve band after band.
#[derive(Default)]
pub(crate) struct Coverage {
    width: usize,
    values: Vec<f32>,
}

impl Coverage {
    /// Draws steps with round ends on some rows, in place of what it held.
    pub fn draw(&mut self, steps: &[[Point; 2]], width: u32, rows: Range<u32>, edge: Edge) {
        self.width = width as usize;
        self.values.clear();
        self.values.resize((self.width + 16) * rows.len(), 0.0);
        dispatch!(Level::new(), simd => {
            for step in steps {
                self.draw_step(simd, step, &rows, edge);
            }
        });
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks(self.width + 16).map(|row| &row[..self.width])
    }

    #[inline(always)]
    fn draw_step<S: Simd>(&mut self, simd: S, step @ [from, to]: &[Point; 2], rows: &Range<u32>, edge: Edge) {
        let (run, reach, [top, bottom]) = (to.place - from.place, reach(step), rows_of(step));
        let pace = run * (run.norm_squared() + 1e-12).recip();
        let (half_width, widening) = (0.5 * from.width, 0.5 * (to.width - from.width));
        let (over_rise, lanes) = (run.y.recip(), lane_numbers(simd).to_float::<f32x16<S>>());
        for row in top.max(rows.start)..rows.end.min(bottom + 1) {
            // Only the part of the step within reach of the row can touch it.
            let y = row as f32 + 0.5 - from.place.y;
            let part = if run.y.abs() > 1.0 { [(y - reach) * over_rise, (y + reach) * over_rise] } else { [0.0, 1.0] };
            let [a, b] =
                [from.place.x + run.x * part[0].clamp(0.0, 1.0), from.place.x + run.x * part[1].clamp(0.0, 1.0)];
            let (mut column, last) =
                ((a.min(b) - reach + 0.5) as u32 as usize, (a.max(b) + reach - 0.5) as u32 as usize);
            while column <= last.min(self.width - 1) {
                let x = (lanes + column as f32) + (0.5 - from.place.x);
                let t = (x * pace.x + y * pace.y).max(0.0).min(1.0);
                let (off_x, off_y) = (x - t * run.x, t * run.y - y);
                let half_width = t * widening + half_width;
                let inside = half_width - (off_x * off_x + off_y * off_y).sqrt();
                let covered = match edge {
                    Edge::Antialiased => (inside + 0.5).min(half_width * 2.0),
                    Edge::Hard => inside * 1e9,
                };
                let own = covered.min(1.0).max(0.0) * (t * (to.opacity - from.opacity) + from.opacity);
                let old = &mut self.values[(row - rows.start) as usize * (self.width + 16) + column..][..16];
                own.max(f32x16::from_slice(simd, old)).store_slice(old);
                column += 16;
            }
        }
    }
}
