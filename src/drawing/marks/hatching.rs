//! Hatching in one view. Strokes swell with the tone, and a second layer crosses the first in deep shadow. A plotter's
//! pen cannot swell, so it draws more of the curves or fewer.

use nalgebra::Vector3;

use super::view::View;
use crate::drawing::stroke::{Point, Stroke};
use crate::parallel::gathered;
use crate::pattern::{Hatch, HatchPoint, Hatching, LEVELS, Site, smooth};

/// Between curves: in pixels of an 800-pixel picture, and for a plotter in widths of its pen.
pub(super) const SPACING: f32 = 4.0;
pub(super) const PEN_SPACING: f32 = 2.2;

/// The tone at which the second layer starts, for dark marks and for light ones.
const CROSSING: [f32; 2] = [0.38, 0.55];
/// From there on, the first layer swells by this share of the tone.
const SWELLING: f32 = 0.45;
/// In spacings: where foreshortening brings curves closer than this, every second one fades out.
const CROWDED: f32 = 0.4;
/// In spacings: a stroke ends where it is thinner than this.
const THINNEST: f32 = 0.015;
/// In spacings: a stroke that is shorter than this is a speck.
const SHORTEST: f32 = 1.2;
/// In pixels: longer steps would show as corners.
const LONGEST_STEP: f32 = 5.0;
/// Halvings of the step in which a curve passes out of sight.
const BISECTIONS: usize = 4;

/// The strokes of each layer.
pub(super) fn draw(view: &View, hatching: &Hatching) -> [Vec<Stroke>; 2] {
    [0, 1]
        .map(|layer| gathered(hatching[layer].len(), 16, |index| strokes(view, &hatching[layer][index], layer, index)))
}

/// The share of the paper that a layer covers, so that both together cover `tone`.
fn share(view: &View, tone: f32, layer: usize) -> f32 {
    let crossing = CROSSING[usize::from(view.marks.are_light)];
    let first = tone.min(crossing + SWELLING * (tone - crossing));
    if layer == 0 { first } else { (tone - first) / (1.0 - first) }
}

/// The strokes along one curve.
fn strokes(view: &View, hatch: &Hatch, layer: usize, index: usize) -> Vec<Stroke> {
    let sides: Vec<_> = hatch.iter().map(|point| view.seen_side(&point.site, point.normal)).collect();
    let (mut strokes, mut start) = (Vec::new(), 0);
    // Each curve has its own threshold, so that a plotter's tone does not change in steps.
    let dither = (index as f32 * 0.618_034).fract();
    for run in sides.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let span = start..start + run.len();
        start = span.end;
        if run[0].is_none() {
            continue;
        }
        let seen = hatch[span.clone()].iter().zip(run.iter().flatten());
        let mut tones: Vec<_> = seen.map(|(point, &normal)| view.darkness.coverage(&point.site, normal)).collect();
        smooth(&mut tones, false);
        let shares: Vec<_> = tones.iter().map(|&tone| share(view, tone, layer)).collect();
        if shares.iter().all(|&share| share <= 0.0) {
            continue;
        }
        let widths = widths(view, &hatch[span.clone()], &shares, dither);
        let point =
            |k: usize, position| view.point(&Site { position, ..hatch[span.start + k].site }, widths[k], tones[k]);
        let edge = |k: usize, hidden: Option<usize>| {
            Some(point(k, last_seen(view, &hatch[span.start + k], hatch.get(hidden?)?)))
        };
        let inner = span.clone().map(|at| point(at - span.start, hatch[at].site.position));
        let points = edge(0, span.start.checked_sub(1)).into_iter().chain(inner);
        let points: Vec<_> = points.chain(edge(run.len() - 1, Some(span.end))).collect();
        if points.len() > 1 {
            add_inked_parts(view, Stroke { points }, &mut strokes);
        }
    }
    // A ring that is partly hidden is one stroke through the place where it closes.
    if let [first, .., last] = &mut strokes[..]
        && first.end(0).place == last.end(1).place
    {
        last.points.extend(&first.points[1..]);
        strokes.swap_remove(0);
    }
    strokes.into_iter().filter_map(|stroke| finished(view, stroke)).collect()
}

/// The width at each point. For a plotter it only says where to draw: where it is over [`THINNEST`].
fn widths(view: &View, points: &[HatchPoint], shares: &[f32], dither: f32) -> Vec<f32> {
    let gap = |point: &HatchPoint| {
        let [area, length] = view.measure(point.site.position, [point.normal.cross(&point.gap).normalize(), point.gap]);
        area / length.max(1e-9)
    };
    let smoothed = |mut values: Vec<f32>, passes: usize| {
        (0..passes).for_each(|_| smooth(&mut values, false));
        values
    };
    let gaps = smoothed(points.iter().map(gap).collect(), 2);
    if let Some(pen) = view.options.plotter_pen {
        let margin = |((point, gap), share): ((&HatchPoint, f32), &f32)| {
            // In shadow, to drop a curve because its own gap is narrow would leave a white streak.
            let evenness = 1.0 + (point.evenness - 1.0) * (5.0 * share - 1.5).clamp(0.0, 1.0);
            // The curves of this level and above would cover so much.
            let covered = pen / (gap * evenness * f32::from(1u8 << point.level)).max(1e-6);
            let wanted = (share / covered).min(1.5) - (0.55 + 0.4 * dither);
            (THINNEST + wanted.min(point.presence - 0.5).min(0.8 - covered)) * view.spacing
        };
        return smoothed(points.iter().zip(gaps).zip(shares).map(margin).collect(), 4);
    }
    let ground = |(point, gap): (&HatchPoint, f32)| {
        let thinning = (libm::log2f(CROWDED * view.spacing / gap) + 0.25).clamp(0.0, LEVELS.into());
        let (level, fading) = (thinning as u8, (2.0 * thinning.fract()).min(1.0));
        let part = match point.level.cmp(&level) {
            std::cmp::Ordering::Less => 0.0,
            std::cmp::Ordering::Equal => 1.0 - fading,
            std::cmp::Ordering::Greater => 1.0 + fading,
        };
        gap * f32::from(1u8 << level) * part
    };
    let grounds = smoothed(points.iter().zip(gaps).map(ground).collect(), 2);
    points.iter().zip(grounds).zip(shares).map(|((point, ground), share)| point.presence * ground * share).collect()
}

/// The last place that is seen on the way from one point to the next, which is not.
fn last_seen(view: &View, seen: &HatchPoint, hidden: &HatchPoint) -> Vector3<f32> {
    let at = |t: f32| (seen.site.position.lerp(&hidden.site.position, t), seen.normal.lerp(&hidden.normal, t));
    let further = |t: f32, halvings: usize| {
        let next = t + 0.5 / (1 << halvings) as f32;
        if view.seen_side(&Site { position: at(next).0, ..seen.site }, at(next).1).is_some() { next } else { t }
    };
    at((0..BISECTIONS).fold(0.0, further)).0
}

fn add_inked_parts(view: &View, stroke: Stroke, strokes: &mut Vec<Stroke>) {
    let thinnest = THINNEST * view.spacing;
    let is_inked = |point: &Point| point.width > thinnest;
    let mut points = Vec::from_iter(Some(stroke.end(0)).filter(is_inked));
    for [from, to] in stroke.steps() {
        if is_inked(&from) != is_inked(&to) {
            points.push(from.towards(to, (thinnest - from.width) / (to.width - from.width)));
        }
        match is_inked(&to) {
            true => points.push(to),
            false if !points.is_empty() => strokes.push(Stroke { points: std::mem::take(&mut points) }),
            false => {}
        }
    }
    strokes.extend((points.len() > 1).then_some(Stroke { points }));
}

/// With its round ends kept within the outline, and no more points than it needs. `None` for a speck.
fn finished(view: &View, mut stroke: Stroke) -> Option<Stroke> {
    if let Some(pen) = view.options.plotter_pen {
        stroke.points.iter_mut().for_each(|point| point.width = pen);
    }
    let (length, is_closed) = (stroke.length(), stroke.is_closed());
    let [start, end] = [0, 1].map(|end| 0.4 * stroke.end(end).width);
    if length < (SHORTEST * view.spacing).max(2.0 * (start + end)) {
        return None;
    } else if !is_closed {
        let mut parts = Vec::new();
        stroke.add_parts([(start, length - end)].into_iter(), &mut parts);
        stroke = parts.pop()?;
    }
    // Chaikin's corner cutting.
    while length > LONGEST_STEP * stroke.points.len() as f32 {
        let inner = stroke.steps().flat_map(|[from, to]| [from.towards(to, 0.25), from.towards(to, 0.75)]);
        stroke.points = [stroke.end(0)].into_iter().chain(inner).chain([stroke.end(1)]).collect();
    }
    stroke.simplify(view.options.tolerance);
    Some(stroke)
}
