//! A coarse copy of a surface, on which a wide blur costs the same however dense the mesh.
//!
//! A cluster is the vertices that are connected within one cell of a grid (Rossignac and Borrel 1993).

use nalgebra::Vector3;

use super::graph::Graph;
use super::order::z_codes;
use super::vertex_sums::{BLOCK_VERTICES, VertexSums};
use super::{Rings, at_corners};
use crate::lists::to_starts;
use crate::mesh::{Sets, repeats_a_vertex};
use crate::parallel::{Jobs, zeroed};
use crate::simd::{map_triangles, vectorised};

/// A cell of the Z curve's grid, less so many bits on each axis.
#[derive(Clone, Copy)]
pub(super) struct Cell(u32);

impl Cell {
    /// The largest whose side is no longer than this, or else the smallest.
    pub fn within(length: f32) -> Self {
        Self(((length / Self(0).side()) as u32).clamp(1, 512).ilog2())
    }

    pub fn side(self) -> f32 {
        (1 << self.0) as f32 / 512.0
    }
}

pub(super) struct Clusters {
    pub cell: Cell,
    pub of_vertex: Vec<u32>,
    pub positions: Vec<Vector3<f32>>,
    pub areas: Vec<f32>,
    pub rings: Rings,
    triangles: Vec<[u32; 3]>,
    sums: VertexSums,
}

#[derive(Clone, Copy)]
struct Sums<const N: usize> {
    area: f32,
    position: Vector3<f32>,
    values: [f32; N],
}

impl Clusters {
    /// Also returns the mean of the `values` at each one's vertices, weighted by area.
    pub fn new<const N: usize>(
        fine: Graph,
        cell: Cell,
        values: impl Fn(usize) -> [f32; N] + Sync,
    ) -> (Self, Vec<[f32; N]>) {
        let mut of_vertex = zeroed(fine.positions.len());
        let blocks = of_vertex.chunks_mut(BLOCK_VERTICES).zip(&fine.sums.blocks).enumerate();
        let block = |(block, (of_vertex, touching)): (usize, (&mut [u32], &Vec<u32>))| {
            let (first, count) = (block * BLOCK_VERTICES, of_vertex.len());
            let positions = &fine.positions[first..][..count];
            let mut cells = vec![0; count];
            vectorised!(z_codes(positions, &mut cells));
            cells.iter_mut().for_each(|code| *code >>= 3 * cell.0);
            let (sets, mut areas) = (Sets::new(count), vec![f32::MIN_POSITIVE.sqrt(); count]);
            let triangles: Vec<_> = touching.iter().map(|&index| fine.triangles[index as usize]).collect();
            let mut shares = vec![0.0; triangles.len()];
            map_triangles(
                fine.positions,
                &triangles,
                &mut shares,
                #[inline(always)]
                |[a, b, c]| (b - a).cross(&(c - a)).norm() / 6.0,
            );
            for (triangle, area) in triangles.iter().zip(shares) {
                let own = triangle.map(|v| (v as usize).wrapping_sub(first));
                for (from, to) in [(own[0], own[1]), (own[1], own[2]), (own[2], own[0])] {
                    let Some(sum) = areas.get_mut(from) else { continue };
                    *sum += area;
                    if from < to && cells.get(to) == Some(&cells[from]) {
                        sets.join(from as u32, to as u32);
                    }
                }
            }
            let (clusters, numbers, _) = sets.numbered();
            of_vertex.copy_from_slice(&numbers);
            let mut sums = vec![Sums { area: 0.0, position: Vector3::zeros(), values: [0.0; N] }; clusters];
            for (vertex, (&cluster, area)) in numbers.iter().zip(areas).enumerate() {
                let sums = &mut sums[cluster as usize];
                (sums.area, sums.position) = (sums.area + area, sums.position + positions[vertex] * area);
                sums.values.iter_mut().zip(values(first + vertex)).for_each(|(sum, value)| *sum += area * value);
            }
            sums
        };
        let blocks = blocks.map_jobs(block);
        let mut starts: Vec<_> = blocks.iter().map(|sums| sums.len() as u32).collect();
        let count = to_starts(&mut starts) as usize;
        of_vertex
            .chunks_mut(BLOCK_VERTICES)
            .zip(starts)
            .run_jobs(|(block, start)| block.iter_mut().for_each(|own| *own += start));

        let spanning = |triangles: &[[u32; 3]]| -> Vec<_> {
            triangles.iter().map(|&t| at_corners(&of_vertex, t)).filter(|t| !repeats_a_vertex(t)).collect()
        };
        let triangles = fine.triangles.chunks(4 * BLOCK_VERTICES).flat_map_jobs(spanning);
        let (each, sums) = (|| blocks.iter().flatten(), VertexSums::new(&triangles, count));
        let clusters = Self {
            cell,
            of_vertex,
            positions: each().map(|sums| sums.position / sums.area).collect(),
            areas: each().map(|sums| sums.area).collect(),
            rings: Rings::new(&sums, &triangles),
            triangles,
            sums,
        };
        (clusters, each().map(|sums| sums.values.map(|sum| sum / sums.area)).collect())
    }

    pub fn graph(&self) -> Graph<'_> {
        Graph { positions: &self.positions, triangles: &self.triangles, sums: &self.sums, rings: &self.rings }
    }
}
