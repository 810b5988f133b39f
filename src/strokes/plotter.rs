//! Strokes for a pen that has one width and one strength, and takes time to lift.

use std::collections::BTreeMap;

use super::chain::bridge;
use super::doubles::Inked;
use super::lettering;
use super::options::VectorOptions;
use super::page::{Marks, Nib, Page};
use super::route::route;
use super::stroke::{Place, Stroke};
use super::tracing::Tracing;
use crate::family::Family;
use crate::settings::Paint;

/// A fading line ends where its opacity falls to this.
const FAINTEST: f32 = 0.15;
/// It is drawn only if it somewhere reaches this. With one threshold, a line that hovers near it would break up.
const CONVINCING: f32 = 0.4;
/// In pen widths: the widest gap in a line that the pen stays down across.
const GAP: f32 = 3.0;
/// In pen widths: strokes shorter than this are specks.
const SPECK: f32 = 3.0;
/// In pen widths: a dash, and the gap after it, of which the pen's round ends fill one width.
const DASHES: [f32; 2] = [4.0, 4.0];

/// Makes every stroke opaque and `width` wide, and drops faint lines, doubled ones and specks.
pub(super) fn adapt(tracings: &mut [Tracing], size: Place, width: f32) {
    // Of two lines in one place, the one that is seen stays, and then the one that is exact.
    let mut by_rank: Vec<_> = tracings.iter_mut().collect();
    by_rank
        .sort_by_key(|tracing| (tracing.is_hidden(), !tracing.footing.is_exact(), tracing.family != Family::Contours));
    let mut inked = BTreeMap::new();
    for tracing in by_rank {
        let paint = if tracing.nib.paint == Paint::Inverse { Paint::BLACK } else { tracing.nib.paint };
        let dashes = tracing.nib.dashes.map(|_| DASHES.map(|length| length * width));
        tracing.nib = Nib { width, paint, opacity: 1.0, dashes };
        let inked = inked.entry(String::from(paint)).or_insert_with(|| Inked::new(size, width));
        let join = |strokes: &[Stroke]| bridge(strokes, 1.5 * width, GAP * width);
        let parts = tracing.strokes.iter().flat_map(|stroke| stroke.cut_at_opacities(&[FAINTEST]));
        let mut strokes = join(&parts.filter_map(|(band, part)| (band > 0).then_some(part)).collect::<Vec<_>>());
        let is_long = |stroke: &Stroke| stroke.length() >= SPECK * width;
        strokes.retain(|stroke| is_long(stroke) && stroke.points.iter().any(|point| point.opacity >= CONVINCING));
        strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(|point| point.opacity = 1.0);
        // However little an exact line adds, it may be what closes the outline.
        tracing.strokes = join(&inked.add(strokes, if tracing.footing.is_exact() { 0.0 } else { SPECK * width }));
        tracing.strokes.retain(is_long);
    }
}

impl Page {
    /// For a plotter: turns text and dashes into strokes, and orders each layer from where the last one ended.
    pub(super) fn routed_for(mut self, options: &VectorOptions) -> Self {
        let Some(width) = options.pen.map(|width| (width / self.pixel_mm) as f32) else { return self };
        let mut pen = Place::zeros();
        for layer in &mut self.layers {
            let (nib, strokes) = match &layer.marks {
                Marks::Wash(_) | Marks::Fills(_) => continue,
                Marks::Strokes(nib, strokes) => (*nib, route(strokes, pen)),
                Marks::Labels(labels) => {
                    let outlines: Vec<_> = labels.iter().flat_map(lettering::outlines).collect();
                    (Nib { width, paint: Paint::BLACK, opacity: 1.0, dashes: None }, route(&outlines, pen))
                }
            };
            pen = strokes.last().map_or(pen, |stroke| stroke.end(1).place);
            let strokes = match nib.dashes {
                Some(pattern) => strokes.iter().flat_map(|stroke| stroke.dashes(pattern)).collect(),
                None => strokes,
            };
            layer.marks = Marks::Strokes(Nib { width, dashes: None, ..nib }, strokes);
        }
        self
    }
}
