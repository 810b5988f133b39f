//! Tone made of marks, and sketching, with nothing left to choose.

use nalgebra::{UnitQuaternion, Vector3};

use crate::settings::{Drawing, Marks, Paint, Tone};

/// How tone is drawn in marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToneMarks {
    /// Hatching or stipple.
    pub kind: Marks,
    /// What they show.
    pub tone: Tone,
    /// In pixels of an 800-pixel picture, if it is given.
    pub spacing: Option<f32>,
    /// Their colour.
    pub paint: Paint,
    /// Whether they are lighter than the surface, and so stand for light and not for shade.
    pub are_light: bool,
    /// It multiplies the share of the paper that they cover.
    pub darkness: f32,
    /// The strength of cast shadows, from 0 to 1.
    pub shadows: f32,
    /// The same for darkness in hollows.
    pub hollows: f32,
    /// The direction that points up, in model space.
    pub up: Vector3<f32>,
    /// Whether it is a draft, for which any pattern of about the right spacing will do.
    pub hurried: bool,
}

/// How lines are sketched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sketching {
    /// How far it strays; 1 is the sketch style's.
    pub wobble: f32,
    /// Each seed gives other strokes.
    pub seed: u32,
}

impl Drawing {
    pub(super) fn tone_marks(&self, upright: UnitQuaternion<f64>) -> Option<ToneMarks> {
        let preset = self.preset();
        let brightness = |paint: Paint| paint.rgb().map_or(0.0, |rgb| rgb.iter().sum::<f32>());
        let surface = brightness(self.surface.unwrap_or(preset.surface));
        let paint = self.mark_color.unwrap_or(if surface < 1.2 { Paint::WHITE } else { Paint::BLACK });
        (preset.marks != Marks::None).then(|| ToneMarks {
            kind: preset.marks,
            tone: self.tone,
            spacing: self.spacing.map(|spacing| spacing as f32),
            paint,
            are_light: brightness(paint) > surface,
            darkness: self.darkness as f32,
            shadows: self.shadows as f32,
            hollows: self.hollows as f32,
            up: (upright.inverse() * Vector3::y()).cast(),
            hurried: false,
        })
    }

    pub(super) fn sketching(&self) -> Option<Sketching> {
        let wobble = self.preset().wobble as f32;
        (wobble > 0.0).then_some(Sketching { wobble, seed: self.sketch_seed })
    }
}
