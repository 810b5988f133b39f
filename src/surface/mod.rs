//! What does not depend on the view: normals, curvature, its derivative and the feature size.
//!
//! Lengths are in model space. A sphere seen from outside has positive curvature.

mod align;
pub(crate) mod bvh;
mod clusters;
mod curvature;
mod derivative;
mod diffusion;
mod edges;
mod facet;
mod graph;
mod histogram;
mod interpolation;
mod intersections;
mod join;
mod level_of_detail;
mod meshlets;
mod noise;
mod normals;
mod openings;
mod order;
mod pinholes;
mod refine;
mod rings;
mod scales;
mod section;
mod see_through;
mod sheets;
mod smooth;
mod solid;
mod supplied;
mod tensor;
mod vertex_sums;

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use nalgebra::Vector3;

use crate::mesh::{Aabb, Adjacency, Contents, Conventions, Labels, Mesh, Origin, Placement, Solid};
use crate::parallel::mapped;
use crate::quantile::{median, quantile};
use bvh::Bvh;
pub use curvature::Curvature;
pub(crate) use curvature::greater_eigenpair;
pub(crate) use edges::Edges;
use graph::Graph;
pub(crate) use histogram::CurvatureHistogram;
pub(crate) use intersections::{Intersection, Piercing};
pub(crate) use join::Placed;
pub use level_of_detail::LevelOfDetail;
pub(crate) use meshlets::{MESHLET_TRIANGLES, Meshlet};
pub(crate) use noise::Noise;
pub(crate) use rings::Rings;
pub(crate) use scales::Coarse;
pub(crate) use section::{CuttingPlane, plane_axes};
use smooth::Neighbourhoods;
pub use smooth::Smoothing;
use vertex_sums::VertexSums;

/// Points this near in model space are at one place: a file's six digits and single precision move them as much.
pub(crate) const COINCIDENT: f64 = 4e-6;

/// About the size of one pixel, when the model fills a picture of 800.
pub(crate) const PIXEL: f32 = 1.0 / 400.0;

/// How a mesh becomes a surface.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SurfaceOptions {
    /// What the faces of a solid add.
    pub(crate) solid: Solid,
    /// Split vertices at creases and where the orientation flips, so that curvature is not smeared across them.
    pub cut: bool,
    /// Back faces are drawn too.
    pub two_sided: bool,
    /// What is smoothed, and how widely.
    pub smoothing: Smoothing,
}

/// A mesh with its differential geometry. It never changes; what few drawings need is computed on first use.
///
/// Vertices and triangles are in an order that keeps neighbours close in memory, not in the mesh's.
pub struct Surface {
    id: u64,
    options: SurfaceOptions,
    placement: Placement,
    pub(crate) conventions: Conventions,
    positions: Vec<Vector3<f32>>,
    /// The drawn triangles, then the reversed twins that complete a non-orientable surface's double cover.
    triangles: Vec<[u32; 3]>,
    drawn: usize,
    /// How many of those, the last, hide nothing.
    see_through: usize,
    labels: Labels,
    pub(crate) contents: Arc<Contents>,
    /// Empty if all are 1.
    feature_scales: Vec<f32>,
    mesh_vertices: Vec<u32>,
    creases: Vec<[u32; 2]>,
    median_edge: f32,
    solid: Solid,
    pinned: Vec<solid::Pinned>,
    sums: VertexSums,
    normals: Vec<Vector3<f32>>,
    curvatures: Vec<Curvature>,
    derivatives: OnceLock<Vec<[f32; 4]>>,
    rings: OnceLock<Rings>,
    meshlets: OnceLock<Vec<Meshlet>>,
    adjacency: OnceLock<Adjacency>,
    edges: OnceLock<Edges>,
    bvh: OnceLock<Bvh>,
    intersections: OnceLock<Vec<Intersection>>,
    openings: OnceLock<Option<Vec<Aabb>>>,
}

impl Surface {
    /// Computes normals and curvature.
    #[doc(hidden)]
    pub fn new(mesh: &Mesh, mut options: SurfaceOptions) -> Self {
        let cut = options.cut.then(|| mesh.cut());
        let (split, drawn) = cut.as_ref().map_or((mesh, mesh.triangles.len()), |cut| (&cut.mesh, cut.drawn));
        let mut ordered = order::along_z_curve(split, mesh);
        let pinned = solid::pinned(split, &options.solid, &ordered.origins);
        let solid = std::mem::take(&mut options.solid).reordered(&ordered.order);
        let shapes = mesh.supplied.as_ref().map(|supplied| supplied::Shapes::new(supplied, split, &ordered.origins));
        if let Some(cut) = cut {
            ordered.origins = mapped(&ordered.origins, |&vertex| cut.source_vertex[vertex as usize]);
        }
        let smoothing = options.smoothing;
        let mut surface = Self {
            id: 0,
            options,
            placement: mesh.placement,
            conventions: mesh.conventions,
            median_edge: median_edge(&ordered.positions, &ordered.triangles),
            sums: VertexSums::new(&ordered.triangles, ordered.positions.len()),
            positions: ordered.positions,
            triangles: ordered.triangles,
            drawn,
            see_through: 0,
            labels: ordered.labels,
            contents: Arc::clone(&mesh.contents),
            feature_scales: Vec::new(),
            solid,
            pinned,
            mesh_vertices: ordered.origins,
            creases: mesh.creases.clone(),
            normals: Vec::new(),
            curvatures: Vec::new(),
            derivatives: OnceLock::new(),
            rings: OnceLock::new(),
            meshlets: OnceLock::new(),
            adjacency: ordered.adjacency.map_or_else(OnceLock::new, OnceLock::from),
            edges: OnceLock::new(),
            bvh: OnceLock::new(),
            intersections: OnceLock::new(),
            openings: OnceLock::new(),
        };
        surface.normals =
            shapes.as_ref().map_or_else(|| normals::at_vertices(&surface), |shapes| shapes.normals(&surface));
        surface.pin_normals();
        if let Some(around) = Neighbourhoods::new(&surface, smoothing.positions) {
            surface.positions = around.smooth_positions();
            surface.normals = normals::at_vertices(&surface);
        }
        if let Some(around) = Neighbourhoods::new(&surface, smoothing.normals) {
            surface.normals = around.smooth_normals();
        }
        surface.curvatures = match shapes.as_ref().filter(|_| smoothing.positions + smoothing.normals == 0.0) {
            Some(shapes) => shapes.curvatures(&surface),
            None => curvature::at_vertices(&surface),
        };
        if let Some(around) = Neighbourhoods::new(&surface, smoothing.curvature) {
            surface.curvatures = around.smooth_curvatures();
        }
        surface.flatten();
        let mut surface = surface.changed();
        shapes.iter().for_each(|shapes| shapes.complete(&mut surface));
        surface
    }

    /// Forgets what was derived from the geometry, here and in caches elsewhere.
    fn changed(self) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            derivatives: OnceLock::new(),
            meshlets: OnceLock::new(),
            bvh: OnceLock::new(),
            intersections: OnceLock::new(),
            openings: OnceLock::new(),
            ..self
        }
    }

    /// Computes now the derivative of curvature and the connectivity that extraction needs.
    #[doc(hidden)]
    pub fn complete(&self) {
        self.derivatives();
        self.rings();
        self.meshlets();
    }

    /// The position of each vertex.
    pub fn positions(&self) -> &[Vector3<f32>] {
        &self.positions
    }

    /// The triangles that are drawn.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles[..self.drawn]
    }

    /// The index among [`Model::parts`](crate::Model::parts) of the part that a triangle belongs to.
    #[inline]
    pub fn part_of(&self, triangle: usize) -> u32 {
        self.labels.of(triangle).part
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.contents
    }

    pub(crate) fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The feature size of a vertex's part, over that of the model. Curvature is multiplied by it to meet a threshold.
    #[inline(always)]
    pub(crate) fn feature_scale(&self, vertex: usize) -> f32 {
        self.feature_scales.get(vertex).copied().unwrap_or(1.0)
    }

    /// The same for the `count` vertices from `first` on, which are 4096 at most.
    #[inline(always)]
    pub(crate) fn feature_scales(&self, first: usize, count: usize) -> &[f32] {
        static ONES: [f32; 4096] = [1.0; 4096];
        if self.feature_scales.is_empty() { &ONES[..count] } else { &self.feature_scales[first..][..count] }
    }

    /// A quantity at each vertex as `scaled` makes it of its feature scale, so that one threshold serves every part.
    pub(crate) fn to_feature_scale<'a, T: Copy>(&self, values: &'a [T], scaled: impl Fn(T, f32) -> T) -> Cow<'a, [T]> {
        match self.feature_scales.is_empty() {
            true => values.into(),
            false => values.iter().zip(&self.feature_scales).map(|(&value, &scale)| scaled(value, scale)).collect(),
        }
    }

    /// For each vertex, its index in the mesh. The copies of a split vertex share one.
    #[doc(hidden)]
    pub fn mesh_vertices(&self) -> &[u32] {
        &self.mesh_vertices
    }

    /// The unit normal at each vertex.
    pub fn normals(&self) -> &[Vector3<f32>] {
        &self.normals
    }

    /// The principal curvatures at each vertex.
    pub fn curvatures(&self) -> &[Curvature] {
        &self.curvatures
    }

    /// The derivative of curvature at each vertex: c111, c112, c122 and c222 in its (e1, e2) frame.
    pub fn derivatives(&self) -> &[[f32; 4]] {
        computed_once::<Vec<_>>(&self.derivatives, || {
            let raw = derivative::at_vertices(self);
            match Neighbourhoods::new(self, self.options.smoothing.derivative) {
                Some(around) => around.smooth_derivatives(&raw),
                None => raw,
            }
        })
    }

    /// rtsc's feature size: a hundredth of the radius of curvature of the flattest tenth of the surface, and at most
    /// a twentieth of the bounding sphere's radius.
    #[doc(hidden)]
    pub fn feature_size(&self) -> f32 {
        let magnitudes = mapped(&self.curvatures, |k| [k.k1.abs(), k.k2.abs()]).into_flattened();
        (0.01 / quantile(magnitudes, 0.1).unwrap_or(0.0)).min(0.05)
    }

    /// The median length of an edge.
    #[doc(hidden)]
    pub fn median_edge(&self) -> f32 {
        self.median_edge
    }

    /// Where model space lies in the file's coordinates.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// Whether back faces are drawn.
    pub fn two_sided(&self) -> bool {
        self.options.two_sided
    }

    /// Whether every back face lies behind a front face, seen from outside.
    pub(crate) fn hides_its_back(&self) -> bool {
        !self.two_sided() && (self.options.cut || self.rings().all_closed())
    }

    /// Tells surfaces apart, for caches.
    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    #[inline(always)]
    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [Vector3<f32>; 3] {
        at_corners(&self.positions, triangle)
    }

    pub(crate) fn rings(&self) -> &Rings {
        computed_once(&self.rings, || Rings::new(&self.sums, &self.triangles))
    }

    fn graph(&self) -> Graph<'_> {
        Graph { positions: &self.positions, triangles: &self.triangles, sums: &self.sums, rings: self.rings() }
    }

    pub(crate) fn meshlets(&self) -> &[Meshlet] {
        computed_once::<Vec<_>>(&self.meshlets, || meshlets::bound(self))
    }

    /// How the drawn triangles meet, across cuts too.
    pub(crate) fn adjacency(&self) -> &Adjacency {
        computed_once(&self.adjacency, || {
            let joined = mapped(self.triangles(), |&triangle| at_corners(&self.mesh_vertices, triangle));
            Adjacency::new(&joined, self.positions.len())
        })
    }

    #[inline]
    pub(crate) fn bvh(&self) -> &Bvh {
        computed_once(&self.bvh, || Bvh::new(&self.positions, self.occluders()))
    }

    pub(crate) fn intersections(&self) -> &[Intersection] {
        if self.conventions.origin != Origin::Triangles {
            return &[];
        }
        computed_once::<Vec<_>>(&self.intersections, || intersections::find(self))
    }

    fn openings(&self) -> Option<&[Aabb]> {
        computed_once(&self.openings, || openings::find(self)).as_deref()
    }

    /// The half-edges of its rims, but for those of a scan's pinholes.
    pub(crate) fn rims_of_shape(&self) -> Vec<u32> {
        pinholes::without(self, &self.edges().rims)
    }

    pub(crate) fn edges(&self) -> &Edges {
        computed_once(&self.edges, || Edges::new(self))
    }
}

/// The values of a per-vertex quantity at a triangle's corners.
#[inline(always)]
pub(crate) fn at_corners<T: Copy>(values: &[T], [a, b, c]: [u32; 3]) -> [T; 3] {
    [values[a as usize], values[b as usize], values[c as usize]]
}

/// From some thousands of triangles, evenly spread along the Z curve.
fn median_edge(positions: &[Vector3<f32>], triangles: &[[u32; 3]]) -> f32 {
    let sample =
        triangles.iter().step_by((triangles.len() / 8192) | 1).map(|&triangle| at_corners(positions, triangle));
    median(sample.flat_map(|[a, b, c]| [b - a, c - b, a - c]).map(|edge| edge.norm_squared())).unwrap_or(0.0).sqrt()
}

/// Computes outside the lock: a rayon worker that held it could steal a job that waits for it.
fn computed_once<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}
