//! The lines of a solid's faces. A round or bevel that is narrow in the picture is one line, along its middle.

use super::segment::{End, Joint, Segment};
use super::sweep::Sweep;
use crate::family::Family;
use crate::mesh::{Guide, Relief, Role, STEEPEST_BEVEL};

/// In pixels of an 800-pixel picture: from this width a round shows its tangent edges, where those are drawn.
const NARROW_ROUND: f32 = 8.0;
/// From this width a bevel shows its two creases.
const NARROW_BEVEL: f32 = 5.0;

/// A surface whose cos θ is under this is seen edge-on, whichever way the rounding falls.
pub(super) const EDGE_ON: f32 = 1e-4;

fn draws(sweep: &Sweep, family: Family) -> bool {
    sweep.criteria.rules.iter().any(|rule| rule.family == family)
}

fn segment(guide: &Guide) -> Segment {
    let ends = [0, 1].map(|end| End::at(guide.ends[end], Joint::on_edge(guide.joints[end][0], guide.joints[end][1])));
    Segment { ends, triangle: guide.triangle }
}

pub(super) fn tangents(sweep: &Sweep) -> Vec<Segment> {
    let least = if draws(sweep, Family::Creases) { NARROW_ROUND * sweep.sight.pixel } else { 0.0 };
    let guides = sweep.surface.solid().guides.iter();
    guides.filter(|guide| guide.role == Role::Tangent && guide.width >= least).map(segment).collect()
}

/// The middles that stand for their rounds and bevels. Where one turns from the eye, its contour does that.
pub(super) fn middles(sweep: &Sweep) -> impl Iterator<Item = Segment> {
    let widest_round = if draws(sweep, Family::Tangents) { NARROW_ROUND * sweep.sight.pixel } else { f32::MAX };
    let (widest_bevel, outlined) = (NARROW_BEVEL * sweep.sight.pixel, draws(sweep, Family::Contours));
    let is_drawn = move |guide: &&Guide| {
        let Role::Middle { sides, is_bevel } = guide.role else { return false };
        let view = sweep.sight.eye.from(guide.ends[0]).normalize();
        let [a, b] = sides.map(|normal| normal.dot(&view));
        let is_open = a.min(b) > EDGE_ON || (a.max(b) < -EDGE_ON && !sweep.skips_hidden(guide.triangle as usize));
        guide.width < if is_bevel { widest_bevel } else { widest_round } && (is_open || !outlined)
    };
    sweep.surface.solid().guides.iter().filter(is_drawn).map(segment)
}

/// Whether a crease runs along a bevel that its middle stands for.
pub(super) fn is_merged(sweep: &Sweep, half_edge: u32) -> bool {
    let (surface, widest) = (sweep.surface, NARROW_BEVEL * sweep.sight.pixel);
    let Some(twin) = surface.adjacency().twin(half_edge) else { return false };
    let is_narrow = |side: u32| (f32::MIN_POSITIVE..widest).contains(&surface.solid().of(side / 3).bevel);
    let normal = |side: u32| {
        let [a, b, c] = surface.corners(surface.triangles()[side as usize / 3]);
        (b - a).cross(&(c - a)).normalize()
    };
    (is_narrow(half_edge) || is_narrow(twin))
        && normal(half_edge).dot(&normal(twin)) > libm::cosf(STEEPEST_BEVEL as f32)
}

/// Drops the lines of curvature that the faces show to be false, or that the middle of a round stands for.
pub(super) fn drop_false_lines(sweep: &Sweep, family: Family, segments: &mut Vec<Segment>) {
    let solid = sweep.surface.solid();
    let least = match family {
        _ if solid.traits.is_empty() || family.threshold().is_none() || !draws(sweep, Family::Creases) => return,
        Family::ApparentRidges if !draws(sweep, Family::Contours) => Relief::Round,
        Family::ApparentRidges | Family::Ridges | Family::Valleys => Relief::Even,
        _ => Relief::Round,
    };
    segments.retain(|segment| solid.of(segment.triangle).relief < least);
}
