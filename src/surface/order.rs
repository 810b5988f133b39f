//! Sorts a mesh along a Z curve, so that neighbours share cache lines, vertex caches and normal cones.

use nalgebra::Vector3;

use super::at_corners;
use crate::mesh::{Adjacency, Labels, Mesh};
use crate::parallel::{in_runs, inverse, mapped, sorted_order};
use crate::simd::vectorised;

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
    let codes = |first, codes: &mut [u32]| vectorised!(z_codes(&mesh.positions[first..], codes));
    let origins = sorted_order(&in_runs(mesh.positions.len(), &codes), 30);
    let rank = inverse(&origins);
    let renumbered = mapped(&mesh.triangles, |&triangle| at_corners(&rank, triangle));
    let mut order = by_lowest_vertex(&renumbered[..drawn], rank.len());
    let adjacency = adjacency.filter(|adjacency| adjacency.is_manifold()).map(|adjacency| {
        let places = inverse(&order);
        let moved = |old: u32| adjacency.twin(old).map(|twin| 3 * places[twin as usize / 3] + twin % 3);
        adjacency.with_twins(drawn, |triangle| {
            let first = 3 * order[triangle as usize];
            [moved(first), moved(first + 1), moved(first + 2)]
        })
    });
    let labels = whole.labels.inherited(order.iter().map(|&old| old as usize));
    if drawn < renumbered.len() {
        order.extend(by_lowest_vertex(&renumbered[drawn..], rank.len()).iter().map(|twin| twin + drawn as u32));
    }
    let triangles = mapped(&order, |&old| renumbered[old as usize]);
    let positions = mapped(&origins, |&old| mesh.positions[old as usize]);
    Ordered { positions, triangles, origins, order, labels, adjacency }
}

/// The triangle in each place.
fn by_lowest_vertex(triangles: &[[u32; 3]], vertex_count: usize) -> Vec<u32> {
    let lowest = mapped(triangles, |&[a, b, c]| a.min(b).min(c));
    sorted_order(&lowest, vertex_count.next_power_of_two().ilog2())
}

/// Interleaves ten bits of each coordinate in [-1, 1].
#[inline(always)]
pub(super) fn z_codes(points: &[Vector3<f32>], codes: &mut [u32]) {
    let spread = |coordinate: f32| {
        // In a float from 2²³ up, the last bits are those of the integer.
        let mut bits = (((coordinate + 1.0) * 512.0).clamp(0.0, 1023.0).floor() + 8_388_608.0).to_bits() & 1023;
        for (shift, mask) in [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
            bits = (bits | bits << shift) & mask;
        }
        bits
    };
    for (code, point) in codes.iter_mut().zip(points) {
        *code = spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2;
    }
}
