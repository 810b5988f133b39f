//! The six orthographic views on one page, at a true scale, in third-angle projection:
//!
//! ```text
//!         top
//! left    front    right    back
//!         bottom
//! ```

use nalgebra::{Isometry3, Vector2};
use rayon::prelude::*;

use super::lettering;
use super::options::VectorOptions;
use super::page::{Label, Layer, Marks, PIXEL_MM, Page};
use super::stroke::{Nib, Place, Stroke};
use crate::camera::{Camera, orbit};
use crate::mesh::box_around;
use crate::model::Model;
use crate::settings::{Method, Printing, Settings, Unit};
use crate::shot::Shot;
use crate::{Error, Result};

/// The name, azimuth and elevation of each side.
pub(crate) const SIDES: [(&str, f64, f64); 6] = [
    ("front", 0.0, 0.0),
    ("right", 90.0, 0.0),
    ("back", 180.0, 0.0),
    ("left", -90.0, 0.0),
    ("top", 0.0, 90.0),
    ("bottom", 0.0, -90.0),
];
/// The column and row of each.
const CELLS: [[usize; 2]; 6] = [[1, 1], [2, 1], [3, 1], [0, 1], [1, 0], [1, 2]];

const A4_MM: [f64; 2] = [297.0, 210.0];
// The rest are in pixels, at 96 to the inch.
const MARGIN: f64 = 36.0;
/// Between views. It holds a view's name.
const GUTTER: f64 = 36.0;
/// Under the views. It holds the caption and the scale bar.
const FOOTER: f64 = 56.0;
const LETTERS: f32 = 11.0;
const LONGEST_BAR: f64 = 220.0;
/// Lines are as wide as in a picture of this size, a third of a millimetre.
const PENS_AS_IN: [u32; 2] = [400, 400];

/// What a plate needs to know.
#[derive(Clone, Debug, PartialEq)]
pub struct Plate {
    /// The unit of the file's coordinates: `um`, `mm`, `cm`, `m`, `in` or `ft`.
    pub units: String,
    /// Length on paper over true length. By default, the largest of 1:1, 1:2, 1:5, 2:1 and so on that fits.
    pub scale: Option<f64>,
    /// The line at the foot of the page.
    pub caption: String,
}

fn no_units() -> Error {
    Error::setting("units", "a plate needs the unit of the file's coordinates, such as mm, and this file states none")
}

impl Plate {
    /// The plate that some settings ask for, if they do. The file's unit stands in for one that they lack, and
    /// `title` for a caption.
    pub fn of(printing: &Printing, model: &Model, title: &str) -> Result<Option<Self>> {
        let plate = |units: Unit| Self {
            units: units.name().into(),
            scale: printing.scale,
            caption: printing.caption.as_deref().unwrap_or(title).into(),
        };
        printing.plate.then(|| printing.units.or(model.report().units).map(plate).ok_or_else(no_units)).transpose()
    }

    /// Lays out the six views. Of the camera's settings, only the axis that points up and the model's rotation count.
    pub fn page(&self, model: &Model, settings: &Settings, options: &VectorOptions) -> Result<Page> {
        options.check()?;
        let mut settings = settings.clone().with("units", &self.units)?;
        let unit_mm = settings.printing.units.ok_or_else(no_units)?.millimetres();
        settings.printing.scale = self.scale;
        settings.drawing.method = Some(Method::Object);
        let (mut shot, upright) = (Shot::new(model, &settings)?, settings.framing.upright(model.report().up));
        let paper = Vector2::from(options.paper.unwrap_or(A4_MM)) / PIXEL_MM;
        let mut page = Page::blank(paper.cast(), PIXEL_MM, &shot.look, options)?;

        let [low, high] = box_around(model.surface().positions().par_iter().map(|point| upright * point.cast()));
        let (extent, target) = (high - low, upright.inverse() * (low + high) / 2.0);
        let spans = [&[extent.z, extent.x, extent.z, extent.x][..], &[extent.z, extent.y, extent.z]];
        let room =
            [0, 1].map(|axis| paper[axis] - 2.0 * MARGIN - GUTTER * spans[axis].len() as f64 - [0.0, FOOTER][axis]);
        let true_pixels = model.surface().placement().radius * unit_mm / PIXEL_MM;
        let total = spans.map(|spans| spans.iter().sum::<f64>());
        let scale = self.scale_within((room[0] / total[0]).min(room[1] / total[1]) / true_pixels)?;
        let pixels = scale * true_pixels;
        let middle = |axis: usize, index: usize| {
            let before = spans[axis][..index].iter().sum::<f64>() + spans[axis][index] / 2.0;
            MARGIN + (room[axis] - total[axis] * pixels) / 2.0 + before * pixels + GUTTER * (index as f64 + 0.5)
        };

        let mut labels = Vec::new();
        for ((name, azimuth, elevation), cell) in SIDES.into_iter().zip(CELLS) {
            let size = [0, 1].map(|axis| (spans[axis][cell[axis]] * pixels + GUTTER) as u32);
            let pose = Isometry3::identity() * orbit(azimuth, elevation) * upright;
            let camera =
                Camera::new(pose, Vector2::from(size).cast::<f64>().norm() / pixels, true).centred_on(target, 1.0);
            (shot.camera, shot.size, shot.lines_camera) = (camera, size, None);
            let centre = Vector2::new(middle(0, cell[0]), middle(1, cell[1])).cast::<f32>();
            let half = Vector2::from(size).cast::<f32>() / 2.0;
            page.draw(&shot, options, PENS_AS_IN, centre - half);
            let place = centre + Place::new(-LETTERS * lettering::width(name) / 2.0, half.y);
            labels.push(Label { text: name.into(), place, size: LETTERS });
        }
        let footer = self.footer(&page, scale, scale * unit_mm / PIXEL_MM, labels);
        page.layers.extend(footer);
        page.title = self.caption.clone();
        Ok(page.finished(options))
    }

    fn scale_within(&self, largest: f64) -> Result<f64> {
        if !(largest > 0.0 && largest.is_finite()) {
            return Err(Error::setting("paper", "there is no room for six views; give at least 70x70"));
        }
        let scale = self.scale.unwrap_or(round_down(largest));
        if scale > largest {
            let (asked, fitting) = (ratio(scale), ratio(round_down(largest)));
            return Err(Error::setting("scale", format!("{asked} does not fit; give {fitting}, or larger paper")));
        }
        Ok(scale)
    }

    /// The scale bar at the left, and the caption under it. `unit` is the length of one of the file's units.
    fn footer(&self, page: &Page, scale: f64, unit: f64, mut labels: Vec<Label>) -> [Layer; 2] {
        let paper = page.size;
        let (margin, room) = (MARGIN as f32, paper.x - 2.0 * MARGIN as f32);
        let length = round_down(LONGEST_BAR.min(f64::from(room) / 3.0) / unit);
        let (start, run) = (Place::new(margin, paper.y - margin - 3.5 * LETTERS), Place::x() * (length * unit) as f32);
        let mut bar = vec![Stroke::through([start, start + run])];
        bar.extend((0..=10u8).map(|tenth| {
            let foot = start + run * f32::from(tenth) / 10.0;
            Stroke::through([foot, foot - Place::y() * if tenth % 5 == 0 { 8.0 } else { 4.0 }])
        }));
        let text = format!("{} {}", length as f32, self.units);
        labels.push(Label { text, place: start + run + Place::x() * 0.6 * LETTERS, size: LETTERS });
        let notes = [self.caption.clone(), format!("Scale {}, third-angle projection", ratio(scale))];
        for (text, line) in notes.into_iter().zip([1.5, 0.0]).filter(|(text, _)| !text.is_empty()) {
            let size = LETTERS.min(room / lettering::width(&text));
            labels.push(Label { text, place: Place::new(margin, paper.y - margin - line * LETTERS), size });
        }
        let nib = Nib { width: 1.0, paint: page.label_paint(), opacity: 1.0, dashes: None };
        [Layer::new("scale-bar", Marks::Strokes(nib, bar)), Layer::new("labels", Marks::Labels(labels))]
    }
}

/// The largest of 1, 2 and 5 times a power of ten that is at most `value`.
fn round_down(value: f64) -> f64 {
    let power = libm::exp10(libm::log10(value).floor());
    [5.0, 2.0].into_iter().find(|digit| digit * power <= value).unwrap_or(1.0) * power
}

fn ratio(scale: f64) -> String {
    if scale >= 1.0 { format!("{}:1", scale as f32) } else { format!("1:{}", scale.recip() as f32) }
}
