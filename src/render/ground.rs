//! What lies under the lines: the background and the shaded surface.

use super::canvas::Layer;
use super::frame::{Frame, Pass};
use super::geometry::Reads;
use super::shaders::Shader;
use crate::Result;
use crate::gl::{Blend, Depth, Uniform};
use crate::look::Look;
use crate::settings::{Map, Paint, Rgb, Shading};

/// Clears the picture and draws the surface. `depth_offset` asks for a depth buffer, pushed back by so many pixels;
/// without it, a surface that looks just like the background is not drawn at all.
pub(super) fn draw(frame: &Frame, depth_offset: Option<f32>) -> Result<()> {
    let look = &frame.shot.look;
    let (shader, reads, switches): (_, _, &[_]) = match (look.map, look.shading) {
        (Map::None, Shading::None) => (Shader::Flat, Reads::Positions, &[]),
        (Map::None, _) => (Shader::Shaded, Reads::Normals, &[]),
        (Map::Curvature, _) => (Shader::Shaded, Reads::Curvatures, &["MAP_CURVATURE"]),
        (Map::ViewCurvature, _) => (Shader::Shaded, Reads::Curvatures, &["MAP_VIEW_CURVATURE"]),
    };
    let invisible = is_invisible(look);
    let needed = !invisible || depth_offset.is_some();
    clear(frame, needed)?;
    if !needed {
        return Ok(());
    }
    let uniforms = shading_uniforms(look.shading, look.surface);
    let (depth, blend) =
        (Depth::Write(depth_offset.unwrap_or(0.0)), if invisible { Blend::Keep } else { Blend::Replace });
    frame.mesh(Pass { depth, blend, switches, ..Pass::new(shader, Layer::Picture, &uniforms) }, reads)
}

/// Whether the surface looks just like the background.
pub(super) fn is_invisible(look: &Look) -> bool {
    look.map == Map::None && look.shading == Shading::None && look.background == Some(look.surface)
}

/// Fills the picture with the background.
pub(super) fn clear(frame: &Frame, depth: bool) -> Result<()> {
    let background = frame.shot.look.background.map_or([0.0; 4], |[red, green, blue]| [red, green, blue, 1.0]);
    frame.canvas.layer(Layer::Picture).map(|picture| picture.clear(background, depth))
}

/// The surface's colour, if it has just one and that is not the background's.
pub(super) fn flat_paint(look: &Look) -> Option<Paint> {
    let is_flat = look.map == Map::None && look.shading == Shading::None && !is_invisible(look);
    is_flat.then(|| {
        Paint::Solid(look.surface.iter().fold(0, |bits, channel| bits << 8 | (channel * 255.0).round() as u32))
    })
}

pub(super) fn shading_uniforms(shading: Shading, colour: Rgb) -> [(&'static str, Uniform<'static>); 5] {
    let ramp = shading.ramp();
    [
        ("ground", Uniform::Vec4([colour[0], colour[1], colour[2], 1.0])),
        ("ramp_slope", Uniform::Vec3(ramp.slope)),
        ("ramp_offset", Uniform::Vec3(ramp.offset)),
        ("ramp_floor", Uniform::Float(ramp.floor)),
        ("ramp_gamma", Uniform::Int(ramp.gamma.into())),
    ]
}
