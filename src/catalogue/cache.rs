//! Where the catalogue's files are kept, and how a model's name is resolved to one.

use std::path::{Path, PathBuf};

use super::entry::{Entry, Source};
use crate::{CatalogueError, Error, Result, Scene};

/// A folder of the catalogue's files. The default is the user's cache.
#[derive(Clone, Debug, Default)]
pub struct ModelCache {
    chosen: Option<PathBuf>,
}

impl ModelCache {
    /// This folder, in place of the user's cache.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { chosen: Some(folder.into()) }
    }

    /// The folder, which need not exist.
    pub fn folder(&self) -> Result<PathBuf> {
        let cache = || Some(dirs::cache_dir()?.join("drypoint").join("models"));
        self.chosen.clone().or_else(cache).ok_or(Error::Catalogue(CatalogueError::NoCacheFolder))
    }

    /// Where a file belongs.
    pub fn path_of(&self, source: &Source) -> Result<PathBuf> {
        Ok(self.folder()?.join(&source.file))
    }

    /// What [`crate::Model::open`] takes for a model: its file, or the name of its generator.
    pub fn find(&self, entry: &Entry) -> Result<PathBuf> {
        let Some(source) = &entry.source else { return Ok(entry.name.clone().into()) };
        let path = self.path_of(source)?;
        if path.is_file() {
            return Ok(path);
        }
        Err(Error::Catalogue(CatalogueError::Absent {
            name: entry.name.clone(),
            path,
            in_chosen_folder: self.chosen.is_some(),
        }))
    }

    /// The same for a mesh as a user names it. Anything but a catalogue name stays as it is.
    pub fn resolve(&self, mesh: &Path) -> Result<PathBuf> {
        Entry::meant_by(mesh).map_or(Ok(mesh.to_owned()), |entry| self.find(entry))
    }

    /// Undoes [`Self::resolve`] for a file in the user's cache, whose path would mean nothing to another user.
    pub fn portable(&self, mesh: &Path) -> PathBuf {
        let is_cached = |source| self.chosen.is_none() && self.path_of(source).is_ok_and(|path| path == mesh);
        let entry = Entry::all().iter().find(|entry| entry.source.as_ref().is_some_and(is_cached));
        // The path stays if a file in the working folder has the model's name, since the name would resolve to that.
        entry.and_then(|entry| Entry::meant_by(entry.name.as_ref())).map_or(mesh.into(), |entry| (&entry.name).into())
    }
}

impl Entry {
    /// The model that a mesh argument names, unless a file has that name.
    fn meant_by(mesh: &Path) -> Option<&'static Self> {
        Self::named(mesh.to_str()?).ok().filter(|_| !mesh.is_file())
    }
}

impl Scene {
    /// A mesh with the default settings or, for a catalogue name, with that model's up axis and camera.
    pub fn with_good_view(mesh: &Path) -> Result<Self> {
        let view = Entry::meant_by(mesh).map(Entry::view).transpose()?;
        Ok(Self { settings: view.unwrap_or_default(), ..Self::new(mesh) })
    }
}
