//! The curves along which a surface passes through itself, as the parts of an assembly or a building do.
//!
//! The hierarchy of boxes is run against itself, to find the leaves that overlap. Two triangles meet where their chords
//! on each other's planes overlap (Möller 1997). Faces that only touch edge to edge, or lie flush, give no curve.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use nalgebra::Vector3;

use super::bvh::{Bvh, Child, Contents, OrientedBox};
use super::sheets::{Sheets, Summary};
use super::{COINCIDENT, Surface, at_corners};
use crate::mesh::Sets;
use crate::parallel::Jobs;
use crate::simd::{Vectors, lane_numbers, lanes_of};

/// The sines of the least angle at which flat faces cross, and of the least that is asked of the coarsest curved ones.
/// Two meshes of one curved surface cross all over it, at the angles by which their facets stray from it.
const LEAST_ANGLES: [f64; 2] = [0.02, 0.35];

/// A straight piece of such a curve.
#[derive(Clone, Copy)]
pub(crate) struct Intersection {
    pub ends: [Piercing; 2],
    /// One of the two triangles that it lies in.
    pub triangle: u32,
}

/// Where an edge passes through a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Piercing {
    pub position: Vector3<f32>,
    /// The edge's vertices in the mesh.
    pub edge: [u32; 2],
    pub triangle: u32,
}

pub(super) fn find(surface: &Surface) -> Vec<Intersection> {
    // The surface's own hierarchy leaves out what is seen through.
    let whole = (surface.see_through > 0).then(|| Bvh::new(&surface.positions, surface.triangles()));
    let (bvh, (_, of_vertex)) = rayon::join(
        || whole.as_ref().unwrap_or_else(|| surface.bvh()),
        || Sets::of_vertices(surface.positions.len(), surface.triangles()),
    );
    let search = Search { surface, bvh, sheets: Sheets::new(surface, bvh, &of_vertex) };
    let nodes = (0..bvh.nodes.len()).filter(|&node| search.sheets.may_cross_within(node));
    nodes.flat_map_jobs(|node| search.among_children(node))
}

type Bounded<'a> = (OrientedBox, Child, &'a Summary);

struct Search<'a> {
    surface: &'a Surface,
    bvh: &'a Bvh,
    sheets: Sheets,
}

impl Search<'_> {
    /// What lies between two of a node's children, or within one that is a leaf.
    fn among_children(&self, node: usize) -> Vec<Intersection> {
        let (mut found, mut pairs) = (Vec::new(), Vec::new());
        dispatch!(Level::new(), simd => self.search(simd, node, &mut pairs, &mut found));
        found
    }

    #[inline(always)]
    fn search<'a, S: Simd>(
        &'a self,
        simd: S,
        node: usize,
        pairs: &mut Vec<[Bounded<'a>; 2]>,
        found: &mut Vec<Intersection>,
    ) {
        let nodes = &self.bvh.nodes;
        let bounded = |node: usize, lane| {
            let (bounds, child) = nodes[node].bounded(lane);
            (bounds, child, self.sheets.of_child(node, lane))
        };
        for lane in 0..nodes[node].children().count() {
            let own = bounded(node, lane);
            let first = lane + usize::from(matches!(own.1.contents(), Contents::Node(_)));
            let overlapping =
                nodes[node].overlapping(simd, &own.0, COINCIDENT as f32) & lane_numbers(simd).simd_ge(first as i32);
            pairs.extend(lanes_of(overlapping).map(|other| [own, bounded(node, other)]));
            while let Some([a, b]) = pairs.pop() {
                let (kept, opened) = match (a.1.contents(), b.1.contents()) {
                    _ if !a.2.with(*b.2).may_cross() => continue,
                    (Contents::Triangles(first), Contents::Triangles(second)) => {
                        self.between_leaves(simd, [(&a.0, first), (&b.0, second)], found);
                        continue;
                    }
                    (Contents::Node(node), Contents::Triangles(_)) => (b, node),
                    (Contents::Node(node), Contents::Node(_)) if a.0.area() > b.0.area() => (b, node),
                    (_, Contents::Node(node)) => (a, node),
                };
                let overlapping = nodes[opened].overlapping(simd, &kept.0, COINCIDENT as f32);
                pairs.extend(lanes_of(overlapping).map(|lane| [kept, bounded(opened, lane)]));
            }
        }
    }

    #[inline(always)]
    fn between_leaves<S: Simd>(
        &self,
        simd: S,
        [(first_box, first), (second_box, second)]: [(&OrientedBox, Range<usize>); 2],
        found: &mut Vec<Intersection>,
    ) {
        let (surface, slack) = (self.surface, COINCIDENT as f32);
        let corners @ [a, b, c] = Vectors::corners(simd, &surface.positions, &surface.triangles()[second.clone()]);
        let indices = lane_numbers(simd) + second.start as i32;
        let candidates = first_box.may_meet(&corners, slack) & indices.simd_lt(second.end as i32);
        if candidates.all_false() {
            return;
        }
        let own_corners = Vectors::corners(simd, &surface.positions, &surface.triangles()[first.clone()]);
        let own_candidates = second_box.may_meet(&own_corners, slack) & lane_numbers(simd).simd_lt(first.len() as i32);
        let normals = b.minus(&a).cross(&c.minus(&a));
        let slacks = normals.norm_squared().sqrt() * slack;
        let (mut lows, mut highs) = ([slacks; 3], [slacks; 3]);
        for k in 0..3 {
            (lows[k], highs[k]) = (a.0[k].min(b.0[k]).min(c.0[k]) - slack, a.0[k].max(b.0[k]).max(c.0[k]) + slack);
        }
        for own in lanes_of(own_candidates).map(|lane| first.start + lane) {
            let points @ [p, q, r] = surface.corners(surface.triangles()[own]);
            let earliest = if second.contains(&own) { own + 1 } else { 0 };
            let mut near = candidates & indices.simd_ge(earliest as i32);
            for k in 0..3 {
                near &= lows[k].simd_le(p[k].max(q[k]).max(r[k])) & highs[k].simd_ge(p[k].min(q[k]).min(r[k]));
            }
            if near.all_false() {
                continue;
            }
            let normal = (q - p).cross(&(r - p));
            let (mut theirs, mut ours) = ([slacks; 3], [slacks; 3]);
            for k in 0..3 {
                theirs[k] = corners[k].relative_to(&p).dot(&normal);
                ours[k] = a.relative_to(&points[k]).dots(&normals);
            }
            // Each must reach the other's plane, and one must pass through it.
            let ([low, high], [own_low, own_high]) =
                (span(theirs, f32x16::splat(simd, normal.norm() * slack)), span(ours, slacks));
            let (reach, pass) = (
                (low.max(own_low)).simd_le(0.0) & high.min(own_high).simd_ge(0.0),
                (low * high).min(own_low * own_high).simd_lt(0.0),
            );
            found.extend(
                lanes_of(reach & pass & near)
                    .filter_map(|lane| between(surface, [own, second.start + lane].map(|index| index as u32))),
            );
        }
    }
}

/// The signs of the least and the greatest of three distances, as −1, 0 or 1.
#[inline(always)]
fn span<S: Simd>([a, b, c]: [f32x16<S>; 3], slack: f32x16<S>) -> [f32x16<S>; 2] {
    let (zero, [low, high]) = (f32x16::splat(slack.simd, 0.0), [a.min(b).min(c), a.max(b).max(c)]);
    [
        low.abs().simd_gt(slack).select((zero + 1.0).copysign(low), zero),
        high.abs().simd_gt(slack).select((zero + 1.0).copysign(high), zero),
    ]
}

/// A [`Piercing`] in double precision, with its edge by the surface's vertices.
type ChordEnd = (Vector3<f64>, [u32; 2], u32);

/// One of two triangles that may meet.
struct Face {
    index: u32,
    vertices: [u32; 3],
    corners: [Vector3<f64>; 3],
    normal: Vector3<f64>,
}

fn between(surface: &Surface, triangles: [u32; 2]) -> Option<Intersection> {
    let vertices = triangles.map(|index| surface.triangles()[index as usize]);
    if vertices[0].iter().any(|vertex| vertices[1].contains(vertex)) {
        return None;
    }
    let face = |k: usize| {
        let corners @ [a, b, c] = surface.corners(vertices[k]).map(|corner| corner.cast());
        Some(Face {
            index: triangles[k],
            vertices: vertices[k],
            corners,
            normal: (b - a).cross(&(c - a)).try_normalize(0.0)?,
        })
    };
    let (a, b) = (face(0)?, face(1)?);
    let direction = a.normal.cross(&b.normal);
    let sin = Some(direction.norm()).filter(|&sin| sin >= LEAST_ANGLES[0])?;
    let [first, second] = [a.chord(&b, &direction)?, b.chord(&a, &direction)?];
    let along = |end: &ChordEnd| end.0.dot(&direction);
    let from = if along(&first[0]) > along(&second[0]) { first[0] } else { second[0] };
    let to = if along(&first[1]) < along(&second[1]) { first[1] } else { second[1] };
    let least_sin = || (LEAST_ANGLES[0] + a.faceting(surface) + b.faceting(surface)).min(LEAST_ANGLES[1]);
    let is_seam = || [&a, &b].iter().all(|face| face.has_edge_along([from.0, to.0]));
    if along(&to) - along(&from) <= COINCIDENT * sin || (sin < LEAST_ANGLES[1] && sin < least_sin()) || is_seam() {
        return None;
    }
    let piercing = |(position, edge, triangle): ChordEnd| Piercing {
        position: position.cast(),
        edge: edge.map(|vertex| surface.mesh_vertices[vertex as usize]),
        triangle,
    };
    Some(Intersection { ends: [piercing(from), piercing(to)], triangle: a.index })
}

impl Face {
    /// The two places where its edges meet another's plane, in order along a direction.
    fn chord(&self, other: &Self, direction: &Vector3<f64>) -> Option<[ChordEnd; 2]> {
        let heights = self.corners.map(|corner| other.normal.dot(&(corner - other.corners[0])));
        let heights = heights.map(|height| if height.abs() > COINCIDENT { height } else { 0.0 });
        let mut ends = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(from, to)| {
            if heights[from] == 0.0 {
                return Some((self.corners[from], [self.vertices[from]; 2], other.index));
            }
            let position = self.corners[from].lerp(&self.corners[to], heights[from] / (heights[from] - heights[to]));
            (heights[from] * heights[to] < 0.0).then_some((
                position,
                [self.vertices[from], self.vertices[to]],
                other.index,
            ))
        });
        let (first, second) = (ends.next()?, ends.next()?);
        Some(if first.0.dot(direction) <= second.0.dot(direction) { [first, second] } else { [second, first] })
    }

    /// The sine of the widest angle between its normal and those of the smooth surface at its corners.
    fn faceting(&self, surface: &Surface) -> f64 {
        at_corners(&surface.normals, self.vertices)
            .iter()
            .map(|normal| self.normal.cross(&normal.cast()).norm())
            .fold(0.0, f64::max)
    }

    /// Whether two points lie on one of its edges, but for rounding.
    fn has_edge_along(&self, points: [Vector3<f64>; 2]) -> bool {
        (0..3).any(|k| {
            let (start, run) = (self.corners[k], self.corners[(k + 1) % 3] - self.corners[k]);
            points.iter().all(|point| (point - start).cross(&run).norm() <= 4.0 * COINCIDENT * run.norm())
        })
    }
}
