//! Where a plate's views go. The sides keep their places by projection, here in third angle, and the other views take
//! the cells that let the scale be largest.
//!
//! ```text
//!         top
//! left    front    right    back
//!         bottom
//! ```

use nalgebra::Vector2;

use crate::settings::PlateView;

type Cell = [i32; 2];

/// Lengths are in the page's pixels.
pub(super) struct Layout {
    cells: Vec<Cell>,
    /// Each view's width and height in model space.
    extents: Vec<Vector2<f64>>,
    room: Vector2<f64>,
    /// Between views. It holds a view's name, and the ends of its centre lines.
    gutter: f64,
}

impl Layout {
    pub fn new(
        views: &[PlateView],
        extents: Vec<Vector2<f64>>,
        first_angle: bool,
        room: Vector2<f64>,
        gutter: f64,
    ) -> Self {
        let side = |view: &PlateView| [[0, 0], [1, 0], [2, 0], [-1, 0], [0, -1], [0, 1]].get(*view as usize).copied();
        // In first angle each side lies opposite, but the back is still at the end of the row.
        let placed = |[column, row]: Cell| if first_angle && column < 2 { [-column, -row] } else { [column, row] };
        let mut layout = Self { cells: views.iter().filter_map(side).map(placed).collect(), extents, room, gutter };
        layout.place_the_rest();
        layout
    }

    /// Tries every cell for each view that has none. Of those that do as well, the top right one is taken.
    fn place_the_rest(&mut self) {
        if self.cells.len() == self.extents.len() {
            return;
        }
        let (fixed, mut best) = (self.cells.len(), (f64::MIN, Vec::new()));
        for cell in (-1..=2).flat_map(|row| (-1..=3).rev().map(move |column| [column, row])) {
            if !self.cells.contains(&cell) {
                self.cells.push(cell);
                self.place_the_rest();
                // A row or a column is not added for nothing.
                let score = self.most_pixels() * (1.0 - 1e-6 * (self.spans(0).len() + self.spans(1).len()) as f64);
                if score > best.0 || best.1.is_empty() {
                    best = (score, self.cells.clone());
                }
                self.cells.truncate(fixed);
            }
        }
        self.cells = best.1;
    }

    /// The columns or rows that are in use, each with its widest view's extent.
    fn spans(&self, axis: usize) -> Vec<(i32, f64)> {
        let mut spans: Vec<_> =
            self.cells.iter().zip(&self.extents).map(|(cell, extent)| (cell[axis], extent[axis])).collect();
        spans.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        spans.dedup_by_key(|span| span.0);
        spans
    }

    /// The room that is left along an axis, when the model's radius spans so many pixels.
    fn spare(&self, axis: usize, pixels: f64) -> f64 {
        self.room[axis] - self.spans(axis).iter().map(|span| span.1 * pixels + self.gutter).sum::<f64>()
    }

    /// The most pixels that the model's radius can span. It is not positive if there is no room.
    pub fn most_pixels(&self) -> f64 {
        let fit =
            |axis: usize| self.spare(axis, 0.0) / self.spans(axis).iter().map(|span| span.1).sum::<f64>().max(1e-9);
        fit(0).min(fit(1))
    }

    /// The middle of a view, from the top left of the room. What is spare is spread evenly.
    pub fn middle(&self, view: usize, pixels: f64) -> Vector2<f64> {
        Vector2::from_fn(|axis, _| {
            let spans = self.spans(axis);
            let (space, own) = (self.spare(axis, pixels) / (spans.len() + 1) as f64, self.cells[view][axis]);
            let length =
                |&(line, extent): &(i32, f64)| (extent * pixels + self.gutter) * if line < own { 1.0 } else { 0.5 };
            spans.iter().filter(|span| span.0 <= own).map(|span| space + length(span)).sum()
        })
    }
}
