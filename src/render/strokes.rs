//! Segments as antialiased strokes of any width: a triangle on the screen around each, since the core profile
//! promises no wide lines.

use nalgebra::{Vector2, Vector4};
use rayon::prelude::*;

use super::Shot;
use super::cells::Cells;
use super::frame::{Frame, Pass};
use super::ink::Palette;
use super::merge;
use super::shaders::{HIGHEST_LIFT, LONGEST_TIP, Shader};
use super::tile::Tile;
use crate::Result;
use crate::family::Family;
use crate::gl::{Cull, Depth, Range, Uniform};
use crate::lines::{End, Lines, Segment};
use crate::look::Pen;

/// The strokes in the GPU's memory at one time.
const BATCH: usize = 1 << 14;

/// The strokes of one draw. A software driver rasterises those on its other threads while it sets up the next.
const DRAW: usize = 1 << 10;

/// The segments of one job.
const JOB_SEGMENTS: usize = 1024;

/// How far a merged stroke may stray from its segments.
const STRAYING_PIXELS: f32 = 0.25;

/// A position in device coordinates; then pixels along and across, half the length, and the opacity.
type Corner = [f32; 7];

/// The strokes of one view on one tile.
pub(super) struct Strokes {
    by_pen: Vec<(Pen, Vec<[Corner; 3]>)>,
    pub inked: Cells,
}

/// The width in pixels of the widest stroke that lies on the surface.
pub(super) fn widest(shot: &Shot) -> f32 {
    let on_surface = shot.look.pens.iter().filter(|pen| pen.family != Family::Silhouette);
    on_surface.map(|pen| pen.pixels(shot.size)).fold(0.0, f32::max)
}

/// How far those reach beyond the mesh.
pub(super) fn reach(shot: &Shot) -> f32 {
    0.5 * widest(shot) + 0.5
}

/// How far the surface must recede, in pixels of its slope, to leave the whole width of its strokes in front. Inside a
/// contour the depth goes as the root of the distance, so it has gained twice what its slope there would give.
pub(super) fn depth_offset(shot: &Shot) -> f32 {
    widest(shot) + 0.5
}

impl Strokes {
    pub fn new(shot: &Shot, tile: &Tile, lines: &[Lines]) -> Self {
        let inked = Cells::new(tile.size, false);
        let pen_of = |lines: &Lines| shot.look.pens.iter().find(|pen| pen.family == lines.family);
        let with_pens = lines.par_iter().filter_map(|lines| Some((*pen_of(lines)?, lines)));
        let by_pen = with_pens
            .map(|(pen, lines)| {
                let jobs = lines.segments.par_chunks(JOB_SEGMENTS);
                (pen, jobs.map(|segments| triangles(shot, tile, &pen, segments, &inked)).collect::<Vec<_>>().concat())
            })
            .collect();
        Self { by_pen, inked }
    }

    /// Adds the strokes whose paint is in the palette to the ink buffer.
    pub fn draw(&self, frame: &Frame, palette: &Palette) -> Result<()> {
        let (vertices, corners) = &frame.resources.strokes;
        for (pen, triangles) in &self.by_pen {
            let Some(channel) = palette.channel(pen.paint) else { continue };
            let hidden = if pen.family == Family::Silhouette { 0.0 } else { frame.shot.look.hidden };
            for batch in triangles.chunks(BATCH) {
                corners.stream(batch.as_flattened());
                for (depth, opacity) in
                    [(Depth::Test, 1.0), (Depth::Ignore, hidden)].into_iter().filter(|pass| pass.1 > 0.0)
                {
                    let uniforms = [
                        ("pen_nib", Uniform::Vec2([0.5 * pen.pixels(frame.shot.size), channel as f32])),
                        ("opacity", Uniform::Float(opacity)),
                    ];
                    let pass = Pass { depth, ..palette.pass(Shader::Stroke, &uniforms) };
                    let draw = |start: usize| Range::Vertices(3 * start..3 * batch.len().min(start + DRAW));
                    frame.run(pass, vertices, (0..batch.len()).step_by(DRAW).map(draw), Cull::None)?;
                }
            }
        }
        Ok(())
    }
}

/// One triangle holds a whole stroke, at half a software driver's cost for two. `glsl/emit_stroke.glsl` does the same.
fn triangles(shot: &Shot, tile: &Tile, pen: &Pen, segments: &[Segment], inked: &Cells) -> Vec<[Corner; 3]> {
    let reach = 0.5 * pen.pixels(shot.size) + 0.5;
    let (eye, depth_row) = (shot.camera.viewpoint(), tile.model_to_clip.row(3).transpose() / tile.magnification);
    let pixel_at = |end: &End| depth_row.xyz().dot(&end.position) + depth_row.w;
    let project = |end: &End| {
        // Moving towards the eye changes only the depth. It lifts a stroke clear of the facets beside a valley.
        let towards = eye.from(end.position);
        let lifted = end.position + towards * ((reach * pixel_at(end)).min(HIGHEST_LIFT) / towards.norm());
        (tile.clip(lifted), end.opacity)
    };
    let to_device = tile.half_size().map(f32::recip);
    let runs = merge::straight_runs(segments, |end| STRAYING_PIXELS * pixel_at(end).abs());
    let mut found = Vec::with_capacity(runs.len());
    for [start, end] in &runs {
        let Some([start, end]) = in_front_of_near_plane([project(start), project(end)]) else { continue };
        let (from, to) = (start.0.xyz() * start.0.w.recip(), end.0.xyz() * end.0.w.recip());
        let (middle, run) = ((from + to) * 0.5, (to - from).xy().component_mul(&tile.half_size()));
        let (centre, extent) = (tile.pixel(middle.xy()), (run.abs() * 0.5).add_scalar(reach));
        let (low, high) = (centre - extent, centre + extent);
        let [last_x, last_y] = tile.size.map(|side| side - 1);
        if !(high.x >= 0.0 && high.y >= 0.0 && low.x as u32 <= last_x && low.y as u32 <= last_y) {
            continue;
        }
        inked.mark([low.x as u32, low.y as u32], [last_x.min(high.x as u32), last_y.min(high.y as u32)]);
        let length = run.norm();
        let direction = if length > 1e-4 { run * length.recip() } else { Vector2::x() };
        // The base touches the first cap, and the sides touch the second on their way to the apex.
        let (base, beyond) = (0.5 * length + reach, 2.0 * reach + (0.8 * length).min(LONGEST_TIP));
        let half_base = (length + reach + beyond) * reach / (beyond * beyond - reach * reach).sqrt();
        // At the far plane, the mesh hides all of the silhouette but its outer half.
        let (depth, rise) = if pen.family == Family::Silhouette { (0.999_99, 0.0) } else { (middle.z, to.z - from.z) };
        let corner = |along: f32, across: f32| {
            let offset = direction * along + Vector2::new(-direction.y, direction.x) * across;
            let (place, share) = (middle.xy() + offset.component_mul(&to_device), 0.5 * along / base);
            let opacity = 0.5 * (start.1 + end.1) + share * (end.1 - start.1);
            [place.x, place.y, depth + share * rise, along, across, 0.5 * length, opacity]
        };
        found.push([corner(-base, half_base), corner(-base, -half_base), corner(0.5 * length + beyond, 0.0)]);
    }
    found
}

/// Cuts a segment, given in clip space with its opacities, at the near plane.
#[inline(always)]
fn in_front_of_near_plane(mut ends: [(Vector4<f32>, f32); 2]) -> Option<[(Vector4<f32>, f32); 2]> {
    let [first, second] = ends.map(|(clip, _)| clip.z + clip.w);
    if (first < 0.0) != (second < 0.0) {
        let t = first / (first - second);
        ends[usize::from(second < 0.0)] = (ends[0].0.lerp(&ends[1].0, t), ends[0].1 + (ends[1].1 - ends[0].1) * t);
    }
    (first >= 0.0 || second >= 0.0).then_some(ends)
}
