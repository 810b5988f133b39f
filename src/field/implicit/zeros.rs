//! The zeros of a function as a mesh. Nodes settle on the surface, and on a seam where they touch several of its smooth
//! pieces, as in dual contouring (Ju et al. 2002).

use nalgebra::{Matrix3, Vector3};

use super::Function;
use super::taylor::Taylor;
use crate::field::contour::{Net, Node, Quad};
use crate::field::grid::Grid;
use crate::field::jet::Jet;

use crate::field::patch::{JOB_POINTS, Patch, Quads, SeamCorner};
use crate::lists::Lists;
use crate::mesh::LocalShape;
use crate::parallel::{Jobs, gathered};
use crate::{Error, FieldError, Result, memory};

/// Cells along the longest side. It is prime, so that round numbers seldom fall on the lattice.
const CELLS: usize = 163;

/// A surface that spans less than this share of the bounds gets a lattice of its own size.
const FILLING: f64 = 0.75;

/// How far a node may move to reach a seam, in cells.
const REACH: f64 = 2.0;

/// Samples in a box.
struct Lattice {
    low: Vector3<f64>,
    steps: Vector3<f64>,
    size: [usize; 3],
}

impl Lattice {
    fn new(low: Vector3<f64>, high: Vector3<f64>, cells: usize) -> Self {
        let counts = ((high - low) / (high - low).max() * cells as f64).map(|count| count.round().max(1.0));
        Self { low, steps: (high - low).component_div(&counts), size: counts.map(|count| count as usize + 1).into() }
    }

    fn point(&self, place: Vector3<f32>) -> Vector3<f64> {
        self.low + place.cast().component_mul(&self.steps)
    }

    /// The surface within the box, which is left open where it meets a side.
    fn net(&self, function: &Function) -> Result<Net> {
        memory::require(self.size.iter().fold(5, |bytes, &side| bytes * side as u64), "sampling the function")?;
        let [xs, ys, zs] = [0, 1, 2]
            .map(|k| (0..self.size[k]).map(|index| self.low[k] + index as f64 * self.steps[k]).collect::<Vec<_>>());
        let mut values = vec![0.0; self.size.iter().product()];
        let layers = values.chunks_mut(xs.len() * ys.len()).zip(&zs);
        layers.run_jobs(|(layer, &z)| function.fill_layer(&xs, &ys, z, layer));
        let mut net = Net::of(&Grid { size: self.size, values })?;
        net.retain(|_, quad| !quad.is_cap);
        Ok(net)
    }
}

/// Where the surface crosses a quad's edge of the lattice, and the smooth piece that it belongs to there.
struct Crossing {
    point: Vector3<f64>,
    piece: Vec<[u32; 2]>,
}

impl Crossing {
    /// By the Illinois method. `None` where the sign changes at a pole, a step or the edge of the function's domain.
    fn find(function: &Function, lattice: &Lattice, quad: &Quad) -> Option<Self> {
        let start = lattice.point(quad.inside.map(|index| index as f32).into());
        let along = |share: f64| start + quad.outward().cast().component_mul(&lattice.steps) * share;
        let mut ends = [0.0, 1.0].map(|share| (share, function.value(along(share).into())));
        let (rise, mut last_moved) = (ends[1].1 - ends[0].1, None);
        for round in 0..40 {
            let [(a, below), (b, above)] = ends;
            let secant = a + (b - a) * below / (below - above);
            let share = if round < 12 && secant.is_finite() { secant } else { (a + b) / 2.0 };
            let value = function.value(along(share).into());
            if value.abs() <= 1e-4 * if rise.is_finite() { rise } else { below.abs() } {
                // Just inside, a distance function has not yet turned to the square root that rounds its corners.
                return Some(Self { point: along(share), piece: function.piece(along(share - 2e-3).into()) });
            }
            let moved = usize::from(value >= 0.0 || value.is_nan());
            ends[moved] = (share, value);
            if last_moved.replace(moved) == Some(moved) {
                ends[1 - moved].1 /= 2.0;
            }
        }
        None
    }
}

pub(super) fn patch(function: &Function, bounds: f64, steps: u32) -> Result<Patch> {
    let (corner, cells) = (Vector3::repeat(bounds), ((CELLS - 1) << steps) + 1);
    let mut lattice = Lattice::new(-corner, corner, cells);
    let mut net = lattice.net(function)?;
    let points = net.nodes.iter().map(|node| lattice.point(node.place));
    let [low, high] = points.fold([corner, -corner], |[low, high], point| [low.inf(&point), high.sup(&point)]);
    if !net.nodes.is_empty() && (high - low).max() < FILLING * 2.0 * bounds {
        // A tip can reach some cells beyond the last sample that is inside it.
        let margin = lattice.steps * 4.0;
        lattice = Lattice::new((low - margin).sup(&-corner), (high + margin).inf(&corner), cells);
        net = lattice.net(function)?;
    }
    let crossings =
        gathered(net.quads.len(), JOB_POINTS, |quad| [Crossing::find(function, &lattice, &net.quads[quad])]);
    net.retain(|quad, _| crossings[quad].is_some());
    let crossings: Vec<_> = crossings.into_iter().flatten().collect();
    if crossings.is_empty() {
        return Err(Error::Field(FieldError::NoZeros(bounds)));
    }

    let touching = (0..).zip(&net.quads).flat_map(|(number, quad)| quad.nodes.map(|node| (node, number)));
    let around = Lists::new(net.nodes.len(), touching);
    let cell = lattice.steps.max();
    let shape = |point: Vector3<f64>, quad: u32| {
        let own = function.expand::<20>(point, &crossings[quad as usize].piece, cell);
        let slope = gradient(&own).norm();
        let shape = Jet::of_partials(|orders| (own.partial(orders) / slope) as f32).shape(&Matrix3::identity());
        shape.unwrap_or(LocalShape::flat(net.quads[quad as usize].outward()))
    };
    let settled = gathered(net.nodes.len(), JOB_POINTS, |index| {
        let (node, around) = (&net.nodes[index], around.of(index as u32));
        let own: Vec<_> = around.iter().map(|&quad| &crossings[quad as usize]).collect();
        let start = match node.pinned {
            [false, false, false] => own.iter().map(|own| own.point).sum::<Vector3<f64>>() / own.len() as f64,
            _ => lattice.point(node.place),
        };
        let point = settle(function, cell, node, start, &own);
        let is_seam = own.iter().any(|crossing| crossing.piece != own[0].piece);
        let seams = around.iter().filter(|_| is_seam);
        let seams = seams.map(|&quad| SeamCorner { quad, point: index as u32, shape: shape(point, quad) });
        [(<[f64; 3]>::from(point), (shape(point, around[0]), seams.collect::<Vec<_>>()))]
    });
    let (points, (shapes, seams)): (_, (_, Vec<Vec<_>>)) = settled.into_iter().unzip();
    let is_free: Vec<_> =
        net.nodes.iter().zip(&seams).map(|(node, own)| node.pinned == [false; 3] && own.is_empty()).collect();
    let mut seams: Vec<_> = seams.into_iter().flatten().collect();
    seams.sort_by_key(|seam| seam.quad);
    let mut quads = Quads { points, shapes, corners: net.quads.iter().map(|quad| quad.nodes).collect() };
    let triangles = quads.triangles();
    let resettled = |node: usize, start| {
        let quad = around.of(node as u32)[0];
        let point = settle(function, cell, &net.nodes[node], start, &[&crossings[quad as usize]]);
        (point.into(), shape(point, quad))
    };
    quads.even_out(&triangles, cell, |node| is_free[node], resettled);
    quads.into_patch("implicit".into(), triangles, &seams)
}

fn gradient<const N: usize>(expansion: &Taylor<N>) -> Vector3<f64> {
    Vector3::from_column_slice(&expansion.0[1..4])
}

/// The point near `start` that lies on all the pieces around a node, by damped steps of the Gauss–Newton method.
fn settle(function: &Function, cell: f64, node: &Node, start: Vector3<f64>, crossings: &[&Crossing]) -> Vector3<f64> {
    let freedom = node.freedom().cast::<f64>();
    let mut pieces: Vec<_> = crossings.iter().map(|crossing| &crossing.piece).collect();
    pieces.sort();
    pieces.dedup();
    let mut point = start;
    // Two or three steps are enough, but where the gradient vanishes on the surface.
    for _ in 0..24 {
        let (mut matrix, mut pull) = (Matrix3::identity() * 1e-3, Vector3::zeros());
        for piece in &pieces {
            let expansion = function.expand::<4>(point, piece, cell);
            let slope = gradient(&expansion).norm();
            let normal = gradient(&expansion).component_mul(&freedom) / slope;
            (matrix, pull) = (matrix + normal * normal.transpose(), pull - normal * expansion.0[0] / slope);
        }
        let Some(step) = matrix.try_inverse().map(|inverse| inverse * pull).filter(|step| step.norm().is_finite())
        else {
            break;
        };
        point = start + (point + step - start).cap_magnitude(REACH * cell);
        if step.norm() < cell * 1e-3 {
            break;
        }
    }
    point
}
