//! Lines first gather in the ink buffer, a channel for each colour, and are then laid over the ground in one step.
//! So strokes that overlap never darken each other.

use nalgebra::{Matrix4, Vector3};

use super::canvas::Layer;
use super::cells::Cells;
use super::frame::{Frame, Pass};
use super::shaders::Shader;
use crate::Result;
use crate::gl::{Blend, Uniform};
use crate::settings::Paint;

/// The paints that the ink buffer holds at one time: up to four colours, or the inverse alone.
pub(super) struct Palette(Vec<Paint>);

impl Palette {
    /// As many as these paints need, in their order.
    pub fn covering(wanted: impl IntoIterator<Item = Paint>) -> Vec<Self> {
        let mut paints: Vec<Paint> = Vec::new();
        for paint in wanted {
            if !paints.contains(&paint) {
                paints.push(paint);
            }
        }
        let alike = paints.chunk_by(|&a, &b| (a == Paint::Inverse) == (b == Paint::Inverse));
        alike.flat_map(|paints| paints.chunks(4)).map(|paints| Self(paints.to_vec())).collect()
    }

    /// The paint's channel, if this palette has it.
    pub fn channel(&self, paint: Paint) -> Option<usize> {
        self.0.iter().position(|&own| own == paint)
    }

    /// 1 in that channel, and 0 in the others.
    pub fn mask(&self, paint: Paint) -> Option<[f32; 4]> {
        self.channel(paint).map(|channel| std::array::from_fn(|index| f32::from(index == channel)))
    }

    pub fn lay_down(&self, frame: &Frame, inked: &Cells) -> Result<()> {
        let mut paints = Matrix4::zeros();
        for (channel, &paint) in self.0.iter().enumerate() {
            paints.set_column(channel, &Vector3::from(source_colour(paint)).push(1.0));
        }
        let uniforms = [("ink_buffer", frame.texture(Layer::Ink)?), ("paints", Uniform::Mat4(paints))];
        let switches = &["SECOND_PAINT", "THIRD_PAINT", "FOURTH_PAINT"][..self.0.len() - 1];
        frame.screen(
            Pass { blend: blend(self.0[0]), switches, ..Pass::new(Shader::Ink, Layer::Picture, &uniforms) },
            inked,
        )
    }
}

/// What a shader writes for a paint, to be blended with [`blend`].
pub(super) fn source_colour(paint: Paint) -> [f32; 3] {
    paint.rgb().unwrap_or([1.0; 3])
}

pub(super) fn blend(paint: Paint) -> Blend {
    if paint == Paint::Inverse { Blend::Invert } else { Blend::Over }
}
