//! Finding, writing and removing a run's files.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::WalkDir;

use crate::output::TEMPORARY_PREFIX;
use crate::{Error, Result};

/// The files with one of `extensions` in a folder and the folders in it. Fails if there are none.
pub(super) fn files_under(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.map_err(|error| Error::file(folder, error))?.into_path();
        let extension = path.extension().unwrap_or_default();
        if extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)) && !path.is_dir() {
            files.push(path);
        }
    }
    if files.is_empty() {
        return Err(Error::file(folder, format!("it holds no file that ends in .{}", extensions.join(", ."))));
    }
    Ok(files)
}

/// Removes the temporary files that a run leaves when it is killed.
pub(super) fn sweep(folder: &Path) -> Result<()> {
    let entries = folder.read_dir().map_err(|error| Error::file(folder, error))?.flatten();
    let temporary =
        entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()));
    temporary.map(|entry| entry.path()).try_for_each(remove)
}

/// Writes a value as one line of JSON.
pub(super) fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Removes a file, if it is there.
pub(super) fn remove(path: PathBuf) -> Result<()> {
    match std::fs::remove_file(&path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Error::file(path, format!("cannot remove it: {error}")))
        }
        _ => Ok(()),
    }
}
