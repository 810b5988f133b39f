//! Shorthand for the errors that readers give.

use crate::{Error, MeshError, ReadError};

pub(super) fn refusal(cause: ReadError) -> Error {
    Error::Read { line: None, cause }
}

#[cold]
pub(super) fn cut_off(where_it_ends: impl Into<String>) -> Error {
    refusal(ReadError::CutOff(where_it_ends.into()))
}

#[cold]
pub(super) fn malformed(how: impl Into<String>) -> Error {
    refusal(ReadError::Malformed(how.into()))
}

pub(super) fn unsupported(cause_and_remedy: &str) -> Error {
    refusal(ReadError::Unsupported(cause_and_remedy.into()))
}

pub(super) fn undecodable(part: &'static str, source: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    refusal(ReadError::Undecodable { part, source: source.into() })
}

pub(super) fn wrong_count(vertices: u64, faces: u64, but: impl std::fmt::Display) -> Error {
    refusal(ReadError::WrongCount(format!("it lists {vertices} vertices and {faces} faces, but {but}")))
}

pub(super) fn zeroed() -> Error {
    refusal(ReadError::Zeroed)
}

#[cold]
pub(super) fn out_of_range(index: impl std::fmt::Display, vertices: usize) -> Error {
    malformed(format!("vertex index {index} is out of range, since there are {vertices} vertices"))
}

/// Gives a reader's error the line on which it arose.
pub(super) fn at_line(number: usize, error: Error) -> Error {
    match error {
        Error::Read { cause, .. } => Error::Read { line: Some(number), cause },
        other => other,
    }
}

/// For a file that ends in zeros: they are the true cause of any error that lost data can explain.
pub(super) fn blame_zeros(error: Error) -> Error {
    use ReadError::{CutOff, Malformed, Undecodable, WrongCount};
    match error {
        Error::Read { cause: CutOff(_) | Malformed(_) | Undecodable { .. } | WrongCount(_), .. }
        | Error::Mesh(MeshError::NoExtent) => zeroed(),
        other => other,
    }
}
