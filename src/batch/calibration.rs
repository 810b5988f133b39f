//! A view's camera as computer vision writes one.

use nalgebra::{Matrix4, Vector2, Vector4};
use serde::Serialize;

use crate::camera::Size;
use crate::mesh::Placement;
use crate::settings::xf::{self, Xf};
use crate::settings::{Framing, Projection, Settings};
use crate::shot::Shot;
use crate::visibility::Projector;
use crate::{Error, Intrinsics, Model, Result};

/// The version of the camera file's format.
const VERSION: u32 = 1;

/// The most that a skew, which is not drawn, may move the picture's top and bottom, in pixels.
const MOST_SLANT: f64 = 0.5;

const BAD_INTRINSICS: &str = "they are not [fx 0 cx; 0 fy cy; 0 0 1] in pixels, with fx and fy positive and within a \
                              factor of 5, and a view of 1 to 150 degrees";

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
    /// A camera from its intrinsics and its extrinsics. Fails unless it can be drawn through exactly.
    pub fn new(intrinsics: Intrinsics, size: Size, world_to_camera: Xf) -> Result<Self> {
        let extrinsics = rigid(&world_to_camera)?;
        let calibration = Self {
            version: VERSION,
            convention: "opencv",
            projection: intrinsics.projection,
            size,
            intrinsics: intrinsics.matrix,
            world_to_camera: xf::from_matrix(&extrinsics),
            camera_to_world: xf::from_matrix(&inverse(&extrinsics)),
            xf: xf::from_matrix(&(Matrix4::from_diagonal(&Vector4::new(1.0, -1.0, -1.0, 1.0)) * extrinsics)),
        };
        calibration.framing_around(Placement { centre: Default::default(), radius: 1.0 })?;
        Ok(calibration)
    }

    /// The same from its pose.
    pub fn posed(intrinsics: Intrinsics, size: Size, camera_to_world: Xf) -> Result<Self> {
        Self::new(intrinsics, size, xf::from_matrix(&inverse(&rigid(&camera_to_world)?)))
    }

    /// The settings that show a model through this camera.
    pub fn framing(&self, model: &Model) -> Result<Framing> {
        self.framing_around(model.surface().placement())
    }

    fn framing_around(&self, placement: Placement) -> Result<Framing> {
        let check = |framing| {
            let settings = Settings { framing, ..Settings::default() };
            settings.check().map(|()| settings.framing)
        };
        check(Framing { size: self.size, ..Framing::default() })?;
        let ([[fx, skew, cx], second @ [_, fy, _], last], [width, height]) =
            (self.intrinsics, self.size.map(f64::from));
        let refusal = || Error::setting("intrinsics", BAD_INTRINSICS);
        if !(0.2..=5.0).contains(&(fy / fx)) || !(..MOST_SLANT).contains(&(skew * height / 2.0 / fy).abs()) {
            return Err(refusal());
        }
        // With square pixels of the same height, the view axis lies at the same angle from the picture's middle.
        let middle = (width - 1.0) / 2.0;
        let matrix = [[fy, 0.0, middle + (cx - middle) * fy / fx], second, last];
        let (square, to_eye) = (Intrinsics { matrix, projection: self.projection }, xf::matrix(&self.xf));
        let mut framing = square.framing(self.size.map(|side| side as usize), placement).map_err(|_| refusal())?;
        let mut lens = xf::matrix(&framing.camera.expect("a map's view has a matrix"));
        if self.projection == Projection::Orthographic {
            // The scale goes by the depth of the model's centre. The eye moves only if no lens gives it from there.
            let (depth, half) = (-(to_eye * placement.centre.push(1.0)).z, height / 2.0 / fy);
            let degrees = (2.0 * libm::atan2(half, depth).to_degrees()).clamp(1.0, 150.0);
            (lens.m34, framing.vertical_fov) = (depth - half / libm::tan(degrees.to_radians() / 2.0), Some(degrees));
        }
        check(Framing { camera: Some(xf::from_matrix(&(lens * to_eye))), pixel_aspect: fy / fx, ..framing })
    }

    /// The camera of a shot.
    pub fn of(shot: &Shot) -> Self {
        let (projector, placement) = (Projector::new(&shot.camera, shot.size), shot.surface.placement());
        let (rotation, inverse) = (projector.rotation, projector.rotation.transpose());
        let shift = projector.shift * placement.radius - rotation * placement.centre;
        let (projection, focal) = match shot.camera.orthographic {
            true => (Projection::Orthographic, projector.focal / placement.radius),
            false => (Projection::Perspective, projector.focal),
        };
        let aspect = shot.camera.pixel_aspect;
        let lens_shift = Vector2::new(shot.camera.shift.x, -shot.camera.shift.y * aspect);
        let centre = Vector2::from(shot.size).cast::<f64>().add_scalar(-1.0) / 2.0 - lens_shift * focal;
        let moved = |matrix: Matrix4<f64>, shift| xf::from_matrix(&matrix.append_translation(&shift));
        Self {
            version: VERSION,
            convention: "opencv",
            projection,
            size: shot.size,
            intrinsics: [[focal, 0.0, centre.x], [0.0, focal * aspect, centre.y], [0.0, 0.0, 1.0]],
            world_to_camera: moved(rotation.to_homogeneous(), shift),
            camera_to_world: moved(inverse.to_homogeneous(), -inverse * shift),
            xf: xf::from_matrix(&shot.camera.xf(placement)),
        }
    }
}

/// A rotation and a shift, as exact as single precision or a few printed digits leave them.
fn rigid(rows: &Xf) -> Result<Matrix4<f64>> {
    let mut matrix = xf::matrix(rows);
    let rotation = matrix.fixed_view::<3, 3>(0, 0);
    let cause = if !matrix.iter().all(|entry| entry.is_finite()) {
        "its matrix holds a number that is not finite"
    } else if (matrix.row(3) - Vector4::w().transpose()).amax() > 1e-5 {
        "its matrix's last row is not 0 0 0 1; write it by rows, with no projection in it"
    } else if !(rotation.tr_mul(&rotation).is_identity(0.005) && rotation.determinant() > 0.0) {
        "its matrix scales, mirrors or shears; it must be a rotation and a shift"
    } else {
        matrix.set_row(3, &Vector4::w().transpose());
        return Ok(matrix);
    };
    Err(Error::setting("camera", cause))
}

fn inverse(rigid: &Matrix4<f64>) -> Matrix4<f64> {
    let linear = rigid.fixed_view::<3, 3>(0, 0).try_inverse().expect("a rotation has an inverse");
    linear.to_homogeneous().append_translation(&(-linear * rigid.column(3).xyz()))
}
