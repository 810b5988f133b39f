//! The part of the screen that a pass must visit. A software driver pays for every pixel, and most are blank.

use nalgebra::Vector2;

use crate::camera::Size;

/// The side of a cell, in pixels.
const SIDE: f32 = 16.0;

#[derive(Clone)]
pub(super) struct Cells {
    size: Size,
    columns: usize,
    marked: Vec<bool>,
}

impl Cells {
    pub fn new(size: Size, marked: bool) -> Self {
        let [columns, rows] = size.map(|side| side.div_ceil(SIDE as u32) as usize);
        Self { size, columns, marked: vec![marked; columns * rows] }
    }

    /// Marks a box of pixels, and says whether any of it is on the screen.
    #[inline]
    pub fn mark(&mut self, low: Vector2<f32>, high: Vector2<f32>) -> bool {
        let [width, height] = self.size.map(|side| side as f32);
        let on_screen = high.x >= 0.0 && high.y >= 0.0 && low.x < width && low.y < height;
        if on_screen {
            let cell = |pixel: f32, side: f32| (pixel.min(side - 1.0) / SIDE) as usize;
            for row in cell(low.y, height)..cell(high.y, height) + 1 {
                for column in cell(low.x, width)..cell(high.x, width) + 1 {
                    self.marked[row * self.columns + column] = true;
                }
            }
        }
        on_screen
    }

    /// Two triangles in clip space for each run of marked cells. Rows that are alike share them.
    pub fn triangles(&self) -> Vec<[[f32; 2]; 6]> {
        let clip = |cell: usize, axis: usize| (2.0 * cell as f32 * SIDE / self.size[axis] as f32 - 1.0).min(1.0);
        let rows: Vec<_> = self.marked.chunks(self.columns).collect();
        let (mut triangles, mut row) = (Vec::new(), 0);
        for alike in rows.chunk_by(|a, b| a == b) {
            let (bottom, top, mut column) = (clip(row, 1), clip(row + alike.len(), 1), 0);
            for run in alike[0].chunk_by(|a, b| a == b) {
                if run[0] {
                    let (left, right) = (clip(column, 0), clip(column + run.len(), 0));
                    triangles.push([
                        [left, bottom],
                        [right, bottom],
                        [right, top],
                        [left, bottom],
                        [right, top],
                        [left, top],
                    ]);
                }
                column += run.len();
            }
            row += alike.len();
        }
        triangles
    }
}
