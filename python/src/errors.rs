//! The core's errors as Python's built-in exceptions.

use std::io;

use drypoint::{Error, ReadError, ViewError};
use pyo3::PyErr;
use pyo3::exceptions::{PyFileNotFoundError, PyMemoryError, PyOSError, PyRuntimeError, PyValueError};

pub fn exception(error: Error) -> PyErr {
    exception_after("", error)
}

/// The same, with `context` before its message.
pub fn exception_after(context: &str, error: Error) -> PyErr {
    let message = match &error {
        Error::BadValue { name, cause } => format!("{context}{}: {cause}", name.replace('-', "_")),
        Error::View(ViewError::FacesAway) => format!("{context}{error}; make the model with two_sided=True"),
        _ => format!("{context}{error}"),
    };
    match error.without_file() {
        Error::Read { cause: ReadError::Io(cause), .. } => io::Error::new(cause.kind(), message).into(),
        Error::Read { cause: ReadError::NotAFile, .. } => PyOSError::new_err(message),
        Error::File { path, .. } if !path.exists() => PyFileNotFoundError::new_err(message),
        Error::Memory { .. } => PyMemoryError::new_err(message),
        Error::Failed { source, .. } => match source.downcast_ref::<io::Error>() {
            Some(cause) => io::Error::new(cause.kind(), message).into(),
            None => PyRuntimeError::new_err(message),
        },
        _ => PyValueError::new_err(message),
    }
}

/// The same for a job whose only file is one that it writes.
pub fn write_exception(error: Error) -> PyErr {
    match &error {
        Error::File { path, .. } if path.with_file_name(".").is_dir() => PyOSError::new_err(error.to_string()),
        _ => exception(error),
    }
}
