//! Measures a scan's noise, and takes it out of the positions.

use nalgebra::Vector3;

use super::diffusion::{Diffusion, Spacing};
use super::{PIXEL, Surface, at_corners, curvature, normals};
use crate::parallel::{mapped, tabulated};
use crate::quantile::median;

/// White noise of deviation 1 gives a median residual of 1 / this. Measured on nine scans with noise added.
const PER_MEDIAN: f32 = 1.05;
/// A smooth shape that is sampled coarsely leaves a residual of up to about this share of an edge's length times its bend.
const SHAPE: f32 = 0.175;
/// The tilt, in radians, that noise is smoothed down to. More folds the surface into crumbs of contour.
const TILT: f32 = 0.022;
/// The widest smoothing of positions, and the farthest that it moves one: in deviations, and at all.
const WIDEST: f32 = 5.0 * PIXEL;
const FARTHEST: [f32; 2] = [4.0, 2.0 * PIXEL];
/// Less noise than this is left in.
const SLIGHT: f32 = 0.1 * PIXEL;

/// White noise in the positions of vertices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Noise {
    /// Its standard deviation.
    pub deviation: f32,
    /// The distance between the vertices.
    edge: f32,
}

impl Noise {
    /// The deviation of the curvature that it causes, as measured with a Gaussian of this width.
    pub fn curvature(self, width: f32) -> f32 {
        // The second derivative of a Gaussian has the norm √(3 / 16π) / σ³, and a vertex has the area √3 h² / 2.
        0.227 * self.deviation * self.edge / (width * width + 0.25 * self.edge * self.edge).sqrt().powi(3)
    }
}

impl Surface {
    /// The noise in its positions.
    ///
    /// An edge is perpendicular to the sum of the normals at its ends on any sphere or cylinder, and nearly so on any
    /// smooth surface. What is typically left over, and is more than the bend explains, is taken for noise.
    pub(crate) fn noise(&self) -> Noise {
        let residual = |&triangle: &[u32; 3]| -> f32 {
            let (corners, normals) = (self.corners(triangle), at_corners(&self.normals, triangle));
            let squared = |(a, b): (usize, usize)| {
                let (edge, bend) = (corners[b] - corners[a], normals[b] - normals[a]);
                (0.5 * edge.dot(&(normals[a] + normals[b]))).powi(2)
                    - SHAPE * SHAPE * edge.norm_squared() * bend.norm_squared()
            };
            [(0, 1), (1, 2), (2, 0)].map(squared).iter().sum::<f32>() / 3.0
        };
        let squares = self.triangles().iter().step_by((self.drawn / 8192) | 1).map(residual);
        let deviation = PER_MEDIAN * median(squares).unwrap_or(0.0).max(0.0).sqrt();
        Noise { deviation, edge: self.median_edge }
    }

    /// With its vertices smoothed, but not shrunk, as far as so much noise calls for. Creases stay, and rims
    /// move only along the normal.
    pub(crate) fn steadied(mut self, Noise { deviation: noise, .. }: Noise) -> Self {
        // Noise tilts a surface that is smoothed to the width σ by about 0.19 a h / σ².
        let variance = (0.19 * noise * self.median_edge / TILT).min(WIDEST * WIDEST);
        let rings = self.rings();
        let share = (noise / SLIGHT.max(TILT * self.median_edge) - 1.0).min(1.0);
        if share <= 0.0 {
            return self;
        }
        let mut copies = vec![0u8; self.positions.len()];
        self.mesh_vertices.iter().for_each(|&name| copies[name as usize] = copies[name as usize].saturating_add(1));
        let adds =
            |vertex: usize, _| if copies[self.mesh_vertices[vertex] as usize] == 1 { share * variance } else { 0.0 };
        let Some(diffusion) = Diffusion::new(Spacing::new(rings, &self.positions), adds) else { return self };
        let padded = |vector: Vector3<f32>| [vector.x, vector.y, vector.z, 0.0];
        let plain = |&[x, y, z, _]: &[f32; 4]| Vector3::new(x, y, z);
        // Tukey's twicing: what the first blur took away is blurred in turn, and put back.
        let once = diffusion.run(rings, mapped(&self.positions, |&point| padded(point)));
        let lost = tabulated(once.len(), |vertex| padded(self.positions[vertex] - plain(&once[vertex])));
        let (restored, farthest) = (diffusion.run(rings, lost), (FARTHEST[0] * noise).min(FARTHEST[1]));
        let moved = |vertex: usize| {
            let (point, normal) = (&self.positions[vertex], &self.normals[vertex]);
            let shift = plain(&once[vertex]) + plain(&restored[vertex]) - point;
            let (across, sideways) = (normal * shift.dot(normal), f32::from(rings.is_closed(vertex as u32)));
            point + across.cap_magnitude(farthest) + (shift - across).cap_magnitude(farthest) * sideways
        };
        self.positions = tabulated(once.len(), moved);
        self.normals = normals::by_area(&self);
        self.curvatures = curvature::at_vertices(&self);
        self.flatten();
        self.changed()
    }
}
