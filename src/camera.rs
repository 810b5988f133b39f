//! Cameras in model space. The eye looks down −z with y up, as in OpenGL and in `.xf` files.

use nalgebra::{Isometry3, Matrix3, Matrix4, Quaternion, Rotation3, UnitQuaternion, Vector2, Vector3};

use crate::mesh::Placement;
use crate::parallel::Jobs;
use crate::simd::vectorised;

const JOB_POINTS: usize = 8192;

/// rtsc's lens: the picture's diagonal at unit distance.
pub const RTSC_DIAGONAL: f64 = 0.7;

/// The depth range holds a sphere this large: the unit sphere, with room for glyphs and for depth offsets.
const DEPTH_RADIUS: f64 = 1.25;

/// The near plane's depth for an eye within that sphere, until it is known what the eye sees.
pub(crate) const DEFAULT_NEAR: f64 = 0.005;

/// The steepest view, in degrees, that is made wholly level. The lens's shift is its tangent, so it must stop short of 90.
const STEEPEST_LEVELLED: f64 = 60.0;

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
    /// The lens's shift: where the middle of the picture lies off the view axis, at unit distance. 0 if orthographic.
    pub shift: Vector2<f64>,
    /// A pixel's width over its height. It widens the view, whose height stays.
    pub pixel_aspect: f64,
    /// In perspective, the least depth that OpenGL's near plane may have. The CPU has no near plane.
    pub near: f64,
}

impl Camera {
    /// A camera whose lens is not shifted.
    pub(crate) fn new(pose: Isometry3<f64>, diagonal: f64, orthographic: bool) -> Self {
        Self { pose, diagonal, orthographic, shift: Vector2::zeros(), pixel_aspect: 1.0, near: DEFAULT_NEAR }
    }

    /// Leans the camera to the right about its view axis, before any shift of the lens.
    #[doc(hidden)]
    pub fn rolled(self, degrees: f64) -> Self {
        Self { pose: rotation(Vector3::z(), degrees) * self.pose, ..self }
    }

    /// Two-point perspective: turns the view axis square to `up`, and shifts the lens to keep the middle of the picture.
    /// Past `STEEPEST_LEVELLED` the turn lessens, to none for a view along `up`.
    pub(crate) fn levelled(self, up: Vector3<f64>) -> Self {
        let up = self.pose.rotation * up;
        let Some(along) = up.xy().try_normalize(1e-12) else { return self };
        let pitch = libm::atan2(up.z, up.xy().norm()).to_degrees();
        let most = (90.0 - pitch.abs()) * STEEPEST_LEVELLED / (90.0 - STEEPEST_LEVELLED);
        let degrees = -pitch.abs().min(most).copysign(pitch);
        let pose = rotation(Vector3::new(along.y, -along.x, 0.0), degrees) * self.pose;
        Self { pose, shift: along * libm::tan(degrees.to_radians()), ..self }
    }

    /// The camera with this shift that looks from the same place at the middle of this one's picture.
    pub(crate) fn shifted(self, shift: Vector2<f64>) -> Self {
        Self { shift, ..Self { shift: -shift, ..self.unshifted() }.unshifted() }
    }

    /// The camera with no shift that looks from the same place at the middle of this one's picture.
    #[doc(hidden)]
    pub fn unshifted(self) -> Self {
        let Some(along) = self.shift.try_normalize(0.0) else { return self };
        let turn = rotation(Vector3::new(-along.y, along.x, 0.0), libm::atan(self.shift.norm()).to_degrees());
        Self { pose: turn * self.pose, shift: Vector2::zeros(), ..self }
    }

    /// Moves the eye, without turning it, until `point` is in the middle of the picture at a depth.
    pub(crate) fn centred_on(mut self, point: Vector3<f64>, depth: f64) -> Self {
        self.pose.translation = (self.shift.push(-1.0) * depth - self.pose.rotation * point).into();
        if self.orthographic {
            // The scale goes by the depth of the model's centre.
            self.pose.translation.z = -depth;
        }
        self
    }

    /// The least depth at which a unit ball in the middle of the picture spans no more than `fill` of it.
    pub(crate) fn depth_for_ball(&self, size: Size, fill: f64) -> f64 {
        let depth = |half: f64, shift: f64| match self.orthographic {
            true => 1.0 / half,
            false => libm::hypot(half + shift.abs(), 1.0) / half,
        };
        (self.unit_half_extent(size) * fill).zip_map(&self.shift, depth).max()
    }

    /// The same for `target`, with `points` around it.
    pub(crate) fn depth_for_points(&self, points: &[Vector3<f32>], target: Vector3<f64>, size: Size, fill: f64) -> f64 {
        let (half, rotation) = (self.unit_half_extent(size) * fill, self.sheared_rotation());
        let depth = |point: &Vector3<f32>| {
            let point = rotation * (point.cast() - target);
            point.xy().abs().component_div(&half).max() + if self.orthographic { 0.0 } else { point.z }
        };
        let deepest = points.chunks(JOB_POINTS).map_jobs(|job| job.iter().map(depth).fold(f64::MIN, f64::max));
        deepest.into_iter().fold(self.least_fitted_depth(), f64::max)
    }

    /// Moves the eye, without turning it, until `points` are centred and span `fill` of the picture.
    pub(crate) fn fitted_to(mut self, points: &[Vector3<f32>], size: Size, fill: f64) -> Self {
        let half = (self.unit_half_extent(size) * fill).cast::<f32>();
        let rotation = self.sheared_rotation().cast::<f32>();
        // The centre and half width of the points, as they spread from planes that lean in by `lean`.
        let spread = |lean: Vector2<f32>| {
            let nothing = [Vector2::repeat(f32::MIN); 2];
            let [high, low] = points
                .chunks(JOB_POINTS)
                .map_jobs(|points| vectorised!(reach(points, &rotation, lean)))
                .into_iter()
                .map(|[a, b, c, d]| [Vector2::new(a, b), Vector2::new(c, d)])
                .fold(nothing, |a, b| [a[0].sup(&b[0]), a[1].sup(&b[1])]);
            ((high - low) / 2.0, (high + low) / 2.0)
        };
        let (mut centre, width) = spread(if self.orthographic { Vector2::zeros() } else { half });
        let distance = width.component_div(&half).max().max(self.least_fitted_depth() as f32);
        if !self.orthographic {
            // The side that does not bind needs planes of less lean to centre it.
            centre = spread((width / distance).inf(&half)).0;
        }
        self.pose.translation = (self.shift.push(-1.0) * f64::from(distance) - centre.push(0.0).cast()).into();
        self
    }

    /// From nearer than twice the radius, a slender model that points at the eye would be distorted.
    fn least_fitted_depth(&self) -> f64 {
        if self.orthographic { 0.01 } else { 2.0 }
    }

    /// The pose's rotation, and then the shear that brings the middle of the picture onto the view axis.
    fn sheared_rotation(&self) -> Matrix3<f64> {
        Matrix3::new_translation(&self.shift) * self.pose.rotation.to_rotation_matrix()
    }

    /// Turns the model about a point of it, which stays where it is in the picture.
    #[doc(hidden)]
    pub fn turn_model(&mut self, pivot: Vector3<f64>, turn: UnitQuaternion<f64>) {
        let depth = self.pose.translation.z;
        self.pose *= Isometry3::rotation_wrt_point(turn, pivot.into());
        if self.orthographic {
            // The distance sets the scale.
            self.pose.translation.z = depth;
        }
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
        self.unit_half_extent(size) * if self.orthographic { self.distance().max(1e-6) } else { 1.0 }
    }

    fn unit_half_extent(&self, size: Size) -> Vector2<f64> {
        let half = Vector2::from(size).cast::<f64>().normalize() * self.diagonal / 2.0;
        Vector2::new(half.x * self.pixel_aspect, half.y)
    }

    /// The depths of the near and far planes.
    #[doc(hidden)]
    pub fn depth_range(&self) -> [f64; 2] {
        let (near, far) = (self.distance() - DEPTH_RADIUS, self.distance() + DEPTH_RADIUS);
        if self.orthographic { [near, far] } else { [near.max(self.near), far.max(2.0 * self.near)] }
    }

    /// Takes the eye's frame to clip space.
    pub(crate) fn projection(&self, size: Size) -> Matrix4<f64> {
        let (half, [near, far]) = (self.half_extent(size), self.depth_range());
        if self.orthographic {
            Matrix4::new_orthographic(-half.x, half.x, -half.y, half.y, near, far)
        } else {
            let shift = Matrix4::new_translation(&-self.shift.component_div(&half).push(0.0));
            shift * Matrix4::new_perspective(half.x / half.y, 2.0 * libm::atan(half.y), near, far)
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

/// How far some points, once rotated, reach to the right, up, left and down, from planes that lean in by `lean`.
#[inline(always)]
fn reach(points: &[Vector3<f32>], rotation: &Matrix3<f32>, lean: Vector2<f32>) -> [f32; 4] {
    let [x, y, z] = rotation.data.0.map(|[x, y, _]| [x, y, -x, -y]);
    let (back, leans) = (rotation.row(2).transpose(), [lean.x, lean.y, lean.x, lean.y]);
    // Several running maxima keep one point from waiting for the last.
    let mut farthest = [[f32::MIN; 4]; 4];
    for points in points.chunks(farthest.len()) {
        for (farthest, point) in farthest.iter_mut().zip(points) {
            let nearness = back.x * point.x + back.y * point.y + back.z * point.z;
            for k in 0..4 {
                let reach = leans[k] * nearness + (x[k] * point.x + y[k] * point.y + z[k] * point.z);
                farthest[k] = if reach > farthest[k] { reach } else { farthest[k] };
            }
        }
    }
    std::array::from_fn(|k| farthest.iter().fold(f32::MIN, |most, own| most.max(own[k])))
}
