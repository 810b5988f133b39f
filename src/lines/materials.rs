//! The edges at which the material changes.

use super::edges;
use super::segment::Segment;
use crate::surface::Surface;

pub(super) fn changes(surface: &Surface) -> Vec<Segment> {
    match surface.contents().materials.len() {
        0 | 1 => Vec::new(),
        _ => borders(surface, |triangle| surface.labels().of(triangle).material),
    }
}

/// The rims, and where the surface starts to be seen through, as around a window.
pub(super) fn boundaries(surface: &Surface, trim: bool) -> Vec<Segment> {
    let rims = if trim { &surface.rims_of_shape() } else { &surface.edges().rims };
    let (mut segments, opaque) = (edges::along(surface, rims), surface.occluders().len());
    if opaque < surface.triangles().len() {
        segments.extend(borders(surface, |triangle| triangle < opaque));
    }
    segments
}

/// The edges between triangles of two kinds.
fn borders<Kind: PartialEq>(surface: &Surface, kind: impl Fn(usize) -> Kind) -> Vec<Segment> {
    let pairs = surface.adjacency().pairs().filter(|&[own, other]| kind(own as usize / 3) != kind(other as usize / 3));
    edges::along(surface, &pairs.map(|[own, _]| own).collect::<Vec<_>>())
}
