//! Compressed geometry: meshopt buffer views and Draco primitives.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter::{decode_filter_exp, decode_filter_oct8, decode_filter_oct16, decode_filter_quat};

use super::schema::Meshopt;
use crate::input::refusal::{malformed, undecodable};
use crate::{Result, memory};

/// Meshopt spends a few bits on every block of 256 vertices, so it cannot shrink data by more than this.
const MESHOPT_RATIO: usize = 4096;

/// The bytes of a compressed buffer view.
pub(super) fn meshopt(view: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count, view.span.byte_stride);
    let (size, damaged) = (count.saturating_mul(stride), || malformed("its meshopt data is damaged"));
    if size / MESHOPT_RATIO > bytes.len() {
        return Err(damaged());
    }
    memory::require(2 * size as u64, "unpacking its meshopt data")?;
    // The decoders take it on trust that the format allows the count and the stride.
    let decoded = match (view.mode.as_str(), stride) {
        ("TRIANGLES", 2) if count % 3 == 0 => filled::<u16>(count, |out| decode_index_buffer(out, bytes).ok()),
        ("TRIANGLES", 4) if count % 3 == 0 => filled::<u32>(count, |out| decode_index_buffer(out, bytes).ok()),
        ("INDICES", 2) => filled::<u16>(count, |out| decode_index_sequence(out, bytes).ok()),
        ("INDICES", 4) => filled::<u32>(count, |out| decode_index_sequence(out, bytes).ok()),
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => filled::<u32>(size / 4, |words| {
            decode_vertex_buffer(cast_slice_mut(words), count, stride, bytes).ok()?;
            unfilter(words, stride, view.filter.as_deref())
        }),
        _ => None,
    };
    decoded.ok_or_else(damaged)
}

/// The bytes of `count` numbers, once `fill` has set them.
fn filled<T: Pod>(count: usize, fill: impl FnOnce(&mut [T]) -> Option<()>) -> Option<Vec<u8>> {
    let mut numbers = bytemuck::zeroed_vec(count);
    fill(&mut numbers).map(|()| cast_slice(&numbers).to_vec())
}

fn unfilter(words: &mut [u32], stride: usize, filter: Option<&str>) -> Option<()> {
    match (filter.unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("EXPONENTIAL", _) => decode_filter_exp(words),
        ("QUATERNION", 8) => decode_filter_quat(cast_slice_mut(words)),
        ("OCTAHEDRAL", 4) => decode_filter_oct8(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => decode_filter_oct16(cast_slice_mut(words)),
        _ => return None,
    }
    Some(())
}

/// Decodes a Draco mesh, unless it has more faces than its primitive declares.
pub(super) fn draco(bytes: &[u8], most_faces: u64) -> Result<draco_core::Mesh> {
    let mut buffer = DecoderBuffer::new(bytes).with_limits(DecodeLimits::default().with_max_faces(most_faces));
    let mut mesh = draco_core::Mesh::new();
    match MeshDecoder::new().decode(&mut buffer, &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) => Err(undecodable("Draco data", error)),
    }
}
