//! Which reader a file goes to.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use super::format::{EXTENSIONS, MeshFormat};
use super::refusal::refusal;
use super::stream::Stream;
use super::{file, foreign, gltf, gzip, map, npy, volume};
use crate::settings::{Preparation, Reading};
use crate::{Error, Mesh, ReadError, Result, Shape};

impl Shape {
    /// Reads a mesh, a volume or a map, by its extension. The settings `read-as`, `normals`, `mask` and `intrinsics` say
    /// what a picture holds and what goes with it, where its own name and channels do not.
    pub fn read(path: impl AsRef<Path>, preparation: &Preparation) -> Result<Self> {
        let path = path.as_ref();
        let extension = file::extension(path);
        let (is_volume, is_map) = (volume::EXTENSIONS.contains(&&*extension), map::EXTENSIONS.contains(&&*extension));
        match preparation.read_as {
            None | Some(Reading::Volume)
                if is_volume && (preparation.read_as.is_some() || !is_map || holds_a_volume(path)) =>
            {
                volume::read(path, &extension).map(Self::from).map_err(|cause| Error::file(path, cause))
            }
            Some(Reading::Volume) => {
                Err(Error::file(path, format!("a volume's name ends in one of {}", volume::EXTENSIONS.join(", "))))
            }
            None if !is_map => Mesh::read(path).map(Self::from),
            _ => map::read(path, preparation).map(Self::from),
        }
    }
}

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

fn read_mesh(path: &Path) -> Result<Mesh> {
    file::size(path)?;
    let extension = file::extension(path);
    let Some(format) = MeshFormat::of_extension(&extension) else {
        let unknown = ReadError::UnknownExtension { known: EXTENSIONS };
        return Err(refusal(foreign::by_extension(&extension).unwrap_or(unknown)));
    };
    Mesh::from_bytes_with(file::load(path)?, format, |name| {
        file::load(&file::beside(path, name, ReadError::OutsideFolder)?)
    })
}

/// Whether a file's name ends in one of [`EXTENSIONS`], in any case, with or without `.gz` after it.
pub fn is_mesh_name(path: &Path) -> bool {
    MeshFormat::of_extension(&file::extension(path)).is_some()
}

/// Whether a `.npy` is more than a picture of a few channels.
fn holds_a_volume(path: &Path) -> bool {
    let header = Stream::open(path).and_then(|mut stream| npy::header(&mut stream));
    header.is_ok_and(|header| !matches!(header.layout.shape[..], [] | [_] | [_, _] | [_, _, 3 | 4] | [3, _, _]))
}

/// The extensions of volumes and maps, in lower case.
pub fn field_extensions() -> impl Iterator<Item = &'static str> {
    volume::EXTENSIONS.iter().chain(map::EXTENSIONS.iter().filter(|own| !volume::EXTENSIONS.contains(own))).copied()
}

/// Whether a file's name is that of a volume and of nothing else.
pub(crate) fn is_volume_name(path: &Path) -> bool {
    let extension = file::extension(path);
    volume::EXTENSIONS.contains(&&*extension) && !["npy", "hdr", "map", "rec"].contains(&&*extension)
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
    match MeshFormat::of_extension(&file::extension(path)) == Some(MeshFormat::Gltf) && path.is_file() {
        true => names().iter().flatten().map(|name| path.with_file_name(name)).collect(),
        false => field_companions(path),
    }
}

/// The files that a volume or a map is read with.
fn field_companions(path: &Path) -> Vec<PathBuf> {
    let extension = file::extension(path);
    match map::EXTENSIONS.contains(&&*extension) {
        true => map::companions(path).into_iter().flatten().collect(),
        false => volume::data_file(path, &extension).map(|name| path.with_file_name(name)).into_iter().collect(),
    }
}
