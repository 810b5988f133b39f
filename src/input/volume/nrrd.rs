//! NRRD, with its data attached or in one file beside it.

use std::path::Path;

use nalgebra::{Matrix3, Vector3};

use super::headers::Fields;
use super::lattice;
use crate::field::Scalar;
use crate::input::refusal::{malformed, unsupported};
use crate::input::stream::{Packing, Stream};
use crate::settings::{Axis, Unit};
use crate::{Result, Volume};

pub(super) fn fields(stream: &mut Stream) -> Result<Fields> {
    if !stream.line()?.is_some_and(|line| line.starts_with("NRRD")) {
        return Err(malformed("it does not start with NRRD"));
    }
    let mut fields = Fields::default();
    while let Some(line) = stream.line()?.filter(|line| !line.is_empty()) {
        // Pairs of the writer's own are written with ":=".
        match line.split_once(':') {
            _ if line.starts_with('#') => {}
            Some((name, value)) if !value.starts_with('=') => fields.insert(name, value),
            None if fields.get("data file").is_none() => {
                return Err(malformed(format!("its header has the line '{line:.40}', with no colon")));
            }
            _ => {}
        }
    }
    Ok(fields)
}

pub(super) fn data_file(fields: &Fields) -> Result<Option<&str>> {
    match fields.get("data file") {
        Some(name) if name.starts_with("LIST") || (name.contains('%') && name.split(' ').count() > 3) => {
            Err(unsupported("its data lie in several files; save it as one .nrrd file"))
        }
        name => Ok(name),
    }
}

fn scalar(name: &str) -> Result<Scalar> {
    Ok(match name.trim_end_matches("_t") {
        "uchar" | "unsignedchar" | "uint8" => Scalar::U8,
        "signedchar" | "int8" => Scalar::I8,
        "ushort" | "unsignedshort" | "unsignedshortint" | "uint16" => Scalar::U16,
        "short" | "shortint" | "signedshort" | "signedshortint" | "int16" => Scalar::I16,
        "uint" | "unsignedint" | "uint32" => Scalar::U32,
        "int" | "signedint" | "int32" => Scalar::I32,
        "ulonglong" | "unsignedlonglong" | "unsignedlonglongint" | "uint64" => Scalar::U64,
        "longlong" | "longlongint" | "signedlonglong" | "signedlonglongint" | "int64" => Scalar::I64,
        "float" => Scalar::F32,
        "double" => Scalar::F64,
        _ => return Err(unsupported(&format!("its type, '{name:.24}', is not a number; save it as floats"))),
    })
}

pub(super) fn read(mut stream: Stream, path: &Path) -> Result<Volume> {
    let fields = fields(&mut stream)?;
    let word = |name: &str| fields.require(name).map(|_| fields.word(name).unwrap_or_default());
    let (mut sides, scalar, encoding) =
        (fields.sides("sizes", "dimension")?, scalar(&word("type")?)?, word("encoding")?);
    let spacings: Option<Vec<f64>> = fields.numbers(&["spacings"], sides.len())?;
    // An axis of channels has no direction, and comes first.
    let channels =
        usize::from(sides.len() > 3 && fields.get("space directions").is_some_and(|axes| axes.starts_with("none")));
    if sides.drain(..channels).any(|channels| channels > 1) {
        return Err(unsupported("it has several values for each voxel; save one channel or layer"));
    }
    let is_text = matches!(&*encoding, "ascii" | "text" | "txt");
    let big_endian = match fields.word("endian").as_deref() {
        Some("big") => true,
        Some("little") => false,
        _ if is_text || scalar.bytes() == 1 => false,
        _ => return Err(malformed("its header does not say whether 'endian' is little or big")),
    };
    let layout = lattice::layout(&sides, scalar, big_endian)?;
    let read = |mut data: Stream| {
        for _ in 0..fields.integer("line skip", 0)? {
            data.line()?.ok_or_else(|| malformed("it says to skip more lines than there are"))?;
        }
        let mut data = match &*encoding {
            "gzip" | "gz" => data.unpacked(Packing::Gzip),
            _ if is_text || encoding == "raw" => data,
            _ => {
                return Err(unsupported(&format!(
                    "its encoding, '{encoding:.24}', is not read; save it raw or with gzip"
                )));
            }
        };
        data.skip(fields.integer("byte skip", 0)?, &layout)?;
        if is_text { data.numbers(&layout) } else { data.samples(&layout) }
    };
    let samples = match data_file(&fields)? {
        Some(name) => Stream::beside(path, name, read),
        None => read(stream),
    }?;

    let spacing =
        |k: usize, _| spacings.as_ref().map(|all| all[channels + k]).filter(|side| !side.is_nan()).unwrap_or(1.0);
    let mut axes = fields
        .numbers::<f64>(&["space directions"], 9)?
        .map_or(Matrix3::from_diagonal(&Vector3::from_fn(spacing)), Matrix3::from_vec);
    let mut origin = fields.numbers::<f64>(&["space origin"], 3)?.map_or(Vector3::zeros(), Vector3::from_vec);
    let space = fields.word("space").unwrap_or_default();
    let is = |short: &str, long: &str| space.starts_with(short) || space.starts_with(long);
    // A left-handed space is turned into a right-handed one, or its subject would be drawn mirrored.
    if is("las", "left-anterior") || space.starts_with("3d-left-handed") {
        axes.row_mut(0).neg_mut();
        origin.x = -origin.x;
    }
    let mut volume = lattice::placed(&layout, samples, axes, origin)?;
    volume.faces_back = is("ras", "right-anterior") || is("las", "left-anterior");
    if volume.faces_back || is("lps", "left-posterior") {
        volume.conventions.up = Axis::Z;
    }
    let unit = fields.get("space units").and_then(|units| units.split('"').nth(1));
    volume.conventions.unit = Unit::ALL.iter().copied().find(|known| Some(known.name()) == unit);
    Ok(volume)
}
