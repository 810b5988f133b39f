//! A coarse copy of a surface, on which a wide blur costs the same however dense the mesh.
//!
//! A cluster is the vertices that are connected within one cell of a grid (Rossignac and Borrel 1993).

use nalgebra::Vector3;
use rayon::prelude::*;

use super::order::z_codes;
use super::vertex_sums::{BLOCK_VERTICES, VertexSums};
use super::{Rings, Surface, at_corners};
use crate::mesh::{Sets, repeats_a_vertex};
use crate::parallel::zeroed;
use crate::simd::{map_triangles, vectorised};

/// Cells are the Z curve's, less this many bits on each axis: 128 across the model, or about six pixels.
const DROPPED_BITS: u32 = 3;

pub(super) struct Clusters<const N: usize> {
    pub of_vertex: Vec<u32>,
    pub positions: Vec<Vector3<f32>>,
    pub areas: Vec<f32>,
    /// Of the values at its vertices, weighted by area.
    pub means: Vec<[f32; N]>,
    pub rings: Rings,
}

#[derive(Clone, Copy)]
struct Sums<const N: usize> {
    area: f32,
    position: Vector3<f32>,
    values: [f32; N],
}

impl<const N: usize> Clusters<N> {
    pub fn new(surface: &Surface, values: &[[f32; N]]) -> Self {
        let mut of_vertex = zeroed(surface.positions.len());
        let blocks = of_vertex.par_chunks_mut(BLOCK_VERTICES).zip(&surface.sums.blocks).enumerate();
        let block = |(block, (of_vertex, touching)): (usize, (&mut [u32], &Vec<u32>))| {
            let (first, count) = (block * BLOCK_VERTICES, of_vertex.len());
            let positions = &surface.positions[first..][..count];
            let mut cells = vec![0; count];
            vectorised!(z_codes(positions, &mut cells));
            cells.iter_mut().for_each(|cell| *cell >>= 3 * DROPPED_BITS);
            let (sets, mut areas) = (Sets::new(count), vec![f32::MIN_POSITIVE.sqrt(); count]);
            let triangles: Vec<_> = touching.iter().map(|&index| surface.triangles[index as usize]).collect();
            let mut shares = vec![0.0; triangles.len()];
            map_triangles(
                &surface.positions,
                &triangles,
                &mut shares,
                #[inline(always)]
                |[a, b, c]| (b - a).cross(&(c - a)).norm(),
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
                sums.values.iter_mut().zip(values[first + vertex]).for_each(|(sum, value)| *sum += area * value);
            }
            sums
        };
        let blocks: Vec<_> = blocks.map(block).collect();
        let starts: Vec<u32> =
            blocks.iter().scan(0, |next, sums| Some(std::mem::replace(next, *next + sums.len() as u32))).collect();
        of_vertex
            .par_chunks_mut(BLOCK_VERTICES)
            .zip(starts)
            .for_each(|(block, start)| block.iter_mut().for_each(|own| *own += start));

        let spanning = |triangles: &[[u32; 3]]| -> Vec<_> {
            triangles.iter().map(|&t| at_corners(&of_vertex, t)).filter(|t| !repeats_a_vertex(t)).collect()
        };
        let triangles = surface.triangles.par_chunks(4 * BLOCK_VERTICES).map(spanning).collect::<Vec<_>>().concat();
        let sums = || blocks.iter().flatten();
        let areas: Vec<_> = sums().map(|sums| sums.area).collect();
        Self {
            rings: Rings::new(&VertexSums::new(&triangles, areas.len()), &triangles),
            positions: sums().map(|sums| sums.position / sums.area).collect(),
            means: sums().map(|sums| sums.values.map(|sum| sum / sums.area)).collect(),
            areas,
            of_vertex,
        }
    }
}
