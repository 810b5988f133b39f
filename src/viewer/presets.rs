//! The papers' looks.

use drypoint::settings::Drawing;
use drypoint::{Result, Settings};

pub struct Preset {
    pub name: &'static str,
    pub about: &'static str,
    /// Names and values, as on the command line.
    settings: &'static [(&'static str, &'static str)],
}

pub const PRESETS: &[Preset] = &[
    Preset { name: "Ink", about: "The default drawing", settings: &[] },
    Preset {
        name: "Judd",
        about: "Apparent ridges in object space (Judd, Durand and Adelson)",
        settings: &[("method", "object"), ("lines", "ar")],
    },
    Preset {
        name: "Hybrid",
        about: "Apparent ridges by two shaders (Jardim and de Figueiredo)",
        settings: &[("method", "hybrid")],
    },
    Preset {
        name: "Suggestive",
        about: "Contours and suggestive contours (DeCarlo and others)",
        settings: &[("lines", "c,sc")],
    },
    Preset {
        name: "Gray",
        about: "Highlight lines on gray (DeCarlo and Rusinkiewicz)",
        settings: &[("style", "gray")],
    },
    Preset {
        name: "Toon",
        about: "Highlight lines over a toon shader (DeCarlo and Rusinkiewicz)",
        settings: &[("style", "gray-toon")],
    },
    Preset {
        name: "Black & white",
        about: "White highlights in the shadow (DeCarlo and Rusinkiewicz)",
        settings: &[("style", "black-white")],
    },
    Preset {
        name: "Transparent",
        about: "Highlight lines with the hidden ones showing (DeCarlo and Rusinkiewicz)",
        settings: &[("style", "gray"), ("method", "object"), ("hidden", "0.35")],
    },
    Preset {
        name: "Abstracted",
        about: "Dark and light lines from the shading (Lee and others)",
        settings: &[("method", "abstracted"), ("style", "gray")],
    },
    Preset { name: "Engraving", about: "Tone in strokes that follow the form", settings: &[("style", "engraving")] },
    Preset { name: "Stipple", about: "Tone in dots", settings: &[("style", "stipple")] },
    Preset { name: "Sketch", about: "Loose, broken lines", settings: &[("style", "sketch")] },
    Preset { name: "Shaded", about: "The lit surface, with no lines", settings: &[("style", "shaded")] },
];

impl Preset {
    pub fn drawing(&self) -> Result<Drawing> {
        Ok(self.settings.iter().try_fold(Settings::default(), |all, (name, text)| all.with(name, text))?.drawing)
    }
}

#[test]
fn every_preset_can_be_drawn() {
    for preset in PRESETS {
        assert!(preset.drawing().unwrap().method_and_families(false).is_ok(), "{}", preset.name);
    }
}
