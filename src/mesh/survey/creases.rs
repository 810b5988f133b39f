//! Tells sharp edges from facets and noise.
//!
//! On a machined part any strong bend is a crease. Elsewhere a crease must bend far more than the surface on both sides
//! of it, along a line of some length: a low-polygon animal and a noisy scan bend everywhere.

use super::bends::{Bends, chord};
use crate::lists::Lists;
use crate::mesh::groups::Sets;
use crate::mesh::indices::ends;
use crate::mesh::solid::Facets;
use crate::parallel::gathered;

/// A crease bends this many times as much as the surface beside it.
const CONTRAST: f32 = 4.0;

/// More crease than this for each unit of area would flood the picture: it is the staircase of a sampled volume.
const FLOOD: f32 = 40.0;

/// The widest facet of a wire: ten pixels of an 800-pixel picture.
const WIRE_FACET: f32 = 0.025;

/// A crease runs on along an edge that turns from it by less than 30°, whose cosine this is.
const STRAIGHT_ON: f32 = 0.866;
/// That edge must bend by so many degrees.
const FAINTEST: f32 = 10.0;
/// It must also have this share of the bend before it.
const FADING: f32 = 0.4;

/// Both half-edges of each crease. Only a machined part has `facets`.
pub(super) fn find(bends: &Bends, facets: Option<&Facets>) -> Vec<[u32; 2]> {
    let machined = facets.is_some();
    let mut sharp = bends.pairs_above(chord(if machined { 12.0 } else { 40.0 }));
    sharp = gathered(sharp.len(), 1024, |index| Some(sharp[index]).filter(|&pair| is_sharp(bends, pair, facets)));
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

/// Follows each crease that ends in the open as it fades, as the hip of a curved roof does.
pub(super) fn prolong(bends: &Bends, sharp: &mut Vec<[u32; 2]>) {
    let (mesh, mut degrees) = (bends.mesh, vec![0u32; bends.mesh.positions.len()]);
    let both_ends = |pair: &[u32; 2]| ends(&mesh.triangles, pair[0]);
    sharp.iter().flat_map(both_ends).for_each(|vertex| degrees[vertex as usize] += 1);
    let ends_of = |&pair: &[u32; 2]| both_ends(&pair).map(|tip| (pair, tip));
    let mut tips: Vec<_> = sharp.iter().flat_map(ends_of).filter(|&(_, tip)| degrees[tip as usize] == 1).collect();
    if tips.is_empty() {
        return;
    }
    let bent = bends.pairs_above(chord(FAINTEST));
    let at_vertex = (0..).zip(&bent).flat_map(|(index, pair)| both_ends(pair).map(|vertex| (vertex, index)));
    let at_vertex = Lists::new(degrees.len(), at_vertex);
    while let Some((last, tip)) = tips.pop() {
        let far_end = |pair: &[u32; 2]| both_ends(pair).into_iter().fold(tip, |rest, end| rest ^ end);
        let away = |pair| (mesh.positions[far_end(&pair) as usize] - mesh.positions[tip as usize]).normalize();
        let runs_on = |&next: &[u32; 2]| {
            -away(last).dot(&away(next)) > STRAIGHT_ON
                && bends.at(next[0]) > FADING * bends.at(last[0])
                && bends.is_concave(next) == bends.is_concave(last)
        };
        let onward = at_vertex.of(tip).iter().map(|&index| bent[index as usize]).filter(runs_on);
        let is_open = degrees[tip as usize] == 1;
        if is_open && let Some(next) = onward.max_by(|a, b| bends.at(a[0]).total_cmp(&bends.at(b[0]))) {
            both_ends(&next).into_iter().for_each(|vertex| degrees[vertex as usize] += 1);
            sharp.push(next);
            tips.push((next, far_end(&next)));
        }
    }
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

#[test]
fn the_hips_of_a_curved_roof_run_down_to_its_eaves() {
    // Square rings, between which the pitch eases from 45° to 14°.
    let heights = [2.45, 1.45, 0.85, 0.45, 0.2];
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let ring = |(reach, z): (u8, f64)| corners.map(|[x, y]| [x * f64::from(reach), y * f64::from(reach), z]);
    let quad = |a: u32| (a, a / 4 * 4 + (a + 1) % 4);
    let triangles = (0..16).map(quad).flat_map(|(a, b)| [[a, a + 4, b + 4], [a, b + 4, b]]).collect();
    let mut roof = crate::Mesh::new((1..).zip(heights).flat_map(ring).collect(), triangles).unwrap();
    let bends = Bends::new(&roof);
    let mut sharp = bends.pairs_above(chord(50.0));
    assert_eq!(sharp.len(), 4);
    prolong(&bends, &mut sharp);
    assert_eq!(sharp.len(), 16);
    roof.survey(None);
    assert_eq!(roof.creases.iter().filter(|[a, b]| a.abs_diff(*b) == 4).count(), 16);
}
