//! Ridges and valleys of the picture ½ + ½ n·l (section 6 of the highlight paper).

use super::canvas::Layer;
use super::context::{DrawContext, Pass};
use super::geometry::Reads;
use super::ink::Palette;
use super::mesh_pass::{self, Coat, Fragments};
use super::shaders::Shader;
use super::surface_pass;
use crate::Result;
use crate::gl::Uniform;
use crate::look::{Look, picture_scale};
use crate::settings::Shading;
use crate::shot::Shot;

/// The pixels between samples. A larger picture spreads the same samples, so its cost grows only with its area.
pub(super) fn spacing(shot: &Shot) -> f32 {
    picture_scale(shot.size).max(1.0)
}

/// How far a pixel's result depends on others.
pub(super) fn margin(shot: &Shot) -> f32 {
    shot.look.radius * spacing(shot) + 2.0
}

/// Draws the surface, and its intensity under some shading in a layer of its own, which is −1 off the mesh.
pub(super) fn shade(context: &DrawContext, shading: Shading) -> Result<()> {
    surface_pass::draw(context, surface_pass::Wants::Colour)?;
    let uniforms = surface_pass::shading_uniforms(shading, [1.0; 3]);
    let fragments = Fragments::Intensities(shading.ramp());
    let coat = Coat { reads: Reads::Normals, fragments, backdrop: [-1.0; 4], with_depth: false };
    mesh_pass::draw(context, Pass::new(Shader::Shaded, Layer::Intensity, &uniforms), coat)
}

/// The ink buffer's channels for the valleys of intensity and for its ridges.
pub(super) fn channels(look: &Look, palette: &Palette) -> [(&'static str, Uniform<'static>); 2] {
    [("valley_channel", false), ("ridge_channel", true)].map(|(name, highlight)| {
        let pen = look.pens.iter().find(|pen| pen.family.is_highlight() == highlight);
        (name, Uniform::Vec4(pen.and_then(|pen| palette.mask(pen.paint)).unwrap_or_default()))
    })
}

pub(super) fn draw(context: &DrawContext) -> Result<()> {
    let look = &context.shot.look;
    shade(context, Shading::Hemisphere)?;
    // The median can fill a pixel just off the mesh.
    let around = &context.footprint.grown(1.0);
    for palette in Palette::covering(look) {
        let [valleys, ridges] = channels(look, &palette);
        let uniforms = [
            ("intensities", context.texture(Layer::Intensity)?),
            ("radius", Uniform::Float(look.radius)),
            ("spacing", Uniform::Float(spacing(context.shot))),
            ("contrast", Uniform::Float(look.contrast)),
            valleys,
            ridges,
        ];
        palette.begin(context)?;
        context.canvas.layer(Layer::Work)?.clear([0.0; 4]);
        context.screen(Pass::new(Shader::ImageExtrema, Layer::Work, &uniforms), &context.footprint)?;
        context.screen(Pass::new(Shader::Median, Layer::Ink, &[("source", context.texture(Layer::Work)?)]), around)?;
        palette.lay_down(context, around)?;
    }
    Ok(())
}
