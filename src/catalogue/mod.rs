//! The models that have names: the papers' meshes, which are other people's and must be fetched, and generated
//! stand-ins for those that cannot be had. The data is `models/catalogue.toml`.

mod fetch;
mod shelf;

use std::sync::LazyLock;

use serde::Deserialize;

use crate::settings::{Setting, Settings};
use crate::{Error, Result};
pub use fetch::Host;
pub use shelf::Shelf;

/// One model of the catalogue.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Entry {
    /// One word in lower case.
    pub name: String,
    /// How it stands to the papers' mesh.
    pub likeness: Likeness,
    /// Its row in Table I of the hybrid paper.
    pub table: Option<PaperRow>,
    /// Where its file is published. `None` if it is generated.
    pub source: Option<Source>,
    #[serde(default)]
    view: toml::Table,
    #[serde(default)]
    preparation: toml::Table,
}

/// A row of the hybrid paper's Table I.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaperRow {
    /// The vertices of the paper's mesh.
    pub vertices: usize,
    /// Frames a second for Judd's method and for the hybrid, and the speed-up, with a GeForce 8200M.
    pub laptop: [f64; 3],
    /// The same with a Quadro FX 5600.
    pub workstation: [f64; 3],
}

/// How a model stands to the mesh that the papers used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Likeness {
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
    pub owner: Option<String>,
    /// What the owner allows.
    pub terms: String,
    /// Its name on a [`Shelf`].
    pub file: String,
    /// Its address below a [`Host`]'s: repository, commit and path.
    pub path: String,
    /// Its SHA-256, in lower-case hexadecimal.
    pub sha256: String,
}

impl Source {
    /// Its owner, or that none is stated.
    pub fn credit(&self) -> &str {
        self.owner.as_deref().unwrap_or("owner not stated")
    }
}

impl Likeness {
    /// The words that must accompany a model that is not the papers' own.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Self::Coarser => Some("coarser copy"),
            Self::StandIn => Some("generated stand-in"),
            Self::Same | Self::Extra => None,
        }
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
        Self::all().iter().find(|entry| entry.name == name).ok_or_else(|| {
            Error::Setting(format!("the catalogue has no model named '{name}'; `drypoint models` lists them"))
        })
    }

    /// Its name, labelled if it is not the papers' own mesh.
    pub fn title(&self) -> String {
        self.likeness.label().map_or(self.name.clone(), |label| format!("{} ({label})", self.name))
    }

    /// The default settings, with its up axis and a good camera.
    pub fn view(&self) -> Result<Settings> {
        overridden(Settings::default(), &self.view)
    }

    /// Its view under `--as-is`, with only the mesh operations that the catalogue states.
    pub fn as_in_papers(&self) -> Result<Settings> {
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
