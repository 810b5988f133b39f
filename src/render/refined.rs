//! The hybrid paper's future work: every line on the GPU, with no quantised direction and no 8-bit curvature.
//!
//! Lines are the zeros of fields that have closed forms in the curvature and its derivative. Where triangles are large,
//! a fragment shader evaluates those at each pixel. Where they are about as small as a stroke is wide, that would
//! alias, so a geometry shader strokes each triangle's zeros. Contours, creases and rims always come that way.

use nalgebra::Vector3;

use super::frame::{Frame, Pass};
use super::geometry::{Outline, Reads};
use super::ink::Palette;
use super::shaders::Shader;
use super::{Shot, ground, mesh, strokes};
use crate::Result;
use crate::family::Family::{self, *};
use crate::gl::{Blend, Cull, Depth, Uniform};
use crate::lines::WELL_HIDDEN;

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

pub(super) fn draw(frame: &Frame) -> Result<()> {
    let shot = frame.shot;
    let (palettes, per_pixel) = (Palette::for_strokes(&shot.look), has_large_triangles(frame));
    let by_pixel = |family| per_pixel && family != Contours && PENS.iter().any(|pen| pen.0 == family);
    // Lines in the surface's own fragments bring its depth with them.
    let brings_depth = palettes.len() == 1 && shot.look.pens.iter().any(|pen| by_pixel(pen.family));
    ground::draw(frame, (!brings_depth).then(|| strokes::depth_offset(shot)))?;
    for palette in palettes {
        palette.begin(frame)?;
        draw_lines(frame, &palette, per_pixel)?;
        palette.lay_down(frame, &frame.footprint)?;
    }
    Ok(())
}

fn draw_lines(frame: &Frame, palette: &Palette, per_pixel: bool) -> Result<()> {
    let shot @ Shot { look, camera, surface, .. } = frame.shot;
    let criteria = &look.criteria;
    let rule = |family| look.pens.iter().zip(&criteria.rules).find(|(pen, _)| pen.family == family);
    let pen_for = |family| {
        // A contour is an apparent ridge too, and one that no fragment of the mesh can draw.
        let stand_in = || rule(ApparentRidges).filter(|_| family == Contours && per_pixel);
        let (pen, rule) = rule(family).or_else(stand_in)?;
        Some([0.5 * pen.pixels(shot.size), rule.threshold, palette.channel(pen.paint)? as f32])
    };
    let mut uniforms = vec![
        ("squared_gain", Uniform::Float(criteria.most_gain.powi(2))),
        ("rightwards", Uniform::Vec3((camera.pose.rotation.inverse() * Vector3::x()).cast().into())),
        ("lift", Uniform::Float(strokes::reach(shot) / frame.tile.magnification)),
        ("least_cos", Uniform::Float(if surface.hides_its_back() { WELL_HIDDEN } else { -2.0 })),
        ("two_sided", Uniform::Int(surface.two_sided().into())),
    ];
    uniforms.extend(PENS.map(|(family, name, _)| (name, Uniform::Vec3(pen_for(family).unwrap_or_default()))));

    let drawn = PENS.map(|pen| pen.0).into_iter().filter(|&family| pen_for(family).is_some());
    let (by_pixel, by_facet): (Vec<_>, Vec<_>) = drawn
        .filter(|&family| family != Contours || !criteria.exact_contours)
        .partition(|&family| per_pixel && family != Contours);
    let switches = |pass: &Pass, families: &[Family]| {
        let mut switches: Vec<_> = PENS.iter().filter(|pen| families.contains(&pen.0)).map(|pen| pen.2).collect();
        switches.dedup();
        switches.extend(criteria.from_light.then_some("FROM_LIGHT"));
        [&switches, pass.switches].concat()
    };
    if !by_pixel.is_empty() {
        let pass = palette.pass(Shader::RefinedPixels, &uniforms);
        draw_by_pixel(frame, Pass { switches: &switches(&pass, &by_pixel), ..pass })?;
    }
    if !by_facet.is_empty() {
        let pass = Pass { depth: Depth::Test, ..palette.pass(Shader::RefinedFacets, &uniforms) };
        mesh::outline(frame, Pass { switches: &switches(&pass, &by_facet), ..pass }, Outline::Triangles, &by_facet)?;
    }

    let along_edges = [
        (pen_for(Contours).filter(|_| criteria.exact_contours), Shader::ExactContours, Outline::Folds),
        (pen_for(Creases).filter(|_| !surface.edges().creases.is_empty()), Shader::Edges, Outline::Creases),
        (pen_for(Boundaries).filter(|_| !surface.edges().rims.is_empty()), Shader::Edges, Outline::Rims),
    ];
    along_edges.into_iter().filter_map(|(pen, shader, outline)| Some((pen?, shader, outline))).try_for_each(
        |(pen, shader, outline)| {
            let uniforms = [&uniforms[..], &[("pen", Uniform::Vec3(pen))]].concat();
            mesh::outline(frame, Pass { depth: Depth::Test, ..palette.pass(shader, &uniforms) }, outline, &[])
        },
    )
}

/// Draws lines in the surface's own fragments.
fn draw_by_pixel(frame: &Frame, pass: Pass) -> Result<()> {
    // What filled the depth buffer need not have rounded as this pass does.
    frame.canvas.layer(pass.into)?.clear_depth();
    let pass = Pass { depth: Depth::Write(strokes::depth_offset(frame.shot)), blend: Blend::Replace, ..pass };
    let sides = [(1.0, Cull::Back), (-1.0, Cull::Front)];
    sides.into_iter().take(1 + usize::from(frame.shot.surface.two_sided())).try_for_each(|(side, cull)| {
        let uniforms = &[pass.uniforms, &[("side", Uniform::Float(side))]].concat();
        mesh::draw_faces(frame, Pass { uniforms, ..pass }, Reads::Derivatives, cull)
    })
}

fn has_large_triangles(frame: &Frame) -> bool {
    let (Shot { camera, surface, .. }, widest) = (frame.shot, strokes::widest(frame.shot).max(1.0));
    // The side that faces the eye is about half a radius nearer than the centre.
    let depth = if camera.orthographic { 1.0 } else { (camera.distance() as f32 - 0.5).max(0.1) };
    surface.median_edge() * frame.tile.magnification / depth > LARGE_EDGE * widest
}
