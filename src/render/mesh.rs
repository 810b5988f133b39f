//! The passes that draw the mesh, or look through it for lines.

use std::cell::RefMut;

use bytemuck::{Pod, cast_slice};
use nalgebra::Vector3;
use rayon::prelude::*;

use super::frame::{Frame, Pass, Resources};
use super::geometry::{Geometry, Outline, Reads, with_neighbours};
use super::shaders::HIGHEST_LIFT;
use super::software::{self, Colours, Fill, Prospects, Shadow};
use super::strokes;
use super::tile::Bounds;
use crate::Result;
use crate::family::Family;
use crate::gl::{Blend, Buffer, Cull, Depth, Part, Primitive, Range};
use crate::look::Ramp;
use crate::settings::Rgb;
use crate::surface::{MESHLET_TRIANGLES, Meshlet};

/// A software driver rasterises a batch on its other threads while it sets up the next, so all but the last are free.
const BATCHES: usize = 16;
const LEAST_BATCH: usize = 2048;

/// A system resets a GPU that is busy with one batch for seconds.
const GPU_BATCH: usize = 1 << 21;

/// How the surface covers a layer.
pub(super) struct Coat {
    pub reads: Reads,
    pub fragments: Fragments,
    /// The colour where there is no mesh.
    pub backdrop: [f32; 4],
    /// See [`Depth::Write`].
    pub depth_offset: f32,
}

/// What a fragment shader gives.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fragments {
    /// Nothing that is wanted.
    Unseen,
    Flat([f32; 4]),
    /// One colour, times a ramp of n·l.
    Lit(Rgb, Ramp),
    /// Just the colour that its program captures from the vertex shader.
    Captured,
    Shaded,
}

/// Replaces a layer, and the depth buffer, with the surface.
pub(super) fn draw(frame: &Frame, pass: Pass, Coat { reads, fragments, backdrop, depth_offset }: Coat) -> Result<()> {
    let (Resources { gpu, sifting, .. }, shot) = (frame.resources, frame.shot);
    let blend = if fragments == Fragments::Unseen { Blend::Keep } else { Blend::Replace };
    let (pass, target) = (Pass { depth: Depth::Write(depth_offset), blend, ..pass }, frame.canvas.layer(pass.into)?);
    let cull = if shot.surface.two_sided() { Cull::None } else { Cull::Back };
    if !gpu.driver().software || fragments == Fragments::Shaded {
        target.clear(backdrop);
        target.clear_depth();
        return draw_faces(frame, pass, reads, cull);
    }
    let (mut by_vertex, mut lit) = (Vec::new(), Vec::new());
    let colours = match fragments {
        Fragments::Flat(colour) => Colours::Flat(colour),
        Fragments::Lit(colour, ramp) => {
            let (light, vertices) = (&frame.sight.light, (shot.surface.positions(), shot.surface.normals()));
            let at_vertex = |(&position, normal): (_, &Vector3<f32>)| {
                normal.dot(&light.from(position)) / light.from(position).norm()
            };
            lit.par_extend(vertices.into_par_iter().map(at_vertex));
            Colours::Lit { lit: &lit, colour, ramp }
        }
        Fragments::Captured => {
            by_vertex.resize(shot.surface.positions().len(), [0.0; 3]);
            let vertices = &geometry(frame, reads)?.vertices;
            frame.bound(pass, vertices, |bindings| gpu.capture(bindings, &mut by_vertex))??;
            Colours::ByVertex(&by_vertex)
        }
        _ => Colours::None,
    };
    let (sieve, raster) = &mut *sifting.borrow_mut();
    let fill = Some((&mut *raster, &Fill { depth_offset, backdrop, colours }));
    let left_over = sieve.sift(shot.surface, &shot.camera.viewpoint(), &frame.tile, &frame.footprint, fill);
    frame.rasterised.set(true);
    frame.canvas.depth.write(Part::whole(frame.tile.size), cast_slice(&raster.depths), raster.stride);
    match colours {
        Colours::None => target.clear(backdrop),
        _ => target.texture().write(Part::whole(frame.tile.size), cast_slice(&raster.colours), raster.stride),
    }
    draw_sifted(frame, pass, reads, &left_over, Primitive::Triangle, cull)
}

/// Draws the surface over what is there.
pub(super) fn draw_faces(frame: &Frame, pass: Pass, reads: Reads, cull: Cull) -> Result<()> {
    let (Resources { gpu, sifting, .. }, shot) = (frame.resources, frame.shot);
    if !gpu.driver().software {
        return draw_whole(frame, pass, reads, Outline::Triangles, cull);
    }
    frame.rasterised.set(false);
    let kept = sifting.borrow_mut().0.sift(shot.surface, &shot.camera.viewpoint(), &frame.tile, &frame.footprint, None);
    draw_sifted(frame, pass, reads, &kept, Primitive::Triangle, cull)
}

/// Feeds a geometry shader that strokes these families, and widens the footprint by where their strokes may lie.
pub(super) fn outline(frame: &Frame, pass: Pass, outline: Outline, families: &[Family]) -> Result<()> {
    let (Resources { gpu, sifting, .. }, shot, eye) = (frame.resources, frame.shot, &frame.sight.eye);
    let (surface, tile, footprint, reach) = (shot.surface, &frame.tile, &frame.footprint, strokes::reach(shot));
    let reads = if outline == Outline::Triangles { Reads::Derivatives } else { Reads::Positions };
    let mark = |bounds: Bounds| footprint.mark(bounds.low, bounds.high);
    if !gpu.driver().software || matches!(outline, Outline::Creases | Outline::Rims) {
        // Model space holds the mesh in its unit sphere.
        tile.around(Vector3::zeros(), 1.0 + HIGHEST_LIFT, reach).into_iter().for_each(mark);
        return draw_whole(frame, pass, reads, outline, Cull::None);
    }
    let raster = &sifting.borrow().1;
    let shadow = frame.rasterised.get().then(|| frame.shadow.get_or_init(|| Shadow::new(raster)));
    let may_show = |meshlet: &Meshlet| {
        let bounds = tile.around(meshlet.centre, meshlet.radius + HIGHEST_LIFT, reach);
        bounds.filter(|bounds| !shadow.is_some_and(|shadow| shadow.hides(bounds))).map(mark).is_some()
    };
    let triangles = surface.triangles();
    if outline == Outline::Triangles {
        let prospects = Prospects::new(surface, eye, &shot.look.criteria, families);
        let kept = software::chosen(surface, |meshlet, own, kept| {
            prospects.choose(&triangles[own], || may_show(meshlet), kept)
        });
        return draw_sifted(frame, pass, reads, &kept, outline.primitive(), Cull::None);
    }
    let (adjacency, at_cut) = (surface.adjacency(), &surface.edges().meshlets_at_cuts);
    let kept = software::chosen(surface, |meshlet, own, kept| {
        if (meshlet.facing(eye.from(meshlet.centre), eye.w) == 0.0 || at_cut[own.start / MESHLET_TRIANGLES])
            && may_show(meshlet)
        {
            kept.extend(own.map(|index| with_neighbours(triangles, adjacency, index)));
        }
    });
    draw_sifted(frame, pass, reads, &kept, outline.primitive(), Cull::None)
}

fn draw_whole(frame: &Frame, pass: Pass, reads: Reads, outline: Outline, cull: Cull) -> Result<()> {
    let geometry = geometry(frame, reads)?;
    let (indices, count) = geometry.whole(&frame.resources.gpu, frame.shot.surface, outline)?;
    frame.run(pass, &geometry.vertices, batches(frame, indices, outline.primitive(), count), cull)
}

fn draw_sifted(
    frame: &Frame,
    pass: Pass,
    reads: Reads,
    items: &[impl Pod],
    primitive: Primitive,
    cull: Cull,
) -> Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    let indices = &frame.resources.sifted;
    indices.stream(items);
    frame.run(pass, &geometry(frame, reads)?.vertices, batches(frame, indices, primitive, items.len()), cull)
}

fn geometry<'a>(frame: &Frame<'a>, reads: Reads) -> Result<RefMut<'a, Geometry>> {
    let (gpu, surface) = (&frame.resources.gpu, frame.shot.surface);
    let mut slot = frame.resources.geometry.borrow_mut();
    let kept = slot.take().filter(|geometry| geometry.surface_id == surface.id());
    let mut geometry = kept.map_or_else(|| Geometry::new(gpu, surface), Ok)?;
    geometry.provide(gpu, surface, reads)?;
    Ok(RefMut::map(slot, |slot| slot.insert(geometry)))
}

fn batches<'r>(
    frame: &Frame,
    indices: &'r Buffer,
    primitive: Primitive,
    count: usize,
) -> impl Iterator<Item = Range<'r>> {
    let software = frame.resources.gpu.driver().software;
    let batch = if software { count.div_ceil(BATCHES).max(LEAST_BATCH) } else { GPU_BATCH };
    (0..count).step_by(batch).map(move |start| Range::Indexed(indices, primitive, start..count.min(start + batch)))
}
