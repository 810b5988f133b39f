//! Jardim and de Figueiredo's method: pack q1 and t1 in a vertex shader, then find their ridges with a 3×3 filter.

use super::canvas::Layer;
use super::cells::Cells;
use super::frame::{Frame, Pass};
use super::geometry::Reads;
use super::mesh::{self, Coat, Fragments};
use super::shaders::Shader;
use super::{ground, ink};
use crate::Result;
use crate::gl::Uniform;
use crate::settings::{Paint, Stage};

pub(super) fn draw(frame: &Frame) -> Result<()> {
    let filter = frame.shot.look.filter;
    ground::draw(frame, None)?;
    // τ applies to curvature in the file's units.
    let scale = (filter.tau - frame.shot.surface.placement().radius.log2()).clamp(-60.0, 60.0).exp2();
    let uniforms = [("scale", Uniform::Float(scale as f32))];
    let coat = Coat { reads: Reads::Curvatures, fragments: Fragments::Captured, backdrop: [0.0; 4], depth_offset: 0.0 };
    mesh::draw(frame, Pass::new(Shader::HybridPack, Layer::Work, &uniforms), coat)?;
    run_filter(frame)
}

pub(super) fn run_filter(frame: &Frame) -> Result<()> {
    let (filter, pen) = (frame.shot.look.filter, frame.shot.look.pens.first());
    let uniforms = [
        ("packed_buffer", frame.texture(Layer::Work)?),
        ("lambda", Uniform::Float(filter.lambda as f32)),
        // Rounding errors in a response of zero are not ink, even with no clamp.
        ("least_response", Uniform::Float(filter.clamp.max(1e-4) as f32)),
        ("stage", Uniform::Int(filter.stage as i32)),
        ("paint", Uniform::Vec3(pen.map_or([0.0; 3], |pen| ink::source_colour(pen.paint)))),
    ];
    match (filter.stage, pen) {
        (Stage::Drawing, None) => Ok(()),
        (Stage::Drawing, Some(pen)) => {
            let switches =
                [frame.shot.look.criteria.fade.then_some("FADE"), (pen.paint != Paint::BLACK).then_some("COLOURED")];
            let switches: &Vec<_> = &switches.into_iter().flatten().collect();
            let pass = Pass::new(Shader::HybridRidges, Layer::Picture, &uniforms);
            // Off the mesh q is 0, and the response cannot be positive.
            frame.screen(Pass { switches, blend: ink::blend(pen.paint), ..pass }, &frame.footprint)
        }
        _ => {
            frame.screen(Pass::new(Shader::HybridStage, Layer::Picture, &uniforms), &Cells::new(frame.tile.size, true))
        }
    }
}
