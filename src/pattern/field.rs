//! The directions of hatching: principal directions at a coarse scale, taken from the surroundings where the surface is
//! flat or round (after Hertzmann and Zorin, "Illustrating Smooth Surfaces", 2000).
//!
//! The field gives an *axis*, whose sign means nothing. A stroke follows the surface's section square to the axis, so
//! it runs around a limb, and rises and falls over small features without being turned by them.

use nalgebra::{Matrix3, Vector3};

use super::graph::Graph;
use super::regions::{FlatFace, Regions};
use super::revolution::Revolutions;
use super::site::Site;
use crate::parallel::unzipped;
use crate::surface::{Surface, at_corners, greater_eigenpair};

// These were chosen by eye, on busts, animals, pots and machined parts.
/// The cosine and sine of the angle between the layers, 55°, which leaves lozenges of white.
const CROSSING: [f32; 2] = [0.573_576, 0.819_152];
/// How far the axis leans from upright where the shape gives none. Level strokes look flat from a level eye.
const LEAN: f32 = 0.3;
/// The widths to which normals, curvature, the first guess and the votes are blurred.
const NORMAL_BLUR: f32 = 0.04;
const CURVATURE_BLUR: f32 = 0.04;
const GUESS_BLUR: f32 = 0.22;
const VOTE_BLUR: f32 = 0.18;
/// The weight of the upright in the guess, and of the guess in the vote. A perfect tube has a weight of 1.
const UPRIGHT: f32 = 0.12;
const GUESS: f32 = 0.1;
/// How far a level section tilts towards the normal.
const TILT: f32 = 0.3;
/// Curvature under about this gives no direction.
const GENTLE: f32 = 1.0;

pub(super) struct Field {
    pub regions: Regions,
    /// For each layer, the axis at each vertex.
    axes: [Vec<Vector3<f32>>; 2],
    /// For each region, the axis of each layer if it is flat.
    rulings: Vec<Option<[Vector3<f32>; 2]>>,
}

impl Field {
    pub fn new(surface: &Surface, up: Vector3<f32>) -> Self {
        let regions = Regions::new(surface);
        let graph = Graph::new(surface, &regions);
        let revolutions = Revolutions::new(surface, &graph, up);
        let lean = up + (up.yzx() + up.zxy()) * LEAN;
        let normals = graph.blur(graph.means(|vertex| surface.normals()[vertex]), NORMAL_BLUR);
        let normals: Vec<_> = normals.iter().map(|normal| normal.try_normalize(1e-9).unwrap_or(up)).collect();
        let tensors = smooth_axes(surface, &graph, &normals, lean.normalize());
        let at_vertex = |vertex: usize| {
            let (position, own_normal) = (surface.positions()[vertex], surface.normals()[vertex]);
            let (mut tensor, mut normal, mut turned, mut total) = (Matrix3::zeros(), Vector3::zeros(), 0.0, 0.0);
            for (node, weight) in graph.around(vertex, position) {
                (tensor, normal) = (tensor + tensors[node] * weight, normal + normals[node] * weight);
                (turned, total) = (turned + revolutions.shares[node] * weight, total + weight);
            }
            let (mut normal, turned) = ((normal / total).try_normalize(1e-6).unwrap_or(own_normal), turned / total);
            tensor /= total;
            if let Some(ring) = revolutions.ring(graph.region_of(vertex), position) {
                normal = normal.lerp(&own_normal, turned).try_normalize(1e-9).unwrap_or(normal);
                tensor = tensor * (1.0 - turned) + outer(normal.cross(&ring)) * turned;
            }
            // Sections that tilt bend over a bump, even for a level eye.
            let tilted = |axis: Vector3<f32>| axis + normal * (TILT * (1.0 - turned) * axis.dot(&up));
            layers(Eigen::in_plane(&tensor, normal).direction, normal).map(tilted).into()
        };
        let (first, second) = unzipped(surface.positions().len(), at_vertex);
        let rulings = regions.faces.iter().map(|face| {
            let FlatFace { normal, edge } = (*face)?;
            let level = up.cross(&normal).try_normalize(0.1).unwrap_or_else(|| up.yzx().cross(&normal));
            Some(layers(edge.unwrap_or(level).cross(&normal).try_normalize(0.0)?, normal))
        });
        Self { rulings: rulings.collect(), regions, axes: [first, second] }
    }

    /// The axis of a layer, on the side of `like`. It is shorter than 1 where the directions around it disagree.
    #[inline]
    pub fn axis(&self, surface: &Surface, layer: usize, site: &Site, like: Option<Vector3<f32>>) -> Vector3<f32> {
        let corners = match self.rulings[self.regions.of_triangle[site.triangle as usize] as usize] {
            Some(rulings) => [rulings[layer]; 3],
            None => at_corners(&self.axes[layer], site.vertices(surface)),
        };
        let like = like.unwrap_or(corners[0]);
        (0..3).map(|k| corners[k] * site.weights[k].copysign(corners[k].dot(&like))).sum()
    }
}

/// The axis of each layer, from that of the first.
fn layers(axis: Vector3<f32>, normal: Vector3<f32>) -> [Vector3<f32>; 2] {
    [axis, axis * CROSSING[0] + normal.cross(&axis) * CROSSING[1]]
}

/// At each node, a tensor whose greater eigenvector in the tangent plane is the axis.
///
/// A first guess is the direction of least curvature, blurred widely. Then each node votes for whichever of its two
/// principal directions is nearer to the guess, so that the belly, neck and lip of a pot all agree.
fn smooth_axes(surface: &Surface, graph: &Graph, normals: &[Vector3<f32>], lean: Vector3<f32>) -> Vec<Matrix3<f32>> {
    let shape_operator = |vertex: usize| {
        let k = &surface.curvatures()[vertex];
        outer(k.e1) * k.k1 + outer(surface.normals()[vertex].cross(&k.e1)) * k.k2
    };
    let shapes = graph.blur(graph.means(shape_operator), CURVATURE_BLUR);
    let principal: Vec<_> = shapes.iter().zip(normals).map(|(shape, &normal)| Principal::of(shape, normal)).collect();
    let guesses = principal.iter().map(|own| outer(own.flattest) * own.tubular.powi(2) + outer(lean) * UPRIGHT);
    let unit = |tensor: &Matrix3<f32>| tensor / tensor.trace().max(1e-9);
    let vote = |(node, guess): (usize, &Matrix3<f32>)| {
        let (Principal { flattest, distinct, .. }, normal) = (principal[node], normals[node]);
        let agreement = 2.0 * Eigen::in_plane(guess, normal).direction.dot(&flattest).powi(2) - 1.0;
        let nearer = if agreement > 0.0 { flattest } else { normal.cross(&flattest) };
        outer(nearer) * (distinct * agreement).powi(2) + unit(guess) * GUESS
    };
    let votes = graph.blur(guesses.collect(), GUESS_BLUR).iter().enumerate().map(vote).collect();
    graph.blur(votes, VOTE_BLUR).iter().map(unit).collect()
}

/// The direction of least curvature, and how much it says, from 0 to 1.
#[derive(Clone, Copy)]
struct Principal {
    flattest: Vector3<f32>,
    /// It is 0 on a ball.
    distinct: f32,
    /// It is 0 on an even saddle too, where neither direction is the flatter.
    tubular: f32,
}

impl Principal {
    fn of(shape: &Matrix3<f32>, normal: Vector3<f32>) -> Self {
        let Eigen { values: [high, low], direction } = Eigen::in_plane(shape, normal);
        let flattest = if high + low > 0.0 { normal.cross(&direction) } else { direction };
        let size = high.abs() + low.abs() + GENTLE;
        Self { flattest, distinct: (high - low) / size, tubular: (high + low).abs().min(high - low) / size }
    }
}

fn outer(vector: Vector3<f32>) -> Matrix3<f32> {
    vector * vector.transpose()
}

/// The eigenvalues of a symmetric tensor within a plane, the greater first, and the direction of that one.
struct Eigen {
    values: [f32; 2],
    direction: Vector3<f32>,
}

impl Eigen {
    #[inline]
    fn in_plane(tensor: &Matrix3<f32>, normal: Vector3<f32>) -> Self {
        let u = normal.cross(&if normal.x.abs() < 0.7 { Vector3::x() } else { Vector3::y() }).normalize();
        let v = normal.cross(&u);
        let (uu, uv, vv) = (u.dot(&(tensor * u)), v.dot(&(tensor * u)), v.dot(&(tensor * v)));
        let (value, [a, b]) = greater_eigenpair(uu, uv, vv);
        Self { values: [value, uu + vv - value], direction: u * a + v * b }
    }
}
