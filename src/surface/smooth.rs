//! Smoothing by a weighted mean over each vertex's connected neighbourhood, as in rtsc.
//!
//! A neighbour at distance d weighs (1 − (d / 2.5σ)²)², times its area, times the dot product of the two normals.
//! The neighbourhood ends at d = 2.5σ and at normals 90° apart.

use nalgebra::{SVector, Vector1, Vector3};
use serde::Serialize;

use super::facet::Facet;
use super::tensor::TangentFrame;
use super::vertex_sums::BLOCK_VERTICES;
use super::{Curvature, Surface};
use crate::parallel::Jobs;

/// The width σ of each smoothing, in median edge lengths. Zero is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Smoothing {
    /// Of the positions. Rims and creases stay put.
    pub positions: f32,
    /// Of the normals.
    pub normals: f32,
    /// Of the curvature tensor.
    pub curvature: f32,
    /// Of the derivative of curvature.
    pub derivative: f32,
}

/// Where a mesh is far denser than its median edge, this bounds the work for one vertex.
const MOST_NEIGHBOURS: usize = 2048;

pub(super) struct Neighbourhoods<'a> {
    surface: &'a Surface,
    areas: Vec<f32>,
    reach: f32,
}

impl<'a> Neighbourhoods<'a> {
    /// `None` where `width` asks for no smoothing.
    pub fn new(surface: &'a Surface, width: f32) -> Option<Self> {
        (width > 0.0).then(|| {
            let areas = surface.sums.sum(
                &surface.triangles,
                [&surface.positions],
                #[inline(always)]
                |[corners]| {
                    let Facet { has_plane, corner_areas: [a, b, c], .. } = Facet::new(corners);
                    (has_plane, [Vector1::new(a), Vector1::new(b), Vector1::new(c)])
                },
                |area, _| area.x,
            );
            Self { surface, areas, reach: 2.5 * width * surface.median_edge }
        })
    }

    pub fn smooth_positions(&self) -> Vec<Vector3<f32>> {
        let (positions, rings) = (&self.surface.positions, self.surface.rings());
        self.means(
            |_, neighbour| positions[neighbour],
            |vertex, mean| if rings.is_closed(vertex as u32) { mean } else { positions[vertex] },
        )
    }

    pub fn smooth_normals(&self) -> Vec<Vector3<f32>> {
        self.means(|_, neighbour| self.surface.normals[neighbour], |_, mean| mean.normalize())
    }

    pub fn smooth_curvatures(&self) -> Vec<Curvature> {
        self.means(
            |vertex, neighbour| self.turn(neighbour, vertex).quadratic(self.surface.curvatures[neighbour].tensor()),
            |vertex, mean| Curvature::of_tensor(&self.frame(vertex), mean),
        )
    }

    pub fn smooth_derivatives(&self, derivatives: &[[f32; 4]]) -> Vec<[f32; 4]> {
        self.means(
            |vertex, neighbour| self.turn(neighbour, vertex).cubic(derivatives[neighbour]),
            |_, mean| mean.into(),
        )
    }

    fn frame(&self, vertex: usize) -> TangentFrame {
        TangentFrame::new(self.surface.normals[vertex], self.surface.curvatures[vertex].e1)
    }

    fn turn(&self, from: usize, to: usize) -> super::tensor::Turn {
        self.frame(from).turn_to(self.surface.normals[to], self.surface.curvatures[to].e1)
    }

    /// `value(vertex, neighbour)` is the neighbour's quantity as the vertex sees it.
    fn means<const N: usize, Out: bytemuck::Pod + Send>(
        &self,
        value: impl Fn(usize, usize) -> SVector<f32, N> + Sync,
        finish: impl Fn(usize, SVector<f32, N>) -> Out + Sync,
    ) -> Vec<Out> {
        let count = self.areas.len();
        let mut results: Vec<Out> = bytemuck::zeroed_vec(count);
        results.chunks_mut(BLOCK_VERTICES).enumerate().run_jobs_with(
            |(seen, queue): &mut (Vec<_>, _), (block, results)| {
                seen.resize(count, false);
                for (vertex, result) in (block * BLOCK_VERTICES..).zip(results) {
                    let (mut sum, mut total) = (SVector::zeros(), 0.0);
                    self.search(vertex, seen, queue, |neighbour, weight| {
                        sum += value(vertex, neighbour) * weight;
                        total += weight;
                    });
                    *result = finish(vertex, if total > 0.0 { sum / total } else { value(vertex, vertex) });
                }
            },
        );
        results
    }

    /// Visits a vertex's neighbourhood breadth first, with each weight. It leaves `seen` all false, as it finds it, and
    /// every vertex that it considered in `queue`.
    #[inline]
    fn search(&self, vertex: usize, seen: &mut [bool], queue: &mut Vec<u32>, mut visit: impl FnMut(usize, f32)) {
        let rings = self.surface.rings();
        queue.clear();
        queue.push(vertex as u32);
        seen[vertex] = true;
        let mut next = 0;
        while let Some(&neighbour) = queue.get(next) {
            next += 1;
            let Some(weight) = self.weight(vertex, neighbour as usize) else { continue };
            visit(neighbour as usize, weight);
            // A hub's ring is entered only from the hub, or each vertex on that ring would walk the whole of it.
            let ring = rings.around(neighbour);
            if next == 1 || queue.len() + ring.len() < MOST_NEIGHBOURS {
                for &further in ring.as_flattened() {
                    if !std::mem::replace(&mut seen[further as usize], true) {
                        queue.push(further);
                    }
                }
            }
        }
        queue.iter().for_each(|&visited| seen[visited as usize] = false);
    }

    fn weight(&self, vertex: usize, neighbour: usize) -> Option<f32> {
        let Surface { positions, normals, .. } = self.surface;
        let falloff = 1.0 - (positions[neighbour] - positions[vertex]).norm_squared() / (self.reach * self.reach);
        let alignment = normals[neighbour].dot(&normals[vertex]);
        (falloff > 0.0 && alignment > 0.0).then(|| falloff * falloff * alignment * self.areas[neighbour])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Mesh;
    use crate::surface::SurfaceOptions;

    #[test]
    fn the_work_beside_a_hub_does_not_grow_with_its_valence() {
        let spokes = 10 * MOST_NEIGHBOURS as u32;
        let rim = (0..spokes).map(|k| (std::f64::consts::TAU * f64::from(k) / f64::from(spokes)).sin_cos());
        let points = rim.map(|(y, x)| [x, y, 0.0]).chain([[0.0, 0.0, 1.0]]).collect();
        let cone = Mesh::new(points, (0..spokes).map(|k| [k, (k + 1) % spokes, spokes]).collect()).unwrap();
        let surface = Surface::new(&cone, SurfaceOptions::default());
        let around = Neighbourhoods::new(&surface, 1.0).unwrap();
        let search = |mesh_vertex: u32| {
            let vertex = surface.mesh_vertices.iter().position(|&v| v == mesh_vertex).unwrap();
            let (mut queue, mut normal) = (Vec::new(), Vector3::zeros());
            let add = |neighbour: usize, weight: f32| normal += surface.normals[neighbour] * weight;
            around.search(vertex, &mut vec![false; surface.positions.len()], &mut queue, add);
            (queue.len(), normal.normalize())
        };
        // The neighbourhoods are bounded, and still lie evenly about their vertices.
        let ((work, at_rim), (_, at_tip)) = (search(0), search(spokes));
        assert!(work <= MOST_NEIGHBOURS + 8, "{work}");
        assert!(at_rim.y.abs() < 1e-2 && at_tip.xy().norm() < 1e-2, "{at_rim} {at_tip}");
    }
}
