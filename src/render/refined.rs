//! The hybrid paper's future work: every line on the GPU, with no quantised direction and no 8-bit curvature.
//!
//! Lines are the zeros of fields that have closed forms in the curvature and its derivative. Where triangles are wide on
//! the screen, a fragment shader evaluates those at each pixel. A narrow triangle has too few fragments to hold a
//! stroke, so a geometry shader strokes its zeros. Contours, creases and rims always come that way.

use nalgebra::Vector3;

use super::context::{DrawContext, Pass};
use super::geometry::{Elements, Reads};
use super::ink::Palette;
use super::mesh_pass;
use super::shaders::Shader;
use super::strokes;
use super::surface_pass::{self, Wants};
use crate::Result;
use crate::family::Family::{self, *};
use crate::gl::{Blend, Cull, Depth, Uniform};
use crate::lines::WELL_HIDDEN;
use crate::shot::Shot;

/// There is a per-pixel pass once the median edge is this many times as long as the widest stroke is wide.
const LARGE_EDGE: f32 = 6.0;

/// That pass leaves out the triangles around a vertex if one is narrower on the screen than this many strokes.
const WIDE_TRIANGLE: f32 = 2.0;

/// Each family of `pens.glsl`, with its pen's uniform and its switch.
const PENS: [(Family, &str, &str); 6] = [
    (ApparentRidges, "apparent_pen", "APPARENT"),
    (SuggestiveContours, "suggestive_contour_pen", "SUGGESTIVE"),
    (SuggestiveHighlights, "suggestive_highlight_pen", "SUGGESTIVE"),
    (PrincipalRidges, "principal_ridge_pen", "PRINCIPAL"),
    (PrincipalValleys, "principal_valley_pen", "PRINCIPAL"),
    (Contours, "contour_pen", "CONTOURS"),
];

pub(super) fn draw(context: &DrawContext) -> Result<()> {
    let look = &context.shot.look;
    let palettes = Palette::for_strokes(look);
    let in_fragments = |family| family != Contours && PENS.iter().any(|pen| pen.0 == family);
    let per_pixel = has_large_triangles(context) && look.pens.iter().any(|pen| in_fragments(pen.family));
    // The per-pixel pass fills the depth buffer itself.
    surface_pass::draw(context, if per_pixel && palettes.len() == 1 { Wants::Colour } else { Wants::Depth })?;
    for palette in palettes {
        palette.begin(context)?;
        draw_zeros(context, &palette, per_pixel)?;
        draw_edges(context, &palette)?;
        palette.lay_down(context, &context.footprint)?;
    }
    Ok(())
}

/// A family's half width, threshold and channel, if this palette draws it.
fn pen(shot: &Shot, palette: &Palette, family: Family) -> Option<[f32; 3]> {
    let (pen, rule) = shot.look.pens.iter().zip(&shot.look.criteria.rules).find(|(pen, _)| pen.family == family)?;
    Some([0.5 * pen.pixels(shot.size), rule.threshold, palette.channel(pen.paint)? as f32])
}

/// The uniforms of the passes that draw the zeros of fields.
pub(super) fn uniforms<'a>(
    context: &DrawContext<'a>,
    palette: &Palette,
    per_pixel: bool,
) -> Result<Vec<(&'static str, Uniform<'a>)>> {
    let shot @ Shot { look, camera, surface, .. } = context.shot;
    let least_width = WIDE_TRIANGLE * stroke_width(shot) / context.tile.magnification;
    let mut uniforms = strokes::uniforms(context, strokes::SMOOTH_LEEWAY)?;
    uniforms.extend([
        ("most_gain", Uniform::Float(look.criteria.most_gain)),
        ("rightwards", Uniform::Vec3((camera.pose.rotation.inverse() * Vector3::x()).cast().into())),
        ("highest_lift", Uniform::Float(strokes::highest_lift(shot))),
        ("least_width", Uniform::Float(if per_pixel { least_width } else { 1e30 })),
        ("least_cos", Uniform::Float(if surface.hides_its_back() { WELL_HIDDEN } else { -2.0 })),
        ("two_sided", Uniform::Int(surface.two_sided().into())),
    ]);
    uniforms
        .extend(PENS.map(|(family, name, _)| (name, Uniform::Vec3(pen(shot, palette, family).unwrap_or_default()))));
    Ok(uniforms)
}

/// The switches that make a shader draw these families.
pub(super) fn switches(shot: &Shot, families: &[Family]) -> Vec<&'static str> {
    let mut switches: Vec<_> = PENS.iter().filter(|pen| families.contains(&pen.0)).map(|pen| pen.2).collect();
    switches.dedup();
    switches.extend(shot.look.criteria.from_light.then_some("FROM_LIGHT"));
    switches
}

fn draw_zeros(context: &DrawContext, palette: &Palette, per_pixel: bool) -> Result<()> {
    let (shot, uniforms) = (context.shot, uniforms(context, palette, per_pixel)?);
    let is_drawn = |&family: &Family| {
        pen(shot, palette, family).is_some() && !(family == Contours && shot.look.criteria.exact_contours)
    };
    let families: Vec<_> = PENS.iter().map(|pen| pen.0).filter(is_drawn).collect();
    let in_fragments: Vec<_> = families.iter().copied().filter(|&family| family != Contours).collect();
    if per_pixel && !in_fragments.is_empty() {
        let pass = palette.pass(Shader::RefinedPixels, &uniforms);
        draw_per_pixel(context, Pass { switches: &[&switches(shot, &in_fragments), pass.switches].concat(), ..pass })?;
    }
    if families.is_empty() {
        return Ok(());
    }
    let pass = palette.pass(Shader::RefinedFacets, &uniforms);
    let fine = (!has_large_triangles(context)).then_some("FINE_MESH");
    let pass = Pass { switches: &[&switches(shot, &families), pass.switches, fine.as_slice()].concat(), ..pass };
    let reads = if per_pixel { Reads::Widths } else { Reads::Derivatives };
    mesh_pass::search(context, pass, Elements::Triangles, reads, &families)
}

/// Draws lines in the surface's own fragments.
fn draw_per_pixel(context: &DrawContext, pass: Pass) -> Result<()> {
    // What filled the depth buffer need not have rounded as this pass does.
    context.canvas.with_depth(pass.into)?.clear_depth();
    let pass = Pass { depth: Depth::Write, blend: Blend::Replace, ..pass };
    let sides = [(1.0, Cull::Back), (-1.0, Cull::Front)];
    sides.into_iter().take(1 + usize::from(context.shot.surface.two_sided())).try_for_each(|(side, cull)| {
        let uniforms = &[pass.uniforms, &[("side", Uniform::Float(side))]].concat();
        mesh_pass::draw_faces(context, Pass { uniforms, ..pass }, Reads::Widths, cull)
    })
}

fn draw_edges(context: &DrawContext, palette: &Palette) -> Result<()> {
    let shot = context.shot;
    let kinds = [
        (Contours, Shader::ExactContours, Elements::Folds),
        (Creases, Shader::Edges, Elements::Creases),
        (Boundaries, Shader::Edges, Elements::Rims),
    ];
    for (family, shader, elements) in kinds {
        let Some([half_width, _, channel]) = pen(shot, palette, family) else { continue };
        let present = match family {
            Contours => shot.look.criteria.exact_contours,
            Creases => !shot.surface.edges().creases.is_empty(),
            _ => !shot.surface.edges().rims.is_empty(),
        };
        if present {
            let mut uniforms = strokes::uniforms(context, strokes::EDGE_LEEWAY)?;
            uniforms.push(("nib", Uniform::Vec2([half_width, channel])));
            uniforms.push(("two_sided", Uniform::Int(shot.surface.two_sided().into())));
            // The costlier test of visibility pays only on straight edges, which come with creases.
            let pass = palette.pass(shader, &uniforms);
            let long_edges = (!shot.surface.edges().creases.is_empty()).then_some("LONG_EDGES");
            let switches = &[pass.switches, long_edges.as_slice()].concat();
            mesh_pass::search(context, Pass { switches, ..pass }, elements, Reads::Positions, &[])?;
        }
    }
    Ok(())
}

/// The pixels that the widest stroke needs.
fn stroke_width(shot: &Shot) -> f32 {
    strokes::widest(shot).max(1.0)
}

fn has_large_triangles(context: &DrawContext) -> bool {
    let shot @ Shot { camera, surface, .. } = context.shot;
    // The side that faces the eye is about half a radius nearer than the centre.
    let depth = if camera.orthographic { 1.0 } else { (camera.distance() as f32 - 0.5).max(0.1) };
    surface.median_edge() * context.tile.magnification / depth > LARGE_EDGE * stroke_width(shot)
}
