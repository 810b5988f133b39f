//! Generated models, so that there is something to draw without a file. The y axis is up.

mod common;
mod grids;
mod polyhedra;

pub use grids::{cylinder, torus};
pub use polyhedra::{cube, sphere};

use crate::mesh::indexed::Mesh;

/// A built-in model.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// One word in lower case.
    pub name: &'static str,
    /// What it is, in a phrase.
    pub about: &'static str,
    /// Generates it.
    pub build: fn() -> Mesh,
}

/// Every built-in model.
pub const BUILT_IN: &[Shape] = &[
    Shape { name: "golfball", about: "a ball with 482 dimples", build: polyhedra::golf_ball },
    Shape { name: "torus", about: "a ring around the y axis", build: || torus(1.0, 0.4, 192, 96) },
    Shape { name: "roundedcube", about: "a cube with soft edges", build: polyhedra::rounded_cube },
    Shape { name: "sphere", about: "a split icosahedron", build: || sphere(5) },
    Shape { name: "cube", about: "twelve triangles", build: cube },
    Shape { name: "cylinder", about: "an upright cylinder with flat ends", build: grids::closed_cylinder },
    Shape { name: "klein", about: "the Klein bottle, which has one side", build: grids::klein_bottle },
    Shape { name: "tablecloth", about: "a cloth over a round table", build: grids::tablecloth },
    Shape { name: "column", about: "a fluted column with base and capital", build: grids::column },
    Shape { name: "coarsetorus", about: "a ring with few triangles", build: || torus(1.0, 0.4, 28, 14) },
    Shape { name: "lobes", about: "a prism with a five-lobed section", build: grids::lobes },
];

/// The built-in model of this name.
pub fn named(name: &str) -> Option<&'static Shape> {
    BUILT_IN.iter().find(|shape| shape.name == name)
}
