//! Adds triangles where a coarse mesh is too curved for its edges, and nowhere else.
//!
//! The file's vertices stay where they are. An edge is split on the curve that is perpendicular to the normals at its
//! ends, as in Vlachos et al., "Curved PN Triangles" (2001). The curve is an arc where the normals allow, so a ball
//! stays exactly round, with no ripple at an irregular vertex.

use nalgebra::Vector3;

use super::{PIXEL, Surface, SurfaceOptions, at_corners};
use crate::mesh::{EdgeTable, Mesh};
use crate::parallel::{Jobs, gathered};

/// An edge is split if it is longer than the first, and its curve strays from it by more than the second.
const COARSE: [f32; 2] = [4.0 * PIXEL, 0.12 * PIXEL];
/// A mesh is worth building again if a share of its triangles have an edge that is coarse by these.
const VERY_COARSE: (f32, [f32; 2]) = (0.01, [7.0 * PIXEL, 0.25 * PIXEL]);
/// One whose median edge is too short to split was sampled by its curvature. Its few long triangles are slivers on
/// gentle slopes, which splitting would fold, so it must be coarser still.
const GROSSLY_COARSE: (f32, [f32; 2]) = (0.03, [12.0 * PIXEL, 0.5 * PIXEL]);
/// The most by which an edge of the file's moves outward, and inward. Each further split moves a quarter as far.
const MOST_BULGE: [f32; 2] = [8.0 * PIXEL, 1.5 * PIXEL];
/// The curvature jumps at each coarse edge, which a blur of this many of their lengths hides.
const FACET_BLUR: f32 = 0.55;
/// A sliver is this many times as long as it is high.
const SLIVER: f32 = 25.0;
const MOST_PASSES: i32 = 6;

/// The drawn triangles, joined across their cuts, with a normal at each corner.
struct Refinement {
    mesh: Mesh,
    normals: Vec<[Vector3<f32>; 3]>,
    /// The triangle of the surface that each lies in.
    parents: Vec<u32>,
    /// How many like it would fill that one.
    fineness: Vec<f32>,
}

impl Surface {
    /// The same shape in at most `most_triangles`, if it needs more than it has. With it comes the variance of the blur
    /// that hides the coarse facets, at each vertex and in its own edges squared, which is empty if nothing changed.
    pub(crate) fn refined(self, most_triangles: usize) -> (Self, Vec<f32>) {
        let (few, limits) = if self.median_edge < COARSE[0] { GROSSLY_COARSE } else { VERY_COARSE };
        let is_coarse = |&&t: &&[u32; 3]| needs_split(self.corners(t), at_corners(&self.normals, t), limits);
        let sample: Vec<_> = self.triangles().iter().copied().step_by((self.drawn / 16_384) | 1).collect();
        let coarse = || sample.chunks(1024).map_jobs(|job| job.iter().filter(is_coarse).count()).iter().sum::<usize>();
        if self.drawn > most_triangles || coarse() as f32 <= few * sample.len() as f32 {
            return (self, Vec::new());
        }
        let mut refinement = Refinement::new(&self);
        if (0..MOST_PASSES).take_while(|&pass| refinement.split(pass, most_triangles)).count() == 0 {
            return (self, Vec::new());
        }
        let Refinement { mut mesh, parents, fineness, .. } = refinement;
        mesh.labels = self.labels.inherited(parents.iter().map(|&parent| parent as usize));
        let fine = Self::new(&mesh, SurfaceOptions { smoothing: Default::default(), ..self.options });
        let mut sums = vec![[0.0; 2]; mesh.positions.len()];
        for (triangle, fineness) in mesh.triangles.iter().zip(fineness) {
            triangle.iter().for_each(|&name| {
                sums[name as usize] = [sums[name as usize][0] + fineness, sums[name as usize][1] + 1.0]
            });
        }
        let blur = |[sum, count]: [f32; 2]| FACET_BLUR * FACET_BLUR * (sum / count - 1.0);
        let blurs = fine.mesh_vertices.iter().map(|&name| blur(sums[name as usize])).collect();
        (fine, blurs)
    }
}

/// Whether a triangle has an edge that is too long for its bend. A sliver would only fold.
#[inline(always)]
fn needs_split(corners: [Vector3<f32>; 3], normals: [Vector3<f32>; 3], [shortest, sagitta]: [f32; 2]) -> bool {
    let edges = [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[b] - corners[a], normals[b] - normals[a]));
    let is_coarse = |(edge, bend): &(Vector3<f32>, Vector3<f32>)| {
        edge.norm_squared() > shortest * shortest
            && edge.norm_squared() * bend.norm_squared() > 64.0 * sagitta * sagitta
    };
    let longest = || edges.iter().map(|edge| edge.0.norm_squared()).fold(0.0, f32::max);
    edges.iter().any(is_coarse) && SLIVER * edges[0].0.cross(&edges[1].0).norm() > longest()
}

/// The normal at the middle of an edge, and how far along it the curve lies. Of the circles that the two ends suggest,
/// the flatter is taken, so that a wide face does not swell for the sake of a small round beside it.
fn bulge(edge: Vector3<f32>, [from, to]: [Vector3<f32>; 2]) -> (Vector3<f32>, f32) {
    let [a, b] = [-from.dot(&edge), to.dot(&edge)]
        .map(|rise| rise / (2.0 + 2.0 * (1.0 - rise * rise / edge.norm_squared()).max(0.0).sqrt()));
    let height = if a * b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 };
    ((from + to).try_normalize(1e-6).unwrap_or(from), height)
}

/// The shift that has these heights along these normals, as nearly as a short one can. At a crease they differ.
fn shift(sides: impl Iterator<Item = (Vector3<f32>, f32)>) -> Vector3<f32> {
    let mut sides = sides.fuse();
    match (sides.next(), sides.next()) {
        (Some((first, a)), Some((second, b))) if first.dot(&second).abs() < 0.95 => {
            let cos = first.dot(&second);
            (first * (a - cos * b) + second * (b - cos * a)) / (1.0 - cos * cos).max(0.4)
        }
        (Some((first, a)), Some((second, b))) => (first * a + second * b) / 2.0,
        (only, _) => only.map_or_else(Vector3::zeros, |(normal, height)| normal * height),
    }
}

impl Refinement {
    fn new(surface: &Surface) -> Self {
        let count = surface.mesh_vertices.iter().max().map_or(0, |&last| last as usize + 1);
        let mut positions = vec![Vector3::zeros(); count];
        surface
            .mesh_vertices
            .iter()
            .zip(&surface.positions)
            .for_each(|(&name, &point)| positions[name as usize] = point);
        let triangles: Vec<_> = surface.triangles().iter().map(|&t| at_corners(&surface.mesh_vertices, t)).collect();
        let normals: Vec<_> = surface.triangles().iter().map(|&t| at_corners(&surface.normals, t)).collect();
        let mesh = Mesh {
            creases: surface.creases.clone(),
            conventions: surface.conventions,
            ..Mesh::in_model_space(positions, triangles, surface.placement)
        };
        Self { mesh, normals, parents: (0..surface.drawn as u32).collect(), fineness: vec![1.0; surface.drawn] }
    }

    /// Splits the edges that need it. False if there are none, or too many.
    fn split(&mut self, pass: i32, most_triangles: usize) -> bool {
        let Mesh { positions, triangles, creases, .. } = &mut self.mesh;
        let wanted = |index: usize| {
            let (triangle, normals) = (triangles[index], self.normals[index]);
            let corners = at_corners(positions, triangle);
            // All three edges are split, which keeps the triangles' shapes where the lines are.
            let count = if needs_split(corners, normals, COARSE) { 3 } else { 0 };
            (0..count).map(move |k| [triangle[k], triangle[(k + 1) % 3]])
        };
        let table = EdgeTable::new(&gathered(triangles.len(), 1024, wanted));
        let (edges, first) = (table.edges(), positions.len());
        if edges.len() == 0 || triangles.len() + 2 * edges.len() > most_triangles {
            return false;
        }
        let middle = |a: u32, b: u32| table.place([a, b]).map(|place| (first + place) as u32);

        let [outward, inward] = MOST_BULGE.map(|most| most * 0.25f32.powi(pass));
        let mut sides = vec![[None; 2]; edges.len()];
        for index in 0..triangles.len() {
            let (triangle, normals) = (triangles[index], self.normals[index]);
            let (mut points, mut count) = ([None; 3], 0);
            for (k, next) in [(0, 1), (1, 2), (2, 0)] {
                let Some(vertex) = middle(triangle[k], triangle[next]) else { continue };
                let edge = positions[triangle[next] as usize] - positions[triangle[k] as usize];
                let (normal, height) = bulge(edge, [normals[k], normals[next]]);
                let sides = &mut sides[vertex as usize - first];
                sides[usize::from(sides[0].is_some())] = Some((normal, height.clamp(-inward, outward)));
                (points[k], count) = (Some((vertex, normal)), count + 1);
            }
            if count > 0 {
                let lengths = [0, 1, 2].map(|k| {
                    (positions[triangle[(k + 1) % 3] as usize] - positions[triangle[k] as usize]).norm_squared()
                });
                let mut children =
                    children([0, 1, 2].map(|k| (triangle[k], normals[k])), points, lengths).into_iter().flatten();
                let apart = |child: [Corner; 3]| (child.map(|corner| corner.0), child.map(|corner| corner.1));
                (triangles[index], self.normals[index]) = children.next().map(apart).expect("a split has children");
                self.fineness[index] *= (count + 1) as f32;
                for (triangle, normals) in children.map(apart) {
                    triangles.push(triangle);
                    self.normals.push(normals);
                    self.parents.push(self.parents[index]);
                    self.fineness.push(self.fineness[index]);
                }
            }
        }
        for (edge, sides) in edges.zip(sides) {
            let [a, b] = edge.map(|vertex| vertex as usize);
            positions.push((positions[a] + positions[b]) / 2.0 + shift(sides.into_iter().flatten()));
        }
        for index in 0..creases.len() {
            let [a, b] = creases[index];
            if let Some(vertex) = middle(a, b) {
                creases[index] = [a, vertex];
                creases.push([vertex, b]);
            }
        }
        true
    }
}

/// A vertex, and a triangle's normal there.
type Corner = (u32, Vector3<f32>);

/// The triangles that one falls into. Edge k runs from corner k to the next, and may have a middle.
fn children(corners: [Corner; 3], middles: [Option<Corner>; 3], lengths: [f32; 3]) -> [Option<[Corner; 3]>; 4] {
    // Turned so that the first edge is split and, unless all are, the last is not.
    let turn = (0..3).find(|&k| middles[k].is_some() && middles[(k + 2) % 3].is_none()).unwrap_or(0);
    let order = [0, 1, 2].map(|k| (k + turn) % 3);
    let [a, b, c] = order.map(|k| corners[k]);
    match order.map(|k| middles[k]) {
        [Some(ab), Some(bc), Some(ca)] => [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]].map(Some),
        // The shorter diagonal starts on the longer edge.
        [Some(ab), Some(bc), None] if lengths[order[0]] > lengths[order[1]] => {
            [Some([a, ab, c]), Some([ab, bc, c]), Some([b, bc, ab]), None]
        }
        [Some(ab), Some(bc), None] => [Some([a, ab, bc]), Some([a, bc, c]), Some([b, bc, ab]), None],
        [Some(ab), ..] => [Some([a, ab, c]), Some([ab, b, c]), None, None],
        [None, ..] => [Some(corners), None, None, None],
    }
}
