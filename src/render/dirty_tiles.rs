//! The part of the screen that a pass must visit, as a grid of small square cells. A software driver pays for every
//! pixel, and most are blank.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::camera::Size;
use crate::gl::Part;

/// The side of a cell, in pixels.
pub(super) const SIDE: u32 = 8;

/// The rows of cells that are drawn as one rectangle. A driver shades blocks of pixels twice along the diagonal between
/// its two triangles, so rectangles should not be thin.
const BAND_ROWS: usize = 2;

/// The rows of cells that are copied together, few enough to stay in the cache.
const STRIP_ROWS: usize = 8;

/// Any thread may mark a cell. Boxes are given by their first and last pixels, which lie on the screen.
pub(super) struct DirtyTiles {
    size: Size,
    columns: usize,
    marked: Vec<AtomicBool>,
}

impl DirtyTiles {
    pub fn new(size: Size, marked: bool) -> Self {
        let [columns, rows] = size.map(|side| side.div_ceil(SIDE) as usize);
        Self { size, columns, marked: (0..columns * rows).map(|_| marked.into()).collect() }
    }

    #[inline(always)]
    pub fn mark(&self, low: [u32; 2], high: [u32; 2]) {
        let cell = |pixel: u32| (pixel / SIDE) as usize;
        let (left, right, bottom, top) = (cell(low[0]), cell(high[0]), cell(low[1]), cell(high[1]));
        let at = |row: usize, column: usize| {
            // Writing only what changes keeps the cache lines shared.
            let cell = &self.marked[row * self.columns + column];
            if !cell.load(Relaxed) {
                cell.store(true, Relaxed);
            }
        };
        // Most boxes are small, and their four corners take no loop.
        if (right - left) | (top - bottom) <= 1 {
            [(bottom, left), (bottom, right), (top, left), (top, right)]
                .into_iter()
                .for_each(|(row, column)| at(row, column));
        } else {
            (bottom..top + 1).for_each(|row| (left..right + 1).for_each(|column| at(row, column)));
        }
    }

    /// With every cell marked that lies within `margin` pixels of a marked one.
    pub fn grown(&self, margin: f32) -> Self {
        let (margin, grown) = (margin.ceil() as u32, Self::new(self.size, false));
        let last = self.size.map(|side| side - 1);
        for (row, cells) in (0..).zip(self.plain().chunks(self.columns)) {
            for run in runs(cells) {
                let (low, high) = ([run.start * SIDE, row * SIDE], [run.end * SIDE - 1, (row + 1) * SIDE - 1]);
                grown.mark(
                    low.map(|pixel| pixel.saturating_sub(margin)),
                    [0, 1].map(|axis| last[axis].min(high[axis] + margin)),
                );
            }
        }
        grown
    }

    fn plain(&self) -> Vec<bool> {
        self.marked.iter().map(|cell| cell.load(Relaxed)).collect()
    }

    /// For each band of so many rows, the columns that have a marked cell.
    fn bands(&self, rows: usize) -> Vec<Vec<bool>> {
        let band = |rows: &[bool]| {
            let any = |column| rows.iter().skip(column).step_by(self.columns).any(|&marked| marked);
            (0..self.columns).map(any).collect()
        };
        self.plain().chunks(rows * self.columns).map(band).collect()
    }

    /// A few wide rectangles that hold every marked cell.
    pub fn strips(&self) -> impl Iterator<Item = Part> {
        let height = STRIP_ROWS as u32 * SIDE;
        (0..).zip(self.bands(STRIP_ROWS)).filter_map(move |(strip, columns)| {
            let columns = runs(&columns).reduce(|first, last| first.start..last.end)?;
            let (corner, end) = ([columns.start * SIDE, strip * height], [columns.end * SIDE, (strip + 1) * height]);
            Some(Part { corner, size: [0, 1].map(|axis| end[axis].min(self.size[axis]) - corner[axis]) })
        })
    }

    /// Two triangles in clip space for each run of marked cells in a band. Bands that are alike share them.
    pub fn triangles(&self) -> Vec<[[f32; 2]; 6]> {
        let clip = |cell: u32, axis: usize| (2.0 * (cell * SIDE) as f32 / self.size[axis] as f32 - 1.0).min(1.0);
        let rows = self.bands(BAND_ROWS);
        let (mut triangles, mut row) = (Vec::new(), 0);
        for alike in rows.chunk_by(|a, b| a == b) {
            let (bottom, top) = (clip(row, 1), clip(row + (BAND_ROWS * alike.len()) as u32, 1));
            for run in runs(&alike[0]) {
                let (left, right) = (clip(run.start, 0), clip(run.end, 0));
                triangles.push([
                    [left, bottom],
                    [right, bottom],
                    [right, top],
                    [left, bottom],
                    [right, top],
                    [left, top],
                ]);
            }
            row += (BAND_ROWS * alike.len()) as u32;
        }
        triangles
    }
}

/// The columns of each run of marked cells in a row.
fn runs(row: &[bool]) -> impl Iterator<Item = std::ops::Range<u32>> {
    let mut end = 0;
    row.chunk_by(|a, b| a == b).filter_map(move |run| {
        let start = end;
        end += run.len() as u32;
        run[0].then_some(start..end)
    })
}
