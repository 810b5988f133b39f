//! Square cells over a rectangle, and points filed in them.

use std::ops::RangeInclusive;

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

    pub fn cells(&self) -> usize {
        self.counts[0] * self.counts[1]
    }

    #[inline(always)]
    pub fn cell(&self, place: Place) -> usize {
        self.index(1, place.y) * self.counts[0] + self.index(0, place.x)
    }

    #[inline(always)]
    fn index(&self, axis: usize, coordinate: f32) -> usize {
        (((coordinate - self.low[axis]) * self.side.recip()) as u32 as usize).min(self.counts[axis] - 1)
    }

    /// Visits, a row at a time, the cells within `margin` of a point, a segment or a triangle, and perhaps a few more.
    #[inline(always)]
    pub fn cover<const N: usize>(
        &self,
        corners: [Place; N],
        margin: f32,
        mut visit: impl FnMut(RangeInclusive<usize>),
    ) {
        let low = corners.iter().fold(corners[0], |low, corner| low.inf(corner));
        let high = corners.iter().fold(corners[0], |high, corner| high.sup(corner));
        let (top, bottom) = (self.index(1, low.y - margin), self.index(1, high.y + margin));
        for row in top..bottom + 1 {
            // The box around a long, slanting sliver would hold far more cells than it touches.
            let [left, right] =
                if N > 1 && bottom > top + 2 { self.span(corners, row, margin) } else { [low.x, high.x] };
            let first = row * self.counts[0];
            if left <= right {
                visit(first + self.index(0, left - margin)..=first + self.index(0, right + margin));
            }
        }
    }

    /// The least and greatest x of a polygon's edges within `margin` of one row.
    fn span<const N: usize>(&self, corners: [Place; N], row: usize, margin: f32) -> [f32; 2] {
        let margin = margin + 0.01 * self.side;
        let top = self.low.y + row as f32 * self.side;
        let [top, bottom] = [top - margin, top + self.side + margin];
        let mut span = [f32::MAX, f32::MIN];
        for (from, to) in (0..N).map(|k| (corners[k], corners[(k + 1) % N])) {
            if from.y.max(to.y) >= top && from.y.min(to.y) <= bottom {
                for (end, other) in [(from, to), (to, from)] {
                    let outside = end.y.clamp(top, bottom) - end.y;
                    let x = end.x + if outside == 0.0 { 0.0 } else { outside * (other.x - end.x) / (other.y - end.y) };
                    span = [span[0].min(x), span[1].max(x)];
                }
            }
        }
        span
    }
}

/// Points that carry a value, to be found by their place.
pub(super) struct Nearby<T> {
    pub grid: Grid,
    /// For each cell, its newest entry.
    newest: Vec<Option<u32>>,
    /// Each with the one filed before it in its cell.
    entries: Vec<(Place, T, Option<u32>)>,
}

impl<T: Copy> Nearby<T> {
    pub fn new(grid: Grid) -> Self {
        Self { newest: vec![None; grid.cells()], grid, entries: Vec::new() }
    }

    /// Empty, with about a cell for each of these places.
    pub fn over(places: &[Place], least_side: f32) -> Self {
        Self::new(Grid::over(places.iter().copied(), places.len(), least_side))
    }

    pub fn insert(&mut self, place: Place, value: T) {
        let older = self.newest[self.grid.cell(place)].replace(self.entries.len() as u32);
        self.entries.push((place, value, older));
    }

    /// Visits the values within `reach` of `centre`, each with its squared distance.
    pub fn within(&self, centre: Place, reach: f32, visit: impl FnMut(T, f32)) {
        self.newest_within(centre, reach, usize::MAX, visit);
    }

    /// The same, but tries only the `most` newest entries of each cell.
    pub fn newest_within(&self, centre: Place, reach: f32, most: usize, mut visit: impl FnMut(T, f32)) {
        self.grid.cover([centre], reach, |cells| {
            for &newest in &self.newest[cells] {
                let entry = |index: Option<u32>| index.map(|index| &self.entries[index as usize]);
                for &(place, value, _) in std::iter::successors(entry(newest), |last| entry(last.2)).take(most) {
                    let squared = (place - centre).norm_squared();
                    if squared <= reach * reach {
                        visit(value, squared);
                    }
                }
            }
        });
    }
}
