//! The flags that name what is drawn, in place of a mesh.

use std::path::{Path, PathBuf};

use clap::Args;
use drypoint::program::IMPLICIT;
use drypoint::settings::{Group, Preparation, Reading};
use drypoint::{Error, Result};

#[derive(Args, Clone)]
#[group(multiple = false)]
pub struct Maps {
    /// A depth map, in place of a mesh: .png, .exr or .npy
    #[arg(long, value_name = "FILE", help_heading = Group::Field.title())]
    depth: Option<PathBuf>,
    /// A height map, in place of a mesh
    #[arg(long, value_name = "FILE", help_heading = Group::Field.title())]
    height: Option<PathBuf>,
}

/// What takes the mesh's place.
pub struct Source {
    pub path: PathBuf,
    reading: Option<Reading>,
}

impl Maps {
    pub fn are_given(&self) -> bool {
        self.depth.is_some() || self.height.is_some()
    }

    /// What these flags and those of `given` name, if anything. A scene has a mesh of its own for normals to go with.
    pub fn source(&self, mesh: Option<&Path>, given: &Preparation, has_scene: bool) -> Result<Option<Source>> {
        let map = |path: &Option<PathBuf>, reading| path.clone().map(|path| Source { path, reading: Some(reading) });
        let mut named = [
            map(&self.depth, given.read_as.filter(|&own| own == Reading::Disparity).unwrap_or(Reading::Depth)),
            map(&self.height, Reading::Height),
            given.implicit.as_ref().map(|_| Source { path: IMPLICIT.into(), reading: None }),
        ]
        .into_iter()
        .flatten();
        let has_mesh = mesh.is_some_and(|mesh| mesh != Path::new(IMPLICIT));
        match (named.next(), named.next()) {
            (None, _) => Ok(map(&given.normals, Reading::Normals).filter(|_| !has_mesh && !has_scene)),
            (Some(source), None) if !has_mesh => Ok(Some(source)),
            _ => Err(Error::Setting("name just one of a mesh, --implicit, --depth and --height".into())),
        }
    }
}

impl Source {
    pub fn apply(self, preparation: &mut Preparation) {
        preparation.read_as = self.reading;
        if self.reading.is_some() {
            preparation.implicit = None;
        }
        if self.reading == Some(Reading::Normals) {
            preparation.normals = None;
        }
    }
}
