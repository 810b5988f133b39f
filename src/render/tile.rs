//! The window of a picture that is drawn in one piece.

use nalgebra::{Matrix4, Vector2, Vector3, Vector4};

use crate::camera::{Camera, Size};

/// Projects model space onto one rectangle of a picture. Pixels count from its bottom left corner.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub size: Size,
    pub model_to_clip: Matrix4<f32>,
    /// The pixels that a unit of length spans across the view, where w = 1.
    pub magnification: f32,
}

impl Tile {
    /// `origin` is the tile's bottom left corner in the picture.
    pub fn new(camera: &Camera, picture: Size, origin: [i64; 2], size: Size) -> Self {
        let [whole, part] = [picture, size].map(|size| Vector2::from(size).cast::<f64>());
        let shift = (whole - 2.0 * Vector2::from(origin).cast::<f64>() - part).component_div(&part);
        let crop =
            Matrix4::new_nonuniform_scaling(&whole.component_div(&part).push(1.0)).append_translation(&shift.push(0.0));
        let magnification = (0.5 * whole.y / camera.half_extent(picture).y) as f32;
        Self { size, model_to_clip: (crop * camera.model_to_clip(picture)).cast(), magnification }
    }

    #[inline(always)]
    pub fn clip(&self, point: Vector3<f32>) -> Vector4<f32> {
        let [x, y, z, w] = self.model_to_clip.data.0;
        let row = |k: usize| x[k] * point.x + y[k] * point.y + z[k] * point.z + w[k];
        Vector4::new(row(0), row(1), row(2), row(3))
    }

    #[inline(always)]
    pub fn half_size(&self) -> Vector2<f32> {
        Vector2::new(self.size[0] as f32, self.size[1] as f32) * 0.5
    }

    /// From normalised device coordinates.
    #[inline(always)]
    pub fn pixel(&self, device: Vector2<f32>) -> Vector2<f32> {
        let half = self.half_size();
        Vector2::new((device.x + 1.0) * half.x, (device.y + 1.0) * half.y)
    }
}
