//! The camera that a map was taken with. It stands at the origin and looks down −z, with y up.

use nalgebra::{Matrix4, Vector2, Vector3};

use crate::camera::{Camera, RTSC_DIAGONAL};
use crate::mesh::Placement;
use crate::settings::{Framing, Projection, xf};
use crate::{Error, FieldError, Result};

/// A camera's intrinsics, as OpenCV and [`batch::Calibration`](crate::batch::Calibration) have them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intrinsics {
    /// K, row by row, in pixels. The centre of the top left pixel is at (0, 0).
    pub matrix: [[f64; 3]; 3],
    /// Under a perspective, a point's pixel is K (x/z, y/z, 1). Under the other, it is K (x, y, 1).
    pub projection: Projection,
}

impl Intrinsics {
    /// The view of a camera with square pixels that stands as a map's does.
    pub(crate) fn framing(self, size: [usize; 2], placement: Placement) -> Result<Framing> {
        Ok(Lens::new(self, size)?.framing(size, placement))
    }
}

/// Pixels are counted from the centre of the bottom left one.
///
/// A surface is described by its *height* towards the camera, in a measure whose slope across the picture is that of
/// the surface: −f z for a parallel projection, and −f ln z for a perspective.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub focal: f64,
    pub centre: Vector2<f64>,
    pub is_parallel: bool,
}

fn middle(size: [usize; 2]) -> Vector2<f64> {
    Vector2::from(size.map(|side| (side - 1) as f64 / 2.0))
}

impl Lens {
    pub fn centred(focal: f64, is_parallel: bool, size: [usize; 2]) -> Self {
        Self { focal, centre: middle(size), is_parallel }
    }

    /// Pixels are taken to be square, so that the drawing lies on them.
    pub fn new(intrinsics: Intrinsics, size: [usize; 2]) -> Result<Self> {
        let [[fx, skew, cx], [shear, fy, cy], last] = intrinsics.matrix;
        let (focal, is_parallel) = ((fx + fy) / 2.0, intrinsics.projection == Projection::Orthographic);
        let lens = Self { focal, centre: Vector2::new(cx, (size[1] - 1) as f64 - cy), is_parallel };
        let is_sound = (1e-12..1e12).contains(&focal)
            && [fx - fy, skew].iter().all(|slant| slant.abs() < 0.15 * focal)
            && (shear, last) == (0.0, [0.0, 0.0, 1.0])
            && lens.centre.iter().all(|coordinate| coordinate.abs() < 1e9)
            && (is_parallel || ((1.0..=150.0).contains(&lens.vertical_fov(size)) && lens.shift(size).amax() <= 10.0));
        if is_sound { Ok(lens) } else { Err(Error::Field(FieldError::BadIntrinsics)) }
    }

    fn vertical_fov(&self, size: [usize; 2]) -> f64 {
        2.0 * libm::atan(size[1] as f64 / 2.0 / self.focal).to_degrees()
    }

    /// From the view axis to the middle of the picture, at unit distance or in the file's units.
    fn shift(&self, size: [usize; 2]) -> Vector2<f64> {
        (middle(size) - self.centre) / self.focal
    }

    /// The step along the line of sight through a pixel that goes one unit deeper.
    #[inline]
    pub fn ray(&self, pixel: Vector2<f32>) -> Vector3<f32> {
        if self.is_parallel { -Vector3::z() } else { ((pixel - self.centre.cast()) / self.focal as f32).push(-1.0) }
    }

    /// The gain in height from one depth to another that is near it.
    #[inline]
    pub fn rise(&self, from: f32, to: f32) -> f32 {
        self.focal as f32 * (from - to) * if self.is_parallel { 1.0 } else { 2.0 / (from + to) }
    }

    /// The height of a depth, above that of `datum`.
    pub fn height(&self, depth: f32, datum: f32) -> f32 {
        self.focal as f32 * if self.is_parallel { datum - depth } else { libm::logf(datum / depth) }
    }

    /// The point at a pixel and a height, and the side of a pixel there.
    pub fn point(&self, pixel: Vector2<f32>, height: f32, datum: f32) -> (Vector3<f64>, f64) {
        let (across, height) = ((pixel.cast() - self.centre) / self.focal, f64::from(height) / self.focal);
        if self.is_parallel {
            return (across.push(height - f64::from(datum)), self.focal.recip());
        }
        let depth = f64::from(datum) * libm::exp(-height.clamp(-30.0, 30.0));
        (across.push(-1.0) * depth, depth / self.focal)
    }

    /// The view that lies on the map, pixel for pixel.
    pub fn framing(&self, size: [usize; 2], placement: Placement) -> Framing {
        let (shift, framing) = (self.shift(size), Framing { size: size.map(|side| side as u32), ..Framing::default() });
        if self.is_parallel {
            // The scale goes by the distance of the model's centre.
            let distance = libm::hypot(size[0] as f64, size[1] as f64) / self.focal / RTSC_DIAGONAL;
            let camera = xf::from_matrix(&Matrix4::new_translation(&-shift.push(placement.centre.z + distance)));
            return Framing { camera: Some(camera), projection: Projection::Orthographic, ..framing };
        }
        let aimed = Camera { shift, ..Camera::new(Default::default(), RTSC_DIAGONAL, false) }.unshifted();
        let (camera, vertical_fov) = (xf::from_matrix(&aimed.pose.to_homogeneous()), self.vertical_fov(size));
        Framing { camera: Some(camera), vertical_fov: Some(vertical_fov), lens_shift: shift.into(), ..framing }
    }
}
