//! Finds the regions that are surfaces of revolution, such as a pot or a shaft, which are hatched in true rings.
//!
//! The normals of one all meet its axis, so they are square to the velocity c × p + c̄ of a turn about it. That is linear
//! in c and c̄ (Pottmann and Randrup, "Rotational and Helical Surface Approximation for Reverse Engineering", 1998).

use std::collections::BTreeMap;

use nalgebra::{Matrix3, Matrix6, Vector1, Vector3, Vector6};

use super::graph::Graph;
use crate::mesh::NONE;
use crate::surface::Surface;

/// The sine of the most that a normal may lean along its ring.
const TOLERANCE: f32 = 0.14;
/// The share of a region that must fit. The rest, such as a handle or a spout, is hatched by its curvature.
const ENOUGH: f32 = 0.75;
/// A region whose mean normal is longer than this is so flat that any turn about that normal would fit.
const FLATTEST: f32 = 0.95;
/// Fits, of which each gives less weight to what the last missed.
const ROUNDS: usize = 4;

pub(super) struct Revolutions {
    /// By region.
    turns: BTreeMap<u32, Turn>,
    /// For each node of the graph, how far it follows its region's turn, from 0 to 1.
    pub shares: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Turn {
    axis: Vector3<f32>,
    moment: Vector3<f32>,
}

struct Sample {
    position: Vector3<f32>,
    normal: Vector3<f32>,
    area: f32,
}

impl Revolutions {
    /// A ball turns about `up`.
    pub fn new(surface: &Surface, graph: &Graph, up: Vector3<f32>) -> Self {
        let normals = graph.means(|vertex| surface.normals()[vertex]);
        let sample =
            |node: usize| Sample { position: graph.centres[node], normal: normals[node], area: graph.areas[node] };
        let mut nodes: Vec<_> = (0..normals.len()).filter(|&node| graph.regions[node] != NONE).collect();
        nodes.sort_by_key(|&node| graph.regions[node]);
        let (mut turns, mut fitting) = (BTreeMap::new(), vec![Vector1::zeros(); normals.len()]);
        for nodes in nodes.chunk_by(|&a, &b| graph.regions[a] == graph.regions[b]) {
            if let Some(turn) = Turn::of(&nodes.iter().map(|&node| sample(node)).collect::<Vec<_>>(), up) {
                turns.insert(graph.regions[nodes[0]], turn);
                nodes.iter().for_each(|&node| fitting[node].x = turn.fits(&sample(node)).into());
            }
        }
        // A dent or a chip does not count.
        let shares = graph.blur(fitting, 0.1).iter().map(|share| (5.0 * share.x - 2.0).clamp(0.0, 1.0)).collect();
        Self { turns, shares }
    }

    /// The direction of the ring through a point, if its region has rings.
    pub fn ring(&self, region: u32, position: Vector3<f32>) -> Option<Vector3<f32>> {
        self.turns.get(&region)?.direction(position)
    }
}

impl Turn {
    fn of(samples: &[Sample], up: Vector3<f32>) -> Option<Self> {
        let area: f32 = samples.iter().map(|sample| sample.area).sum();
        let mean_normal = samples.iter().map(|sample| sample.normal * sample.area).sum::<Vector3<f32>>() / area;
        if samples.len() < 6 || mean_normal.norm() > FLATTEST {
            return None;
        }
        let mut turn = Self::fitted(samples, up, |_| 1.0)?;
        for _ in 1..ROUNDS {
            turn = Self::fitted(samples, up, |sample| (1.0 + (turn.lean(sample) / TOLERANCE).powi(2)).powi(2).recip())?;
        }
        let fitting: f32 = samples.iter().filter(|sample| turn.fits(sample)).map(|sample| sample.area).sum();
        (fitting > ENOUGH * area).then_some(turn)
    }

    /// By least squares, with |c| = 1.
    fn fitted(samples: &[Sample], up: Vector3<f32>, weight: impl Fn(&Sample) -> f32) -> Option<Self> {
        let mut sums = Matrix6::<f64>::zeros();
        for sample in samples {
            let (moment, normal) = (sample.position.cross(&sample.normal), sample.normal);
            let line = Vector6::from_iterator(moment.iter().chain(&normal).map(|&x| f64::from(x)));
            sums += line * line.transpose() * f64::from(sample.area * weight(sample));
        }
        let block = |row: usize, column: usize| Matrix3::from(sums.fixed_view::<3, 3>(row, column));
        // A cylinder could slide along its axis too.
        let steadied = |matrix: Matrix3<f64>, by: f64| matrix + Matrix3::identity() * by;
        let moment = -steadied(block(3, 3), 1e-4 * block(3, 3).trace()).try_inverse()? * block(3, 0);
        let misfit = block(0, 0) + block(0, 3) * moment;
        let inverse =
            steadied(misfit, 1e-3 * misfit.trace() + 1e-4 * block(3, 3).trace() * block(0, 0).trace() / sums.trace())
                .try_inverse()?;
        // Inverse iteration finds the axis with the least misfit, and stays near its start if all are alike.
        let start = up.cast() + Vector3::new(0.011, 0.017, 0.013);
        let axis = (0..8).try_fold(start, |axis, _| (inverse * axis).try_normalize(0.0))?;
        let moment = moment * axis;
        Some(Self { axis: axis.cast(), moment: (moment - axis * axis.dot(&moment)).cast() })
    }

    fn direction(&self, position: Vector3<f32>) -> Option<Vector3<f32>> {
        (self.axis.cross(&position) + self.moment).try_normalize(1e-6)
    }

    fn lean(&self, sample: &Sample) -> f32 {
        self.direction(sample.position).map_or(0.0, |direction| direction.dot(&sample.normal).abs())
    }

    fn fits(&self, sample: &Sample) -> bool {
        self.lean(sample) < TOLERANCE
    }
}
