//! Meshes from arrays of polygons.

use super::geometry::{Geometry, check_room};
use crate::{Mesh, Result};

impl Mesh {
    /// As [`Self::new`], from faces with any number of corners, which are split as those of a file are.
    pub fn from_polygons<'a>(positions: Vec<[f64; 3]>, faces: impl Iterator<Item = &'a [u32]> + Clone) -> Result<Self> {
        let triangles: usize = faces.clone().map(|corners| corners.len().saturating_sub(2)).sum();
        check_room(positions.len() as u64, triangles as u64, 0)?;
        let mut geometry = Geometry::new(positions, Vec::with_capacity(triangles));
        faces.for_each(|corners| geometry.add_polygon(corners));
        geometry.into_mesh()
    }
}
