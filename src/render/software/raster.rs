//! Draws the mesh with the shared rasteriser, in the formats of the driver's textures.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use nalgebra::Vector3;

use super::coarse_depth::CoarseDepth;
use crate::drawing::tones::{ToneBands, Tones};
use crate::look::Ramp;
use crate::parallel::Jobs;
use crate::picture::Pixel;
use crate::render::dirty_tiles::{DirtyTiles, SIDE};
use crate::render::tile::Tile;
use crate::shot::Shot;
use crate::simd::vectorised;
use crate::surface::at_corners;
use crate::visibility::raster::{Band, Fragment, Interpolated, NOTHING, NearnessOnly, Rasteriser, Triangle, band_rows};

/// What is drawn beside the depth.
#[derive(Clone, Copy)]
pub(in crate::render) enum Texels<'a> {
    None,
    /// The shaded surface, over a background.
    Tones(Pixel),
    /// Colours that are given at the vertices, over transparent black.
    Colours(&'a [[f32; 3]]),
    /// The normals, as `glsl/screen_normals.frag` packs them.
    Normals,
    /// A float: a ramp of n·l, which is given at the vertices. The last value is that off the mesh.
    Intensities(&'a [f32], Ramp, f32),
}

/// One tile, row by row from the bottom.
#[derive(Default)]
pub(in crate::render) struct Raster {
    /// OpenGL's depths, as fractions of 2³².
    pub depths: Vec<u32>,
    pub texels: Vec<Pixel>,
}

impl Raster {
    /// Draws the texels, and the depths too if `with_depths`. Marks where the mesh lies in `footprint`.
    pub fn draw(
        &mut self,
        shot: &Shot,
        tile: &Tile,
        texels: Texels,
        with_depths: bool,
        footprint: &DirtyTiles,
    ) -> CoarseDepth {
        let rasteriser = || Rasteriser::new(shot.surface, tile.projector);
        let depth_line = with_depths.then(|| depth_line(shot, tile));
        let mut fill = |draw: &DrawBand| self.fill(tile, depth_line, footprint, draw);
        match texels {
            Texels::None => {
                let rasteriser = rasteriser();
                fill(&|rows, [band, ..], _| rasteriser.draw(rows, &NearnessOnly, band))
            }
            Texels::Tones(background) => {
                let tones = Tones::new(shot, tile.projector);
                let painter = tones.painter();
                fill(&|rows, bands, texels| {
                    texels.fill(background);
                    painter.paint(rows, bands, texels);
                })
            }
            Texels::Colours(colours) => {
                let rasteriser = rasteriser();
                fill(&|rows, [band, ..], texels| {
                    rasteriser.draw(rows, &VertexColours(colours), band);
                    vectorised!(copy_values(band, |value| value, 0, texels));
                })
            }
            Texels::Normals => {
                let rasteriser = rasteriser();
                fill(&|rows, [band, ..], texels| {
                    rasteriser.draw(rows, &FoldedNormals(shot.surface.normals()), band);
                    vectorised!(copy_values(band, |value| value, 0, texels));
                })
            }
            Texels::Intensities(lit, ramp, bare) => {
                let rasteriser = rasteriser();
                fill(&|rows, [band, ..], texels| {
                    rasteriser.draw(rows, &Interpolated(lit), band);
                    let intensity = |bits| ramp.tone(f32::from_bits(bits))[0].to_bits().to_le();
                    vectorised!(copy_values(band, intensity, bare.to_bits().to_le(), texels));
                })
            }
        }
    }

    fn fill(
        &mut self,
        tile: &Tile,
        depth_line: Option<[f32; 2]>,
        footprint: &DirtyTiles,
        draw: &DrawBand,
    ) -> CoarseDepth {
        let ([width, height], side) = (tile.size.map(|side| side as usize), SIDE as usize);
        if self.depths.len() != width * height {
            *self = Self { depths: bytemuck::zeroed_vec(width * height), texels: bytemuck::zeroed_vec(width * height) };
        }
        let (band_rows, columns) = (band_rows(tile.size[1]).next_multiple_of(side), width.div_ceil(side));
        let mut farthest = vec![NOTHING; columns * height.div_ceil(side)];
        let bands = self.depths.chunks_mut(width * band_rows).zip(self.texels.chunks_mut(width * band_rows));
        let bands = bands.zip(farthest.chunks_mut(columns * band_rows / side)).enumerate();
        bands.run_jobs_with(|bands: &mut ToneBands, (index, ((depths, texels), farthest))| {
            let (first, count) = (index * band_rows, depths.len() / width);
            draw(first as u32..(first + count) as u32, bands, texels);
            for (start, blocks) in (0..).step_by(side).zip(farthest.chunks_mut(columns)) {
                let covered = |column: usize| {
                    let pixel = [column * side, first + start].map(|pixel| pixel as u32);
                    footprint.mark(pixel, pixel);
                };
                vectorised!(summarise(&bands[0], start..count.min(start + side), blocks, covered));
            }
            if let Some(line) = depth_line {
                vectorised!(copy_depths(&bands[0], line, depths));
            }
        });
        CoarseDepth { columns, farthest }
    }
}

/// Draws some rows: their nearness into the first band, and their texels.
type DrawBand<'a> = dyn Fn(Range<u32>, &mut ToneBands, &mut [Pixel]) + Sync + 'a;

/// OpenGL's depth is linear in the nearness. This gives the constant and the slope.
fn depth_line(shot: &Shot, tile: &Tile) -> [f32; 2] {
    let [near, far] = shot.camera.depth_range().map(|depth| tile.projector.nearness(depth));
    [near / (near - far), 1.0 / (far - near)].map(|term| term as f32)
}

#[inline(always)]
fn copy_depths(band: &Band, [constant, slope]: [f32; 2], depths: &mut [u32]) {
    for (row, depths) in depths.chunks_mut(band.nearness(0).len()).enumerate() {
        for (depth, &nearness) in depths.iter_mut().zip(band.nearness(row)) {
            // From 1 to 2, a float's mantissa is the fraction.
            let shifted = 1.0 + (constant + slope * nearness);
            *depth = if shifted < 2.0 { shifted.max(1.0).to_bits() << 9 } else { u32::MAX };
        }
    }
}

#[inline(always)]
fn copy_values(band: &Band, convert: impl Fn(u32) -> u32, bare: u32, texels: &mut [Pixel]) {
    for (row, texels) in texels.chunks_mut(band.nearness(0).len()).enumerate() {
        for ((texel, &nearness), &value) in texels.iter_mut().zip(band.nearness(row)).zip(band.values(row)) {
            *texel = if nearness == NOTHING { bare } else { convert(value) }.to_le_bytes();
        }
    }
}

/// Finds the least nearness in each block of some rows, and reports the blocks that the mesh meets.
#[inline(always)]
fn summarise(band: &Band, rows: Range<usize>, farthest: &mut [f32], covered: impl Fn(usize)) {
    let (mut least, mut most) = (band.nearness(rows.start).to_vec(), band.nearness(rows.start).to_vec());
    for row in rows.skip(1) {
        for ((least, most), &own) in least.iter_mut().zip(&mut most).zip(band.nearness(row)) {
            (*least, *most) = (if own < *least { own } else { *least }, if own > *most { own } else { *most });
        }
    }
    for (column, (least, most)) in least.chunks(SIDE as usize).zip(most.chunks(SIDE as usize)).enumerate() {
        if most.iter().fold(false, |any, &own| any | (own != NOTHING)) {
            farthest[column] = least.iter().fold(f32::MAX, |least, &own| if own < least { own } else { least });
            covered(column);
        }
    }
}

/// Keeps an opaque colour that is given at each vertex, as little-endian RGBA8.
struct VertexColours<'a>(&'a [[f32; 3]]);

impl Fragment for VertexColours<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, triangle: Triangle, weights: [f32x16<S>; 3]) -> u32x16<S> {
        let ([a, b, c], mut packed) =
            (at_corners(self.0, triangle.vertices), u32x16::splat(weights[0].simd, 0xff00_0000));
        for k in 0..3 {
            let share = weights[0] * a[k] + weights[1] * b[k] + weights[2] * c[k];
            packed |= (share * 255.0 + 0.5).to_int::<i32x16<S>>().cast_unsigned() << (8 * k as u32);
        }
        packed
    }
}

/// Keeps the normal on the side that is seen, folded onto an octahedron, in sixteen bits a coordinate.
struct FoldedNormals<'a>(&'a [Vector3<f32>]);

impl Fragment for FoldedNormals<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, triangle: Triangle, [u, v, w]: [f32x16<S>; 3]) -> u32x16<S> {
        let ([a, b, c], one) = (at_corners(self.0, triangle.vertices), f32x16::splat(u.simd, 1.0));
        let (x, y, z) = (u * a.x + v * b.x + w * c.x, u * a.y + v * b.y + w * c.y, u * a.z + v * b.z + w * c.z);
        let scale = one * triangle.side / (x.abs() + y.abs() + z.abs() + 1e-20);
        let (x, y, is_below) = (x * scale, y * scale, (z * scale).simd_lt(0.0));
        let mut packed = u32x16::splat(u.simd, 0);
        for (own, other, shift) in [(x, y, 0_u32), (y, x, 16)] {
            let folded = is_below.select((one - other.abs()).copysign(own), own);
            packed |= (folded * 32767.0 + 32768.5).to_int::<i32x16<S>>().cast_unsigned() << shift;
        }
        packed
    }
}
