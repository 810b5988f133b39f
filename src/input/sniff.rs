//! Meshes that come with no name, and so no extension.

use std::borrow::Cow;

use super::format::MeshFormat;
use super::{gzip, stl, text, three_mf};
use crate::{Mesh, Result};

/// The bytes by which a format is told. Comments may come before an OFF's keyword.
const OPENING: usize = 1 << 16;

impl Mesh {
    /// As [`Self::from_bytes`], in the format that the bytes themselves show.
    pub fn from_unnamed_bytes<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Result<Mesh> {
        let mut bytes = bytes.into();
        if gzip::is_packed(&bytes) && !stl::has_binary_size(&bytes) {
            bytes = gzip::unpack(&bytes)?.into();
        }
        let format = format_of(&bytes);
        Self::from_bytes(bytes, format)
    }
}

/// OBJ and binary STL have no signature, so they stand for all other text and all other data.
fn format_of(bytes: &[u8]) -> MeshFormat {
    let opening = text::decode(&bytes[..bytes.len().min(OPENING)]).to_ascii_lowercase();
    let first_line = opening.split(['\n', '\r']).map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let first_line = first_line.unwrap_or_default();
    let keyword = first_line.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
    match keyword {
        _ if stl::has_binary_size(bytes) => MeshFormat::Stl,
        _ if bytes.starts_with(three_mf::SIGNATURE) => MeshFormat::ThreeMf,
        "ply" => MeshFormat::Ply,
        "gltf" => MeshFormat::Gltf,
        "solid" => MeshFormat::Stl,
        _ if opening.chars().take(1024).any(|letter| letter == '\0') => MeshFormat::Stl,
        _ if first_line.starts_with('{') => MeshFormat::Gltf,
        // An OFF may leave out its keyword, and start with its counts.
        _ if keyword.ends_with("off") || first_line.starts_with(|letter: char| letter.is_ascii_digit()) => {
            MeshFormat::Off
        }
        _ => MeshFormat::Obj,
    }
}
