//! The fast path for binary PLY. Vertices and triangles have records of one size, which can be read in parallel.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::header::{Element, Role, Scalar};
use super::values::{Bytes, field};
use crate::input::geometry::Geometry;
use crate::parallel::{in_runs, tabulated};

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
    let (count, big_endian) = (element.count as usize, bytes.big_endian);
    let record = move |index: usize| &records[index * size..][..size];

    if let [Some(x), Some(y), Some(z)] = coordinates {
        let coordinate = move |record: &[u8], (offset, scalar)| match scalar {
            Scalar::F32 => f32::from_le_bytes(field(record, offset, big_endian)).into(),
            _ => f64::from_le_bytes(field(record, offset, big_endian)),
        };
        geometry.positions.is_empty().then_some(())?;
        geometry.positions =
            tabulated(count, |v| [coordinate(record(v), x), coordinate(record(v), y), coordinate(record(v), z)]);
    } else if let Some(offset) = polygon {
        (geometry.triangles.is_empty() && records.get(offset) == Some(&3)).then_some(())?;
        let is_sound = AtomicBool::new(true);
        let triangles = in_runs(count, &|first, triangles| {
            for (triangle, record) in triangles.iter_mut().zip(records[first * size..].chunks_exact(size)) {
                let corner = |k: usize| u32::from_le_bytes(field(record, offset + 1 + 4 * k, big_endian));
                let (a, b, c) = (corner(0), corner(1), corner(2));
                if record[offset] != 3 || a.max(b).max(c) as usize >= vertex_count {
                    return is_sound.store(false, Relaxed);
                }
                *triangle = [a, b, c];
            }
        });
        geometry.triangles = is_sound.into_inner().then_some(triangles)?;
    }
    bytes.rest = rest;
    Some(())
}
