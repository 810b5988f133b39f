//! Removes the parts of strokes that run along ink that is there already, so that each stretch of line is drawn once.
//!
//! Several edges fall on one line in an elevation, a crease is often a contour too, and contours along edges zigzag in
//! depth, so that the outline is seen in scraps that overlap.

use super::chain::{Gaps, bridge};
use super::family_strokes::{FamilyStrokes, fineness};
use super::grid::{CellLists, Grid};
use super::stroke::{Place, Point, Stroke};
use crate::family::Family;
use crate::interval::not_negative;
use crate::visibility::OcclusionRule;

/// The reach, in line widths: how near one line must run to another to add nothing to it.
const OVERLAP: f32 = 0.2;

/// In reaches: a stroke that passes through other ink within this length only crosses it.
const CROSSING: f32 = 6.0;

/// The cosine from which two steps run along each other, however briefly.
const PARALLEL: f32 = 0.98;

/// Ink covers a line that is no more opaque than itself by this much.
const OPACITY_SLACK: f32 = 0.05;

/// `layers` are in the order of their pens. `scale` takes pixels of an 800-pixel picture to those of this one.
pub(super) fn remove(layers: &mut [FamilyStrokes], size: Place, scale: f32) {
    // Two dashed lines side by side would fill each other's gaps, and a thin tangent is lost in the outline that it runs along.
    let reach = |layer: &FamilyStrokes| {
        fineness(layer.nib.width, scale) * if layer.hidden || layer.family == Family::Tangents { 1.0 } else { OVERLAP }
    };
    let most = layers.iter().map(reach).fold(0.0, f32::max);
    // Of two lines in one place there stays the one that is seen, then the paint on top, the wider, and the exact one.
    let paints: Vec<_> = layers.iter().rev().map(|layer| layer.nib.paint).collect();
    let mut ranked: Vec<_> = layers.iter_mut().filter(|layer| !layer.strokes.is_empty() && !layer.unfinished).collect();
    ranked.sort_by_key(|layer| {
        let beneath = paints.iter().position(|&paint| paint == layer.nib.paint);
        (layer.hidden, beneath, !layer.nib.width.to_bits(), layer.rank())
    });
    let mut inked = Inked::new(size, most);
    for layer in ranked {
        let (strokes, reach, fine) =
            (std::mem::take(&mut layer.strokes), reach(layer), fineness(layer.nib.width, scale));
        layer.strokes = match layer.family {
            // The surface is painted over half of a silhouette, so it cannot stand in for another family's line.
            _ if layer.rule == OcclusionRule::Background => {
                let reach = 0.5 * reach;
                closed(Inked::new(size, reach).add(strokes, reach, 0.0), fine)
            }
            _ if layer.hidden => {
                let mut strokes = bridge(inked.add(strokes, reach, 0.0), Gaps::within(1.2 * fine, 2.0 * fine));
                strokes.retain(|stroke| stroke.length() > 2.0 * fine);
                strokes
            }
            Family::Contours if layer.rule.is_exact() => {
                bridge(inked.add(strokes, reach, 0.0), Gaps::within(0.6 * fine, fine))
            }
            _ => inked.add(strokes, reach, 0.0),
        };
    }
}

/// Joins the parts of an outline, which meet where they pass behind each other, or stop short at the tip of a narrow
/// notch. What stays open is a spur, such as a sheet seen edge-on.
fn closed(strokes: Vec<Stroke>, width: f32) -> Vec<Stroke> {
    let mut strokes =
        [0.4, 1.0, 2.0, 4.0].into_iter().fold(strokes, |strokes, gap| bridge(strokes, Gaps::any(gap * width)));
    for stroke in strokes.iter_mut().filter(|stroke| !stroke.is_closed() && stroke.points.len() > 2) {
        if stroke.end(0).distance(stroke.end(1)) <= 4.0 * width {
            stroke.points.push(stroke.end(0));
        }
    }
    strokes.retain(|stroke| stroke.is_closed() || stroke.length() > 4.0 * width);
    strokes
}

impl FamilyStrokes {
    /// Lower for the layer that keeps a line which two have: lines along edges come first, and of those contours
    /// first and intersections last.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (!self.rule.is_exact(), self.family != Family::Contours, self.family == Family::Intersections)
    }
}

/// A straight step of the pen.
struct Step {
    start: Place,
    direction: Place,
    length: f32,
    opacity: f32,
    /// The change in opacity for each pixel along it.
    fading: f32,
    width: f32,
}

/// A part of a stroke that lies on ink, by its distances from the stroke's start.
#[derive(Clone, Copy)]
struct Overlap {
    from: f32,
    to: f32,
    /// Whether it runs along that ink, and does not just cross it.
    parallel: bool,
}

/// The ink that has been laid down.
pub(super) struct Inked {
    steps: Vec<Step>,
    /// The steps within `most_reach` of each cell.
    cells: CellLists<u32>,
    most_reach: f32,
    /// Working memory: the overlaps of the current stroke, and those found in one cell.
    overlaps: Vec<Overlap>,
    found: Vec<Overlap>,
}

impl Inked {
    /// A blank picture.
    pub fn new(size: Place, most_reach: f32) -> Self {
        let cells = CellLists::new(Grid::over([Place::zeros(), size], 1 << 15, 4.0 * most_reach));
        Self { steps: Vec::new(), cells, most_reach, overlaps: Vec::new(), found: Vec::new() }
    }

    /// Lays down strokes, the longest first. Returns their parts that are farther than `reach` from earlier ink which
    /// is as wide and as opaque, but for remnants shorter than `least`.
    pub fn add(&mut self, mut strokes: Vec<Stroke>, reach: f32, least: f32) -> Vec<Stroke> {
        strokes.sort_by_cached_key(|stroke| !stroke.length().to_bits());
        let mut kept = Vec::with_capacity(strokes.len());
        for stroke in strokes {
            self.overlaps.clear();
            let length = stroke.steps().fold(0.0, |travelled, step| travelled + self.lay(step, travelled, reach));
            let bridged = bridged(stroke.end(0), reach);
            self.overlaps.dedup_by(|later, earlier| {
                let touch = later.from <= earlier.to + bridged;
                if touch {
                    (earlier.to, earlier.parallel) = (later.to, earlier.parallel | later.parallel);
                }
                touch
            });
            let is_whole = |overlap: &Overlap| overlap.from <= reach && overlap.to >= length - reach;
            let crosses =
                |overlap: &Overlap| overlap.to - overlap.from < if overlap.parallel { reach } else { CROSSING * reach };
            let covers_most = |overlap: &Overlap| is_whole(overlap) && 2.0 * (overlap.to - overlap.from) > length;
            self.overlaps.retain(|overlap| covers_most(overlap) || !crosses(overlap));
            if self.overlaps.is_empty() {
                kept.push(stroke);
                continue;
            }
            let starts = [0.0].into_iter().chain(self.overlaps.iter().map(|overlap| overlap.to));
            let parts = starts.zip(self.overlaps.iter().map(|overlap| overlap.from).chain([length]));
            stroke.add_parts(parts.filter(|(from, to)| to - from > least.max(reach)), &mut kept);
        }
        kept
    }

    /// Notes where a step lies on ink, and inks the rest of it. Returns its length.
    fn lay(&mut self, ends @ [from, to]: [Point; 2], travelled: f32, reach: f32) -> f32 {
        let (length, first) = (from.distance(to), self.overlaps.len());
        if length == 0.0 {
            return length;
        }
        let direction = (to.place - from.place) / length;
        // The step is followed about a cell at a time, and passes at once over all that one overlap covers.
        let mut done = 0.0;
        while done < length {
            let (stop, steps, found) = (length.min(done + self.cells.grid.side), &self.steps, &mut self.found);
            self.cells.visit(
                [from.place + direction * done, from.place + direction * stop],
                0.0,
                usize::MAX,
                |index| {
                    let overlap = steps[index as usize].overlap(ends, length, direction, reach);
                    found.extend(overlap.filter(|overlap| overlap.to > done && overlap.from < stop));
                },
            );
            found.sort_unstable_by(|a, b| a.from.total_cmp(&b.from).then(b.to.total_cmp(&a.to)));
            for overlap in found.drain(..) {
                if overlap.to > done {
                    self.overlaps.push(Overlap { from: overlap.from.max(done), ..overlap });
                    done = overlap.to;
                }
            }
            done = done.max(stop);
        }
        let (fading, mut start) = ((to.opacity - from.opacity) / length, 0.0);
        for index in first..=self.overlaps.len() {
            let Overlap { from: stop, to: next, parallel } =
                self.overlaps.get(index).copied().unwrap_or(Overlap { from: length, to: length, parallel: false });
            // A scrap beside an overlap is about to be dropped with it.
            let is_inner = index > first && index < self.overlaps.len();
            if stop - start > if is_inner { bridged(from, reach) } else { reach } || self.overlaps.len() == first {
                let (place, opacity) = (from.place + direction * start, from.opacity + fading * start);
                self.cells.insert([place, from.place + direction * stop], self.most_reach, self.steps.len() as u32);
                let width = from.width.min(to.width);
                self.steps.push(Step { start: place, direction, length: stop - start, opacity, fading, width });
            }
            if let Some(overlap) = self.overlaps.get_mut(index) {
                *overlap = Overlap { from: travelled + stop, to: travelled + next, parallel };
            }
            start = next;
        }
        length
    }
}

/// The longest gap between two overlaps that counts as none. Ink is taken as a box around each step, but its round
/// ends and joins reach farther.
fn bridged(point: Point, reach: f32) -> f32 {
    (0.8 * point.width).clamp(reach, 4.0 * reach)
}

impl Step {
    /// The part of another step, of this length and direction, that lies within `reach` beside this one.
    #[inline(always)]
    fn overlap(&self, [from, to]: [Point; 2], length: f32, direction: Place, reach: f32) -> Option<Overlap> {
        let offsets = [from.place - self.start, to.place - self.start];
        let along = offsets.map(|offset| self.direction.dot(&offset));
        let aside = offsets.map(|offset| self.direction.perp(&offset));
        let slack = 0.01 * reach;
        let misses = |[a, b]: [f32; 2], low: f32, high: f32| (a.max(b) < low) | (a.min(b) > high);
        if misses(along, slack, self.length - slack)
            | misses(aside, -reach, reach)
            | (self.width < from.width.max(to.width))
        {
            return None;
        }
        let darker = |k: usize, point: Point| self.opacity + self.fading * along[k] + OPACITY_SLACK - point.opacity;
        let margins = [
            along,
            along.map(|along| self.length - along),
            aside.map(|aside| reach - aside),
            aside.map(|aside| reach + aside),
            [darker(0, from), darker(1, to)],
        ];
        let part =
            margins.into_iter().try_fold([0.0, 1.0], |part, margin| not_negative(part, margin.map(f64::from)))?;
        let [from, to] = part.map(|t| t as f32 * length);
        Some(Overlap { from, to, parallel: self.direction.dot(&direction).abs() > PARALLEL })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(lines: &[&[[f32; 2]]]) -> Vec<f32> {
        let strokes = lines.iter().map(|line| Stroke::through(line.iter().map(|&place| place.into()))).collect();
        Inked::new(Place::repeat(100.0), 1.0)
            .add(strokes, 1.0, 0.0)
            .iter()
            .map(|stroke| stroke.length().round())
            .collect()
    }

    #[test]
    fn a_parallel_is_dropped_and_a_crossing_is_kept() {
        let (parallel, crossing) = ([[10.0, 50.5], [60.0, 50.5]], [[30.0, 30.0], [30.0, 70.0]]);
        assert_eq!(lengths(&[&parallel, &[[0.0, 50.0], [99.0, 50.0]], &crossing]), [99.0, 40.0]);
    }

    #[test]
    fn a_stroke_that_doubles_back_keeps_only_what_is_new() {
        assert_eq!(lengths(&[&[[20.0, 9.0], [80.0, 9.0], [5.0, 9.0]]]), [60.0, 15.0]);
    }
}
