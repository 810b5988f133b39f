//! Paths and files. The readers themselves see only bytes.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use super::format::{EXTENSIONS, MeshFormat};
use super::refusal::refusal;
use super::{foreign, gltf, gzip};
use crate::mesh::Mesh;
use crate::{Error, ReadError, Result, memory};

impl Mesh {
    /// Reads a mesh as the file has it, in the format that its extension names: one of
    /// [`EXTENSIONS`](crate::input::EXTENSIONS), in any case, with or without `.gz` after it.
    ///
    /// STL has no shared vertices, so its corners are welded where they are equal.
    pub fn read(path: impl AsRef<Path>) -> Result<Mesh> {
        let path = path.as_ref();
        read_mesh(path).map_err(|cause| Error::file(path, cause))
    }
}

/// Whether a file's name ends in one of [`EXTENSIONS`], in any case, with or without `.gz` after it.
pub fn is_mesh_name(path: &Path) -> bool {
    MeshFormat::of_extension(&extension(path)).is_some()
}

/// The separate files that a glTF or a volume's header names, whether or not they exist, and the mask and intrinsics
/// that lie beside a map. No geometry is read.
///
/// There are none for other formats, or for a file that cannot be understood.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    let names = || {
        let mut file = BufReader::new(File::open(path).ok()?);
        match gzip::is_packed(file.fill_buf().ok()?) {
            true => gltf::buffer_names(gzip::limited(file.get_ref().metadata().ok()?.len(), MultiGzDecoder::new(file))),
            false => gltf::buffer_names(file),
        }
    };
    match MeshFormat::of_extension(&extension(path)) == Some(MeshFormat::Gltf) && path.is_file() {
        true => names().iter().flatten().map(|name| path.with_file_name(name)).collect(),
        false => super::shape::companions(path),
    }
}

/// The extension in lower case, less any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let last = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    if last(path) == "gz" { last(&path.with_extension("")) } else { last(path) }
}

fn read_mesh(path: &Path) -> Result<Mesh> {
    size(path)?;
    let extension = extension(path);
    let Some(format) = MeshFormat::of_extension(&extension) else {
        let unknown = ReadError::UnknownExtension { known: EXTENSIONS };
        return Err(refusal(foreign::by_extension(&extension).unwrap_or(unknown)));
    };
    Mesh::from_bytes_with(load(path)?, format, |name| load(&beside(path, name, ReadError::OutsideFolder)?))
}

pub(super) fn size(path: &Path) -> Result<u64> {
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_file() { Ok(metadata.len()) } else { Err(refusal(ReadError::NotAFile)) }
}

pub(super) fn load(path: &Path) -> Result<Vec<u8>> {
    memory::require(size(path)?, "reading it")?;
    std::fs::read(path).map_err(unreadable)
}

/// The file that a glTF or a header names, unless the name or a symbolic link leads to one that it has no claim to.
///
/// In a download cache both files are links into a store that lies beside their folder. A hostile archive can link
/// its glTF only to a file of its own, so any folder that holds both that and another's file holds the links too.
pub(super) fn beside(owner: &Path, name: &str, outside: ReadError) -> Result<PathBuf> {
    let real = |path: &Path| path.canonicalize().map_err(unreadable);
    let (folder, model) = (real(&owner.with_file_name("."))?, real(owner)?);
    let leaves = name.split('/').any(|part| part == "..") || Path::new(name).has_root();
    let buffer = match real(&owner.with_file_name(name)) {
        Err(_) if leaves => return Err(refusal(outside)),
        buffer => buffer?,
    };
    let mut stores = model.ancestors().skip(1).enumerate().filter(|&(up, store)| up == 0 || !folder.starts_with(store));
    match buffer.starts_with(&folder) || stores.any(|(_, store)| buffer.starts_with(store)) {
        true => Ok(buffer),
        false => Err(refusal(outside)),
    }
}

fn unreadable(error: std::io::Error) -> Error {
    refusal(ReadError::Io(error))
}
