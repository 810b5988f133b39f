//! Strokes as paths of one opacity and one width, or as outlines, since neither SVG nor PDF varies those along a path.

use std::collections::BTreeMap;

use super::outline::outline;
use crate::drawing::page::OPACITIES;
use crate::drawing::stroke::{Nib, Point, Stroke};

/// Out of [`OPACITIES`]: where paths this opaque overlap, it hardly shows.
const NEARLY_OPAQUE: usize = 10;
/// Widths that are alike to one part in this many of the nib's are the same.
const WIDTHS: f32 = 32.0;

/// Paths that are drawn alike.
pub(super) struct Coat {
    pub opacity: f32,
    /// `None` if the paths are outlines, to be filled.
    pub width: Option<f32>,
    /// Round caps would overlap, and show as beads, where the translucent parts of a stroke meet.
    pub round_caps: bool,
    pub paths: Vec<Stroke>,
}

/// The faintest first.
pub(super) fn coats(nib: &Nib, strokes: &[Stroke]) -> Vec<Coat> {
    let mut coats = BTreeMap::<_, Vec<_>>::new();
    for stroke in strokes {
        let mut parts = stroke.cut_at_levels(|point| point.opacity.min(1.0) * OPACITIES as f32);
        let (is_whole, last) = (parts.len() == 1, parts.len() - 1);
        for (index, end) in [(0, 0), (last, 1)] {
            if !is_whole && !stroke.is_closed() && parts[index].0 < NEARLY_OPAQUE {
                square_off(&mut parts[index].1, end);
            }
        }
        for (opacity, part) in parts.into_iter().filter(|(opacity, _)| *opacity > 0) {
            let level = |point: &Point| (point.width / nib.width * WIDTHS + 0.5) as usize;
            let width =
                Some(level(&part.points[0])).filter(|&first| part.points.iter().all(|point| level(point) == first));
            let paths = coats.entry((opacity, width, is_whole || opacity >= NEARLY_OPAQUE)).or_default();
            match (width, nib.dashes) {
                (Some(_), _) => paths.push(part),
                (None, Some(pattern)) => paths.extend(part.dashes(pattern).iter().map(outline)),
                (None, None) => paths.push(outline(&part)),
            }
        }
    }
    let coat = |((opacity, width, round_caps), paths): ((_, Option<usize>, _), _)| Coat {
        opacity: nib.opacity * opacity as f32 / OPACITIES as f32,
        width: width.map(|level| nib.width * level as f32 / WIDTHS),
        round_caps,
        paths,
    };
    coats.into_iter().map(coat).collect()
}

/// Lengthens a path at its start (0) or its finish (1), by as much ink as a round cap would have.
fn square_off(path: &mut Stroke, end: usize) {
    let (tip, next) = if end == 0 { (0, 1) } else { (path.points.len() - 1, path.points.len() - 2) };
    let heading = (path.points[tip].place - path.points[next].place).try_normalize(0.0).unwrap_or_default();
    let tip = &mut path.points[tip];
    tip.place += heading * (std::f32::consts::FRAC_PI_8 * tip.width);
}
