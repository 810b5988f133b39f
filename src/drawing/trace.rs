//! From one family's segments to its strokes.

use super::chain::{Gaps, Piece, bridge, chain};
use super::family_strokes::{FamilyStrokes, fineness};
use super::finishing::Finisher;
use super::options::StrokeOptions;
use super::stroke::{Nib, Point};
use crate::family::Family;
use crate::lines::{Lines, Segment};
use crate::look::{Pen, picture_scale};
use crate::parallel::Jobs;
use crate::shot::Shot;
use crate::visibility::{OcclusionRule, Projector, Span, precise, spans};

/// In line widths: gaps that are closed, and strokes too short to keep.
const HAIRLINE: f32 = 0.1;
/// In line widths: an intersection shorter than this is a tangle of a few triangles, as scans have.
const TANGLE: f32 = 1.5;
/// The width of a hidden line, as a share of its family's.
const HIDDEN_WIDTH: f32 = 0.6;
/// In the family's widths: a dash of a hidden line, and the gap after it. Round ends lengthen the dash.
const DASHES: [f32; 2] = [4.0 - HIDDEN_WIDTH, 2.5 + HIDDEN_WIDTH];

/// A draughtsman's hidden lines are all as if of a family this wide, in pixels of an 800-pixel picture.
const THIN: f32 = 1.6;

impl FamilyStrokes {
    /// Those that are seen, and the hidden ones if the look has them.
    pub(super) fn trace(
        shot: &Shot,
        projector: &Projector,
        options: StrokeOptions,
        finisher: Option<&Finisher>,
        lines: &Lines,
        pen: &Pen,
    ) -> Vec<Self> {
        let (family, look, scale) = (pen.family, &shot.look, picture_scale(options.pens_as_in));
        let rule = match family {
            Family::Silhouette => OcclusionRule::Background,
            _ if look.criteria.is_exact(family) => OcclusionRule::Edges,
            Family::Contours => OcclusionRule::Contour,
            Family::ApparentRidges if look.pens.iter().all(|pen| pen.family != Family::Contours) => {
                OcclusionRule::SmoothOrContour
            }
            _ => OcclusionRule::Smooth,
        };
        let nib = Nib { width: pen.pixels(options.pens_as_in), paint: pen.paint, opacity: 1.0, dashes: None };
        let with_hidden = look.hidden > 0.0
            && rule != OcclusionRule::Background
            && !matches!(family, Family::Tangents | Family::Sections);
        let mut seen = pieces(shot, projector, scale, rule, &lines.segments, with_hidden);
        let hairline = HAIRLINE * fineness(nib.width, scale);
        let shortest = if family == Family::Intersections { TANGLE / HAIRLINE * hairline } else { hairline };
        let layer = |nib: Nib, hidden: bool, pieces: &[Piece]| {
            if let Some(finisher) = finisher.filter(|_| family.is_finished()) {
                return Self { family, hidden, rule, nib, strokes: finisher.linked(pieces), unfinished: true };
            }
            let mut strokes = bridge(chain(pieces), Gaps::within(hairline, hairline));
            strokes.chunks_mut(16).run_jobs(|job| {
                for stroke in job {
                    let opacity = hidden.then(|| stroke.mean_opacity());
                    for point in &mut stroke.points {
                        // A change of opacity would cut the path, and start its dashes afresh.
                        (point.width, point.opacity) = (nib.width, opacity.unwrap_or(point.opacity));
                    }
                    stroke.simplify(options.tolerance);
                }
            });
            strokes.retain(|stroke| stroke.length() > shortest);
            Self { family, hidden, rule, nib, strokes, unfinished: false }
        };
        let hidden = with_hidden.then(|| {
            let nib = if look.drafting { Nib { width: nib.width.min(THIN * scale.max(0.75)), ..nib } } else { nib };
            let dashes = Some(DASHES.map(|length| length * nib.width));
            let pieces: Vec<_> = seen.extract_if(.., |piece| piece.hidden).collect();
            layer(Nib { width: HIDDEN_WIDTH * nib.width, opacity: look.hidden, dashes, ..nib }, true, &pieces)
        });
        [layer(nib, false, &seen)].into_iter().chain(hidden).collect()
    }
}

/// The parts of some segments that are seen in the picture, and the hidden ones too if asked for. They have no width.
pub(crate) fn pieces(
    shot: &Shot,
    projector: &Projector,
    scale: f32,
    rule: OcclusionRule,
    segments: &[Segment],
    with_hidden: bool,
) -> Vec<Piece> {
    let radius = shot.surface.placement().radius;
    let piece = |Span { segment: Segment { ends: ends @ [start, end], triangle }, part, hidden }: Span| {
        let point = |t: f64| {
            let (position, share) = (precise(&start.position).lerp(&precise(&end.position), t), t as f32);
            Point {
                place: projector.project(position).cast(),
                opacity: start.opacity + (end.opacity - start.opacity) * share,
                width: 0.0,
                depth: (projector.depth(position) * radius) as f32,
                strength: start.strength + (end.strength - start.strength) * share,
                part: shot.surface.part_of(*triangle as usize),
            }
        };
        let joint = |k: usize| if part[k] == k as f64 { ends[k].joint.key() } else { Piece::LOOSE };
        (with_hidden || !hidden).then(|| Piece {
            ends: [point(part[0]), point(part[1])],
            joints: [joint(0), joint(1)],
            hidden,
        })
    };
    spans(shot.surface, projector, scale, rule, segments, piece)
}
