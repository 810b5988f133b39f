//! Turns camera settings into a camera.

use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector2, Vector3};

use crate::camera::{Camera, RTSC_DIAGONAL, orbit, rotation};
use crate::mesh::FileCamera;
use crate::settings::xf::{self, Xf};
use crate::settings::{Axis, Frame, Framing, Projection};
use crate::surface::Surface;
use crate::{Error, Result, ViewError};

/// The share of the picture that a tightly framed model spans.
const TIGHT_FILL: f64 = 0.92;
/// The same for the bounding sphere, which leaves room for the outline's width.
const SPHERE_FILL: f64 = 0.97;
/// The diagonal of a 36 × 24 mm frame, for which focal lengths are given.
const FILM_DIAGONAL: f64 = 43.266_615_305_567_87;
/// Points of model space that are closer than this give no direction.
const SAME_PLACE: f64 = 1e-12;

impl Axis {
    /// This axis or, in place of [`Self::Auto`], the one that the file states.
    pub fn or(self, stated: Self) -> Self {
        if self == Self::Auto { stated } else { self }
    }

    /// Turns this axis to y. With no file to ask, [`Self::Auto`] is y.
    #[doc(hidden)]
    pub fn upright(self) -> UnitQuaternion<f64> {
        match self {
            Self::X => rotation(Vector3::z(), 90.0),
            Self::Y | Self::Auto => UnitQuaternion::identity(),
            Self::Z => rotation(Vector3::x(), -90.0),
            Self::NegativeX => rotation(Vector3::z(), -90.0),
            Self::NegativeY => rotation(Vector3::x(), 180.0),
            Self::NegativeZ => rotation(Vector3::x(), 90.0),
        }
    }
}

impl Framing {
    /// The camera that these settings give for a surface.
    pub fn view(&self, surface: &Surface) -> Camera {
        self.through(self.camera.as_ref(), surface)
    }

    /// The camera that the lines are found for, if it is another.
    pub(crate) fn lines_view(&self, surface: &Surface) -> Option<Camera> {
        self.lines_camera.as_ref().map(|xf| self.through(Some(xf), surface))
    }

    /// Whether the eye's place is given, so that it may see nothing of the model.
    #[doc(hidden)]
    pub fn places_eye(&self) -> bool {
        self.camera.is_some() || self.eye.is_some() || self.file_camera.is_some()
    }

    /// Stands the model of a file whose own up is `file_up` as these settings ask, with y up.
    #[doc(hidden)]
    pub fn upright(&self, file_up: Axis) -> UnitQuaternion<f64> {
        let [x, y, z] = [0, 1, 2].map(|axis| rotation(Vector3::ith(axis, 1.0), self.rotate[axis]));
        self.up.or(file_up).upright() * z * y * x
    }

    /// The point of model space that is looked at, if an eye or a target gives the view.
    #[doc(hidden)]
    pub fn aim(&self, surface: &Surface) -> Option<Vector3<f64>> {
        let target = self.target.map_or_else(Vector3::zeros, |target| surface.placement().to_model(target));
        (self.camera.is_none() && self.eye.or(self.target).is_some()).then_some(target)
    }

    /// Makes these settings give a camera that has moved. With `aim`, they take an eye and a target as far ahead as that
    /// point; without, a matrix. Neither holds the roll or the lens's shift, which are applied again.
    #[doc(hidden)]
    pub fn move_to(&mut self, camera: &Camera, aim: Option<Vector3<f64>>, surface: &Surface) {
        let (camera, placement) = (camera.unshifted().rolled(-self.roll), surface.placement());
        (self.camera, self.eye, self.target) = match aim {
            None => (Some(xf::from_matrix(&camera.xf(placement))), None, None),
            Some(aim) => {
                let aim = camera.pose * Point3::from(aim);
                let depths = match camera.orthographic {
                    true => [-aim.z - camera.distance(), -aim.z],
                    false => [0.0, aim.coords.norm().max(1e3 * SAME_PLACE)],
                };
                let [eye, target] = depths.map(|depth| {
                    let point = camera.pose.inverse_transform_point(&Point3::new(0.0, 0.0, -depth));
                    Some((placement.centre + point.coords * placement.radius).into())
                });
                (None, eye, target)
            }
        };
    }

    /// The camera of the file that is asked for, if it has that.
    fn own_camera<'a>(&self, surface: &'a Surface) -> Option<&'a FileCamera> {
        let (name, cameras) = (self.file_camera.as_ref()?, &surface.contents().cameras);
        let by_number = || cameras.get(name.trim_start_matches('#').parse::<usize>().ok()?.checked_sub(1)?);
        cameras.iter().find(|camera| camera.name.eq_ignore_ascii_case(name)).or_else(by_number)
    }

    /// Fails if the eye is at the target, or the file lacks the camera that is named.
    pub(crate) fn require_direction(&self, surface: &Surface) -> Result<()> {
        if let (Some(name), None) = (&self.file_camera, self.own_camera(surface)) {
            let cameras = (1..).zip(&surface.contents().cameras).take(10);
            let known: Vec<_> =
                cameras.map(|(number, camera)| format!("{number} {}", camera.name).trim().to_owned()).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            return Err(Error::setting("file-camera", format!("the file has no camera '{name}'; it has {known}")));
        }
        match self.towards_eye(surface) {
            Some(back) if back.norm() < SAME_PLACE => Err(Error::View(ViewError::EyeAtTarget)),
            _ => Ok(()),
        }
    }

    /// From the target to the eye, if the eye is given as a point.
    fn towards_eye(&self, surface: &Surface) -> Option<Vector3<f64>> {
        Some(surface.placement().to_model(self.eye?) - self.aim(surface)?)
    }

    /// The picture's diagonal at unit distance, before any zoom.
    fn diagonal(&self, own: Option<&FileCamera>) -> f64 {
        let span = |degrees: f64| 2.0 * libm::tan(degrees.to_radians() / 2.0);
        let sides = Vector2::from(self.size).cast::<f64>();
        match (self.focal_length, self.vertical_fov) {
            (Some(millimetres), _) => FILM_DIAGONAL / millimetres,
            (None, Some(degrees)) => span(degrees) * sides.norm() / sides.y,
            (None, None) => self.fov.map(span).unwrap_or_else(|| match own {
                Some(own) if !own.orthographic => 2.0 * own.half_height * sides.norm() / sides.y,
                _ => RTSC_DIAGONAL,
            }),
        }
    }

    fn through(&self, xf: Option<&Xf>, surface: &Surface) -> Camera {
        let (upright, back) = (self.upright(surface.conventions.up), self.towards_eye(surface));
        let own = self.own_camera(surface);
        // The file's lens stays when the eye is moved.
        let own_pose = own.filter(|_| xf.is_none() && self.eye.or(self.target).is_none());
        let xf = xf.map(xf::matrix).or(own_pose.map(|own| own.xf));
        let pose = match (xf, back) {
            (Some(xf), _) => Camera::pose_of_xf(&xf, surface.placement()),
            (None, Some(back)) => Isometry3::identity() * looking_from(upright * back) * upright,
            (None, None) => Isometry3::identity() * orbit(self.azimuth, self.elevation) * upright,
        };
        let orthographic = self.projection == Projection::Orthographic || own.is_some_and(|own| own.orthographic);
        let mut camera = Camera::new(pose, self.diagonal(own), orthographic).rolled(self.roll);
        camera.pixel_aspect = self.pixel_aspect;
        if let Some(own) = own_pose.filter(|own| own.orthographic) {
            // An orthographic view takes its scale from the depth.
            camera.pose.translation.z = -1.0;
            camera.pose.translation.z *= own.half_height / surface.placement().radius / camera.half_extent(self.size).y;
        }
        if self.two_point && !camera.orthographic {
            camera = camera.levelled(upright.inverse() * Vector3::y());
        } else if self.lens_shift != [0.0; 2] && !camera.orthographic {
            camera = camera.shifted(self.lens_shift.into());
        }
        if xf.is_none() {
            camera = self.placed(camera, surface);
        }
        Camera { diagonal: camera.diagonal / self.zoom, ..camera }
    }

    /// Moves a camera that is already turned to the eye, or else to where the model fits the picture.
    fn placed(&self, camera: Camera, surface: &Surface) -> Camera {
        let (aim, points) = (self.aim(surface), surface.positions());
        let target = aim.unwrap_or_default();
        let depth = match (self.eye.map(|eye| surface.placement().to_model(eye)), self.frame) {
            // An orthographic view takes its scale from the depth.
            (Some(eye), _) if camera.orthographic => (eye - target).norm(),
            (Some(eye), _) => return camera.centred_on(eye, 0.0),
            (None, Frame::Sphere) => camera.depth_for_ball(self.size, SPHERE_FILL) * (1.0 + target.norm()),
            (None, Frame::Tight) if aim.is_some() => camera.depth_for_points(points, target, self.size, TIGHT_FILL),
            (None, Frame::Tight) => return camera.fitted_to(points, self.size, TIGHT_FILL),
        };
        camera.centred_on(target, depth)
    }
}

/// The rotation of an upright camera that stands in a direction from its target. Along y, its azimuth is 0.
pub(crate) fn looking_from(back: Vector3<f64>) -> UnitQuaternion<f64> {
    let level = back.xz().norm();
    let azimuth = if level > 1e-9 * back.y.abs() { libm::atan2(back.x, back.z) } else { 0.0 };
    orbit(azimuth.to_degrees(), libm::atan2(back.y, level).to_degrees())
}
