//! The quintic B-spline of a lattice. Its third derivatives are smooth, so no line clings to the lattice's planes.

use nalgebra::Vector3;

use super::resample::{Taps, resample};
use crate::field::grid::Grid;
use crate::field::jet::Jet;

/// The spline blurs its samples as a Gaussian of this variance would, in squared steps.
pub(super) const VARIANCE: f64 = 0.5;

/// It is defined from this many samples within each end.
pub(super) const MARGIN: usize = 3;

/// For each of six samples, 120 times the coefficients of its weight as a polynomial, from the constant up.
const POLYNOMIALS: [[f32; 6]; 6] = [
    [1.0, -5.0, 10.0, -10.0, 5.0, -1.0],
    [26.0, -50.0, 20.0, 20.0, -20.0, 5.0],
    [66.0, 0.0, -60.0, 0.0, 30.0, -10.0],
    [26.0, 50.0, 20.0, -20.0, -20.0, 10.0],
    [1.0, 5.0, 10.0, 10.0, 5.0, -5.0],
    [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
];

/// The first of the six samples around a place, and each one's weight in the value and in its three derivatives.
#[inline(always)]
fn weights(place: f32) -> (usize, [[f32; 4]; 6]) {
    let whole = place as usize;
    let t = place - whole as f32;
    let (t2, t3) = (t * t, t * t * t);
    let powers = [
        [1.0, 0.0, 0.0, 0.0],
        [t, 1.0, 0.0, 0.0],
        [t2, 2.0 * t, 2.0, 0.0],
        [t3, 3.0 * t2, 6.0 * t, 6.0],
        [t2 * t2, 4.0 * t3, 12.0 * t2, 24.0 * t],
        [t2 * t3, 5.0 * t2 * t2, 20.0 * t3, 60.0 * t2],
    ];
    let mut weights = [[0.0; 4]; 6];
    for (weights, polynomial) in weights.iter_mut().zip(&POLYNOMIALS) {
        for (power, coefficient) in powers.iter().zip(polynomial) {
            add(weights, power, coefficient / 120.0);
        }
    }
    (whole - 2, weights)
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], values: &[f32; N], weight: f32) {
    for k in 0..N {
        sums[k] += weight * values[k];
    }
}

pub(super) struct Spline(pub Grid);

impl Spline {
    /// Its values at `size` places, `steps` apart from the first at which it is defined.
    pub fn sampled(&self, size: [usize; 3], steps: Vector3<f32>) -> Grid {
        let taps = |place: f32| {
            let (first, weights) = weights(place);
            (first..).zip(weights.map(|weights| weights[0])).collect()
        };
        let along = |k: usize| Taps((0..size[k]).map(|index| taps(MARGIN as f32 + index as f32 * steps[k])).collect());
        let Grid { size: [width, height, _], values } = &self.0;
        resample(&[0, 1, 2].map(along), |[x, y, z], row| {
            row.copy_from_slice(&values[(z * height + y) * width + x..][..row.len()]);
        })
    }

    /// Its derivatives at a place that is measured from the first at which it is defined.
    #[inline(always)]
    pub fn jet(&self, place: Vector3<f32>) -> Jet {
        let Grid { size: [width, height, _], values } = &self.0;
        let place = place.add_scalar(MARGIN as f32);
        let ((x, along_x), (y, along_y), (z, along_z)) = (weights(place.x), weights(place.y), weights(place.z));
        // By the order of the derivative along z, then y, then x.
        let mut partials = [[[0.0; 4]; 4]; 4];
        for (z, along_z) in (z..).zip(&along_z) {
            let mut in_layer = [[0.0; 4]; 4];
            for (y, along_y) in (y..).zip(&along_y) {
                let mut in_row = [0.0; 4];
                for (along_x, &value) in along_x.iter().zip(&values[(z * height + y) * width + x..][..6]) {
                    add(&mut in_row, along_x, value);
                }
                (0..4).for_each(|j| add(&mut in_layer[j], &in_row, along_y[j]));
            }
            for k in 0..4 {
                (0..4 - k).for_each(|j| add(&mut partials[k][j], &in_layer[j], along_z[k]));
            }
        }
        Jet::of_partials(|[i, j, k]| partials[k][j][i])
    }
}
