//! ITK's MetaImage, with its data attached or in one file beside it.

use std::path::Path;

use nalgebra::{Matrix3, Vector3};

use super::headers::Fields;
use super::lattice;
use crate::field::Scalar;
use crate::input::refusal::{malformed, unsupported};
use crate::input::stream::{Packing, Stream};
use crate::settings::Axis;
use crate::{Result, Volume};

/// It ends the header.
const DATA_FILE: &str = "ElementDataFile";

pub(super) fn fields(stream: &mut Stream) -> Result<Fields> {
    let mut fields = Fields::default();
    while fields.get(DATA_FILE).is_none() {
        let Some(line) = stream.line()? else { break };
        match line.split_once('=') {
            _ if line.is_empty() || line.starts_with(['#', '/']) => {}
            Some((name, value)) => fields.insert(name, value),
            None => {
                return Err(malformed(format!(
                    "its header has the line {:.40?}, with no '='",
                    line.chars().take(40).collect::<String>()
                )));
            }
        }
    }
    Ok(fields)
}

pub(super) fn data_file(fields: &Fields) -> Result<Option<&str>> {
    match fields.require(DATA_FILE)? {
        name if name.eq_ignore_ascii_case("local") => Ok(None),
        name if name.split(' ').next() == Some("LIST") || (name.contains('%') && name.contains(' ')) => {
            Err(unsupported("its data lie in several files; save it as one .mha file"))
        }
        name => Ok(Some(name)),
    }
}

pub(super) fn read(mut stream: Stream, path: &Path) -> Result<Volume> {
    let fields = fields(&mut stream)?;
    let switch = |name: &str| fields.word(name).map(|word| word.starts_with(['t', '1']));
    let scalar = match fields.require("ElementType")?.to_ascii_uppercase().as_str() {
        "MET_UCHAR" => Scalar::U8,
        "MET_CHAR" => Scalar::I8,
        "MET_USHORT" => Scalar::U16,
        "MET_SHORT" => Scalar::I16,
        "MET_UINT" | "MET_ULONG" => Scalar::U32,
        "MET_INT" | "MET_LONG" => Scalar::I32,
        "MET_ULONG_LONG" => Scalar::U64,
        "MET_LONG_LONG" => Scalar::I64,
        "MET_FLOAT" => Scalar::F32,
        "MET_DOUBLE" => Scalar::F64,
        other => return Err(unsupported(&format!("its ElementType, '{other:.24}', is not read; save it as floats"))),
    };
    if fields.integer("ElementNumberOfChannels", 1)? != 1 {
        return Err(unsupported("it has several values for each voxel; save one channel"));
    }
    let big_endian = switch("BinaryDataByteOrderMSB").or(switch("ElementByteOrderMSB")).unwrap_or(false);
    let sides = fields.sides("DimSize", "NDims")?;
    let (layout, dimensions) = (lattice::layout(&sides, scalar, big_endian)?, sides.len());
    let read = |mut data: Stream| {
        data.skip(fields.integer("HeaderSize", 0)?, &layout)?;
        if switch("CompressedData") == Some(true) {
            let packing = if crate::input::gzip::is_packed(data.opening()?) { Packing::Gzip } else { Packing::Zlib };
            data = data.unpacked(packing);
        }
        if switch("BinaryData") == Some(false) { data.numbers(&layout) } else { data.samples(&layout) }
    };
    let samples = match data_file(&fields)? {
        Some(name) => Stream::beside(path, name, read),
        None => read(stream),
    }?;

    let vector = |names: &[&str], default: f64| {
        let numbers = fields.numbers(names, dimensions)?;
        Ok::<_, crate::Error>(Vector3::from_fn(|k, _| numbers.as_ref().map_or(default, |numbers| numbers[k])))
    };
    let turn = fields.numbers::<f64>(&["TransformMatrix", "Rotation", "Orientation"], dimensions * dimensions)?;
    // Each axis's direction is written whole, one after the other.
    let directions = turn.as_ref().map(|turn| Matrix3::from_fn(|row, axis| turn[axis * dimensions + row]));
    let axes = directions.unwrap_or(Matrix3::identity())
        * Matrix3::from_diagonal(&vector(&["ElementSpacing", "ElementSize"], 1.0)?);
    let mut volume = lattice::placed(&layout, samples, axes, vector(&["Offset", "Position", "Origin"], 0.0)?)?;
    // ITK's space runs to the left, the back and the head.
    volume.conventions.up = Axis::Z;
    Ok(volume)
}
