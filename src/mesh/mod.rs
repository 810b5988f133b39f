//! Triangle meshes. Triangles wind counter-clockwise seen from outside.

mod adjacency;
mod cut;
mod groups;
mod repair;
pub mod shapes;
mod subdivide;
mod survey;
mod weld;

use std::sync::Arc;

use nalgebra::Vector3;
use rayon::prelude::*;
use serde::Serialize;

pub use adjacency::{Across, Adjacency};
pub use repair::Repairs;
pub use survey::Survey;
pub(crate) use weld::first_equal;

use crate::{Error, MeshError, Result, limits};

/// Stands for no vertex, triangle or half-edge.
pub(crate) const NONE: u32 = u32::MAX;

/// Items in one parallel job. Sums are taken block by block, so they do not depend on the thread count.
pub(crate) const BLOCK: usize = 1 << 14;

/// Where model space lies in the file's coordinates: `file = centre + radius * model`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The centre of the box around the vertices in use.
    pub centre: Vector3<f64>,
    /// The distance from there to the farthest of them.
    pub radius: f64,
}

impl Placement {
    /// A point of model space in the file's coordinates.
    pub fn to_file(&self, point: Vector3<f32>) -> Vector3<f64> {
        self.centre + point.cast() * self.radius
    }

    /// The placement that puts finite `points` in the unit sphere.
    fn around(points: &[[f64; 3]]) -> Result<Self> {
        let [low, high] = box_around(points.par_iter().map(|&point| point.into()));
        // Halving first, and measuring in units of the box, keeps squares from overflowing or vanishing.
        let centre = low / 2.0 + high / 2.0;
        let unit = (high / 2.0 - low / 2.0).max();
        if unit < f64::MIN_POSITIVE {
            return Err(Error::Mesh(MeshError::NoExtent));
        }
        let squares = points.par_iter().map(|&point| ((Vector3::from(point) - centre) / unit).norm_squared());
        let radius = unit * squares.reduce(|| 0.0, f64::max).sqrt();
        if radius.is_infinite() {
            return Err(Error::Mesh(MeshError::Overflow));
        }
        Ok(Self { centre, radius })
    }
}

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
    pub(crate) placement: Placement,
    pub(crate) source: SourceCounts,
    /// Kept where a step has it at hand. Whatever changes the triangles must empty it.
    pub(crate) known_adjacency: Option<Arc<Adjacency>>,
}

impl Mesh {
    /// Builds a mesh from positions in any units, and triangles that count vertices from 0.
    ///
    /// Triangles with a non-finite corner and vertices that no triangle uses are dropped; the rest keep their order.
    pub fn new(mut positions: Vec<[f64; 3]>, mut triangles: Vec<[u32; 3]>) -> Result<Self> {
        let mut source = SourceCounts { vertices: positions.len(), triangles: triangles.len(), ..Default::default() };
        check_size(source.vertices as u64, source.triangles as u64)?;
        let Some(&highest) = triangles.as_flattened().iter().max() else {
            return Err(Error::Mesh(MeshError::NoFaces));
        };
        if highest as usize >= positions.len() {
            return Err(Error::Mesh(MeshError::IndexOutOfRange { index: highest.into(), vertices: positions.len() }));
        }

        let is_finite = |point: &[f64; 3]| point.iter().all(|x| x.is_finite());
        if !positions.par_iter().all(is_finite) {
            triangles.retain(|triangle| triangle.iter().all(|&v| is_finite(&positions[v as usize])));
            source.non_finite_triangles = source.triangles - triangles.len();
        }
        if triangles.is_empty() {
            return Err(Error::Mesh(MeshError::NotFinite));
        }
        drop_unused(&mut positions, &mut triangles);
        source.unused_vertices = source.vertices - positions.len();

        let placement = Placement::around(&positions)?;
        let to_model = |&point| ((Vector3::from(point) - placement.centre) / placement.radius).cast();
        let positions = positions.par_iter().map(to_model).collect();
        Ok(Self { positions, triangles, creases: Vec::new(), placement, source, known_adjacency: None })
    }

    /// The vertices, in model space.
    pub fn positions(&self) -> &[Vector3<f32>] {
        &self.positions
    }

    /// The three vertices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The two vertices of each sharp edge.
    pub fn creases(&self) -> &[[u32; 2]] {
        &self.creases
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
        let blocks = self.triangles.par_chunks(BLOCK);
        let sums: Vec<f64> = blocks.map(|block| block.iter().map(|&t| self.area_vector(t).norm()).sum()).collect();
        sums.iter().sum::<f64>() * self.placement.radius * self.placement.radius
    }

    /// The lowest and highest corners of the box around the vertices, in the file's coordinates.
    pub fn bounds(&self) -> [Vector3<f64>; 2] {
        box_around(self.positions.par_iter().map(|&point| self.placement.to_file(point)))
    }

    fn adjacency(&self) -> Arc<Adjacency> {
        self.known_adjacency.clone().unwrap_or_else(|| Adjacency::new(&self.triangles, self.positions.len()).into())
    }

    /// A vertex in model space, in double precision.
    #[inline]
    fn point(&self, vertex: u32) -> Vector3<f64> {
        let point = &self.positions[vertex as usize];
        Vector3::new(point.x.into(), point.y.into(), point.z.into())
    }

    /// The normal of a triangle, as long as its area.
    #[inline(always)]
    fn area_vector(&self, [a, b, c]: [u32; 3]) -> Vector3<f64> {
        (self.point(b) - self.point(a)).cross(&(self.point(c) - self.point(a))) / 2.0
    }

    /// For each half-edge, whether it lies on a crease.
    fn crease_flags(&self) -> Vec<bool> {
        let mut flags = vec![false; 3 * self.triangles.len()];
        let mut on_crease = vec![false; self.positions.len()];
        self.creases.as_flattened().iter().for_each(|&v| on_crease[v as usize] = true);
        let mut creases: Vec<_> = self.creases.iter().map(|&edge| ordered(edge)).collect();
        creases.par_sort_unstable();
        if !creases.is_empty() {
            flags.par_iter_mut().enumerate().with_min_len(BLOCK).for_each(|(half_edge, flag)| {
                let edge = ordered(ends(&self.triangles, half_edge as u32));
                *flag = edge.iter().all(|&v| on_crease[v as usize]) && creases.binary_search(&edge).is_ok();
            });
        }
        flags
    }

    /// Restores the rule that every vertex is in use, after triangles were removed or renumbered.
    fn drop_unused_vertices(&mut self) {
        if let Some(numbers) = drop_unused(&mut self.positions, &mut self.triangles) {
            self.renumber_creases(&numbers);
        }
    }

    /// Moves creases to their vertices' new numbers, and drops those that vanish or coincide.
    fn renumber_creases(&mut self, numbers: &[u32]) {
        self.creases.iter_mut().for_each(|edge| *edge = ordered(edge.map(|v| numbers[v as usize])));
        self.creases.retain(|&[low, high]| low != high && high != NONE);
        self.creases.sort_unstable();
        self.creases.dedup();
    }
}

/// The half-edge, or corner, that follows in the same triangle.
#[inline]
fn next(half_edge: u32) -> u32 {
    if half_edge % 3 == 2 { half_edge - 2 } else { half_edge + 1 }
}

/// The vertices that a half-edge runs from and to.
#[inline]
fn ends(triangles: &[[u32; 3]], half_edge: u32) -> [u32; 2] {
    let corners = triangles.as_flattened();
    [corners[half_edge as usize], corners[next(half_edge) as usize]]
}

/// The vertex that faces a half-edge in its triangle.
#[inline]
fn apex(triangles: &[[u32; 3]], half_edge: u32) -> u32 {
    triangles.as_flattened()[next(next(half_edge)) as usize]
}

/// Whether two half-edges of one edge run the same way, so that their triangles are wound against each other.
#[inline]
fn clash(triangles: &[[u32; 3]], [a, b]: [u32; 2]) -> bool {
    triangles.as_flattened()[a as usize] == triangles.as_flattened()[b as usize]
}

/// The same triangle wound the other way. Its half-edge `k` lies on half-edge `2 - k` of the original.
pub(crate) fn reversed([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, c, b]
}

#[inline]
fn ordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

#[inline]
pub(crate) fn repeats_a_vertex(&[a, b, c]: &[u32; 3]) -> bool {
    a == b || b == c || c == a
}

fn box_around(points: impl ParallelIterator<Item = Vector3<f64>>) -> [Vector3<f64>; 2] {
    let empty = || [Vector3::repeat(f64::INFINITY), Vector3::repeat(f64::NEG_INFINITY)];
    points.map(|point| [point, point]).reduce(empty, |a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])])
}

/// Drops the vertices that no triangle uses. If there were any, returns each old vertex's new number or [`NONE`].
fn drop_unused<T>(positions: &mut Vec<T>, triangles: &mut [[u32; 3]]) -> Option<Vec<u32>> {
    let mut used = vec![false; positions.len()];
    triangles.as_flattened().iter().for_each(|&v| used[v as usize] = true);
    if !used.contains(&false) {
        return None;
    }
    let mut free = 0..;
    let numbers: Vec<u32> = used.iter().map(|&used| if used { free.next().unwrap_or(NONE) } else { NONE }).collect();
    retain_flagged(positions, &used);
    renumber(triangles, &numbers);
    Some(numbers)
}

fn retain_flagged<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    items.retain(|_| keep.next() == Some(&true));
    items.shrink_to_fit();
}

fn renumber(triangles: &mut [[u32; 3]], numbers: &[u32]) {
    triangles.as_flattened_mut().par_iter_mut().with_min_len(BLOCK).for_each(|v| *v = numbers[*v as usize]);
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
