//! Finishes lines as an artist's strokes: calm, with no crumbs, one where two run together, and tapered at free ends.
//!
//! Lines along the mesh's edges are laid first, and keep their place and width. The lines of a threshold follow, the
//! weightiest first, each in the room that the others have left. Lengths in this module's constants are in *grains*,
//! which are the pixels of an 800-pixel picture.

mod ink;
mod outlines;
mod smoothing;
mod support;
mod taper;

use super::chain::{Gaps, Piece, bridge_where, chain};
use super::family_strokes::{FamilyStrokes, fineness};
use super::stroke::{Place, Point, Stroke};
use crate::family::Family;
use crate::look::Finishing;
use crate::parallel::Jobs;
use crate::shot::{Shot, pixel_at_ball};
use crate::visibility::Projector;
use ink::Ink;

/// A line of a threshold is bridged across this, where its two ends point at each other; and across the first anyway.
const GAPS: [f32; 2] = [2.5, 10.0];
/// A line is seldom seen at a steeper slope than this, in depth over length in the picture.
const STEEPEST: f32 = 4.0;
/// A chain of less weight is left out before that: it would only lead a bridge astray.
const SPECK: f32 = 0.2;
/// The distance between the points of a stroke while it is worked on.
const STEP: f32 = 2.0;
/// The width of the smoothing, and the farthest that it moves a point.
const CALM: [f32; 2] = [6.0, 2.2];
/// Both grow, up to threefold, where a line crosses triangles in longer steps than this.
const USUAL_STEP: f32 = 2.0;
/// And they shrink with a stroke that is shorter than this, which would lose its shape.
const SHORT: f32 = 36.0;
/// The paper between two lines that run together: with less than the first the weaker ends, and up to the second it thins.
const CLEARANCE: [f32; 2] = [0.3, 2.0];
/// The cosine from which two lines run together.
const PARALLEL: f32 = 0.75;
/// The width of the faintest stroke, as a share of the strongest's.
const FAINT_WIDTH: f32 = 0.35;
/// By this share a stroke is wider at the front of the model, and narrower at its back.
const DEPTH_CUE: f32 = 0.2;

/// How one view's strokes are finished.
#[derive(Clone, Copy)]
pub(super) struct Finisher {
    pub finishing: Finishing,
    /// The picture's.
    pub size: Place,
    /// A grain in pixels. It shrinks less than a small picture does, which so drops what it cannot resolve.
    pub grain: f32,
    /// The depth of the subject's centre, its radius, and a pixel's size there, in the file's units.
    pub middle: f32,
    pub radius: f32,
    pub pixel: f32,
    /// The outlines are exact.
    pub is_solid: bool,
}

impl Finisher {
    /// `None` if the look's lines are left as they are found.
    pub fn new(shot: &Shot, projector: &Projector, scale: f32) -> Option<Self> {
        let (finishing, unit) = (shot.look.finishing?, shot.surface.placement().radius);
        let (middle, radius) = (projector.depth(finishing.subject.0), finishing.subject.1);
        Some(Self {
            finishing,
            size: shot.size.map(|side| side as f32).into(),
            grain: scale.max(scale.sqrt()),
            middle: (middle * unit) as f32,
            radius: (radius * unit) as f32,
            pixel: (pixel_at_ball(projector, finishing.subject) * unit) as f32,
            is_solid: shot.surface.is_mostly_solid(),
        })
    }

    /// Joins the pieces of a line of a threshold across its gaps, drops what is clearly too slight, and smooths the
    /// rest. Their points are then a step apart.
    pub fn linked(&self, pieces: &[Piece]) -> Vec<Stroke> {
        let mut chains = chain(pieces);
        chains.retain(|chain| support::weight(chain) > SPECK * self.grain);
        let gaps = Gaps::within(GAPS[0] * self.grain, GAPS[1] * self.grain);
        let key = |point: Point| [point.place.x, point.place.y].map(f32::to_bits);
        let ends = pieces.iter().flat_map(|piece| piece.ends.into_iter().zip(piece.joints));
        let mut cut: Vec<_> = ends.filter(|&(_, joint)| joint == Piece::LOOSE).map(|(end, _)| key(end)).collect();
        cut.sort_unstable();
        let may_link = |ends @ [a, b]: [Point; 2]| {
            let (gap, is_cut) = (a.distance(b), |&end: &Point| cut.binary_search(&key(end)).is_ok());
            // Past an end that is cut off, something stands in front of the line.
            (a.depth - b.depth).abs() <= STEEPEST * self.pixel * (gap + 2.0)
                && (gap < GAPS[0] * self.grain || !ends.iter().any(is_cut))
        };
        let strokes = bridge_where(chains, gaps, may_link);
        let smoothed = |stroke: &Stroke| {
            // The jitter is as wide as the mesh's triangles are in the picture.
            let step = stroke.length() / (stroke.points.len() - 1) as f32 / self.grain;
            let share = (step / USUAL_STEP).clamp(1.0, 3.0).min(stroke.length() / (SHORT * self.grain));
            self.smoothed(stroke, CALM.map(|length| length * share), f32::MAX)
        };
        strokes
            .chunks(16)
            .flat_map_jobs(|job| job.iter().filter(|stroke| self.may_stand(stroke)).map(smoothed).collect())
    }

    /// Finishes the layers that are seen, where those of one paint compete for room, and simplifies them.
    pub fn finish(&self, layers: &mut [FamilyStrokes], tolerance: f32) {
        let takes_part = |layer: &FamilyStrokes| {
            layer.unfinished || (!layer.hidden && (layer.family == Family::Contours || layer.is_along_edges()))
        };
        let mut layers: Vec<_> = layers.iter_mut().filter(|layer| takes_part(layer)).collect();
        layers.sort_by_cached_key(|layer| (String::from(layer.nib.paint), layer.hidden, layer.unfinished));
        for alike in layers.chunk_by_mut(|a, b| (a.nib.paint, a.hidden) == (b.nib.paint, b.hidden)) {
            let widest = alike.iter().map(|layer| self.room(layer.nib.width)).fold(0.0, f32::max);
            let mut ink = Ink::new(self.size, 1.2 * widest + CLEARANCE[1] * self.grain);
            let (fixed, found) = alike.split_at_mut(alike.partition_point(|layer| !layer.unfinished));
            let mut numbers = self.lay_outlines(fixed, &mut ink, tolerance);
            numbers.extend(self.lay_found(found, &mut ink));
            for (layer, numbers) in alike.iter_mut().zip(numbers) {
                if layer.unfinished || layer.family == Family::Contours {
                    let tapers = self.finishing.taper && !layer.hidden;
                    layer.strokes.chunks_mut(8).zip(numbers.chunks(8)).run_jobs(|(strokes, numbers)| {
                        for (stroke, &number) in strokes.iter_mut().zip(numbers) {
                            if tapers {
                                self.taper(stroke, number, &ink);
                            }
                            stroke.simplify(tolerance);
                        }
                    });
                    layer.unfinished = false;
                }
            }
        }
    }

    /// The width that a line claims.
    fn room(&self, width: f32) -> f32 {
        fineness(width, self.grain)
    }

    /// Whether a point lies within `reach` of the picture's edge, where a stroke does not really end.
    fn is_cut_off(&self, point: Point, reach: f32) -> bool {
        (0..2).any(|axis| !(reach..self.size[axis] - reach).contains(&point.place[axis]))
    }

    /// Lays the lines of a threshold, and gives them their widths. Returns each stroke's number in the ink.
    fn lay_found(&self, layers: &mut [&mut FamilyStrokes], ink: &mut Ink) -> Vec<Vec<u32>> {
        let mut strokes = Vec::new();
        for (index, layer) in layers.iter_mut().enumerate() {
            strokes.extend(layer.strokes.drain(..).map(|stroke| (index, stroke)));
        }
        strokes.sort_by_cached_key(|(_, stroke)| !support::weight(stroke).to_bits());
        let mut numbers = vec![Vec::new(); layers.len()];
        for (index, stroke) in strokes {
            let (nib, even) = (layers[index].nib.width, layers[index].hidden || !self.finishing.taper);
            for part in self.clear_of(stroke, self.room(nib), ink) {
                for mut part in self.supported(part, ink) {
                    for point in &mut part.points {
                        let depth = ((point.depth - self.middle) / self.radius).clamp(-1.0, 1.0);
                        let share = point.width
                            * (FAINT_WIDTH + (1.0 - FAINT_WIDTH) * point.opacity)
                            * (1.0 - DEPTH_CUE * depth);
                        (point.width, point.opacity) = (if even { nib } else { nib * share }, 1.0);
                    }
                    numbers[index].push(ink.lay(&part));
                    layers[index].strokes.push(part);
                }
            }
        }
        numbers
    }

    /// The parts of a stroke that do not run together with ink. Their width is a share that falls as they near it.
    fn clear_of(&self, mut stroke: Stroke, width: f32, ink: &Ink) -> Vec<Stroke> {
        let [least, ample] = CLEARANCE.map(|paper| paper * self.grain);
        for index in 0..stroke.points.len() {
            let (run, point) = (stroke.direction_at(index), &mut stroke.points[index]);
            let along = ink.beside(point.place, ink.reach).filter(|near| near.direction.dot(&run).abs() > PARALLEL);
            let paper =
                along.map(|near| near.distance - 0.5 * (0.8 * width + self.room(near.width))).fold(ample, f32::min);
            point.width = if paper < least { 0.0 } else { 0.5 + 0.5 * (paper - least) / (ample - least) };
        }
        stroke.runs(|point| point.width > 0.0)
    }
}
