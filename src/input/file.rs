//! Paths and files. The readers themselves see only bytes.

use std::fs::File;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::{EXTENSIONS, gltf};

/// Whether a file's name ends in one of [`EXTENSIONS`], in any case, with or without `.gz` after it.
pub fn is_mesh_name(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

/// The separate buffer files that a glTF or GLB names, whether or not they exist. No geometry is read.
///
/// There are none for other formats, or for a file that cannot be understood.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    let is_gltf = matches!(extension(path).as_str(), "gltf" | "glb") && path.is_file();
    let names = is_gltf.then(|| File::open(path).ok()).flatten().and_then(|file| match ends_in_gz(path) {
        true => gltf::buffer_names(MultiGzDecoder::new(file)),
        false => gltf::buffer_names(file),
    });
    names.iter().flatten().map(|name| path.with_file_name(name)).collect()
}

fn ends_in_gz(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The extension in lower case, less any `.gz`.
fn extension(path: &Path) -> String {
    let name = if ends_in_gz(path) { path.with_extension("") } else { path.to_owned() };
    name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
