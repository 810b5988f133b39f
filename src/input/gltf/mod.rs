//! glTF 2.0, as JSON or as GLB: the triangles of the default scene, as its nodes, skins and morph weights place them.

mod buffers;
mod cameras;
mod compression;
mod container;
mod materials;
mod primitives;
mod scene;
mod schema;
mod whole;

pub(super) use buffers::Resolver;
pub(super) use container::{buffer_names, parse};
