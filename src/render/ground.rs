//! What lies under the lines: the background and the shaded surface.

use super::canvas::Layer;
use super::frame::{Frame, Pass};
use super::geometry::Reads;
use super::shaders::Shader;
use crate::Result;
use crate::gl::{Blend, Depth, Uniform};
use crate::settings::{Map, Rgb, Shading};

/// Clears the picture and draws the surface. `depth_offset` asks for a depth buffer, pushed back by so many pixels;
/// without it, a surface that looks just like the background is not drawn at all.
pub(super) fn draw(frame: &Frame, depth_offset: Option<f32>) -> Result<()> {
    let look = &frame.shot.look;
    let (shader, reads) = match (look.map, look.shading) {
        (Map::None, Shading::None) => (Shader::Flat, Reads::Positions),
        (Map::None, _) => (Shader::Shaded, Reads::Normals),
        (Map::Curvature, _) => (Shader::CurvatureMap, Reads::Curvatures),
        (Map::ViewCurvature, _) => (Shader::ViewCurvatureMap, Reads::Curvatures),
    };
    let invisible = shader == Shader::Flat && look.background == Some(look.surface);
    let needed = !invisible || depth_offset.is_some();
    let background = look.background.map_or([0.0; 4], |[red, green, blue]| [red, green, blue, 1.0]);
    frame.canvas.layer(Layer::Picture)?.clear(background, needed);
    if !needed {
        return Ok(());
    }
    let uniforms = shading_uniforms(look.shading, look.surface);
    let (depth, blend) =
        (Depth::Write(depth_offset.unwrap_or(0.0)), if invisible { Blend::Keep } else { Blend::Replace });
    frame.mesh(Pass { depth, blend, ..Pass::new(shader, Layer::Picture, &uniforms) }, reads)
}

pub(super) fn shading_uniforms(shading: Shading, colour: Rgb) -> [(&'static str, Uniform<'static>); 5] {
    let ramp = shading.ramp();
    [
        ("surface_colour", Uniform::Vec3(colour)),
        ("ramp_slope", Uniform::Vec3(ramp.slope)),
        ("ramp_offset", Uniform::Vec3(ramp.offset)),
        ("ramp_floor", Uniform::Float(ramp.floor)),
        ("ramp_gamma", Uniform::Int(ramp.gamma.into())),
    ]
}
