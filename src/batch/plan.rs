//! What a run draws of each mesh, and what the files are called.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::format::Format;
use super::views::{View, Views};
use crate::settings::Settings;
use crate::{Error, Result};

/// A file that can be written for each view, beside its drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Extra {
    /// See [`Maps::depth`](super::Maps::depth).
    Depth,
    /// See [`Maps::normals`](super::Maps::normals).
    Normals,
    /// See [`Maps::mask`](super::Maps::mask).
    Mask,
    /// See [`Maps::strength`](super::Maps::strength).
    Strength,
    /// See [`Calibration`](super::Calibration).
    Camera,
}

impl Extra {
    /// Every one.
    pub const ALL: [Self; 5] = [Self::Depth, Self::Normals, Self::Mask, Self::Strength, Self::Camera];

    /// Its word in flags, file names and the manifest.
    pub fn name(self) -> &'static str {
        ["depth", "normals", "mask", "strength", "camera"][self as usize]
    }

    fn extension(self) -> &'static str {
        ["npy", "png", "png", "npy", "json"][self as usize]
    }
}

/// The manifest's word for a view's drawing.
pub(super) const DRAWING: &str = "drawing";

/// All that decides a mesh's files, but for the mesh.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plan {
    /// How each view is drawn.
    #[serde(serialize_with = "as_flags")]
    pub settings: Settings,
    /// From where.
    pub views: Vec<Views>,
    /// The seed of random views.
    pub seed: u64,
    /// The drawings' format.
    pub format: Format,
    /// What is written beside each.
    pub extras: BTreeSet<Extra>,
}

fn as_flags<S: serde::Serializer>(settings: &Settings, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    settings.flags().serialize(serializer)
}

impl Plan {
    /// One PNG of each mesh.
    pub fn new(settings: Settings) -> Self {
        Self { settings, views: vec![Views::Single], seed: 0, format: Format::Png, extras: BTreeSet::new() }
    }

    /// Fails on what would fail for every mesh.
    pub(super) fn checked(&self) -> Result<Self> {
        let mut names = HashSet::new();
        let mut files = self.views_of("").into_iter().flat_map(|view| self.files_of(&view).into_values());
        if let Some(file) = files.find(|file| !names.insert(file.clone())) {
            return Err(Error::Setting(format!("--views: two views would both be written to {file}; leave one out")));
        }
        let has_maps = self.extras.iter().any(|&extra| extra != Extra::Camera);
        let on_paper = matches!(self.format, Format::Svg(options) | Format::Pdf(options) if options.paper.is_some());
        if has_maps && on_paper {
            return Err(Error::Setting("--paper would move the drawing off its maps; leave it out".into()));
        }
        Ok(Self { settings: self.format.adapt(self.settings.clone())?, ..self.clone() })
    }

    /// Differs between plans, and between versions of the program, which may draw one plan differently.
    pub(super) fn fingerprint(&self) -> String {
        let description = serde_json::json!([env!("CARGO_PKG_VERSION"), self]).to_string();
        Sha256::digest(description)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub(super) fn views_of(&self, mesh: &str) -> Vec<View> {
        self.views.iter().flat_map(|views| views.of_mesh(mesh, self.seed, &self.settings.framing)).collect()
    }

    /// The names of a view's files, each under the word for its kind.
    pub(super) fn files_of(&self, view: &View) -> BTreeMap<String, String> {
        let extra =
            |extra: &Extra| (extra.name().into(), format!("{}.{}.{}", view.name, extra.name(), extra.extension()));
        let drawing = (DRAWING.into(), format!("{}.{}", view.name, self.format.extension()));
        self.extras.iter().map(extra).chain([drawing]).collect()
    }
}
