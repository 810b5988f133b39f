//! Tells the holes where a scan lacks a few triangles from the rims of its shape.

use nalgebra::Vector3;

use super::{Edges, PIXEL, Surface};
use crate::mesh::Sets;

/// A pinhole's box has a shorter diagonal than this, and its rim no more edges.
const WIDEST: f32 = 40.0 * PIXEL;
const MOST_EDGES: usize = 48;
/// A hole that was made on purpose has over four edges, whose lengths differ by less than this factor, or lies in a plane.
const UNEVEN: f32 = 1.25;

/// The rims, by their half-edges, that do not go round a pinhole.
pub(super) fn without(surface: &Surface, rims: &[u32]) -> Vec<u32> {
    let ends = |half_edge: u32| Edges::ends(surface.triangles(), half_edge);
    let names = |half_edge: u32| ends(half_edge).map(|vertex| surface.mesh_vertices[vertex as usize]);
    let loops = Sets::new(if rims.is_empty() { 0 } else { surface.positions.len() });
    rims.iter().map(|&rim| names(rim)).for_each(|[a, b]| loops.join(a, b));
    let mut rims: Vec<_> = rims.iter().map(|&rim| (loops.root(names(rim)[0]), rim)).collect();
    rims.sort_unstable();
    let is_pinhole = |rim: &[(u32, u32)]| {
        let corners = |half_edge: u32| surface.corners(surface.triangles()[half_edge as usize / 3]);
        let facing = |[a, b, c]: [Vector3<f32>; 3]| (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
        let (origin, first) = (surface.positions[ends(rim[0].1)[0] as usize], facing(corners(rim[0].1)));
        let [mut low, mut high, mut area, mut normal] = [Vector3::zeros(); 4];
        let (mut shortest, mut longest, mut is_flat) = (f32::MAX, 0f32, true);
        for &(_, half_edge) in rim {
            let [from, to] = ends(half_edge).map(|vertex| surface.positions[vertex as usize] - origin);
            let (own, length) = (facing(corners(half_edge)), (to - from).norm());
            (low, high, area, normal) = (low.inf(&to), high.sup(&to), area + from.cross(&to), normal + own);
            (shortest, longest, is_flat) =
                (shortest.min(length), longest.max(length), is_flat && (own - first).norm() < 1e-3);
        }
        // A hole's rim runs clockwise, and an island's the other way.
        (high - low).norm() < WIDEST
            && area.dot(&normal) < -0.5 * area.norm() * normal.norm()
            && !is_flat
            && (rim.len() <= 4 || longest > UNEVEN * shortest)
    };
    let kept = rims.chunk_by(|a, b| a.0 == b.0).filter(|rim| rim.len() > MOST_EDGES || !is_pinhole(rim));
    kept.flatten().map(|rim| rim.1).collect()
}
