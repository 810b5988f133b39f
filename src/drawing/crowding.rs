//! Thins the lines of dense detail, such as fins and railings, so that paper shows between them.

use super::family_strokes::FamilyStrokes;
use super::overlaps::Inked;
use super::stroke::{Place, Stroke};
use crate::family::Family;

/// In pixels of an 800-pixel picture: the side of the cells in which ink is measured, three by three.
const CELL: f32 = 4.0;
/// The share of the paper that ink may cover. An outline and an edge side by side stay under it.
const MOST_COVER: f32 = 0.36;
/// The widths that a crowded stroke may take, as shares of its own.
const THINNED: [f32; 3] = [0.65, 0.45, 0.3];
/// In the same pixels: the thinnest line, and the least distance between two of those.
const THINNEST: f32 = 0.7;
const CLOSEST: f32 = 1.3;

/// The ink in each cell, as a share of the area of nine.
struct Cover {
    cell: f32,
    columns: usize,
    shares: Vec<f32>,
}

impl Cover {
    /// The cells along a stroke, each with the length that it stands for.
    fn along(&self, stroke: &Stroke) -> impl Iterator<Item = (usize, f32)> + use<'_> {
        let steps: Vec<_> = stroke.steps().collect();
        steps.into_iter().flat_map(move |[from, to]| {
            let (length, rows) = (from.distance(to), self.shares.len() / self.columns);
            let count = (2.0 * length / self.cell).ceil();
            (0..count as usize).map(move |index| {
                let place = from.place.lerp(&to.place, (index as f32 + 0.5) / count) / self.cell;
                let [column, row] =
                    [(place.x, self.columns), (place.y, rows)].map(|(x, most)| (x as usize + 1).min(most - 2));
                (row * self.columns + column, length / count)
            })
        })
    }

    fn around(&self, cell: usize) -> f32 {
        [cell - self.columns, cell, cell + self.columns]
            .iter()
            .flat_map(|&middle| &self.shares[middle - 1..=middle + 1])
            .sum()
    }
}

/// `scale` takes pixels of an 800-pixel picture to those of this one. Each stroke keeps one width.
pub(super) fn thin(layers: &mut [FamilyStrokes], size: Place, scale: f32) {
    let mut layers: Vec<_> = layers
        .iter_mut()
        .filter(|layer| !layer.hidden && layer.is_along_edges() && layer.family != Family::Sections)
        .collect();
    // Wide pens are measured in wide cells, so that no line crowds itself.
    let widest = layers.iter().map(|layer| layer.nib.width).fold(0.0, f32::max);
    let cell = (CELL * scale).max(1.5 * widest).max(size.max() / 1024.0);
    let [columns, rows] = [size.x, size.y].map(|side| (side / cell) as usize + 3);
    let mut cover = Cover { cell, columns, shares: vec![0.0; columns * rows] };
    let mut shares = cover.shares.clone();
    for layer in &layers {
        for (index, length) in layer.strokes.iter().flat_map(|stroke| cover.along(stroke)) {
            shares[index] += length * layer.nib.width / (9.0 * cell * cell);
        }
    }
    cover.shares = shares;
    layers.sort_by_key(|layer| !layer.nib.width.to_bits());
    let (mut inked, thinnest) = (Inked::new(size, CLOSEST * scale), THINNEST * scale.max(scale.sqrt()));
    for layer in layers {
        let width = layer.nib.width;
        let is_crowded = |stroke: &mut Stroke| {
            let ink: f32 = cover.along(stroke).map(|(cell, length)| length * cover.around(cell)).sum();
            let room = MOST_COVER * stroke.length() / ink;
            let thinned = THINNED.into_iter().find(|&share| share < 1.1 * room).unwrap_or(THINNED[2]);
            if room < 0.8 {
                stroke.points.iter_mut().for_each(|point| point.width = (thinned * width).max(thinnest).min(width));
            }
            room < 0.4
        };
        let crowded = layer.strokes.extract_if(.., is_crowded).collect();
        layer.strokes.extend(inked.add(crowded, CLOSEST * scale, 3.0 * scale));
    }
}
