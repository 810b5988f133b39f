//! Shapes made by splitting the triangles of a polyhedron.

use super::common::{Point, finish, soft_ramp};
use crate::mesh::adjacency::Adjacency;
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::ends;
use crate::mesh::subdivide::Edges;
use crate::parallel::tabulated;

struct Polyhedron {
    points: Vec<Point>,
    triangles: Vec<[u32; 3]>,
}

impl Polyhedron {
    /// The convex hull of points on the unit sphere, given that its edges are the pairs closer than `reach`.
    fn hull(points: Vec<Point>, reach: f64) -> Self {
        let count = points.len();
        let triples = (0..count).flat_map(|a| (a + 1..count).flat_map(move |b| (b + 1..count).map(move |c| [a, b, c])));
        let is_face = |t: &[usize; 3]| (0..3).all(|k| (points[t[k]] - points[t[(k + 1) % 3]]).norm() < reach);
        let outward = |[a, b, c]: [usize; 3]| match points[a].cross(&points[b]).dot(&points[c]) > 0.0 {
            true => [a, b, c].map(|v| v as u32),
            false => [a, c, b].map(|v| v as u32),
        };
        let triangles = triples.filter(is_face).map(outward).collect();
        Self { points, triangles }
    }

    fn icosahedron() -> Self {
        let golden = (1.0 + 5_f64.sqrt()) / 2.0;
        let rectangle = [(1.0, golden), (-1.0, golden), (1.0, -golden), (-1.0, -golden)];
        let points = rectangle.iter().flat_map(|&(a, b)| [[0.0, a, b], [a, b, 0.0], [b, 0.0, a]]);
        Self::hull(points.map(|point| Point::from(point).normalize()).collect(), 1.1)
    }

    /// Sixty triangles, on the vertices and face centres of an icosahedron.
    fn pentakis_dodecahedron() -> Self {
        let Self { mut points, triangles } = Self::icosahedron();
        for triangle in triangles {
            points.push(triangle.iter().map(|&v| points[v as usize]).sum::<Point>().normalize());
        }
        Self::hull(points, 0.8)
    }

    /// Splits every triangle in four, `times` over. `place` moves each midpoint. Old points keep their numbers.
    fn split(mut self, times: u32, place: fn(Point) -> Point) -> Self {
        for _ in 0..times {
            let count = self.points.len();
            let edges = Edges::new(&Adjacency::new(&self.triangles, count), self.triangles.len());
            for &half_edge in &edges.first_half {
                let [a, b] = ends(&self.triangles, half_edge).map(|v| self.points[v as usize]);
                self.points.push(place((a + b) / 2.0));
            }
            self.triangles = edges.split(&self.triangles, count);
        }
        self
    }

    fn split_on_sphere(self, times: u32) -> Self {
        self.split(times, |point| point.normalize())
    }
}

/// The unit sphere: an icosahedron whose triangles are split in four, `splits` times over.
///
/// # Panics
/// If `splits` is over 11, which passes the limit on triangles.
pub fn sphere(splits: u32) -> Mesh {
    let Polyhedron { points, triangles } = Polyhedron::icosahedron().split_on_sphere(splits);
    finish(points, triangles)
}

/// The cube from −1 to 1, in twelve triangles.
pub fn cube() -> Mesh {
    let side = |v: u32, axis: u32| if v >> axis & 1 == 1 { 1.0 } else { -1.0 };
    let points = (0..8).map(|v| Point::new(side(v, 0), side(v, 1), side(v, 2))).collect();
    let faces = [[0, 4, 6, 2], [3, 7, 5, 1], [0, 1, 5, 4], [6, 7, 3, 2], [0, 2, 3, 1], [5, 7, 6, 4]];
    finish(points, faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// The surface x²⁴ + y²⁴ + z²⁴ = 1, with its vertices drawn towards the edges, where it bends.
pub(super) fn rounded_cube() -> Mesh {
    // Eight triangles a face, meeting at its centre, treat every corner of the cube alike.
    let lattice = (0..27).map(|i| Point::from([i % 3, i / 3 % 3, i / 9].map(|step| f64::from(step - 1))));
    let mut cube = Polyhedron::hull(lattice.filter_map(|point| point.try_normalize(0.0)).collect(), 0.95);
    cube.points.iter_mut().for_each(|point| *point /= point.amax());
    let Polyhedron { points, triangles } = cube.split(3, |point| point);
    let crowded = points.iter().map(|point| point.map(|x| x * (1.35 - 0.35 * x * x)));
    let norm = |point: &[f64]| libm::pow(point.iter().map(|&x| libm::pow(x, 24.0)).sum(), 1.0 / 24.0);
    finish(crowded.map(|point| point / norm(point.as_slice())).collect(), triangles)
}

/// A dimple lies at each vertex of a coarse sphere, and almost touches its nearest neighbour.
pub(super) fn golf_ball() -> Mesh {
    const FINE_SPLITS: u32 = 4;
    let coarse = Polyhedron::pentakis_dodecahedron().split_on_sphere(2);
    let cells = coarse.triangles.clone();
    let mut radii = vec![f64::INFINITY; coarse.points.len()];
    for half_edge in 0..3 * cells.len() as u32 {
        let [a, b] = ends(&cells, half_edge).map(|v| v as usize);
        radii[a] = radii[a].min((coarse.points[a] - coarse.points[b]).norm() / 2.0);
    }

    let Polyhedron { points, triangles } = coarse.split_on_sphere(FINE_SPLITS);
    let mut cell_of = vec![[0; 3]; points.len()];
    for (&cell, children) in cells.iter().zip(triangles.chunks(4_usize.pow(FINE_SPLITS))) {
        children.as_flattened().iter().for_each(|&v| cell_of[v as usize] = cell);
    }
    let depth = |point: &Point, dimple: usize| {
        let bowl = 1.0 - (point - points[dimple]).norm_squared() / radii[dimple].powi(2);
        0.24 * radii[dimple] * soft_ramp(bowl, 0.5)
    };
    let dent = |v: usize| cell_of[v].iter().map(|&dimple| depth(&points[v], dimple as usize)).sum::<f64>();
    finish(tabulated(points.len(), |v| points[v] * (1.0 - dent(v))), triangles)
}
