//! From accessors, through views and buffers, to numbers. Only the buffers that geometry needs are opened.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::schema::{Document, Span, Storage};
use super::{compression, damaged, entry};
use crate::input::{Parsed, check_is_file, cut_off, load, text};

type Lazy<'a> = OnceCell<Parsed<Cow<'a, [u8]>>>;

/// An accessor with no view is all zeros but for its sparse entries. It may have this many zeros for each of those.
const ZEROS_PER_ENTRY: usize = 1024;

/// The characters of a URI that a message shows: enough for a file's name, where a data URI may run to megabytes.
const LONGEST_URI_SHOWN: usize = 255;

/// A document and its data.
pub(super) struct Asset<'a> {
    pub document: &'a Document,
    glb_chunk: Option<&'a [u8]>,
    path: &'a Path,
    buffers: Vec<Lazy<'a>>,
    decompressed: Vec<Lazy<'a>>,
}

impl<'a> Asset<'a> {
    pub fn new(document: &'a Document, glb_chunk: Option<&'a [u8]>, path: &'a Path) -> Self {
        let buffers = vec![Lazy::new(); document.buffers.len()];
        Self { document, glb_chunk, path, buffers, decompressed: vec![Lazy::new(); document.buffer_views.len()] }
    }

    fn span(&self, span: &Span) -> Parsed<&[u8]> {
        let buffer = entry(&self.buffers, span.buffer, "buffer")?.get_or_init(|| {
            match &self.document.buffers[span.buffer].uri {
                Some(uri) => open(uri, self.path).map(Cow::Owned),
                None => self.glb_chunk.map(Cow::Borrowed).ok_or_else(|| cut_off("before its binary chunk")),
            }
        });
        let bytes = buffer.as_ref()?.get(span.byte_offset..).and_then(|rest| rest.get(..span.byte_length));
        bytes.ok_or_else(|| damaged(format!("buffer {} is cut off, or a view of it is too long", span.buffer)))
    }

    /// The bytes of a buffer view, and their stride, which is 0 where they are packed.
    pub fn view(&self, index: usize) -> Parsed<(&[u8], usize)> {
        let view = entry(&self.document.buffer_views, index, "buffer view")?;
        let Some(meshopt) = &view.extensions.meshopt else {
            return Ok((self.span(&view.span)?, view.span.byte_stride));
        };
        let decompress = || compression::meshopt(meshopt, self.span(&meshopt.span)?).map(Cow::Owned);
        Ok((self.decompressed[index].get_or_init(decompress).as_ref()?, view.span.byte_stride))
    }

    /// The elements of an accessor, each of `N` numbers, after `convert`.
    pub fn read<const N: usize, T: Clone>(&self, index: usize, convert: impl Fn([f64; N]) -> T) -> Parsed<Vec<T>> {
        let accessor = entry(&self.document.accessors, index, "accessor")?;
        if !matches!((accessor.shape.as_str(), N), ("SCALAR", 1) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16)) {
            return Err(damaged(format!("accessor {index} should have {N} numbers in each element")));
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
            None if accessor.count / ZEROS_PER_ENTRY < entries.len() => vec![convert([0.0; N]); accessor.count],
            _ => self.elements(accessor.storage, accessor.count)?.map(&convert).collect(),
        };
        for ([place], value) in entries {
            elements[text::index(place, accessor.count)? as usize] = convert(value);
        }
        Ok(elements)
    }

    fn elements<const N: usize>(&self, storage: Storage, count: usize) -> Parsed<impl Iterator<Item = [f64; N]>> {
        let no_data = "an accessor has no data, or is compressed in an unknown way; export it without compression";
        let (bytes, stride) = self.view(storage.buffer_view.ok_or(no_data)?)?;
        let (size, decode): (usize, fn(&[u8]) -> f64) = match storage.component_type {
            5120 => (1, |b| (b[0] as i8).into()),
            5121 => (1, |b| b[0].into()),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5124 => (4, |b| i32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            other => return Err(damaged(format!("{other} is not a component type"))),
        };
        let stride = if stride == 0 { N * size } else { stride };
        let bytes = bytes.get(storage.byte_offset..).unwrap_or_default();
        let room = bytes.len().checked_sub(N * size).map_or(0, |spare| spare / stride + 1);
        if count > room || stride < N * size {
            return Err(damaged(format!("an accessor's {count} elements do not fit in its buffer view")));
        }
        let element =
            move |i: usize| std::array::from_fn(|k| storage.dequantised(decode(&bytes[i * stride + k * size..])));
        Ok((0..count).map(element))
    }
}

impl Storage {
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

/// The bytes of a data URI, or of a file in or below the folder of `gltf`. Nothing else is ever opened.
fn open(uri: &str, gltf: &Path) -> Parsed<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(data);
        return decoded.map_err(|error| damaged(format!("an embedded buffer is not base64 ({error})")));
    }
    let shown: String = uri.chars().take(LONGEST_URI_SHOWN).collect();
    let blame = |cause: String| format!("its buffer {shown:?}: {cause}");
    let outside = || blame("only files in the model's own folder are read; put it there, or export a GLB".into());
    let name = relative_name(uri).ok_or_else(outside)?;
    let file = gltf.with_file_name(&name);
    check_is_file(&file).map_err(blame)?;
    // A symbolic link may lead out of the folder too.
    match (file.canonicalize(), gltf.with_file_name(".").canonicalize()) {
        (Ok(file), Ok(folder)) if file.starts_with(&folder) => load(&file).map_err(blame),
        _ => Err(outside()),
    }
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
