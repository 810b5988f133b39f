//! Weighs the file's normals and smoothing groups against the creases that the shape suggests.

use super::bends::{Bends, chord};
use crate::mesh::indices::{clash, next};
use crate::mesh::shading::Shading;
use crate::quantile::median;

/// In degrees. An edge that bends less is no crease, however it is shaded.
const LEAST_HARD: f32 = 10.0;
/// An edge that bends more stays a crease, though it is shaded smoothly. The sides of a hexagon bend by 60°.
const MOST_SOFT: f32 = 65.0;

/// A mesh is flat-shaded if under this share of its bent edges are soft.
const FEW_SOFT: f32 = 0.02;

/// Exporters shade scans and fine cylinders flat too. Facets are meant where the median bend between them is over
/// these many degrees, on a free form and on a machined part, and their median edge is this long.
const FACET_BENDS: [f32; 2] = [12.0, 25.0];
const FACET_EDGE: f32 = 0.05;

/// Hard edges that add this share to the creases outline facets, which must not be taken for samples of a curve.
const MANY_HARD: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// The shape may still overrule the creases.
    Open,
    /// They are as the file has them.
    Given,
    /// The mesh is meant to show all its facets.
    Faceted,
}

/// Adds the hard edges to `sharp`, and takes out the soft ones.
pub(super) fn weigh(bends: &Bends, sharp: &mut Vec<[u32; 2]>, machined: bool) -> Verdict {
    let mesh = bends.mesh;
    if mesh.labels.0.iter().all(|label| label.shading == [Shading::UNKNOWN; 3]) {
        return Verdict::Open;
    }
    let is_hard = |[own, other]: [u32; 2]| {
        let [part, other_part] = [own, other].map(|half_edge| mesh.part_of(half_edge as usize / 3));
        let at = |corner: u32| mesh.labels.of(corner as usize / 3).shading[corner as usize % 3];
        let ends = if clash(&mesh.triangles, [own, other]) { [other, next(other)] } else { [next(other), other] };
        let differs = at(own).differs_from(at(ends[0]))? | at(next(own)).differs_from(at(ends[1]))?;
        // Each part has its normals in coordinates of its own.
        (part == other_part).then_some(differs)
    };
    let bent: Vec<_> = bends.pairs_above(chord(LEAST_HARD));
    let [soft, mut hard] = [false, true]
        .map(|wanted| bent.iter().copied().filter(|&pair| is_hard(pair) == Some(wanted)).collect::<Vec<_>>());
    sharp.sort_unstable();
    let is_flat_shaded = (soft.len() as f32) < FEW_SOFT * hard.len() as f32;
    if is_flat_shaded {
        let mut facets = bends.pairs_above(chord(1.0));
        facets.retain(|pair| sharp.binary_search(pair).is_err());
        let is_faceted = median(facets.iter().map(|pair| bends.at(pair[0])))
            > Some(chord(FACET_BENDS[usize::from(machined)]))
            && median(facets.iter().map(|pair| bends.edge(pair[0]).norm())) > Some(FACET_EDGE);
        if !is_faceted {
            return Verdict::Open;
        }
        hard = facets;
    }
    sharp.retain(|pair| bends.at(pair[0]) > chord(MOST_SOFT) || soft.binary_search(pair).is_err());
    let before = sharp.len();
    sharp.append(&mut hard);
    sharp.sort_unstable();
    sharp.dedup();
    match is_flat_shaded {
        true => Verdict::Faceted,
        false if (sharp.len() - before) as f32 > MANY_HARD * before as f32 => Verdict::Given,
        false => Verdict::Open,
    }
}
