//! Orthographic views of a model on one page, at a true scale.

mod layout;
mod notes;
mod scale;

use nalgebra::{Isometry3, UnitQuaternion, Vector2, Vector3};

use super::lettering::{self, TEXT_SIZE};
use super::options::VectorOptions;
use super::page::{Label, Layer, Marks, Measure, Page, View};
use super::stroke::{Nib, Place, Stroke};
use crate::camera::{Camera, Size, orbit};
use crate::framing::looking_from;
use crate::mesh::box_around;
use crate::model::Model;
use crate::settings::paper::PIXEL_MM;
use crate::settings::{Method, PlateView, Printing, Settings, Style, Unit};
use crate::shot::Shot;
use crate::surface::Surface;
use crate::{Error, Result};
use layout::Layout;

/// The name, azimuth and elevation of each side.
pub(crate) const SIDES: [(&str, f64, f64); 6] = [
    ("front", 0.0, 0.0),
    ("right", 90.0, 0.0),
    ("back", 180.0, 0.0),
    ("left", -90.0, 0.0),
    ("top", 0.0, 90.0),
    ("bottom", 0.0, -90.0),
];
/// The elevation from which the three axes look equally long.
const ISOMETRIC: f64 = 35.264_389_682_754_654;

const A4_MM: [f64; 2] = [297.0, 210.0];
const MARGIN_MM: f64 = 10.0;
// The rest are in pixels, at 96 to the inch.
const GUTTER: f64 = 48.0;
/// Under the views. It holds the caption and the scale bar.
const FOOTER: f64 = 56.0;
/// Of centre lines: 0.18 mm.
const THIN: f32 = 0.68;
/// Lines are as wide as in a picture of this size: outlines are a third of a millimetre, or half in the technical style.
const PENS_AS_IN: [Size; 2] = [[400; 2], [600; 2]];

/// What a plate needs to know.
#[derive(Clone, Debug, PartialEq)]
pub struct Plate {
    /// The unit of the file's coordinates: `um`, `mm`, `cm`, `m`, `in` or `ft`.
    pub units: String,
    /// Length on paper over true length. By default, the largest round one that fits.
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
        printing.is_plate().then(|| printing.units.or(model.report().units).map(plate).ok_or_else(no_units)).transpose()
    }

    /// Lays out the views that the settings name. Of the camera's, only the axis that points up and the model's rotation
    /// count.
    pub fn page(&self, model: &Model, settings: &Settings, options: &VectorOptions) -> Result<Page> {
        options.check()?;
        let mut settings = settings.clone().with("units", &self.units)?;
        let (unit, is_technical) =
            (settings.printing.units.ok_or_else(no_units)?, settings.drawing.style == Style::Technical);
        (settings.printing.scale, settings.printing.paper) = (self.scale, None);
        (settings.drawing.method, settings.framing.size) =
            (Some(Method::Object), PENS_AS_IN[usize::from(is_technical)]);
        let (mut shot, printing) = (Shot::new(model, &settings)?, &settings.printing);
        let paper = Vector2::from(options.paper.unwrap_or(A4_MM)) / PIXEL_MM;
        let mut page = Page::blank(paper.cast(), PIXEL_MM, &shot.look, options)?;

        let views = views(model, printing)?;
        let aims: Vec<_> =
            views.iter().map(|&view| Aim::new(view, model, settings.framing.upright(model.report().up))).collect();
        let margin = Vector2::repeat(printing.margin.unwrap_or(MARGIN_MM) / PIXEL_MM);
        let (room, extents) =
            (paper - 2.0 * margin - Vector2::y() * FOOTER, aims.iter().map(|aim| aim.extent).collect());
        let layout = Layout::new(&views, extents, printing.first_angle, room, GUTTER);
        let true_pixels = model.surface().placement().radius * unit.millimetres() / PIXEL_MM;
        let scale = scale::within(self.scale, layout.most_pixels() / true_pixels)?;
        let (pixels, unit_pixels) = (scale * true_pixels, scale * unit.millimetres() / PIXEL_MM);

        let (mut labels, mut centre_lines, mut trace) = (Vec::new(), Vec::new(), None);
        let to_trace = model.cutting_planes().first().filter(|_| views.contains(&PlateView::Section));
        let is_traced = |aim: &Aim| std::ptr::eq(aim.surface, model.whole());
        for (index, (&view, aim)) in views.iter().zip(&aims).enumerate() {
            let size = (aim.extent * pixels).map(|side| (side + GUTTER) as u32);
            let camera = Camera::new(Isometry3::identity() * aim.turn, size.cast::<f64>().norm() / pixels, true);
            (shot.camera, shot.size) = (camera.centred_on(aim.target, 1.0), size.into());
            (shot.surface, shot.lines_camera) = (aim.surface, None);
            let size = size.cast::<f32>();
            let corner = (margin + layout.middle(index, pixels)).cast() - size / 2.0;
            // Hidden lines would only confuse a section or a pictorial view.
            let mut plain = shot.clone();
            plain.look.hidden = if view < PlateView::Iso || views.len() == 1 { shot.look.hidden } else { 0.0 };
            page.draw(&plain, options, settings.framing.size, corner);
            page.views.push(View { name: view.name().into(), bounds: [corner, corner + size] });

            if printing.center_lines.unwrap_or(is_technical) && !matches!(view, PlateView::Iso | PlateView::Cutaway) {
                centre_lines.extend(notes::centre_lines(&plain).into_iter().map(|line| line.shifted(corner)));
            }
            // The plane is traced once, and from above if it can be.
            if is_traced(aim) && (trace.is_none() || view == PlateView::Top) {
                trace = to_trace.and_then(|plane| notes::trace(&shot, plane, corner)).or(trace);
            }
            let text = if view == PlateView::Section && trace.is_some() { "section A–A" } else { view.name() };
            let place = corner + Place::new((size.x - TEXT_SIZE * lettering::width(text)) / 2.0, size.y - 1.0);
            labels.extend((views.len() > 1).then(|| Label { text: text.into(), place, size: TEXT_SIZE }));
        }

        let angle = if printing.first_angle { ", first-angle projection" } else { ", third-angle projection" };
        let has_sides = views.iter().filter(|&&view| view < PlateView::Iso).count() > 1;
        let notes =
            [self.caption.clone(), format!("Scale {}{}", scale::ratio(scale), if has_sides { angle } else { "" })];
        let foot = Place::new(margin.x as f32, (paper.y - margin.y) as f32);
        let (bar, footer) = scale::footer(foot, room.x as f32, (&self.units, unit_pixels), notes);
        let (line, arrows, letters) =
            trace.map(|own| (vec![own.line], own.arrows, own.letters.into())).unwrap_or_default();
        let paint = page.label_paint();
        let layer = |name: &str, width: f32, is_chain: bool, mut strokes: Vec<Stroke>| {
            strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(|point| point.width = width);
            Layer {
                is_chain,
                ..Layer::new(name, Marks::Strokes(Nib { width, paint, opacity: 1.0, dashes: None }, strokes))
            }
        };
        page.layers.extend([
            layer("center-lines", THIN, true, centre_lines),
            layer("cutting-plane", 1.0, true, line),
            layer("arrows", 1.0, false, arrows),
            layer("scale-bar", 1.0, false, bar),
            Layer::new("labels", Marks::Labels([labels, letters, footer].concat())),
        ]);
        page.measure = Some(Measure { pixel: unit_pixels.recip(), corner: [0.0; 2], unit: Some(unit) });
        page.title = self.caption.clone();
        // A plotter's layers stay whole, so that each pen is taken up once.
        page.views.retain(|_| options.pen.is_none());
        Ok(page.finished(options))
    }
}

/// The views that are asked for, the sides first. By default they are the six sides, and any section.
fn views(model: &Model, printing: &Printing) -> Result<Vec<PlateView>> {
    let (mut views, has_section) = (printing.plate_views.clone(), !model.cutting_planes().is_empty());
    if views.is_empty() {
        views.extend(PlateView::ALL[..SIDES.len()].iter().chain(has_section.then_some(&PlateView::Section)));
    }
    views.sort();
    views.dedup();
    match views.iter().find(|&&view| view >= PlateView::Section && !has_section) {
        Some(view) => Err(Error::setting("section", format!("the view '{}' needs one, such as x=0", view.name()))),
        None => Ok(views),
    }
}

/// What one view shows, and from where.
struct Aim<'a> {
    surface: &'a Surface,
    turn: UnitQuaternion<f64>,
    /// The point in its middle.
    target: Vector3<f64>,
    /// Its width and height in model space.
    extent: Vector2<f64>,
}

impl<'a> Aim<'a> {
    fn new(view: PlateView, model: &'a Model, upright: UnitQuaternion<f64>) -> Self {
        let normals = || model.cutting_planes().iter().map(|plane| upright * plane.normal);
        let turn = match (view, SIDES.get(view as usize)) {
            (_, Some(&(_, azimuth, elevation))) => orbit(azimuth, elevation),
            (PlateView::Section, _) => looking_from(normals().next().unwrap_or_else(Vector3::z)),
            (PlateView::Cutaway, _) => {
                // From the corner that sees into the cut.
                let open = normals().sum::<Vector3<f64>>().map(|along| if along < -1e-6 { -1.0 } else { 1.0 });
                looking_from(open)
            }
            _ => orbit(45.0, ISOMETRIC),
        } * upright;
        let surface = if view >= PlateView::Section { model.surface() } else { model.whole() };
        // A section is framed as the whole is, so that it lines up with the sides.
        let framed = if view == PlateView::Cutaway { surface } else { model.whole() };
        let [low, high] = box_around(framed.positions(), |point| turn * point.cast());
        Self { surface, turn, target: turn.inverse() * (low + high) / 2.0, extent: (high - low).xy() }
    }
}
