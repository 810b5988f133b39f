//! From bytes to meshes, volumes and maps. [`Mesh::read`](crate::Mesh::read) takes a path, and
//! [`Mesh::from_bytes`](crate::Mesh::from_bytes) needs no file system.

mod bytes;
mod census;
mod file;
mod foreign;
mod format;
mod geometry;
mod gltf;
mod gzip;
mod map;
mod monotone;
mod names;
mod npy;
mod obj;
mod off;
mod ply;
mod polygons;
mod refusal;
mod shape;
mod sniff;
mod stl;
mod stream;
mod text;
mod three_mf;
mod volume;
mod zeros;

pub use format::{EXTENSIONS, MeshFormat};
#[doc(hidden)]
pub use shape::field_extensions;
pub(crate) use shape::is_volume_name;
pub use shape::{companions, is_mesh_name};
