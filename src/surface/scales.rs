//! Brings normals and curvature to a chosen scale, however the surface is tessellated.
//!
//! One scale cannot serve a whole shape: a ridge wanders at a fine one where it is broad, and is rounded off at a coarse
//! one where it is sharp. So both are found, and their difference, the *detail*, is kept only where it is strong. This
//! is wavelet shrinkage (Donoho and Johnstone 1994) of the curvature tensor.

use nalgebra::Vector3;

use super::clusters::{Cell, Clusters};
use super::diffusion::{Diffusion, Spacing};
use super::graph::Graph;
use super::tensor::{TangentFrame, any_tangent};
use super::vertex_sums::BLOCK_VERTICES;
use super::{Curvature, PIXEL, Surface};
use crate::mesh::Origin;
use crate::parallel::{Jobs, blocks, mapped, tabulated, zeroed};
use crate::simd::vectorised;

/// Estimating curvature on edges of length h already blurs it with a variance of about this many h².
const OWN_BLUR: f32 = 0.5;
/// A mesh is blurred as it is if diffusion can serve edges of this share of the median. A denser one is blurred as clusters.
const SHORT_EDGE: f32 = 0.7;
/// Their cells are sized to give at least so many, within these shares of the fine scale.
const CLUSTERS: f32 = 50_000.0;
const FINE_CELL: [f32; 2] = [0.4, 0.8];
/// A mean of normals that has less than this along a vertex's own has gone round a thin part, to its other side.
const CANCELLED: f32 = 0.5;
/// The coarse scale is found on clusters that are about this wide.
const COARSE_CELL: f32 = 6.5 * PIXEL;
/// It comes in steps, a cluster wide, which a blur of this width smooths away.
const CLUSTER_BLUR: f32 = 4.0 * PIXEL;
/// Detail is also faint where it is less than this share of the curvature around it, as the ripples on a round are.
const RIPPLE: f32 = 0.5;
/// The coarse scale is half dropped where it has lost this much of the normal.
const CURL: f32 = 0.15;
/// Detail this many times as strong as the faint, as an eye's is, gets half of the most narrowing of the fine scale.
const SHARP: f32 = 6.0;
const MOST_NARROWED: f32 = 0.5;
/// The strength of the detail is averaged over this share of the coarse width.
const POOLING: f32 = 0.6;

/// The curvature tensor in space (xx, xy, xz, yy, yz, zz), and the normal.
type Fields = [f32; 9];

/// A coarse scale: the width of its Gaussian, and the curvature at which the detail that is finer is half kept.
#[derive(Clone, Copy)]
pub(crate) struct Coarse {
    pub width: f32,
    pub half_kept: f32,
}

/// At a vertex: the share of its detail that was dropped, and that by which the variance of its fine scale is lowered.
#[derive(Clone, Copy, Default)]
struct Choice {
    dropped: f32,
    narrowed: f32,
}

impl Surface {
    /// Blurs normals and curvature to the width `fine`, and to the coarse scale where they have no strong detail.
    /// `least` is empty, or a variance to add at each vertex in any case, in its own edges squared.
    pub(crate) fn at_scales(mut self, fine: f32, coarse: Option<Coarse>, least: &[f32]) -> Self {
        let in_space = |vertex: usize| {
            let (k, normal) = (&self.curvatures[vertex], &self.normals[vertex]);
            let ([e1], [e2], [[x, y, z]]) = (k.e1.data.0, normal.cross(&k.e1).data.0, normal.data.0);
            let entry = |row: usize, column: usize| k.k1 * (e1[row] * e1[column]) + k.k2 * (e2[row] * e2[column]);
            [entry(0, 0), entry(0, 1), entry(0, 2), entry(1, 1), entry(1, 2), entry(2, 2), x, y, z]
        };
        let is_dense = fine * fine > Diffusion::most_variance(self.positions.len(), SHORT_EDGE * self.median_edge);
        let (clusters, fields) = if is_dense && least.is_empty() {
            let side = self.median_edge * (self.positions.len() as f32 / CLUSTERS).sqrt();
            let cell = Cell::within(side.clamp(FINE_CELL[0] * fine, FINE_CELL[1] * fine));
            let (clusters, means) = Clusters::new(self.graph(), cell, in_space);
            (Some(clusters), means)
        } else {
            (None, tabulated(self.normals.len(), in_space))
        };
        self.curvatures = Vec::new();
        let fields = blurred(clusters.as_ref().map_or(self.graph(), Clusters::graph), fields, fine, coarse, least);

        // A field's own normals are smooth already, and means over its uneven mesh would only ripple them.
        let keeps_normals = self.conventions.origin == Origin::Field;
        self.curvatures = zeroed(self.normals.len());
        let results = self.normals.chunks_mut(BLOCK_VERTICES).zip(self.curvatures.chunks_mut(BLOCK_VERTICES));
        blocks(self.positions.len(), BLOCK_VERTICES).zip(results).run_jobs_with(
            |search, (block, (normals, curvatures))| {
                let fields = match &clusters {
                    Some(clusters) => &with_sides(
                        clusters.interpolated(&fields, block.start, &self.positions[block], search),
                        normals,
                    ),
                    None => &fields[block],
                };
                vectorised!(onto_surface(fields, keeps_normals, normals, curvatures));
            },
        );
        self.flatten();
        self.changed()
    }
}

/// The fields at a graph's vertices, at the scales of [`Surface::at_scales`].
fn blurred(graph: Graph, mut fields: Vec<Fields>, fine: f32, coarse: Option<Coarse>, least: &[f32]) -> Vec<Fields> {
    let chosen = coarse.map_or(Vec::new(), |coarse| drop_faint_detail(graph, &mut fields, coarse));
    let adds = |vertex: usize, edge_squared: f32| {
        let Choice { dropped, narrowed } = chosen.get(vertex).copied().unwrap_or_default();
        let (least, share) = (least.get(vertex).unwrap_or(&0.0) * edge_squared, 1.0 - narrowed);
        (share * fine * fine - OWN_BLUR * edge_squared).max(share * least).max(dropped * CLUSTER_BLUR * CLUSTER_BLUR)
    };
    match Diffusion::new(Spacing::new(graph.rings, graph.positions), adds) {
        Some(diffusion) => diffusion.run(graph.rings, fields),
        None => fields,
    }
}

/// Moves each vertex's fields towards those of the coarse scale.
fn drop_faint_detail(graph: Graph, fields: &mut [Fields], Coarse { width, half_kept }: Coarse) -> Vec<Choice> {
    let (Clusters { of_vertex, positions, areas, rings, .. }, means) =
        Clusters::new(graph, Cell::within(COARSE_CELL), |vertex| fields[vertex]);
    let edges = Spacing::new(&rings, &positions);
    let blur = |share: f32| {
        let adds =
            |_, edge_squared| share * share * (width * width - CLUSTER_BLUR * CLUSTER_BLUR - OWN_BLUR * edge_squared);
        Diffusion::new(edges.clone(), adds)
    };
    let (Some(widening), Some(pooling)) = (blur(1.0), blur(POOLING)) else { return Vec::new() };
    // Clusters differ in size, so each weighs in with its area.
    let weighted = |cluster: usize| -> [f32; 10] {
        std::array::from_fn(|k| means[cluster].get(k).unwrap_or(&1.0) * (areas[cluster] / widening.masses[cluster]))
    };
    let sums = widening.run(&rings, tabulated(means.len(), weighted));
    let broad: Vec<Fields> = mapped(&sums, |sum| std::array::from_fn(|k| sum[k] / sum[9].max(1e-20)));
    let energy = |cluster: usize| {
        let (fine, broad) = (&means[cluster], &broad[cluster]);
        let faint = half_kept * half_kept + RIPPLE * RIPPLE * distance_squared(broad, &[0.0; 9]);
        // Where the surface curls up within the coarse width its normals cancel, and a blur that wide means nothing.
        let curl = (1.0 - fine[6..].iter().zip(&broad[6..]).map(|(a, b)| a * b).sum::<f32>()) / CURL;
        let detail = distance_squared(fine, broad);
        [detail / faint + curl * curl, detail / (SHARP * half_kept).powi(2)]
    };
    let energies = pooling.run(&rings, tabulated(means.len(), energy));
    let moved = |(fields, &cluster): (&mut Fields, &u32)| {
        let (broad, [energy, sharp]) = (&broad[cluster as usize], energies[cluster as usize]);
        let dropped = (1.0 + energy * energy).recip();
        fields.iter_mut().zip(broad).for_each(|(fine, broad)| *fine += dropped * (broad - *fine));
        Choice { dropped, narrowed: MOST_NARROWED * sharp / (1.0 + sharp) }
    };
    let blocks = fields.chunks_mut(BLOCK_VERTICES).zip(of_vertex.chunks(BLOCK_VERTICES));
    blocks.flat_map_jobs(|(fields, clusters)| fields.iter_mut().zip(clusters).map(moved).collect())
}

/// Makes up each normal that has cancelled with the vertex's own.
fn with_sides(mut fields: Vec<Fields>, normals: &[Vector3<f32>]) -> Vec<Fields> {
    for ([.., x, y, z], own) in fields.iter_mut().zip(normals) {
        let mean = Vector3::new(*x, *y, *z);
        [*x, *y, *z] = (mean + own * (1.0 - mean.dot(own) / CANCELLED).max(0.0)).into();
    }
    fields
}

/// The squared Frobenius norm of the difference of two tensors.
#[inline(always)]
fn distance_squared(fine: &Fields, broad: &Fields) -> f32 {
    [1.0, 2.0, 2.0, 1.0, 2.0, 1.0].iter().enumerate().map(|(k, times)| times * (fine[k] - broad[k]).powi(2)).sum()
}

/// Projects each tensor onto the plane of its normal. A normal that has cancelled out stays as it was.
#[inline(always)]
fn onto_surface(fields: &[Fields], keeps_normals: bool, normals: &mut [Vector3<f32>], curvatures: &mut [Curvature]) {
    if !keeps_normals {
        for (fields, normal) in fields.iter().zip(&mut *normals) {
            *normal = Vector3::new(fields[6], fields[7], fields[8]).try_normalize(1e-6).unwrap_or(*normal);
        }
    }
    for ((fields, &normal), curvature) in fields.iter().zip(&*normals).zip(curvatures) {
        let row = |a: usize, b: usize, c: usize| Vector3::new(fields[a], fields[b], fields[c]);
        let times = |v: Vector3<f32>| row(0, 1, 2) * v.x + row(1, 3, 4) * v.y + row(2, 4, 5) * v.z;
        let frame = TangentFrame::new(normal, any_tangent(normal));
        let ([uu, uv], vv) = (frame.project(times(frame.u)), frame.v.dot(&times(frame.v)));
        *curvature = Curvature::of_tensor(&frame, Vector3::new(uu, uv, vv));
    }
}

#[test]
fn a_wave_is_blurred_as_by_a_gaussian_on_vertices_and_on_clusters() {
    const SIDE: u32 = 400;
    let (wavenumber, height) = (std::f64::consts::TAU / 120.0, 1.0);
    // Askew to the cells, which then cut it into clusters of all sizes.
    let turn = nalgebra::Rotation3::from_euler_angles(0.5, 0.3, 0.2);
    let point = |vertex: u32| {
        let (x, y) = (f64::from(vertex % SIDE), f64::from(vertex / SIDE));
        (turn * Vector3::new(x, y, height * libm::cos(wavenumber * x))).into()
    };
    let corners = (0..SIDE * (SIDE - 1)).filter(|vertex| vertex % SIDE < SIDE - 1);
    let triangles = corners.flat_map(|v| [[v, v + 1, v + SIDE], [v + 1, v + SIDE + 1, v + SIDE]]);
    let mesh = crate::Mesh::new((0..SIDE * SIDE).map(point).collect(), triangles.collect()).unwrap();
    let radius = mesh.placement.radius;
    for width in [8.0, 16.0] {
        let surface = Surface::new(&mesh, Default::default()).at_scales((width / radius) as f32, None, &[]);
        let places = crate::parallel::inverse(&surface.mesh_vertices);
        let row: Vec<_> = (30..330).map(|x| surface.curvatures[places[200 * SIDE as usize + x] as usize].k1).collect();
        let crests: Vec<_> = row.windows(3).filter(|k| k[1] > k[0].max(k[2]) && k[1] > 0.1).map(|k| k[1]).collect();
        let expected = height * wavenumber * wavenumber * radius * libm::exp(-0.5 * (wavenumber * width).powi(2));
        assert_eq!(crests.len(), 2, "{crests:?} at {width}");
        assert!(crests.iter().all(|&k| (f64::from(k) / expected - 1.0).abs() < 0.08), "{crests:?} for {expected}");
    }
}

#[test]
fn the_sides_of_a_wire_thinner_than_a_cluster_keep_their_normals() {
    let (along, around, radius) = (3000, 12, 0.002);
    let point = |vertex: u32| {
        let [u, v] = [f64::from(vertex / around) / f64::from(along), f64::from(vertex) / f64::from(around)];
        let [(sin, cos), (height, out)] = [u, v].map(|turns| libm::sincos(std::f64::consts::TAU * turns));
        [cos * (1.0 + radius * out), sin * (1.0 + radius * out), radius * height]
    };
    let quads = (0..along * around).map(|a| [a, a / around * around + (a + 1) % around]);
    let ahead = |vertex: u32| (vertex + around) % (along * around);
    let triangles = quads.flat_map(|[a, b]| [[a, ahead(a), b], [b, ahead(a), ahead(b)]]).collect();
    let mesh = crate::Mesh::new((0..along * around).map(point).collect(), triangles).unwrap();
    let [plain, blurred] = [(); 2].map(|()| Surface::new(&mesh, Default::default()));
    let blurred = blurred.at_scales(0.1, None, &[]);
    assert!(plain.normals.iter().zip(&blurred.normals).all(|(own, blurred)| own.dot(blurred) > 0.9));
}
