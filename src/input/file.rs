//! Paths and files. The readers of meshes see only bytes.

use std::path::{Path, PathBuf};

use super::refusal::refusal;
use crate::{Error, ReadError, Result, memory};

/// The extension in lower case, less any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let last = |path: &Path| path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    if last(path) == "gz" { last(&path.with_extension("")) } else { last(path) }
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
