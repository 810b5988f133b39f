//! Where the catalogue's files are kept, and how a name leads to one.

use std::path::{Path, PathBuf};

use super::{Entry, Source};
use crate::{Error, Result, Scene};

/// A folder of the catalogue's files. The default is the user's cache.
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    chosen: Option<PathBuf>,
}

impl Shelf {
    /// This folder, in place of the cache.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { chosen: Some(folder.into()) }
    }

    /// The folder, which need not exist.
    pub fn folder(&self) -> Result<PathBuf> {
        let cache = || Some(dirs::cache_dir()?.join("drypoint").join("models"));
        let nowhere = || Error::Setting("this user has no cache folder; name a folder with --models".into());
        self.chosen.clone().or_else(cache).ok_or_else(nowhere)
    }

    /// Where a file belongs.
    pub fn place(&self, source: &Source) -> Result<PathBuf> {
        Ok(self.folder()?.join(&source.file))
    }

    /// What [`crate::Model::open`] takes for a model: its file, or the name of its generator.
    /// If the file is absent, the error says how to get it.
    pub fn find(&self, entry: &Entry) -> Result<PathBuf> {
        let Some(source) = &entry.source else { return Ok(entry.name.clone().into()) };
        let place = self.place(source)?;
        if place.is_file() {
            return Ok(place);
        }
        let fetch = format!("drypoint models fetch {}", entry.name);
        let remedy = match self.chosen {
            Some(_) => format!("`{fetch}` with the same --models downloads it"),
            None => format!("`{fetch}` downloads it, or name a folder that holds it with --models"),
        };
        Err(Error::file(place, format!("the model is absent; {remedy}")))
    }

    /// The same for a mesh as a user names it. Anything but a catalogue name stays as it is.
    pub fn resolve(&self, mesh: &Path) -> Result<PathBuf> {
        Entry::meant_by(mesh).map_or(Ok(mesh.to_owned()), |entry| self.find(entry))
    }

    /// Undoes [`Self::resolve`] for a file in the user's cache, whose path would mean nothing to another user.
    pub fn portable(&self, mesh: &Path) -> PathBuf {
        let is_cached = |source| self.chosen.is_none() && self.place(source).is_ok_and(|place| place == mesh);
        let entry = Entry::all().iter().find(|entry| entry.source.as_ref().is_some_and(is_cached));
        // A file of the same name would be taken for it.
        entry.and_then(|entry| Entry::meant_by(entry.name.as_ref())).map_or(mesh.into(), |entry| (&entry.name).into())
    }
}

impl Entry {
    /// The model that a user's word for a mesh stands for. A file of that name comes first.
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
