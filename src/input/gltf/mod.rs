//! glTF 2.0, as JSON or as GLB: the triangles of the default scene, as its nodes and skins place them.

mod buffers;
mod compression;
mod primitives;
mod scene;
mod schema;

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use super::{EXPORT_AGAIN, Geometry, Parsed, cut_off, text};

const OLD_VERSION: &str = "only glTF 2.0 can be read; convert the file to that version";

pub(super) fn parse(bytes: &[u8], path: &Path) -> Parsed<Geometry> {
    let (json, binary) = if bytes.starts_with(b"glTF") { glb_chunks(bytes)? } else { (bytes, None) };
    let json = text::decode(json);
    let json = json.trim_end_matches('\0');
    let document = serde_json::from_str(json).map_err(|error| {
        let is_old = |value: serde_json::Value| value["meshes"].is_object();
        if serde_json::from_str(json).is_ok_and(is_old) {
            OLD_VERSION.into()
        } else {
            damaged(format!("its JSON is wrong: {error}"))
        }
    })?;
    scene::flatten(&buffers::Asset::new(&document, binary, path))
}

/// The files that a glTF or GLB names as buffers, relative to its folder. A GLB's binary chunk is not read.
pub(super) fn buffer_names(mut source: impl Read) -> Option<Vec<String>> {
    let mut json = Vec::new();
    source.by_ref().take(20).read_to_end(&mut json).ok()?;
    let mut length = u64::MAX;
    if let [b'g', b'l', b'T', b'F', .., a, b, c, d, b'J', b'S', b'O', b'N'] = json[..] {
        length = u32::from_le_bytes([a, b, c, d]).into();
        json.clear();
    }
    source.take(length).read_to_end(&mut json).ok()?;
    let list: schema::BufferList = serde_json::from_str(text::decode(&json).trim_end_matches('\0')).ok()?;
    Some(list.buffers.iter().filter_map(|buffer| buffers::relative_name(buffer.uri.as_ref()?)).collect())
}

/// The JSON and the binary chunk of a GLB. Chunks need not be aligned.
fn glb_chunks(bytes: &[u8]) -> Parsed<(&[u8], Option<&[u8]>)> {
    let (header, mut rest) = bytes.split_first_chunk::<12>().ok_or_else(|| cut_off("in its header"))?;
    if header[4..8] != 2_u32.to_le_bytes() {
        return Err(OLD_VERSION.into());
    }
    let (mut json, mut binary) = (None, None);
    while let Some((&[a, b, c, d, ref kind @ ..], body)) = rest.split_first_chunk::<8>().filter(|_| binary.is_none()) {
        let split = body.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize);
        let (chunk, after) = split.ok_or_else(|| cut_off("in a chunk"))?;
        match kind {
            b"JSON" => json = Some(chunk),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or_else(|| cut_off("before its JSON"))?, binary))
}

fn damaged(cause: impl Display) -> String {
    format!("{cause}; {EXPORT_AGAIN}")
}

/// An entry of one of the document's lists.
fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Parsed<&'a T> {
    list.get(index).ok_or_else(|| damaged(format!("it refers to {what} {index}, but has only {}", list.len())))
}
