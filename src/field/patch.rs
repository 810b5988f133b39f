//! From quads with the field's geometry at their corners to a mesh of triangles that carries it.

use nalgebra::{Vector3, Vector4};

use crate::mesh::{Adjacency, LocalShape, Mesh, Origin, Supplied};
use crate::parallel::{mapped, update_both};
use crate::{Error, MeshError, Result};

/// Where two smooth pieces meet at less than about 5°, their seam is no crease. This is the cosine.
const SMOOTH_SEAM: f32 = 0.996;

/// So many rounds even out a mesh over some two cells each way.
const EVENING_ROUNDS: usize = 10;

/// The points that one job puts on a surface.
pub(super) const JOB_POINTS: usize = 256;

/// One surface of a field.
pub(crate) struct Patch {
    pub name: String,
    pub mesh: Mesh,
    pub supplied: Supplied,
}

impl Patch {
    /// Its mesh, which carries the rest.
    pub fn into_mesh(self) -> Mesh {
        let known_adjacency = Some(Adjacency::new(&self.mesh.triangles, self.mesh.positions.len()).into());
        Mesh { supplied: Some(self.supplied.into()), known_adjacency, ..self.mesh }
    }
}

/// Quads that wind anticlockwise from outside and use every point, in the file's coordinates.
pub(super) struct Quads {
    pub points: Vec<[f64; 3]>,
    pub shapes: Vec<LocalShape>,
    pub corners: Vec<[u32; 4]>,
}

/// A quad's view of one of its corners, where smooth pieces meet.
pub(super) struct SeamCorner {
    pub quad: u32,
    pub point: u32,
    pub shape: LocalShape,
}

impl Quads {
    /// Two for each quad.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        mapped(&self.corners, |&corners| self.split(corners)).into_flattened()
    }

    /// Slides each point that `is_free` along the surface, towards the middle of its neighbours. Denoising takes plain
    /// means of those, and would otherwise print the lattice's terraces on the curvature. `settle` puts a point back on
    /// the surface, and gives the shape there.
    pub fn even_out(
        &mut self,
        triangles: &[[u32; 3]],
        cell: f64,
        is_free: impl Fn(usize) -> bool + Sync,
        settle: impl Fn(usize, Vector3<f64>) -> ([f64; 3], LocalShape) + Sync,
    ) {
        // In cells from the first point, which single precision holds well enough.
        let origin = Vector3::from(self.points[0]);
        let starts: Vec<Vector3<f32>> = mapped(&self.points, |&point| ((Vector3::from(point) - origin) / cell).cast());
        let mut places: Vec<Vector4<f32>> = mapped(&starts, |start| start.push(1.0));
        let mut sums = vec![Vector4::zeros(); places.len()];
        for _ in 0..EVENING_ROUNDS {
            for &[a, b, c] in triangles {
                [(a, b), (b, c), (c, a)]
                    .into_iter()
                    .for_each(|(own, next)| sums[own as usize] += places[next as usize]);
            }
            update_both(&mut places, &mut sums, JOB_POINTS, |point, place, sum| {
                if is_free(point) {
                    let (start, shape) = (starts[point], &self.shapes[point]);
                    let (slide, bend) = (sum.xyz() / sum.w - start, shape.k[0].abs() * cell as f32);
                    // The tangent plane stands for the surface only as far as that has turned little.
                    let slide = (slide - shape.normal * slide.dot(&shape.normal)).cap_magnitude((0.3 / bend).min(1.5));
                    (*place, *sum) = ((start + slide).push(1.0), Vector4::zeros());
                }
            });
        }
        update_both(&mut self.points, &mut self.shapes, JOB_POINTS, |index, point, shape| {
            if is_free(index) {
                (*point, *shape) = settle(index, origin + places[index].xyz().cast() * cell);
            }
        });
    }

    /// `seams` are in the order of their quads.
    pub fn into_patch(self, name: String, triangles: Vec<[u32; 3]>, seams: &[SeamCorner]) -> Result<Patch> {
        let creases = self.creases(seams);
        let mut on_crease = vec![false; self.points.len()];
        creases.as_flattened().iter().for_each(|&point| on_crease[point as usize] = true);
        let mut at_corners = Vec::new();
        for seam in seams.iter().filter(|seam| on_crease[seam.point as usize]) {
            let own =
                (6 * seam.quad..6 * seam.quad + 6).filter(|&k| triangles.as_flattened()[k as usize] == seam.point);
            at_corners.extend(own.map(|corner| (corner, seam.shape)));
        }
        let mut mesh = Mesh::new(self.points, triangles)?;
        if mesh.source.non_finite_triangles > 0 {
            return Err(Error::Mesh(MeshError::Overflow));
        }
        (mesh.creases, mesh.conventions.origin) = (creases, Origin::Field);
        let supplied = Supplied { at_vertices: self.shapes, at_corners, has_derivative: true };
        Ok(Patch { name, mesh, supplied })
    }

    /// Splits a quad along its shorter diagonal, unless that folds it or leaves a sliver.
    fn split(&self, [a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
        let [p, q, r, s] = [a, b, c, d].map(|point| Vector3::from(self.points[point as usize]));
        let normal = (r - p).cross(&(s - q));
        // The share of the quad's area in the smaller half.
        let evenness = |half: Vector3<f64>| 0.5 - (half.dot(&normal) / normal.norm_squared() - 0.5).abs();
        let (along_ac, along_bd) = (evenness((q - p).cross(&(r - p))), evenness((r - q).cross(&(s - q))));
        let takes_ac = match along_ac.min(along_bd) < 0.15 {
            true => along_ac > along_bd,
            // The margin keeps rounding from choosing among the equal diagonals of a square.
            false => (r - p).norm_squared() < 1.01 * (s - q).norm_squared(),
        };
        if takes_ac { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    }

    /// The edges at whose ends the quads on either side have different normals.
    fn creases(&self, seams: &[SeamCorner]) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        for own in seams.chunk_by(|a, b| a.quad == b.quad) {
            let corners = self.corners[own[0].quad as usize];
            let normal = |point: u32| own.iter().find(|seam| seam.point == point).map(|seam| seam.shape.normal);
            for (from, to) in (0..4).map(|k| (corners[k], corners[(k + 1) % 4])) {
                let edge = [from.min(to), from.max(to)];
                edges.extend(normal(edge[0]).zip(normal(edge[1])).map(|normals| (edge, normals)));
            }
        }
        edges.sort_by_key(|edge| edge.0);
        let is_sharp = |sides: &&[(_, (Vector3<f32>, Vector3<f32>))]| matches!(sides, [(_, a), (_, b)] if a.0.dot(&b.0).min(a.1.dot(&b.1)) < SMOOTH_SEAM);
        edges.chunk_by(|a, b| a.0 == b.0).filter(is_sharp).map(|sides| sides[0].0).collect()
    }
}
