//! A view's camera as computer vision writes one.

use nalgebra::{Matrix4, Vector2};
use serde::Serialize;

use crate::camera::Size;
use crate::settings::Projection;
use crate::settings::xf::{self, Xf};
use crate::shot::Shot;
use crate::visibility::Projector;

/// The version of the camera file's format.
const VERSION: u32 = 1;

/// Intrinsics and pose in OpenCV's convention: x to the right, y down, z ahead, and the centre of the top left pixel
/// at (0, 0). The world is the mesh file's coordinates, and lengths are in its units. Matrices are by rows.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// The format's version.
    pub version: u32,
    /// `opencv`.
    pub convention: &'static str,
    /// Under a perspective, a point's pixel is K (x/z, y/z, 1). Under the other, it is K (x, y, 1).
    pub projection: Projection,
    /// The picture's width and height.
    pub size: Size,
    /// K.
    pub intrinsics: [[f64; 3]; 3],
    /// The extrinsics.
    pub world_to_camera: Xf,
    /// Their inverse: the pose.
    pub camera_to_world: Xf,
    /// The extrinsics in OpenGL's convention, as the setting `camera` takes them.
    pub xf: Xf,
}

impl Calibration {
    /// The camera of a shot.
    pub fn of(shot: &Shot) -> Self {
        let (projector, placement) = (Projector::new(&shot.camera, shot.size), shot.surface.placement());
        let (rotation, inverse) = (projector.rotation, projector.rotation.transpose());
        let shift = projector.shift * placement.radius - rotation * placement.centre;
        let (projection, focal) = match shot.camera.orthographic {
            true => (Projection::Orthographic, projector.focal / placement.radius),
            false => (Projection::Perspective, projector.focal),
        };
        let lens_shift = Vector2::new(shot.camera.shift.x, -shot.camera.shift.y);
        let centre = Vector2::from(shot.size).cast::<f64>().add_scalar(-1.0) / 2.0 - lens_shift * focal;
        let moved = |matrix: Matrix4<f64>, shift| xf::from_matrix(&matrix.append_translation(&shift));
        Self {
            version: VERSION,
            convention: "opencv",
            projection,
            size: shot.size,
            intrinsics: [[focal, 0.0, centre.x], [0.0, focal, centre.y], [0.0, 0.0, 1.0]],
            world_to_camera: moved(rotation.to_homogeneous(), shift),
            camera_to_world: moved(inverse.to_homogeneous(), -inverse * shift),
            xf: xf::from_matrix(&shot.camera.xf(placement)),
        }
    }
}
