//! Files that are written whole or not at all, and what their writers share.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// How the name of a file starts until it is whole.
pub(crate) const TEMPORARY_PREFIX: &str = ".drypoint-";

/// A file that is known to be writable, but is not yet written. Dropping it leaves the path as it was.
pub struct Pending {
    path: PathBuf,
    is_standard_output: bool,
}

impl Pending {
    /// Fails now, before any long work, if the file could not be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let pending = Self { path: path.as_ref().to_owned(), is_standard_output: false };
        match std::fs::metadata(&pending.path) {
            Ok(existing) if !existing.is_file() => Err(pending.blame("it is not a plain file")),
            Ok(existing) if existing.permissions().readonly() => Err(pending.blame("it is read-only")),
            _ => pending.temporary().map(drop).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => pending.blame("there is no such folder"),
                kind => pending.blame(kind),
            }),
        }?;
        Ok(pending)
    }

    /// Standard output, which gets nothing until the contents are whole.
    #[doc(hidden)]
    pub fn standard_output() -> Self {
        Self { path: "standard output".into(), is_standard_output: true }
    }

    /// Writes the contents beside the file, then puts them in its place.
    pub fn finish(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if self.is_standard_output {
            let (mut bytes, mut out) = (Vec::new(), io::stdout());
            return match write(&mut bytes).and_then(|()| out.write_all(&bytes)).and_then(|()| out.flush()) {
                // A reader that has stopped listening is no failure.
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::file(self.path, error)),
                _ => Ok(()),
            };
        }
        let replace = || {
            let mut out = BufWriter::new(self.temporary()?);
            write(&mut out)?;
            let mut written = out.into_inner()?.into_temp_path();
            // Unlike tempfile's `persist`, this takes paths of over 260 characters on Windows.
            std::fs::rename(&written, self.target())?;
            written.disable_cleanup(true);
            Ok(())
        };
        replace().map_err(|error: io::Error| self.blame(error))
    }

    /// The file that the path leads to, so that a link stays a link.
    fn target(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| Path::new(".").join(&self.path))
    }

    fn temporary(&self) -> io::Result<tempfile::NamedTempFile> {
        let target = self.target();
        let mut builder = tempfile::Builder::new();
        let file = builder
            .prefix(TEMPORARY_PREFIX)
            .make_in(target.parent().unwrap_or(&target), |path| std::fs::File::create_new(path))?;
        if let Ok(existing) = target.metadata() {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(file)
    }

    fn blame(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(
            &self.path,
            format!("cannot write it: {cause}; choose a file in a folder that exists and is writable"),
        )
    }
}

/// Makes a folder and those above it.
#[doc(hidden)]
pub fn make_folder(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| Error::file(folder, Error::failed("cannot make the folder", error)))
}

/// Puts `guard` before text that a spreadsheet would run as a formula.
pub(crate) fn inert(text: &str, guard: &str) -> String {
    let runs = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r', '\n']);
    format!("{}{text}", if runs { guard } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_over_260_characters_is_written_and_replaced() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join(["folder".repeat(10).as_str(); 5].join("/"));
        make_folder(&folder).unwrap();
        for text in ["first", "second"] {
            Pending::create(folder.join("file")).unwrap().finish(|out| out.write_all(text.as_bytes())).unwrap();
            assert_eq!(std::fs::read_to_string(folder.join("file")).unwrap(), text);
        }
        assert_eq!(folder.read_dir().unwrap().count(), 1);
    }
}
