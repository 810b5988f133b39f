//! Colours.

use serde::{Deserialize, Serialize};

/// Red, green and blue from 0 to 1, as they are stored in the picture.
pub type Rgb = [f32; 3];

/// What a line, the surface or the background is painted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Paint {
    /// 0xRRGGBB.
    Solid(u32),
    /// For lines: the negative of what lies beneath.
    Inverse,
    /// For the background: nothing.
    Transparent,
}

impl Paint {
    /// Black.
    pub const BLACK: Self = Self::Solid(0);
    /// White.
    pub const WHITE: Self = Self::Solid(0xff_ffff);

    const NAMED: [(&str, Self); 8] = [
        ("black", Self::BLACK),
        ("white", Self::WHITE),
        ("gray", Self::Solid(0x80_8080)),
        ("red", Self::Solid(0xff_0000)),
        ("green", Self::Solid(0x00_8000)),
        ("blue", Self::Solid(0x00_00ff)),
        ("inverse", Self::Inverse),
        ("transparent", Self::Transparent),
    ];

    /// The colour, if it is one.
    pub fn rgb(self) -> Option<Rgb> {
        let Self::Solid(bits) = self else { return None };
        Some([16, 8, 0].map(|shift| f32::from((bits >> shift) as u8) / 255.0))
    }

    /// The colour that is laid down. The inverse is the difference from white.
    pub(crate) fn source_colour(self) -> Rgb {
        self.rgb().unwrap_or([1.0; 3])
    }
}

impl TryFrom<String> for Paint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').unwrap_or(&text);
        let hex = digits.chars().try_fold(0u32, |bits, digit| Some(bits << 4 | digit.to_digit(16)?));
        let named = Self::NAMED.iter().find(|(name, _)| *name == text).map(|&(_, paint)| paint);
        named.or(hex.filter(|_| digits.len() == 6).map(Self::Solid)).ok_or_else(|| {
            format!("'{text}' is not a colour; write #RRGGBB, or black, white, gray, red, green or blue")
        })
    }
}

impl From<Paint> for String {
    fn from(paint: Paint) -> Self {
        match paint {
            Paint::Solid(bits) => format!("#{bits:06x}"),
            Paint::Inverse => "inverse".into(),
            Paint::Transparent => "transparent".into(),
        }
    }
}
