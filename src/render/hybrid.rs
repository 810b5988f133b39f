//! Jardim and de Figueiredo's method: pack q1 and t1 in a vertex shader, then find their ridges with a 3×3 filter.

use super::canvas::Layer;
use super::context::{DrawContext, Pass};
use super::dirty_tiles::DirtyTiles;
use super::geometry::Reads;
use super::mesh_pass::{self, Coat, Fragments};
use super::shaders::Shader;
use super::{ink, surface_pass};
use crate::Result;
use crate::gl::Uniform;
use crate::look::picture_scale;
use crate::settings::{Paint, Stage};
use crate::shot::Shot;

/// The pixels from one of the filter's taps to the next. Its response is a second difference, which shrinks as a
/// picture grows unless the taps spread with it.
pub(super) fn tap_spacing(shot: &Shot) -> f32 {
    if shot.look.filter.scales { picture_scale(shot.size).max(1.0) } else { 1.0 }
}

pub(super) fn draw(context: &DrawContext) -> Result<()> {
    let filter = context.shot.look.filter;
    surface_pass::draw(context, surface_pass::Wants::Colour)?;
    // τ applies to curvature in the file's units.
    let scale = (filter.tau - context.shot.surface.placement().radius.log2()).clamp(-60.0, 60.0).exp2();
    let uniforms = [("scale", Uniform::Float(scale as f32))];
    let coat = Coat { reads: Reads::Curvatures, fragments: Fragments::Colours, backdrop: [0.0; 4], with_depth: false };
    mesh_pass::draw(context, Pass::new(Shader::HybridPack, Layer::Work, &uniforms), coat)?;
    run_filter(context)
}

pub(super) fn run_filter(context: &DrawContext) -> Result<()> {
    let (filter, pen) = (context.shot.look.filter, context.shot.look.pens.first());
    let (packed, spacing) = (context.canvas.layer(Layer::Work)?.texture(), tap_spacing(context.shot));
    let uniforms = [
        ("packed_buffer", if spacing.fract() == 0.0 { Uniform::Texture(packed) } else { Uniform::Bilinear(packed) }),
        ("tap", Uniform::Vec2(context.tile.size.map(|side| spacing / side as f32))),
        ("lambda", Uniform::Float(filter.lambda as f32)),
        // Rounding errors in a response of zero are not ink, even with no clamp.
        ("least_response", Uniform::Float(filter.clamp.max(1e-4) as f32)),
        ("stage", Uniform::Int(filter.stage as i32)),
        ("paint", Uniform::Vec3(pen.map_or([0.0; 3], |pen| pen.paint.source_colour()))),
    ];
    match (filter.stage, pen) {
        (Stage::Drawing, None) => Ok(()),
        (Stage::Drawing, Some(pen)) => {
            let switches =
                [context.shot.look.criteria.fade.then_some("FADE"), (pen.paint != Paint::BLACK).then_some("COLOURED")];
            let switches: &Vec<_> = &switches.into_iter().flatten().collect();
            let pass = Pass::new(Shader::HybridRidges, Layer::Picture, &uniforms);
            // Off the mesh q is 0, and the response cannot be positive.
            context.screen(Pass { switches, blend: ink::blend(pen.paint), ..pass }, &context.footprint)
        }
        _ => context.screen(
            Pass::new(Shader::HybridStage, Layer::Picture, &uniforms),
            &DirtyTiles::new(context.tile.size, true),
        ),
    }
}
