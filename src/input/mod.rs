//! From bytes to meshes. [`Mesh::read`](crate::Mesh::read) takes a path, and
//! [`Mesh::from_bytes`](crate::Mesh::from_bytes) needs no file system.

mod bytes;
mod census;
mod file;
mod foreign;
mod format;
mod geometry;
mod gltf;
mod gzip;
mod monotone;
mod names;
mod obj;
mod off;
mod ply;
mod refusal;
mod stl;
mod text;
mod three_mf;
mod zeros;

pub use file::{companions, is_mesh_name};
pub use format::{EXTENSIONS, MeshFormat};
