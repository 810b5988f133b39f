//! The curved regions of a surface at a coarse scale, where wide blurs are cheap however fine the mesh is.

use nalgebra::{SMatrix, Vector3};
use rayon::prelude::*;

use super::regions::Regions;
use crate::mesh::{NONE, Sets};
use crate::parallel::mapped;
use crate::surface::Surface;

/// The side of the cubes that gather vertices into nodes.
const CELL: f32 = 0.045;

/// A node is the vertices that are connected within one cell.
pub(super) struct Graph {
    node_of_vertex: Vec<u32>,
    vertex_areas: Vec<f32>,
    pub areas: Vec<f32>,
    /// The region of each node, or `NONE` for a vertex that only flat faces have.
    pub regions: Vec<u32>,
    pub centres: Vec<Vector3<f32>>,
    /// Where each node's links start.
    starts: Vec<usize>,
    /// Each neighbour, with the conductance of the link to it.
    links: Vec<(u32, f32)>,
}

impl Graph {
    pub fn new(surface: &Surface, regions: &Regions) -> Self {
        let positions = surface.positions();
        // The offset keeps planes of symmetry, where vertices often lie, off the cells' walls.
        let cells = mapped(positions, |point| point.map(|x| (x / CELL + 64.37) as u8));
        let (sets, mut vertex_areas) = (Sets::new(positions.len()), vec![1e-20; positions.len()]);
        let (mut between, mut vertex_regions) = (Vec::new(), vec![NONE; positions.len()]);
        for (index, &triangle) in (0..).zip(surface.triangles()).filter(|(index, _)| regions.face_of(*index).is_none())
        {
            let [a, b, c] = surface.corners(triangle);
            let third = (b - a).cross(&(c - a)).norm() / 6.0;
            for edge in 0..3 {
                let (from, to) = (triangle[edge], triangle[(edge + 1) % 3]);
                vertex_areas[from as usize] += third;
                vertex_regions[from as usize] = regions.of_triangle[index as usize];
                if from > to && regions.across(3 * index + edge as u32).is_some() {
                    continue;
                }
                match cells[from as usize] == cells[to as usize] {
                    true => sets.join(from, to),
                    false => between.push([from, to]),
                }
            }
        }
        let (count, node_of_vertex, _) = sets.numbered();
        let (mut areas, mut regions) = (vec![0.0; count], vec![NONE; count]);
        node_of_vertex.iter().zip(vertex_regions).for_each(|(&node, region)| regions[node as usize] = region);
        node_of_vertex.iter().zip(&vertex_areas).for_each(|(&node, area)| areas[node as usize] += area);
        let mut pairs: Vec<_> = between.iter().map(|ends| ends.map(|end| node_of_vertex[end as usize])).collect();
        pairs.dedup();
        pairs = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        pairs.par_sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        pairs.dedup();
        let starts = (0..=count as u32).map(|node| pairs.partition_point(|pair| pair[0] < node)).collect();
        let mut graph =
            Self { node_of_vertex, vertex_areas, areas, regions, centres: Vec::new(), starts, links: Vec::new() };
        graph.centres = graph.means(|vertex| positions[vertex]);
        let link = |pair: &[u32; 2]| {
            let [a, b] = pair.map(|node| node as usize);
            let squared = (graph.centres[a] - graph.centres[b]).norm_squared().max(0.25 * CELL * CELL);
            (pair[1], (graph.areas[a] + graph.areas[b]) / (4.0 * squared))
        };
        graph.links = pairs.iter().map(link).collect();
        graph
    }

    pub fn region_of(&self, vertex: usize) -> u32 {
        self.regions[self.node_of_vertex[vertex] as usize]
    }

    fn links_of(&self, node: usize) -> &[(u32, f32)] {
        &self.links[self.starts[node]..self.starts[node + 1]]
    }

    /// The mean over each node of a quantity at the vertices.
    pub fn means<const R: usize, const C: usize>(
        &self,
        value: impl Fn(usize) -> Quantity<R, C>,
    ) -> Vec<Quantity<R, C>> {
        let mut means = vec![Quantity::zeros(); self.areas.len()];
        for (vertex, (&node, area)) in self.node_of_vertex.iter().zip(&self.vertex_areas).enumerate() {
            means[node as usize] += value(vertex) * (area / self.areas[node as usize]);
        }
        means
    }

    /// Solves x − width² Δx = `values` by successive over-relaxation, sweeping to and fro.
    pub fn blur<const R: usize, const C: usize>(&self, values: Vec<Quantity<R, C>>, width: f32) -> Vec<Quantity<R, C>> {
        let (mut blurred, count, factor) = (values.clone(), values.len(), (2.0 * width / (width + CELL)).max(1.0));
        for _ in 0..2 + (2.5 * width / CELL) as usize {
            for node in (0..count).chain((0..count).rev()) {
                let mut total = self.areas[node] / (width * width);
                let mut sum = values[node] * total;
                for &(other, conductance) in self.links_of(node) {
                    (sum, total) = (sum + blurred[other as usize] * conductance, total + conductance);
                }
                blurred[node] = sum * (factor / total) + blurred[node] * (1.0 - factor);
            }
        }
        blurred
    }

    /// The nodes near a vertex, each with a weight that falls smoothly with its distance.
    #[inline]
    pub fn around(&self, vertex: usize, position: Vector3<f32>) -> impl Iterator<Item = (usize, f32)> {
        let own = self.node_of_vertex[vertex] as usize;
        let nodes = self.links_of(own).iter().map(|&(node, _)| node as usize).chain([own]);
        nodes.map(move |node| {
            let nearness = 1.0 - (self.centres[node] - position).norm_squared() / (2.25 * CELL * CELL);
            (node, self.areas[node] * nearness.max(if node == own { 0.01 } else { 0.0 }).powi(2))
        })
    }
}

/// A number, a vector or a tensor.
type Quantity<const R: usize, const C: usize> = SMatrix<f32, R, C>;
