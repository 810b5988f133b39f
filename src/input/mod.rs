//! Readers. Each turns the bytes of one format into [`Geometry`], or says what is wrong with them.

mod file;
mod geometry;
mod gltf;
mod obj;
mod off;
mod ply;
mod stl;
mod text;

use std::io::ErrorKind;
use std::path::Path;

pub use file::{companions, is_mesh_name};
use geometry::Geometry;

use crate::mesh::Mesh;
use crate::{Error, Result};

/// The file name extensions that [`Mesh::read`] knows, in lower case.
pub const EXTENSIONS: &[&str] = &["obj", "ply", "stl", "off", "gltf", "glb"];

/// A value, or the cause and remedy that follow the file's name in an error.
type Parsed<T> = std::result::Result<T, String>;

/// The remedy for a damaged file.
const EXPORT_AGAIN: &str = "export or copy the file again";

impl Mesh {
    /// Reads a mesh as the file has it, in the format that its extension names: one of [`EXTENSIONS`], in any case.
    ///
    /// STL has no shared vertices, so its corners are welded where they are equal.
    pub fn read(path: impl AsRef<Path>) -> Result<Mesh> {
        let path = path.as_ref();
        read_mesh(path).map_err(|cause| Error::file(path, cause))
    }
}

fn read_mesh(path: &Path) -> Parsed<Mesh> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    check_is_file(path)?;
    let geometry = match extension.as_str() {
        "obj" => obj::parse(load(path)?),
        "ply" => ply::parse(&load(path)?),
        "stl" => stl::parse(&load(path)?),
        "off" => off::parse(&load(path)?),
        "gltf" | "glb" => gltf::parse(&load(path)?, path),
        _ => Err(format!("its extension names no known format; convert it to one of {}", EXTENSIONS.join(", "))),
    }?;
    geometry.into_mesh()
}

fn check_is_file(path: &Path) -> Parsed<()> {
    match path.metadata().map_err(unreadable)?.is_file() {
        true => Ok(()),
        false => Err("it is not a file; name a mesh file".into()),
    }
}

fn load(path: &Path) -> Parsed<Vec<u8>> {
    let bytes = std::fs::read(path).map_err(unreadable)?;
    if bytes.is_empty() { Err(format!("the file is empty; {EXPORT_AGAIN}")) } else { Ok(bytes) }
}

fn unreadable(error: std::io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file; check the path".into(),
        _ => format!("it cannot be read ({error}); check the path and its permissions"),
    }
}

fn cut_off(where_it_ends: impl std::fmt::Display) -> String {
    format!("the file is cut off {where_it_ends}; {EXPORT_AGAIN}")
}

fn check_size(vertices: u64, triangles: u64) -> Parsed<()> {
    crate::mesh::check_size(vertices, triangles).map_err(|error| error.to_string())
}

fn index_out_of_range(index: impl std::fmt::Display, vertices: usize) -> String {
    format!("vertex index {index} is out of range, since there are {vertices} vertices; export the mesh again")
}
