//! Settings that differ from view to view.

use std::fmt;

use serde::{Serialize, Serializer};

use super::views::{View, identity, random};
use crate::settings::{Group, Kind, Setting, Settings};
use crate::{Error, Result};

/// The words that stand for some variations.
const USUAL: [(&str, &[&str]); 5] = [
    ("style", &["style=ink,sketch,engraving,stipple"]),
    ("detail", &["detail=0.5..2"]),
    ("width", &["weight=0.6..1.8"]),
    ("camera", &["azimuth=-15..15", "elevation=-10..10", "roll=-5..5", "fov=20..55"]),
    ("sketch", &["wobble=0.5..2", "sketch-seed=0..999999"]),
];

/// A run has one of each, or takes it from the views.
const FIXED: [&str; 5] = ["method", "size", "eye", "camera", "lines-camera"];

/// A setting whose value each view draws by lot, from the plan's seed and the names of its mesh and itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    name: String,
    values: Values,
}

#[derive(Clone, Debug, PartialEq)]
enum Values {
    Between([f64; 2]),
    /// As on the command line.
    Among(Vec<String>),
}

impl Variation {
    /// Reads `NAME=LOW..HIGH`, `NAME=A,B`, or a list of the words `style`, `detail`, `width`, `camera` and `sketch`.
    /// Values that have commas of their own are parted by `/`. An azimuth or an elevation is added to the view's.
    pub fn parse(text: &str) -> Result<Vec<Self>> {
        if let Some((name, values)) = text.split_once('=') {
            return Ok(vec![Self::new(name.trim(), values)?]);
        }
        let usual = |word: &str| {
            let found = USUAL.iter().find(|(known, _)| *known == word.trim()).ok_or_else(|| {
                let words = USUAL.map(|(word, _)| word).join(", ");
                Error::Setting(format!(
                    "'{word}' has no usual range; give one of {words}, or NAME=LOW..HIGH or NAME=A,B"
                ))
            })?;
            Ok(found.1)
        };
        let texts = text.split(',').map(usual).collect::<Result<Vec<_>>>()?.concat();
        Ok(texts.into_iter().map(Self::parse).collect::<Result<Vec<_>>>()?.concat())
    }

    fn new(name: &str, text: &str) -> Result<Self> {
        let setting = Setting::named(name)?;
        if FIXED.contains(&name) || setting.prepares() || setting.group == Group::Printing {
            return Err(Error::setting(name, "it cannot vary from view to view"));
        }
        let values = match (text.split_once(".."), setting.kind) {
            (Some((low, high)), Kind::Number(..) | Kind::Scale(..) | Kind::Count(..)) => {
                match [low, high].map(|end| end.trim().parse::<f64>()) {
                    [Ok(low), Ok(high)] if low <= high => Values::Between([low, high]),
                    _ => return Err(Error::setting(name, format!("'{text}' is not a range; write LOW..HIGH"))),
                }
            }
            _ => Values::Among(text.split(separator(setting.kind)).map(|value| value.trim().to_owned()).collect()),
        };
        let variation = Self { name: name.into(), values };
        variation.extremes().iter().try_for_each(|value| Settings::default().with(name, value).map(drop))?;
        Ok(variation)
    }

    /// The setting's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn kind(&self) -> Kind {
        Setting::named(&self.name).expect("it was checked").kind
    }

    /// Values that are all sound only if every value is.
    pub(super) fn extremes(&self) -> Vec<String> {
        match &self.values {
            Values::Between(ends) => ends.map(|end| end.to_string()).into(),
            Values::Among(values) => values.clone(),
        }
    }

    /// Draws a view's value. It does not depend on what other views or variations there are.
    pub(super) fn choose(&self, seed: u64, mesh: &str, view: &mut View) {
        let mut random = random(seed, &[mesh, &identity(&view.name), &self.name].join("\0"));
        let value = match &self.values {
            Values::Among(values) => values[random.u32(..values.len() as u32) as usize].clone(),
            &Values::Between([low, high]) => {
                let value = match self.kind() {
                    Kind::Count(..) => f64::from(random.u32(low as u32..=high as u32)),
                    Kind::Scale(..) if low > 0.0 => four_digits(low * libm::pow(high / low, random.f64())),
                    _ => four_digits(low + (high - low) * random.f64()),
                };
                value.clamp(low, high).to_string()
            }
        };
        let (framing, turn) = (&mut view.framing, value.parse().unwrap_or(0.0));
        match self.name() {
            "azimuth" => framing.azimuth = (framing.azimuth + turn).rem_euclid(360.0),
            "elevation" => framing.elevation = (framing.elevation + turn).clamp(-90.0, 90.0),
            name => _ = view.varied.insert(name.into(), value),
        }
    }
}

fn four_digits(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

fn separator(kind: Kind) -> &'static str {
    if matches!(kind, Kind::Families | Kind::PerFamily(..) | Kind::Triple(_)) { "/" } else { "," }
}

impl fmt::Display for Variation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let between = if let Values::Between(_) = self.values { ".." } else { separator(self.kind()) };
        write!(out, "{}={}", self.name, self.extremes().join(between))
    }
}

impl Serialize for Variation {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
