//! Ridges and valleys of the picture ½ + ½ n·l (section 6 of the highlight paper).

use super::Shot;
use super::canvas::Layer;
use super::frame::{Frame, Pass};
use super::geometry::Reads;
use super::ground;
use super::ink::Palette;
use super::mesh::{self, Coat, Fragments};
use super::shaders::Shader;
use crate::Result;
use crate::gl::Uniform;
use crate::look::picture_scale;
use crate::settings::Shading;

/// The pixels between samples. A larger picture spreads the same samples, so its cost grows only with its area.
fn spacing(shot: &Shot) -> f32 {
    picture_scale(shot.size).max(1.0)
}

/// How far a pixel's result depends on others.
pub(super) fn margin(shot: &Shot) -> f32 {
    shot.look.radius * spacing(shot) + 2.0
}

pub(super) fn draw(frame: &Frame) -> Result<()> {
    let look = &frame.shot.look;
    ground::draw(frame, None)?;
    let uniforms = ground::shading_uniforms(Shading::Hemisphere, [1.0; 3]);
    let coat = Coat { reads: Reads::Normals, fragments: Fragments::Shaded, backdrop: [-1.0; 4], depth_offset: 0.0 };
    mesh::draw(frame, Pass::new(Shader::Shaded, Layer::Intensity, &uniforms), coat)?;
    // The median can fill a pixel just off the mesh.
    let around = &frame.footprint.grown(1.0);
    for palette in Palette::covering(look) {
        let channel = |highlight: bool| {
            let pen = look.pens.iter().find(|pen| pen.family.is_highlight() == highlight);
            Uniform::Vec4(pen.and_then(|pen| palette.mask(pen.paint)).unwrap_or_default())
        };
        let uniforms = [
            ("intensities", frame.texture(Layer::Intensity)?),
            ("radius", Uniform::Float(look.radius)),
            ("spacing", Uniform::Float(spacing(frame.shot))),
            ("contrast", Uniform::Float(look.contrast)),
            ("valley_channel", channel(false)),
            ("ridge_channel", channel(true)),
        ];
        palette.begin(frame)?;
        frame.canvas.layer(Layer::Work)?.clear([0.0; 4]);
        frame.screen(Pass::new(Shader::ImageExtrema, Layer::Work, &uniforms), &frame.footprint)?;
        frame.screen(Pass::new(Shader::Median, Layer::Ink, &[("source", frame.texture(Layer::Work)?)]), around)?;
        palette.lay_down(frame, around)?;
    }
    Ok(())
}
