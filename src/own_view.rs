//! The view that a model brings with it: a map's own camera, or the front of a medical volume.

use crate::settings::{Setting, Settings};
use crate::{Model, Result};

/// The settings that turn or move the camera away from a map's own.
const PLACING: [&str; 7] = ["azimuth", "elevation", "frame", "eye", "target", "camera", "rotate"];

/// The settings that give the lens. One of them replaces all of a map's own.
const LENS: [&str; 3] = ["fov", "vertical-fov", "focal-length"];

impl Settings {
    /// These settings, with the model's own view wherever they leave that open. A map's drawing then has its size and
    /// lies on it, pixel for pixel, unless a setting places the camera. For a mesh nothing changes.
    ///
    /// `named` are settings that were given, and so stay even where they have their default value.
    pub fn for_model(&self, model: &Model, named: &[&str]) -> Result<Self> {
        if model.own_framing == Default::default() {
            return Ok(self.clone());
        }
        let changed: Vec<_> = self.changed().map(|(setting, _)| &*setting.name).collect();
        let is_given = |name: &&str| named.contains(name) || changed.contains(name);
        let (own, mut settings) = (Self { framing: model.own_framing.clone(), ..Self::default() }, self.clone());
        if own.framing.places_eye() && PLACING.iter().any(is_given) {
            return Ok(settings);
        }
        let is_open = |setting: &Setting| match &*setting.name {
            name if LENS.contains(&name) => !LENS.iter().any(is_given),
            "rotate" => !["rotate", "up"].iter().any(is_given),
            name => !is_given(&name),
        };
        for (setting, value) in own.changed().filter(|(setting, _)| is_open(setting)) {
            setting.set(&mut settings, Some(value))?;
        }
        Ok(settings)
    }
}
