//! Sorts a mesh along a Z curve, so that neighbours share cache lines, vertex caches and normal cones.

use nalgebra::Vector3;
use rayon::prelude::*;

use crate::mesh::Mesh;

pub(super) struct Ordered {
    pub positions: Vec<Vector3<f32>>,
    pub triangles: Vec<[u32; 3]>,
    /// Each vertex's former index.
    pub origins: Vec<u32>,
}

/// The first `drawn` triangles stay ahead of the rest.
pub(super) fn along_z_curve(mesh: &Mesh, drawn: usize) -> Ordered {
    let mut keys: Vec<u64> =
        mesh.positions.par_iter().enumerate().map(|(i, p)| u64::from(z_code(p)) << 32 | i as u64).collect();
    keys.par_sort_unstable();
    let origins: Vec<u32> = keys.into_iter().map(|key| key as u32).collect();
    let mut rank = vec![0; origins.len()];
    for (new, &old) in (0..).zip(&origins) {
        rank[old as usize] = new;
    }
    let mut triangles = vec![[0; 3]; mesh.triangles.len()];
    let (front, twins) = triangles.split_at_mut(drawn);
    sort_by_first_vertex(&mesh.triangles[..drawn], &rank, front);
    sort_by_first_vertex(&mesh.triangles[drawn..], &rank, twins);
    let positions = origins.par_iter().map(|&old| mesh.positions[old as usize]).collect();
    Ordered { positions, triangles, origins }
}

/// A counting sort of the renumbered triangles by their lowest vertex.
fn sort_by_first_vertex(triangles: &[[u32; 3]], rank: &[u32], sorted: &mut [[u32; 3]]) {
    let renumbered: Vec<[u32; 3]> = triangles.par_iter().map(|&t| super::at_corners(rank, t)).collect();
    let lowest = |[a, b, c]: [u32; 3]| a.min(b).min(c) as usize;
    let mut next = vec![0u32; rank.len()];
    for &triangle in &renumbered {
        next[lowest(triangle)] += 1;
    }
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for triangle in renumbered {
        let slot = &mut next[lowest(triangle)];
        sorted[*slot as usize] = triangle;
        *slot += 1;
    }
}

/// Interleaves ten bits of each coordinate in [-1, 1].
fn z_code(point: &Vector3<f32>) -> u32 {
    let spread = |coordinate: f32| {
        let cell = (((coordinate + 1.0) * 512.0) as u32).min(1023);
        [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)]
            .into_iter()
            .fold(cell, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}
