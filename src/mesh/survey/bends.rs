//! How much a mesh bends at each edge.

use std::sync::Arc;

use nalgebra::Vector3;
use rayon::prelude::*;

use crate::mesh::adjacency::Adjacency;
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::{BLOCK, clash, ends};

pub(super) const COPLANAR: f32 = crate::mesh::solid::COPLANAR as f32;

/// About 25 pixels.
const SMALL_EDGE: f32 = 0.06;

/// Bends are measured as the distance between unit normals, which is the angle in radians where that is small.
pub(super) fn chord(degrees: f32) -> f32 {
    2.0 * libm::sinf(degrees.to_radians() / 2.0)
}

pub(super) struct Bends<'a> {
    pub mesh: &'a Mesh,
    pub adjacency: Arc<Adjacency>,
    pub areas: Vec<f32>,
    /// At each half-edge; 0 where no single other lies across it.
    bends: Vec<f32>,
}

impl<'a> Bends<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let face = |triangle: &[u32; 3]| {
            let corner = |k: usize| mesh.positions[triangle[k] as usize];
            let (a, b, c) = (corner(0), corner(1), corner(2));
            let cross = (b - a).cross(&(c - a));
            let length = cross.norm();
            (cross / length.max(f32::MIN_POSITIVE), 0.5 * length)
        };
        let (normals, areas): (Vec<_>, _) = mesh.triangles.par_iter().map(face).unzip();
        let (adjacency, mut bends) = (mesh.adjacency(), vec![0.0; 3 * normals.len()]);
        bends.par_chunks_mut(3 * BLOCK).enumerate().for_each(|(block, bends)| {
            for (own, bend) in ((3 * BLOCK * block) as u32..).zip(bends) {
                if let Some(other) = adjacency.twin(own) {
                    let sign = if clash(&mesh.triangles, [own, other]) { 1.0 } else { -1.0 };
                    *bend = (normals[own as usize / 3] + normals[other as usize / 3] * sign).norm();
                }
            }
        });
        Self { mesh, adjacency, areas, bends }
    }

    /// The bend between a half-edge's triangle and the one across it.
    #[inline]
    pub fn at(&self, half_edge: u32) -> f32 {
        self.bends[half_edge as usize]
    }

    /// The half-edges of a triangle that have one other across them, each with that other.
    pub fn pairs_of(&self, triangle: usize) -> impl Iterator<Item = [u32; 2]> {
        (3 * triangle as u32..3 * triangle as u32 + 3).filter_map(|own| Some([own, self.adjacency.twin(own)?]))
    }

    pub fn pairs_above(&self, bend: f32) -> Vec<[u32; 2]> {
        let block = |(block, bends): (usize, &[f32])| -> Vec<_> {
            let above = ((BLOCK * block) as u32..).zip(bends).filter(|&(_, &here)| here > bend);
            above.filter_map(|(own, _)| Some([own, self.adjacency.twin(own).filter(|&other| own < other)?])).collect()
        };
        self.bends.par_chunks(BLOCK).enumerate().flat_map_iter(block).collect()
    }

    pub fn edge(&self, half_edge: u32) -> Vector3<f32> {
        let [from, to] = ends(&self.mesh.triangles, half_edge);
        self.mesh.positions[to as usize] - self.mesh.positions[from as usize]
    }

    /// The height of a half-edge's triangle above it.
    pub fn height(&self, half_edge: u32) -> f32 {
        2.0 * self.areas[half_edge as usize / 3] / self.edge(half_edge).norm().max(f32::MIN_POSITIVE)
    }

    /// The mean of a function of the triangle, weighted by area, over those for which it is defined.
    pub fn mean(&self, value: impl Fn(usize) -> Option<f32> + Sync) -> Option<f32> {
        let block = |(block, areas): (usize, &[f32])| {
            let terms =
                (block * BLOCK..).zip(areas).filter_map(|(t, &area)| Some([f64::from(area * value(t)?), area.into()]));
            terms.fold([0.0; 2], |sum, term| [sum[0] + term[0], sum[1] + term[1]])
        };
        let blocks: Vec<_> = self.areas.par_chunks(BLOCK).enumerate().map(block).collect();
        let [sum, area] = [0, 1].map(|part| blocks.iter().map(|block| block[part]).sum::<f64>());
        (area > 0.0).then(|| (sum / area) as f32)
    }

    /// The planes, cylinders and cones of a CAD part are made of pairs of coplanar triangles. A scanned or sculpted
    /// surface has few, unless it is so dense that every edge is nearly flat; its bend per length tells that apart.
    pub fn looks_machined(&self) -> bool {
        let has_planar_edge = |t: usize| {
            let least = self.pairs_of(t).map(|pair| self.at(pair[0])).fold(f32::MAX, f32::min);
            least < COPLANAR.min(0.02 * self.areas[t].sqrt())
        };
        // Coordinates that were rounded to a grid are often coplanar too, but leave small dents all over.
        let is_dented = |t: usize| {
            let is_dent = |[own, other]: [u32; 2]| {
                let [own_face, next] =
                    [own, other].map(|half_edge| self.mesh.area_vector(self.mesh.triangles[half_edge as usize / 3]));
                let inward = own_face.cross(&next).dot(&self.edge(own).cast()) < 0.0;
                inward && (chord(5.0)..chord(65.0)).contains(&self.at(own))
            };
            let mut pairs = self.pairs_of(t);
            self.pairs_of(t).all(|[own, _]| self.edge(own).norm() < SMALL_EDGE) && pairs.any(is_dent)
        };
        let share = |holds: &(dyn Fn(usize) -> bool + Sync)| self.mean(|t| Some(f32::from(holds(t))));
        // The smallest solids have no two triangles to a face.
        self.areas.len() <= 24 || (share(&has_planar_edge) > Some(0.3) && share(&is_dented) < Some(0.25))
    }
}
