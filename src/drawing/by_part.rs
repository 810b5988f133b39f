//! Sorting strokes by the part that they lie on.

use std::collections::BTreeMap;

use super::family_strokes::FamilyStrokes;
use super::stroke::{Nib, Stroke};
use crate::model::Selection;
use crate::settings::Paint;

/// The strokes under the key of their part. One that runs on into a part with another key is cut there.
pub(super) fn sorted<Key: Ord>(strokes: &[Stroke], key: impl Fn(u32) -> Key) -> BTreeMap<Key, Vec<Stroke>> {
    let mut sorted = BTreeMap::<_, Vec<_>>::new();
    for stroke in strokes {
        let mut start = 0;
        for run in stroke.points[1..].chunk_by(|a, b| key(a.part) == key(b.part)) {
            let points = stroke.points[start..=start + run.len()].to_vec();
            sorted.entry(key(run[0].part)).or_default().push(Stroke { points });
            start += run.len();
        }
    }
    sorted
}

/// Moves the strokes of the parts that have a colour into layers of that colour.
pub(super) fn colour(layers: &mut Vec<FamilyStrokes>, paints: &Selection<Paint>) {
    if paints.is_empty() {
        return;
    }
    let rgb = |part| if let Some(Paint::Solid(rgb)) = paints.of_part(part) { Some(rgb) } else { None };
    for layer in std::mem::take(layers) {
        layers.extend(sorted(&layer.strokes, rgb).into_iter().map(|(rgb, strokes)| FamilyStrokes {
            nib: Nib { paint: rgb.map_or(layer.nib.paint, Paint::Solid), ..layer.nib },
            strokes,
            ..layer
        }));
    }
}
