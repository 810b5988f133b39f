//! What lies under the lines: the background and the shaded surface.

use super::canvas::Layer;
use super::frame::{Frame, Pass};
use super::geometry::Reads;
use super::mesh::{self, Coat, Fragments};
use super::shaders::Shader;
use crate::Result;
use crate::gl::Uniform;
use crate::look::Look;
use crate::settings::{Map, Rgb, Shading};

/// Clears the picture and draws the surface. `depth_offset` asks for a depth buffer, pushed back by so many pixels;
/// without it, a surface that looks just like the background is not drawn at all.
pub(super) fn draw(frame: &Frame, depth_offset: Option<f32>) -> Result<()> {
    let look = &frame.shot.look;
    let backdrop = look.background.map_or([0.0; 4], opaque);
    let mapped = |switches| (Shader::Shaded, Reads::Curvatures, switches, Fragments::Shaded);
    let (shader, reads, switches, fragments): (_, _, &[_], _) = match (look.map, look.shading) {
        _ if is_unseen(look) => (Shader::Flat, Reads::Positions, &[], Fragments::Unseen),
        (Map::None, Shading::None) => (Shader::Flat, Reads::Positions, &[], Fragments::Flat(opaque(look.surface))),
        (Map::None, shading) => (Shader::Shaded, Reads::Normals, &[], Fragments::Lit(look.surface, shading.ramp())),
        (Map::Curvature, _) => mapped(&["MAP_CURVATURE"][..]),
        (Map::ViewCurvature, _) => mapped(&["MAP_VIEW_CURVATURE"]),
    };
    if fragments == Fragments::Unseen && depth_offset.is_none() {
        return frame.canvas.layer(Layer::Picture).map(|picture| picture.clear(backdrop));
    }
    let uniforms = shading_uniforms(look.shading, look.surface);
    let pass = Pass { switches, ..Pass::new(shader, Layer::Picture, &uniforms) };
    mesh::draw(frame, pass, Coat { reads, fragments, backdrop, depth_offset: depth_offset.unwrap_or(0.0) })
}

/// Whether the surface looks just like the background.
pub(super) fn is_unseen(look: &Look) -> bool {
    look.map == Map::None && look.shading == Shading::None && look.background == Some(look.surface)
}

fn opaque([red, green, blue]: Rgb) -> [f32; 4] {
    [red, green, blue, 1.0]
}

pub(super) fn shading_uniforms(shading: Shading, colour: Rgb) -> [(&'static str, Uniform<'static>); 5] {
    let ramp = shading.ramp();
    [
        ("ground", Uniform::Vec4(opaque(colour))),
        ("ramp_slope", Uniform::Vec3(ramp.slope)),
        ("ramp_offset", Uniform::Vec3(ramp.offset)),
        ("ramp_floor", Uniform::Float(ramp.floor)),
        ("ramp_gamma", Uniform::Int(ramp.gamma.into())),
    ]
}
