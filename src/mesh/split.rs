//! Taking a mesh apart into meshes that each have a model space of their own.

use std::ops::Range;
use std::sync::Arc;

use nalgebra::Vector3;

use super::groups::Sets;
use super::indexed::Mesh;
use super::indices::{NONE, ends};
use super::placement::Placement;
use crate::parallel::{Jobs, mapped};

impl Mesh {
    /// The number of components that share no vertex, and that of each triangle, in the order of their first triangles.
    pub(crate) fn components(&self) -> (usize, Vec<u32>) {
        let (count, of_vertex) = Sets::of_vertices(self.positions.len(), &self.triangles);
        let (mut numbers, mut free) = (vec![NONE; count], 0..);
        let number = |triangle: &[u32; 3]| {
            let number = &mut numbers[of_vertex[triangle[0] as usize] as usize];
            if *number == NONE {
                *number = free.next().unwrap_or(NONE);
            }
            *number
        };
        (count, self.triangles.iter().map(number).collect())
    }

    /// One mesh for each of `count` groups of triangles, in their order. No two groups may share a vertex.
    pub(crate) fn split(&self, count: usize, group_of: &[u32]) -> Vec<Mesh> {
        let (mut members, mut places) = (vec![Vec::new(); count], Vec::with_capacity(group_of.len()));
        let mut group_of_vertex = vec![0; self.positions.len()];
        for ((index, triangle), &group) in (0_u32..).zip(&self.triangles).zip(group_of) {
            places.push(members[group as usize].len() as u32);
            members[group as usize].push(index);
            triangle.iter().for_each(|&vertex| group_of_vertex[vertex as usize] = group);
        }
        let (mut positions, mut numbers) = (vec![Vec::new(); count], group_of_vertex);
        for (number, &position) in numbers.iter_mut().zip(&self.positions) {
            let positions = &mut positions[*number as usize];
            *number = positions.len() as u32;
            positions.push(position);
        }
        let mesh = |(members, positions): (Vec<u32>, _)| {
            let triangles = members.iter().map(|&old| self.triangles[old as usize].map(|v| numbers[v as usize]));
            let known_adjacency = self.known_adjacency.as_ref().map(|adjacency| {
                let twin = |old: u32| adjacency.twin(old).map(|twin| 3 * places[twin as usize / 3] + twin % 3);
                let twins = |triangle: u32| [0, 1, 2].map(|k| twin(3 * members[triangle as usize] + k));
                Arc::new(adjacency.with_twins(members.len(), twins))
            });
            let labels = self.labels.inherited(members.iter().map(|&old| old as usize));
            let mut mesh = Mesh { labels, known_adjacency, ..self.with_geometry(positions, triangles.collect()) };
            mesh.refit();
            mesh
        };
        members.into_iter().zip(positions).map_jobs(mesh)
    }

    /// Some runs of its triangles, in the same model space. Each must have a run of vertices of its own.
    pub(crate) fn of_runs(&self, runs: impl IntoIterator<Item = Range<usize>>) -> Mesh {
        let mut mesh = self.with_geometry(Vec::new(), Vec::new());
        for run in runs {
            let (triangles, first) = (&self.triangles[run.clone()], mesh.positions.len() as u32);
            let [low, high] =
                triangles.as_flattened().iter().fold([NONE, 0], |[low, high], &v| [v.min(low), v.max(high)]);
            mesh.positions.extend(&self.positions[low as usize..=high as usize]);
            mesh.labels.append(mesh.triangles.len(), run.map(|triangle| self.labels.of(triangle)));
            mesh.triangles.extend(triangles.iter().map(|triangle| triangle.map(|v| v - low + first)));
        }
        mesh
    }

    /// The start of each half-edge on a rim.
    pub(crate) fn rim_points(&self) -> Vec<Vector3<f32>> {
        self.adjacency().rims().map(|half_edge| self.positions[ends(&self.triangles, half_edge)[0] as usize]).collect()
    }

    /// Makes the sphere around the vertices that are left the unit sphere again.
    pub(crate) fn refit(&mut self) {
        let points: Vec<[f64; 3]> = mapped(&self.positions, |point| point.cast().into());
        if let Ok(inner) = Placement::around(&points) {
            let to_model = |&point: &[f64; 3]| ((Vector3::from(point) - inner.centre) / inner.radius).cast();
            self.positions = mapped(&points, to_model);
            let Placement { centre, radius } = self.placement;
            self.placement = Placement { centre: centre + inner.centre * radius, radius: inner.radius * radius };
        }
    }
}
