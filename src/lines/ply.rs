//! Segments as a binary PLY file.

use std::io::{self, Write};

use super::segment::Lines;
use crate::mesh::Placement;

/// Writes the elements `vertex` (x, y, z and opacity, in the mesh file's coordinates) and `edge` (vertex1, vertex2 and
/// family). Comments in the header name the families.
pub fn write_ply(out: &mut dyn Write, lines: &[Lines], placement: Placement) -> io::Result<()> {
    let count: usize = lines.iter().map(|lines| lines.segments.len()).sum();
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    for (index, lines) in lines.iter().enumerate() {
        writeln!(out, "comment family {index} {}", lines.family.name())?;
    }
    writeln!(out, "element vertex {}", 2 * count)?;
    writeln!(out, "property double x\nproperty double y\nproperty double z\nproperty float opacity")?;
    writeln!(
        out,
        "element edge {count}\nproperty int vertex1\nproperty int vertex2\nproperty uchar family\nend_header"
    )?;
    for end in lines.iter().flat_map(|lines| lines.segments.iter()).flat_map(|segment| &segment.ends) {
        let position: [f64; 3] = placement.to_file(end.position).into();
        out.write_all(position.map(f64::to_le_bytes).as_flattened())?;
        out.write_all(&end.opacity.to_le_bytes())?;
    }
    let families = (0u8..).zip(lines).flat_map(|(family, lines)| std::iter::repeat_n(family, lines.segments.len()));
    for (edge, family) in (0i32..).zip(families) {
        out.write_all([2 * edge, 2 * edge + 1].map(i32::to_le_bytes).as_flattened())?;
        out.write_all(&[family])?;
    }
    Ok(())
}
