//! The lock that lets one run at a time write into a folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::files::remove;
use crate::output::{TEMPORARY_PREFIX, make_folder};
use crate::{Error, Result};

const FILE_NAME: &str = ".drypoint.lock";

/// Held until it is dropped, or the process dies.
pub(super) struct FolderLock {
    path: PathBuf,
    /// `None` on a file system that has no locks, as some clusters' have not.
    held: Option<Handle>,
}

impl FolderLock {
    /// Makes the folder, and waits for any other run that holds it.
    pub fn acquire(folder: &Path) -> Result<Self> {
        make_folder(folder)?;
        let path = folder.join(FILE_NAME);
        let blame = |error| Error::file(folder, Error::failed("cannot write into the folder", error));
        loop {
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(blame)?;
            if file.lock().is_err() {
                return Ok(Self { path, held: None });
            }
            // The last holder removed its file, and a lock on that one keeps nobody out.
            let held = Handle::from_file(file).map_err(blame)?;
            if Handle::from_path(&path).is_ok_and(|current| current == held) {
                return Ok(Self { path, held: Some(held) });
            }
        }
    }

    /// Whether a run is at work in the folder, or was killed there.
    pub fn is_present(folder: &Path) -> bool {
        folder.join(FILE_NAME).exists()
    }

    /// Removes the temporary files of killed runs. With no real lock they could be a live run's, so they stay.
    pub fn remove_leftovers(&self) -> Result<()> {
        let Some(folder) = self.path.parent().filter(|_| self.held.is_some()) else { return Ok(()) };
        let entries = folder.read_dir().map_err(|error| Error::file(folder, error))?.flatten();
        entries
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()))
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
            .try_for_each(|entry| remove(&entry.path()))
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}
