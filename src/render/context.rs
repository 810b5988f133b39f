//! What the passes that draw one tile share: the view, the buffers, and the way that each is run.

use std::cell::RefCell;

use super::canvas::{Canvas, Layer};
use super::dirty_tiles::DirtyTiles;
use super::geometry::Geometry;
use super::shaders::{Programs, Shader, location};
use super::software::{CoarseDepth, Raster};
use super::tile::Tile;
use crate::Result;
use crate::camera::Viewpoint;
use crate::gl::{Bindings, Blend, Buffer, Cull, Depth, Draw, Gpu, Primitive, Range, Timer, Uniform, VertexArray};
use crate::lines::Sight;
use crate::shot::Shot;

pub(super) type Uniforms<'a> = [(&'static str, Uniform<'a>)];

/// What renderers on one context share.
pub(super) struct Resources {
    pub gpu: Gpu,
    programs: Programs,
    pub geometry: RefCell<Option<Geometry>>,
    /// Working memory of the help for a software driver.
    pub raster: RefCell<Raster>,
    pub culled_indices: Buffer,
    rectangles: (VertexArray, Buffer),
    pub segments: (VertexArray, Buffer),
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
            raster: RefCell::default(),
            culled_indices: Buffer::new(gpu)?,
            rectangles: streamed(&[(location::POSITION, 2)])?,
            segments: streamed(&[(location::POSITION, 4)])?,
        })
    }
}

/// One pass: a shader, where it draws, and how.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub shader: Shader,
    pub switches: &'a [&'static str],
    pub into: Layer,
    pub uniforms: &'a Uniforms<'a>,
    pub depth: Depth,
    pub blend: Blend,
}

impl<'a> Pass<'a> {
    /// With no depth test and no blending.
    pub fn new(shader: Shader, into: Layer, uniforms: &'a Uniforms<'a>) -> Self {
        Self { shader, switches: &[], into, uniforms, depth: Depth::Ignore, blend: Blend::Replace }
    }
}

pub(super) struct DrawContext<'a> {
    pub resources: &'a Resources,
    pub canvas: &'a Canvas,
    pub shot: &'a Shot<'a>,
    pub tile: Tile,
    /// The view that defines the lines and the shading.
    pub sight: Sight,
    /// Where the mesh may lie, and the strokes of geometry shaders, once they have been drawn.
    pub footprint: DirtyTiles,
    /// Whether the CPU helps a software driver.
    pub assisted: bool,
    /// The surface's depth, once the CPU has drawn it.
    pub coarse_depth: RefCell<Option<CoarseDepth>>,
    /// Each pass's timer, if they are timed.
    pub timers: Option<RefCell<Vec<(Shader, Timer)>>>,
}

impl<'a> DrawContext<'a> {
    pub fn new(resources: &'a Resources, canvas: &'a Canvas, shot: &'a Shot<'a>, tile: Tile, assisted: bool) -> Self {
        let footprint = DirtyTiles::new(tile.size, !assisted);
        Self {
            resources,
            canvas,
            shot,
            tile,
            sight: shot.sight(),
            footprint,
            assisted,
            coarse_depth: RefCell::default(),
            timers: None,
        }
    }

    pub fn texture(&self, layer: Layer) -> Result<Uniform<'a>> {
        Ok(Uniform::Texture(self.canvas.layer(layer)?.texture()))
    }

    /// Runs a fragment shader on the marked cells.
    pub fn screen(&self, pass: Pass, cells: &DirtyTiles) -> Result<()> {
        let ((vertices, buffer), rectangles) = (&self.resources.rectangles, cells.triangles());
        buffer.stream(rectangles.as_flattened());
        self.run(
            pass,
            vertices,
            [Range { indices: None, primitive: Primitive::Triangle, span: 0..2 * rectangles.len() }],
            Cull::None,
        )
    }

    pub fn run<'r>(
        &self,
        pass: Pass,
        vertices: &VertexArray,
        ranges: impl IntoIterator<Item = Range<'r>>,
        cull: Cull,
    ) -> Result<()> {
        let gpu = &self.resources.gpu;
        self.bound(pass, vertices, |bindings| {
            for (index, range) in ranges.into_iter().enumerate() {
                gpu.draw(bindings, Draw { range, depth: pass.depth, blend: pass.blend, cull });
                if self.assisted || index > 0 {
                    gpu.flush();
                }
            }
        })
    }

    /// The uniforms that every pass gets.
    pub fn view_uniforms(&self) -> [(&'static str, Uniform<'static>); 7] {
        let homogeneous = |viewpoint: Viewpoint| Uniform::Vec4(viewpoint.place.push(viewpoint.w).into());
        [
            ("model_to_clip", Uniform::Mat4(self.tile.model_to_clip)),
            ("target_size", Uniform::Vec2(self.tile.size.map(|side| side as f32))),
            ("pixel", Uniform::Vec2(self.tile.size.map(|side| 1.0 / side as f32))),
            ("eye", homogeneous(self.sight.eye)),
            ("light", homogeneous(self.sight.light)),
            ("feature_size", Uniform::Float(self.shot.look.criteria.feature_size)),
            ("fade", Uniform::Int(self.shot.look.criteria.fade.into())),
        ]
    }

    /// Hands `work` the pass's target, program and uniforms, and times it if asked to.
    pub fn bound<T>(&self, pass: Pass, vertices: &VertexArray, work: impl FnOnce(Bindings) -> T) -> Result<T> {
        let gpu = &self.resources.gpu;
        let program = &*self.resources.programs.get(gpu, pass.shader, pass.switches)?;
        let uniforms = &[&self.view_uniforms(), pass.uniforms].concat();
        let target = match pass.depth {
            Depth::Ignore => self.canvas.layer(pass.into)?,
            Depth::Write => self.canvas.with_depth(pass.into)?,
        };
        let bindings = Bindings { target, program, uniforms, vertices };
        let Some(timers) = &self.timers else { return Ok(work(bindings)) };
        let (timer, result) = Timer::around(gpu, || work(bindings))?;
        timers.borrow_mut().push((pass.shader, timer));
        Ok(result)
    }
}
