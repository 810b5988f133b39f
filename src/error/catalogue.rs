//! The ways in which a named model cannot be had.

use std::path::PathBuf;

/// Why a model of the catalogue could not be found or fetched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CatalogueError {
    /// No model has this name.
    #[error("the catalogue has no model named '{0}'")]
    UnknownModel(String),
    /// The system gives this user no cache folder.
    #[error("this user has no cache folder")]
    NoCacheFolder,
    /// A model's file has not been fetched.
    #[error("{}: the model is absent", path.display())]
    Absent {
        /// The model's name.
        name: String,
        /// Where its file belongs.
        path: PathBuf,
        /// Whether the caller chose the folder, in place of the user's cache.
        in_chosen_folder: bool,
    },
    /// Another file lies where a model's belongs.
    #[error("{}: it is not the catalogue's file; move it away to fetch that one", .0.display())]
    Occupied(PathBuf),
    /// A file in the cache cannot be read.
    #[error("{}: {source}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// This environment variable names a proxy that cannot be used. Its value may hold a password, so it is left out.
    #[error("{0} is not the address of an HTTP or SOCKS proxy, such as socks5h://localhost:1080; correct or unset it")]
    Proxy(&'static str),
    /// The server, the proxy or the connection failed.
    #[error("{address}: cannot download it: {source}")]
    Download {
        /// The file's URL.
        address: String,
        /// The HTTP client's reason.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// The server sent another file than the catalogue's.
    #[error("{address}: its SHA-256 is {found}, not {expected}; it was not kept")]
    WrongHash {
        /// The file's URL.
        address: String,
        /// The hash of what arrived.
        found: String,
        /// The catalogue's hash.
        expected: String,
    },
}
