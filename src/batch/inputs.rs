//! Which meshes a run takes, and the name of each one's folder.

use std::fmt::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use super::files::{files_under, is_apple_double};
use crate::input::{is_mesh_name, is_volume_name};
use crate::mesh::shapes;
use crate::{Error, Result};

/// A mesh to draw.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    /// Its folder within the output: its own path, made relative, with `/` between the parts.
    pub name: String,
    /// A file, or the name of a built-in model.
    pub path: PathBuf,
}

impl Input {
    /// The files that are named and the meshes anywhere in the folders that are, each once and in order of name.
    ///
    /// A folder that cannot be read, or is named and holds no mesh, becomes an input that fails alone in the run.
    pub fn gather(paths: impl IntoIterator<Item = PathBuf>) -> Result<Vec<Self>> {
        let mut inputs = Vec::new();
        for path in paths.into_iter().filter(|path| !is_apple_double(path)) {
            let mut files = Vec::new();
            if path.is_dir() {
                let unreadable = |error: walkdir::Error| error.path().unwrap_or(&path).to_owned();
                files.extend(
                    files_under(&path, |file| is_mesh_name(file) || is_volume_name(file))
                        .map(|file| file.unwrap_or_else(unreadable)),
                );
            }
            if files.is_empty() {
                files.push(path);
            }
            inputs.extend(files.into_iter().map(|path| Self { name: name_of(&path), path }));
        }
        inputs.sort();
        inputs.dedup_by(|a, b| a.name == b.name && a.path.canonicalize().ok() == b.path.canonicalize().ok());
        match inputs.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some([first, second]) => Err(Error::Setting(format!(
                "{} and {} would share a folder; name both by absolute paths",
                first.path.display(),
                second.path.display()
            ))),
            _ => Ok(inputs),
        }
    }

    /// Fails on a folder that gave no mesh. One with a model's name may hold that model's drawings, and stands for it.
    pub(super) fn require_no_folder(&self) -> Result<()> {
        if !self.path.is_dir() || self.path.to_str().and_then(shapes::named).is_some() {
            return Ok(());
        }
        Err(match self.path.read_dir() {
            Ok(_) => Error::file(&self.path, "the folder holds no mesh file"),
            Err(error) => Error::file(&self.path, Error::failed("cannot read the folder", error)),
        })
    }
}

/// Fails if there are inputs, and all are folders that gave no mesh.
pub(super) fn require_a_mesh(inputs: &[Input]) -> Result<()> {
    match inputs.iter().any(|input| input.require_no_folder().is_ok()) {
        true => Ok(()),
        false => inputs.first().map_or(Ok(()), Input::require_no_folder),
    }
}

/// The name of a mesh's folder. It depends on no other input, so it is the same from run to run, and it never leads
/// out of the output.
fn name_of(path: &Path) -> String {
    let part = |component| match component {
        Component::Normal(part) => {
            let mut text = String::new();
            for chunk in part.as_encoded_bytes().utf8_chunks() {
                text += chunk.valid();
                chunk.invalid().iter().for_each(|byte| _ = write!(text, "%{byte:02X}"));
            }
            Some(text)
        }
        Component::ParentDir => Some("__".to_owned()),
        _ => None,
    };
    path.components().filter_map(part).collect::<Vec<_>>().join("/")
}

/// One of several equal parts of a run, written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1 to `count`.
    index: usize,
    count: usize,
}

impl Shard {
    /// Its share: every Nth input, starting at the Ith.
    pub fn of(self, inputs: Vec<Input>) -> Vec<Input> {
        inputs.into_iter().skip(self.index - 1).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(Error::Setting("write I/N, with I from 1 to N".into())),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-of-{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside_the_output() {
        assert_eq!(name_of(Path::new("/data/./a/model.obj")), "data/a/model.obj");
        assert_eq!(name_of(Path::new("../../model.obj")), "__/__/model.obj");
    }
}
