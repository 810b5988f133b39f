//! The body of a PLY file: ASCII or binary, with polygons, triangle strips or a range grid.

mod header;
mod uniform;
mod values;

use header::{Element, Encoding, Header, Property, Role};
use values::{Bytes, Values, WordStream};

use super::geometry::{Geometry, check_room};
use super::refusal::{at_line, cut_off, malformed, wrong_count, zeroed};
use super::text::{self, Line, Lines, Records, Words};
use super::zeros::{self, Reach};
use crate::mesh::NONE;
use crate::parallel::Jobs;
use crate::{Error, Result};

pub(super) fn parse(bytes: &[u8]) -> Result<Geometry> {
    let mut body = Lines::new(bytes);
    match Header::parse(&mut body) {
        Ok(header) if header.encoding != Encoding::Ascii => parse_binary(&header, body.rest),
        _ => text::read(bytes, text::ends_a_word, parse_ascii),
    }
}

/// What has been read of the body, or of a stretch of it.
struct Body {
    geometry: Geometry,
    grid: Vec<u32>,
    vertex_count: usize,
    list: Vec<u32>,
    /// The corners of the first face and of the latest. The fast path reads only triangles, and leaves these unset.
    first_face: Option<usize>,
    last_face: Option<usize>,
}

impl Body {
    fn new(header: &Header) -> Self {
        let vertex_count = header.vertex_count() as usize;
        Self {
            geometry: Geometry::default(),
            grid: Vec::new(),
            vertex_count,
            list: Vec::new(),
            first_face: None,
            last_face: None,
        }
    }

    #[inline]
    fn read_record(&mut self, element: &Element, values: &mut impl Values) -> Result<()> {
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
                Role::Polygon => {
                    self.last_face = Some(self.list.len());
                    self.first_face = self.first_face.or(self.last_face);
                    self.geometry.add_polygon(&self.list);
                }
                Role::Strips => self.list.split(|&v| v == NONE).for_each(|strip| self.geometry.add_strip(strip)),
                Role::GridCell => self.grid.push(self.list.first().copied().unwrap_or(NONE)),
                Role::Coordinate(_) | Role::Ignored => {}
            }
        }
        self.geometry.positions.extend(position);
        Ok(())
    }

    fn read_element(&mut self, element: &Element, values: &mut impl Values) -> Result<()> {
        (0..element.count).try_for_each(|_| self.read_record(element, values))
    }

    /// Checks an element of a binary file that ends in so many `zeros`, with nothing but zeros after it.
    fn check_tail(&self, element: &Element, zeros: usize, big_endian: bool, has_spare_bytes: bool) -> Result<()> {
        let Geometry { positions, triangles, .. } = &self.geometry;
        let size = |properties: &[Property]| properties.iter().map(Property::least_size).sum::<usize>();
        let Some(place) = element.properties.iter().rposition(|property| property.role != Role::Ignored) else {
            return Ok(());
        };
        let (property, stride) = (&element.properties[place], size(&element.properties));
        let after = size(&element.properties[place + 1..]);
        let (zeros, width) = (zeros.saturating_sub(after), property.scalar.size());
        match property.role {
            Role::Coordinate(_) => {
                zeros::check_positions(positions, triangles, Reach::new(zeros, stride - after, stride))
            }
            Role::Polygon if self.last_face.is_none_or(|corners| corners >= 3) => {
                zeros::check_indices(triangles, self.vertex_count, zeros, width, big_endian)
            }
            // A list whose length is zeroed reads as empty, and leaves its indices over.
            Role::Polygon if self.last_face == Some(0) && has_spare_bytes => Err(zeroed()),
            Role::GridCell | Role::Strips if zeros > 0 && has_spare_bytes && self.list.is_empty() => Err(zeroed()),
            Role::Strips if zeros >= 2 * width => Err(zeroed()),
            Role::Strips if zeros > 0 && self.list.last() == triangles.last().map(|last| &last[2]) => {
                // What is left of a final −1 reads as one more corner.
                let is_remnant = matches!(self.list.last(), Some(0 | 0xff | 0xffff | 0xff_ffff));
                match is_remnant && zeros::is_torn(triangles, self.vertex_count, 2, |_| true) {
                    true => Err(zeroed()),
                    false => zeros::check_indices(triangles, self.vertex_count, zeros.min(width), width, big_endian),
                }
            }
            _ => Ok(()),
        }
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
fn check_claims(header: &Header, size: usize) -> Result<()> {
    let mut least = 0_u64;
    for element in &header.elements {
        let sizes = element.properties.iter().map(|property| match header.encoding {
            Encoding::Ascii => 1,
            _ => property.least_size() as u64,
        });
        least = least.saturating_add(element.count.saturating_mul(sizes.sum()));
        if least > size as u64 {
            let (count, name) = (element.count, &element.name);
            return Err(cut_off(format!("or its header is wrong: {size} bytes cannot hold {count} of \"{name}\"")));
        }
    }
    check_room(header.vertex_count(), header.count_of("face"), size as u64)
}

fn miscounted(header: &Header, but: impl std::fmt::Display) -> Error {
    wrong_count(header.vertex_count(), header.count_of("face"), but)
}

fn parse_binary(header: &Header, data: &[u8]) -> Result<Geometry> {
    check_claims(header, data.len())?;
    let (mut body, zeros) = (Body::new(header), zeros::trailing(data));
    let mut bytes = Bytes { rest: data, big_endian: header.encoding == Encoding::BigEndian };
    let mut in_tail = Vec::new();
    for element in &header.elements {
        if uniform::read(element, body.vertex_count, &mut bytes, &mut body.geometry).is_none() {
            body.read_element(element, &mut bytes)?;
        }
        if zeros > bytes.rest.len() {
            in_tail.push((element, zeros - bytes.rest.len()));
        }
    }
    if !zeros::is_padding(bytes.rest) {
        return Err(miscounted(header, format!("{} more bytes follow them", bytes.rest.len())));
    }
    for (element, zeros) in in_tail {
        body.check_tail(element, zeros, bytes.big_endian, !bytes.rest.is_empty())?;
    }
    // Vertices that are too many take in the first faces, and leave the high bytes of an index to read as empty ones.
    if body.first_face == Some(0) {
        return Err(miscounted(header, "what follows those vertices is no face"));
    }
    Ok(body.finish(header))
}

fn parse_ascii(text: &[u8]) -> Result<Geometry> {
    let mut lines = Lines::new(text);
    let header = Header::parse(&mut lines)?;
    if header.encoding != Encoding::Ascii {
        return Err(malformed("it is binary, but was saved as text"));
    }
    check_claims(&header, lines.rest.len())?;
    let records = Records::new(&lines);
    let listed = header.elements.iter().map(|element| element.count).sum::<u64>();
    if records.count == listed && header.count_of("range_grid") == 0 {
        if header.elements.first().is_some_and(|element| element.name == "vertex") {
            records.check_last_vertex(header.vertex_count(), header.count_of("face"))?;
        }
        let parse_piece = |(first, lines)| parse_lines(&header, first, lines);
        return Geometry::join(records.pieces.into_iter().map_jobs(parse_piece));
    }

    // Either records and lines do not go together, or a count is wrong.
    let (mut body, mut stream) = (Body::new(&header), WordStream { lines, words: Words(&[]) });
    let read = header.elements.iter().try_for_each(|element| body.read_element(element, &mut stream));
    let line = stream.lines.number - 1;
    let is_number = |word: &[u8]| text::number(word).is_ok();
    let has_more = stream.words.any(is_number) || stream.lines.any(|line| line.words().take(1).any(is_number));
    match read {
        Ok(()) if !has_more => Ok(body.finish(&header)),
        Err(error) if !has_more || records.count == listed => Err(at_line(line, error)),
        Err(_) | Ok(()) => Err(at_line(line, miscounted(&header, format!("{} lines follow", records.count)))),
    }
}

/// Reads one record from each line, starting with record number `first` of the file.
fn parse_lines(header: &Header, mut first: u64, lines: Lines) -> Result<Geometry> {
    let (mut body, mut lines) = (Body::new(header), lines.filter(Line::has_content));
    for element in &header.elements {
        for line in lines.by_ref().take(element.count.saturating_sub(first) as usize) {
            body.read_record(element, &mut line.words()).map_err(|cause| line.blame(cause))?;
        }
        first = first.saturating_sub(element.count);
    }
    Ok(body.geometry)
}
