//! The memory that preparing a mesh takes at its peak, with what a first drawing adds to the surface.
//!
//! The figures are fitted to the peak resident size of the program, on tori, soups and Klein bottles of 1 to 10 million
//! triangles.

use crate::mesh::Mesh;
use crate::{Result, memory};

/// The mesh and the surface each hold a triangle's corners and its neighbours.
const BYTES_PER_TRIANGLE: u64 = 60;

/// The hierarchy of boxes, and the lines of a view of a busy machined part. A scan needs half of it.
const DRAWING_BYTES_PER_TRIANGLE: u64 = 25;

/// Positions, normals, curvature, its derivative and the rings.
const BYTES_PER_VERTEX: u64 = 130;

/// Denoising holds a vertex's fields before and after a step.
const DENOISING_BYTES_PER_VERTEX: u64 = 80;

/// Refuses at once what cannot fit even if welding leaves the fewest vertices: one for every two triangles.
pub(super) fn check_before_repair(mesh: &Mesh, steps: u32, denoises: bool) -> Result<()> {
    let triangles = mesh.triangles_after(steps)?;
    require(bytes(triangles / 2, triangles, denoises), triangles, steps)
}

/// Refuses a mesh that cannot fit once it is subdivided and cut. One that is `one_sided` gets a double cover.
pub(super) fn check(mesh: &Mesh, steps: u32, denoises: bool, one_sided: bool) -> Result<()> {
    let triangles = mesh.triangles_after(steps)?;
    // Each step adds a vertex for every two new triangles, and doubles the vertices that are cut along creases.
    let added = (triangles - mesh.triangles.len() as u64) / 2 + ((mesh.creases.len() as u64) << steps);
    let bytes = bytes(mesh.positions.len() as u64 + added, triangles, denoises);
    require(if one_sided { bytes * 8 / 5 } else { bytes }, triangles, steps)
}

/// Refuses pieces that cannot fit beside the surface that they are joined into. Each stands in so many places.
pub(super) fn check_together<'a>(
    pieces: impl Iterator<Item = (&'a Mesh, u64)>,
    steps: u32,
    denoises: bool,
) -> Result<()> {
    let (mut needed, mut total) = (0, 0);
    for (mesh, stands) in pieces {
        let triangles = mesh.triangles_after(steps)?;
        let vertices = mesh.positions.len() as u64 + (triangles - mesh.triangles.len() as u64) / 2;
        needed += bytes(vertices, triangles, denoises) + stands * bytes(vertices, triangles, false);
        total += stands * triangles;
    }
    require(needed, total, steps)
}

fn bytes(vertices: u64, triangles: u64, denoises: bool) -> u64 {
    (BYTES_PER_TRIANGLE + DRAWING_BYTES_PER_TRIANGLE) * triangles
        + (BYTES_PER_VERTEX + u64::from(denoises) * DENOISING_BYTES_PER_VERTEX) * vertices
}

fn require(bytes: u64, triangles: u64, steps: u32) -> Result<()> {
    match steps {
        0 => memory::require(bytes, &format!("preparing {triangles} triangles")),
        _ => memory::require(bytes, &format!("preparing the {triangles} triangles of subdivision level {steps}")),
    }
}
