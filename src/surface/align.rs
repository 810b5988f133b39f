//! Stands a surface on its principal axes: those of the second moments of its area.

use nalgebra::{Matrix3, Vector3};

use super::Surface;
use crate::mesh::Similarity;
use crate::settings::Axis;

/// A shape was turned on a wheel if two moments differ by less than this share of their distance from the third.
const ROUND: f64 = 0.25;

impl Surface {
    /// With its centroid at the origin of the file's coordinates, and y up. That is the axis of a shape that is round;
    /// any other stands on end, with its broad side towards z.
    pub(crate) fn aligned(mut self) -> Self {
        let (mut area, mut centroid, mut moments) = (0.0, Vector3::zeros(), Matrix3::zeros());
        for &triangle in self.triangles() {
            let [a, b, c] = self.corners(triangle).map(|corner| corner.cast::<f64>());
            let (own, sum) = ((b - a).cross(&(c - a)).norm(), a + b + c);
            (area, centroid) = (area + own, centroid + sum * (own / 3.0));
            moments +=
                [a, b, c, sum].iter().map(|point| point * point.transpose()).sum::<Matrix3<f64>>() * (own / 12.0);
        }
        let centroid = centroid / area.max(f64::MIN_POSITIVE);
        let eigen = (moments / area.max(f64::MIN_POSITIVE) - centroid * centroid.transpose()).symmetric_eigen();
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
        let [least, middle, most] = order.map(|axis| eigen.eigenvalues[axis]);
        let [up, front] =
            if most - middle < ROUND * (middle - least) { [order[0], order[1]] } else { [order[2], order[0]] };
        // Each axis keeps as near to its old direction as it can.
        let before = self.conventions.up.upright().inverse();
        let [up, front] = [(up, Vector3::y()), (front, Vector3::z())].map(|(axis, old)| {
            let new: Vector3<f64> = eigen.eigenvectors.column(axis).into();
            new * new.dot(&(before * old)).signum()
        });
        let turn = Matrix3::from_columns(&[up.cross(&front), up, front]).transpose();

        let single = turn.cast::<f32>();
        self.positions.iter_mut().for_each(|point| *point = (turn * point.cast()).cast());
        self.normals.iter_mut().for_each(|normal| *normal = single * *normal);
        self.curvatures.iter_mut().for_each(|curvature| curvature.e1 = single * curvature.e1);
        let solid = std::mem::take(&mut self.solid);
        self.solid.add(&solid, &Similarity { turn, scale: 1.0, shift: Vector3::zeros() }, [0; 2]);
        (self.placement.centre, self.conventions.up) = (turn * centroid * -self.placement.radius, Axis::Y);
        self.changed()
    }
}
