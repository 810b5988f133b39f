//! The window of a picture that is drawn in one piece.

use nalgebra::{Matrix4, Vector2};

use crate::camera::{Camera, Size};
use crate::visibility::Projector;

/// Projects model space onto one rectangle of a picture. Pixels count from its bottom left corner.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub size: Size,
    pub model_to_clip: Matrix4<f32>,
    /// The same projection, for the CPU.
    pub projector: Projector,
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
        let projector = Projector::new(camera, picture).window(origin, size);
        let model_to_clip = (crop * camera.model_to_clip(picture)).cast();
        Self { size, model_to_clip, projector, magnification: projector.focal as f32 }
    }
}
