//! The farthest surface in each block of pixels, which shows whole meshlets to be hidden.

use crate::render::dirty_tiles::SIDE;
use crate::visibility::Bounds;

pub(in crate::render) struct CoarseDepth {
    pub(super) columns: usize,
    /// The least nearness in each block of [`SIDE`] × [`SIDE`] pixels, row by row.
    pub(super) farthest: Vec<f32>,
}

impl CoarseDepth {
    /// Whether the surface is nearer than `bounds` at all its pixels.
    pub(super) fn hides(&self, Bounds { low, high, nearness }: &Bounds) -> bool {
        let block = |pixel: u32| (pixel / SIDE) as usize;
        (block(low[1])..block(high[1]) + 1).all(|row| {
            self.farthest[row * self.columns..][block(low[0])..=block(high[0])].iter().all(|own| own > nearness)
        })
    }
}
