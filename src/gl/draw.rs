//! One draw call, with all the state that it depends on.

use glow::HasContext;

use super::buffer::{Buffer, VertexArray};
use super::gpu::Gpu;
use super::program::{Program, Uniform};
use super::target::Target;
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Ignore,
    /// Tested and written.
    Write,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blend {
    /// Colour is not written at all.
    Keep,
    Replace,
    /// Premultiplied alpha.
    Over,
    /// The greater of source and destination, in each channel.
    Max,
    /// The lesser of them.
    Min,
    /// Mixes the destination with its negative, weighted by the source.
    Invert,
}

/// The faces that are not drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cull {
    None,
    Back,
    Front,
}

/// Which primitives are drawn.
#[derive(Clone)]
pub(crate) struct Range<'a> {
    /// With none, the vertices are taken in order.
    pub indices: Option<&'a Buffer>,
    pub primitive: Primitive,
    /// Counted in primitives.
    pub span: std::ops::Range<usize>,
}

impl Range<'_> {
    fn submit(&self, gl: &glow::Context) {
        let mode = match self.primitive {
            Primitive::Point => glow::POINTS,
            Primitive::Line => glow::LINES,
            Primitive::Triangle => glow::TRIANGLES,
            Primitive::TriangleWithNeighbours => glow::TRIANGLES_ADJACENCY,
        };
        let [first, count] = [self.span.start, self.span.len()].map(|items| (self.primitive as usize * items) as i32);
        // SAFETY: every index that this crate stores lies within its vertex buffers.
        unsafe {
            match self.indices {
                None => gl.draw_arrays(mode, first, count),
                Some(indices) => {
                    gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices.name));
                    gl.draw_elements(mode, count, glow::UNSIGNED_INT, 4 * first);
                }
            }
        }
    }
}

/// The discriminant is the number of indices in one primitive.
#[derive(Clone, Copy)]
pub(crate) enum Primitive {
    Point = 1,
    Line = 2,
    Triangle = 3,
    TriangleWithNeighbours = 6,
}

/// What shaders read and write.
#[derive(Clone, Copy)]
pub(crate) struct Bindings<'a> {
    pub target: &'a Target,
    pub program: &'a Program,
    pub uniforms: &'a [(&'static str, Uniform<'a>)],
    pub vertices: &'a VertexArray,
}

impl Bindings<'_> {
    fn bind(self) {
        self.target.bind();
        self.program.bind(self.uniforms);
        self.vertices.bind();
    }
}

pub(crate) struct Draw<'a> {
    pub range: Range<'a>,
    pub depth: Depth,
    pub blend: Blend,
    pub cull: Cull,
}

impl Gpu {
    pub(crate) fn draw(&self, bindings: Bindings, draw: Draw) {
        bindings.bind();
        let gl = self.gl();
        // SAFETY: plain state.
        unsafe {
            let switch = |capability, on| if on { gl.enable(capability) } else { gl.disable(capability) };
            switch(glow::CULL_FACE, draw.cull != Cull::None);
            gl.cull_face(if draw.cull == Cull::Front { glow::FRONT } else { glow::BACK });
            gl.front_face(glow::CCW);

            switch(glow::DEPTH_TEST, draw.depth != Depth::Ignore);
            gl.depth_func(glow::LEQUAL);
            gl.depth_mask(draw.depth == Depth::Write);
            gl.disable(glow::POLYGON_OFFSET_FILL);

            let coloured = draw.blend != Blend::Keep;
            gl.color_mask(coloured, coloured, coloured, coloured);
            switch(glow::BLEND, !matches!(draw.blend, Blend::Keep | Blend::Replace));
            gl.blend_equation(match draw.blend {
                Blend::Max => glow::MAX,
                Blend::Min => glow::MIN,
                _ => glow::FUNC_ADD,
            });
            let source = if draw.blend == Blend::Invert { glow::ONE_MINUS_DST_COLOR } else { glow::ONE };
            gl.blend_func_separate(source, glow::ONE_MINUS_SRC_ALPHA, glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
        draw.range.submit(gl);
    }

    /// Runs the shaders up to the rasteriser, and fills `values` with what the program captures at each vertex. Those
    /// are the range's points, or the corners of the triangles that a geometry shader makes of it.
    pub(crate) fn capture(&self, bindings: Bindings, range: Range, values: &mut [impl bytemuck::Pod]) -> Result<()> {
        let (gl, buffer) = (self.gl(), Buffer::new(self)?);
        bindings.bind();
        // SAFETY: the buffer is as large as the slice, and OpenGL drops what does not fit.
        unsafe {
            gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, Some(buffer.name));
            gl.buffer_data_size(glow::TRANSFORM_FEEDBACK_BUFFER, size_of_val(values) as i32, glow::STREAM_READ);
            let points = matches!(range.primitive, Primitive::Point);
            if !points {
                // Values past the last that is emitted stay as they were.
                gl.buffer_sub_data_u8_slice(glow::TRANSFORM_FEEDBACK_BUFFER, 0, bytemuck::cast_slice(values));
            }
            gl.enable(glow::RASTERIZER_DISCARD);
            gl.begin_transform_feedback(if points { glow::POINTS } else { glow::TRIANGLES });
            range.submit(gl);
            gl.end_transform_feedback();
            gl.disable(glow::RASTERIZER_DISCARD);
            gl.get_buffer_sub_data(glow::TRANSFORM_FEEDBACK_BUFFER, 0, bytemuck::cast_slice_mut(values));
        }
        self.check("capturing vertices")
    }
}
