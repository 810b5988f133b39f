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

/// A box of pixels on a tile, from the first to the last, and a depth from 0 to 1.
pub(super) struct Bounds {
    pub low: [u32; 2],
    pub high: [u32; 2],
    pub nearest: f32,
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

    /// What a ball may cover, with a margin in pixels. `None` if it lies off the tile.
    #[inline(always)]
    pub fn around(&self, centre: Vector3<f32>, radius: f32, margin: f32) -> Option<Bounds> {
        let (clip, [x, y, z, _]) = (self.clip(centre), self.model_to_clip.data.0);
        let slope = |row: usize| Vector3::new(x[row], y[row], z[row]);
        let last = [self.size[0] - 1, self.size[1] - 1];
        let (beyond_near_plane, reach) = (clip.z + clip.w, radius * (slope(2) + slope(3)).norm());
        if beyond_near_plane <= 1.01 * reach {
            return (beyond_near_plane >= -reach).then_some(Bounds { low: [0, 0], high: last, nearest: 0.0 });
        }
        // A step d moves a device coordinate c by (its row − c · w's row) · d, over the new w.
        let (over_w, scale) = (clip.w.recip(), radius / (clip.w - radius * slope(3).norm()));
        let ends = |axis: usize| {
            let device = clip[axis] * over_w;
            let spread = scale * (slope(axis) - slope(3) * device).norm();
            (device - spread, device + spread)
        };
        let ((left, right), (bottom, top), (front, _)) = (ends(0), ends(1), ends(2));
        let (low, high) = (self.pixel(Vector2::new(left, bottom)), self.pixel(Vector2::new(right, top)));
        let (low, high) = ([(low.x - margin) as u32, (low.y - margin) as u32], [high.x + margin, high.y + margin]);
        (high[0] >= 0.0 && high[1] >= 0.0 && low[0] <= last[0] && low[1] <= last[1]).then(|| Bounds {
            low,
            high: [last[0].min(high[0] as u32), last[1].min(high[1] as u32)],
            nearest: 0.5 + 0.5 * front,
        })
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
