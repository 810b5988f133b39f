//! Apparent ridges and contours from a picture of normals and depths, with no curvature at any vertex.

use super::canvas::Layer;
use super::context::{DrawContext, Pass};
use super::geometry::Reads;
use super::ink::Palette;
use super::mesh_pass::{self, Coat, Fragments};
use super::shaders::Shader;
use super::{strokes, surface_pass};
use crate::Result;
use crate::family::Family;
use crate::gl::Uniform;
use crate::look::{Pen, picture_scale};
use crate::shot::Shot;
use crate::visibility::Projector;

/// The fewest and the most pixels, of an 800-pixel picture, to either side of a difference.
const REACH: [f32; 2] = [2.0, 10.0];

/// The pixels between the marks that a stroke is made from. It grows with the picture, so the cost of a pixel does not.
fn spacing(shot: &Shot) -> f32 {
    picture_scale(shot.size).round().max(1.0)
}

/// Interpolated normals change evenly across each triangle, so a difference must span an edge to see past the facets.
fn reach(shot: &Shot) -> f32 {
    let pixel = Projector::new(&shot.camera, shot.size).pixel_at(shot.camera.distance().max(1.0)) as f32;
    let [least, most] = REACH.map(|pixels| pixels * picture_scale(shot.size));
    (0.5 * shot.surface.median_edge() / pixel).clamp(least, most).round().max(1.0)
}

/// The marks to either side of a pixel whose dots may cover it.
fn radius(shot: &Shot) -> f32 {
    (strokes::reach(shot) / spacing(shot) + 0.25).floor().max(1.0)
}

/// How far a pixel's result depends on others.
pub(super) fn margin(shot: &Shot) -> f32 {
    8.0 * reach(shot) + (radius(shot) + 1.0) * spacing(shot) + 2.0
}

pub(super) fn draw(context: &DrawContext) -> Result<()> {
    let (shot, look) = (context.shot, &context.shot.look);
    surface_pass::draw(context, surface_pass::Wants::Colour)?;
    // The ink buffer is not needed until the normals are done with.
    let coat = Coat { reads: Reads::Normals, fragments: Fragments::Normals, backdrop: [0.0; 4], with_depth: true };
    mesh_pass::draw(context, Pass::new(Shader::ScreenNormals, Layer::Ink, &[]), coat)?;

    let pen = |family| look.pens.iter().find(|pen| pen.family == family);
    let rule = look.criteria.rules.iter().find(|rule| rule.family == Family::ApparentRidges);
    let mut uniforms = strokes::uniforms(context, 0.0)?;
    uniforms.extend([("normals", context.texture(Layer::Ink)?), ("reach", Uniform::Float(reach(shot)))]);
    context.canvas.layer(Layer::Intensity)?.clear([-1.0; 4]);
    context.screen(Pass::new(Shader::ScreenCurvature, Layer::Intensity, &uniforms), &context.footprint)?;
    let clip_to_model = context.tile.model_to_clip.cast::<f64>().try_inverse().unwrap_or_default();
    uniforms.extend([
        ("curvatures", Uniform::Bilinear(context.canvas.layer(Layer::Intensity)?.texture())),
        ("clip_to_model", Uniform::Mat4(clip_to_model.cast())),
        ("spacing", Uniform::Float(spacing(shot))),
        ("threshold", Uniform::Float(rule.map_or(f32::MAX, |rule| look.criteria.squared_threshold(rule)))),
        ("most_gain", Uniform::Float(look.criteria.most_gain)),
    ]);
    context.canvas.layer(Layer::Work)?.clear([0.0; 4]);
    context.screen(Pass::new(Shader::ScreenMarks, Layer::Work, &uniforms), &context.footprint)?;

    // q1 is infinite on a contour, so apparent ridges take the contours in.
    let pens = [pen(Family::ApparentRidges), pen(Family::Contours).or(pen(Family::ApparentRidges))];
    let around = &context.footprint.grown(radius(shot) * spacing(shot));
    for palette in Palette::covering(look) {
        let channel =
            |pen: Option<&Pen>| Uniform::Vec4(pen.and_then(|pen| palette.mask(pen.paint)).unwrap_or_default());
        let uniforms = [
            ("marks", context.texture(Layer::Work)?),
            ("spacing", Uniform::Float(spacing(shot))),
            ("radius", Uniform::Int(radius(shot) as i32)),
            ("half_widths", Uniform::Vec2(pens.map(|pen| pen.map_or(0.0, |pen| pen.pixels(shot.size) / 2.0)))),
            ("ridge_channel", channel(pens[0])),
            ("contour_channel", channel(pens[1])),
        ];
        palette.begin(context)?;
        context.screen(Pass::new(Shader::ScreenStrokes, Layer::Ink, &uniforms), around)?;
        palette.lay_down(context, around)?;
    }
    Ok(())
}
