//! From model space to pixels, and back.

use nalgebra::{Matrix3, Vector2, Vector3};

use crate::camera::{Camera, Size};

/// A camera in the convention of pictures: x to the right, y down and z ahead.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub rotation: Matrix3<f64>,
    pub shift: Vector3<f64>,
    /// Pixels for each unit of the eye's frame: at unit depth, or at any if orthographic.
    pub focal: f64,
    pub size: Vector2<f64>,
    orthographic: bool,
    /// The depth of the near plane.
    pub near: f64,
    /// The depth at which nearness is 0.
    middle: f64,
}

impl Screen {
    pub fn new(camera: &Camera, size: Size) -> Self {
        let flip = Matrix3::from_diagonal(&Vector3::new(1.0, -1.0, -1.0));
        Self {
            rotation: flip * camera.pose.rotation.to_rotation_matrix(),
            shift: flip * camera.pose.translation.vector,
            focal: 0.5 * f64::from(size[0]) / camera.half_extent(size).x,
            size: Vector2::from(size).cast(),
            orthographic: camera.orthographic,
            near: camera.depth_range()[0],
            middle: if camera.orthographic { camera.distance() } else { camera.distance().max(1.0) },
        }
    }

    /// A point of model space in the eye's frame.
    #[inline(always)]
    pub fn in_eye_frame(&self, point: Vector3<f32>) -> Vector3<f64> {
        self.rotation * point.cast() + self.shift
    }

    /// From the eye's frame to pixels and nearness. Nearness is linear across the picture of a plane, and close to
    /// the distance in front of the model's centre, so single precision holds it well however far the eye is.
    #[inline(always)]
    pub fn project(&self, point: Vector3<f64>) -> Vector3<f64> {
        let (shrink, nearness) = match self.orthographic {
            true => (1.0, self.middle - point.z),
            false => (point.z.recip(), self.middle * (self.middle - point.z) / point.z),
        };
        (point.xy() * (self.focal * shrink) + self.size / 2.0).push(nearness)
    }

    /// From pixels and nearness to the eye's frame.
    pub fn unproject(&self, point: Vector3<f64>) -> Vector3<f64> {
        let depth =
            if self.orthographic { self.middle - point.z } else { self.middle.powi(2) / (self.middle + point.z) };
        ((point.xy() - self.size / 2.0) / self.pixels_per_unit(depth)).push(depth)
    }

    /// From the eye's frame to model space.
    pub fn in_model_space(&self, point: Vector3<f64>) -> Vector3<f32> {
        self.rotation.tr_mul(&(point - self.shift)).cast()
    }

    pub fn pixels_per_unit(&self, depth: f64) -> f64 {
        if self.orthographic { self.focal } else { self.focal / depth }
    }
}
