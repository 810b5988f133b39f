//! The way in for every format: unpack, check that it is a mesh at all, and parse.

use std::borrow::Cow;

use super::format::MeshFormat;
use super::refusal::{blame_zeros, refusal, unsupported, zeroed};
use super::{foreign, gltf, gzip, obj, off, ply, stl, three_mf, zeros};
use crate::mesh::Mesh;
use crate::{ReadError, Result};

/// Sound files seldom end in this many zeros, so a file that does, and fails, has lost its tail.
const TELLING_ZEROS: usize = 32;

impl Mesh {
    /// Reads a mesh from a file's bytes, which may be compressed by gzip. A glTF must hold its own buffers.
    ///
    /// ```
    /// use drypoint::{Mesh, input::MeshFormat};
    ///
    /// let mesh = Mesh::from_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", MeshFormat::Obj)?;
    /// assert_eq!(mesh.triangles(), [[0, 1, 2]]);
    /// # Ok::<(), drypoint::Error>(())
    /// ```
    pub fn from_bytes<'a>(bytes: impl Into<Cow<'a, [u8]>>, format: MeshFormat) -> Result<Mesh> {
        Self::from_bytes_with(bytes, format, |_| Err(unsupported("it was not supplied; supply it, or export a GLB")))
    }

    /// The same, with `resolve` to give the bytes of each separate buffer that a glTF's geometry needs.
    ///
    /// It gets a decoded, relative name with `/` between folders, and never a URL or a name with `..` in it.
    pub fn from_bytes_with<'a>(
        bytes: impl Into<Cow<'a, [u8]>>,
        format: MeshFormat,
        resolve: impl Fn(&str) -> Result<Vec<u8>>,
    ) -> Result<Mesh> {
        parse(bytes.into(), format, &resolve)
    }
}

fn parse(mut bytes: Cow<[u8]>, format: MeshFormat, resolve: gltf::Resolver) -> Result<Mesh> {
    // The header of a binary STL may hold anything, even another format's signature.
    let is_stl = |bytes: &[u8]| format == MeshFormat::Stl && stl::has_binary_size(bytes);
    let file_size = bytes.len() as u64;
    if gzip::is_packed(&bytes) && !is_stl(&bytes) {
        bytes = gzip::unpack(&bytes)?.into();
    }
    if let Some(cause) = foreign::by_content(&bytes, format).filter(|_| !is_stl(&bytes)) {
        return Err(refusal(cause));
    }
    let zeros = zeros::trailing(&bytes);
    if zeros == bytes.len() && !is_stl(&bytes) {
        return Err(if bytes.is_empty() { refusal(ReadError::Empty) } else { zeroed() });
    }
    let geometry = match format {
        MeshFormat::Obj => obj::parse(std::mem::take(&mut bytes)),
        MeshFormat::Ply => ply::parse(&bytes),
        MeshFormat::Stl => stl::parse(&bytes),
        MeshFormat::Off => off::parse(&bytes),
        MeshFormat::Gltf => gltf::parse(&bytes, resolve),
        MeshFormat::ThreeMf => three_mf::parse(&bytes, file_size),
    };
    drop(bytes);
    let mesh = geometry.and_then(|geometry| geometry.into_mesh());
    mesh.map_err(|error| if zeros >= TELLING_ZEROS { blame_zeros(error) } else { error })
}
