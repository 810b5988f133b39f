//! The indexed triangle mesh.

use std::sync::Arc;

use nalgebra::Vector3;
use serde::Serialize;

use super::adjacency::Adjacency;
use super::conventions::Conventions;
use super::edge_table::EdgeTable;
use super::indices::{NONE, drop_unused, ordered, retain_flagged};
use super::parts::{Contents, Label, Labels};
use super::placement::{Placement, box_around};
use super::shading::Shading;
use super::supplied::Supplied;
use crate::parallel::{BLOCK, Jobs, mapped};
use crate::{Error, MeshError, Result, limits};

/// What the file held, and what was left out as it was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SourceCounts {
    /// Vertices in the file.
    pub vertices: usize,
    /// Triangles in the file, once its polygons were split.
    pub triangles: usize,
    /// Triangles dropped for a corner that is infinite or not a number.
    pub non_finite_triangles: usize,
    /// Vertices dropped because no remaining triangle uses them.
    pub unused_vertices: usize,
}

/// A mesh in model space, where its bounding sphere, as read, is the unit sphere.
///
/// There is at least one triangle. Every index is in range, and every vertex is finite and in use.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) positions: Vec<Vector3<f32>>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The sharp edges, each once.
    pub(crate) creases: Vec<[u32; 2]>,
    pub(crate) labels: Labels,
    pub(crate) contents: Arc<Contents>,
    /// Its geometry, if it is the surface of a field.
    pub(crate) supplied: Option<Arc<Supplied>>,
    pub(crate) placement: Placement,
    pub(crate) conventions: Conventions,
    pub(crate) source: SourceCounts,
    /// Cached adjacency; `None` once the topology has changed.
    pub(crate) known_adjacency: Option<Arc<Adjacency>>,
}

impl Mesh {
    /// Builds a mesh from positions in any units, and triangles that count vertices from 0.
    ///
    /// Triangles with a non-finite corner and vertices that no triangle uses are dropped; the rest keep their order.
    pub fn new(positions: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        Self::labelled(positions, triangles, Labels::default())
    }

    /// The same, with a label for each triangle.
    pub(crate) fn labelled(
        mut positions: Vec<[f64; 3]>,
        mut triangles: Vec<[u32; 3]>,
        mut labels: Labels,
    ) -> Result<Self> {
        let mut source = SourceCounts { vertices: positions.len(), triangles: triangles.len(), ..Default::default() };
        check_size(source.vertices as u64, source.triangles as u64)?;
        let Some(highest) = triangles
            .as_flattened()
            .chunks(BLOCK)
            .map_jobs(|block| block.iter().fold(0, |a, &b| b.max(a)))
            .into_iter()
            .max()
        else {
            return Err(Error::Mesh(MeshError::NoFaces));
        };
        if highest as usize >= positions.len() {
            return Err(Error::Mesh(MeshError::IndexOutOfRange { index: highest.into(), vertices: positions.len() }));
        }

        let is_finite = |point: &[f64; 3]| point.iter().all(|x| x.is_finite());
        if positions.chunks(BLOCK).map_jobs(|block| block.iter().all(is_finite)).contains(&false) {
            let keep: Vec<_> = triangles.iter().map(|t| t.iter().all(|&v| is_finite(&positions[v as usize]))).collect();
            retain_flagged(&mut triangles, &keep);
            retain_flagged(&mut labels.0, &keep);
            source.non_finite_triangles = source.triangles - triangles.len();
        }
        if triangles.is_empty() {
            return Err(Error::Mesh(MeshError::NotFinite));
        }
        drop_unused(&mut positions, &mut triangles);
        source.unused_vertices = source.vertices - positions.len();

        let placement = Placement::around(&positions)?;
        let to_model = |&point: &[f64; 3]| ((Vector3::from(point) - placement.centre) / placement.radius).cast();
        let positions = mapped(&positions, to_model);
        Ok(Self { labels, source, ..Self::in_model_space(positions, triangles, placement) })
    }

    /// A mesh with nothing but its shape.
    pub(crate) fn in_model_space(positions: Vec<Vector3<f32>>, triangles: Vec<[u32; 3]>, placement: Placement) -> Self {
        Self {
            positions,
            triangles,
            creases: Vec::new(),
            labels: Labels::default(),
            contents: Arc::default(),
            supplied: None,
            placement,
            conventions: Conventions::default(),
            source: SourceCounts::default(),
            known_adjacency: None,
        }
    }

    /// Other vertices and triangles of the same file. They have no labels or creases yet.
    pub(crate) fn with_geometry(&self, positions: Vec<Vector3<f32>>, triangles: Vec<[u32; 3]>) -> Self {
        let (contents, conventions, source) = (Arc::clone(&self.contents), self.conventions, self.source);
        Self { contents, conventions, source, ..Self::in_model_space(positions, triangles, self.placement) }
    }

    /// The vertices, in model space.
    pub fn positions(&self) -> &[Vector3<f32>] {
        &self.positions
    }

    /// The three vertices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Where model space lies in the file's coordinates.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// What the file held.
    pub fn source(&self) -> &SourceCounts {
        &self.source
    }

    /// The area of all triangles, in the file's units.
    pub fn area(&self) -> f64 {
        let blocks = self.triangles.chunks(BLOCK);
        let sums: Vec<f64> = blocks.map_jobs(|block| block.iter().map(|&t| self.area_vector(t).norm()).sum());
        sums.iter().sum::<f64>() * self.placement.radius * self.placement.radius
    }

    /// The lowest and highest corners of the box around the vertices, in the file's coordinates.
    pub fn bounds(&self) -> [Vector3<f64>; 2] {
        box_around(&self.positions, |&point| self.placement.to_file(point))
    }

    /// The index of the part that a triangle belongs to.
    pub fn part_of(&self, triangle: usize) -> u32 {
        self.labels.of(triangle).part
    }

    /// Puts each triangle in the part that `parts` gives it, by its index among `names`.
    pub(crate) fn set_parts(&mut self, names: impl Iterator<Item = String>, parts: impl Iterator<Item = u32>) {
        self.labels.0.resize(self.triangles.len(), Label::default());
        self.labels.0.iter_mut().zip(parts).for_each(|(label, part)| label.part = part);
        Arc::make_mut(&mut self.contents).parts = names.map(|name| name.as_str().into()).collect();
    }

    /// Forgets shading that is smooth everywhere. Exporters write that for any shape, so it is evidence of nothing.
    pub(crate) fn forget_uniform_shading(&mut self) {
        let mut first = vec![Shading::UNKNOWN; if self.labels.is_empty() { 0 } else { self.positions.len() }];
        let corners = self.triangles.iter().zip(&self.labels.0).flat_map(|(t, label)| t.iter().zip(label.shading));
        for (&vertex, shading) in corners {
            match first[vertex as usize].differs_from(shading) {
                Some(true) => return,
                Some(false) => {}
                None => first[vertex as usize] = shading,
            }
        }
        self.labels.forget_shading();
    }

    pub(super) fn adjacency(&self) -> Arc<Adjacency> {
        self.known_adjacency.clone().unwrap_or_else(|| Adjacency::new(&self.triangles, self.positions.len()).into())
    }

    /// A vertex in model space, in double precision.
    #[inline]
    pub(super) fn point(&self, vertex: u32) -> Vector3<f64> {
        let point = &self.positions[vertex as usize];
        Vector3::new(point.x.into(), point.y.into(), point.z.into())
    }

    /// The normal of a triangle, as long as its area.
    #[inline(always)]
    pub(super) fn area_vector(&self, [a, b, c]: [u32; 3]) -> Vector3<f64> {
        (self.point(b) - self.point(a)).cross(&(self.point(c) - self.point(a))) / 2.0
    }

    /// About how many edges are not flat, from a sample of them.
    pub(crate) fn bent_edges(&self) -> f64 {
        let (adjacency, step) = (self.adjacency(), 3 * (self.triangles.len() / 1024) + 1);
        let normal = |half_edge: u32| self.area_vector(self.triangles[half_edge as usize / 3]).normalize();
        let is_bent = |&own: &u32| adjacency.twin(own).is_some_and(|other| (normal(own) - normal(other)).norm() > 1e-3);
        ((0..3 * self.triangles.len() as u32).step_by(step).filter(is_bent).count() * step) as f64 / 2.0
    }

    /// For each half-edge, whether it lies on a crease.
    pub(super) fn crease_flags(&self) -> Vec<bool> {
        let mut flags = vec![false; 3 * self.triangles.len()];
        let half_edges = EdgeTable::new(&self.creases).half_edges(&self.triangles, |vertex| vertex);
        half_edges.iter().for_each(|&half_edge| flags[half_edge as usize] = true);
        flags
    }

    /// Restores the rule that every vertex is in use, after triangles were removed or renumbered.
    pub(super) fn drop_unused_vertices(&mut self) {
        if let Some(numbers) = drop_unused(&mut self.positions, &mut self.triangles) {
            self.renumber_creases(&numbers);
        }
    }

    /// Moves creases to their vertices' new numbers, and drops those that vanish or coincide.
    pub(super) fn renumber_creases(&mut self, numbers: &[u32]) {
        self.creases.iter_mut().for_each(|edge| *edge = ordered(edge.map(|v| numbers[v as usize])));
        self.creases.retain(|&[low, high]| low != high && high != NONE);
        self.creases.sort_unstable();
        self.creases.dedup();
    }
}

/// Refuses counts past the limits.
pub(crate) fn check_size(vertices: u64, triangles: u64) -> Result<()> {
    for (count, limit, what) in [(triangles, limits::TRIANGLES, "triangles"), (vertices, limits::VERTICES, "vertices")]
    {
        if count > limit as u64 {
            return Err(Error::Mesh(MeshError::PastLimit { what, count, limit: limit as u64 }));
        }
    }
    Ok(())
}
