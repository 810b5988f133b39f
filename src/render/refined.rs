//! The hybrid paper's future work: every line on the GPU, with no quantised direction and no 8-bit curvature.
//!
//! Lines are the zeros of fields that have closed forms in the curvature and its derivative. Where triangles are large,
//! a fragment shader evaluates those at each pixel. Where they are about as small as a stroke is wide, that would
//! alias, so a geometry shader strokes each triangle's zeros. Contours, creases and rims always come that way.

use nalgebra::Vector3;

use super::canvas::Layer;
use super::frame::{Frame, Pass, Uniforms};
use super::geometry::{Outline, Reads};
use super::ink::Palette;
use super::shaders::Shader;
use super::{Shot, ground, strokes};
use crate::Result;
use crate::family::Family::{self, *};
use crate::gl::{Blend, Cull, Depth, Uniform};
use crate::lines::WELL_HIDDEN;
use crate::surface::Patch;

/// Curvature is evaluated at each pixel once the median edge is this many times as long as the widest stroke is wide.
const LARGE_EDGE: f32 = 6.0;

/// Each family of `pens.glsl`, with its pen's uniform and its switch.
const PENS: [(Family, &str, &str); 6] = [
    (ApparentRidges, "apparent_pen", "APPARENT"),
    (SuggestiveContours, "suggestive_contour_pen", "SUGGESTIVE"),
    (SuggestiveHighlights, "suggestive_highlight_pen", "SUGGESTIVE"),
    (PrincipalRidges, "principal_ridge_pen", "PRINCIPAL"),
    (PrincipalValleys, "principal_valley_pen", "PRINCIPAL"),
    (Contours, "contour_pen", "CONTOURS"),
];

/// How far strokes reach beyond the mesh.
pub(super) fn margin(shot: &Shot) -> f32 {
    0.5 * strokes::widest(shot) + 0.5
}

pub(super) fn draw(frame: &Frame) -> Result<()> {
    let look = &frame.shot.look;
    // A surface of one colour is just one more paint, which spares it a pass of its own. It must lie
    // beneath the lines, so it cannot share its channel with any but the lowest.
    let above_lowest = || look.pens.iter().map(|pen| pen.paint).skip_while(|&paint| paint == look.pens[0].paint);
    let flat = ground::flat_paint(look).filter(|&flat| above_lowest().all(|paint| paint != flat));
    if flat.is_some() { ground::clear(frame, false) } else { ground::draw(frame, None) }?;
    for palette in Palette::covering(flat.into_iter().chain(look.pens.iter().map(|pen| pen.paint))) {
        frame.canvas.layer(Layer::Ink)?.clear([0.0; 4], true);
        draw_lines(frame, &palette, flat.and_then(|paint| palette.mask(paint)))?;
        palette.lay_down(frame, &frame.footprint().grown(margin(frame.shot)))?;
    }
    Ok(())
}

/// `ground` is what the bare surface leaves in the ink buffer.
fn draw_lines(frame: &Frame, palette: &Palette, ground: Option<[f32; 4]>) -> Result<()> {
    let shot @ Shot { look, camera, surface, .. } = frame.shot;
    let criteria = &look.criteria;
    let rule = |family| look.pens.iter().zip(&criteria.rules).find(|(pen, _)| pen.family == family);
    let per_pixel = has_large_triangles(frame);
    let pen_for = |family| {
        // A contour is an apparent ridge too, and one that no fragment of the mesh can draw.
        let stand_in = || rule(ApparentRidges).filter(|_| family == Contours && per_pixel);
        let (pen, rule) = rule(family).or_else(stand_in)?;
        Some([0.5 * pen.pixels(shot.size), rule.threshold, palette.channel(pen.paint)? as f32])
    };
    let switches = |wanted: &dyn Fn(Family) -> bool| {
        let drawn = PENS.iter().filter(|pen| wanted(pen.0) && pen_for(pen.0).is_some());
        let mut switches: Vec<_> = drawn.map(|pen| pen.2).collect();
        switches.dedup();
        switches.extend((criteria.from_light && !switches.is_empty()).then_some("FROM_LIGHT"));
        switches
    };
    let mut uniforms = vec![
        ("ground", Uniform::Vec4(ground.unwrap_or_default())),
        ("squared_gain", Uniform::Float(criteria.most_gain.powi(2))),
        ("rightwards", Uniform::Vec3((camera.pose.rotation.inverse() * Vector3::x()).cast().into())),
        ("lift", Uniform::Float(margin(shot) / frame.tile.magnification)),
        ("two_sided", Uniform::Int(surface.two_sided().into())),
    ];
    uniforms.extend(PENS.map(|(family, name, _)| (name, Uniform::Vec3(pen_for(family).unwrap_or_default()))));

    draw_surface(frame, &uniforms, &switches(&|family| per_pixel && family != Contours), ground.is_some())?;

    let stroke =
        |shader, uniforms| Pass { depth: Depth::Test, blend: Blend::Max, ..Pass::new(shader, Layer::Ink, uniforms) };
    let switches = &switches(&|family| if family == Contours { !criteria.exact_contours } else { !per_pixel });
    if !switches.is_empty() {
        let weakest_ridge = rule(ApparentRidges).map_or(0.0, |(_, rule)| criteria.squared_threshold(rule));
        let [apparent, suggestive, principal, contours] =
            ["APPARENT", "SUGGESTIVE", "PRINCIPAL", "CONTOURS"].map(|on| switches.contains(&on));
        let hides_its_back = surface.hides_its_back();
        let may_hold_line = |patch: &Patch, facing: f32| {
            // The facing is a lower bound on |cos θ|, so it bounds the foreshortening.
            let strong = patch.squared_curvature > weakest_ridge * facing.abs().max(criteria.most_gain.recip()).powi(2);
            (apparent && strong && (facing > WELL_HIDDEN || !hides_its_back))
                || ((suggestive || principal) && (facing >= 0.0 || surface.two_sided()))
                || (contours && facing == 0.0)
        };
        frame.outline(
            Pass { switches, ..stroke(Shader::RefinedFacets, &uniforms) },
            Outline::Triangles,
            may_hold_line,
        )?;
    }

    let along_edges = [
        (pen_for(Contours).filter(|_| criteria.exact_contours), Shader::ExactContours, Outline::Folds),
        (pen_for(Creases).filter(|_| !surface.edges().creases.is_empty()), Shader::Edges, Outline::Creases),
        (pen_for(Boundaries).filter(|_| !surface.edges().rims.is_empty()), Shader::Edges, Outline::Rims),
    ];
    along_edges.into_iter().filter_map(|(pen, shader, outline)| Some((pen?, shader, outline))).try_for_each(
        |(pen, shader, outline)| {
            let own = [&uniforms[..], &[("pen", Uniform::Vec3(pen))]].concat();
            frame.outline(Pass { uniforms: &own, ..stroke(shader, &uniforms) }, outline, |_, facing| facing == 0.0)
        },
    )
}

/// Fills the depth buffer, with the lines that `switches` name.
fn draw_surface(frame: &Frame, uniforms: &Uniforms, switches: &[&'static str], visible: bool) -> Result<()> {
    let depth = Depth::Write(strokes::depth_offset(frame.shot));
    if switches.is_empty() {
        let blend = if visible { Blend::Replace } else { Blend::Keep };
        return frame.mesh(Pass { depth, blend, ..Pass::new(Shader::Flat, Layer::Ink, uniforms) }, Reads::Positions);
    }
    let sides = [(1.0, Cull::Back), (-1.0, Cull::Front)];
    sides.into_iter().take(1 + usize::from(frame.shot.surface.two_sided())).try_for_each(|(side, cull)| {
        let uniforms = [uniforms, &[("side", Uniform::Float(side))]].concat();
        let pass = Pass { depth, switches, ..Pass::new(Shader::RefinedPixels, Layer::Ink, &uniforms) };
        frame.mesh_culled(pass, Reads::Derivatives, cull)
    })
}

fn has_large_triangles(frame: &Frame) -> bool {
    let (Shot { camera, surface, .. }, widest) = (frame.shot, strokes::widest(frame.shot).max(1.0));
    // The side that faces the eye is about half a radius nearer than the centre.
    let depth = if camera.orthographic { 1.0 } else { (camera.distance() as f32 - 0.5).max(0.1) };
    surface.median_edge() * frame.tile.magnification / depth > LARGE_EDGE * widest
}
