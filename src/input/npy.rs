//! NumPy's `.npy`.

use super::refusal::{malformed, unsupported};
use super::stream::{Layout, Stream};
use super::text;
use crate::Result;
use crate::field::Scalar;

pub(super) struct Header {
    pub layout: Layout,
    /// The last axis runs fastest.
    pub is_row_major: bool,
}

/// Axes of one sample are left out of the shape, as a batch of one has them.
pub(super) fn header(stream: &mut Stream) -> Result<Header> {
    let length_bytes = match stream.header(8)?[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _] => 2,
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _] => 4,
        [b'P', b'K', ..] => return Err(unsupported("it is an .npz archive; save one of its arrays with numpy.save")),
        _ => return Err(malformed("it does not start as a .npy file does")),
    };
    let length = stream.header(length_bytes)?.iter().rfold(0, |length, &byte| length << 8 | u64::from(byte));
    let dictionary = text::decode(&stream.header(length)?).replace('"', "'").replace(' ', "");
    let entry = |key: &str, end: &[char]| {
        let value = dictionary.split_once(&format!("'{key}':")).and_then(|(_, rest)| rest.split(end).next());
        value.ok_or_else(|| malformed(format!("its header has no '{key}'")))
    };
    let kind = entry("descr", &[',', '}'])?.trim_matches('\'');
    let scalar = match kind.trim_start_matches(['<', '>', '|', '=']) {
        "u1" | "b1" => Scalar::U8,
        "i1" => Scalar::I8,
        "u2" => Scalar::U16,
        "i2" => Scalar::I16,
        "u4" => Scalar::U32,
        "i4" => Scalar::I32,
        "u8" => Scalar::U64,
        "i8" => Scalar::I64,
        "f2" => Scalar::F16,
        "f4" => Scalar::F32,
        "f8" => Scalar::F64,
        _ => return Err(unsupported(&format!("its type, {kind:.24}, is not a real number; save an array of floats"))),
    };
    let sides = entry("shape", &[')'])?.split(['(', ',', 'L']).filter(|side| !side.is_empty());
    let side = |side: &str| side.parse().map_err(|_| malformed(format!("its shape has the side '{side:.24}'")));
    let mut shape = sides.map(side).collect::<Result<Vec<usize>>>()?;
    shape.retain(|&side| side != 1);
    let layout = Layout { shape, frames: 1, scalar, big_endian: kind.starts_with('>') };
    Ok(Header { layout, is_row_major: entry("fortran_order", &[',', '}'])? != "True" })
}
