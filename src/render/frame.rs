//! What the passes of one frame share: the view, the buffers, and ways to draw the mesh and the screen.

use std::cell::{OnceCell, RefCell};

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
const BATCH_TRIANGLES: usize = 16_384;

pub(super) type Uniforms<'a> = [(&'static str, Uniform<'a>)];

/// What renderers on one context share.
pub(super) struct Resources {
    pub gpu: Gpu,
    programs: Programs,
    geometry: RefCell<Option<Geometry>>,
    kept: RefCell<Vec<[u32; 3]>>,
    kept_buffer: Buffer,
    rectangles: (VertexArray, Buffer),
    pub strokes: (VertexArray, Buffer),
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let streamed = |inputs| {
            let (vertices, buffer) = (VertexArray::new(gpu)?, Buffer::new(gpu)?);
            vertices.attach(&buffer, inputs);
            Ok((vertices, buffer))
        };
        Ok(Self {
            gpu: gpu.clone(),
            programs: Programs::default(),
            geometry: RefCell::default(),
            kept: RefCell::default(),
            kept_buffer: Buffer::new(gpu)?,
            rectangles: streamed(&[(location::POSITION, 2)])?,
            strokes: streamed(&[(location::POSITION, 3), (location::STROKE, 4)])?,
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
    /// How many pixels beyond the mesh its lines may reach.
    margin: f32,
    footprint: OnceCell<Cells>,
    /// Each pass's timer, if they are timed.
    pub timers: Option<RefCell<Vec<(Shader, Timer)>>>,
}

impl<'a> Frame<'a> {
    pub fn new(resources: &'a Resources, canvas: &'a Canvas, shot: &'a Shot<'a>, tile: Tile, margin: f32) -> Self {
        Self { resources, canvas, shot, tile, sight: shot.sight(), margin, footprint: OnceCell::new(), timers: None }
    }

    /// Where the mesh and its lines may lie. On a software driver, the first call also chooses the triangles to draw.
    pub fn footprint(&self) -> &Cells {
        self.footprint.get_or_init(|| {
            let Resources { gpu, kept, kept_buffer, .. } = self.resources;
            if !gpu.driver().software {
                return Cells::new(self.tile.size, true);
            }
            // The driver's threads clear the buffers meanwhile.
            gpu.flush();
            let (eye, kept) = (self.shot.camera.viewpoint(), &mut *kept.borrow_mut());
            let footprint = cull::visible(self.shot.surface, &eye, &self.tile, self.margin, kept);
            kept_buffer.stream(kept);
            footprint
        })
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
        self.footprint();
        let kept = self.resources.kept.borrow().len();
        let (vertices, indices, count, batch) = if gpu.driver().software {
            (&geometry.vertices, &self.resources.kept_buffer, kept, BATCH_TRIANGLES.max(kept / 16))
        } else {
            let (vertices, indices) = geometry.whole(gpu, surface)?;
            (vertices, indices, surface.triangles().len(), surface.triangles().len())
        };
        let batches = (0..count).step_by(batch).map(|first| Range::Triangles(indices, first..count.min(first + batch)));
        self.run(pass, vertices, batches, !surface.two_sided())
    }

    /// Runs a fragment shader on the marked cells.
    pub fn screen(&self, pass: Pass, cells: &Cells) -> Result<()> {
        let ((vertices, buffer), rectangles) = (&self.resources.rectangles, cells.triangles());
        buffer.stream(rectangles.as_flattened());
        self.run(pass, vertices, [Range::Vertices(6 * rectangles.len())], false)
    }

    pub fn run<'r>(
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
            ("pixel", Uniform::Vec2(self.tile.size.map(|side| 1.0 / side as f32))),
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
