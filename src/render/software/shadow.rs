//! The farthest depth in each cell of a raster, which tells whole meshlets that are hidden.

use multiversion::multiversion;
use rayon::prelude::*;

use super::raster::Raster;
use crate::render::tile::Bounds;

/// The side of a cell, in pixels.
const SIDE: usize = 8;

pub(in crate::render) struct Shadow {
    columns: usize,
    farthest: Vec<u32>,
}

impl Shadow {
    pub fn new(raster: &Raster) -> Self {
        let columns = raster.stride.div_ceil(SIDE);
        let mut farthest = vec![0; columns * raster.depths.len().div_ceil(SIDE * raster.stride)];
        let jobs = farthest.par_chunks_mut(columns).zip(raster.depths.par_chunks(SIDE * raster.stride));
        jobs.with_min_len(16).for_each(|(cells, rows)| fill(cells, rows, raster.stride));
        Self { columns, farthest }
    }

    pub fn hides(&self, Bounds { low, high, nearest }: &Bounds) -> bool {
        let (cell, nearest) = (|pixel: u32| pixel as usize / SIDE, (nearest * u32::MAX as f32) as u32);
        (cell(low[1])..cell(high[1]) + 1).all(|row| {
            self.farthest[row * self.columns..][cell(low[0])..=cell(high[0])].iter().all(|&depth| depth < nearest)
        })
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn fill(cells: &mut [u32], rows: &[u32], stride: usize) {
    let mut by_column = vec![[0; SIDE]; cells.len()];
    for row in rows.chunks(stride) {
        by_column.as_flattened_mut().iter_mut().zip(row).for_each(|(most, &depth)| *most = depth.max(*most));
    }
    cells.iter_mut().zip(by_column).for_each(|(cell, depths)| *cell = depths.into_iter().fold(0, u32::max));
}
