//! A vector drawing as plain data: layers of shapes, strokes and text.

use std::collections::BTreeMap;

use super::stroke::{Place, Stroke};
use crate::settings::{Paint, Rgb};

/// A pixel of CSS and SVG, at 96 to the inch, in millimetres.
pub(super) const PIXEL_MM: f64 = 25.4 / 96.0;

/// Neither format can vary opacity along a path, so a fading stroke is cut into parts of this many opacities.
const OPACITIES: usize = 12;
/// From this one of them up, a second coat hardly shows.
const NEARLY_OPAQUE: usize = 10;

/// A drawing that can be written as SVG or PDF. Lengths are in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// The document's title.
    pub title: String,
    /// Its width and height.
    pub size: Place,
    /// The size of a pixel on paper, in millimetres.
    pub pixel_mm: f64,
    /// From the bottom up.
    pub layers: Vec<Layer>,
}

/// A named group of marks of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A family's name, that name after `hidden-`, or `background`, `tones`, `scale-bar` or `labels`.
    pub name: String,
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

/// A shape of one colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    /// Its colour.
    pub colour: Rgb,
    /// Closed strokes. The shape is what lies inside an odd number of them.
    pub rings: Vec<Stroke>,
}

/// How the strokes of a layer are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nib {
    /// Their width.
    pub width: f32,
    /// A colour, or the inverse of what lies beneath.
    pub paint: Paint,
    /// It multiplies the strokes' own opacity.
    pub opacity: f32,
    /// The lengths of a dash and of a gap, if they are dashed.
    pub dashes: Option<[f32; 2]>,
}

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

/// Paths of one opacity.
pub(super) struct Coat {
    pub opacity: f32,
    /// Round caps would overlap, and show as beads, where the translucent parts of a stroke meet.
    pub round_caps: bool,
    pub paths: Vec<Stroke>,
}

impl Nib {
    /// The strokes as paths of constant opacity, the faintest first.
    pub(super) fn coats(&self, strokes: &[Stroke]) -> Vec<Coat> {
        let limits: [f32; OPACITIES] = std::array::from_fn(|limit| (limit as f32 + 0.5) / OPACITIES as f32);
        let mut coats = BTreeMap::<_, Vec<_>>::new();
        for stroke in strokes {
            let parts = match self.dashes {
                // Cutting it would start the pattern afresh in each part.
                Some(_) => vec![((stroke.mean_opacity().min(1.0) * OPACITIES as f32).round() as usize, stroke.clone())],
                None => stroke.cut_at_opacities(&limits),
            };
            let is_whole = parts.len() == 1;
            for (band, part) in parts.into_iter().filter(|(band, _)| *band > 0) {
                let round_caps = self.dashes.is_none() && (is_whole || band >= NEARLY_OPAQUE);
                coats.entry((band, round_caps)).or_default().push(part);
            }
        }
        let opacity = |band: usize| self.opacity * band as f32 / OPACITIES as f32;
        coats
            .into_iter()
            .map(|((band, round_caps), paths)| Coat { opacity: opacity(band), round_caps, paths })
            .collect()
    }

    /// The colour that is laid down. The inverse is the difference from white.
    pub(super) fn colour(&self) -> Rgb {
        self.paint.rgb().unwrap_or([1.0; 3])
    }
}

impl Page {
    /// The strokes of the layer with this name.
    pub fn strokes(&self, layer: &str) -> &[Stroke] {
        match self.layers.iter().find(|found| found.name == layer) {
            Some(Layer { marks: Marks::Strokes(_, strokes), .. }) => strokes,
            _ => &[],
        }
    }

    /// Black, or white on a dark background.
    pub(super) fn label_paint(&self) -> Paint {
        let is_dark = |layer: &Layer| matches!(layer.marks, Marks::Wash(colour) if colour.iter().sum::<f32>() < 1.2);
        if self.layers.iter().any(is_dark) { Paint::WHITE } else { Paint::BLACK }
    }

    pub(super) fn blank(size: Place, pixel_mm: f64, background: Option<Rgb>) -> Self {
        let layer = background.map(|colour| Layer { name: "background".into(), marks: Marks::Wash(colour) });
        Self { title: String::new(), size, pixel_mm, layers: layer.into_iter().collect() }
    }

    /// Adds a view's layers with their origin at `corner`, each to the layer of its name if there is one.
    pub(super) fn place(&mut self, layers: Vec<Layer>, corner: Place) {
        let shift = |strokes: &mut [Stroke]| {
            strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(|point| point.place += corner);
        };
        for Layer { name, mut marks } in layers {
            match &mut marks {
                Marks::Wash(_) => {}
                Marks::Fills(fills) => fills.iter_mut().for_each(|fill| shift(&mut fill.rings)),
                Marks::Strokes(_, strokes) => shift(strokes),
                Marks::Labels(labels) => labels.iter_mut().for_each(|label| label.place += corner),
            }
            match (self.layers.iter_mut().find(|layer| layer.name == name).map(|layer| &mut layer.marks), marks) {
                (Some(Marks::Fills(fills)), Marks::Fills(more)) => fills.extend(more),
                (Some(Marks::Strokes(_, strokes)), Marks::Strokes(_, more)) => strokes.extend(more),
                (_, marks) => self.layers.push(Layer { name, marks }),
            }
        }
    }

    /// Rounds a length to the power of ten that is at most a twenty-thousandth of the page.
    pub(super) fn rounding(&self) -> impl Fn(f32) -> f32 + use<> {
        let steps = 10f32.powf((20_000.0 / self.size.max()).log10().ceil().max(2.0));
        move |length| (length * steps).round() / steps + 0.0
    }
}
