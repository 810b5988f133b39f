//! The body of a PLY file: ASCII or binary, with polygons, triangle strips or a range grid.

mod header;
mod uniform;
mod values;

use header::{Element, Format, Header, Role};
use rayon::prelude::*;
use values::{Bytes, Values, WordStream};

use super::text::{self, Line, Lines, Words};
use super::{EXPORT_AGAIN, Geometry, Parsed, cut_off};
use crate::{input::check_size, mesh::NONE};

pub(super) fn parse(bytes: &[u8]) -> Parsed<Geometry> {
    let mut body = Lines::new(bytes);
    match Header::parse(&mut body) {
        Ok(header) if header.format != Format::Ascii => parse_binary(&header, body.rest),
        _ => parse_ascii(text::decode(bytes).as_bytes()),
    }
}

/// What has been read of the body, or of a stretch of it.
struct Body {
    geometry: Geometry,
    grid: Vec<u32>,
    vertex_count: usize,
    list: Vec<u32>,
}

impl Body {
    fn new(header: &Header) -> Self {
        let vertex_count = header.vertex_count() as usize;
        Self { geometry: Geometry::default(), grid: Vec::new(), vertex_count, list: Vec::new() }
    }

    #[inline]
    fn read_record(&mut self, element: &Element, values: &mut impl Values) -> Parsed<()> {
        let mut position = None;
        for property in &element.properties {
            let Some(length) = property.length else {
                let value = values.next(property.scalar)?;
                if let Role::Coordinate(axis) = property.role {
                    position.get_or_insert([0.0; 3])[axis] = value;
                }
                continue;
            };
            self.list.clear();
            for _ in 0..text::whole(values.next(length)?)? {
                let value = values.next(property.scalar)?;
                match property.role {
                    Role::Ignored => {}
                    Role::Strips if value == -1.0 || value == f64::from(NONE) => self.list.push(NONE),
                    _ => self.list.push(text::index(value, self.vertex_count)?),
                }
            }
            match property.role {
                Role::Polygon => self.geometry.add_polygon(&self.list),
                Role::Strips => self.list.split(|&v| v == NONE).for_each(|strip| self.geometry.add_strip(strip)),
                Role::GridCell => self.grid.push(self.list.first().copied().unwrap_or(NONE)),
                Role::Coordinate(_) | Role::Ignored => {}
            }
        }
        self.geometry.positions.extend(position);
        Ok(())
    }

    fn read_element(&mut self, element: &Element, values: &mut impl Values) -> Parsed<()> {
        (0..element.count).try_for_each(|_| self.read_record(element, values))
    }

    /// Where the file has no faces, each cell of its range grid with three or four corners becomes one.
    fn finish(mut self, header: &Header) -> Geometry {
        if self.geometry.triangles.is_empty() {
            let rows = self.grid.chunks(header.columns.max(1) as usize);
            for (row, next_row) in rows.clone().zip(rows.skip(1)) {
                for (near, far) in row.windows(2).zip(next_row.windows(2)) {
                    self.list.clear();
                    self.list.extend([near[0], near[1], far[1], far[0]].into_iter().filter(|&v| v != NONE));
                    self.geometry.add_fan(&self.list);
                }
            }
        }
        self.geometry
    }
}

/// Refuses a header that lists more than a body of `size` bytes can hold, or more than the limits allow.
fn check_claims(header: &Header, size: usize) -> Parsed<()> {
    let mut least = 0_u64;
    for element in &header.elements {
        let sizes = element.properties.iter().map(|property| match header.format {
            Format::Ascii => 1,
            _ => property.length.unwrap_or(property.scalar).size() as u64,
        });
        least = least.saturating_add(element.count.saturating_mul(sizes.sum()));
        if least > size as u64 {
            let (count, name) = (element.count, &element.name);
            return Err(cut_off(format!("or its header is wrong: {size} bytes cannot hold {count} of \"{name}\"")));
        }
    }
    check_size(header.vertex_count(), header.count_of("face"))
}

fn parse_binary(header: &Header, bytes: &[u8]) -> Parsed<Geometry> {
    check_claims(header, bytes.len())?;
    let mut body = Body::new(header);
    let mut bytes = Bytes { rest: bytes, big_endian: header.format == Format::BigEndian };
    for element in &header.elements {
        if uniform::read(element, body.vertex_count, &mut bytes, &mut body.geometry).is_none() {
            body.read_element(element, &mut bytes)?;
        }
    }
    Ok(body.finish(header))
}

fn parse_ascii(text: &[u8]) -> Parsed<Geometry> {
    let mut lines = Lines::new(text);
    let header = Header::parse(&mut lines)?;
    if header.format != Format::Ascii {
        return Err(format!("it is binary, but was saved as text; {EXPORT_AGAIN}"));
    }
    check_claims(&header, lines.rest.len())?;
    let (pieces, records) = lines.record_pieces();
    let one_record_a_line = records == header.elements.iter().map(|element| element.count).sum::<u64>();
    if one_record_a_line && header.count_of("range_grid") == 0 {
        return Geometry::join(
            pieces.into_par_iter().map(|(first, lines)| parse_lines(&header, first, lines)).collect(),
        );
    }
    let (mut body, mut stream) = (Body::new(&header), WordStream { lines, words: Words(&[]) });
    header
        .elements
        .iter()
        .try_for_each(|element| body.read_element(element, &mut stream))
        .map_err(|cause| text::at_line(stream.lines.number - 1, cause))?;
    Ok(body.finish(&header))
}

/// Reads one record from each line, starting with record number `first` of the file.
fn parse_lines(header: &Header, mut first: u64, lines: Lines) -> Parsed<Geometry> {
    let (mut body, mut lines) = (Body::new(header), lines.filter(Line::has_content));
    for element in &header.elements {
        for line in lines.by_ref().take(element.count.saturating_sub(first) as usize) {
            body.read_record(element, &mut line.words()).map_err(|cause| line.blame(cause))?;
        }
        first = first.saturating_sub(element.count);
    }
    Ok(body.geometry)
}
