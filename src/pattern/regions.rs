//! The parts of a surface that are hatched apart: each flat face, and each curved piece between creases and flat faces.

use nalgebra::Vector3;

use crate::mesh::{NONE, Sets};
use crate::parallel::{mapped, tabulated};
use crate::surface::{Edges, Surface, at_corners};

/// The most curvature that a flat face has.
const FLAT: f32 = 1e-3;
/// A flat face whose longest edge is shorter than this share of its width has no edge to rule along, as a disc has not.
const STRAIGHT_EDGE: f32 = 0.3;

pub(super) struct Regions {
    pub of_triangle: Vec<u32>,
    /// For each region, its plane if it is flat.
    pub faces: Vec<Option<FlatFace>>,
    /// For each half-edge, its twin in the same region, or `NONE`.
    twins: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct FlatFace {
    pub normal: Vector3<f32>,
    /// The direction of its longest edge, if that is long.
    pub edge: Option<Vector3<f32>>,
}

impl Regions {
    pub fn new(surface: &Surface) -> Self {
        let (triangles, adjacency) = (surface.triangles(), surface.adjacency());
        let is_flat = |&triangle: &[u32; 3]| {
            let normals = || at_corners(surface.normals(), triangle);
            triangle.iter().all(|&vertex| surface.curvatures()[vertex as usize].k1.abs() < FLAT)
                && normals().iter().all(|normal| (normal - normals()[0]).norm() < FLAT)
        };
        let flat = mapped(triangles, is_flat);
        // A crease splits its vertices.
        let continues = |half_edge: u32, twin: u32| {
            let [from, to] = Edges::ends(triangles, half_edge);
            Edges::ends(triangles, twin) == [to, from] && flat[half_edge as usize / 3] == flat[twin as usize / 3]
        };
        let twin = |half_edge| adjacency.twin(half_edge).filter(|&twin| continues(half_edge, twin)).unwrap_or(NONE);
        let twins = tabulated(3 * triangles.len(), |half_edge| twin(half_edge as u32));
        let sets = Sets::new(triangles.len());
        for (half_edge, &twin) in (0..).zip(&twins).filter(|&(half_edge, &twin)| twin < half_edge) {
            sets.join(half_edge / 3, twin / 3);
        }
        let (count, of_triangle, _) = sets.numbered();

        // Twice the area along the normal, and the longest edge of the border.
        let mut measures = vec![[Vector3::<f32>::zeros(); 2]; count];
        for (index, &triangle) in triangles.iter().enumerate().filter(|(index, _)| flat[*index]) {
            let (corners @ [a, b, c], [area, longest]) =
                (surface.corners(triangle), &mut measures[of_triangle[index] as usize]);
            *area += (b - a).cross(&(c - a));
            for edge in (0..3).filter(|edge| twins[3 * index + edge] == NONE) {
                let run = corners[(edge + 1) % 3] - corners[edge];
                *longest = if run.norm() > 1.001 * longest.norm() { run } else { *longest };
            }
        }
        let face = |[area, longest]: [Vector3<f32>; 2]| {
            let edge = longest.try_normalize(STRAIGHT_EDGE * (0.5 * area.norm()).sqrt());
            Some(FlatFace { normal: area.try_normalize(0.0)?, edge })
        };
        Self { of_triangle, faces: measures.into_iter().map(face).collect(), twins }
    }

    /// The half-edge across one, unless its region ends there.
    #[inline(always)]
    pub fn across(&self, half_edge: u32) -> Option<u32> {
        Some(self.twins[half_edge as usize]).filter(|&twin| twin != NONE)
    }

    #[inline(always)]
    pub fn face_of(&self, triangle: u32) -> Option<&FlatFace> {
        self.faces[self.of_triangle[triangle as usize] as usize].as_ref()
    }
}
