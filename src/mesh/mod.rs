//! Triangle meshes. Triangles wind counter-clockwise seen from outside.

use nalgebra::Vector3;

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
}
