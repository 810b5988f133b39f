//! Contours and rims keep their place and width, but lose what a scan's roughness adds to them.

use super::ink::{Ink, Near};
use super::{Finisher, PARALLEL, STEP};
use crate::drawing::chain::{Gaps, bridge};
use crate::drawing::family_strokes::FamilyStrokes;
use crate::drawing::stroke::{Point, Stroke};
use crate::family::Family;
use crate::parallel::Jobs;

/// The width of the smoothing, and the farthest that it moves a point: for an outline, and for a ragged rim.
const CALM: [f32; 2] = [4.0, 0.7];
const RAGGED_CALM: [f32; 2] = [7.0, 3.0];
/// A longer step is a straight edge of the shape.
const STRAIGHT: f32 = 12.0;
/// A contour that is shorter is a bump's, if one end lies in the open, and if both do.
const CRUMB: [f32; 2] = [13.0, 22.0];
/// The diagonal of a speck's box, and the length of a shred of a ragged rim, at most.
const SPECK: f32 = 6.0;
const SHRED: f32 = 60.0;
/// A ragged rim is only roughly where it is drawn, and is lighter.
const RAGGED_WIDTH: f32 = 0.6;
/// In line widths: a contour that runs this near a longer line only thickens it.
const THICKENS: f32 = 0.9;
/// And one that never strays farther than this many times as far is left out whole.
const WART: f32 = 1.5;
/// In line widths: the gap between two ends that is bridged. Nothing that is drawn in front could show in it.
const BRIDGED: f32 = 1.3;
/// A rim is ragged if it turns to and fro by more radians than this for each grain.
const RAGGED: f32 = 0.12;
/// Its bays are cut off where their mouths are narrower than this, and they are shorter than so many steps.
const MOUTH: f32 = 9.0;
const LONGEST_BAY: usize = 256;

/// A stroke, after its number in the ink.
type Laid = (u32, Stroke);

impl Finisher {
    /// Lays contours and the lines along edges. Returns each stroke's number in the ink.
    pub(super) fn lay_outlines(
        &self,
        layers: &mut [&mut FamilyStrokes],
        ink: &mut Ink,
        tolerance: f32,
    ) -> Vec<Vec<u32>> {
        let mut numbers = Vec::new();
        for layer in layers.iter_mut() {
            if matches!(layer.family, Family::Contours | Family::Boundaries) && !self.is_solid {
                let gap = BRIDGED * self.room(layer.nib.width);
                layer.strokes = bridge(std::mem::take(&mut layer.strokes), Gaps::within(gap, gap));
                let calmed = |stroke| self.calmed(stroke, layer.family == Family::Boundaries, tolerance);
                layer.strokes = layer.strokes.chunks(4).flat_map_jobs(|job| job.iter().filter_map(calmed).collect());
            }
            numbers.push(layer.strokes.iter().map(|stroke| ink.lay(stroke)).collect::<Vec<_>>());
        }
        for (layer, numbers) in layers.iter_mut().zip(&mut numbers) {
            let laid = numbers.iter().copied().zip(layer.strokes.drain(..)).collect();
            (*numbers, layer.strokes) = match layer.family {
                Family::Contours => self.single_contours(laid, ink),
                _ => self.without_shreds(laid, layer.nib.width, ink),
            }
            .into_iter()
            .unzip();
        }
        numbers
    }

    fn calmed(&self, outline: &Stroke, is_rim: bool, tolerance: f32) -> Option<Stroke> {
        let mut calm;
        if is_rim && self.is_ragged(outline) {
            calm = self.smoothed(&self.without_bays(outline)?, RAGGED_CALM, f32::MAX);
            calm.points.iter_mut().for_each(|point| point.width *= RAGGED_WIDTH);
        } else {
            calm = self.smoothed(outline, CALM, STRAIGHT);
        }
        calm.simplify(0.5 * tolerance);
        Some(calm)
    }

    /// Erases the stretches of contours that only thicken a longer one, and then the crumbs.
    fn single_contours(&self, mut contours: Vec<Laid>, ink: &mut Ink) -> Vec<Laid> {
        contours.sort_by_key(|&(number, _)| !ink.length(number).to_bits());
        let mut single = Vec::new();
        for (number, contour) in contours {
            match self.apart_from_longer(&contour, number, ink) {
                None => single.push((number, contour)),
                Some(parts) => {
                    ink.erase(number);
                    single.extend(parts.into_iter().map(|part| (ink.lay(&part), part)));
                }
            }
        }
        single.reverse();
        single.retain(|&(number, ref contour)| {
            if self.is_crumb(contour, number, ink) {
                ink.erase(number);
            }
            !ink.is_erased(number)
        });
        single.iter_mut().for_each(|(number, contour)| self.run_into_ink(contour, *number, ink));
        single
    }

    /// Erases the specks that touch nothing, and the shreds of ragged rims, which touch only each other. Those are
    /// narrower than the nib.
    fn without_shreds(&self, mut strokes: Vec<Laid>, nib: f32, ink: &mut Ink) -> Vec<Laid> {
        let (reach, is_shred) =
            (1.2 * self.room(nib), |width: f32, length: f32| width < 0.9 * nib && length < SHRED * self.grain);
        let is_slight = |&mut (number, ref mut stroke): &mut Laid| {
            let holds = |near: Near| near.stroke != number && !is_shred(near.width, ink.length(near.stroke));
            let is_held =
                |end| self.is_cut_off(stroke.end(end), reach) || ink.near(stroke.end(end).place, reach).any(holds);
            let [low, high] = stroke.bounds();
            ((high - low).norm() < SPECK * self.grain || is_shred(stroke.end(0).width, ink.length(number)))
                && !(is_held(0) && is_held(1))
        };
        let slight: Vec<_> = strokes.extract_if(.., is_slight).collect();
        slight.iter().for_each(|&(number, _)| ink.erase(number));
        strokes
    }

    /// What is left of a contour without the stretches that only thicken a longer line. `None` if it has none.
    fn apart_from_longer(&self, contour: &Stroke, number: u32, ink: &Ink) -> Option<Vec<Stroke>> {
        let (length, width) = (ink.length(number), contour.end(0).width);
        let (even, reach) = (contour.resampled(1.5 * STEP * self.grain), THICKENS * self.room(width));
        let longest = |lines: &mut dyn Iterator<Item = Near>| {
            let longer = lines.filter(|near| ink.length(near.stroke) > length && near.width >= width);
            longer.map(|near| near.stroke).max_by_key(|&stroke| ink.length(stroke).to_bits())
        };
        let thickens = |index: usize| {
            let run = even.direction_at(index);
            longest(
                &mut ink
                    .beside(even.points[index].place, reach)
                    .filter(|near| near.direction.dot(&run).abs() > PARALLEL),
            )
        };
        let (doubled, last) = ((0..even.points.len()).map(thickens).collect::<Vec<_>>(), even.points.len() - 1);
        // A step goes only if both its ends lie beside one line, so what is left still touches that.
        let (steps, step) = (
            doubled.windows(2).map(|ends| ends[0].is_some() && ends[0] == ends[1]).collect::<Vec<_>>(),
            contour.length() / last as f32,
        );
        steps.contains(&true).then(|| {
            let (mut parts, mut start) = (Vec::new(), 0);
            let runs = steps.chunk_by(|a, b| a == b).filter_map(|run| {
                start += run.len();
                (!run[0]).then_some(((start - run.len()) as f32 * step, start as f32 * step))
            });
            contour.add_parts(runs, &mut parts);
            // What parts from the other line only briefly, and leads to no third, would be a wart on it.
            let is_wart = |part: &Stroke| {
                let mut hugged = part
                    .resampled(reach)
                    .points
                    .into_iter()
                    .map(|point| longest(&mut ink.beside(point.place, WART * reach)));
                let mut met = [0, 1].into_iter().flat_map(|end| ink.near(part.end(end).place, reach));
                hugged.next().flatten().is_some_and(|first| {
                    hugged.all(|line| line == Some(first)) && met.all(|near| [number, first].contains(&near.stroke))
                })
            };
            parts.retain(|part| !is_wart(part));
            parts
        })
    }

    /// Leads each end that stops just short of another line, or just beside it, into that line.
    fn run_into_ink(&self, contour: &mut Stroke, number: u32, ink: &Ink) {
        let width = self.room(contour.end(0).width);
        for _ in 0..if contour.is_closed() { 0 } else { 2 } {
            contour.points.reverse();
            let (end, heading) = (contour.end(1), contour.direction_at(contour.points.len() - 1));
            let touched: Vec<_> = ink.near(end.place, 0.4 * width).map(|near| near.stroke).collect();
            let others = ink.near(end.place + heading * width, 1.6 * width);
            let others = others.filter(|near| near.stroke != number && !touched.contains(&near.stroke));
            // A line across its way, or a longer one, is where it is meant to end.
            let stops = |near: Near| {
                ink.length(near.stroke) > ink.length(number)
                    || (near.stroke != number && near.direction.dot(&heading).abs() < PARALLEL)
            };
            if !ink.near(end.place, 0.4 * width).any(stops) {
                let nearest = others.min_by(|a, b| a.distance.total_cmp(&b.distance));
                contour.points.extend(nearest.map(|near| Point { place: near.place, ..end }));
            }
        }
    }

    fn is_crumb(&self, contour: &Stroke, number: u32, ink: &Ink) -> bool {
        let (length, reach) = (ink.length(number), 1.2 * self.room(contour.end(0).width));
        let [one_free, both_free] = CRUMB.map(|least| length < least * self.grain / self.finishing.detail.sqrt());
        let is_free = |end| {
            ink.widest_near(contour.end(end).place, reach, number).is_none()
                && !self.is_cut_off(contour.end(end), reach)
        };
        // A speck of a part that is far away is all outline.
        let meets_itself = length > 2.0 * reach && contour.end(0).distance(contour.end(1)) < 0.3 * reach;
        // One that touches two lines may be what closes the outline.
        let links = || {
            let places = contour.resampled(reach).points.into_iter().map(|point| point.place);
            let mut touched = places
                .flat_map(|place| ink.near(place, reach))
                .map(|near| near.stroke)
                .filter(|&other| other != number);
            touched.next().is_some_and(|first| touched.any(|other| other != first))
        };
        both_free
            && !meets_itself
            && !links()
            && if one_free { is_free(0) || is_free(1) } else { is_free(0) && is_free(1) }
    }

    fn is_ragged(&self, rim: &Stroke) -> bool {
        // Jitter that is narrower than the line is only smoothed.
        let mut rim = rim.clone();
        rim.simplify(self.grain);
        let runs: Vec<_> = rim.steps().map(|[from, to]| to.place - from.place).collect();
        let turns = runs.windows(2).map(|pair| libm::atan2f(pair[0].perp(&pair[1]), pair[0].dot(&pair[1])));
        let [left, right] = turns.fold([0.0; 2], |[left, right], turn| [left + turn.max(0.0), right - turn.min(0.0)]);
        // A gear's rim turns as much, but in straight lines that have a length.
        let is_fine = rim.length() < 0.7 * STRAIGHT * self.grain * runs.len() as f32;
        is_fine && 2.0 * left.min(right) > RAGGED * rim.length() / self.grain
    }

    /// `None` if it was all bays.
    fn without_bays(&self, rim: &Stroke) -> Option<Stroke> {
        let (even, mouth) = (rim.resampled(STEP * self.grain).points, MOUTH * self.grain);
        let across = |&from: &usize| {
            let mut later = (from + 1..even.len().min(from + LONGEST_BAY)).rev();
            later.find(|&to| {
                even[from].distance(even[to]) < mouth.min(0.4 * STEP * self.grain * (to - from) as f32)
                    || to == from + 1
            })
        };
        let calm = Stroke { points: std::iter::successors(Some(0), across).map(|index| even[index]).collect() };
        (calm.length() > 2.0 * mouth || calm.length() > 0.5 * rim.length()).then_some(calm)
    }
}
