//! Lines that run along the mesh's own edges, and where its triangles cross.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::criteria::Rule;
use super::segment::{End, Joint, Segment};
use super::solid::{self, EDGE_ON};
use super::sweep::{Sweep, Within};
use crate::mesh::Across;
use crate::parallel::{RUN, gathered, in_runs};
use crate::simd::Vectors;
use crate::surface::{Edges, MESHLET_TRIANGLES, Piercing, Surface};

pub(super) fn along(surface: &Surface, half_edges: &[u32]) -> Vec<Segment> {
    half_edges.iter().map(|&half_edge| segment(surface, half_edge)).collect()
}

/// Whether a line of sight that runs into the surface at a triangle is sure to be stopped: the eye is outside, and no
/// rim lets it in.
fn is_shut_in(sweep: &Sweep, triangle: usize) -> bool {
    let (eye, surface) = (&sweep.sight.eye, sweep.surface);
    sweep.skips_hidden(triangle)
        && (surface.two_sided() || surface.edges().rims.is_empty())
        && (eye.w == 0.0 || eye.place.norm() > 1.0)
}

/// The creases, less those that are sure to be hidden, and the middles of rounds and bevels.
pub(super) fn creases(sweep: &Sweep) -> Vec<Segment> {
    let (surface, eye) = (sweep.surface, &sweep.sight.eye);
    let (triangles, adjacency) = (surface.triangles(), surface.adjacency());
    let is_exposed = |half_edge: u32| {
        let Across::One(other) = adjacency.across(half_edge) else { return true };
        let apex = |half_edge: u32| triangles[half_edge as usize / 3][(half_edge as usize + 2) % 3];
        let [from, to] = Edges::ends(triangles, half_edge);
        let ([start, end, own], across) =
            (surface.corners([from, to, apex(half_edge)]), surface.positions()[apex(other) as usize]);
        let (normals, view) =
            ([(end - start).cross(&(own - start)), (across - start).cross(&(end - start))], eye.from(start));
        let [first, second] = normals.map(|normal| normal.dot(&view) < -1e-4 * normal.norm() * view.norm());
        let is_convex = normals[0].dot(&(across - start)) <= 0.0;
        !if is_convex { first && second } else { first || second }
    };
    let creases = &surface.edges().creases;
    let may_show = |half_edge: u32| !is_shut_in(sweep, half_edge as usize / 3) || is_exposed(half_edge);
    let drawn =
        |half_edge| (may_show(half_edge) && !solid::is_merged(sweep, half_edge)).then(|| segment(surface, half_edge));
    let mut segments = gathered(creases.len(), 1024, |index| drawn(creases[index]));
    segments.extend(solid::middles(sweep));
    segments
}

pub(super) fn intersections(surface: &Surface) -> Vec<Segment> {
    let end = |Piercing { position, edge, triangle }| End::at(position, Joint::at_piercing(edge, triangle));
    surface
        .intersections()
        .iter()
        .map(|piece| Segment { ends: piece.ends.map(end), triangle: piece.triangle })
        .collect()
}

pub(super) fn wireframe(surface: &Surface) -> Vec<Segment> {
    let adjacency = surface.adjacency();
    (0..3 * surface.triangles().len() as u32)
        .filter(|&half_edge| !matches!(adjacency.across(half_edge), Across::One(other) if other < half_edge))
        .map(|half_edge| segment(surface, half_edge))
        .collect()
}

/// The edges between a front face and a back face. With the rims, they hold the whole outline of the mesh as it is
/// drawn, so unlike the zeros of the interpolated n·v they neither break nor hide behind a facet.
pub(super) fn contours(sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
    let (surface, eye) = (sweep.surface, &sweep.sight.eye);
    let (triangles, adjacency, names) = (surface.triangles(), surface.adjacency(), surface.mesh_vertices());
    let face_normal = |triangle: [u32; 3]| {
        let [a, b, c] = surface.corners(triangle);
        (a, (b - a).cross(&(c - a)))
    };
    // In an elevation, many faces of a solid are seen edge-on.
    let edge_on = if surface.solid().traits.is_empty() { 0.0 } else { EDGE_ON * EDGE_ON };
    const { assert!(RUN.is_multiple_of(MESHLET_TRIANGLES) && MESHLET_TRIANGLES <= 16) };
    let front = in_runs(triangles.len(), &|first, front| {
        let meshlets = front.chunks_mut(MESHLET_TRIANGLES).zip(triangles[first..].chunks(MESHLET_TRIANGLES));
        dispatch!(Level::new(), simd => for ((front, triangles), &facing) in meshlets.zip(&sweep.facing[first / MESHLET_TRIANGLES..]) {
            if facing != 0.0 {
                front.fill(facing > 0.0);
                continue;
            }
            let [a, b, c] = Vectors::corners(simd, surface.positions(), triangles);
            let (normals, away) = (b.minus(&a).cross(&c.minus(&a)), a.times(f32x16::splat(simd, eye.w)).relative_to(&eye.place));
            let along = -normals.dots(&away);
            let bits = (along * along.abs()).simd_gt(normals.norm_squared() * edge_on * away.norm_squared()).to_bitmask();
            front.iter_mut().enumerate().for_each(|(lane, front)| *front = bits >> lane & 1 == 1);
        });
    });
    let has_seams = !surface.edges().seams.is_empty();
    let across = |triangle: usize, k: usize| {
        adjacency.twin((3 * triangle + k) as u32).map_or(triangle, |other| other as usize / 3)
    };
    let may_fold = |triangle: usize, _| {
        let [own, a, b, c] =
            [triangle, across(triangle, 0), across(triangle, 1), across(triangle, 2)].map(|t| front[t]);
        (own != a) | (own != b) | (own != c) | (has_seams & !sweep.skips_hidden(triangle))
    };
    sweep.triangles_where(Within::Folding, may_fold, |triangle, found| {
        for half_edge in 3 * triangle.index..3 * triangle.index + 3 {
            let Some(other) = adjacency.twin(half_edge) else { continue };
            let start = |half_edge| names[Edges::ends(triangles, half_edge)[0] as usize];
            // Across the seam of a non-orientable surface, the two windings disagree.
            let folds = (front[triangle.index as usize] != front[other as usize / 3])
                != (has_seams && start(half_edge) == start(other));
            if !folds || (other < half_edge && sweep.may_fold(other as usize / 3 / MESHLET_TRIANGLES)) {
                continue;
            }
            // A concave fold is hidden, unless back faces show. Hidden, it is the wall of a bore.
            let (corner, normal) = face_normal(triangle.vertices);
            let opposite = triangles[other as usize / 3][(other as usize + 2) % 3];
            if sweep.keeps_back_faces()
                || !rule.trim
                || normal.dot(&(surface.positions()[opposite as usize] - corner)) <= 0.0
            {
                found.push(segment(surface, half_edge));
            }
        }
    })
}

/// Every edge that can lie on the outline. The mesh is drawn over them, which leaves the exterior ones.
pub(super) fn silhouette(sweep: &Sweep, rule: &Rule) -> Vec<Segment> {
    [contours(sweep, rule), along(sweep.surface, &sweep.surface.edges().rims)].concat()
}

fn segment(surface: &Surface, half_edge: u32) -> Segment {
    let ends = Edges::ends(surface.triangles(), half_edge).map(|vertex| {
        let name = surface.mesh_vertices()[vertex as usize];
        End::at(surface.positions()[vertex as usize], Joint::on_edge(name, name))
    });
    Segment { ends, triangle: half_edge / 3 }
}
