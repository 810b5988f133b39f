//! The coplanar regions of a machined part: its flat faces, and the facets of its curved ones.

use nalgebra::Vector3;

use super::bends::{Bends, COPLANAR};
use crate::mesh::groups::Components;

pub(super) struct Planes {
    of_triangle: Vec<u32>,
    planes: Vec<Plane>,
}

#[derive(Clone, Default)]
pub(super) struct Plane {
    pub area: f32,
    pub triangles: u32,
    /// The sum of its triangles' normals, weighted by area.
    normal: Vector3<f64>,
}

impl Planes {
    pub fn new(bends: &Bends) -> Self {
        let coplanar = bends.adjacency.pairs().filter(|&pair| bends.at(pair[0]) < COPLANAR);
        let Components { count, of_triangle, .. } = Components::new(&bends.mesh.triangles, coplanar);
        let mut planes = vec![Plane::default(); count];
        for ((&plane, &area), normal) in of_triangle.iter().zip(&bends.areas).zip(&bends.normals) {
            let plane = &mut planes[plane as usize];
            plane.area += area;
            plane.triangles += 1;
            plane.normal += (normal * area).cast();
        }
        Self { of_triangle, planes }
    }

    pub fn beside(&self, half_edge: u32) -> &Plane {
        &self.planes[self.index(half_edge)]
    }

    fn index(&self, half_edge: u32) -> usize {
        self.of_triangle[half_edge as usize / 3] as usize
    }

    /// The triangles of the flat faces, over which a fillet's curvature must not spread. A region is one unless it runs
    /// smoothly into others of its own size, as the facets of a cylinder do.
    pub fn flat_faces(&self, bends: &Bends, is_sharp: &[bool]) -> Vec<u32> {
        // Each region's perimeter, and the part of it that lies beside such peers.
        let mut borders = vec![[0.0; 2]; self.planes.len()];
        for half_edge in 0..3 * self.of_triangle.len() as u32 {
            let (own, other) = (self.index(half_edge), bends.adjacency.twin(half_edge).map(|twin| self.index(twin)));
            if other != Some(own) {
                let length = bends.edge(half_edge).norm();
                let is_peer = other.is_some_and(|other| 3.0 * self.planes[other].area > self.planes[own].area);
                borders[own][0] += length;
                borders[own][1] += if is_peer && !is_sharp[half_edge as usize] { length } else { 0.0 };
            }
        }
        let is_flat = |index: u32| {
            let (plane, [perimeter, beside_peers]) = (&self.planes[index as usize], borders[index as usize]);
            // Many small bends, each under the tolerance, can add up to a curve.
            let is_planar = plane.normal.norm() > 0.9999 * f64::from(plane.area);
            is_planar && plane.area > 1e-3 && beside_peers < 0.2 * perimeter
        };
        (0..).zip(&self.of_triangle).filter(|&(_, &plane)| is_flat(plane)).map(|(triangle, _)| triangle).collect()
    }
}
