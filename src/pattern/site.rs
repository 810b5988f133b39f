//! Points of a surface, and walks from one to another.

use nalgebra::Vector3;

use super::regions::Regions;
use crate::surface::{Surface, at_corners};

/// A walk gives up after so many triangles.
const MOST_CROSSINGS: usize = 4096;

/// A point of a surface.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub triangle: u32,
    /// Of the triangle's corners.
    pub weights: Vector3<f32>,
    pub position: Vector3<f32>,
}

impl Site {
    pub(super) fn new(surface: &Surface, triangle: u32, weights: Vector3<f32>) -> Self {
        let site = Self { triangle, weights, position: Vector3::zeros() };
        Self { position: site.interpolate(surface, surface.positions()), ..site }
    }

    #[inline(always)]
    pub fn vertices(&self, surface: &Surface) -> [u32; 3] {
        surface.triangles()[self.triangle as usize]
    }

    #[inline(always)]
    fn interpolate(&self, surface: &Surface, values: &[Vector3<f32>]) -> Vector3<f32> {
        let [a, b, c] = at_corners(values, self.vertices(surface));
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }

    /// The unit normal.
    #[inline]
    pub fn normal(&self, surface: &Surface) -> Vector3<f32> {
        self.interpolate(surface, surface.normals()).try_normalize(1e-12).unwrap_or(Vector3::z())
    }

    /// Follows the surface's section by a plane through this point, with the plane's normal `right` on the right hand.
    /// It is an error to reach the edge of the region first, and that holds the place.
    pub(super) fn walk(
        mut self,
        surface: &Surface,
        regions: &Regions,
        right: Vector3<f32>,
        mut length: f32,
    ) -> Result<Self, Self> {
        let height = |corner: Vector3<f32>, origin: Vector3<f32>| right.dot(&(corner - origin));
        // From a point on an edge, rounding could make the plane miss the first triangle.
        let (origin, [a, b, c]) = (self.position, surface.corners(self.vertices(surface)));
        let [a, b, c] = [a, b, c].map(|corner| height(corner, origin));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let level = 0f32.min(high - 1e-5 * (high - low)).max(low);
        for _ in 0..MOST_CROSSINGS {
            let corners = surface.corners(self.vertices(surface));
            let heights = corners.map(|corner| height(corner, origin) - level);
            let leaves = |&edge: &usize| heights[edge] > 0.0 && heights[(edge + 1) % 3] <= 0.0;
            let Some(edge) = (0..3).find(leaves) else { break };
            let end = (edge + 1) % 3;
            let share = heights[edge] / (heights[edge] - heights[end]);
            let on_edge =
                |edge: usize, share: f32| Vector3::ith(edge, 1.0 - share) + Vector3::ith((edge + 1) % 3, share);
            let (weights, position) = (on_edge(edge, share), corners[edge].lerp(&corners[end], share));
            let distance = (position - self.position).norm();
            if distance > length {
                let t = length / distance;
                let (weights, position) = (self.weights.lerp(&weights, t), self.position.lerp(&position, t));
                return Ok(Self { weights, position, ..self });
            }
            let Some(twin) = regions.across(3 * self.triangle + edge as u32) else {
                return Err(Self { weights, position, ..self });
            };
            self = Self { triangle: twin / 3, weights: on_edge(twin as usize % 3, 1.0 - share), position };
            length -= distance;
        }
        Err(self)
    }
}
