//! How much a mesh bends at each edge.

use std::sync::Arc;

use nalgebra::Vector3;

use crate::mesh::adjacency::Adjacency;
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::ends;
use crate::parallel::{BLOCK, Jobs, in_runs, tabulated};
use crate::simd::{indices_where, map_triangles};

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
    /// Each triangle's unit normal, and its area.
    faces: Vec<[f32; 4]>,
    /// The square of the bend at each half-edge; 0 where no single other lies across it.
    squares: Vec<f32>,
}

#[inline(always)]
fn face([a, b, c]: [Vector3<f32>; 3]) -> [f32; 4] {
    let cross = (b - a).cross(&(c - a));
    let length = cross.norm();
    let normal = cross / length.max(f32::MIN_POSITIVE);
    [normal.x, normal.y, normal.z, 0.5 * length]
}

impl<'a> Bends<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let (Mesh { positions, triangles, .. }, adjacency) = (mesh, mesh.adjacency());
        let faces =
            in_runs(triangles.len(), &|first, faces| map_triangles(positions, &triangles[first..], faces, face));
        let squares = tabulated(3 * triangles.len(), |own| {
            let Some(other) = adjacency.twin(own as u32) else { return 0.0 };
            let sign = if adjacency.clashes(triangles, [own as u32, other]) { 1.0 } else { -1.0 };
            let ([x, y, z, _], [u, v, w, _]) = (faces[own / 3], faces[other as usize / 3]);
            (x + sign * u).powi(2) + (y + sign * v).powi(2) + (z + sign * w).powi(2)
        });
        Self { mesh, adjacency, faces, squares }
    }

    #[inline]
    pub fn area(&self, triangle: usize) -> f32 {
        self.faces[triangle][3]
    }

    /// The bend between a half-edge's triangle and the one across it.
    #[inline]
    pub fn at(&self, half_edge: u32) -> f32 {
        self.squares[half_edge as usize].sqrt()
    }

    /// The half-edges of a triangle that have one other across them, each with that other.
    pub fn pairs_of(&self, triangle: usize) -> impl Iterator<Item = [u32; 2]> {
        (3 * triangle as u32..3 * triangle as u32 + 3).filter_map(|own| Some([own, self.adjacency.twin(own)?]))
    }

    pub fn pairs_above(&self, bend: f32) -> Vec<[u32; 2]> {
        let block = |(block, squares): (usize, &[f32])| -> Vec<_> {
            let above = indices_where(squares, |square| square.sqrt() > bend).map(|own| (BLOCK * block) as u32 + own);
            above.filter_map(|own| Some([own, self.adjacency.twin(own).filter(|&other| own < other)?])).collect()
        };
        self.squares.chunks(BLOCK).enumerate().flat_map_jobs(block)
    }

    pub fn edge(&self, half_edge: u32) -> Vector3<f32> {
        let [from, to] = ends(&self.mesh.triangles, half_edge);
        self.mesh.positions[to as usize] - self.mesh.positions[from as usize]
    }

    pub fn is_concave(&self, pair: [u32; 2]) -> bool {
        let [own, next] = pair.map(|half_edge| self.mesh.area_vector(self.mesh.triangles[half_edge as usize / 3]));
        own.cross(&next).dot(&self.edge(pair[0]).cast()) < 0.0
    }

    /// The height of a half-edge's triangle above it.
    pub fn height(&self, half_edge: u32) -> f32 {
        2.0 * self.area(half_edge as usize / 3) / self.edge(half_edge).norm().max(f32::MIN_POSITIVE)
    }

    /// The mean of a function of the triangle, weighted by area, over those for which it is defined.
    pub fn mean(&self, value: impl Fn(usize) -> Option<f32> + Sync) -> Option<f32> {
        let block = |(block, faces): (usize, &[[f32; 4]])| {
            let terms = (block * BLOCK..)
                .zip(faces)
                .filter_map(|(t, &[.., area])| Some([f64::from(area * value(t)?), area.into()]));
            terms.fold([0.0; 2], |sum, term| [sum[0] + term[0], sum[1] + term[1]])
        };
        let blocks = self.faces.chunks(BLOCK).enumerate().map_jobs(block);
        let [sum, area] = [0, 1].map(|part| blocks.iter().map(|block| block[part]).sum::<f64>());
        (area > 0.0).then(|| (sum / area) as f32)
    }

    /// The share of the area that passes a test.
    fn share(&self, holds: impl Fn(usize) -> bool + Sync) -> Option<f32> {
        self.mean(|t| Some(f32::from(holds(t))))
    }

    /// The planes, cylinders and cones of a CAD part are made of pairs of coplanar triangles. A scanned or sculpted
    /// surface has few, unless it is so dense that every edge is nearly flat; its bend per length tells that apart.
    pub fn looks_machined(&self) -> bool {
        let has_planar_edge = |t: usize| {
            let square =
                |k: usize| self.adjacency.twin((3 * t + k) as u32).map_or(f32::MAX, |_| self.squares[3 * t + k]);
            square(0).min(square(1)).min(square(2)) < (COPLANAR * COPLANAR).min(0.02 * 0.02 * self.area(t))
        };
        // Coordinates that were rounded to a grid are often coplanar too, but leave small dents all over.
        let is_dented = |t: usize| {
            let is_dent =
                |pair: [u32; 2]| (chord(5.0)..chord(65.0)).contains(&self.at(pair[0])) && self.is_concave(pair);
            let mut pairs = self.pairs_of(t);
            self.pairs_of(t).all(|[own, _]| self.edge(own).norm() < SMALL_EDGE) && pairs.any(is_dent)
        };
        // The smallest solids have no two triangles to a face.
        self.faces.len() <= 24 || (self.share(has_planar_edge) > Some(0.3) && self.share(is_dented) < Some(0.25))
    }
}
