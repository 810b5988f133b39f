//! Segments as antialiased strokes of any width: a rectangle on the screen around each, since the core profile
//! promises no wide lines.

use std::cell::Cell;

use nalgebra::{Vector2, Vector4};

use super::Shot;
use super::canvas::Layer;
use super::cells::Cells;
use super::frame::{Frame, Pass};
use super::ink::Palette;
use super::shaders::{Shader, location};
use super::tile::Tile;
use crate::Result;
use crate::family::Family;
use crate::gl::{Blend, Buffer, Depth, Gpu, Uniform, VertexArray};
use crate::lines::{End, Lines};
use crate::look::Pen;

/// The rectangles of one draw. It bounds the GPU memory that strokes take.
const BATCH: usize = 1 << 16;

/// A position in device coordinates; then pixels along and across, half the length, and the opacity.
type Corner = [f32; 7];

pub(super) struct Buffers {
    vertices: VertexArray,
    corners: Buffer,
    indices: Buffer,
    indexed: Cell<usize>,
}

impl Buffers {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (vertices, corners) = (VertexArray::new(gpu)?, Buffer::new(gpu)?);
        vertices.attach(&corners, &[(location::POSITION, 3), (location::STROKE, 4)]);
        Ok(Self { vertices, corners, indices: Buffer::new(gpu)?, indexed: Cell::new(0) })
    }

    fn load(&self, rectangles: &[[Corner; 4]]) {
        if self.indexed.get() < rectangles.len() {
            self.indexed.set(rectangles.len().next_power_of_two());
            let indices =
                (0..self.indexed.get() as u32).map(|index| [0, 1, 2, 2, 1, 3].map(|corner| 4 * index + corner));
            self.indices.stream(&indices.collect::<Vec<_>>());
        }
        self.corners.stream(rectangles.as_flattened());
    }
}

/// The strokes of one view on one tile.
pub(super) struct Strokes {
    by_pen: Vec<(Pen, Vec<[Corner; 4]>)>,
    pub inked: Cells,
}

/// How far the surface must recede, in pixels of its slope, to leave the whole width of its strokes in front.
pub(super) fn depth_offset(shot: &Shot) -> f32 {
    let on_surface = shot.look.pens.iter().filter(|pen| pen.family != Family::Silhouette);
    on_surface.map(|pen| 0.5 * pen.pixels(shot.size)).fold(0.0, f32::max) + 1.0
}

impl Strokes {
    pub fn new(shot: &Shot, tile: &Tile, lines: &[Lines]) -> Self {
        let mut inked = Cells::new(tile.size, false);
        let pen_of = |lines: &Lines| shot.look.pens.iter().find(|pen| pen.family == lines.family);
        let with_pens = lines.iter().filter_map(|lines| Some((*pen_of(lines)?, lines)));
        let by_pen = with_pens.map(|(pen, lines)| (pen, rectangles(shot, tile, &pen, lines, &mut inked))).collect();
        Self { by_pen, inked }
    }

    /// Adds the strokes whose paint is in the palette to the ink buffer.
    pub fn draw(&self, frame: &Frame, palette: &Palette) -> Result<()> {
        let buffers = &frame.resources.strokes;
        for (pen, rectangles) in &self.by_pen {
            let Some(channel) = palette.channel(pen) else { continue };
            let hidden = if pen.family == Family::Silhouette { 0.0 } else { frame.shot.look.hidden };
            for batch in rectangles.chunks(BATCH) {
                buffers.load(batch);
                for (depth, opacity) in
                    [(Depth::Test, 1.0), (Depth::Ignore, hidden)].into_iter().filter(|pass| pass.1 > 0.0)
                {
                    let uniforms = [
                        ("half_width", Uniform::Float(0.5 * pen.pixels(frame.shot.size))),
                        ("channel", Uniform::Vec4(channel.map(|share| share * opacity))),
                    ];
                    let pass = Pass { depth, blend: Blend::Max, ..Pass::new(Shader::Stroke, Layer::Ink, &uniforms) };
                    frame.triangles(pass, &buffers.vertices, &buffers.indices, 0..2 * batch.len(), false)?;
                }
            }
        }
        Ok(())
    }
}

fn rectangles(shot: &Shot, tile: &Tile, pen: &Pen, lines: &Lines, inked: &mut Cells) -> Vec<[Corner; 4]> {
    let reach = 0.5 * pen.pixels(shot.size) + 0.5;
    let eye = shot.camera.viewpoint();
    // Moving towards the eye changes only the depth. It lifts a stroke clear of the facets on each side of a valley.
    let pixel = shot.camera.distance().max(0.1).powi(eye.nearness as i32) as f32 / tile.magnification;
    let lift = (reach * pixel).min(0.01);
    let project = |end: &End| {
        let lifted = end.position + eye.from(end.position).normalize() * lift;
        (tile.clip(lifted), end.opacity)
    };
    let to_device = tile.half_size().map(f32::recip);
    let mut found = Vec::with_capacity(lines.segments.len());
    for segment in lines.segments.iter() {
        let Some(ends) = in_front_of_near_plane([project(&segment.ends[0]), project(&segment.ends[1])]) else {
            continue;
        };
        let devices = ends.map(|(clip, _)| clip.xyz() / clip.w);
        let [from, to] = devices.map(|device| tile.pixel(device.xy()));
        if !inked.mark(from.inf(&to).add_scalar(-reach), from.sup(&to).add_scalar(reach)) {
            continue;
        }
        let length = (to - from).norm();
        let along = if length > 1e-4 { (to - from) * (reach / length) } else { Vector2::x() * reach };
        let across = Vector2::new(-along.y, along.x);
        let corner = |end: usize, side: f32| {
            let outwards = 2.0 * end as f32 - 1.0;
            let place = devices[end].xy() + (along * outwards + across * side).component_mul(&to_device);
            // At the far plane, the mesh hides all of the silhouette but its outer half.
            let depth = if pen.family == Family::Silhouette { 0.999_99 } else { devices[end].z };
            [place.x, place.y, depth, outwards * (0.5 * length + reach), side * reach, 0.5 * length, ends[end].1]
        };
        found.push([corner(0, -1.0), corner(1, -1.0), corner(0, 1.0), corner(1, 1.0)]);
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
