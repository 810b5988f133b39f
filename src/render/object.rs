//! Object-space lines as the hybrid paper timed them: the CPU extracts segments, and the driver strokes and hides them.

use super::context::{DrawContext, Pass};
use super::dirty_tiles::DirtyTiles;
use super::ink::Palette;
use super::shaders::Shader;
use super::strokes;
use super::surface_pass::{self, Wants};
use crate::Result;
use crate::family::Family::*;
use crate::gl::{Cull, Primitive, Range, Uniform};
use crate::lines::Lines;
use crate::look::Pen;

/// The segments in the GPU's memory at one time.
const BATCH: usize = 1 << 16;

pub(super) fn draw(context: &DrawContext, lines: &[Lines]) -> Result<()> {
    let look = &context.shot.look;
    surface_pass::draw(context, Wants::Depth)?;
    for palette in Palette::for_strokes(look) {
        palette.begin(context)?;
        for (pen, lines) in look.pens.iter().zip(lines) {
            draw_family(context, &palette, pen, lines)?;
        }
        palette.lay_down(context, &DirtyTiles::new(context.tile.size, true))?;
    }
    Ok(())
}

fn draw_family(context: &DrawContext, palette: &Palette, pen: &Pen, lines: &Lines) -> Result<()> {
    let shot = context.shot;
    let Some(channel) = palette.channel(pen.paint) else { return Ok(()) };
    let on_edges = shot.look.criteria.is_exact(pen.family);
    let mut uniforms =
        strokes::uniforms(context, if on_edges { strokes::EDGE_LEEWAY } else { strokes::SMOOTH_LEEWAY })?;
    uniforms.push(("nib", Uniform::Vec2([0.5 * pen.pixels(shot.size), channel as f32])));
    let lifted = [Contours, ApparentRidges].map(|family| pen.family == family && !on_edges);
    uniforms.push(("lift", Uniform::Vec2(lifted.map(|lifted| f32::from(lifted) * strokes::highest_lift(shot)))));
    let pass = palette.pass(Shader::Edges, &uniforms);
    let switches = [pass.switches, if pen.family == Silhouette { &["SILHOUETTE"][..] } else { &[] }].concat();
    let (vertices, buffer) = &context.resources.segments;
    lines.segments.chunks(BATCH).try_for_each(|batch| {
        let ends: Vec<_> = batch.iter().map(|segment| segment.ends.map(|end| end.position.push(end.opacity))).collect();
        buffer.stream(&ends);
        let range = Range { indices: None, primitive: Primitive::Line, span: 0..ends.len() };
        context.run(Pass { switches: &switches, ..pass }, vertices, [range], Cull::None)
    })
}
