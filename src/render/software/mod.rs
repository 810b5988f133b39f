//! Spares a software driver the mesh's triangles, each of which costs it as much as a hundred pixels, and mostly on one
//! thread. A GPU is faster left alone.
//!
//! Those that face away, lie off the screen or fall between pixel centres are left out. Where the fragment shader would
//! only pass a colour on or light it, small ones are rasterised here. The driver gets the rest.

mod colours;
mod lanes;
mod overlay;
mod prospect;
mod raster;
mod shadow;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::cells::Cells;
use super::tile::Tile;
use crate::camera::Viewpoint;
use crate::surface::{MESHLET_TRIANGLES, Meshlet, Surface};
pub(super) use colours::Colours;
use lanes::{Lanes, Projected};
pub(super) use overlay::lay_down;
pub(super) use prospect::Prospects;
use raster::Band;
pub(super) use raster::{Fill, Raster};
pub(super) use shadow::Shadow;

const JOB_VERTICES: usize = 8192;
const JOB_MESHLETS: usize = 512;

/// Bands of rows are dealt to the threads, about this many to each.
const BANDS_A_THREAD: usize = 4;

/// A meshlet is sifted once for each band that it meets.
const BAND_ROWS: Range<usize> = 32..128;

/// A meshlet narrower than this is marked as one box.
const COMPACT_PIXELS: u32 = 48;

/// Working memory.
#[derive(Default)]
pub(super) struct Sieve {
    vertices: Vec<Projected>,
    /// The rows that each meshlet may cover.
    spans: Vec<Range<u32>>,
}

impl Sieve {
    /// Marks the cells that the surface may cover, and returns the triangles that the driver must draw.
    /// With a raster, the others are drawn there.
    pub fn sift(
        &mut self,
        surface: &Surface,
        eye: &Viewpoint,
        tile: &Tile,
        footprint: &Cells,
        raster: Option<(&mut Raster, &Fill)>,
    ) -> Vec<[u32; 3]> {
        self.vertices.resize(surface.positions().len(), Projected::default());
        let jobs = self.vertices.par_chunks_mut(JOB_VERTICES).zip(surface.positions().par_chunks(JOB_VERTICES));
        jobs.for_each(|(vertices, positions)| lanes::project(*tile, positions, vertices));
        let span = |meshlet: &Meshlet| {
            let may_face = surface.two_sided() || meshlet.facing(eye.from(meshlet.centre), eye.w) >= 0.0;
            let bounds = if may_face { tile.around(meshlet.centre, meshlet.radius, 1.0) } else { None };
            bounds.map_or(0..0, |bounds| bounds.low[1]..bounds.high[1] + 1)
        };
        surface.meshlets().par_iter().with_min_len(JOB_MESHLETS).map(span).collect_into_vec(&mut self.spans);

        let height = tile.size[1] as usize;
        let rows = (height / (BANDS_A_THREAD * rayon::current_num_threads())).clamp(BAND_ROWS.start, BAND_ROWS.end);
        let rows = rows.next_multiple_of(raster::SQUARE);
        let bands: Vec<_> = match raster {
            Some((raster, fill)) => raster.bands(tile.size, rows, fill).map(Some).collect(),
            None => (0..height.div_ceil(rows)).map(|_| None).collect(),
        };
        let job = |(index, band): (usize, Option<Band>)| {
            let own = (index * rows) as u32..height.min((index + 1) * rows) as u32;
            dispatch!(Level::new(), simd => sift_band(simd, self, surface, tile, footprint, own, band))
        };
        bands.into_par_iter().enumerate().with_max_len(1).map(job).collect::<Vec<_>>().concat()
    }
}

#[inline(always)]
fn sift_band<S: Simd>(
    simd: S,
    sieve: &Sieve,
    surface: &Surface,
    tile: &Tile,
    footprint: &Cells,
    rows: Range<u32>,
    mut band: Option<Band>,
) -> Vec<[u32; 3]> {
    let mut left_over = Vec::new();
    if let Some(band) = &mut band {
        band.clear();
    }
    for (span, triangles) in sieve.spans.iter().zip(surface.triangles().chunks(MESHLET_TRIANGLES)) {
        if span.start >= rows.end || span.end <= rows.start {
            continue;
        }
        let lanes = Lanes::new(simd, &sieve.vertices, triangles, surface.two_sided(), tile.size, &rows);
        if lanes.showing.all_false() {
            continue;
        }
        // A meshlet that spans a jump of the Z curve has a box far larger than itself.
        match lanes.box_around_all() {
            [low, high] if (high[0] - low[0]).max(high[1] - low[1]) < COMPACT_PIXELS => footprint.mark(low, high),
            _ => lanes::each(lanes.showing)
                .map(|lane| lanes.box_of(lane))
                .for_each(|[low, high]| footprint.mark(low, high)),
        }
        let undrawn = match &mut band {
            Some(band) => band.draw(&lanes, triangles),
            None => lanes.showing,
        };
        // A triangle belongs to the band of its first row.
        let own = lanes.boxes[0][1].max(span.start as i32).simd_ge(rows.start as i32);
        for lane in lanes::each(undrawn & own) {
            left_over.push(triangles[lane]);
        }
    }
    if let Some(band) = &mut band {
        band.finish();
    }
    left_over
}

/// What `add` adds for each meshlet, which it gets with the indices of its triangles.
pub(super) fn chosen<T: Copy + Send>(
    surface: &Surface,
    add: impl Fn(&Meshlet, Range<usize>, &mut Vec<T>) + Sync,
) -> Vec<T> {
    let job = |(job, meshlets): (usize, &[Meshlet])| {
        let mut kept = Vec::new();
        for (index, meshlet) in (job * JOB_MESHLETS..).zip(meshlets) {
            let first = index * MESHLET_TRIANGLES;
            add(meshlet, first..surface.triangles().len().min(first + MESHLET_TRIANGLES), &mut kept);
        }
        kept
    };
    surface.meshlets().par_chunks(JOB_MESHLETS).enumerate().map(job).collect::<Vec<_>>().concat()
}
