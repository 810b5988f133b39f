//! What the passes of one frame share: the view, the buffers, and ways to draw the mesh and the screen.

use std::cell::{OnceCell, RefCell, RefMut};

use super::canvas::{Canvas, Layer};
use super::cells::Cells;
use super::cull::{Culled, Interest};
use super::geometry::{Folds, Geometry, Outline, Reads};
use super::shaders::{Programs, Shader, location};
use super::tile::Tile;
use super::{Shot, cull};
use crate::Result;
use crate::camera::Viewpoint;
use crate::gl::{Blend, Buffer, Cull, Depth, Draw, Gpu, Primitive, Range, Timer, Uniform, VertexArray};
use crate::lines::Sight;
use crate::surface::Patch;

/// A software driver rasterises a batch on its other threads while it sets up the next.
const BATCH_TRIANGLES: usize = 16_384;

/// A system resets a GPU that is busy with one batch for seconds.
const GPU_BATCH_TRIANGLES: usize = 1 << 21;

pub(super) type Uniforms<'a> = [(&'static str, Uniform<'a>)];

/// What renderers on one context share.
pub(super) struct Resources {
    pub gpu: Gpu,
    programs: Programs,
    geometry: RefCell<Option<Geometry>>,
    culled: RefCell<Culled>,
    kept_buffer: Buffer,
    chosen_buffer: Buffer,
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
            culled: RefCell::default(),
            kept_buffer: Buffer::new(gpu)?,
            chosen_buffer: Buffer::new(gpu)?,
            rectangles: streamed(&[(location::POSITION, 2)])?,
            strokes: streamed(&[(location::POSITION, 3), (location::STROKE, 4)])?,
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

pub(super) struct Frame<'a> {
    pub resources: &'a Resources,
    pub canvas: &'a Canvas,
    pub shot: &'a Shot<'a>,
    pub tile: Tile,
    /// The view that defines the lines and the shading.
    pub sight: Sight,
    footprint: OnceCell<Cells>,
    /// Each pass's timer, if they are timed.
    pub timers: Option<RefCell<Vec<(Shader, Timer)>>>,
}

impl<'a> Frame<'a> {
    pub fn new(resources: &'a Resources, canvas: &'a Canvas, shot: &'a Shot<'a>, tile: Tile) -> Self {
        Self { resources, canvas, shot, tile, sight: shot.sight(), footprint: OnceCell::new(), timers: None }
    }

    /// Where the mesh may lie. On a software driver, the first call also chooses the triangles to draw.
    pub fn footprint(&self) -> &Cells {
        self.footprint.get_or_init(|| {
            let cells = Cells::new(self.tile.size, !self.resources.gpu.driver().software);
            self.cull(Interest::Mark(&cells));
            cells
        })
    }

    /// Says, before the mesh is drawn, that it matters only in these cells.
    pub fn confine_to(&self, cells: &Cells) {
        self.footprint.get_or_init(|| {
            self.cull(Interest::Within(cells));
            Cells::new(self.tile.size, true)
        });
    }

    fn cull(&self, interest: Interest) {
        let Resources { gpu, culled, kept_buffer, .. } = self.resources;
        if gpu.driver().software {
            let culled = &mut *culled.borrow_mut();
            culled.update(self.shot.surface, &self.shot.camera.viewpoint(), &self.tile, interest);
            kept_buffer.stream(&culled.kept);
        }
    }

    pub fn texture(&self, layer: Layer) -> Result<Uniform<'a>> {
        Ok(Uniform::Texture(self.canvas.layer(layer)?.texture()))
    }

    /// Draws the surface.
    pub fn mesh(&self, pass: Pass, reads: Reads) -> Result<()> {
        self.mesh_culled(pass, reads, if self.shot.surface.two_sided() { Cull::None } else { Cull::Back })
    }

    pub fn mesh_culled(&self, pass: Pass, reads: Reads, cull: Cull) -> Result<()> {
        let (gpu, geometry) = (&self.resources.gpu, self.geometry(reads)?);
        let (indices, count) = if gpu.driver().software {
            self.footprint();
            (&self.resources.kept_buffer, self.resources.culled.borrow().kept.len())
        } else {
            geometry.whole(gpu, self.shot.surface, Outline::Triangles)?
        };
        self.run(pass, &geometry.vertices, self.batches(indices, Primitive::Triangle, count), cull)
    }

    /// Feeds a geometry shader. A software driver gets only the patches that, by their facing, `may_hold_line`.
    pub fn outline(&self, pass: Pass, outline: Outline, may_hold_line: impl Fn(&Patch, f32) -> bool) -> Result<()> {
        let (Resources { gpu, chosen_buffer, .. }, surface, eye) = (self.resources, self.shot.surface, &self.sight.eye);
        let geometry =
            self.geometry(if outline == Outline::Triangles { Reads::Derivatives } else { Reads::Positions })?;
        let (indices, count) = match outline {
            Outline::Triangles if gpu.driver().software => {
                let kept =
                    cull::chosen(surface, eye, surface.triangles(), |_, patch, facing| may_hold_line(patch, facing));
                chosen_buffer.stream(&kept);
                (chosen_buffer, kept.len())
            }
            Outline::Folds if gpu.driver().software => {
                let Folds { triangles, at_cut } = geometry.folds(surface);
                let kept = cull::chosen(surface, eye, triangles, |index, patch, facing| {
                    at_cut[index] || may_hold_line(patch, facing)
                });
                chosen_buffer.stream(&kept);
                (chosen_buffer, kept.len())
            }
            _ => geometry.whole(gpu, surface, outline)?,
        };
        let primitive = match outline {
            Outline::Triangles => Primitive::Triangle,
            Outline::Folds => Primitive::TriangleWithNeighbours,
            Outline::Creases | Outline::Rims => Primitive::Line,
        };
        self.run(pass, &geometry.vertices, self.batches(indices, primitive, count), Cull::None)
    }

    fn geometry(&self, reads: Reads) -> Result<RefMut<'a, Geometry>> {
        let (gpu, surface) = (&self.resources.gpu, self.shot.surface);
        let mut slot = self.resources.geometry.borrow_mut();
        let kept = slot.take().filter(|geometry| geometry.surface_id == surface.id());
        let mut geometry = kept.map_or_else(|| Geometry::new(gpu, surface), Ok)?;
        geometry.provide(gpu, surface, reads)?;
        Ok(RefMut::map(slot, |slot| slot.insert(geometry)))
    }

    fn batches<'r>(&self, indices: &'r Buffer, primitive: Primitive, count: usize) -> impl Iterator<Item = Range<'r>> {
        let (first, batch) = match self.resources.gpu.driver().software {
            true => (BATCH_TRIANGLES / 8, (count / 16).clamp(BATCH_TRIANGLES, 8 * BATCH_TRIANGLES)),
            false => (GPU_BATCH_TRIANGLES, GPU_BATCH_TRIANGLES),
        };
        // The first batches are short, so that the other threads soon have work.
        let after = move |&start: &usize| Some(count.min(start + start.clamp(first, batch)));
        let bounds = std::iter::successors(Some(0), after);
        let ranges = bounds.clone().zip(bounds.skip(1)).take_while(|(start, end)| start < end);
        ranges.map(move |(start, end)| Range::Indexed(indices, primitive, start..end))
    }

    /// Runs a fragment shader on the marked cells.
    pub fn screen(&self, pass: Pass, cells: &Cells) -> Result<()> {
        let ((vertices, buffer), rectangles) = (&self.resources.rectangles, cells.triangles());
        buffer.stream(rectangles.as_flattened());
        self.run(pass, vertices, [Range::Vertices(6 * rectangles.len())], Cull::None)
    }

    pub fn run<'r>(
        &self,
        Pass { shader, switches, into, uniforms, depth, blend }: Pass,
        vertices: &VertexArray,
        ranges: impl IntoIterator<Item = Range<'r>>,
        cull: Cull,
    ) -> Result<()> {
        let gpu = &self.resources.gpu;
        let (program, target) = (&*self.resources.programs.get(gpu, shader, switches)?, self.canvas.layer(into)?);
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
            for (index, range) in ranges.into_iter().enumerate() {
                gpu.draw(Draw { target, program, uniforms, vertices, range, depth, blend, cull });
                if gpu.driver().software || index > 0 {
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
