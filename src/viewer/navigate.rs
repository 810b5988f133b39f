//! Orbits, pans and zooms a camera. Places in the picture are fractions of its width and height, from the top left.

use drypoint::program::Size;
use drypoint::settings::{Axis, Framing};
use drypoint::{Camera, Model, Surface};
use nalgebra::{Point3, Rotation2, Translation3, UnitQuaternion, Vector2, Vector3};
use rayon::prelude::*;

/// The least and greatest distance from the eye to the point that it zooms towards, in radii of the model.
const REACH: [f64; 2] = [0.02, 500.0];

/// The length of a step, in radii of the model.
const STRIDE: f64 = 0.025;

/// A camera that is being moved around a surface.
pub struct Navigator<'a> {
    pub camera: Camera,
    pub size: Size,
    /// The direction in model space that points up.
    up: Vector3<f64>,
    roll: f64,
    /// The point to turn around, if the settings give the view by an eye or a target.
    aim: Option<Vector3<f64>>,
    /// The camera turns about the eye.
    pub walking: bool,
    /// The surface that the pointer picks points on.
    pub surface: &'a Surface,
}

impl<'a> Navigator<'a> {
    /// Starts from the view that the settings give of a model.
    pub fn new(framing: &Framing, model: &'a Model) -> Self {
        let (surface, up) = (model.surface(), framing.upright(model.report().up).inverse() * Vector3::y());
        let (camera, aim) = (framing.view(surface), framing.aim(surface));
        Self { camera, size: framing.size, up, roll: framing.roll, aim, walking: false, surface }
    }

    /// Writes the camera into the settings.
    pub fn store(&self, framing: &mut Framing) {
        framing.move_to(&self.camera, self.aim, self.surface);
    }

    /// The point to turn around: the target or the model's centre, or in a close-up, the surface in the middle of the picture.
    pub fn pivot(&self) -> Point3<f64> {
        let close_up = || (self.half_extent(self.camera.distance()).min() < 0.4).then(|| self.touch([0.5; 2]))?;
        self.aim.map(Point3::from).or_else(close_up).unwrap_or_default()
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
        let mut camera = self.camera.unshifted().rolled(-self.roll);
        let pivot = if self.walks() { camera.pose.inverse() * Point3::origin() } else { pivot };
        let (up, right) = (camera.pose.rotation * self.up, camera.pose.rotation.inverse() * Vector3::x());
        let elevation = up.z.atan2(up.y).to_degrees();
        // At a pole, an eye and a target would lose the azimuth.
        let limit = if self.aim.is_some() { 89.99 } else { elevation.abs().max(90.0) };
        let tip = (elevation + down).clamp(-limit, limit) - elevation;
        let turn = UnitQuaternion::new(right * tip.to_radians()) * UnitQuaternion::new(self.up * across.to_radians());
        camera.turn_model(pivot.coords, turn);
        self.camera = camera.rolled(self.roll);
    }

    /// The same for degrees across and down the picture, which may be rolled.
    pub fn drag(&mut self, pivot: Point3<f64>, degrees: [f64; 2]) {
        self.orbit(pivot, (Rotation2::new(self.roll.to_radians()) * Vector2::from(degrees)).into());
    }

    /// What the arrow keys do: they orbit or, on a walk, turn and take a level step.
    pub fn steer(&mut self, [across, down]: [f64; 2]) {
        if !self.walks() || down == 0.0 {
            return self.orbit(self.pivot(), [across, down]);
        }
        let right = self.camera.unshifted().rolled(-self.roll).pose.rotation.inverse() * Vector3::x();
        let step = right.cross(&self.up).try_normalize(0.0).unwrap_or_default() * STRIDE.copysign(down);
        self.camera.pose *= Translation3::from(-step);
        self.aim = self.aim.map(|aim| aim + step);
    }

    fn walks(&self) -> bool {
        self.walking && !self.camera.orthographic
    }

    /// Slides the camera until `anchor` lies at a place in the picture.
    pub fn pan(&mut self, anchor: Point3<f64>, place: [f32; 2]) {
        let seen = self.camera.pose * anchor;
        let shift = self.under(place, -seen.z) - seen;
        self.camera.pose.translation.vector += shift;
        self.aim = self.aim.and(Some(anchor.coords));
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
        self.aim = self.aim.and(Some(anchor.coords));
    }

    /// Half the picture's width and height at a depth.
    fn half_extent(&self, depth: f64) -> Vector2<f64> {
        self.camera.half_extent(self.size) * if self.camera.orthographic { 1.0 } else { depth }
    }

    /// The point of the eye's frame at a place in the picture and a depth.
    fn under(&self, [x, y]: [f32; 2], depth: f64) -> Point3<f64> {
        let off_middle = self.half_extent(depth).component_mul(&Vector2::new(2.0 * x - 1.0, 1.0 - 2.0 * y).cast());
        (self.camera.shift * depth + off_middle).push(-depth).into()
    }

    /// The index of the nearest part at a place in the picture.
    pub fn part_at(&self, place: [f32; 2]) -> Option<u32> {
        self.nearest(place).map(|(triangle, _)| self.surface.part_of(triangle))
    }

    fn touch(&self, place: [f32; 2]) -> Option<Point3<f64>> {
        self.nearest(place).map(|(_, point)| point)
    }

    /// The nearest triangle at a place in the picture and the point on it, by Möller and Trumbore's test.
    fn nearest(&self, place: [f32; 2]) -> Option<(usize, Point3<f64>)> {
        let depths = Camera { near: 1e-6, ..self.camera }.depth_range();
        let [near, far] = depths.map(|depth| self.camera.pose.inverse() * self.under(place, depth));
        let (start, ray) = (near.coords.cast::<f32>(), (far - near).cast::<f32>());
        let hits =
            self.surface.triangles().par_iter().enumerate().with_min_len(1 << 14).filter_map(|(index, triangle)| {
                let [a, b, c] = triangle.map(|vertex| self.surface.positions()[vertex as usize]);
                let (p, q) = (ray.cross(&(c - a)), (start - a).cross(&(b - a)));
                let [u, v, t] = [p.dot(&(start - a)), q.dot(&ray), q.dot(&(c - a))].map(|x| x / p.dot(&(b - a)));
                (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t >= 0.0).then_some((index, t))
            });
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, t)| (index, near + (far - near) * f64::from(t)))
    }
}

/// The azimuth and elevation of the view that the settings give, in degrees, for a file whose own up is `file_up`.
pub fn angles(framing: &Framing, file_up: Axis) -> [f64; 2] {
    let Some(matrix) = &framing.camera else { return [framing.azimuth, framing.elevation] };
    let [right, _, back] = [0, 1, 2].map(|row| framing.upright(file_up) * Vector3::from_row_slice(&matrix[row][..3]));
    [(-right.z).atan2(right.x), back.y.atan2(back.xz().norm())].map(f64::to_degrees)
}

#[cfg(test)]
mod tests {
    use drypoint::Settings;
    use drypoint::settings::Projection;

    use super::*;

    fn each_projection(test: impl Fn(Navigator, Framing)) {
        let model = Model::open("sphere", &Settings::default().preparation).unwrap();
        for &projection in Projection::ALL {
            let framing = Framing { projection, size: [900, 500], ..Framing::default() };
            test(Navigator::new(&framing, &model), framing);
            let framing = Framing { projection, size: [900, 500], two_point: true, roll: 20.0, ..Framing::default() };
            test(Navigator::new(&framing, &model), framing);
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

    /// The settings after one motion.
    fn after(framing: &Framing, motion: impl FnOnce(&mut Navigator)) -> Framing {
        let (model, mut moved) = (Model::open("sphere", &Settings::default().preparation).unwrap(), framing.clone());
        let mut navigator = Navigator::new(framing, &model);
        motion(&mut navigator);
        navigator.store(&mut moved);
        moved
    }

    fn assert_looks(framing: &Framing, eye: [f64; 3], target: [f64; 3]) {
        for (found, expected) in [(framing.eye, eye), (framing.target, target)] {
            assert!((Vector3::from(found.unwrap()) - Vector3::from(expected)).norm() < 1e-6, "{framing:?}");
        }
    }

    #[test]
    fn a_drag_goes_on_from_an_eye_and_turns_around_its_target() {
        let (eye, target) = ([0.5, 1.0, 2.0], [0.5, 0.0, 0.0]);
        each_projection(|_, framing| {
            let framing = Framing { eye: Some(eye), target: Some(target), ..framing };
            assert_looks(&after(&framing, |_| {}), eye, target);
            let turned = after(&framing, |navigator| navigator.orbit(navigator.pivot(), [-90.0, 0.0]));
            assert_looks(&turned, [2.5, 1.0, 0.0], target);
        });
    }

    #[test]
    fn a_walk_keeps_its_height_and_turns_on_the_spot() {
        let framing = Framing { eye: Some([0.0, 0.5, 0.0]), target: Some([0.0, 0.0, -1.0]), ..Framing::default() };
        let walk = |arrow| {
            after(&framing, |navigator| {
                navigator.walking = true;
                navigator.steer(arrow);
            })
        };
        assert_looks(&walk([0.0, -15.0]), [0.0, 0.5, -STRIDE], [0.0, 0.0, -1.0 - STRIDE]);
        assert_looks(&walk([90.0, 0.0]), [0.0, 0.5, 0.0], [1.0, 0.0, 0.0]);
    }

    #[test]
    fn an_orbit_changes_the_angles_and_stops_at_the_pole() {
        each_projection(|mut navigator, mut framing| {
            for (turn, expected) in [([10.0, 20.0], [20.0, 35.0]), ([0.0, 200.0], [20.0, 90.0])] {
                let on_screen = Rotation2::new(-framing.roll.to_radians()) * Vector2::from(turn);
                navigator.drag(navigator.pivot(), on_screen.into());
                navigator.store(&mut framing);
                let found = angles(&framing, Axis::Y);
                assert!((found[0] - expected[0]).hypot(found[1] - expected[1]) < 1e-6, "{found:?}");
            }
        });
    }
}
