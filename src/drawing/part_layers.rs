//! A page's layers for the parts that have a colour or a group of their own.

use super::by_part::sorted;
use super::page::{Layer, Marks, Page};
use super::stroke::Nib;
use crate::model::Selection;
use crate::settings::Paint;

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
