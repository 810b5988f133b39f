//! The fast path for binary PLY. Vertices and triangles have records of one size, which can be read in parallel.

use rayon::prelude::*;

use super::header::{Element, Role, Scalar};
use super::values::{Bytes, field};
use crate::input::geometry::Geometry;
use crate::mesh::BLOCK;

/// Reads an element of floating-point vertices, or of triangles with 32-bit indices that are in range.
///
/// For anything else it returns `None` and changes nothing, and the general reader takes over.
pub(super) fn read(element: &Element, vertex_count: usize, bytes: &mut Bytes, geometry: &mut Geometry) -> Option<()> {
    let (mut size, mut coordinates, mut polygon) = (0, [None; 3], None);
    for property in &element.properties {
        match (property.role, property.length, property.scalar) {
            (Role::Coordinate(axis), None, Scalar::F32 | Scalar::F64) => {
                coordinates[axis] = Some((size, property.scalar))
            }
            (Role::Polygon, Some(Scalar::U8), Scalar::I32 | Scalar::U32) if polygon.is_none() => polygon = Some(size),
            (Role::Ignored, None, _) => {}
            _ => return None,
        }
        size += if property.length.is_some() { 13 } else { property.scalar.size() };
    }
    let (records, rest) = bytes.rest.split_at_checked(size.checked_mul(element.count as usize)?)?;
    let (records, big_endian) = (records.par_chunks_exact(size).with_min_len(BLOCK), bytes.big_endian);

    if let [Some(x), Some(y), Some(z)] = coordinates {
        let coordinate = |record: &[u8], (offset, scalar)| match scalar {
            Scalar::F32 => f32::from_le_bytes(field(record, offset, big_endian)).into(),
            _ => f64::from_le_bytes(field(record, offset, big_endian)),
        };
        geometry.positions.par_extend(records.map(|r| [coordinate(r, x), coordinate(r, y), coordinate(r, z)]));
    } else if let Some(offset) = polygon {
        let corner = |record: &[u8], k: usize| u32::from_le_bytes(field(record, offset + 1 + 4 * k, big_endian));
        let is_triangle = |r: &[u8]| r[offset] == 3 && (0..3).all(|k| (corner(r, k) as usize) < vertex_count);
        records.clone().all(is_triangle).then_some(())?;
        geometry.triangles.par_extend(records.map(|r| [corner(r, 0), corner(r, 1), corner(r, 2)]));
    }
    bytes.rest = rest;
    Some(())
}
