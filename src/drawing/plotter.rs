//! Strokes for a pen that has one width and one strength, and takes time to lift.

use std::collections::BTreeMap;

use super::chain::{Gaps, bridge};
use super::family_strokes::FamilyStrokes;
use super::overlaps::Inked;
use super::route::route;
use super::stroke::{Nib, Place, Stroke};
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
pub(super) fn adapt(layers: &mut [FamilyStrokes], size: Place, width: f32) {
    let mut ranked: Vec<_> = layers.iter_mut().collect();
    ranked.sort_by_key(|layer| (layer.hidden, layer.rank()));
    let mut inked = BTreeMap::new();
    for layer in ranked {
        let paint = if layer.nib.paint == Paint::Inverse { Paint::BLACK } else { layer.nib.paint };
        let dashes = layer.nib.dashes.map(|_| DASHES.map(|length| length * width));
        layer.nib = Nib { width, paint, opacity: 1.0, dashes };
        let inked = inked.entry(String::from(paint)).or_insert_with(|| Inked::new(size, width));
        let join = |strokes| bridge(strokes, Gaps::within(1.5 * width, GAP * width));
        let parts =
            layer.strokes.iter().flat_map(|stroke| stroke.cut_at_levels(|point| 0.5 + point.opacity - FAINTEST));
        let mut strokes = join(parts.filter_map(|(level, part)| (level > 0).then_some(part)).collect());
        let is_long = |stroke: &Stroke| stroke.length() >= SPECK * width;
        strokes.retain(|stroke| is_long(stroke) && stroke.points.iter().any(|point| point.opacity >= CONVINCING));
        for point in strokes.iter_mut().flat_map(|stroke| &mut stroke.points) {
            (point.opacity, point.width) = (1.0, width);
        }
        // However little an exact line adds, it may be what closes the outline.
        layer.strokes = join(inked.add(strokes, width, if layer.rule.is_exact() { 0.0 } else { SPECK * width }));
        layer.strokes.retain(is_long);
    }
}

/// The pen's movements, in a good order from where it is, with any dashes cut. It is left at the end of the last.
pub(super) fn movements(strokes: &[Stroke], dashes: Option<[f32; 2]>, width: f32, pen: &mut Place) -> Vec<Stroke> {
    let mut strokes = route(strokes, *pen);
    *pen = strokes.last().map_or(*pen, |stroke| stroke.end(1).place);
    strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(|point| point.width = width);
    match dashes {
        Some(pattern) => strokes.iter().flat_map(|stroke| stroke.dashes(stroke.fitted(pattern))).collect(),
        None => strokes,
    }
}
