//! The nearness of the surface at each pixel, for asking about many points at once.

use nalgebra::{Matrix4, Vector2, Vector3};

use super::projector::Projector;
use super::raster::{Band, NOTHING, NearnessOnly, Rasteriser, band_rows};
use crate::parallel::Jobs;
use crate::simd::vectorised;
use crate::surface::Surface;

pub(crate) struct DepthMap {
    pub projector: Projector,
    matrix: Matrix4<f32>,
    /// The side of a pixel at the model's centre, in model space.
    pub pixel: f32,
    nearness: Vec<f32>,
}

impl DepthMap {
    pub fn new(surface: &Surface, projector: Projector) -> Self {
        let ([width, height], rasteriser) =
            (projector.size.map(|side| side as usize), Rasteriser::new(surface, projector));
        let (mut nearness, rows) = (vec![0.0; width * height], band_rows(height as u32));
        nearness.chunks_mut(width * rows).enumerate().run_jobs_with(|band: &mut Band, (index, nearness)| {
            rasteriser.draw((index * rows) as u32..(index * rows + nearness.len() / width) as u32, &NearnessOnly, band);
            nearness.chunks_mut(width).enumerate().for_each(|(row, own)| own.copy_from_slice(band.nearness(row)));
        });
        Self { projector, matrix: projector.matrix.cast(), pixel: projector.pixel_at_centre() as f32, nearness }
    }

    /// The place of a point in the map and its nearness, if it is ahead of the eye.
    #[inline(always)]
    pub fn locate(&self, point: Vector3<f32>) -> Option<(Vector2<f32>, f32)> {
        let located = self.matrix * point.push(1.0);
        (located.w > 1e-6).then(|| (located.xy() / located.w, located.z / located.w))
    }

    /// The nearness in the pixel that holds a place, or [`NOTHING`].
    #[inline(always)]
    pub fn at(&self, place: Vector2<f32>) -> f32 {
        let ([width, height], x, y) = (self.projector.size, place.x as u32, place.y as u32);
        let is_inside = place.x >= 0.0 && place.y >= 0.0 && x < width && y < height;
        if is_inside { self.nearness[(y * width + x) as usize] } else { NOTHING }
    }

    /// Whether a point of the surface is seen: it is as near as the surface in one of the four pixels around it.
    #[inline]
    pub fn shows(&self, point: Vector3<f32>) -> bool {
        self.locate(point).is_some_and(|(place, nearness)| {
            let around = [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]];
            around
                .map(|step| self.at(place + Vector2::from(step)))
                .iter()
                .any(|&seen| seen != NOTHING && seen <= nearness + 0.5 * self.pixel)
        })
    }

    /// With each pixel as far as the surface may sink within a pixel of it: a groove sinks between the pixels by as much
    /// again as its walls do across them. A slit that is narrower than a pixel is missed, but its rims are drawn anyway.
    pub fn eroded(mut self) -> Self {
        let (width, mut eroded) = (self.projector.size[0] as usize, vec![NOTHING; self.nearness.len()]);
        let rows = eroded.chunks_mut(width).skip(1).zip(self.nearness.windows(3 * width).step_by(width));
        rows.run_jobs(|(row, around)| vectorised!(erode(around, row)));
        self.nearness = eroded;
        self
    }

    /// Whether a segment lies well behind the surface in every pixel along it.
    #[inline]
    pub fn buries(&self, [start, end]: [Vector3<f32>; 2]) -> bool {
        let (Some(start), Some(end)) = (self.locate(start), self.locate(end)) else { return false };
        let steps = (end.0 - start.0).amax().ceil().max(1.0);
        let (run, rise) = ((end.0 - start.0) / steps, (end.1 - start.1) / steps);
        let nearest = start.1 + 2.0 * self.pixel + rise.abs();
        (0..(steps as u32).saturating_add(1))
            .all(|step| self.at(start.0 + run * step as f32) > nearest + rise * step as f32)
    }

    /// The depth along the view axis at which a point has some nearness.
    #[inline(always)]
    pub fn depth(&self, nearness: f32) -> f32 {
        let middle = self.projector.depth_of_middle() as f32;
        if self.projector.eye.w == 0.0 { middle - nearness } else { middle * middle / (middle + nearness) }
    }

    /// The depth at each pixel where the surface is seen.
    pub fn depths(&self) -> Vec<f32> {
        self.nearness.iter().filter(|&&nearness| nearness != NOTHING).map(|&nearness| self.depth(nearness)).collect()
    }
}

/// The middle one of three rows, but for its ends.
#[inline(always)]
fn erode(rows: &[f32], eroded: &mut [f32]) {
    let (width, count) = (eroded.len(), eroded.len().saturating_sub(2));
    let around: [&[f32]; 9] = std::array::from_fn(|k| &rows[(k / 3 * width + k % 3).min(rows.len())..][..count]);
    for (x, eroded) in eroded[1..][..count].iter_mut().enumerate() {
        let (mut least, mut most) = (f32::MAX, NOTHING);
        for own in around.map(|row| row[x]) {
            (least, most) = (if own < least { own } else { least }, if own > most { own } else { most });
        }
        *eroded = least - (most - least);
    }
}
