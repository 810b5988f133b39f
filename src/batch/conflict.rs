//! What keeps a run from adding to the output folder.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::plan::PROGRAM;
use crate::{Error, Result};

/// The most conflicts that are listed in one error.
const MOST_LISTED: usize = 12;

/// In the order in which they are listed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Conflict {
    /// Another version of the program drew the files.
    Version(String),
    Setting {
        name: String,
        old: String,
        new: String,
    },
    /// A view of this name has another camera.
    View(String),
    /// A mesh's folder holds the drawings of a namesake.
    OtherMesh {
        old: String,
        new: String,
    },
    /// A file that would be replaced has changed since a run wrote it.
    Edited(PathBuf),
    /// No run is known to have written a file that is in the way.
    Foreign(PathBuf),
}

impl fmt::Display for Conflict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Version(old) => write!(out, "the version was {old}, and is now {PROGRAM}"),
            Self::Setting { name, old, new } => write!(out, "{name} was {old}, and is now {new}"),
            Self::View(name) => write!(out, "the view {name} was drawn with another camera"),
            Self::OtherMesh { old, new } => write!(out, "{new} would replace the drawings of another mesh, {old}"),
            Self::Edited(path) => write!(out, "{} was edited after it was written", path.display()),
            Self::Foreign(path) => write!(out, "{} is in the way, and no run is known to have made it", path.display()),
        }
    }
}

/// Fails if there are any.
pub(super) fn refuse(folder: &Path, conflicts: &BTreeSet<Conflict>) -> Result<()> {
    if conflicts.is_empty() {
        return Ok(());
    }
    let mut causes: Vec<_> = conflicts.iter().take(MOST_LISTED).map(Conflict::to_string).collect();
    if conflicts.len() > MOST_LISTED {
        causes.push(format!("and {} more", conflicts.len() - MOST_LISTED));
    }
    Err(Error::Conflict { folder: folder.to_owned(), causes })
}
