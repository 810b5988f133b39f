//! The vertices and faces that a reader finds, and the splitting of polygons and strips into triangles.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use earcut::Earcut;
use nalgebra::{Matrix4, Point3, Vector3};

use super::{monotone, names};
use crate::mesh::{
    Contents, Conventions, Instance, Label, Labels, Mesh, NONE, NamedPart, check_size, repeats_a_vertex,
    retain_flagged, reversed,
};
use crate::parallel::gathered;
use crate::{Error, MeshError, Result, limits, memory};

pub(super) type Transform = Matrix4<f64>;

/// Up to this many corners, clipping ears is quick on any polygon.
const FEW_CORNERS: usize = 2048;

/// Refuses counts past the limits, or that would not fit in memory beside the bytes that the reader `holds`.
pub(super) fn check_room(vertices: u64, triangles: u64, holds: u64) -> Result<()> {
    check_size(vertices, triangles)?;
    // Both exist twice while stretches are joined, and the positions once more in single precision.
    memory::require(holds + 60 * vertices + 24 * triangles, &format!("reading its {triangles} faces"))
}

/// A file's contents, or a stretch of them, in its own coordinates and with vertices counted from 0.
#[derive(Default)]
pub(super) struct Geometry {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub labels: Labels,
    pub contents: Contents,
    pub conventions: Conventions,
    /// The triangles of each larger polygon. They form a fan until all the positions are known.
    fans: Vec<Range<usize>>,
}

impl Geometry {
    pub fn new(positions: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// Adds a face. One with fewer than three corners is a point or a line, and is left out.
    #[inline]
    pub fn add_polygon(&mut self, corners: &[u32]) {
        match *corners {
            [a, b, c] => self.triangles.push([a, b, c]),
            [_, _, _, ..] => {
                let start = self.triangles.len();
                self.add_fan(corners);
                self.fans.push(start..self.triangles.len());
            }
            _ => {}
        }
    }

    pub fn add_fan(&mut self, corners: &[u32]) {
        self.triangles.extend(corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]));
    }

    /// Adds a triangle strip, less the triangles that repeat a vertex only to turn it or to join it to another.
    pub fn add_strip(&mut self, strip: &[u32]) {
        let wound = |(i, t): (usize, &[u32])| if i % 2 == 0 { [t[0], t[1], t[2]] } else { [t[1], t[0], t[2]] };
        self.triangles.extend(strip.windows(3).enumerate().map(wound).filter(|t| !repeats_a_vertex(t)));
    }

    /// Adds an instance of a mesh of triangles, as a part. Each instance of that mesh has the same `shape`.
    pub fn append(&mut self, mesh: &Self, shape: usize, name: Arc<str>, transform: &Transform) -> Result<()> {
        if mesh.triangles.is_empty() {
            return Ok(());
        }
        let first = self.positions.len();
        check_size((first + mesh.positions.len()) as u64, (self.triangles.len() + mesh.triangles.len()) as u64)?;
        let place = |&point: &[f64; 3]| <[f64; 3]>::from(transform.transform_point(&Point3::from(point)));
        self.positions.extend(mesh.positions.iter().map(place));
        // A mirror turns the surface inside out, unless the winding turns too.
        let mirrors = transform.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
        let part = self.contents.parts.len() as u32;
        let instance = Instance { shape: shape as u32, transform: transform.fixed_rows::<3>(0).into() };
        self.contents.parts.push(NamedPart { name, instance: Some(instance) });
        let labels = (0..mesh.triangles.len()).map(|triangle| Label { part, ..mesh.labels.of(triangle) });
        self.labels.append(self.triangles.len(), labels.map(|label| if mirrors { label.reversed() } else { label }));
        let triangles = mesh.triangles.iter().map(|triangle| triangle.map(|v| first as u32 + v));
        self.triangles.extend(triangles.map(|triangle| if mirrors { reversed(triangle) } else { triangle }));
        Ok(())
    }

    /// Joins stretches of one file, in order. The first error among them wins.
    pub fn join(parts: Vec<Result<Self>>) -> Result<Self> {
        let parts = parts.into_iter().collect::<Result<Vec<_>>>()?;
        let mut whole = Self::default();
        whole.positions.reserve_exact(parts.iter().map(|part| part.positions.len()).sum());
        whole.triangles.reserve_exact(parts.iter().map(|part| part.triangles.len()).sum());
        for part in parts {
            let shift = whole.triangles.len();
            whole.fans.extend(part.fans.iter().map(|fan| fan.start + shift..fan.end + shift));
            whole.positions.extend(part.positions);
            whole.triangles.extend(part.triangles);
        }
        Ok(whole)
    }

    pub fn into_mesh(mut self) -> Result<Mesh> {
        let split = |fan: &Range<usize>| {
            let triangles = self.split_concave(&self.triangles[fan.clone()])?;
            Some(triangles.map(|triangles| (fan.clone(), triangles)))
        };
        let concave = gathered(self.fans.len(), 256, |fan| split(&self.fans[fan]));
        if !concave.is_empty() {
            // A polygon that touches itself needs fewer triangles than its fan has.
            for polygon in concave {
                let (fan, mut triangles) = polygon?;
                self.move_shading(fan.clone(), &triangles);
                triangles.resize(fan.len(), [NONE; 3]);
                self.triangles[fan].copy_from_slice(&triangles);
            }
            let keep: Vec<_> = self.triangles.iter().map(|&triangle| triangle != [NONE; 3]).collect();
            retain_flagged(&mut self.triangles, &keep);
            retain_flagged(&mut self.labels.0, &keep);
        }
        names::tidy(&mut self.contents.parts);
        let mesh = Mesh::labelled(self.positions, self.triangles, self.labels)?;
        Ok(Mesh { conventions: self.conventions, contents: Arc::new(self.contents), ..mesh })
    }

    /// Gives the triangles that take a fan's place the shading that their corners had in it.
    fn move_shading(&mut self, fan: Range<usize>, triangles: &[[u32; 3]]) {
        let Some(labels) = self.labels.0.get_mut(fan.clone()) else { return };
        let corners = self.triangles[fan].as_flattened().iter().copied();
        let at: HashMap<_, _> = corners.zip(labels.iter().flat_map(|label| label.shading)).collect();
        labels.iter_mut().zip(triangles).for_each(|(label, triangle)| label.shading = triangle.map(|v| at[&v]));
    }

    /// Triangulates a polygon, unless its fan already covers it without folding over.
    fn split_concave(&self, fan: &[[u32; 3]]) -> Option<Result<Vec<[u32; 3]>>> {
        let point = |vertex: u32| self.positions.get(vertex as usize).map(|&point| Vector3::from(point));
        let corners = || fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2]));
        let origin = point(fan[0][0])?;
        let size = corners().try_fold(0.0, |size, v| Some((point(v)? - origin).amax().max(size)))?;
        let local = |vertex: u32| (Vector3::from(self.positions[vertex as usize]) - origin) / size;
        let normals = || fan.iter().map(|&[_, b, c]| local(b).cross(&local(c)));
        let normal: Vector3<f64> = normals().sum();
        if !normal.norm().is_normal() || normals().all(|part| part.dot(&normal) > 1e-9 * normal.norm()) {
            return None;
        }

        // Seen along the axis nearest its normal, the polygon runs counter-clockwise, as the ears will.
        let axis = normal.iamax();
        let flat = corners().map(local).map(|p| [p[(axis + 1) % 3] * normal[axis].signum(), p[(axis + 2) % 3]]);
        let mut triangles = match triangulate(&flat.collect::<Vec<_>>()) {
            Ok(triangles) => triangles,
            refused => return Some(refused),
        };
        let corners: Vec<u32> = corners().collect();
        triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner = corners[*corner as usize]);
        // A warped polygon can hide one of its triangles edge-on, and the ears would leave a hole there.
        let is_flat = || corners.iter().all(|&v| local(v).dot(&normal).abs() < 1e-3 * normal.norm());
        (triangles.len() == fan.len() || (!triangles.is_empty() && is_flat())).then_some(Ok(triangles))
    }
}

/// The triangles of a counter-clockwise polygon. Only clipping ears copes with one that crosses or touches itself.
fn triangulate(points: &[[f64; 2]]) -> Result<Vec<[u32; 3]>> {
    if let Some(triangles) = (points.len() > FEW_CORNERS).then(|| monotone::triangulate(points)).flatten() {
        return Ok(triangles);
    }
    let (count, limit) = (points.len() as u64, limits::TANGLED_CORNERS as u64);
    if count > limit {
        let what = "corners in a polygon that crosses or touches itself";
        return Err(Error::Mesh(MeshError::PastLimit { what, count, limit }));
    }
    let mut ears: Vec<u32> = Vec::new();
    Earcut::new().earcut(points.iter().copied(), &[], &mut ears);
    Ok(ears.as_chunks().0.to_vec())
}
