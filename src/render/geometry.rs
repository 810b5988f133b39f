//! A surface in the GPU's memory.

use super::shaders::location;
use crate::Result;
use crate::gl::{Buffer, Gpu, VertexArray};
use crate::surface::Surface;

/// How much of the surface a shader reads. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Positions,
    Normals,
    Curvatures,
    Derivatives,
}

pub(super) struct Geometry {
    pub surface_id: u64,
    pub vertices: VertexArray,
    /// One for each level of [`Reads`] that a shader has needed so far.
    attributes: Vec<Buffer>,
    triangles: Option<Buffer>,
}

impl Geometry {
    pub fn new(gpu: &Gpu, surface: &Surface) -> Result<Self> {
        Ok(Self { surface_id: surface.id(), vertices: VertexArray::new(gpu)?, attributes: Vec::new(), triangles: None })
    }

    pub fn provide(&mut self, gpu: &Gpu, surface: &Surface, reads: Reads) -> Result<()> {
        let levels = [Reads::Positions, Reads::Normals, Reads::Curvatures, Reads::Derivatives];
        for &level in levels.iter().take(reads as usize + 1).skip(self.attributes.len()) {
            let (floats, inputs): (&[f32], &[(u32, i32)]) = match level {
                Reads::Positions => (bytemuck::cast_slice(surface.positions()), &[(location::POSITION, 3)]),
                Reads::Normals => (bytemuck::cast_slice(surface.normals()), &[(location::NORMAL, 3)]),
                Reads::Curvatures => (
                    bytemuck::cast_slice(surface.curvatures()),
                    &[(location::FIRST_DIRECTION, 3), (location::CURVATURES, 2)],
                ),
                Reads::Derivatives => (surface.derivatives().as_flattened(), &[(location::DERIVATIVE, 4)]),
            };
            let buffer = Buffer::of(gpu, floats)?;
            self.vertices.attach(&buffer, inputs);
            self.attributes.push(buffer);
        }
        Ok(())
    }

    /// The index buffer of the whole surface, with the vertex array that it indexes.
    pub fn whole(&mut self, gpu: &Gpu, surface: &Surface) -> Result<(&VertexArray, &Buffer)> {
        let triangles = match self.triangles.take() {
            Some(triangles) => triangles,
            None => Buffer::of(gpu, surface.triangles())?,
        };
        Ok((&self.vertices, self.triangles.insert(triangles)))
    }
}
