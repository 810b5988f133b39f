//! The passes that draw the mesh, or search it for lines. This is where a software driver is helped.

use std::cell::RefMut;

use bytemuck::Pod;
use nalgebra::Vector3;

use super::context::{DrawContext, Pass};
use super::geometry::{Elements, Geometry, Reads};
use super::software::{Texels, TriangleCuller};
use super::strokes;
use crate::Result;
use crate::family::Family;
use crate::gl::{Blend, Buffer, Cull, Depth, Part, Primitive, Range};
use crate::lines::LineCandidates;
use crate::look::Ramp;
use crate::picture::byte;

/// A software driver rasterises a batch on its other threads while it sets up the next, so it gets about this many.
const SOFTWARE_BATCHES: usize = 16;
const LEAST_BATCH: usize = 2048;

/// A system resets a GPU that is busy with one batch for seconds.
const GPU_BATCH: usize = 1 << 21;

/// How the surface covers a layer.
pub(super) struct Coat {
    pub reads: Reads,
    pub fragments: Fragments,
    /// The colour where there is no mesh.
    pub backdrop: [f32; 4],
    /// Whether later passes read the depth.
    pub with_depth: bool,
}

/// What the pass's fragment shader gives, so that the CPU can give the same.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fragments {
    /// Nothing that is wanted.
    Unseen,
    /// The shaded surface.
    Tones,
    /// The colour that its program captures from the vertex shader.
    Colours,
    /// The normal, as `glsl/screen_normals.frag` packs it.
    Normals,
    /// A ramp of the n·l that its program captures.
    Intensities(Ramp),
}

/// Replaces a layer with the surface.
pub(super) fn draw(context: &DrawContext, pass: Pass, coat: Coat) -> Result<()> {
    if context.assisted {
        return rasterise(context, pass, coat);
    }
    let target = context.canvas.with_depth(pass.into)?;
    target.clear(coat.backdrop);
    target.clear_depth();
    let blend = if coat.fragments == Fragments::Unseen { Blend::Keep } else { Blend::Replace };
    let cull = if context.shot.surface.two_sided() { Cull::None } else { Cull::Back };
    draw_faces(context, Pass { depth: Depth::Write, blend, ..pass }, coat.reads, cull)
}

/// The same on the CPU. The driver runs only a vertex shader whose output is needed.
fn rasterise(context: &DrawContext, pass: Pass, Coat { reads, fragments, backdrop, with_depth }: Coat) -> Result<()> {
    let (colours, lit);
    let texels = match fragments {
        Fragments::Unseen => Texels::None,
        Fragments::Tones => Texels::Tones(backdrop.map(|share| byte(share) as u8)),
        Fragments::Normals => Texels::Normals,
        Fragments::Colours => {
            colours = captured(context, pass, reads)?;
            Texels::Colours(&colours)
        }
        Fragments::Intensities(ramp) => {
            lit = captured(context, pass, reads)?;
            Texels::Intensities(&lit, ramp, backdrop[0])
        }
    };
    let (raster, whole) = (&mut *context.resources.raster.borrow_mut(), Part::whole(context.tile.size));
    let coarse_depth = raster.draw(context.shot, &context.tile, texels, with_depth, &context.footprint);
    context.coarse_depth.replace(Some(coarse_depth));
    if with_depth {
        context.canvas.depth()?.write(whole, &raster.depths);
    }
    let target = context.canvas.layer(pass.into)?;
    match texels {
        Texels::None => target.clear(backdrop),
        _ => target.texture().write(whole, &raster.texels),
    }
    Ok(())
}

/// The captured output of a pass's vertex shader at each vertex.
fn captured<T: Pod>(context: &DrawContext, pass: Pass, reads: Reads) -> Result<Vec<T>> {
    let mut values = bytemuck::zeroed_vec(context.shot.surface.positions().len());
    let range = Range { indices: None, primitive: Primitive::Point, span: 0..values.len() };
    let (gpu, vertices) = (&context.resources.gpu, &geometry(context, reads)?.vertices);
    context.bound(pass, vertices, |bindings| gpu.capture(bindings, range, &mut values))??;
    Ok(values)
}

/// Draws the surface's triangles over what is there.
pub(super) fn draw_faces(context: &DrawContext, pass: Pass, reads: Reads, cull: Cull) -> Result<()> {
    match context.assisted {
        true => draw_some(context, pass, reads, &culled(context, |culler| culler.faces()), Primitive::Triangle, cull),
        false => draw_all(context, pass, reads, Elements::Occluders, cull),
    }
}

/// Feeds a geometry shader that strokes these families, and widens the footprint by where their strokes may lie.
pub(super) fn search(
    context: &DrawContext,
    pass: Pass,
    elements: Elements,
    reads: Reads,
    families: &[Family],
) -> Result<()> {
    let (shot, primitive) = (context.shot, elements.primitive());
    match elements {
        Elements::Triangles if context.assisted => {
            let candidates = LineCandidates::new(shot.surface, &context.sight, &shot.look.criteria, families);
            draw_some(
                context,
                pass,
                reads,
                &culled(context, |culler| culler.candidates(&candidates)),
                primitive,
                Cull::None,
            )
        }
        Elements::Folds if context.assisted => {
            draw_some(context, pass, reads, &culled(context, |culler| culler.folds()), primitive, Cull::None)
        }
        _ => {
            // Model space holds the mesh in its unit sphere.
            let bounds = context.tile.projector.ball_bounds()(Vector3::zeros(), 1.0, strokes::reach(shot));
            bounds.into_iter().for_each(|bounds| context.footprint.mark(bounds.low, bounds.high));
            draw_all(context, pass, reads, elements, Cull::None)
        }
    }
}

fn culled<T>(context: &DrawContext, choose: impl FnOnce(TriangleCuller) -> T) -> T {
    let (shot, projector) = (context.shot, &context.tile.projector);
    // The leeway counts for most in nearness where the mesh comes nearest to the eye.
    let nearest = (shot.camera.distance() - 1.0).max(shot.camera.depth_range()[0]);
    let reach = f64::from(strokes::highest_lift(shot)) + f64::from(strokes::MOST_LEEWAY) * projector.pixel_at(nearest);
    choose(TriangleCuller {
        surface: shot.surface,
        projector,
        depth: context.coarse_depth.borrow().as_ref(),
        footprint: &context.footprint,
        margin: strokes::margin(shot),
        leeway: (projector.nearness(nearest) - projector.nearness(nearest + reach)) as f32,
    })
}

fn draw_all(context: &DrawContext, pass: Pass, reads: Reads, elements: Elements, cull: Cull) -> Result<()> {
    let geometry = geometry(context, reads)?;
    let (indices, count) = geometry.whole(&context.resources.gpu, context.shot.surface, elements)?;
    context.run(pass, &geometry.vertices, batches(context, indices, elements.primitive(), count), cull)
}

fn draw_some(
    context: &DrawContext,
    pass: Pass,
    reads: Reads,
    items: &[impl Pod],
    primitive: Primitive,
    cull: Cull,
) -> Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    let indices = &context.resources.culled_indices;
    indices.stream(items);
    context.run(pass, &geometry(context, reads)?.vertices, batches(context, indices, primitive, items.len()), cull)
}

fn geometry<'a>(context: &DrawContext<'a>, reads: Reads) -> Result<RefMut<'a, Geometry>> {
    let (gpu, surface) = (&context.resources.gpu, context.shot.surface);
    let mut slot = context.resources.geometry.borrow_mut();
    let kept = slot.take().filter(|geometry| geometry.surface_id == surface.id());
    let mut geometry = kept.map_or_else(|| Geometry::new(gpu, surface), Ok)?;
    geometry.provide(gpu, surface, reads)?;
    Ok(RefMut::map(slot, |slot| slot.insert(geometry)))
}

fn batches<'r>(
    context: &DrawContext,
    indices: &'r Buffer,
    primitive: Primitive,
    count: usize,
) -> impl Iterator<Item = Range<'r>> {
    let batch = if context.assisted { count.div_ceil(SOFTWARE_BATCHES).max(LEAST_BATCH) } else { GPU_BATCH };
    (0..count).step_by(batch).map(move |start| Range {
        indices: Some(indices),
        primitive,
        span: start..count.min(start + batch),
    })
}
