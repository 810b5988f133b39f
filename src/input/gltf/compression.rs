//! Compressed geometry: meshopt buffer views and Draco primitives.

use bytemuck::{cast_slice, cast_slice_mut};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};

use super::damaged;
use super::schema::Meshopt;
use crate::input::Parsed;

/// Meshopt spends a few bits on every block of 256 vertices, so it cannot shrink data by more than this.
const MESHOPT_RATIO: usize = 4096;

/// The bytes of a compressed buffer view.
pub(super) fn meshopt(view: &Meshopt, bytes: &[u8]) -> Parsed<Vec<u8>> {
    let (count, stride) = (view.count, view.span.byte_stride);
    let fits = count.saturating_mul(stride) / MESHOPT_RATIO <= bytes.len();
    // The library aborts on a count or stride that its format does not allow.
    let decoded = match (view.mode.as_str(), stride) {
        _ if !fits => None,
        ("TRIANGLES", 2) if count % 3 == 0 => meshopt::decode_index_buffer::<u16>(bytes, count).ok().map(to_bytes),
        ("TRIANGLES", 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(bytes, count).ok().map(to_bytes),
        ("INDICES", 2) => meshopt::decode_index_sequence::<u16>(bytes, count).ok().map(to_bytes),
        ("INDICES", 4) => meshopt::decode_index_sequence::<u32>(bytes, count).ok().map(to_bytes),
        ("ATTRIBUTES", _) => attributes(bytes, count, stride, view.filter.as_deref()).map(to_bytes),
        _ => None,
    };
    decoded.ok_or_else(|| damaged("its meshopt data is damaged"))
}

fn to_bytes<T: bytemuck::Pod>(items: Vec<T>) -> Vec<u8> {
    cast_slice(&items).to_vec()
}

fn attributes(bytes: &[u8], count: usize, stride: usize, filter: Option<&str>) -> Option<Vec<u32>> {
    // The library takes the stride from a type, so each one that the format allows needs its own call.
    macro_rules! decoders {
        ($($words:literal)*) => { [$(rows::<$words>),*] };
    }
    let decoders = decoders!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    let (_, decode) = (1..).zip(decoders).find(|(words, _)| 4 * words == stride)?;
    let mut words = decode(bytes, count)?;
    match (filter.unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        _ => return None,
    }
    Some(words)
}

fn rows<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>> {
    #[derive(Clone)]
    struct Row<const WORDS: usize>([u32; WORDS]);
    impl<const WORDS: usize> Default for Row<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }
    let rows = meshopt::decode_vertex_buffer::<Row<WORDS>>(bytes, count).ok()?;
    Some(rows.into_iter().flat_map(|row| row.0).collect())
}

/// Decodes a Draco mesh, unless it has more faces than its primitive declares.
pub(super) fn draco(bytes: &[u8], most_faces: u64) -> Parsed<draco_core::Mesh> {
    let mut buffer = DecoderBuffer::new(bytes).with_limits(DecodeLimits::default().with_max_faces(most_faces));
    let mut mesh = draco_core::Mesh::new();
    match MeshDecoder::new().decode(&mut buffer, &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) => Err(damaged(format!("its Draco data is damaged ({error})"))),
    }
}
