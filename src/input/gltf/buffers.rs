//! From accessors, through views and buffers, to numbers. Only the buffers that geometry needs are opened.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::compression;
use super::schema::{Accessor, Document, Span, Storage, entry};
use crate::input::refusal::{cut_off, malformed, refusal, undecodable, unsupported, zeroed};
use crate::input::zeros::{self, Reach};
use crate::input::{foreign, text};
use crate::{ReadError, Result};

/// Gives the bytes of a separate buffer, by its name relative to the model.
pub(in crate::input) type Resolver<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

/// An accessor with no view is all zeros but for its sparse entries. It may have this many zeros for each of those.
const ZEROS_PER_ENTRY: usize = 1024;

/// The characters of a URI that a message shows: enough for a file's name, where a data URI may run to megabytes.
const LONGEST_URI_SHOWN: usize = 255;

/// A document and its data.
pub(super) struct Asset<'a> {
    pub document: &'a Document,
    glb_chunk: Option<&'a [u8]>,
    resolve: Resolver<'a>,
    buffers: Vec<OnceCell<Loaded<'a>>>,
    decompressed: Vec<OnceCell<Vec<u8>>>,
}

#[derive(Clone)]
struct Loaded<'a> {
    bytes: Cow<'a, [u8]>,
    /// Where the zeros that it ends in begin.
    tail: usize,
}

/// How an accessor lies in the zeros that its buffer ends in.
pub(super) struct ZeroTail {
    /// The zero bytes that its own data ends in.
    pub zeros: usize,
    /// The bytes of an element.
    pub size: usize,
    pub reach: Reach,
    /// The bytes of the buffer after it.
    pub beyond: usize,
}

impl<'a> Asset<'a> {
    pub fn new(document: &'a Document, glb_chunk: Option<&'a [u8]>, resolve: Resolver<'a>) -> Self {
        let buffers = vec![OnceCell::new(); document.buffers.len()];
        Self { document, glb_chunk, resolve, buffers, decompressed: vec![OnceCell::new(); document.buffer_views.len()] }
    }

    fn buffer(&self, index: usize) -> Result<&Loaded<'a>> {
        once(entry(&self.buffers, index, "buffer")?, || {
            let bytes = match &self.document.buffers[index].uri {
                Some(uri) => Cow::Owned(open(uri, self.resolve)?),
                None => Cow::Borrowed(self.glb_chunk.ok_or_else(|| cut_off("before its binary chunk"))?),
            };
            Ok(Loaded { tail: bytes.len() - zeros::trailing(&bytes), bytes })
        })
    }

    fn span(&self, span: &Span) -> Result<&[u8]> {
        let bytes =
            self.buffer(span.buffer)?.bytes.get(span.byte_offset..).and_then(|rest| rest.get(..span.byte_length));
        bytes.ok_or_else(|| malformed(format!("buffer {} is cut off, or a view of it is too long", span.buffer)))
    }

    /// The bytes of a buffer view, and their stride, which is 0 where they are packed.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize)> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let Some(meshopt) = &view.extensions.meshopt else {
            return Ok((self.span(&view.span)?, view.span.byte_stride));
        };
        let decompress = || {
            let bytes = self.span(&meshopt.span)?;
            // A stream of triangles ends in a table with two zeros at its end, and one of indices in four zeros.
            match (meshopt.mode.as_str(), self.zeros_in_view(index)?) {
                ("TRIANGLES", 3..) | ("INDICES", 7..) => Err(zeroed()),
                _ => compression::meshopt(meshopt, bytes),
            }
        };
        Ok((once(&self.decompressed[index], decompress)?, view.span.byte_stride))
    }

    pub fn is_compressed(&self, accessor: &Accessor) -> bool {
        let view = accessor.storage.buffer_view.and_then(|view| self.document.buffer_views.get(view));
        view.is_some_and(|view| view.extensions.meshopt.is_some())
    }

    /// How many of a view's stored bytes lie in the zeros that its buffer ends in.
    pub fn zeros_in_view(&self, index: usize) -> Result<usize> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let span = view.extensions.meshopt.as_ref().map_or(&view.span, |meshopt| &meshopt.span);
        Ok(span.byte_offset.saturating_add(span.byte_length).saturating_sub(self.buffer(span.buffer)?.tail))
    }

    /// For an accessor of `numbers` an element that has been read. `None` if it is compressed, or clear of the tail.
    pub fn zero_tail(&self, index: usize, numbers: usize) -> Option<ZeroTail> {
        let accessor = self.document.accessors.get(index)?;
        let view = self.document.buffer_views.get(accessor.storage.buffer_view?)?;
        let buffer = self.buffers.get(view.span.buffer).filter(|_| view.extensions.meshopt.is_none())?.get()?;
        let size = numbers * accessor.storage.component().ok()?.0;
        let stride = size.max(view.span.byte_stride);
        let length = accessor.count.checked_sub(1)? * stride + size;
        let end = view.span.byte_offset + accessor.storage.byte_offset + length;
        let zeros = end.checked_sub(buffer.tail).filter(|&zeros| zeros > 0 && accessor.sparse.is_none())?.min(length);
        Some(ZeroTail { zeros, size, reach: Reach::new(zeros, size, stride), beyond: buffer.bytes.len() - end })
    }

    /// Reads weights or transforms, of which no file ends in `telling` that are all zeros unless it is damaged.
    pub fn read_nonzero<const N: usize>(&self, index: usize, telling: usize) -> Result<Vec<[f64; N]>> {
        let values = self.read(index, |value| value)?;
        if self.zero_tail(index, N).is_some_and(|tail| tail.reach.wiped >= telling) {
            Err(zeroed())
        } else {
            Ok(values)
        }
    }

    /// The elements of an accessor, each of `N` numbers, after `convert`.
    pub fn read<const N: usize, T: Clone>(&self, index: usize, convert: impl Fn([f64; N]) -> T) -> Result<Vec<T>> {
        self.read_expecting(index, 0, convert)
    }

    /// The same. If the accessor has the `expected` count, it needs no data: it is then all zeros.
    pub fn read_expecting<const N: usize, T: Clone>(
        &self,
        index: usize,
        expected: usize,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Vec<T>> {
        let accessor = entry(&self.document.accessors, index, "accessor")?;
        if !matches!((accessor.shape.as_str(), N), ("SCALAR", 1) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16)) {
            return Err(malformed(format!("accessor {index} should have {N} numbers in each element")));
        }
        let mut entries = Vec::new();
        if let Some(sparse) = &accessor.sparse {
            let values = Storage {
                buffer_view: sparse.values.buffer_view,
                byte_offset: sparse.values.byte_offset,
                ..accessor.storage
            };
            entries.extend(self.elements::<1>(sparse.indices, sparse.count)?.zip(self.elements(values, sparse.count)?));
        }
        let mut elements: Vec<T> = match accessor.storage.buffer_view {
            None if accessor.count == expected || accessor.count / ZEROS_PER_ENTRY < entries.len() => {
                vec![convert([0.0; N]); accessor.count]
            }
            _ => self.elements(accessor.storage, accessor.count)?.map(&convert).collect(),
        };
        for ([place], value) in entries {
            elements[text::index(place, accessor.count)? as usize] = convert(value);
        }
        Ok(elements)
    }

    fn elements<const N: usize>(&self, storage: Storage, count: usize) -> Result<impl Iterator<Item = [f64; N]>> {
        let no_data = "an accessor has no data, or is compressed in an unknown way; export it without compression";
        let (bytes, stride) = self.view(storage.buffer_view.ok_or_else(|| unsupported(no_data))?)?;
        let (size, decode) = storage.component()?;
        let stride = if stride == 0 { N * size } else { stride };
        let bytes = bytes.get(storage.byte_offset..).unwrap_or_default();
        let room = bytes.len().checked_sub(N * size).map_or(0, |spare| spare / stride + 1);
        if count > room || stride < N * size {
            return Err(malformed(format!("an accessor's {count} elements do not fit in its buffer view")));
        }
        let element =
            move |i: usize| std::array::from_fn(|k| storage.dequantised(decode(&bytes[i * stride + k * size..])));
        Ok((0..count).map(element))
    }
}

type Decoder = fn(&[u8]) -> f64;

impl Storage {
    /// The size of a number, and how to read one.
    fn component(&self) -> Result<(usize, Decoder)> {
        Ok(match self.component_type {
            5120 => (1, |b| (b[0] as i8).into()),
            5121 => (1, |b| b[0].into()),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5124 => (4, |b| i32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            other => return Err(malformed(format!("{other} is not a component type"))),
        })
    }

    /// A stored number as it is meant: normalised integers stand for −1 or 0 to 1.
    pub fn dequantised(&self, number: f64) -> f64 {
        match (self.normalized, self.component_type) {
            (true, 5120) => (number / 127.0).max(-1.0),
            (true, 5121) => number / 255.0,
            (true, 5122) => (number / 32767.0).max(-1.0),
            (true, 5123) => number / 65535.0,
            _ => number,
        }
    }
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| make().map(|value| cell.get_or_init(|| value)), Ok)
}

/// The bytes of a data URI, or of a file in or below the model's folder. Nothing else is ever asked for.
fn open(uri: &str, resolve: Resolver) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(data);
        return decoded.map_err(|error| undecodable("embedded base64", error));
    }
    let load = || {
        let bytes = resolve(&relative_name(uri).ok_or_else(|| refusal(ReadError::OutsideFolder))?)?;
        match foreign::placeholder(&bytes) {
            Some(cause) => Err(refusal(cause)),
            None if bytes.is_empty() => Err(refusal(ReadError::Empty)),
            None => Ok(bytes),
        }
    };
    let shown = || uri.chars().take(LONGEST_URI_SHOWN).collect();
    load().map_err(|error| refusal(ReadError::Buffer { uri: shown(), source: Box::new(error) }))
}

/// The file that a URI names, with `/` between folders, unless it has a scheme or leads out of the model's folder.
pub(super) fn relative_name(uri: &str) -> Option<String> {
    if uri.contains(':') {
        return None;
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let leaves = name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..");
    (!leaves).then_some(name)
}
