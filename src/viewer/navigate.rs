//! Orbits, pans and zooms a camera. Places in the picture are fractions of its width and height, from the top left.

use drypoint::program::Size;
use drypoint::settings::{Axis, Framing, xf};
use drypoint::{Camera, Surface};
use nalgebra::{Point3, UnitQuaternion, Vector3};
use rayon::prelude::*;

/// The least and greatest distance from the eye to the point that it zooms towards, in radii of the model.
const REACH: [f64; 2] = [0.02, 500.0];

/// A camera that is being moved around a surface.
pub struct Navigator<'a> {
    pub camera: Camera,
    pub size: Size,
    pub up: Axis,
    /// The surface that the pointer picks points on.
    pub surface: &'a Surface,
}

impl Navigator<'_> {
    /// Writes the camera into the settings.
    pub fn store(&self, framing: &mut Framing) {
        framing.camera = Some(xf::from_matrix(&self.camera.xf(self.surface.placement())));
    }

    /// The point to turn around: the model's centre, or in a close-up, the surface in the middle of the picture.
    pub fn pivot(&self) -> Point3<f64> {
        let half = self.under([1.0, 0.0], self.camera.distance());
        let close_up = half.x.min(half.y) < 0.4;
        close_up.then(|| self.touch([0.5; 2])).flatten().unwrap_or_default()
    }

    /// The point of the surface at a place in the picture, or failing that, the point there at the pivot's depth.
    pub fn anchor(&self, place: [f32; 2]) -> Point3<f64> {
        self.touch(place).unwrap_or_else(|| {
            let depth = -(self.camera.pose * self.pivot()).z;
            self.camera.pose.inverse() * self.under(place, depth.max(REACH[0]))
        })
    }

    /// Turns the model around its upright axis and tips it towards the eye, in degrees, but never past a pole.
    pub fn orbit(&mut self, pivot: Point3<f64>, [across, down]: [f64; 2]) {
        let pose = &mut self.camera.pose;
        let (up, depth) = (pose.rotation * (self.up.upright().inverse() * Vector3::y()), pose.translation.z);
        let elevation = up.z.atan2(up.y).to_degrees();
        let limit = elevation.abs().max(90.0);
        let tip = (elevation + down).clamp(-limit, limit) - elevation;
        let turn = UnitQuaternion::new(Vector3::x() * tip.to_radians()) * UnitQuaternion::new(up * across.to_radians());
        let centre = *pose * pivot;
        pose.append_rotation_wrt_point_mut(&turn, &centre);
        if self.camera.orthographic {
            // In an orthographic view, the distance sets the scale.
            pose.translation.z = depth;
        }
    }

    /// Slides the camera until `anchor` lies at a place in the picture.
    pub fn pan(&mut self, anchor: Point3<f64>, place: [f32; 2]) {
        let seen = self.camera.pose * anchor;
        let shift = self.under(place, -seen.z) - seen;
        self.camera.pose.translation.vector += shift;
    }

    /// Moves the eye towards `anchor`, which keeps its place and looks `factor` times as large.
    pub fn zoom(&mut self, anchor: Point3<f64>, factor: f64) {
        let mut seen = (self.camera.pose * anchor).coords;
        if self.camera.orthographic {
            seen.z = -self.camera.distance();
        }
        let depth = (-seen.z).max(1e-9);
        let ratio = (depth / factor).clamp(REACH[0].min(depth), REACH[1].max(depth)) / depth;
        self.camera.pose.translation.vector += seen * (ratio - 1.0);
    }

    /// The point of the eye's frame at a place in the picture and a depth.
    fn under(&self, [x, y]: [f32; 2], depth: f64) -> Point3<f64> {
        let half = self.camera.half_extent(self.size) * if self.camera.orthographic { 1.0 } else { depth };
        Point3::new(half.x * f64::from(2.0 * x - 1.0), half.y * f64::from(1.0 - 2.0 * y), -depth)
    }

    /// The nearest point of the surface at a place in the picture, by Möller and Trumbore's test.
    fn touch(&self, place: [f32; 2]) -> Option<Point3<f64>> {
        let [near, far] = self.camera.depth_range().map(|depth| self.camera.pose.inverse() * self.under(place, depth));
        let (start, ray) = (near.coords.cast::<f32>(), (far - near).cast::<f32>());
        let hits = self.surface.triangles().par_iter().with_min_len(1 << 14).filter_map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.surface.positions()[vertex as usize]);
            let (p, q) = (ray.cross(&(c - a)), (start - a).cross(&(b - a)));
            let [u, v, t] = [p.dot(&(start - a)), q.dot(&ray), q.dot(&(c - a))].map(|x| x / p.dot(&(b - a)));
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0).then_some(t)
        });
        hits.min_by(f32::total_cmp).map(|t| near + (far - near) * f64::from(t))
    }
}

/// The azimuth and elevation of the view that the settings give, in degrees, for a file whose own up is `file_up`.
pub fn angles(framing: &Framing, file_up: Axis) -> [f64; 2] {
    let Some(matrix) = &framing.camera else { return [framing.azimuth, framing.elevation] };
    let [right, _, back] =
        [0, 1, 2].map(|row| framing.up.or(file_up).upright() * Vector3::from_row_slice(&matrix[row][..3]));
    [(-right.z).atan2(right.x), back.y.atan2(back.xz().norm())].map(f64::to_degrees)
}

#[cfg(test)]
mod tests {
    use drypoint::settings::Projection;
    use drypoint::{Model, Settings};

    use super::*;

    fn each_projection(test: impl Fn(Navigator, Framing)) {
        let model = Model::open("sphere", &Settings::default().preparation).unwrap();
        for &projection in Projection::ALL {
            let (framing, surface) = (Framing { projection, size: [900, 500], ..Framing::default() }, model.surface());
            test(Navigator { camera: framing.view(surface), size: framing.size, up: framing.up, surface }, framing);
        }
    }

    fn assert_lies_at(navigator: &Navigator, point: Point3<f64>, [x, y]: [f64; 2]) {
        let device = navigator.camera.model_to_clip(navigator.size).transform_point(&point);
        assert!((device.x - (2.0 * x - 1.0)).hypot(device.y - (1.0 - 2.0 * y)) < 1e-5, "{device}");
    }

    #[test]
    fn the_point_under_the_pointer_stays_under_it() {
        each_projection(|mut navigator, _| {
            let anchor = navigator.anchor([0.6, 0.3]);
            assert!((anchor.coords.norm() - 1.0).abs() < 1e-2, "it lies on the sphere");
            for factor in [3.0, 1e9, 1e-9] {
                navigator.zoom(anchor, factor);
                assert_lies_at(&navigator, anchor, [0.6, 0.3]);
            }
            navigator.pan(anchor, [0.25, 0.75]);
            assert_lies_at(&navigator, anchor, [0.25, 0.75]);
        });
    }

    #[test]
    fn an_orbit_changes_the_angles_and_stops_at_the_pole() {
        each_projection(|mut navigator, mut framing| {
            for (turn, expected) in [([10.0, 20.0], [20.0, 35.0]), ([0.0, 200.0], [20.0, 90.0])] {
                navigator.orbit(navigator.pivot(), turn);
                navigator.store(&mut framing);
                let found = angles(&framing, Axis::Y);
                assert!((found[0] - expected[0]).hypot(found[1] - expected[1]) < 1e-6, "{found:?}");
            }
        });
    }
}
