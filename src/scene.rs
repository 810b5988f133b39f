//! Scene files: a mesh and its settings, as versioned TOML.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::mesh::shapes;
use crate::output::Pending;
use crate::settings::{Setting, Settings};
use crate::{Error, Result};

/// The version of the format that this program writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// All that is needed to repeat a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// A mesh file, or the name of a model.
    pub mesh: PathBuf,
    /// Its settings.
    pub settings: Settings,
}

/// A scene as it is stored. The keys of `settings` are the flags' names.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    mesh: PathBuf,
    #[serde(default)]
    settings: toml::Table,
}

impl Scene {
    /// A mesh with the default settings.
    pub fn new(mesh: impl Into<PathBuf>) -> Self {
        Self { mesh: mesh.into(), settings: Settings::default() }
    }

    /// Whether the path's extension is a scene's.
    pub fn is_scene_file(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Reads a scene file. A relative mesh path starts from the scene's folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes =
            std::fs::read(path).map_err(|error| Error::file(path, format!("cannot read the scene: {error}")))?;
        let mut scene = Self::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| Error::file(path, cause))?;
        let beside = path.with_file_name("").join(&scene.mesh);
        if beside.is_file() || scene.mesh.extension().is_some() {
            scene.mesh = beside;
        }
        Ok(scene)
    }

    /// From the text of a scene file.
    pub fn parse(text: &str) -> Result<Self> {
        let bad = |error: toml::de::Error| Error::Setting(error.to_string().trim_end().to_owned());
        let version = text.parse::<toml::Table>().map_err(bad)?.get("version").and_then(toml::Value::as_integer);
        if version != Some(VERSION.into()) {
            return Err(Error::Setting(match version {
                Some(other) => {
                    format!("the scene has version {other} and this program reads {VERSION}; upgrade drypoint")
                }
                None => format!("it is not a scene, which opens with `version = {VERSION}`"),
            }));
        }
        let stored: Stored = toml::from_str(text).map_err(bad)?;
        let mut scene = Self::new(stored.mesh);
        for (name, value) in stored.settings {
            Setting::named(&name)?.set(&mut scene.settings, Some(value))?;
        }
        Ok(scene)
    }

    /// Writes a scene file, whole or not at all. A mesh in or below its folder is stored by its relative path.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let is_name = self.mesh.to_str().and_then(shapes::named).is_some() && !self.mesh.is_file();
        let mesh = match (self.mesh.canonicalize(), Path::new(".").join(path).with_file_name("").canonicalize()) {
            (Ok(mesh), Ok(folder)) if !is_name => mesh.strip_prefix(folder).unwrap_or(&mesh).to_owned(),
            _ => self.mesh.clone(),
        };
        let settings = self.settings.changed().map(|(setting, value)| (setting.name.clone(), value)).collect();
        let text =
            toml::to_string(&Stored { version: VERSION, mesh, settings }).map_err(|error| Error::file(path, error))?;
        Pending::create(path)?.finish(|out| out.write_all(text.as_bytes()))
    }
}
