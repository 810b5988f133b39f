//! Turns camera settings into a camera.

use nalgebra::{UnitQuaternion, Vector3};

use crate::camera::{Camera, RTSC_DIAGONAL, orbit, rotation};
use crate::settings::xf::{self, Xf};
use crate::settings::{Axis, Frame, Framing, Projection};
use crate::surface::Surface;

/// The share of the picture that a tightly framed model spans.
const TIGHT_FILL: f64 = 0.92;
/// The same for the bounding sphere, which leaves room for the outline's width.
const SPHERE_FILL: f64 = 0.97;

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

    /// Turns a surface so that the axis that points up is y.
    pub(crate) fn upright(&self, surface: &Surface) -> UnitQuaternion<f64> {
        self.up.or(surface.conventions.up).upright()
    }

    fn through(&self, xf: Option<&Xf>, surface: &Surface) -> Camera {
        let diagonal = self.fov.map_or(RTSC_DIAGONAL, |degrees| 2.0 * libm::tan(degrees.to_radians() / 2.0));
        let rotation = orbit(self.azimuth, self.elevation) * self.upright(surface);
        let orthographic = self.projection == Projection::Orthographic;
        let mut camera = Camera::around_sphere(rotation, diagonal, orthographic, self.size, SPHERE_FILL);
        if let Some(xf) = xf {
            camera.pose = Camera::pose_of_xf(&xf::matrix(xf), surface.placement());
        } else if self.frame == Frame::Tight {
            camera = camera.fitted_to(surface.positions(), self.size, TIGHT_FILL);
        }
        Camera { diagonal: diagonal / self.zoom, ..camera }
    }
}
