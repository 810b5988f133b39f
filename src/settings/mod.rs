//! Every setting, described once. Flags, scene files and the viewer's panel are all made from [`Setting::all`].

mod choices;
mod kind;
mod needs;
mod paint;
pub(crate) mod paper;
pub(crate) mod planes;
mod printing;
mod sections;
pub mod xf;

use std::sync::LazyLock;

pub use choices::*;
pub use kind::Kind;
pub use needs::{Need, Output};
pub use paint::{Paint, Rgb};
pub use sections::{Drawing, Framing, Preparation, Printing};
pub use toml::Value;

use crate::{Error, Result};

/// All that decides a picture, but for the mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// What is done to the mesh.
    pub preparation: Preparation,
    /// The camera and the picture's size.
    pub framing: Framing,
    /// The lines and their look.
    pub drawing: Drawing,
    /// The paper, for SVG and PDF.
    pub printing: Printing,
}

/// The heading under which a setting is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Group {
    Lines,
    Style,
    Tone,
    Camera,
    Mesh,
    Parts,
    Field,
    Hybrid,
    Image,
    Printing,
}

impl Group {
    /// In the order of the help.
    pub const ALL: [Self; 10] = [
        Self::Lines,
        Self::Style,
        Self::Tone,
        Self::Camera,
        Self::Mesh,
        Self::Parts,
        Self::Field,
        Self::Hybrid,
        Self::Image,
        Self::Printing,
    ];

    /// The heading.
    pub fn title(self) -> &'static str {
        [
            "Lines",
            "Style",
            "Tone and sketching",
            "Camera",
            "Mesh",
            "Parts",
            "Fields and maps",
            "Hybrid method",
            "Image and abstracted methods",
            "SVG, PDF and DXF",
        ][self as usize]
    }
}

/// The description of one setting.
pub struct Setting {
    /// Its flag, without the dashes, and its key in a scene file.
    pub name: String,
    /// Its heading.
    pub group: Group,
    /// What it does.
    pub help: &'static str,
    /// The values that it takes.
    pub kind: Kind,
    /// Where it applies.
    pub needs: &'static [Need],
    read: fn(&Settings) -> Option<Value>,
    write: fn(&mut Settings, Option<Value>) -> std::result::Result<(), toml::de::Error>,
}

impl Setting {
    /// Every setting.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Setting>> = LazyLock::new(|| {
            let mut all: Vec<_> = [Drawing::table(), Framing::table(), Preparation::table(), Printing::table()]
                .into_iter()
                .flatten()
                .collect();
            all.sort_by_key(|setting| setting.group as usize);
            all
        });
        &ALL
    }

    /// The setting with this name.
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = Self::all().iter().find(|setting| setting.name == name);
        found.ok_or_else(|| Error::UnknownSetting(name.into()))
    }

    /// Whether it is one of the [`Preparation`], which a model is made with.
    pub fn prepares(&self) -> bool {
        static OWN: LazyLock<Vec<Setting>> = LazyLock::new(Preparation::table);
        OWN.iter().any(|own| own.name == self.name)
    }

    /// Its value, or `None` where it is left to be chosen automatically.
    pub fn get(&self, settings: &Settings) -> Option<Value> {
        (self.read)(settings)
    }

    /// Its value where nothing sets it.
    pub fn default_value(&self) -> Option<Value> {
        self.get(&Settings::default())
    }

    /// Checks and stores a value. `None` restores the default.
    pub fn set(&self, settings: &mut Settings, value: Option<Value>) -> Result<()> {
        value.iter().try_for_each(|value| self.kind.check(value)).map_err(|cause| self.blame(cause))?;
        (self.write)(settings, value).map_err(|error| self.blame(error.message()))
    }

    /// Stores a value that is written as on the command line. `auto` restores the default, except of a text.
    pub fn set_text(&self, settings: &mut Settings, text: &str) -> Result<()> {
        let value = match (text, self.kind) {
            (_, Kind::Text | Kind::File) => Some(text.into()),
            ("auto", _) => None,
            (_, Kind::Matrix) => Some(xf::parse_argument(text, |cause| self.blame(cause))?),
            _ => Some(self.kind.parse(text).map_err(|cause| self.blame(cause))?),
        };
        // Values for single families or parts add to those that there are.
        let value = match (self.get(settings), value) {
            (Some(Value::Table(before)), Some(Value::Table(more))) => {
                Some(Value::Table(before.into_iter().chain(more).collect()))
            }
            (Some(Value::Array(before)), Some(Value::Array(more)))
                if matches!(self.kind, Kind::Parts) && !more.is_empty() =>
            {
                Some(Value::Array([before, more].concat()))
            }
            (_, value) => value,
        };
        self.set(settings, value)
    }

    fn blame(&self, cause: impl std::fmt::Display) -> Error {
        Error::setting(&self.name, cause)
    }
}

impl Settings {
    /// These settings with one changed, by its name and as on the command line.
    pub fn with(mut self, name: &str, text: &str) -> Result<Self> {
        Setting::named(name)?.set_text(&mut self, text)?;
        Ok(self)
    }

    /// Drops the settings that would silently outrank those that are about to be given.
    #[doc(hidden)]
    pub fn make_way_for(&mut self, given: &[&str]) -> Result<()> {
        const OUTRANKED: [(&[&str], &[&str]); 5] = [
            (&["azimuth", "elevation", "frame"], &["eye", "camera", "file-camera"]),
            (&["file-camera"], &["eye", "target", "camera"]),
            (&["eye", "target"], &["camera"]),
            (&["fov"], &["vertical-fov", "focal-length"]),
            (&["vertical-fov"], &["focal-length"]),
        ];
        let outranked = OUTRANKED.into_iter().filter(|(names, _)| names.iter().any(|name| given.contains(name)));
        outranked.flat_map(|(_, stored)| stored).try_for_each(|name| Setting::named(name)?.set(self, None))
    }

    /// Fails on the first value that is out of range.
    pub fn check(&self) -> Result<()> {
        self.changed().try_for_each(|(setting, value)| setting.kind.check(&value).map_err(|cause| setting.blame(cause)))
    }

    /// The settings that differ from their defaults.
    pub fn changed(&self) -> impl Iterator<Item = (&'static Setting, Value)> {
        let defaults = Self::default();
        Setting::all().iter().filter_map(move |setting| {
            setting
                .get(self)
                .filter(|value| setting.get(&defaults).as_ref() != Some(value))
                .map(|value| (setting, value))
        })
    }

    /// The command-line arguments that give these settings.
    pub fn flags(&self) -> Vec<String> {
        let flag = |(setting, value): (&Setting, Value)| match value {
            Value::Boolean(true) => format!("--{}", setting.name),
            Value::Boolean(false) => format!("--no-{}", setting.name),
            _ => format!("--{}={}", setting.name, setting.kind.text(&value)),
        };
        self.changed().map(flag).collect()
    }
}
