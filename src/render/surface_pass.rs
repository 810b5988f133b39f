//! What lies under the lines: the background and the shaded surface.

use super::canvas::Layer;
use super::context::{DrawContext, Pass};
use super::geometry::Reads;
use super::mesh_pass::{self, Coat, Fragments};
use super::shaders::Shader;
use crate::Result;
use crate::gl::Uniform;
use crate::settings::{Map, Rgb, Shading};

/// What later passes need of the surface.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wants {
    /// Only its colour. A surface that looks just like the background is then not drawn at all.
    Colour,
    /// The depth buffer too.
    Depth,
}

/// Clears the picture and draws the surface.
pub(super) fn draw(context: &DrawContext, wants: Wants) -> Result<()> {
    let look = &context.shot.look;
    let backdrop = look.background.map_or([0.0; 4], opaque);
    let (shader, reads, switches): (_, _, &[_]) = match (look.map, look.shading) {
        (Map::None, Shading::None) => (Shader::Flat, Reads::Positions, &[]),
        (Map::None, _) => (Shader::Shaded, Reads::Normals, &[]),
        (Map::Curvature, _) => (Shader::Shaded, Reads::Curvatures, &["MAP_CURVATURE"]),
        (Map::ViewCurvature, _) => (Shader::Shaded, Reads::Curvatures, &["MAP_VIEW_CURVATURE"]),
    };
    let fragments = if look.surface_is_unseen() { Fragments::Unseen } else { Fragments::Tones };
    if fragments == Fragments::Unseen && wants == Wants::Colour {
        return context.canvas.layer(Layer::Picture).map(|picture| picture.clear(backdrop));
    }
    let uniforms = shading_uniforms(look.shading, look.surface);
    let pass = Pass { switches, ..Pass::new(shader, Layer::Picture, &uniforms) };
    mesh_pass::draw(context, pass, Coat { reads, fragments, backdrop, with_depth: wants == Wants::Depth })
}

fn opaque([red, green, blue]: Rgb) -> [f32; 4] {
    [red, green, blue, 1.0]
}

pub(super) fn shading_uniforms(shading: Shading, colour: Rgb) -> [(&'static str, Uniform<'static>); 5] {
    let ramp = shading.ramp();
    [
        ("surface_colour", Uniform::Vec4(opaque(colour))),
        ("ramp_slope", Uniform::Vec3(ramp.slope)),
        ("ramp_offset", Uniform::Vec3(ramp.offset)),
        ("ramp_floor", Uniform::Float(ramp.floor)),
        ("ramp_gamma", Uniform::Int(ramp.gamma.into())),
    ]
}
