//! Lines first gather in the ink buffer, a channel for each colour, and are then laid over the ground in one step.
//! So strokes that overlap never darken each other.

use nalgebra::{Matrix4, Vector3};

use super::canvas::Layer;
use super::cells::Cells;
use super::frame::{Frame, Pass};
use super::shaders::Shader;
use crate::Result;
use crate::gl::{Blend, Uniform};
use crate::look::Pen;
use crate::settings::Paint;

/// The paints that the ink buffer holds at one time: up to four colours, or the inverse alone.
pub(super) struct Palette(Vec<Paint>);

impl Palette {
    /// As many as the pens need, in their order.
    pub fn covering(pens: &[Pen]) -> Vec<Self> {
        let mut paints: Vec<Paint> = Vec::new();
        for pen in pens {
            if !paints.contains(&pen.paint) {
                paints.push(pen.paint);
            }
        }
        let alike = paints.chunk_by(|&a, &b| (a == Paint::Inverse) == (b == Paint::Inverse));
        alike.flat_map(|paints| paints.chunks(4)).map(|paints| Self(paints.to_vec())).collect()
    }

    /// 1 in the channel of the pen's paint, if this palette has it.
    pub fn channel(&self, pen: &Pen) -> Option<[f32; 4]> {
        let channel = self.0.iter().position(|&paint| paint == pen.paint)?;
        Some(std::array::from_fn(|index| f32::from(index == channel)))
    }

    pub fn lay_down(&self, frame: &Frame, inked: &Cells) -> Result<()> {
        let mut paints = Matrix4::zeros();
        for (channel, &paint) in self.0.iter().enumerate() {
            paints.set_column(channel, &Vector3::from(source_colour(paint)).push(1.0));
        }
        let uniforms = [("ink_buffer", frame.texture(Layer::Ink)?), ("paints", Uniform::Mat4(paints))];
        let shader = *[Shader::Ink, Shader::TwoInks].get(self.0.len() - 1).unwrap_or(&Shader::FourInks);
        frame.screen(Pass { blend: blend(self.0[0]), ..Pass::new(shader, Layer::Picture, &uniforms) }, inked)
    }
}

/// What a shader writes for a paint, to be blended with [`blend`].
pub(super) fn source_colour(paint: Paint) -> [f32; 3] {
    paint.rgb().unwrap_or([1.0; 3])
}

pub(super) fn blend(paint: Paint) -> Blend {
    if paint == Paint::Inverse { Blend::Invert } else { Blend::Over }
}
