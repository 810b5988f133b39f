//! Finding, reading, writing and removing a run's files.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::condition::{ends, starts_like};
use crate::{Error, Result};

type Found = std::result::Result<PathBuf, walkdir::Error>;

/// The files in a folder and the folders in it whose names are `wanted`, and an error for each folder that cannot be
/// read. A broken link counts as a file; a pipe does not, since reading it would wait for ever.
pub(super) fn files_under(folder: &Path, wanted: fn(&Path) -> bool) -> impl Iterator<Item = Found> {
    let is_taken = move |path: &PathBuf| wanted(path) && !is_apple_double(path) && (path.is_file() || !path.exists());
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.map(|entry| entry.into_path()));
    paths.filter(move |path| path.as_ref().map_or(true, is_taken))
}

/// macOS keeps the attributes of `a.obj` in `._a.obj` in archives and on other systems' disks.
pub(super) fn is_apple_double(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// Whether anything has this path, even a broken link.
pub(super) fn is_occupied(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// What lies where a run keeps one of its JSON files.
pub(super) enum Stored<T> {
    Missing,
    /// What is left of a run's file.
    Cut,
    Whole(T),
    Foreign,
}

/// Reads a file that, as a run writes it, has one of `starts`.
pub(super) fn read_json<T: DeserializeOwned>(path: &Path, starts: &[&str]) -> Stored<T> {
    let read = || {
        let length = path.metadata().ok().filter(|file| file.is_file())?.len();
        let error = match serde_json::from_reader(BufReader::new(File::open(path).ok()?)) {
            Ok(value) => return Some(Stored::Whole(value)),
            Err(error) => error,
        };
        let [head, tail] = ends(path, length).ok()?;
        let lacks_end = error.is_eof() || tail.ends_with(&[0]);
        (lacks_end && starts.iter().any(|start| starts_like(&head, start.as_bytes()))).then_some(Stored::Cut)
    };
    if is_occupied(path) { read().unwrap_or(Stored::Foreign) } else { Stored::Missing }
}

/// Writes a value as one line of JSON.
pub(super) fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Removes a file, if it is there.
pub(super) fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Error::file(path, Error::failed("cannot remove it", error)))
        }
        _ => Ok(()),
    }
}
