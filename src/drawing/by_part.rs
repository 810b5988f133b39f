//! Sorting strokes by the part that they lie on, to colour or to group them.

use std::collections::BTreeMap;

use super::family_strokes::FamilyStrokes;
use super::page::{Layer, Marks, Page};
use super::stroke::{Nib, Stroke};
use crate::model::Selection;
use crate::settings::Paint;

/// The strokes under the key of their part. One that runs on into a part with another key is cut there.
fn sorted<Key: Ord>(strokes: &[Stroke], key: impl Fn(u32) -> Key) -> BTreeMap<Key, Vec<Stroke>> {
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

impl Layer {
    /// A layer in a part's colour has that after its name, since its family has another.
    pub(super) fn name_by_colour(&mut self, paints: &Selection<Paint>) {
        if let (Some(_), Marks::Strokes(Nib { paint: paint @ Paint::Solid(rgb), .. }, _)) = (self.family, &self.marks)
            && paints.values().any(|own| own == *paint)
        {
            self.name = format!("{}-{rgb:06x}", self.name);
        }
    }
}

impl Page {
    /// Splits the layers of lines that lie over the surface, and brings those of each part together.
    pub(super) fn group_by_part(&mut self) {
        if self.parts.is_empty() {
            return;
        }
        let is_lines = |layer: &Layer| layer.family.is_some() && matches!(layer.marks, Marks::Strokes(..));
        let end = self.layers.iter().rposition(is_lines).map_or(0, |last| last + 1);
        let is_fill = |layer: &Layer| matches!(layer.marks, Marks::Fills(_));
        let start = self.layers[..end].iter().rposition(is_fill).map_or(0, |last| last + 1);
        let mut grouped = Vec::new();
        for layer in self.layers.drain(start..end) {
            match &layer.marks {
                Marks::Strokes(nib, strokes) if is_lines(&layer) => {
                    grouped.extend(sorted(strokes, |part| part).into_iter().map(|(part, strokes)| Layer {
                        name: layer.name.clone(),
                        part: Some(part),
                        marks: Marks::Strokes(*nib, strokes),
                        ..layer
                    }));
                }
                _ => grouped.push(layer),
            }
        }
        grouped.sort_by_key(|layer| layer.part);
        self.layers.splice(start..start, grouped);
    }
}
