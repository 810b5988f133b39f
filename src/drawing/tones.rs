//! The shaded surface: one colour, times a ramp of n·l, times any map of curvature.

use std::f32::consts::PI;
use std::ops::Range;

use crate::lines::view_curvature;
use crate::look::Ramp;
use crate::model::Selection;
use crate::parallel::tabulated;
use crate::picture::{Pixel, opaque};
use crate::settings::{Map, Paint, Rgb, Shading};
use crate::shot::Shot;
use crate::simd::vectorised;
use crate::surface::Surface;
use crate::visibility::Projector;
use crate::visibility::raster::{Band, Interpolated, NOTHING, NearnessOnly, Rasteriser, TriangleIndex};

pub(crate) struct Tones<'a> {
    pub(super) surface: &'a Surface,
    pub(super) projector: Projector,
    pub(super) colour: Rgb,
    /// What takes that colour's place on some parts.
    pub(super) parts: Selection<Paint>,
    pub(super) ramp: Ramp,
    /// n·l at each vertex, or nothing if the surface is not lit.
    pub(super) lit: Vec<f32>,
    map: Map,
    /// What the map is made from, at each vertex.
    fields: Vec<Vec<f32>>,
}

/// Paints tones a band of rows at a time.
pub(crate) struct TonePainter<'a> {
    tones: &'a Tones<'a>,
    rasteriser: Rasteriser<'a>,
}

/// Working memory: a band for n·l, one for each field of a map, and one for the triangles.
pub(crate) type ToneBands = [Band; 4];

impl<'a> Tones<'a> {
    pub fn new(shot: &Shot<'a>, projector: Projector) -> Self {
        let (surface, look, sight) = (shot.surface, &shot.look, shot.sight());
        let (positions, normals, curvatures) = (surface.positions(), surface.normals(), surface.curvatures());

        let lit = |v: usize| normals[v].dot(&sight.light.from(positions[v]).normalize());
        let lit = if look.shading == Shading::None { Vec::new() } else { tabulated(positions.len(), lit) };
        let scale = |v: usize| look.criteria.feature_size * surface.feature_scale(v);
        let fields = match look.map {
            Map::None => Vec::new(),
            Map::Curvature => vec![
                tabulated(positions.len(), |v| scale(v) * curvatures[v].k1),
                tabulated(positions.len(), |v| scale(v) * curvatures[v].k2),
            ],
            Map::ViewCurvature => vec![curvature_brightness(shot)],
        };
        Self {
            surface,
            projector,
            colour: look.surface,
            parts: look.parts.surfaces.clone(),
            ramp: look.shading.ramp(),
            lit,
            map: look.map,
            fields,
        }
    }

    pub fn painter(&self) -> TonePainter<'_> {
        TonePainter { tones: self, rasteriser: Rasteriser::new(self.surface, self.projector) }
    }

    /// The paint that a triangle has in place of the surface's colour.
    pub(super) fn paint_of(&self, triangle: u32) -> Option<Paint> {
        self.parts.of(self.surface.labels().of(triangle as usize))
    }

    /// [`Self::shade`] under such a paint.
    pub(super) fn shade_in(&self, paint: Option<Paint>, lit: f32) -> Rgb {
        times(paint.and_then(Paint::rgb).unwrap_or(self.colour), self.ramp.tone(lit))
    }

    /// The surface's colour where n·l is `lit`, before any map.
    #[inline(always)]
    pub(super) fn shade(&self, lit: f32) -> Rgb {
        times(self.colour, self.ramp.tone(lit))
    }
}

/// At each vertex, a brightness that falls from 1 as view-dependent curvature rises.
pub(super) fn curvature_brightness(shot: &Shot) -> Vec<f32> {
    let (surface, eye, scale) = (shot.surface, shot.sight().eye, shot.look.criteria.feature_size);
    let brightness = |v: usize| {
        let q = view_curvature(&eye, surface.positions()[v], surface.normals()[v], &surface.curvatures()[v]);
        (1.0 + 1.5 * (scale * surface.feature_scale(v)) * q.squared.sqrt()).recip()
    };
    tabulated(surface.positions().len(), brightness)
}

impl TonePainter<'_> {
    /// Paints the surface over these rows of pixels. The first of `bands` is left with its nearness.
    pub fn paint(&self, rows: Range<u32>, bands: &mut ToneBands, pixels: &mut [Pixel]) {
        let (tones, [first, others @ .., triangles]) = (self.tones, &mut *bands);
        match tones.lit.is_empty() {
            true => self.rasteriser.draw(rows.clone(), &NearnessOnly, first),
            false => self.rasteriser.draw(rows.clone(), &Interpolated(&tones.lit), first),
        }
        for (field, band) in tones.fields.iter().zip(others) {
            self.rasteriser.draw(rows.clone(), &Interpolated(field), band);
        }
        if !tones.parts.is_empty() {
            self.rasteriser.draw(rows.clone(), &TriangleIndex, triangles);
        }
        for (row, pixels) in pixels.chunks_mut(tones.projector.size[0] as usize).enumerate() {
            let values = |band: usize| bytemuck::cast_slice::<_, f32>(bands[band].values(row));
            let (nearness, lit) = (bands[0].nearness(row), (!tones.lit.is_empty()).then(|| values(0)));
            if tones.map == Map::None && tones.parts.is_empty() {
                vectorised!(shade_row(tones, nearness, lit, pixels));
                continue;
            }
            for (x, pixel) in pixels.iter_mut().enumerate().filter(|(x, _)| nearness[*x] != NOTHING) {
                let mapped = match tones.map {
                    Map::Curvature => curvature_colour(values(1)[x], values(2)[x]),
                    Map::ViewCurvature => [values(1)[x].abs(); 3],
                    Map::None => [1.0; 3],
                };
                let paint = if tones.parts.is_empty() { None } else { tones.paint_of(bands[3].values(row)[x]) };
                *pixel = opaque(times(tones.shade_in(paint, lit.map_or(1.0, |lit| lit[x])), mapped));
            }
        }
    }
}

#[inline(always)]
fn shade_row(tones: &Tones, nearness: &[f32], lit: Option<&[f32]>, pixels: &mut [Pixel]) {
    let put = |pixel: &mut Pixel, nearness: f32, own: Pixel| {
        let [own, old] = [u32::from_le_bytes(own), u32::from_le_bytes(*pixel)];
        *pixel = if nearness == NOTHING { old } else { own }.to_le_bytes();
    };
    match lit {
        Some(lit) => {
            for ((pixel, &nearness), &lit) in pixels.iter_mut().zip(nearness).zip(lit) {
                put(pixel, nearness, opaque(tones.shade(lit)));
            }
        }
        None => {
            let flat = opaque(tones.colour);
            pixels.iter_mut().zip(nearness).for_each(|(pixel, &nearness)| put(pixel, nearness, flat));
        }
    }
}

#[inline(always)]
fn times(a: Rgb, b: Rgb) -> Rgb {
    [a[0] * b[0], a[1] * b[1], a[2] * b[2]]
}

/// Hue gives the shape, from red on a cap through green on a saddle to blue in a cup. Flat surface is white.
fn curvature_colour(k1: f32, k2: f32) -> Rgb {
    let (shape, bend) = (libm::atan2f((k1 - k2).abs() + 1e-12, k1 + k2) / PI, 8.0 * (k1 * k1 + k2 * k2).sqrt());
    let hue = [0.0, 2.0, 4.0].map(|peak| (2.0 - (4.0 * shape - peak).abs()).clamp(0.0, 1.0));
    hue.map(|hue| 1.0 + (0.9 * hue - 1.0) * bend / (1.0 + bend))
}
