//! Cameras in OpenCV's convention.

use drypoint::Intrinsics;
use drypoint::batch::Calibration;
use drypoint::settings::Projection;
use drypoint::settings::xf::Xf;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::exception;

/// K, and whether the projection is orthographic.
pub type Lens = ([[f64; 3]; 3], bool);

pub fn intrinsics((matrix, is_orthographic): Lens) -> Intrinsics {
    Intrinsics { matrix, projection: if is_orthographic { Projection::Orthographic } else { Projection::Perspective } }
}

/// Checks a camera, and gives all its matrices as JSON.
#[pyfunction]
pub fn calibrate(lens: Lens, size: [u32; 2], matrix: Xf, is_pose: bool) -> PyResult<String> {
    let calibration = if is_pose { Calibration::posed } else { Calibration::new };
    Ok(json!(calibration(intrinsics(lens), size, matrix).map_err(exception)?).to_string())
}
