//! The shapes of letters, from DejaVu Sans.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve};

use super::stroke::{Place, Point, Stroke};

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The text.
    pub text: String,
    /// The left end of its baseline.
    pub place: Place,
    /// The font's size.
    pub size: f32,
}

/// That of a plate's text, in pixels at 96 to the inch.
pub(super) const TEXT_SIZE: f32 = 11.0;

pub(crate) const FONT_FAMILY: &str = "DejaVu Sans";

/// The straight steps that stand for one curve of a letter.
const CURVE_STEPS: u8 = 6;

pub(crate) static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is sound"));

/// Text with the characters that XML cannot hold, or that would break its line, replaced.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

fn em() -> f32 {
    FONT.units_per_em().unwrap_or(1.0)
}

/// The width of a letter at size 1.
pub(crate) fn advance(letter: char) -> f32 {
    FONT.h_advance_unscaled(FONT.glyph_id(letter)) / em()
}

/// The width of a line at size 1.
pub(super) fn width(text: &str) -> f32 {
    printable(text).chars().map(advance).sum()
}

/// The closed outlines of a letter at size 1, with y up.
pub(crate) fn glyph(letter: char) -> Vec<Stroke> {
    let mut rings: Vec<Stroke> = Vec::new();
    for curve in FONT.outline(FONT.glyph_id(letter)).into_iter().flat_map(|outline| outline.curves) {
        let (controls, steps) = match curve {
            OutlineCurve::Line(a, b) => (vec![a, b], 1),
            OutlineCurve::Quad(a, b, c) => (vec![a, b, c], CURVE_STEPS),
            OutlineCurve::Cubic(a, b, c, d) => (vec![a, b, c, d], CURVE_STEPS),
        };
        let controls: Vec<_> = controls.iter().map(|control| Place::new(control.x, control.y) / em()).collect();
        let points = (0..=steps).map(|step| Point::at(bezier(&controls, f32::from(step) / f32::from(steps))));
        match rings.last_mut().filter(|ring| ring.end(1).place == controls[0]) {
            Some(ring) => ring.points.extend(points.skip(1)),
            None => rings.push(Stroke { points: points.collect() }),
        }
    }
    rings
}

fn bezier(controls: &[Place], t: f32) -> Place {
    match controls {
        [only] => *only,
        _ => bezier(&controls[..controls.len() - 1], t).lerp(&bezier(&controls[1..], t), t),
    }
}

/// The outlines of a label's letters on the page.
pub(super) fn outlines(label: &Label) -> Vec<Stroke> {
    let (mut strokes, mut left) = (Vec::new(), 0.0);
    for letter in printable(&label.text).chars() {
        let on_page = |point: &Point| label.place + Place::new(left + point.place.x, -point.place.y) * label.size;
        strokes.extend(glyph(letter).iter().map(|ring| Stroke::through(ring.points.iter().map(on_page))));
        left += advance(letter);
    }
    strokes
}
