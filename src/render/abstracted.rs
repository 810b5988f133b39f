//! Lines by abstracted shading (Lee, Markosian, Lee and Hughes 2007): ridges and valleys of the blurred diffuse picture.

use super::canvas::Layer;
use super::context::{DrawContext, Pass};
use super::image;
use super::ink::Palette;
use super::shaders::Shader;
use crate::Result;
use crate::gl::Uniform;
use crate::settings::Shading;
use crate::shot::Shot;

/// Half the width of the lines that are looked for, in pixels.
fn half_width(shot: &Shot) -> f32 {
    0.5 * shot.look.radius * image::spacing(shot)
}

/// How far a pixel's result depends on others: by the blur, a step, and the samples around that.
pub(super) fn margin(shot: &Shot) -> f32 {
    4.5 * half_width(shot) + 3.0
}

pub(super) fn draw(context: &DrawContext) -> Result<()> {
    let (look, half_width) = (&context.shot.look, half_width(context.shot));
    image::shade(context, Shading::Lambert)?;
    let around = &context.footprint.grown(2.0 * half_width + 2.0);
    context.canvas.layer(Layer::Blurred)?.clear([-1.0; 4]);
    for (from, into, along) in
        [(Layer::Intensity, Layer::Blurred, [1.0, 0.0]), (Layer::Blurred, Layer::Intensity, [0.0, 1.0])]
    {
        let uniforms = [
            ("source", context.texture(from)?),
            ("along", Uniform::Vec2(along)),
            ("deviation", Uniform::Float(0.7 * half_width)),
        ];
        context.screen(Pass::new(Shader::Blur, into, &uniforms), around)?;
    }
    for palette in Palette::covering(look) {
        let [valleys, ridges] = image::channels(look, &palette);
        let uniforms = [
            ("intensities", context.texture(Layer::Intensity)?),
            ("half_width", Uniform::Float(half_width)),
            ("contrast", Uniform::Float(look.contrast)),
            valleys,
            ridges,
        ];
        palette.begin(context)?;
        context.screen(Pass::new(Shader::Abstracted, Layer::Ink, &uniforms), around)?;
        palette.lay_down(context, around)?;
    }
    Ok(())
}
