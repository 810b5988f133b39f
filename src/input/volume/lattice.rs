//! From a header's sides and axes to a volume.

use nalgebra::{Matrix3, Vector3};

use crate::field::{Samples, Scalar, count, require_size};
use crate::input::refusal::unsupported;
use crate::input::stream::Layout;
use crate::{Result, Volume, limits};

pub(super) fn three_sides(shape: &[usize]) -> Result<[usize; 3]> {
    let refusal = || unsupported(&format!("it has {} dimensions, and a volume has 3; save one volume", shape.len()));
    let sides = shape.try_into().map_err(|_| refusal())?;
    require_size(shape, limits::VOXELS).map(|()| sides)
}

/// For a header's sides, from the fastest. Any beyond the third count frames, as of a film.
pub(super) fn layout(sides: &[usize], scalar: Scalar, big_endian: bool) -> Result<Layout> {
    let (shape, more) = sides.split_at(sides.len().min(3));
    Ok(Layout { shape: three_sides(shape)?.into(), frames: count(more).max(1), scalar, big_endian })
}

/// `axes` has a step along each side in a column.
pub(super) fn placed(layout: &Layout, samples: Samples, axes: Matrix3<f64>, origin: Vector3<f64>) -> Result<Volume> {
    let affine = axes.to_homogeneous().append_translation(&origin).transpose();
    Volume::of_samples(three_sides(&layout.shape)?, samples, false)?.with_affine(affine.into())
}
