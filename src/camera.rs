//! Cameras in model space. The eye looks down −z with y up, as in OpenGL and in `.xf` files.

use nalgebra::{Isometry3, Matrix3, Matrix4, Quaternion, Rotation3, Translation3, UnitQuaternion, Vector2, Vector3};
use rayon::prelude::*;

use crate::mesh::Placement;

/// rtsc's lens: the picture's diagonal at unit distance.
pub const RTSC_DIAGONAL: f64 = 0.7;

/// The depth range holds a sphere this large: the unit sphere, with room for glyphs and for depth offsets.
const DEPTH_RADIUS: f64 = 1.25;

/// A picture's width and height in pixels.
pub type Size = [u32; 2];

/// A place from which a surface is seen or lit: a point, or a direction infinitely far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point, or the direction towards the viewer.
    pub place: Vector3<f32>,
    /// The homogeneous coordinate: 1 for a point, 0 for a direction.
    pub w: f32,
}

impl Viewpoint {
    /// A vector from `point` towards the viewer, not of unit length.
    #[inline(always)]
    pub fn from(&self, point: Vector3<f32>) -> Vector3<f32> {
        self.place - point * self.w
    }
}

/// Where the eye is, and its lens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Takes model space to the eye's frame.
    pub pose: Isometry3<f64>,
    /// The picture's diagonal at unit distance.
    pub diagonal: f64,
    /// Project in parallel, at the scale that the perspective has at the model's centre.
    pub orthographic: bool,
}

impl Camera {
    /// Looks at the model's centre with `rotation`, from where the bounding sphere spans `fill` of the picture.
    pub(crate) fn around_sphere(
        rotation: UnitQuaternion<f64>,
        diagonal: f64,
        orthographic: bool,
        size: Size,
        fill: f64,
    ) -> Self {
        let half = half_extent(diagonal, size).min() * fill;
        let distance = if orthographic { 1.0 / half } else { libm::hypot(half, 1.0) / half };
        Self { pose: Isometry3::from_parts(Translation3::new(0.0, 0.0, -distance), rotation), diagonal, orthographic }
    }

    /// Moves the eye, without turning it, until `points` are centred and span `fill` of the picture.
    pub(crate) fn fitted_to(mut self, points: &[Vector3<f32>], size: Size, fill: f64) -> Self {
        let half = (half_extent(self.diagonal, size) * fill).cast::<f32>();
        let rotation = self.pose.rotation.to_rotation_matrix().cast::<f32>();
        // The centre and half width of the points, as they spread from planes that lean in by `lean`.
        let spread = |lean: Vector2<f32>| {
            let nothing = [Vector2::repeat(f32::MIN); 2];
            let reach = |point: &Vector3<f32>| {
                let point = rotation * point;
                [lean * point.z + point.xy(), lean * point.z - point.xy()]
            };
            let [high, low] =
                points.par_iter().map(reach).reduce(|| nothing, |a, b| [a[0].sup(&b[0]), a[1].sup(&b[1])]);
            ((high - low) / 2.0, (high + low) / 2.0)
        };
        let (mut centre, width) = spread(if self.orthographic { Vector2::zeros() } else { half });
        // From nearer than twice the radius, a slender model that points at the eye would be distorted.
        let distance = width.component_div(&half).max().max(if self.orthographic { 0.01 } else { 2.0 });
        if !self.orthographic {
            // The side that does not bind needs planes of less lean to centre it.
            centre = spread((width / distance).inf(&half)).0;
        }
        self.pose.translation = (-centre.push(distance).cast()).into();
        self
    }

    /// The pose that an `.xf` matrix, which takes the file's coordinates to the eye's, gives in model space.
    /// A uniform scale in it does not change the picture.
    pub(crate) fn pose_of_xf(xf: &Matrix4<f64>, placement: Placement) -> Isometry3<f64> {
        let linear: Matrix3<f64> = xf.fixed_view::<3, 3>(0, 0).into();
        let scale = linear.column(0).norm();
        let rotation = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(linear / scale));
        let centre = (xf * placement.centre.push(1.0)).xyz() / (scale * placement.radius);
        Isometry3::from_parts(centre.into(), UnitQuaternion::new_normalize(rotation.into_inner()))
    }

    /// The `.xf` matrix of this pose.
    pub fn xf(&self, placement: Placement) -> Matrix4<f64> {
        let shift = self.pose.translation.vector * placement.radius - self.pose.rotation * placement.centre;
        Isometry3::from_parts(shift.into(), self.pose.rotation).to_homogeneous()
    }

    /// The depth of the model's centre along the view axis.
    #[doc(hidden)]
    pub fn distance(&self) -> f64 {
        -self.pose.translation.z
    }

    /// The eye, in model space.
    #[doc(hidden)]
    pub fn viewpoint(&self) -> Viewpoint {
        let eye = if self.orthographic { Vector3::z() } else { -self.pose.translation.vector };
        Viewpoint {
            place: self.pose.rotation.inverse_transform_vector(&eye).cast(),
            w: if self.orthographic { 0.0 } else { 1.0 },
        }
    }

    /// Half the picture's width and height at unit distance, or in model space if orthographic.
    #[doc(hidden)]
    pub fn half_extent(&self, size: Size) -> Vector2<f64> {
        half_extent(self.diagonal, size) * if self.orthographic { self.distance().max(1e-6) } else { 1.0 }
    }

    /// The depths of the near and far planes.
    #[doc(hidden)]
    pub fn depth_range(&self) -> [f64; 2] {
        let (near, far) = (self.distance() - DEPTH_RADIUS, self.distance() + DEPTH_RADIUS);
        if self.orthographic { [near, far] } else { [near.max(0.005), far.max(0.01)] }
    }

    /// Takes the eye's frame to clip space.
    pub(crate) fn projection(&self, size: Size) -> Matrix4<f64> {
        let (half, [near, far]) = (self.half_extent(size), self.depth_range());
        if self.orthographic {
            Matrix4::new_orthographic(-half.x, half.x, -half.y, half.y, near, far)
        } else {
            Matrix4::new_perspective(half.x / half.y, 2.0 * libm::atan(half.y), near, far)
        }
    }

    /// Takes model space to clip space.
    #[doc(hidden)]
    pub fn model_to_clip(&self, size: Size) -> Matrix4<f64> {
        self.projection(size) * self.pose.to_homogeneous()
    }
}

/// The rotation of a camera that has moved right by `azimuth` and up by `elevation`, in degrees, around the y axis.
pub fn orbit(azimuth: f64, elevation: f64) -> UnitQuaternion<f64> {
    rotation(Vector3::x(), elevation) * rotation(Vector3::y(), -azimuth)
}

/// A rotation about a unit axis. Its sine and cosine are `libm`'s, which unlike the system's are the same everywhere.
pub(crate) fn rotation(axis: Vector3<f64>, degrees: f64) -> UnitQuaternion<f64> {
    let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
    UnitQuaternion::new_unchecked(Quaternion::from_parts(cos, axis * sin))
}

fn half_extent(diagonal: f64, [width, height]: Size) -> Vector2<f64> {
    Vector2::new(f64::from(width), f64::from(height)).normalize() * diagonal / 2.0
}
