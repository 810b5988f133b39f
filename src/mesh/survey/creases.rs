//! Tells sharp edges from facets and noise.
//!
//! On a machined part any strong bend is a crease. Elsewhere a crease must bend far more than the surface on both sides
//! of it, along a line of some length: a low-polygon animal and a noisy scan bend everywhere.

use rayon::prelude::*;

use super::bends::{Bends, chord};
use crate::mesh::groups::Sets;
use crate::mesh::indices::ends;
use crate::mesh::solid::Facets;

/// A crease bends this many times as much as the surface beside it.
const CONTRAST: f32 = 4.0;

/// More crease than this for each unit of area would flood the picture: it is the staircase of a sampled volume.
const FLOOD: f32 = 40.0;

/// The widest facet of a wire: ten pixels of an 800-pixel picture.
const WIRE_FACET: f32 = 0.025;

/// Both half-edges of each crease. Only a machined part has `facets`.
pub(super) fn find(bends: &Bends, facets: Option<&Facets>) -> Vec<[u32; 2]> {
    let machined = facets.is_some();
    let mut sharp = bends.pairs_above(chord(if machined { 12.0 } else { 40.0 }));
    sharp = sharp.into_par_iter().filter(|&pair| is_sharp(bends, pair, facets)).collect();
    keep_long_lines(bends, &mut sharp, if machined { (0.01, 1) } else { (0.3, 8) });
    let length: f32 = sharp.iter().map(|pair| bends.edge(pair[0]).norm()).sum();
    if sharp.len() > 5000
        && length > FLOOD * (0..bends.mesh.triangles.len()).map(|triangle| bends.area(triangle)).sum::<f32>()
    {
        sharp.retain(|&pair| bends.at(pair[0]) > chord(80.0));
    }
    sharp
}

fn is_sharp(bends: &Bends, pair: [u32; 2], facets: Option<&Facets>) -> bool {
    let (bend, machined) = (bends.at(pair[0]), facets.is_some());
    if let Some([first, second]) = facets.map(|facets| pair.map(|half_edge| facets.beside(half_edge))) {
        // The facets of a coarse wire are narrow quadrilaterals of one size; a chamfer is unlike its neighbours.
        let is_narrow = bends.height(pair[0]) < WIRE_FACET && first.triangles > 1;
        let alike = is_narrow && first.area.max(second.area) < 1.1 * first.area.min(second.area);
        if bend > chord(if alike { 50.0 } else { 38.0 }) {
            return true;
        }
    }
    let (direction, triangles) = (bends.edge(pair[0]).normalize(), &bends.mesh.triangles);
    let [start, end] = ends(triangles, pair[0]);
    let is_rival = |other: [u32; 2]| {
        let (other_bend, along) = (bends.at(other[0]), bends.edge(other[0]).normalize().dot(&direction));
        let [from, to] = ends(triangles, other[0]);
        let continues = (along > 0.9 && (from == end || to == start)) || (along < -0.9 && (to == end || from == start));
        // A strong bend nearby does not count if it continues this edge or, on a machined part, is another crease.
        let excused = continues || (machined && (along.abs() < 0.7 || other_bend > chord(50.0)));
        CONTRAST * other_bend > bend && !excused
    };
    let beyond = |entry: u32| bends.pairs_of(entry as usize / 3).filter(move |other| other[0] != entry);
    !pair.into_iter().flat_map(beyond).any(|near| is_rival(near) || beyond(near[1]).any(is_rival))
}

/// Keeps the connected networks that have at least this length and this many edges.
fn keep_long_lines(bends: &Bends, sharp: &mut Vec<[u32; 2]>, (least_length, least_edges): (f32, u32)) {
    if sharp.is_empty() {
        return;
    }
    let (mesh, count) = (bends.mesh, bends.mesh.positions.len());
    let networks = Sets::new(count);
    for pair in sharp.iter() {
        let [a, b] = ends(&mesh.triangles, pair[0]);
        networks.join(a, b);
    }
    let network = |pair: &[u32; 2]| networks.root(ends(&mesh.triangles, pair[0])[0]) as usize;
    let mut sizes = vec![(0.0, 0); count];
    for pair in sharp.iter() {
        let size = &mut sizes[network(pair)];
        *size = (size.0 + bends.edge(pair[0]).norm(), size.1 + 1);
    }
    sharp.retain(|pair| {
        let (length, edges) = sizes[network(pair)];
        length >= least_length && edges >= least_edges
    });
}
