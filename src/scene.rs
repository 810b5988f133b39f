//! Scene files: a mesh, its settings and the viewer's panes, as versioned TOML.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::output::Pending;
use crate::settings::{Drawing, Kind, Preparation, Setting, Settings};
use crate::{Error, Result};

/// The version of the format that this program writes and reads.
const VERSION: u32 = 1;

/// All that is needed to repeat a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// A mesh file, or the name of a model.
    pub mesh: PathBuf,
    /// Its settings.
    pub settings: Settings,
    /// The viewer's other panes, if it is comparing. Only the viewer draws them.
    pub comparison: Option<Panes>,
}

/// Two or four drawings of one model from one camera. `D` is what describes a drawing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Panes<D = Drawing> {
    /// How they share the window.
    pub layout: Layout,
    /// How far the wipe stands right of the middle, from −0.5 to 0.5 of the picture's width.
    pub wipe: f64,
    /// The place, from 0, of the pane that the scene's own settings describe.
    pub selected: usize,
    /// The other one or three, in order.
    pub others: Vec<D>,
}

/// How panes share the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    /// Side by side.
    #[default]
    Panes,
    /// One picture, with a pane on either side of a divider.
    Wipe,
    /// One picture, coloured where the ink of two panes differs.
    Difference,
}

impl<D> Panes<D> {
    fn with_others<E>(&self, others: Vec<E>) -> Panes<E> {
        Panes { layout: self.layout, wipe: self.wipe, selected: self.selected, others }
    }
}

/// A scene as it is stored. The keys of `settings` are the flags' names.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    mesh: PathBuf,
    #[serde(default)]
    settings: toml::Table,
    comparison: Option<Panes<toml::Table>>,
}

impl Scene {
    /// A mesh with the default settings.
    pub fn new(mesh: impl Into<PathBuf>) -> Self {
        Self { mesh: mesh.into(), settings: Settings::default(), comparison: None }
    }

    /// The drawing of each pane, in order; just one if there is no comparison.
    #[doc(hidden)]
    pub fn drawings(&self) -> Vec<Drawing> {
        let mut drawings = self.comparison.as_ref().map_or(Vec::new(), |panes| panes.others.clone());
        drawings.insert(self.selected().min(drawings.len()), self.settings.drawing.clone());
        drawings
    }

    /// The place of the scene's own drawing among [`Self::drawings`].
    #[doc(hidden)]
    pub fn selected(&self) -> usize {
        self.comparison.as_ref().map_or(0, |panes| panes.selected)
    }

    /// Whether the path's extension is a scene's.
    #[doc(hidden)]
    pub fn is_scene_file(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Reads a scene file. A relative mesh path starts from the scene's folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes =
            std::fs::read(path).map_err(|error| Error::file(path, Error::failed("cannot read the scene", error)))?;
        let mut scene = Self::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| Error::file(path, cause))?;
        let beside = path.with_file_name("").join(&scene.mesh);
        if beside.is_file() || scene.mesh.extension().is_some() {
            scene.mesh = beside;
        }
        files(&mut scene.settings).for_each(|file| *file = path.with_file_name("").join(&file));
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
        let comparison = stored.comparison.as_ref().map(read_panes).transpose()?;
        Ok(Self { mesh: stored.mesh, settings: read_settings(&stored.settings)?, comparison })
    }

    /// Writes a scene file, whole or not at all. A mesh in or below its folder is stored by its relative path.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let is_name = self.mesh.extension().is_none() && !self.mesh.is_file();
        // Only folders are resolved: a mesh that is a link keeps its own name, whose extension gives its format.
        let folder_of = |file: &Path| Path::new(".").join(file).with_file_name("").canonicalize();
        let portable = |file: &Path| match (folder_of(file), file.file_name(), folder_of(path)) {
            (Ok(folder), Some(name), Ok(base)) => folder.strip_prefix(base).unwrap_or(&folder).join(name),
            _ => file.to_owned(),
        };
        let (mesh, mut settings) =
            (if is_name { self.mesh.clone() } else { portable(&self.mesh) }, self.settings.clone());
        files(&mut settings).for_each(|file| *file = portable(file));
        let pane = |drawing: &Drawing| table(&Settings { drawing: drawing.clone(), ..Settings::default() });
        let comparison =
            self.comparison.as_ref().map(|panes| panes.with_others(panes.others.iter().map(pane).collect()));
        let stored = Stored { version: VERSION, mesh, settings: table(&settings), comparison };
        let text = toml::to_string(&stored).map_err(|error| Error::file(path, error))?;
        Pending::create(path)?.finish(|out| out.write_all(text.as_bytes()))
    }
}

/// The files that go with a map.
fn files(settings: &mut Settings) -> impl Iterator<Item = &mut PathBuf> {
    let Preparation { normals, mask, intrinsics, .. } = &mut settings.preparation;
    [normals, mask, intrinsics].into_iter().flatten()
}

fn table(settings: &Settings) -> toml::Table {
    settings.changed().map(|(setting, value)| (setting.name.clone(), value)).collect()
}

fn read_settings(table: &toml::Table) -> Result<Settings> {
    let mut settings = Settings::default();
    for (name, value) in table {
        let setting = Setting::named(name)?;
        // A value may also be written as its flag takes it. A camera's flag takes a file, which a scene does not.
        setting.set(&mut settings, Some(value.clone())).or_else(|error| match setting.kind {
            Kind::Matrix | Kind::Text | Kind::File => Err(error),
            kind => setting.set_text(&mut settings, &kind.text(value)),
        })?;
    }
    Ok(settings)
}

fn read_panes(stored: &Panes<toml::Table>) -> Result<Panes> {
    let refusal = |cause: String| Error::Setting(format!("[comparison]: {cause}"));
    let others = stored.others.len();
    if others != 1 && others != 3 {
        return Err(refusal(format!("it lists {others} other panes; list one or three")));
    } else if stored.selected > others {
        return Err(refusal(format!("selected is {}; choose a pane from 0 to {others}", stored.selected)));
    } else if !(-0.5..=0.5).contains(&stored.wipe) {
        return Err(refusal(format!("wipe is {}; choose a number from -0.5 to 0.5", stored.wipe)));
    }
    let pane = |table| {
        let mut rest = read_settings(table)?;
        let drawing = std::mem::take(&mut rest.drawing);
        let shared = rest.changed().next().map(|(setting, _)| &setting.name);
        shared.map_or(Ok(drawing), |name| Err(refusal(format!("all panes share '{name}'; move it to [settings]"))))
    };
    Ok(stored.with_others(stored.others.iter().map(pane).collect::<Result<_>>()?))
}
