//! Depth, normal and height maps: a surface as one picture shows it.

mod integrate;
mod lens;
mod normals;
mod pixels;
mod sensor;
mod sheet;
mod tiling;

use std::sync::Arc;

use nalgebra::{Vector2, Vector3};

use super::samples::{Sample, Samples, require_size};
use super::{FieldReport, Surfaces};
use crate::mesh::Origin;
use crate::settings::{Axis, Framing, NormalY, Preparation, Reading};
use crate::{Error, FieldError, Result, limits};
pub use lens::Intrinsics;
use lens::Lens;
use pixels::Pixels;
use sheet::Sheet;
use tiling::Rims;

/// Normals with less noise than this were rendered, and smoothed then. Eight bits alone give 0.0023.
const RENDERED_NOISE: f32 = 0.004;

/// Such normals are only blurred past the pixels, by this much of the setting `denoise`.
const RENDERED_DENOISE: f64 = 2.5;

/// The focal length of depths with no intrinsics, in longer sides of the picture: that of most depth cameras.
const USUAL_FOCAL_LENGTH: f64 = 0.9;

/// The range of a height map's heights, over its longer side, unless it is given.
const USUAL_RELIEF: f64 = 0.1;

/// Renderers give the background a depth of at least this.
const FAR: f32 = 1e9;

/// A picture of depths, normals or heights. Rows run from the top, and a size is a width and a height. A clone shares
/// the pixels.
///
/// The surface of depths or normals lies in the camera's frame, with x to the right, y up and z towards the camera.
/// [`Settings::for_model`](crate::Settings::for_model) gives the view that lies on the map, pixel for pixel.
///
/// ```
/// use drypoint::{Model, Settings, Shot, SurfaceMap};
///
/// let is_near = |pixel: usize| (20..40).contains(&(pixel % 64)) && (10..30).contains(&(pixel / 64));
/// let depths: Vec<f32> = (0..64 * 48).map(|pixel| if is_near(pixel) { 1.0 } else { 2.0 }).collect();
/// let model = Model::new(SurfaceMap::depth([64, 48], &depths)?, &Settings::default().preparation)?;
/// let picture = Shot::new(&model, &Settings::default().for_model(&model, &[])?)?.picture()?;
/// assert_eq!(picture.size(), [64, 48]);
/// # Ok::<(), drypoint::Error>(())
/// ```
#[derive(Clone)]
pub struct SurfaceMap {
    size: [usize; 2],
    /// What `values` are.
    reading: Reading,
    values: Option<Arc<Samples>>,
    normals: Option<Arc<Samples>>,
    mask: Option<Arc<Vec<bool>>>,
    lens: Option<Lens>,
}

impl SurfaceMap {
    /// From distances along the view axis. A pixel is missing where it is 0, not finite, 10⁹ or more, or the greatest
    /// `u8` or `u16`.
    pub fn depth<T: Sample>(size: [usize; 2], depths: &[T]) -> Result<Self> {
        Self::of_samples(size, Samples::of(depths), Reading::Depth)
    }

    /// From inverse depths of any scale and offset, as networks give them: greater where the surface is nearer.
    pub fn disparity<T: Sample>(size: [usize; 2], disparities: &[T]) -> Result<Self> {
        Self::of_samples(size, Samples::of(disparities), Reading::Disparity)
    }

    /// From heights, which are scaled by the setting `relief`. The surface has x to the right, y towards the top row
    /// and z up, in pixels.
    pub fn height<T: Sample>(size: [usize; 2], heights: &[T]) -> Result<Self> {
        Self::of_samples(size, Samples::of(heights), Reading::Height)
    }

    /// From normals in the camera's frame, three numbers to a pixel: the components, or the colours (n + 1) / 2.
    /// A pixel is missing where that is far from a unit vector.
    pub fn normals<T: Sample>(size: [usize; 2], normals: &[T]) -> Result<Self> {
        Self::of_samples(size, Samples::of(normals), Reading::Normals)
    }

    pub(crate) fn of_samples(size: [usize; 2], samples: Samples, reading: Reading) -> Result<Self> {
        require_size(&size, limits::MAP_PIXELS)?;
        let map = Self { size, reading, values: None, normals: None, mask: None, lens: None };
        if reading == Reading::Normals {
            return map.with_normal_samples(samples);
        }
        samples.require_shape(&[size[1], size[0]])?;
        Ok(Self { values: Some(samples.into()), ..map })
    }

    /// The same depths or heights, with normals that are not taken from their differences.
    pub fn with_normals<T: Sample>(self, normals: &[T]) -> Result<Self> {
        self.with_normal_samples(Samples::of(normals))
    }

    pub(crate) fn with_normal_samples(self, normals: Samples) -> Result<Self> {
        normals.require_shape(&[self.size[1], self.size[0], 3])?;
        Ok(Self { normals: Some(normals.into()), ..self })
    }

    /// The same map, only where a mask is true.
    pub fn with_mask(self, mask: &[bool]) -> Result<Self> {
        if mask.len() != self.size[0] * self.size[1] {
            return Err(Error::Field(FieldError::WrongCount {
                shape: vec![self.size[1], self.size[0]],
                values: mask.len(),
            }));
        }
        let both =
            mask.iter().enumerate().map(|(pixel, &is_in)| is_in && self.mask.as_ref().is_none_or(|own| own[pixel]));
        Ok(Self { mask: Some(Arc::new(both.collect())), ..self })
    }

    /// The same map, taken with this camera. With none, depths have a lens of about 58°, and normals a parallel one.
    pub fn with_intrinsics(self, intrinsics: Intrinsics) -> Result<Self> {
        Ok(Self { lens: Some(Lens::new(intrinsics, self.size)?), ..self })
    }

    pub(crate) fn surfaces(&self, preparation: &Preparation) -> Result<Surfaces> {
        let (size, is_height) = (self.size, self.reading == Reading::Height);
        let longer = size[0].max(size[1]) as f64;
        crate::memory::require(40 * (size[0] * size[1]) as u64, "reading the map")?;
        let assumed_focal_length =
            (self.lens.is_none() && self.values.is_some() && !is_height).then(|| (USUAL_FOCAL_LENGTH * longer).round());
        let lens = match (self.lens.filter(|_| !is_height), assumed_focal_length) {
            (Some(lens), _) => lens,
            (None, Some(focal)) => Lens::centred(focal, false, size),
            (None, None) => Lens::centred(1.0, true, size),
        };
        let relief = is_height.then(|| preparation.relief.unwrap_or(USUAL_RELIEF));
        let mut pixels = Pixels { size, lens, depths: None, normals: None, noise: 0.0, has_jumps: !is_height };
        if let Some(values) = &self.values {
            let (mut depths, quantum) = self.depths(values, relief.map(|relief| (relief * longer) as f32));
            pixels.noise = sensor::noise(lens, &depths, quantum);
            if pixels.has_jumps {
                sensor::ground_flying_pixels(&pixels, &mut depths);
            }
            if pixels.has_jumps && pixels.noise > sensor::NOISY && !preparation.as_is {
                sensor::mend(&pixels, &mut depths);
                self.apply_mask(&mut depths, f32::NAN);
            }
            pixels.depths = Some(depths);
        }
        let mut normal_y = None;
        if let Some(samples) = &self.normals {
            let mut normals = normals::decode(samples)?;
            self.turn_over(&mut normals, Vector3::zeros());
            let y = *normal_y.insert(preparation.normal_y.unwrap_or_else(|| normals::y_direction(&normals, size[0])));
            normals.iter_mut().filter(|_| y == NormalY::Down).for_each(|normal| normal.y = -normal.y);
            pixels.normals = Some(normals);
        }

        let step = pixels.step(f64::from(1 << preparation.subdivide.unwrap_or(0)));
        let is_rendered = pixels.normals.as_ref().is_some_and(|own| normals::noise(own) < RENDERED_NOISE);
        let denoise = is_rendered.then_some(RENDERED_DENOISE);
        let needed = needed_blur(&pixels, is_rendered, step as f64).min(longer / 80.0);
        let blur = preparation.blur.unwrap_or(if preparation.as_is { 0.0 } else { needed });
        let roughness = if pixels.noise > sensor::NOISY { needed as f32 } else { 0.0 };
        let mut sheet = Sheet::new(&pixels, step, 4.0 + 2.0 * roughness, blur as f32);
        if pixels.depths.is_none() {
            sheet.set(integrate::heights(&sheet), |sample, height| sample.height = height);
        }
        drop(pixels);
        // The picture's edge is no line of the scene, so the surface runs on out of sight.
        let margin = if is_height { 0.0 } else { 3.0 + longer as f32 / 200.0 };
        let frame = [Vector2::repeat(-margin), Vector2::from(size.map(|side| (side - 1) as f32 + margin))];
        let quads =
            tiling::quads(&sheet, &Rims { blur: roughness.max(3.0), leeway: (roughness / 2.0).max(0.7), frame });
        if quads.corners.is_empty() {
            return Err(Error::Field(FieldError::EmptyMap));
        }
        let triangles = quads.triangles();
        let mut patch = quads.into_patch("map".into(), triangles, &[])?;
        patch.supplied.has_derivative = false;
        let framing = match is_height {
            true => Framing { elevation: 35.0, ..Framing::default() },
            false => lens.framing(size, patch.mesh.placement),
        };
        let conventions = &mut patch.mesh.conventions;
        (conventions.up, conventions.origin) =
            if is_height { (Axis::Z, Origin::Field) } else { (Axis::Y, Origin::View) };
        let report = FieldReport::Map { size, blur, normal_y, assumed_focal_length, relief };
        Ok(Surfaces { patches: vec![patch], are_nested: false, denoise, report, framing })
    }

    /// Puts the bottom row first, and `missing` wherever the mask is false.
    fn turn_over<T: Copy>(&self, pixels: &mut [T], missing: T) {
        pixels.reverse();
        pixels.chunks_mut(self.size[0]).for_each(<[T]>::reverse);
        self.apply_mask(pixels, missing);
    }

    /// For pixels with the bottom row first.
    fn apply_mask<T: Copy>(&self, pixels: &mut [T], missing: T) {
        let rows = self.mask.iter().flat_map(|mask| mask.rchunks(self.size[0]));
        for (mask, row) in rows.zip(pixels.chunks_mut(self.size[0])) {
            row.iter_mut().zip(mask).filter(|(_, is_in)| !**is_in).for_each(|(pixel, _)| *pixel = missing);
        }
    }

    /// Depths from the bottom row, and the step that they come in. A height is a negative depth, and `relief` the range
    /// of the heights.
    fn depths(&self, samples: &Samples, relief: Option<f32>) -> (Vec<f32>, f32) {
        let mut values = samples.to_vec();
        self.turn_over(&mut values, f32::NAN);
        let is_depth = self.reading == Reading::Depth;
        // Terrain marks its voids with −32768 or less.
        let (least, most) = if is_depth { (-FAR, samples.white().unwrap_or(FAR)) } else { (-32767.0, FAR) };
        let is_known = |value: f32| least < value && value < most && (value != 0.0 || !is_depth);
        let (mut low, mut high, mut is_whole) = (f32::MAX, f32::MIN, true);
        for value in values.iter().copied().filter(|&value| is_known(value)) {
            (low, high, is_whole) = (low.min(value), high.max(value), is_whole && (value as i32) as f32 == value);
        }
        let range = (high - low).max(f32::MIN_POSITIVE);
        let depth = |value: f32| match (self.reading, relief) {
            (_, Some(relief)) => (low - value) / range * relief,
            // The farthest pixel is three times as far as the nearest.
            (Reading::Disparity, _) => 1.0 / ((value - low) / range + 0.5),
            // OpenGL's z is negative ahead.
            _ if high < 0.0 => -value,
            _ if value < 0.0 => f32::NAN,
            _ => value,
        };
        values.iter_mut().for_each(|value| *value = if is_known(*value) { depth(*value) } else { f32::NAN });
        let middle = (low + high) / 2.0;
        // Two or three whole values are flat steps, and no rounded slope.
        (values, if is_whole && range > 8.0 { (depth(middle + 1.0) - depth(middle)).abs() } else { 0.0 })
    }
}

/// In pixels, for samples that are `step` apart.
fn needed_blur(pixels: &Pixels, has_rendered_normals: bool, step: f64) -> f64 {
    let beyond = |wanted: f64, anyway: f64| (wanted * wanted - anyway * anyway).max(0.0).sqrt();
    if pixels.normals.is_some() {
        // Measured normals are left to denoising. Rendered ones get less of that, and have the steps of eight bits.
        return if has_rendered_normals { beyond(1.8, step) } else { 0.0 };
    }
    // Noise of this deviation, once it is blurred, bends the surface by a five-hundredth of a radian in a pixel.
    let calming = libm::cbrt(250.0 * f64::from(pixels.noise));
    // Sampling and denoising see to the slight noise of a rendering.
    beyond(calming, if pixels.noise > sensor::NOISY { 0.0 } else { 2.0 * step })
}
