//! Repair, subdivision and the generated shapes.

mod measure;
mod properties;
mod repair;
mod subdivision;

use measure::*;

use super::{Across, Adjacency, Mesh};

/// Half-edges that are not plainly inside a consistently wound surface.
#[derive(Debug, Default, PartialEq)]
struct Flaws {
    rims: usize,
    clashes: usize,
    non_manifold: usize,
}

fn flaws(mesh: &Mesh) -> Flaws {
    let adjacency = Adjacency::new(mesh.triangles(), mesh.positions().len());
    let (starts, mut flaws) = (mesh.triangles().as_flattened(), Flaws::default());
    for (half_edge, &start) in (0..).zip(starts) {
        match adjacency.across(half_edge) {
            Across::Rim => flaws.rims += 1,
            Across::One(twin) => flaws.clashes += usize::from(starts[twin as usize] == start),
            Across::Many => flaws.non_manifold += 1,
        }
    }
    flaws
}
