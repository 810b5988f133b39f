//! The record in each mesh's folder, which says which files there are a run's and what they were made from.
//!
//! A run lists a file in the record before it writes it, and adds the checksums when the mesh is done. So whenever it
//! is interrupted, a file that the record does not list is someone else's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::checksum::Checksum;
use super::files::{Stored, read_json, write_json};
use super::recipe::Recipe;
use super::source::{Source, Stamp};
use super::views::View;
use crate::output::Pending;
use crate::settings::Framing;
use crate::settings::xf::Xf;
use crate::{Error, Result};

const VERSION: u32 = 2;

pub(super) const FILE_NAME: &str = "record.json";

/// The folder of a mesh, from the output folder. It is the mesh's name, unless a file has that name: the mesh itself
/// does when the output is the working folder.
pub(super) fn folder_name(output: &Path, name: &str) -> String {
    let (usual, beside) = (output.join(name), format!("{name}.drawings"));
    if usual.is_file() || (!usual.exists() && output.join(&beside).is_dir()) { beside } else { name.to_owned() }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    version: u32,
    #[serde(flatten)]
    pub recipe: Recipe,
    pub source: Source,
    /// What repair changed, or null if it did not run.
    pub repairs: Value,
    pub views: Vec<RecordedView>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RecordedView {
    pub name: String,
    pub azimuth: f64,
    pub elevation: f64,
    /// It stands in place of the angles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<Xf>,
    /// So does this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eye: Option<[f64; 3]>,
    /// The settings that vary from view to view.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub varied: BTreeMap<String, String>,
    /// Each under the word for its kind.
    pub files: BTreeMap<String, RecordedFile>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RecordedFile {
    pub name: String,
    pub checksum: Option<Checksum>,
}

/// Version 1 of the format. It has only a fingerprint of its plan, which a manifest holds in full.
#[derive(Deserialize)]
pub(super) struct FirstRecord {
    pub fingerprint: String,
    pub stamp: Option<Stamp>,
    pub files: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum AnyRecord {
    Current(Box<Record>),
    First(FirstRecord),
}

impl Record {
    pub fn new(recipe: Recipe, source: Source) -> Self {
        Self { version: VERSION, recipe, source, repairs: Value::Null, views: Vec::new() }
    }

    pub fn read(folder: &Path) -> Stored<AnyRecord> {
        read_json(&folder.join(FILE_NAME), &[r#"{"version":2,"program":"drypoint "#, r#"{"version":1,"fingerprint":"#])
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        Pending::create(folder.join(FILE_NAME))?.finish(|out| write_json(out, self))
    }

    pub fn files(&self) -> impl Iterator<Item = &RecordedFile> {
        self.views.iter().flat_map(|view| view.files.values())
    }

    /// Forgets the files that are not in the folder, and the views that are left with none.
    pub fn keep_present(&mut self, folder: &Path) {
        for view in &mut self.views {
            view.files.retain(|_, file| file_in(folder, &file.name).is_some_and(|path| path.is_file()));
        }
        self.views.retain(|view| !view.files.is_empty());
    }

    /// Writes it as it stands when a run is done with the mesh.
    pub fn finish(mut self, folder: &Path) -> Result<()> {
        self.keep_present(folder);
        let files = self.views.iter_mut().flat_map(|view| view.files.values_mut());
        for file in files.filter(|file| file.checksum.is_none()) {
            let path = folder.join(&file.name);
            file.checksum = Some(Checksum::of_file(&path).map_err(|error| Error::file(path, error))?);
        }
        self.write(folder)
    }
}

/// The path of a file that a record lists. Only a bare name counts, so an edited record cannot reach out of its folder.
pub(super) fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    (Path::new(name).file_name() == Some(name.as_ref())).then(|| folder.join(name))
}

impl RecordedView {
    /// With these files, each under the word for its kind.
    pub fn new(view: &View, files: BTreeMap<String, String>) -> Self {
        let Framing { azimuth, elevation, camera, eye, .. } = view.framing;
        let files = files.into_iter().map(|(kind, name)| (kind, RecordedFile { name, checksum: None })).collect();
        Self { name: view.name.clone(), azimuth, elevation, camera, eye, varied: view.varied.clone(), files }
    }

    /// The view, with all but its camera from `framing`.
    pub fn view(&self, framing: &Framing) -> View {
        let Self { azimuth, elevation, camera, eye, .. } = *self;
        let framing = Framing { azimuth, elevation, camera, eye, ..framing.clone() };
        View { name: self.name.clone(), framing, varied: self.varied.clone() }
    }

    pub fn has_camera_of(&self, View { framing, .. }: &View) -> bool {
        // Systems round an arcsine differently.
        let near = |a: f64, b: f64| (a - b).abs() < 1e-9;
        (self.camera, self.eye) == (framing.camera, framing.eye)
            && near(self.azimuth, framing.azimuth)
            && near(self.elevation, framing.elevation)
    }
}
