//! A vector drawing as plain data: layers of shapes, strokes and text.

pub use super::fills::Fill;
pub use super::lettering::Label;
use super::options::VectorOptions;
use super::stroke::{Nib, Place, Stroke};
use super::{Drawing, FamilyStrokes, StrokeOptions, lettering, plotter};
use crate::camera::Size;
use crate::family::Family;
use crate::look::Look;
use crate::settings::{Map, Paint, Rgb, Unit, paper};
use crate::shot::Shot;
use crate::visibility::Projector;
use crate::{Error, Result};

/// SVG and PDF cut a fading stroke into parts of this many opacities. What is fainter than half the least is left out.
pub(crate) const OPACITIES: usize = 12;

/// A drawing that can be written as SVG, PDF or DXF. Lengths are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// The document's title.
    pub title: String,
    /// Its width and height.
    pub size: Place,
    /// The size of a pixel on paper, in millimetres.
    pub pixel_mm: f64,
    /// How far the curves that are written may stray from the strokes. At 0 they are written as polylines.
    pub curve_tolerance: f32,
    /// The name of each part, if the lines are grouped by part.
    pub parts: Vec<String>,
    /// A plate's views.
    pub views: Vec<View>,
    /// What its lengths stand for, unless it is a perspective.
    pub measure: Option<Measure>,
    /// From the bottom up.
    pub layers: Vec<Layer>,
}

/// One of a plate's views. What starts within its box belongs to it.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// Its name in the setting `plate-views`.
    pub name: String,
    /// The low and the high corner of its box.
    pub bounds: [Place; 2],
}

/// The page in the model's own units, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// The true length that a pixel stands for.
    pub pixel: f64,
    /// Where the bottom left corner is. In a single view, the origin is that of the file.
    pub corner: [f64; 2],
    /// The unit, if it is known.
    pub unit: Option<Unit>,
}

/// A named group of marks of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A family's name, that name after `hidden-`, or `background`, `tones`, `hatching`, `cross-hatching`,
    /// `stipple`, `center-lines`, `cutting-plane`, `arrows`, `scale-bar` or `labels`.
    pub name: String,
    /// The family of its strokes, if they are lines of the model.
    pub family: Option<Family>,
    /// The index of their part, if they are grouped by part.
    pub part: Option<u32>,
    /// Its strokes are drawn in long and short dashes, as centre lines are.
    pub is_chain: bool,
    /// What it holds.
    pub marks: Marks,
}

/// What a layer holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Marks {
    /// One colour over the whole page.
    Wash(Rgb),
    /// Shapes, from the bottom up.
    Fills(Vec<Fill>),
    /// Lines, in the order in which they are drawn.
    Strokes(Nib, Vec<Stroke>),
    /// Text in black.
    Labels(Vec<Label>),
}

impl Marks {
    pub(super) fn is_empty(&self) -> bool {
        match self {
            Self::Wash(_) => false,
            Self::Fills(fills) => fills.is_empty(),
            Self::Strokes(_, strokes) => strokes.is_empty(),
            Self::Labels(labels) => labels.is_empty(),
        }
    }
}

impl Layer {
    /// Whether it holds lines, tones or marks of the model, and no background or notes.
    pub(crate) fn shows_model(&self) -> bool {
        self.family.is_some() || ["tones", "hatching", "cross-hatching", "stipple"].contains(&&*self.name)
    }

    pub(super) fn new(name: &str, marks: Marks) -> Self {
        Self { name: name.into(), family: None, part: None, is_chain: false, marks }
    }
}

impl From<FamilyStrokes> for Layer {
    fn from(FamilyStrokes { family, hidden, nib, strokes, .. }: FamilyStrokes) -> Self {
        let name = format!("{}{}", if hidden { "hidden-" } else { "" }, family.name());
        Self { name, family: Some(family), part: None, is_chain: false, marks: Marks::Strokes(nib, strokes) }
    }
}

/// Fails for a map, whose colours do not follow from n·l.
pub(crate) fn require_flat_tones(map: Map) -> Result<()> {
    match map {
        Map::None => Ok(()),
        _ => Err(Error::setting("map", "SVG, PDF and DXF hold flat tones only; draw a PNG, or leave it out")),
    }
}

impl Page {
    /// Draws a shot by the object method.
    pub fn of(shot: &Shot, options: &VectorOptions) -> Result<Self> {
        options.check()?;
        let picture = Place::from(shot.size.map(|side| side as f32));
        let (margin, unit) = (shot.look.margin, shot.look.unit);
        let pixel_mm = paper::pixel_mm(options.paper, margin, shot.size);
        if pixel_mm <= 0.0 {
            return Err(Error::setting("margin", "it leaves no room on the paper"));
        }
        let framed = picture.add_scalar((2.0 * margin / pixel_mm) as f32);
        let size = options.paper.map_or(framed, |paper| paper.map(|side| (side / pixel_mm) as f32).into());
        let (mut page, corner) = (Self::blank(size, pixel_mm, &shot.look, options)?, (size - picture) / 2.0);
        page.draw(shot, options, shot.size, corner);
        page.measure = shot.camera.orthographic.then(|| {
            let (projector, placement) = (Projector::new(&shot.camera, shot.size), shot.surface.placement());
            let origin = projector.project(placement.to_model([0.0; 3])) + corner.cast();
            let pixel = projector.pixel_at(1.0) * placement.radius;
            Measure { pixel, corner: [-origin.x * pixel, (origin.y - f64::from(size.y)) * pixel], unit }
        });
        Ok(page.finished(options))
    }

    /// The strokes of the layer with this name.
    pub fn strokes(&self, layer: &str) -> &[Stroke] {
        match self.layers.iter().find(|found| found.name == layer) {
            Some(Layer { marks: Marks::Strokes(_, strokes), .. }) => strokes,
            _ => &[],
        }
    }

    /// Black, or white on a dark background.
    pub(crate) fn label_paint(&self) -> Paint {
        let is_dark = |layer: &Layer| matches!(layer.marks, Marks::Wash(colour) if colour.iter().sum::<f32>() < 1.2);
        if self.layers.iter().any(is_dark) { Paint::WHITE } else { Paint::BLACK }
    }

    /// A page with nothing but its background. Fails if vectors cannot give the look.
    pub(super) fn blank(size: Place, pixel_mm: f64, look: &Look, options: &VectorOptions) -> Result<Self> {
        require_flat_tones(look.map)?;
        let background = look.background.filter(|_| options.pen.is_none());
        let layers = background.map(|colour| Layer::new("background", Marks::Wash(colour))).into_iter().collect();
        // Simplification has left the chords inside the true curve by up to its own tolerance.
        let curve_tolerance = if options.pen.is_some() { 0.0 } else { 1.5 * options.tolerance as f32 };
        Ok(Self {
            title: String::new(),
            size,
            pixel_mm,
            curve_tolerance,
            parts: look.parts.groups.clone(),
            views: Vec::new(),
            measure: None,
            layers,
        })
    }

    /// Adds a view with its top left corner at `corner`, each of its layers to the one of its name if there is one.
    /// Its lines are as wide as in a picture of the size `pens_as_in`.
    pub(super) fn draw(&mut self, shot: &Shot, options: &VectorOptions, pens_as_in: Size, corner: Place) {
        let stroke_options =
            StrokeOptions { tolerance: options.tolerance as f32, plotter_pen: self.plotter_pen(options), pens_as_in };
        let Drawing { beneath, tones, marks, above, .. } = Drawing::new(shot, stroke_options);
        let tones = tones.map(|tones| Layer::new("tones", Marks::Fills(tones.fills(stroke_options.tolerance))));
        let marks = marks.into_iter().map(|layer| Layer::new(layer.name, Marks::Strokes(layer.nib, layer.strokes)));
        let shift = |strokes: &mut [Stroke]| {
            strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(|point| point.place += corner);
        };
        for mut layer in
            beneath.into_iter().map(Layer::from).chain(tones).chain(marks).chain(above.into_iter().map(Layer::from))
        {
            layer.name_by_colour(&shot.look.parts.lines);
            match &mut layer.marks {
                Marks::Fills(fills) => fills.iter_mut().for_each(|fill| shift(&mut fill.rings)),
                Marks::Strokes(_, strokes) => shift(strokes),
                Marks::Wash(_) | Marks::Labels(_) => {}
            }
            match (
                self.layers.iter_mut().find(|own| own.name == layer.name).map(|own| &mut own.marks),
                &mut layer.marks,
            ) {
                (Some(Marks::Fills(fills)), Marks::Fills(more)) => fills.append(more),
                (Some(Marks::Strokes(_, strokes)), Marks::Strokes(_, more)) => strokes.append(more),
                _ => self.layers.push(layer),
            }
        }
    }

    fn plotter_pen(&self, options: &VectorOptions) -> Option<f32> {
        options.pen.map(|width| (width / self.pixel_mm) as f32)
    }

    /// With no empty layer. For a plotter, text becomes strokes, and each layer starts where the last one ended.
    pub(super) fn finished(mut self, options: &VectorOptions) -> Self {
        self.group_by_part();
        for layer in &mut self.layers {
            if let Marks::Strokes(_, strokes) = &mut layer.marks {
                strokes.retain(|stroke| stroke.points.iter().any(|point| point.opacity * OPACITIES as f32 >= 0.5));
            }
        }
        self.layers.retain(|layer| !layer.marks.is_empty());
        let Some(width) = self.plotter_pen(options) else { return self };
        self.layers.iter_mut().for_each(Layer::cut_chains);
        let mut pen = Place::zeros();
        for Layer { marks, .. } in &mut self.layers {
            if let Marks::Labels(labels) = marks {
                let nib = Nib { width, paint: Paint::BLACK, opacity: 1.0, dashes: None };
                *marks = Marks::Strokes(nib, labels.iter().flat_map(lettering::outlines).collect());
            }
            if let Marks::Strokes(nib, strokes) = marks {
                *strokes = plotter::movements(strokes, nib.dashes.take(), width, &mut pen);
                nib.width = width;
            }
        }
        self
    }

    /// Rounds a length to the power of ten that is at most a twenty-thousandth of the page.
    pub(crate) fn rounding(&self) -> impl Fn(f32) -> f32 + use<> {
        let steps = libm::exp10f(libm::log10f(20_000.0 / self.size.max()).ceil().max(2.0));
        move |length| (length * steps).round() / steps + 0.0
    }
}
