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
    /// Tested but not written.
    Test,
    /// Tested and written, with a polygon offset of this many pixels of the triangle's depth slope.
    Write(f32),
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

/// Which vertices are drawn.
#[derive(Clone)]
pub(crate) enum Range<'a> {
    /// A range of vertices, three to a triangle.
    Vertices(std::ops::Range<usize>),
    /// A range of an index buffer, counted in primitives.
    Indexed(&'a Buffer, Primitive, std::ops::Range<usize>),
}

/// The discriminant is the number of indices in one primitive.
#[derive(Clone, Copy)]
pub(crate) enum Primitive {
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
        // SAFETY: every index that this crate stores lies within its vertex buffers.
        unsafe {
            let switch = |capability, on| if on { gl.enable(capability) } else { gl.disable(capability) };
            switch(glow::CULL_FACE, draw.cull != Cull::None);
            gl.cull_face(if draw.cull == Cull::Front { glow::FRONT } else { glow::BACK });
            gl.front_face(glow::CCW);

            switch(glow::DEPTH_TEST, draw.depth != Depth::Ignore);
            gl.depth_func(glow::LEQUAL);
            gl.depth_mask(matches!(draw.depth, Depth::Write(_)));
            let offset = if let Depth::Write(pixels) = draw.depth { pixels } else { 0.0 };
            switch(glow::POLYGON_OFFSET_FILL, offset > 0.0);
            gl.polygon_offset(offset, 0.0);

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

            match draw.range {
                Range::Vertices(range) => gl.draw_arrays(glow::TRIANGLES, range.start as i32, range.len() as i32),
                Range::Indexed(indices, primitive, range) => {
                    let mode = match primitive {
                        Primitive::Line => glow::LINES,
                        Primitive::Triangle => glow::TRIANGLES,
                        Primitive::TriangleWithNeighbours => glow::TRIANGLES_ADJACENCY,
                    };
                    let (count, bytes) = (primitive as usize * range.len(), 4 * primitive as usize * range.start);
                    gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices.name));
                    gl.draw_elements(mode, count as i32, glow::UNSIGNED_INT, bytes as i32);
                }
            }
        }
    }

    /// Runs only the vertex shader, on one vertex for each of `values`, and fills those with what the program captures.
    pub(crate) fn capture(&self, bindings: Bindings, values: &mut [[f32; 3]]) -> Result<()> {
        let (gl, buffer) = (self.gl(), Buffer::new(self)?);
        bindings.bind();
        // SAFETY: the buffer has room for every vertex.
        unsafe {
            gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, Some(buffer.name));
            gl.buffer_data_size(glow::TRANSFORM_FEEDBACK_BUFFER, size_of_val(values) as i32, glow::STREAM_READ);
            gl.enable(glow::RASTERIZER_DISCARD);
            gl.begin_transform_feedback(glow::POINTS);
            gl.draw_arrays(glow::POINTS, 0, values.len() as i32);
            gl.end_transform_feedback();
            gl.disable(glow::RASTERIZER_DISCARD);
            gl.get_buffer_sub_data(glow::TRANSFORM_FEEDBACK_BUFFER, 0, bytemuck::cast_slice_mut(values));
        }
        self.check("capturing vertices")
    }
}
