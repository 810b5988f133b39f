//! Smoothing by a weighted mean over each vertex's connected neighbourhood, as in rtsc.
//!
//! A neighbour at distance d weighs (1 − (d / 2.5σ)²)², times its area, times the dot product of the two normals.
//! The neighbourhood ends at d = 2.5σ and at normals 90° apart.

use nalgebra::{SVector, Vector1, Vector3};
use rayon::prelude::*;
use serde::Serialize;

use super::facet::Facet;
use super::tensor::Frame;
use super::vertex_sums::BLOCK_VERTICES;
use super::{Curvature, Surface};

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
                |vertex| [surface.positions[vertex]],
                #[inline(always)]
                |[corners]| {
                    let Facet { has_plane, corner_areas: [a, b, c], .. } = Facet::new(corners);
                    (has_plane, [Vector1::new(a), Vector1::new(b), Vector1::new(c)])
                },
                |_, area| area.x,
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

    fn frame(&self, vertex: usize) -> Frame {
        Frame::new(self.surface.normals[vertex], self.surface.curvatures[vertex].e1)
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
        let rings = self.surface.rings();
        let mut results: Vec<Out> = bytemuck::zeroed_vec(count);
        let scratch = || (vec![false; count], Vec::new());
        results.par_chunks_mut(BLOCK_VERTICES).enumerate().for_each_init(scratch, |(seen, queue), (block, results)| {
            for (vertex, result) in (block * BLOCK_VERTICES..).zip(results) {
                let (mut sum, mut total) = (SVector::zeros(), 0.0);
                queue.push(vertex as u32);
                seen[vertex] = true;
                let mut next = 0;
                while let Some(&neighbour) = queue.get(next).filter(|_| next < MOST_NEIGHBOURS) {
                    next += 1;
                    let Some(weight) = self.weight(vertex, neighbour as usize) else { continue };
                    sum += value(vertex, neighbour as usize) * weight;
                    total += weight;
                    for &further in rings.around(neighbour).as_flattened() {
                        if !std::mem::replace(&mut seen[further as usize], true) {
                            queue.push(further);
                        }
                    }
                }
                queue.drain(..).for_each(|visited| seen[visited as usize] = false);
                *result = finish(vertex, if total > 0.0 { sum / total } else { value(vertex, vertex) });
            }
        });
        results
    }

    fn weight(&self, vertex: usize, neighbour: usize) -> Option<f32> {
        let Surface { positions, normals, .. } = self.surface;
        let nearness = 1.0 - (positions[neighbour] - positions[vertex]).norm_squared() / (self.reach * self.reach);
        let alignment = normals[neighbour].dot(&normals[vertex]);
        (nearness > 0.0 && alignment > 0.0).then(|| nearness * nearness * alignment * self.areas[neighbour])
    }
}
