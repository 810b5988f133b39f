//! Lines first gather in the ink buffer, a channel for each colour, and are then laid over the surface in one step.
//! So strokes that overlap never darken each other. Black strokes on bare white paper need no such step: the darker one
//! wins, in the picture itself.

use nalgebra::{Matrix4, Vector3};

use super::canvas::Layer;
use super::context::{DrawContext, Pass, Uniforms};
use super::dirty_tiles::DirtyTiles;
use super::shaders::Shader;
use super::software;
use crate::Result;
use crate::gl::{Blend, Uniform};
use crate::look::Look;
use crate::settings::Paint;

/// The paints that the ink buffer holds at one time: up to four colours, or the inverse alone.
pub(super) struct Palette {
    paints: Vec<Paint>,
    /// Whether they go straight into the picture.
    on_white: bool,
}

impl Palette {
    /// As many as the pens need, in their order.
    pub fn covering(look: &Look) -> Vec<Self> {
        let mut paints: Vec<Paint> = Vec::new();
        for pen in &look.pens {
            if !paints.contains(&pen.paint) {
                paints.push(pen.paint);
            }
        }
        let alike = paints.chunk_by(|&a, &b| (a == Paint::Inverse) == (b == Paint::Inverse));
        alike
            .flat_map(|paints| paints.chunks(4))
            .map(|paints| Self { paints: paints.to_vec(), on_white: false })
            .collect()
    }

    /// The same, for lines that are drawn by [`Self::pass`].
    pub fn for_strokes(look: &Look) -> Vec<Self> {
        let on_white = look.surface_is_unseen()
            && look.surface == [1.0; 3]
            && look.pens.iter().all(|pen| pen.paint == Paint::BLACK);
        Self::covering(look).into_iter().map(|palette| Self { on_white, ..palette }).collect()
    }

    /// Starts with no ink.
    pub fn begin(&self, context: &DrawContext) -> Result<()> {
        if !self.on_white {
            context.canvas.layer(Layer::Ink)?.clear([0.0; 4]);
        }
        Ok(())
    }

    /// Adds ink, with a shader that includes `coverage.glsl`.
    pub fn pass<'a>(&self, shader: Shader, uniforms: &'a Uniforms<'a>) -> Pass<'a> {
        match self.on_white {
            true => Pass { blend: Blend::Min, switches: &["ON_WHITE"], ..Pass::new(shader, Layer::Picture, uniforms) },
            false => Pass { blend: Blend::Max, ..Pass::new(shader, Layer::Ink, uniforms) },
        }
    }

    /// The paint's channel, if this palette has it.
    pub fn channel(&self, paint: Paint) -> Option<usize> {
        self.paints.iter().position(|&own| own == paint)
    }

    /// 1 in that channel, and 0 in the others.
    pub fn mask(&self, paint: Paint) -> Option<[f32; 4]> {
        self.channel(paint).map(|channel| std::array::from_fn(|index| f32::from(index == channel)))
    }

    pub fn lay_down(&self, context: &DrawContext, inked: &DirtyTiles) -> Result<()> {
        if self.on_white {
            return Ok(());
        }
        if context.assisted {
            let (ink, picture) = (context.canvas.layer(Layer::Ink)?, context.canvas.layer(Layer::Picture)?);
            return software::lay_down(ink, &self.paints, inked, picture);
        }
        let mut paints = Matrix4::zeros();
        for (channel, &paint) in self.paints.iter().enumerate() {
            paints.set_column(channel, &Vector3::from(paint.source_colour()).push(1.0));
        }
        let uniforms = [("ink_buffer", context.texture(Layer::Ink)?), ("paints", Uniform::Mat4(paints))];
        context
            .screen(Pass { blend: blend(self.paints[0]), ..Pass::new(Shader::Ink, Layer::Picture, &uniforms) }, inked)
    }
}

pub(super) fn blend(paint: Paint) -> Blend {
    if paint == Paint::Inverse { Blend::Invert } else { Blend::Over }
}
