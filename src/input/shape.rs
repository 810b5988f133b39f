//! Which reader a file goes to.

use std::path::{Path, PathBuf};

use super::stream::Stream;
use super::{file, map, npy, volume};
use crate::settings::{Preparation, Reading};
use crate::{Error, Mesh, Result, Shape};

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

/// The files that a volume or a map is read with.
pub(super) fn companions(path: &Path) -> Vec<PathBuf> {
    let extension = file::extension(path);
    match map::EXTENSIONS.contains(&&*extension) {
        true => map::companions(path).into_iter().flatten().collect(),
        false => volume::data_file(path, &extension).map(|name| path.with_file_name(name)).into_iter().collect(),
    }
}
