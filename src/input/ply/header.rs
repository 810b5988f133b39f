//! The header of a PLY file: which elements follow, and how they are stored.

use crate::Result;
use crate::input::refusal::{cut_off, malformed};
use crate::input::text::{self, Lines, Words, quoted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn named(name: &[u8]) -> Result<Self> {
        Ok(match name {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(malformed(format!("{} is not a PLY type", quoted(name)))),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

/// What a property means for the mesh.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Coordinate(usize),
    Polygon,
    /// Triangle strips, with −1 between them.
    Strips,
    /// The vertex, if any, at one place of a range scanner's grid.
    GridCell,
    Ignored,
}

pub(super) struct Property {
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
    pub scalar: Scalar,
    pub role: Role,
}

impl Property {
    /// Its bytes in a binary file, if it is a number or an empty list.
    pub fn least_size(&self) -> usize {
        self.length.unwrap_or(self.scalar).size()
    }
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

impl Element {
    pub fn has(&self, role: Role) -> bool {
        self.properties.iter().any(|property| property.role == role)
    }

    fn add_property(&mut self, mut words: Words) -> Result<()> {
        let mut word = || words.next().unwrap_or_default();
        let (length, scalar) = match word() {
            b"list" => (Some(Scalar::named(word())?), Scalar::named(word())?),
            name => (None, Scalar::named(name)?),
        };
        let role = match (self.name.as_str(), word(), length) {
            ("vertex", &[axis @ b'x'..=b'z'], None) => Role::Coordinate(usize::from(axis - b'x')),
            ("face", b"vertex_indices" | b"vertex_index", Some(_)) => Role::Polygon,
            ("tristrips", b"vertex_indices" | b"vertex_index", Some(_)) => Role::Strips,
            ("range_grid", b"vertex_indices" | b"vertex_index", Some(_)) => Role::GridCell,
            _ => Role::Ignored,
        };
        self.properties.push(Property { length, scalar, role });
        Ok(())
    }
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The width of a range grid.
    pub columns: u64,
}

impl Header {
    /// Reads the header, and leaves `lines` at the start of the body.
    pub fn parse(lines: &mut Lines) -> Result<Self> {
        let whole = lines.rest;
        let tidied = |line: &[u8]| text::plain(&text::decode(line)).to_ascii_lowercase().into_bytes();
        let first = lines.find(|line| line.has_content()).map(|line| tidied(line.text)).unwrap_or_default();
        if Words(&first).next() != Some(b"ply") {
            return Err(malformed("it does not start with \"ply\""));
        }
        let ends_lines_with_cr = whole[..whole.len() - lines.rest.len()].ends_with(b"\r");
        let mut header = Self { encoding: Encoding::Ascii, elements: Vec::new(), columns: 0 };
        loop {
            let before = lines.rest;
            let line = lines.next().ok_or_else(|| cut_off("in its header"))?;
            let lower_case = tidied(line.text);
            if Words(&lower_case).next() == Some(b"end_header") {
                // After a bare CR, a byte that looks like LF is the first of a binary body.
                if ends_lines_with_cr && header.encoding != Encoding::Ascii {
                    lines.rest = before.get(line.text.len() + 1..).unwrap_or_default();
                }
                header.elements.retain(|element| element.count > 0 && !element.properties.is_empty());
                return header.check().map(|()| header);
            }
            header.add_statement(Words(&lower_case)).map_err(|cause| line.blame(cause))?;
        }
    }

    pub fn vertex_count(&self) -> u64 {
        self.count_of("vertex")
    }

    pub fn count_of(&self, name: &str) -> u64 {
        self.elements.iter().filter(|element| element.name == name).fold(0, |sum, e| sum.saturating_add(e.count))
    }

    fn add_statement(&mut self, mut words: Words) -> Result<()> {
        match words.next().unwrap_or_default() {
            b"format" => {
                self.encoding = match words.next().unwrap_or_default() {
                    b"ascii" => Encoding::Ascii,
                    b"binary_little_endian" => Encoding::LittleEndian,
                    b"binary_big_endian" => Encoding::BigEndian,
                    other => return Err(malformed(format!("{} is not a PLY format", quoted(other)))),
                }
            }
            b"element" => {
                let name = words.next().unwrap_or_default().escape_ascii().to_string();
                self.elements.push(Element { name, count: text::whole(words.number()?)?, properties: Vec::new() });
            }
            b"property" => {
                let orphan = || malformed("a property comes before any element");
                self.elements.last_mut().ok_or_else(orphan)?.add_property(words)?;
            }
            b"obj_info" if words.next() == Some(b"num_cols") => self.columns = text::whole(words.number()?)?,
            _ => {}
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        for element in &self.elements {
            let lack = match element.name.as_str() {
                "vertex" if !(0..3).all(|axis| element.has(Role::Coordinate(axis))) => "its vertices lack x, y or z",
                "face" if !element.has(Role::Polygon) => "its faces have no list named vertex_indices",
                "range_grid" if self.columns == 0 => "its range grid has no \"obj_info num_cols\"",
                _ => continue,
            };
            return Err(malformed(lack));
        }
        Ok(())
    }
}
