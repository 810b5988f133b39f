//! The catalogue's entries, as `models/catalogue.toml` describes them.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::settings::{Setting, Settings};
use crate::{CatalogueError, Error, Result};

/// One model of the catalogue.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Entry {
    pub(crate) name: String,
    /// How closely it matches the papers' mesh.
    pub(super) likeness: Likeness,
    /// Its row in Table I of the hybrid paper.
    pub(crate) table: Option<PaperRow>,
    pub(crate) source: Option<Source>,
    #[serde(default)]
    view: toml::Table,
    #[serde(default)]
    preparation: toml::Table,
}

/// A row of the hybrid paper's Table I.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PaperRow {
    /// The vertices of the paper's mesh.
    pub vertices: usize,
    /// Frames a second for Judd's method and for the hybrid, and the speed-up, with a GeForce 8200M.
    pub laptop: [f64; 3],
    /// The same with a Quadro FX 5600.
    pub workstation: [f64; 3],
}

/// How closely a model matches the mesh that the papers used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Likeness {
    /// The same mesh, judging by its vertex count after the catalogue's preparation.
    Same,
    /// The same object, with fewer vertices.
    Coarser,
    /// A generated object of the same kind.
    StandIn,
    /// The papers do not use it.
    Extra,
}

/// A published file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// Whom to credit, if that is known.
    pub(super) owner: Option<String>,
    pub(super) terms: String,
    /// Its name in the cache's folder.
    pub(super) file: String,
    /// Its address on a host: repository, commit and path.
    pub(super) path: String,
    /// Its SHA-256, in lower-case hexadecimal.
    pub(super) sha256: String,
}

impl Source {
    /// Its owner, or that none is stated.
    pub fn credit(&self) -> &str {
        self.owner.as_deref().unwrap_or("owner not stated")
    }

    /// What the owner allows.
    pub fn terms(&self) -> &str {
        &self.terms
    }
}

impl Entry {
    /// Every model, starting with those of Table I in its order.
    pub fn all() -> &'static [Self] {
        #[derive(Deserialize)]
        struct Catalogue {
            model: Vec<Entry>,
        }
        static ALL: LazyLock<Catalogue> = LazyLock::new(|| {
            toml::from_str(include_str!("../../models/catalogue.toml")).expect("the embedded catalogue is sound")
        });
        &ALL.model
    }

    /// The model with this name.
    pub fn named(name: &str) -> Result<&'static Self> {
        let entry = Self::all().iter().find(|entry| entry.name == name);
        entry.ok_or_else(|| Error::Catalogue(CatalogueError::UnknownModel(name.into())))
    }

    /// One word in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The words that must accompany a model that is not the papers' own mesh.
    pub fn label(&self) -> Option<&'static str> {
        match self.likeness {
            Likeness::Coarser => Some("coarser copy"),
            Likeness::StandIn => Some("generated stand-in"),
            Likeness::Same | Likeness::Extra => None,
        }
    }

    /// Its name, with its label if it has one.
    pub fn title(&self) -> String {
        self.label().map_or(self.name.clone(), |label| format!("{} ({label})", self.name))
    }

    /// Where its file is published. `None` if it is generated.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    /// The number of vertices that Table I of the hybrid paper gives for it.
    pub fn paper_vertices(&self) -> Option<usize> {
        self.table.map(|row| row.vertices)
    }

    /// The default settings, with its up axis and a good camera.
    pub(super) fn view(&self) -> Result<Settings> {
        overridden(Settings::default(), &self.view)
    }

    /// Its view with no automatic repair or smoothing, and only the mesh operations that the catalogue states.
    pub(crate) fn as_in_papers(&self) -> Result<Settings> {
        overridden(self.view()?.with("as-is", "true")?, &self.preparation)
    }
}

/// Applies a table of settings in which a string is written as on the command line.
pub(crate) fn overridden(mut settings: Settings, table: &toml::Table) -> Result<Settings> {
    for (name, value) in table {
        let setting = Setting::named(name)?;
        match value.as_str() {
            Some(text) => setting.set_text(&mut settings, text),
            None => setting.set(&mut settings, Some(value.clone())),
        }?;
    }
    Ok(settings)
}
