//! The formats of volumes.

mod headers;
mod meta_image;
mod mrc;
mod nifti;
mod nrrd;

use std::path::Path;

use nalgebra::{Matrix3, Vector3};

use super::npy;
use super::refusal::unsupported;
use super::stream::{Layout, Stream};
use crate::field::{Samples, Scalar, require_size};
use crate::{Result, Volume, limits};

/// In lower case. `.gz` may follow each.
pub(super) const EXTENSIONS: &[&str] =
    &["nii", "hdr", "nrrd", "nhdr", "mha", "mhd", "mrc", "map", "rec", "ccp4", "npy"];

pub(super) fn read(path: &Path, extension: &str) -> Result<Volume> {
    let mut stream = Stream::open(path)?;
    match extension {
        "nii" | "hdr" => nifti::read(stream, path),
        "nrrd" | "nhdr" => nrrd::read(stream, path),
        "mha" | "mhd" => meta_image::read(stream, path),
        "npy" => {
            let npy::Header { layout, is_row_major } = npy::header(&mut stream)?;
            let shape = three_sides(&layout.shape)?;
            Volume::of_samples(shape, stream.samples(&layout)?, is_row_major)
        }
        _ => mrc::read(stream),
    }
}

/// The data file that a header names, if it can be understood.
pub(super) fn data_file(path: &Path, extension: &str) -> Option<String> {
    let stream = || Stream::open(path).ok();
    match extension {
        "hdr" => Some(nifti::data_file(path)),
        "nrrd" | "nhdr" => nrrd::data_file(&nrrd::fields(&mut stream()?).ok()?).ok()?.map(String::from),
        "mha" | "mhd" => meta_image::data_file(&meta_image::fields(&mut stream()?).ok()?).ok()?.map(String::from),
        _ => None,
    }
}

fn three_sides(shape: &[usize]) -> Result<[usize; 3]> {
    let refusal = || unsupported(&format!("it has {} dimensions, and a volume has 3; save one volume", shape.len()));
    let sides = shape.try_into().map_err(|_| refusal())?;
    require_size(shape, limits::VOXELS).map(|()| sides)
}

/// For a header's sides, from the fastest. Any beyond the third count frames, as of a film.
fn layout(sides: &[usize], scalar: Scalar, big_endian: bool) -> Result<Layout> {
    let (shape, more) = sides.split_at(sides.len().min(3));
    Ok(Layout { shape: three_sides(shape)?.into(), frames: crate::field::count(more).max(1), scalar, big_endian })
}

/// `axes` has a step along each side in a column.
fn placed(layout: &Layout, samples: Samples, axes: Matrix3<f64>, origin: Vector3<f64>) -> Result<Volume> {
    let affine = axes.to_homogeneous().append_translation(&origin).transpose();
    Volume::of_samples(three_sides(&layout.shape)?, samples, false)?.with_affine(affine.into())
}
