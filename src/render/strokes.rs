//! What the stroke shaders need: `glsl/emit_stroke.glsl` places a stroke, and `glsl/visibility.glsl` hides it.

use super::context::DrawContext;
use crate::Result;
use crate::family::Family;
use crate::gl::Uniform;
use crate::paint::coverage::pen_reach;
use crate::shot::Shot;

/// How many pixels from a stroke's centre line the depth is sampled.
const SAMPLE_REACH: f32 = 3.0;

/// More pixels than `glsl/visibility.glsl` ever lets a line lie behind the samples around it.
pub(super) const MOST_LEEWAY: f32 = 5.0;

/// How many pixels a line along the mesh's own edges may lie behind the surface, and still be seen.
pub(super) const EDGE_LEEWAY: f32 = 0.02;

/// The same for a line of the smooth surface, whose facets may be smaller than a pixel.
pub(super) const SMOOTH_LEEWAY: f32 = 0.5;

/// The width in pixels of the widest stroke that lies on the surface.
pub(super) fn widest(shot: &Shot) -> f32 {
    let on_surface = shot.look.pens.iter().filter(|pen| pen.family != Family::Silhouette);
    on_surface.map(|pen| pen.pixels(shot.size)).fold(0.0, f32::max)
}

/// How many pixels those reach beyond the mesh.
pub(super) fn reach(shot: &Shot) -> f32 {
    pen_reach(widest(shot))
}

/// How many pixels away lies the depth that decides whether a pixel of a stroke is seen.
pub(super) fn margin(shot: &Shot) -> f32 {
    reach(shot) + SAMPLE_REACH
}

/// The most that a line on a facet seen edge-on may lie behind its neighbours, in model space.
pub(super) fn highest_lift(shot: &Shot) -> f32 {
    (2.0 * shot.surface.median_edge()).min(0.05)
}

/// The uniforms that every pass of strokes takes.
pub(super) fn uniforms<'a>(context: &DrawContext<'a>, leeway: f32) -> Result<Vec<(&'static str, Uniform<'a>)>> {
    let (camera, magnification) = (&context.shot.camera, context.tile.magnification);
    // In perspective, the depth at a distance w is far (1 − near / w) / (far − near), and a pixel is w / magnification wide.
    let [near, far] = camera.depth_range();
    let pixel_depth = if camera.orthographic { [1.0 / (far - near), 0.0] } else { [far / (far - near), -1.0] };
    Ok(vec![
        ("depths", Uniform::Texture(context.canvas.depth()?)),
        ("magnification", Uniform::Float(magnification)),
        ("pixel_depth_line", Uniform::Vec2(pixel_depth.map(|term| term as f32 / magnification))),
        ("leeway", Uniform::Float(leeway)),
        ("hidden", Uniform::Float(context.shot.look.hidden)),
        ("lift", Uniform::Vec2([0.0; 2])),
    ])
}
