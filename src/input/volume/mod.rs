//! The formats of volumes.

mod headers;
mod lattice;
mod meta_image;
mod mrc;
mod nifti;
mod nrrd;

use std::path::Path;

use super::npy;
use super::stream::Stream;
use crate::{Result, Volume};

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
            let shape = lattice::three_sides(&layout.shape)?;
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
