//! The files that a mesh is read from, and whether they have changed since it was drawn.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::checksum::Checksum;

/// A built-in model has no place and no files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Source {
    /// The mesh file's absolute path.
    pub place: Option<String>,
    /// The mesh file, then any that it names.
    files: Vec<SourceFile>,
}

/// A file's length, and the seconds and nanoseconds of its last change.
pub(super) type Stamp = (u64, u64, u32);

#[derive(Clone, Serialize, Deserialize)]
struct SourceFile {
    #[serde(skip)]
    path: PathBuf,
    stamp: Stamp,
    crc32: Option<u32>,
}

fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    let changed = file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some((file.len(), changed.as_secs(), changed.subsec_nanos()))
}

impl SourceFile {
    /// `None` if the file has changed since it was stamped.
    fn read_crc32(&self) -> Option<u32> {
        let checksum = Checksum::of_file(&self.path).ok()?;
        (stamp(&self.path) == Some(self.stamp)).then_some(checksum.crc32)
    }
}

impl Source {
    /// Stamps the files. Call it before they are read, so that a change during the run shows in the next.
    pub fn of(mesh: &Path) -> Self {
        if !mesh.is_file() {
            return Self::default();
        }
        // A link keeps its own name, since a download cache points it at a new file for each revision.
        let folder = Path::new(".").join(mesh).parent().and_then(|folder| folder.canonicalize().ok());
        let place = folder.zip(mesh.file_name()).map(|(folder, name)| folder.join(name).display().to_string());
        let paths = [mesh.to_owned()].into_iter().chain(crate::input::companions(mesh));
        let files = paths.filter_map(|path| Some(SourceFile { stamp: stamp(&path)?, path, crc32: None }));
        Self { place, files: files.collect() }
    }

    /// Reads the files, so that a later run knows a copy of them whose times differ.
    pub fn with_checksums(mut self) -> Self {
        self.files.iter_mut().for_each(|file| file.crc32 = file.read_crc32());
        self
    }

    pub fn stamps(&self) -> Vec<Stamp> {
        self.files.iter().map(|file| file.stamp).collect()
    }

    /// Whether the files hold what they did. Only one with the same length and another time is read.
    pub fn is_unchanged_from(&self, old: &Self) -> bool {
        let same = |(now, old): (&SourceFile, &SourceFile)| {
            let same_contents = || old.crc32.is_some_and(|crc| now.crc32.or_else(|| now.read_crc32()) == Some(crc));
            now.stamp == old.stamp || (now.stamp.0 == old.stamp.0 && same_contents())
        };
        self.files.len() == old.files.len() && self.files.iter().zip(&old.files).all(same)
    }
}
