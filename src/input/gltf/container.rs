//! The JSON document and the GLB around it.

use std::io::Read;

use super::buffers::{Asset, Resolver, relative_name};
use super::scene;
use super::schema::{BufferList, Document};
use crate::input::geometry::Geometry;
use crate::input::refusal::{cut_off, malformed, refusal, undecodable, unsupported};
use crate::input::text;
use crate::{ReadError, Result, memory};

const OLD_VERSION: &str = "only glTF 2.0 can be read; convert the file to that version";

/// The extensions that are read.
const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// An extension is named `VENDOR_scope_feature`. Those whose scope starts like one of these leave the shape at rest
/// alone.
const HARMLESS: &[&str] = &[
    "material",
    "texture",
    "technique",
    "blend",
    "packing",
    "light",
    "animation",
    "audio",
    "interactivity",
    "xmp",
    "node_hoverability",
    "node_selectability",
];

pub(in crate::input) fn parse(bytes: &[u8], resolve: Resolver) -> Result<Geometry> {
    let (json, binary) = if bytes.starts_with(b"glTF") { glb_chunks(bytes)? } else { (bytes, None) };
    // An embedded buffer is copied out of the JSON, and then decoded.
    memory::require(bytes.len() as u64 + 2 * json.len() as u64, "reading it")?;
    let json = text::decode(json);
    let json = json.trim_end_matches('\0');
    let document: Document =
        serde_json::from_str(json).map_err(|error| match serde_json::from_str::<serde_json::Value>(json) {
            Ok(value) if value["meshes"].is_object() => unsupported(OLD_VERSION),
            _ if error.is_eof() => cut_off("in its JSON"),
            _ => undecodable("JSON", error),
        })?;
    if document.asset.is_none() && document.meshes.is_empty() {
        return Err(malformed("it is JSON but not glTF, and may be a server's error"));
    }
    if let Some(name) = document.extensions_required.iter().find(|name| !can_be_drawn_with(name)) {
        return Err(refusal(ReadError::RequiredExtension(name.chars().take(100).collect())));
    }
    scene::flatten(&Asset::new(&document, binary, resolve))
}

fn can_be_drawn_with(extension: &str) -> bool {
    let scope = extension.split_once('_').unwrap_or_default().1;
    SUPPORTED.contains(&extension) || HARMLESS.iter().any(|harmless| scope.starts_with(harmless))
}

/// The files that a glTF or GLB names as buffers, relative to its folder. A GLB's binary chunk is not read.
pub(in crate::input) fn buffer_names(mut source: impl Read) -> Option<Vec<String>> {
    let mut json = Vec::new();
    source.by_ref().take(20).read_to_end(&mut json).ok()?;
    let mut length = u64::MAX;
    if let [b'g', b'l', b'T', b'F', .., a, b, c, d, b'J', b'S', b'O', b'N'] = json[..] {
        length = u32::from_le_bytes([a, b, c, d]).into();
        json.clear();
    }
    source.take(length).read_to_end(&mut json).ok()?;
    let list: BufferList = serde_json::from_str(text::decode(&json).trim_end_matches('\0')).ok()?;
    Some(list.buffers.iter().filter_map(|buffer| relative_name(buffer.uri.as_ref()?)).collect())
}

/// The JSON and the binary chunk of a GLB. Chunks need not be aligned.
fn glb_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let (header, mut rest) = bytes.split_first_chunk::<12>().ok_or_else(|| cut_off("in its header"))?;
    match header[4..8] {
        [2, 0, 0, 0] => {}
        [0, 0, 0, 0] => return Err(cut_off("in its header")),
        _ => return Err(unsupported(OLD_VERSION)),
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
