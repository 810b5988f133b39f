//! Square cells over a rectangle, and values filed in them.

use std::ops::Range;

use super::stroke::Place;

/// Places outside the rectangle belong to the nearest cell.
pub(super) struct Grid {
    low: Place,
    pub side: f32,
    counts: [usize; 2],
}

impl Grid {
    /// About `cells` cells over the box around `places`, but none with a side under `least_side`.
    pub fn over(places: impl IntoIterator<Item = Place>, cells: usize, least_side: f32) -> Self {
        let nothing = [Place::repeat(f32::MAX), Place::repeat(f32::MIN)];
        let [low, high] = places.into_iter().fold(nothing, |[low, high], place| [low.inf(&place), high.sup(&place)]);
        let (extent, cells) = ((high - low).sup(&Place::zeros()), cells.max(1) as f32);
        let side = (extent.product() / cells).sqrt().max(extent.max() / cells).max(least_side);
        Self { low, side, counts: extent.map(|length| (length / side) as usize + 1).into() }
    }

    fn cells(&self) -> usize {
        self.counts[0] * self.counts[1]
    }

    #[inline(always)]
    fn index(&self, axis: usize, coordinate: f32) -> usize {
        (((coordinate - self.low[axis]) * self.side.recip()) as u32 as usize).min(self.counts[axis] - 1)
    }

    /// Visits, a row at a time, the cells within `margin` of a point or a segment, and perhaps a few more.
    #[inline(always)]
    fn cover<const N: usize>(&self, corners: [Place; N], margin: f32, mut visit: impl FnMut(Range<usize>)) {
        let low = corners.iter().fold(corners[0], |low, corner| low.inf(corner));
        let high = corners.iter().fold(corners[0], |high, corner| high.sup(corner));
        let (top, bottom) = (self.index(1, low.y - margin), self.index(1, high.y + margin));
        for row in top..bottom + 1 {
            // The box around a long, slanting segment would hold far more cells than it touches.
            let [left, right] = if bottom > top + 2 && high.y > low.y {
                self.span([corners[0], corners[N - 1]], row, margin)
            } else {
                [low.x, high.x]
            };
            let first = row * self.counts[0];
            visit(first + self.index(0, left - margin)..first + self.index(0, right + margin) + 1);
        }
    }

    /// The least and greatest x of a segment that is not level, within `margin` of one row.
    fn span(&self, [from, to]: [Place; 2], row: usize, margin: f32) -> [f32; 2] {
        let (margin, top) = (margin + 0.01 * self.side, self.low.y + row as f32 * self.side);
        let x_at = |y: f32| from.x + (to.x - from.x) * ((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0);
        let [a, b] = [x_at(top - margin), x_at(top + self.side + margin)];
        [a.min(b), a.max(b)]
    }
}

const NONE: u32 = u32::MAX;

/// A list of values for each cell.
pub(super) struct CellLists<T> {
    pub grid: Grid,
    /// For each cell, its newest entry.
    newest: Vec<u32>,
    /// Each with the one filed before it in its cell.
    entries: Vec<(T, u32)>,
}

impl<T: Copy> CellLists<T> {
    pub fn new(grid: Grid) -> Self {
        Self { newest: vec![NONE; grid.cells()], grid, entries: Vec::new() }
    }

    /// Files a value in the cells within `margin` of a point or a segment.
    #[inline(always)]
    pub fn insert<const N: usize>(&mut self, ends: [Place; N], margin: f32, value: T) {
        self.grid.cover(ends, margin, |cells| {
            for newest in &mut self.newest[cells] {
                self.entries.push((value, std::mem::replace(newest, self.entries.len() as u32)));
            }
        });
    }

    /// The values in the cell of a place, the newest first.
    #[inline(always)]
    pub fn at(&self, place: Place) -> impl Iterator<Item = T> {
        self.from(self.newest[self.grid.index(1, place.y) * self.grid.counts[0] + self.grid.index(0, place.x)])
    }

    #[inline(always)]
    fn from(&self, newest: u32) -> impl Iterator<Item = T> {
        let entry = |index: u32| self.entries.get(index as usize);
        std::iter::successors(entry(newest), move |last| entry(last.1)).map(|entry| entry.0)
    }

    /// Visits the `most` newest values in each of those cells.
    #[inline(always)]
    pub fn visit<const N: usize>(&self, ends: [Place; N], margin: f32, most: usize, mut visit: impl FnMut(T)) {
        self.grid.cover(ends, margin, |cells| {
            for &newest in &self.newest[cells] {
                self.from(newest).take(most).for_each(&mut visit);
            }
        });
    }
}
