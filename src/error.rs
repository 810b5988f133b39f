//! The one error type. Each message names its cause and, where there is one, the remedy.

use std::path::{Path, PathBuf};

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read, understood or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, as the caller named it.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A mesh cannot be drawn, or would grow past a limit.
    #[error("{0}")]
    Mesh(String),
    /// A setting is unknown, out of range, or at odds with another.
    #[error("{0}")]
    Setting(String),
    /// OpenGL 3.3 is missing, or the driver failed.
    #[error("{0}")]
    Graphics(String),
}

impl Error {
    /// Blames `cause` on the file at `path`.
    pub fn file(path: impl AsRef<Path>, cause: impl ToString) -> Self {
        Self::File { path: path.as_ref().to_owned(), cause: cause.to_string() }
    }
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
