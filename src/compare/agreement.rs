//! How alike two line drawings are, judged by their ink: a whole-picture metric would pass a missing line.

use serde::Serialize;

use crate::camera::Size;
use crate::parallel::mapped;
use crate::picture::Picture;

/// Fainter ink is not counted.
const FAINTEST: f32 = 0.2;
/// Ink matches other ink this many pixels away.
const REACH: i64 = 2;

/// The ink of a drawing in black on white.
pub struct Ink {
    size: Size,
    /// From 0 to 1.
    darkness: Vec<f32>,
    /// Whether any ink lies within reach.
    near: Vec<bool>,
}

/// The share of each drawing's ink, weighted by darkness, that lies within two pixels of the other's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Agreement {
    /// The share of the first drawing's.
    pub precision: f64,
    /// The share of the second's.
    pub recall: f64,
}

impl Agreement {
    /// Their harmonic mean, from 0 to 1.
    pub fn score(&self) -> f64 {
        let sum = self.precision + self.recall;
        if sum > 0.0 { 2.0 * self.precision * self.recall / sum } else { 0.0 }
    }
}

impl Ink {
    /// Reads the darkness of a picture, as if it lay on white paper.
    pub fn of(picture: &Picture) -> Self {
        let darkness = mapped(picture.pixels(), |pixel| {
            let [red, green, blue, alpha] = pixel.map(|channel| f32::from(channel) / 255.0);
            let darkness = alpha * (1.0 - 0.299 * red - 0.587 * green - 0.114 * blue);
            if darkness >= FAINTEST - 1e-4 { darkness } else { 0.0 }
        });
        let [width, height] = picture.size().map(i64::from);
        let mut near = vec![false; darkness.len()];
        for (index, _) in (0i64..).zip(&darkness).filter(|(_, darkness)| **darkness > 0.0) {
            let (x, y) = (index % width, index / width);
            for row in (y - REACH).max(0)..=(y + REACH).min(height - 1) {
                let reach = (REACH * REACH - (row - y).pow(2)).isqrt();
                near[(row * width + (x - reach).max(0)) as usize..=(row * width + (x + reach).min(width - 1)) as usize]
                    .fill(true);
            }
        }
        Self { size: picture.size(), darkness, near }
    }

    /// The sum of its darkness, in pixels.
    pub fn amount(&self) -> f64 {
        self.darkness.iter().map(|&darkness| f64::from(darkness)).sum()
    }

    /// With a drawing of the same size. Two blank drawings agree.
    pub fn agreement(&self, other: &Self) -> Agreement {
        let share = |ink: &Self, other: &Self| {
            let matched: f64 =
                ink.darkness.iter().zip(&other.near).map(|(&dark, &near)| f64::from(dark * f32::from(near))).sum();
            let amount = ink.amount();
            if amount > 0.0 { matched / amount } else { 1.0 }
        };
        Agreement { precision: share(self, other), recall: share(other, self) }
    }

    /// Shared ink in gray, ink that only this drawing has in orange, and ink that only the other has in blue.
    pub fn difference(&self, other: &Self) -> Picture {
        let mut picture = Picture::filled(self.size, [255; 4]);
        let inks = self.darkness.iter().zip(&self.near).zip(other.darkness.iter().zip(&other.near));
        for (pixel, ((&mine, &near_mine), (&theirs, &near_theirs))) in picture.pixels_mut().iter_mut().zip(inks) {
            let (colour, strength) = match (near_mine, near_theirs) {
                (true, false) => ([230.0, 85.0, 0.0], mine.sqrt()),
                (false, true) => ([0.0, 100.0, 230.0], theirs.sqrt()),
                _ => ([150.0; 3], mine.max(theirs)),
            };
            let [red, green, blue] = colour.map(|channel: f32| (255.0 + (channel - 255.0) * strength) as u8);
            *pixel = [red, green, blue, 255];
        }
        picture
    }
}
