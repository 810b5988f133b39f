//! What the passes of one frame share: the view, the buffers, and ways to draw the mesh and the screen.

use std::cell::RefCell;

use super::canvas::{Canvas, Layer};
use super::cells::Cells;
use super::geometry::{Geometry, Reads};
use super::shaders::{Programs, Shader, location};
use super::tile::Tile;
use super::{Shot, cull};
use crate::Result;
use crate::camera::Viewpoint;
use crate::gl::{Blend, Buffer, Depth, Draw, Gpu, Range, Timer, Uniform, VertexArray};
use crate::lines::Sight;

/// A software driver rasterises a batch on its other threads while it sets up the next.
const BATCH_TRIANGLES: usize = 8192;

pub(super) type Uniforms<'a> = [(&'static str, Uniform<'a>)];

/// What renderers on one context share.
pub(super) struct Resources {
    pub gpu: Gpu,
    programs: Programs,
    geometry: RefCell<Option<Geometry>>,
    kept: RefCell<Vec<[u32; 3]>>,
    kept_buffer: Buffer,
    rectangles: (VertexArray, Buffer),
    pub strokes: super::strokes::Buffers,
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let rectangles = (VertexArray::new(gpu)?, Buffer::new(gpu)?);
        rectangles.0.attach(&rectangles.1, &[(location::POSITION, 2)]);
        Ok(Self {
            gpu: gpu.clone(),
            programs: Programs::default(),
            geometry: RefCell::default(),
            kept: RefCell::default(),
            kept_buffer: Buffer::new(gpu)?,
            rectangles,
            strokes: super::strokes::Buffers::new(gpu)?,
        })
    }
}

/// One pass: a shader, where it draws, and how.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub shader: Shader,
    pub into: Layer,
    pub uniforms: &'a Uniforms<'a>,
    pub depth: Depth,
    pub blend: Blend,
}

impl<'a> Pass<'a> {
    /// With no depth test and no blending.
    pub fn new(shader: Shader, into: Layer, uniforms: &'a Uniforms<'a>) -> Self {
        Self { shader, into, uniforms, depth: Depth::Ignore, blend: Blend::Replace }
    }
}

pub(super) struct Frame<'a> {
    pub resources: &'a Resources,
    pub canvas: &'a Canvas,
    pub shot: &'a Shot<'a>,
    pub tile: Tile,
    /// The view that defines the lines and the shading.
    pub sight: Sight,
    /// Where the mesh may lie, with the margin that its lines need.
    pub footprint: Cells,
    /// Each pass's timer, if they are timed.
    pub timers: Option<RefCell<Vec<(Shader, Timer)>>>,
}

impl<'a> Frame<'a> {
    pub fn new(resources: &'a Resources, canvas: &'a Canvas, shot: &'a Shot<'a>, tile: Tile, margin: f32) -> Self {
        let footprint = if resources.gpu.driver().software {
            let kept = &mut *resources.kept.borrow_mut();
            let footprint = cull::visible(shot.surface, &shot.camera.viewpoint(), &tile, margin, kept);
            resources.kept_buffer.stream(kept);
            footprint
        } else {
            Cells::new(tile.size, true)
        };
        Self { resources, canvas, shot, tile, sight: shot.sight(), footprint, timers: None }
    }

    pub fn texture(&self, layer: Layer) -> Result<Uniform<'a>> {
        Ok(Uniform::Texture(self.canvas.layer(layer)?.texture()))
    }

    /// Draws the surface.
    pub fn mesh(&self, pass: Pass, reads: Reads) -> Result<()> {
        let (gpu, surface) = (&self.resources.gpu, self.shot.surface);
        let mut slot = self.resources.geometry.borrow_mut();
        let geometry = match slot.take().filter(|geometry| geometry.surface_id == surface.id()) {
            Some(geometry) => slot.insert(geometry),
            None => slot.insert(Geometry::new(gpu, surface)?),
        };
        geometry.provide(gpu, surface, reads)?;
        if gpu.driver().software {
            let count = self.resources.kept.borrow().len();
            self.triangles(pass, &geometry.vertices, &self.resources.kept_buffer, 0..count, !surface.two_sided())
        } else {
            let (vertices, triangles) = geometry.whole(gpu, surface)?;
            self.triangles(pass, vertices, triangles, 0..surface.triangles().len(), !surface.two_sided())
        }
    }

    pub fn triangles(
        &self,
        pass: Pass,
        vertices: &VertexArray,
        indices: &Buffer,
        range: std::ops::Range<usize>,
        cull_back_faces: bool,
    ) -> Result<()> {
        let batch = if self.resources.gpu.driver().software { BATCH_TRIANGLES.max(range.len() / 16) } else { 1 << 26 };
        let batches =
            range.clone().step_by(batch).map(|first| Range::Triangles(indices, first..range.end.min(first + batch)));
        self.run(pass, vertices, batches, cull_back_faces)
    }

    /// Runs a fragment shader on the marked cells.
    pub fn screen(&self, pass: Pass, cells: &Cells) -> Result<()> {
        let ((vertices, buffer), rectangles) = (&self.resources.rectangles, cells.triangles());
        buffer.stream(rectangles.as_flattened());
        self.run(pass, vertices, [Range::Vertices(6 * rectangles.len())], false)
    }

    fn run<'r>(
        &self,
        Pass { shader, into, uniforms, depth, blend }: Pass,
        vertices: &VertexArray,
        ranges: impl IntoIterator<Item = Range<'r>>,
        cull_back_faces: bool,
    ) -> Result<()> {
        let gpu = &self.resources.gpu;
        let (program, target) = (&*self.resources.programs.get(gpu, shader)?, self.canvas.layer(into)?);
        let homogeneous = |viewpoint: Viewpoint| Uniform::Vec4(viewpoint.place.push(viewpoint.nearness).into());
        let view = [
            ("model_to_clip", Uniform::Mat4(self.tile.model_to_clip)),
            ("target_size", Uniform::Vec2(self.tile.size.map(|side| side as f32))),
            ("eye", homogeneous(self.sight.eye)),
            ("light", homogeneous(self.sight.light)),
            ("feature_size", Uniform::Float(self.shot.look.criteria.feature_size)),
            ("fade", Uniform::Int(self.shot.look.criteria.fade.into())),
        ];
        let uniforms = &[&view, uniforms].concat();
        let draw = || {
            for range in ranges {
                gpu.draw(Draw { target, program, uniforms, vertices, range, depth, blend, cull_back_faces });
                if gpu.driver().software {
                    gpu.flush();
                }
            }
        };
        match &self.timers {
            Some(timers) => timers.borrow_mut().push((shader, Timer::around(gpu, draw)?.0)),
            None => draw(),
        }
        Ok(())
    }
}
