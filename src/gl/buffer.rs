//! Buffers, and the vertex arrays that read them.

use glow::HasContext;

use super::gpu::Gpu;
use crate::Result;

pub(crate) struct Buffer {
    gpu: Gpu,
    pub(super) name: glow::Buffer,
}

impl Buffer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        // SAFETY: the context is current.
        let name = unsafe { gpu.gl().create_buffer() }.map_err(|cause| gpu.failure(cause))?;
        Ok(Self { gpu: gpu.clone(), name })
    }

    /// A buffer whose contents never change.
    pub fn of(gpu: &Gpu, items: &[impl bytemuck::Pod]) -> Result<Self> {
        if i32::try_from(size_of_val(items)).is_err() {
            return Err(gpu.failure("the mesh needs a buffer of over 2 GB"));
        }
        let buffer = Self::new(gpu)?;
        buffer.fill(items, glow::STATIC_DRAW);
        gpu.check("storing the mesh").map(|()| buffer)
    }

    /// Replaces the contents, for one frame.
    pub fn stream(&self, items: &[impl bytemuck::Pod]) {
        self.fill(items, glow::STREAM_DRAW);
    }

    fn fill(&self, items: &[impl bytemuck::Pod], usage: u32) {
        let gl = self.gpu.gl();
        // SAFETY: the driver copies the slice before it returns.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.name));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(items), usage);
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the name is this object's own.
        self.gpu.free(|gl| unsafe { gl.delete_buffer(self.name) });
    }
}

pub(crate) struct VertexArray {
    gpu: Gpu,
    name: glow::VertexArray,
}

impl VertexArray {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        // SAFETY: the context is current.
        let name = unsafe { gpu.gl().create_vertex_array() }.map_err(|cause| gpu.failure(cause))?;
        Ok(Self { gpu: gpu.clone(), name })
    }

    pub(super) fn bind(&self) {
        // SAFETY: the name is this object's own.
        unsafe { self.gpu.gl().bind_vertex_array(Some(self.name)) }
    }

    /// Feeds shader inputs, each a location and a number of floats, from a buffer that interleaves them.
    pub fn attach(&self, buffer: &Buffer, inputs: &[(u32, i32)]) {
        let gl = self.gpu.gl();
        let (stride, mut offset) = (inputs.iter().map(|(_, size)| size).sum::<i32>(), 0);
        self.bind();
        // SAFETY: the offsets point into a buffer, not into client memory.
        unsafe {
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
            for &(location, size) in inputs {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(location, size, glow::FLOAT, false, 4 * stride, 4 * offset);
                offset += size;
            }
        }
    }
}

impl Drop for VertexArray {
    fn drop(&mut self) {
        // SAFETY: the name is this object's own.
        self.gpu.free(|gl| unsafe { gl.delete_vertex_array(self.name) });
    }
}
