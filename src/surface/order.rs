//! Sorts a mesh along a Z curve, so that neighbours share cache lines, vertex caches and normal cones.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::at_corners;
use crate::mesh::{Adjacency, Labels, Mesh};

pub(super) struct Ordered {
    pub positions: Vec<Vector3<f32>>,
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's former index.
    pub origins: Vec<u32>,
    /// Each triangle's.
    pub order: Vec<u32>,
    /// Of the drawn triangles.
    pub labels: Labels,
    /// That of the mesh, for the drawn triangles in their new order.
    pub adjacency: Option<Adjacency>,
}

/// `mesh` is `whole`, or its cut. The twins that a cut adds stay behind the triangles that are drawn.
pub(super) fn along_z_curve(mesh: &Mesh, whole: &Mesh) -> Ordered {
    let (drawn, adjacency) = (whole.triangles.len(), whole.known_adjacency.as_deref());
    let mut keys: Vec<u64> =
        mesh.positions.par_iter().enumerate().map(|(i, p)| u64::from(z_code(p)) << 32 | i as u64).collect();
    keys.par_sort_unstable();
    let origins: Vec<u32> = keys.into_iter().map(|key| key as u32).collect();
    let mut rank = vec![0; origins.len()];
    for (new, &old) in (0..).zip(&origins) {
        rank[old as usize] = new;
    }
    let renumbered: Vec<[u32; 3]> = mesh.triangles.par_iter().map(|&t| at_corners(&rank, t)).collect();
    let (mut order, places) = by_lowest_vertex(&renumbered[..drawn], rank.len());
    let adjacency = adjacency.filter(|adjacency| adjacency.is_manifold()).map(|adjacency| {
        Adjacency::of_twins(drawn, |triangle| {
            let moved = |old: u32| 3 * places[old as usize / 3] + old % 3;
            let twin = |k: u32| adjacency.twin(3 * order[triangle as usize] + k).map(moved);
            [twin(0), twin(1), twin(2)]
        })
    });
    let labels = whole.labels.inherited(order.iter().map(|&old| old as usize));
    if drawn < renumbered.len() {
        order.extend(by_lowest_vertex(&renumbered[drawn..], rank.len()).0.iter().map(|twin| twin + drawn as u32));
    }
    let triangles = order.par_iter().map(|&old| renumbered[old as usize]).collect();
    let positions = origins.par_iter().map(|&old| mesh.positions[old as usize]).collect();
    Ordered { positions, triangles, origins, order, labels, adjacency }
}

/// A counting sort. Returns the triangle in each place, and each triangle's place.
fn by_lowest_vertex(triangles: &[[u32; 3]], vertex_count: usize) -> (Vec<u32>, Vec<u32>) {
    let mut places: Vec<u32> = triangles.par_iter().map(|&[a, b, c]| a.min(b).min(c)).collect();
    let (mut next, mut order) = (vec![0u32; vertex_count], vec![0; triangles.len()]);
    places.iter().for_each(|&lowest| next[lowest as usize] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for (triangle, place) in (0..).zip(&mut places) {
        let slot = &mut next[*place as usize];
        (*place, order[*slot as usize]) = (*slot, triangle);
        *slot += 1;
    }
    (order, places)
}

/// Interleaves ten bits of each coordinate in [-1, 1].
pub(super) fn z_code(point: &Vector3<f32>) -> u32 {
    let spread = |coordinate: f32| {
        let cell = (((coordinate + 1.0) * 512.0) as u32).min(1023);
        [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)]
            .into_iter()
            .fold(cell, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}
