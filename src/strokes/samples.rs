//! What is seen at each point of a lattice. It gives the answers of [`Occluders::hit`], but visits each facet once.

use std::ops::Range;

use nalgebra::Vector2;
use rayon::prelude::*;

use super::facet::Facet;
use super::occluders::{Hit, Occluders};
use super::stroke::Place;

const NOTHING: u32 = u32::MAX;

/// A facet that spans more columns than this is first narrowed to each row.
const WIDE: usize = 8;

/// The nearest facet at the centre of each cell of a square lattice, which starts at the picture's corner.
pub(crate) struct Samples {
    spacing: f32,
    counts: [usize; 2],
    nearest: Vec<u32>,
}

impl Samples {
    pub fn new(occluders: &Occluders, spacing: f32) -> Self {
        let counts @ [columns, rows] = occluders.screen.size.map(|side| (side as f32 / spacing + 0.5) as usize).into();
        let (mut nearest, samples) = (vec![NOTHING; columns * rows], Self { spacing, counts, nearest: Vec::new() });
        let band = rows.div_ceil(2 * rayon::current_num_threads()).max(1);
        nearest.par_chunks_mut(band * columns.max(1)).enumerate().for_each(|(index, nearest)| {
            samples.fill(&occluders.facets, index * band..rows.min((index + 1) * band), nearest);
        });
        Self { nearest, ..samples }
    }

    fn fill(&self, facets: &[Facet], rows: Range<usize>, nearest: &mut [u32]) {
        let mut best = vec![f32::MIN; nearest.len()];
        for (index, facet) in (0..).zip(facets) {
            let [a, b, c] = &facet.corners;
            let (low, high) = (a.inf(b).inf(c), a.sup(b).sup(c));
            for row in self.between(low.y, high.y, rows.clone()) {
                let mut columns = self.between(low.x, high.x, 0..self.counts[0]);
                if columns.len() > WIDE {
                    let y = self.place(0, row).y;
                    let [from, to] = [Vector2::new(low.x, y).cast(), Vector2::new(high.x, y).cast()];
                    let Some(part) = facet.overlap(from, to, [0.0, 1.0]) else { continue };
                    let [left, right] = part.map(|t| low.x + (high.x - low.x) * t as f32);
                    columns = self.between(left - self.spacing, right + self.spacing, columns);
                }
                for column in columns {
                    let at = (row - rows.start) * self.counts[0] + column;
                    let nearness = facet.nearness_at(self.place(column, row)).map(|nearness| nearness as f32);
                    if let Some(nearness) = nearness.filter(|&nearness| nearness > best[at]) {
                        (best[at], nearest[at]) = (nearness, index);
                    }
                }
            }
        }
    }

    /// The rows or columns, of those in `among`, whose centres lie between two coordinates.
    #[inline(always)]
    fn between(&self, low: f32, high: f32, among: Range<usize>) -> Range<usize> {
        let before = |coordinate: f32, slack: f32| (coordinate / self.spacing + 0.5 + slack) as u32 as usize;
        before(low, -0.01).max(among.start)..before(high, 0.01).min(among.end)
    }

    #[inline(always)]
    fn place(&self, column: usize, row: usize) -> Place {
        Place::new(column as f32 + 0.5, row as f32 + 0.5) * self.spacing
    }

    /// The numbers of columns and rows.
    pub fn counts(&self) -> [usize; 2] {
        self.counts
    }

    /// Nothing is seen beyond the lattice.
    #[inline]
    pub fn hit(&self, occluders: &Occluders, column: usize, row: usize) -> Option<Hit> {
        let index =
            (column < self.counts[0] && row < self.counts[1]).then(|| self.nearest[row * self.counts[0] + column])?;
        occluders.hit_on(occluders.facets.get(index as usize)?, self.place(column, row))
    }
}
