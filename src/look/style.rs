//! What each style and each shading stands for.

use crate::family::Family::{self, *};
use crate::settings::{Drawing, Marks, Paint, Rgb, Shading, Style};

/// The light by which objects are drawn by convention.
const UPPER_LEFT: [f64; 2] = [-36.0, 29.0];

/// A style's defaults.
pub(super) struct Preset {
    pub families: &'static [Family],
    pub shading: Shading,
    pub surface: Paint,
    pub background: Paint,
    /// The light's azimuth and elevation.
    pub light: [f64; 2],
    pub marks: Marks,
    pub wobble: f64,
    /// The factors on the widths of edges and outlines, and of the other lines.
    weights: [f64; 2],
}

impl Preset {
    /// The factor on a family's usual width.
    pub fn weight(&self, family: Family) -> f64 {
        self.weights[usize::from(!matches!(family, Contours | Creases | Boundaries | Intersections | Silhouette))]
    }
}

impl Drawing {
    /// The style's defaults, as they are with the marks and the wobble that are asked for.
    pub(super) fn preset(&self) -> Preset {
        let own = self.style.preset();
        let preset =
            Preset { marks: self.marks.unwrap_or(own.marks), wobble: self.wobble.unwrap_or(own.wobble), ..own };
        match self.style {
            _ if preset.marks == Marks::None => preset,
            // White marks take the place of the toon shader's white.
            Style::BlackWhite => Preset {
                shading: Shading::None,
                surface: Paint::BLACK,
                background: Paint::BLACK,
                light: UPPER_LEFT,
                weights: Style::Engraving.preset().weights,
                ..preset
            },
            _ if preset.light == [0.0; 2] => Preset { light: UPPER_LEFT, ..preset },
            _ => preset,
        }
    }
}

impl Style {
    fn preset(self) -> Preset {
        let paper = Preset {
            families: &[ApparentRidges],
            shading: Shading::None,
            surface: Paint::WHITE,
            background: Paint::WHITE,
            light: [0.0, 0.0],
            marks: Marks::None,
            wobble: 0.0,
            weights: [1.0; 2],
        };
        let gray = Preset {
            families: &[Contours, SuggestiveContours, SuggestiveHighlights, PrincipalRidges, PrincipalValleys],
            surface: Paint::Solid(0xa6_a6a6),
            background: Paint::Solid(0xcc_cccc),
            ..paper
        };
        let two_tone = Preset { shading: Shading::Toon, light: [-62.0, 38.0], ..paper };
        match self {
            Self::Ink => paper,
            Self::Technical => Preset { families: &[Contours, Tangents], ..paper },
            Self::Engraving => Preset { marks: Marks::Hatching, weights: [0.68, 0.55], ..paper },
            Self::Stipple => Preset { marks: Marks::Stipple, weights: [0.7, 0.55], ..paper },
            Self::Sketch => Preset { wobble: 1.0, weights: [1.0, 0.9], ..paper },
            Self::Gray => gray,
            Self::GrayToon => Preset { shading: Shading::SoftToon, ..gray },
            Self::BlackWhite => Preset { families: &[Contours, SuggestiveContours, SuggestiveHighlights], ..two_tone },
            Self::Inverse => Preset { families: &[Contours, SuggestiveContours], ..two_tone },
            Self::Shaded => Preset {
                families: &[],
                shading: Shading::Lambert,
                surface: Paint::Solid(0xe6_e6e6),
                light: [-14.0, 18.0],
                ..paper
            },
        }
    }

    /// A family's width, if the style has its own: on A4, about the 0.5, 0.3 and 0.18 mm of ISO 128.
    pub(super) fn width(self, family: Family) -> Option<f64> {
        (self == Self::Technical).then(|| match family {
            Contours | Boundaries => 2.5,
            Tangents | Sections => 0.85,
            Silhouette => family.width(),
            _ => family.width().min(1.5),
        })
    }

    pub(super) fn paint(self, family: Family) -> Paint {
        match self {
            Self::Inverse if family == SuggestiveContours => Paint::Inverse,
            Self::Ink | Self::Technical | Self::Engraving | Self::Stipple | Self::Sketch => Paint::BLACK,
            _ if family.is_highlight() => Paint::WHITE,
            _ => Paint::BLACK,
        }
    }
}

/// The factor on the surface's colour: `slope · z + offset` for z = n·l, kept between `floor` and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    /// For each channel.
    pub slope: Rgb,
    /// For each channel.
    pub offset: Rgb,
    /// The least value.
    pub floor: f32,
    /// Take the square root at the end.
    pub gamma: bool,
}

impl Ramp {
    /// The factor on each channel.
    #[inline(always)]
    pub(crate) fn tone(&self, lit: f32) -> Rgb {
        let channel = |k: usize| {
            let tone = (self.slope[k] * lit + self.offset[k]).max(self.floor).min(1.0);
            if self.gamma { tone.sqrt() } else { tone }
        };
        [channel(0), channel(1), channel(2)]
    }

    /// The n·l at which it is darkest, and that at which it is brightest.
    pub(crate) fn varies_between(&self) -> [f32; 2] {
        let reaching = |tone: f32| ((tone - self.offset[0]) / self.slope[0]).clamp(-1.0, 1.0);
        if self.slope[0] > 0.0 { [reaching(self.floor), reaching(1.0)] } else { [1.0; 2] }
    }
}

impl Shading {
    /// rtsc's ramp.
    pub fn ramp(self) -> Ramp {
        let gray = |slope, offset| Ramp { slope: [slope; 3], offset: [offset; 3], floor: 0.0, gamma: false };
        match self {
            Self::None => gray(0.0, 1.0),
            Self::Lambert => gray(1.0, 0.0),
            Self::LambertGamma => Ramp { gamma: true, ..gray(1.0, 0.0) },
            Self::Hemisphere => gray(0.5, 0.5),
            Self::SoftToon => Ramp { floor: 0.82, ..gray(2.0, -0.39) },
            Self::Toon => gray(25.0, -1.96),
            Self::Gooch => Ramp { slope: [0.25, 0.25, -0.1], offset: [0.75, 0.75, 0.9], floor: 0.0, gamma: false },
        }
    }
}
