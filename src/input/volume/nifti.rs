//! NIfTI-1 and NIfTI-2, in one file or as a pair of `.hdr` and `.img`, which Analyze 7.5 shares.

use std::path::Path;

use nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};

use super::headers::Record;
use super::lattice;
use crate::field::Scalar;
use crate::input::refusal::{malformed, unsupported};
use crate::input::stream::{Packing, Stream};
use crate::settings::{Axis, Unit};
use crate::{Result, Volume};

/// Where a version keeps its fields, and how wide they are.
struct Version {
    size: u64,
    /// The widths of a side, of a form's code, and of a real number.
    widths: [usize; 3],
    magic: usize,
    datatype: usize,
    dim: usize,
    pixdim: usize,
    vox_offset: usize,
    scl_slope: usize,
    xyzt_units: usize,
    /// The sform's code, the quaternion, its offset and the sform's rows follow it.
    qform_code: usize,
}

#[rustfmt::skip]
const VERSIONS: [Version; 2] = [
    Version { size: 348, widths: [2, 2, 4], magic: 344, datatype: 70, dim: 40, pixdim: 76, vox_offset: 108, scl_slope: 112, xyzt_units: 123, qform_code: 252 },
    Version { size: 540, widths: [8, 4, 8], magic: 4, datatype: 12, dim: 16, pixdim: 104, vox_offset: 168, scl_slope: 176, xyzt_units: 500, qform_code: 344 },
];

/// The `.img` of a `.hdr`, packed or not.
pub(super) fn data_file(header: &Path) -> String {
    let name = header.file_name().unwrap_or_default().to_string_lossy();
    let stem = &name[..name.to_ascii_lowercase().rfind(".hdr").unwrap_or(name.len())];
    let names = ["img", "img.gz", "IMG"].map(|extension| format!("{stem}.{extension}"));
    names.iter().find(|name| header.with_file_name(name).exists()).unwrap_or(&names[0]).clone()
}

pub(super) fn read(mut stream: Stream, path: &Path) -> Result<Volume> {
    let bytes = stream.header(4)?;
    let mut record = Record { big_endian: bytes[0] == 0, bytes };
    let version = VERSIONS.iter().find(|version| version.size as i64 == record.integer(0, 4));
    let version = version.ok_or_else(|| malformed("it does not start as a NIfTI file does"))?;
    record.bytes.extend(stream.header(version.size - 4)?);
    let ([side, _, real], magic) = (version.widths, &record.bytes[version.magic..][..2]);
    let scalar = match record.integer(version.datatype, 2) {
        2 => Scalar::U8,
        4 => Scalar::I16,
        8 => Scalar::I32,
        16 => Scalar::F32,
        64 => Scalar::F64,
        256 => Scalar::I8,
        512 => Scalar::U16,
        768 => Scalar::U32,
        1024 => Scalar::I64,
        1280 => Scalar::U64,
        code => {
            return Err(unsupported(&format!(
                "its datatype, {code}, is not one real number a voxel; save one channel"
            )));
        }
    };
    let dimensions = match record.integer(version.dim, side) {
        dimensions @ 1..=7 => dimensions as usize,
        other => return Err(malformed(format!("its header gives {other} dimensions"))),
    };
    let layout = lattice::layout(&record.sides(version.dim + side, side, dimensions)?, scalar, record.big_endian)?;
    let offset =
        if real == 4 { record.float(version.vox_offset, 4) as i64 } else { record.integer(version.vox_offset, 8) };
    let mut samples = if magic == b"n+" {
        // Some writers leave the offset at 0, for data that follow the four bytes after the header.
        stream.skip(offset.saturating_sub(version.size as i64).max(4), &layout)?;
        stream.samples(&layout)?
    } else {
        let name = data_file(path);
        Stream::beside(path, &name, |data| {
            let mut data = if name.ends_with(".gz") { data.unpacked(Packing::Gzip) } else { data };
            data.skip(offset.max(0), &layout)?;
            data.samples(&layout)
        })?
    };
    let [slope, intercept] = [0, 1].map(|k| record.float(version.scl_slope + k * real, real) as f32);
    if slope.is_normal() {
        (samples.slope, samples.intercept) = (slope, if intercept.is_finite() { intercept } else { 0.0 });
    }
    let (axes, origin) = placement(&record, version, magic[0] == b'n');
    let mut volume = lattice::placed(&layout, samples, axes, origin)?;
    let units = record.integer(version.xyzt_units, if real == 4 { 1 } else { 4 }) & 7;
    volume.conventions.unit =
        [Unit::Metre, Unit::Millimetre, Unit::Micrometre].get((units as usize).wrapping_sub(1)).copied();
    (volume.conventions.up, volume.faces_back) = (Axis::Z, true);
    Ok(volume)
}

/// By the sform, else the qform, else the voxel's sides alone. Analyze has no forms, and runs from right to left.
fn placement(record: &Record, version: &Version, is_nifti: bool) -> (Matrix3<f64>, Vector3<f64>) {
    let [_, code, real] = version.widths;
    let pixdim = |k: usize| record.float(version.pixdim + k * real, real);
    let mut sides = Vector3::from_fn(|k, _| Some(pixdim(k + 1).abs()).filter(|&side| side != 0.0).unwrap_or(1.0));
    let has_form = |k: usize| is_nifti && record.integer(version.qform_code + k * code, code) > 0;
    let number = |k: usize| record.float(version.qform_code + 2 * code + k * real, real);
    if has_form(1) {
        let entry = |row: usize, column: usize| number(6 + 4 * row + column);
        (Matrix3::from_fn(entry), Vector3::from_fn(|row, _| entry(row, 3)))
    } else if has_form(0) {
        let vector = Vector3::from_fn(|k, _| number(k));
        let turn = Quaternion::from_parts((1.0 - vector.norm_squared()).max(0.0).sqrt(), vector);
        sides.z *= if pixdim(0) < 0.0 { -1.0 } else { 1.0 };
        let axes = UnitQuaternion::new_normalize(turn).to_rotation_matrix() * Matrix3::from_diagonal(&sides);
        (axes, Vector3::from_fn(|k, _| number(3 + k)))
    } else {
        sides.x *= if is_nifti { 1.0 } else { -1.0 };
        (Matrix3::from_diagonal(&sides), Vector3::zeros())
    }
}
