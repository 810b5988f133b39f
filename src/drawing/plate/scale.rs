//! A plate's scale, and the bar and the lines of text that state it.

use crate::drawing::lettering::{self, TEXT_SIZE};
use crate::drawing::page::Label;
use crate::drawing::stroke::{Place, Stroke};
use crate::{Error, Result};

/// Times a power of ten, the terms of the scales that are chosen: those of ISO 5455, and the usual ones between them.
const TERMS: [f64; 9] = [1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 7.5];

/// In pixels.
const LONGEST_BAR: f64 = 220.0;

/// The scale that was asked for, or the largest round one, if it is at most `largest`.
pub(super) fn within(asked: Option<f64>, largest: f64) -> Result<f64> {
    if !(largest > 0.0 && largest.is_finite()) {
        return Err(Error::setting("paper", "there is no room for the views; give larger paper, or smaller margins"));
    }
    let (enlarges, term) = (largest >= 1.0, largest.max(largest.recip()));
    let power = power_below(term);
    let scale = |term: f64| if enlarges { term } else { term.recip() };
    let round =
        TERMS.into_iter().chain([10.0]).map(|own| scale(own * power)).filter(|&own| own <= largest).fold(0.0, f64::max);
    match asked {
        Some(asked) if asked > largest => {
            let digits = if enlarges { f64::floor } else { f64::ceil }(term / power * 100.0);
            let (asked, most) = (ratio(asked), ratio(scale(digits * power / 100.0)));
            Err(Error::setting(
                "scale",
                format!("{asked} does not fit; give {most}, which is the largest that does, or larger paper"),
            ))
        }
        _ => Ok(asked.unwrap_or(round)),
    }
}

fn power_below(value: f64) -> f64 {
    libm::exp10(libm::log10(value).floor())
}

pub(super) fn ratio(scale: f64) -> String {
    if scale >= 1.0 { format!("{}:1", scale as f32) } else { format!("1:{}", scale.recip() as f32) }
}

/// The scale bar, and two lines of text under it, from the bottom left of the room. A unit spans `unit` pixels.
pub(super) fn footer(
    foot: Place,
    room: f32,
    (units, unit): (&str, f64),
    notes: [String; 2],
) -> (Vec<Stroke>, Vec<Label>) {
    let most = LONGEST_BAR.min(f64::from(room) / 3.0) / unit;
    let length =
        [5.0, 2.0].into_iter().find(|digit| digit * power_below(most) <= most).unwrap_or(1.0) * power_below(most);
    let (start, run) = (foot - Place::y() * 3.5 * TEXT_SIZE, Place::x() * (length * unit) as f32);
    let mut bar = vec![Stroke::through([start, start + run])];
    bar.extend((0..=10u8).map(|tenth| {
        let foot = start + run * f32::from(tenth) / 10.0;
        Stroke::through([foot, foot - Place::y() * if tenth % 5 == 0 { 8.0 } else { 4.0 }])
    }));
    let place = start + run + Place::x() * 0.6 * TEXT_SIZE;
    let mut labels = vec![Label { text: format!("{} {units}", length as f32), place, size: TEXT_SIZE }];
    for (text, line) in notes.into_iter().zip([1.5, 0.0]).filter(|(text, _)| !text.is_empty()) {
        let size = TEXT_SIZE.min(room / lettering::width(&text));
        labels.push(Label { text, place: foot - Place::y() * line * TEXT_SIZE, size });
    }
    (bar, labels)
}
