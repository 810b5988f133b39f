//! What a run draws of each mesh, and what the files are called.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::format::Format;
use super::variation::Variation;
use super::views::{View, Views};
use crate::camera::Size;
use crate::picture::Picture;
use crate::settings::Settings;
use crate::{Error, Result};

/// A file that can be written for each view, beside its drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// See [`Maps::parts`](super::Maps::parts).
    Parts,
}

impl Extra {
    /// Every one.
    pub const ALL: [Self; 6] = [Self::Depth, Self::Normals, Self::Mask, Self::Strength, Self::Camera, Self::Parts];

    /// Its word in flags, file names and the manifest.
    pub fn name(self) -> &'static str {
        ["depth", "normals", "mask", "strength", "camera", "parts"][self as usize]
    }

    fn extension(self) -> &'static str {
        ["npy", "png", "png", "npy", "json", "npy"][self as usize]
    }
}

/// The manifest's word for a view's drawing.
pub(super) const DRAWING: &str = "drawing";

/// The program and its version, as records and manifests name it. Versions may draw one plan differently.
pub(super) const PROGRAM: &str = concat!("drypoint ", env!("CARGO_PKG_VERSION"));

/// The threads that draw, encode and write. Each holds one view, so large pictures get fewer.
pub(super) fn writers([width, height]: Size) -> usize {
    let fitting = (1 << 28) / (width as usize * height as usize).max(1);
    rayon::current_num_threads().clamp(2, 8).min(fitting.max(1))
}

/// All that decides a mesh's files, but for the mesh.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plan {
    /// How each view is drawn.
    #[serde(serialize_with = "as_flags")]
    pub settings: Settings,
    /// From where.
    pub views: Vec<Views>,
    /// The seed of random views, and of what varies.
    pub seed: u64,
    /// The settings that differ from view to view.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vary: Vec<Variation>,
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
        Self {
            settings,
            views: vec![Views::Single],
            seed: 0,
            vary: Vec::new(),
            format: Format::Png,
            extras: BTreeSet::new(),
        }
    }

    /// Fails on what would fail for every mesh.
    pub(super) fn checked(&self) -> Result<Self> {
        let mut names = HashSet::new();
        let mut files = self.views_of("").into_iter().flat_map(|view| self.files_of(&view.name).into_values());
        if let Some(file) = files.find(|file| !names.insert(file.clone())) {
            return Err(Error::Setting(format!("two views would both be written to {file}; leave one out")));
        }
        if self.settings.framing.file_camera.is_some()
            && self.views.iter().any(|views| !matches!(views, Views::Single | Views::Cameras(_)))
        {
            return Err(Error::setting(
                "file-camera",
                "it gives one view, and others are asked for; leave out one or the other",
            ));
        }
        let has_maps = self.extras.iter().any(|&extra| extra != Extra::Camera);
        let on_paper = matches!(self.format, Format::Svg(options) | Format::Pdf(options) if options.paper.is_some() || self.settings.printing.margin.is_some());
        if has_maps && on_paper {
            return Err(Error::Setting("a paper size would move the drawing off its maps; leave it out".into()));
        }
        // Each writer holds a drawing or, for maps, the triangle at each pixel and one map.
        let held = usize::from(self.format == Format::Png).max(2 * usize::from(has_maps));
        Picture::require_memory(self.settings.framing.size, held * writers(self.settings.framing.size))?;
        let settings = self.format.adapt(self.settings.clone())?;
        for (index, variation) in self.vary.iter().enumerate() {
            if self.vary[..index].iter().any(|earlier| earlier.name() == variation.name()) {
                return Err(Error::setting(variation.name(), "it is varied twice; give it one range or list"));
            }
            for value in variation.extremes() {
                let varied = self.format.adapt(settings.clone().with(variation.name(), &value)?)?;
                varied.drawing.method_and_families(varied.preparation.as_is)?;
            }
        }
        Ok(Self { settings, ..self.clone() })
    }

    /// The number of views in each ring.
    pub(super) fn rings(&self) -> impl Iterator<Item = u32> {
        self.views.iter().filter_map(|views| if let Views::Ring(count) = views { Some(*count) } else { None })
    }

    pub(super) fn has_random_views(&self) -> bool {
        self.views.iter().any(|views| matches!(views, Views::Random(_)))
    }

    /// Adds those of `more` that it lacks. A camera takes the place of its namesake.
    pub(super) fn add_views(&mut self, more: &Views) {
        for views in &mut self.views {
            match (views, more) {
                (views, more) if views == more => return,
                (Views::Random(count), Views::Random(more)) => return *count = (*count).max(*more),
                (Views::Cameras(cameras), Views::Cameras(more)) => {
                    let names: HashSet<_> = more.iter().map(|(name, _)| name).collect();
                    cameras.retain(|(name, _)| !names.contains(name));
                }
                _ => {}
            }
        }
        self.views.retain(|views| *views != Views::Cameras(Vec::new()));
        self.views.push(more.clone());
    }

    pub(super) fn views_of(&self, mesh: &str) -> Vec<View> {
        self.views_in(self, mesh)
    }

    /// Its views, with the names that they have in a set whose plan is `whole`.
    pub(super) fn views_in(&self, whole: &Self, mesh: &str) -> Vec<View> {
        let (framing, first_ring) = (&self.settings.framing, whole.rings().next());
        let mut views: Vec<_> =
            self.views.iter().flat_map(|views| views.of_mesh(mesh, self.seed, framing, first_ring)).collect();
        for variation in &self.vary {
            views.iter_mut().for_each(|view| variation.choose(self.seed, mesh, view));
        }
        views
    }

    /// All the settings of one of its views.
    pub(super) fn settings_of(&self, view: &View) -> Result<Settings> {
        let settings = Settings { framing: view.framing.clone(), ..self.settings.clone() };
        view.varied.iter().try_fold(settings, |settings, (name, value)| settings.with(name, value))
    }

    /// The names of a view's files, each under the word for its kind.
    pub(super) fn files_of(&self, view: &str) -> BTreeMap<String, String> {
        let extra = |extra: &Extra| (extra.name().into(), format!("{view}.{}.{}", extra.name(), extra.extension()));
        let drawing = (DRAWING.into(), format!("{view}.{}", self.format.extension()));
        self.extras.iter().map(extra).chain([drawing]).collect()
    }
}
