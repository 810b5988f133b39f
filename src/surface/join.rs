//! One surface out of several that were each prepared in a model space of their own.

use std::sync::{Arc, OnceLock};

use nalgebra::Matrix3;

use super::vertex_sums::VertexSums;
use super::{Curvature, Surface, SurfaceOptions, median_edge};
use crate::mesh::{Adjacency, Label, Labels, Placement, Similarity, Solid, reversed};
use crate::parallel::Jobs;

/// A surface, and one place where it stands.
pub(crate) struct Placed<'a> {
    pub surface: &'a Surface,
    /// From its model space to that of the whole.
    pub transform: Similarity,
    /// The part that it is there, if not the one in its labels.
    pub part: Option<u32>,
    /// See [`Surface::feature_scale`].
    pub feature_scale: f32,
}

/// Where a placed surface starts in the whole.
#[derive(Clone, Copy, Default)]
struct Start {
    vertex: u32,
    triangle: u32,
}

impl Surface {
    /// The surfaces one after the other. The options and conventions are those of the first.
    pub(crate) fn join(pieces: &[Placed], placement: Placement) -> Self {
        let mut end = Start::default();
        let mut advance = |piece: &Placed| {
            let (vertices, triangles) = (piece.surface.positions.len() as u32, piece.surface.drawn as u32);
            let next = Start { vertex: end.vertex + vertices, triangle: end.triangle + triangles };
            std::mem::replace(&mut end, next)
        };
        let pieces: Vec<_> = pieces.iter().map(|piece| (piece, advance(piece))).collect();
        let (pieces, vertex_count) = (pieces.as_slice(), |surface: &Surface| surface.positions.len());

        let positions = gather(pieces, vertex_count, |piece, _, positions| {
            let moved = piece.surface.positions.iter().map(|point| piece.transform.of(point.cast()).cast());
            fill(positions, moved);
        });
        let normals = gather(pieces, vertex_count, |piece, _, normals| {
            let turn = piece.turn();
            fill(normals, piece.surface.normals.iter().map(|normal| turn * normal));
        });
        let curvatures = gather(pieces, vertex_count, |piece, _, curvatures| {
            let (turn, scale) = (piece.turn(), piece.transform.scale as f32);
            let moved = |k: &Curvature| Curvature { e1: turn * k.e1, k1: k.k1 / scale, k2: k.k2 / scale };
            fill(curvatures, piece.surface.curvatures.iter().map(moved));
        });
        let mesh_vertices = gather(pieces, vertex_count, |piece, start, names| {
            fill(names, piece.surface.mesh_vertices.iter().map(|name| start.vertex + name));
        });
        let feature_scales = gather(pieces, vertex_count, |piece, _, scales| scales.fill(piece.feature_scale));

        let triangle_count = |surface: &Surface| surface.drawn;
        let mut triangles = gather(pieces, triangle_count, |piece, start, triangles| {
            fill(triangles, piece.wound(piece.surface.triangles(), start));
        });
        let twins = |&(piece, start): &(&'_ Placed, Start)| -> Vec<_> {
            piece.wound(&piece.surface.triangles[piece.surface.drawn..], start).collect()
        };
        triangles.extend(pieces.iter().flat_map(twins));
        let labels = gather(pieces, triangle_count, |piece, _, labels| {
            let relabel = |label: Label| Label { part: piece.part.unwrap_or(label.part), ..label };
            fill(labels, (0..piece.surface.drawn).map(|triangle| relabel(piece.surface.labels.of(triangle))));
        });
        let creases = pieces.iter().flat_map(|&(piece, start)| {
            piece.surface.creases.iter().map(move |crease| crease.map(|name| start.vertex + name))
        });
        let mut solid = Solid::default();
        for (piece, start) in pieces {
            solid.add(&piece.surface.solid, &piece.transform, [start.vertex, start.triangle]);
        }

        let (first, surfaces) = (pieces[0].0.surface, || pieces.iter().map(|(piece, _)| piece.surface));
        let options = SurfaceOptions {
            solid: Solid::default(),
            cut: surfaces().any(|surface| surface.options.cut),
            two_sided: surfaces().any(Surface::two_sided),
            ..first.options
        };
        let joined = Self {
            id: 0,
            options,
            placement,
            conventions: first.conventions,
            median_edge: median_edge(&positions, &triangles),
            sums: VertexSums::new(&triangles, positions.len()),
            positions,
            triangles,
            drawn: end.triangle as usize,
            see_through: 0,
            labels: Labels(labels),
            contents: Arc::clone(&first.contents),
            feature_scales,
            mesh_vertices,
            creases: creases.collect(),
            solid,
            pinned: Vec::new(),
            normals,
            curvatures,
            derivatives: OnceLock::new(),
            rings: OnceLock::new(),
            meshlets: OnceLock::new(),
            adjacency: adjacency(pieces).map_or_else(OnceLock::new, OnceLock::from),
            edges: OnceLock::new(),
            bvh: OnceLock::new(),
            intersections: OnceLock::new(),
            openings: OnceLock::new(),
        };
        joined.changed()
    }
}

impl Placed<'_> {
    fn turn(&self) -> Matrix3<f32> {
        self.transform.turn.cast()
    }

    /// Some of its triangles in the whole. A mirror turns the surface inside out, unless the winding turns too.
    fn wound(&self, triangles: &[[u32; 3]], start: Start) -> impl Iterator<Item = [u32; 3]> {
        let mirrors = self.transform.mirrors();
        let moved = triangles.iter().map(move |&[a, b, c]| [a + start.vertex, b + start.vertex, c + start.vertex]);
        moved.map(move |triangle| if mirrors { reversed(triangle) } else { triangle })
    }
}

/// That of the whole, unless an edge is not manifold.
fn adjacency(pieces: &[(&Placed, Start)]) -> Option<Adjacency> {
    let is_manifold = pieces.iter().all(|(piece, _)| piece.surface.adjacency().is_manifold());
    let twins = |piece: &Placed, start: Start, twins: &mut [u32]| {
        let (adjacency, mirrors) = (piece.surface.adjacency(), piece.transform.mirrors());
        let moved = |half_edge: u32| if mirrors { half_edge + 2 - 2 * (half_edge % 3) } else { half_edge };
        for (half_edge, twin) in (0..).zip(twins) {
            *twin = adjacency.twin(moved(half_edge)).map_or(crate::mesh::NONE, |own| 3 * start.triangle + moved(own));
        }
    };
    is_manifold.then(|| Adjacency::of_half_edges(gather(pieces, |surface| 3 * surface.drawn, twins)))
}

/// An array with a stretch for each piece, as long as `length` says, which `write` fills.
fn gather<T: bytemuck::Zeroable + Send>(
    pieces: &[(&Placed, Start)],
    length: impl Fn(&Surface) -> usize,
    write: impl Fn(&Placed, Start, &mut [T]) + Sync,
) -> Vec<T> {
    let mut all = bytemuck::zeroed_vec(pieces.iter().map(|(piece, _)| length(piece.surface)).sum());
    let mut rest = all.as_mut_slice();
    let stretches: Vec<_> = pieces.iter().flat_map(|(piece, _)| rest.split_off_mut(..length(piece.surface))).collect();
    stretches.into_iter().zip(pieces).run_jobs(|(stretch, &(piece, start))| write(piece, start, stretch));
    all
}

fn fill<T>(slots: &mut [T], values: impl Iterator<Item = T>) {
    slots.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
}
