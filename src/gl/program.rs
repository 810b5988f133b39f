//! Shader programs and their uniforms.

use std::cell::RefCell;
use std::collections::HashMap;

use glow::HasContext;
use nalgebra::Matrix4;

use super::gpu::Gpu;
use super::target::Texture;
use crate::Result;

pub(crate) struct Program {
    gpu: Gpu,
    name: glow::Program,
    locations: RefCell<HashMap<&'static str, Option<glow::UniformLocation>>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Uniform<'a> {
    Int(i32),
    Float(f32),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Vec4([f32; 4]),
    Mat4(Matrix4<f32>),
    /// Sampled at the nearest texel.
    Texture(&'a Texture),
    /// Sampled between texels.
    Bilinear(&'a Texture),
}

impl Program {
    /// Each source comes with its stage: `vert`, `geom` or `frag`. `captured` names the outputs for transform feedback.
    pub fn new(gpu: &Gpu, sources: &[(&str, String)], captured: &[&str]) -> Result<Self> {
        let gl = gpu.gl();
        // SAFETY: the context is current, and each name is used only while it lives.
        unsafe {
            let name = gl.create_program().map_err(|cause| gpu.failure(cause))?;
            let program = Self { gpu: gpu.clone(), name, locations: RefCell::default() };
            for (stage, source) in sources {
                let stage = match *stage {
                    "vert" => glow::VERTEX_SHADER,
                    "geom" => glow::GEOMETRY_SHADER,
                    _ => glow::FRAGMENT_SHADER,
                };
                let shader = gl.create_shader(stage).map_err(|cause| gpu.failure(cause))?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                gl.attach_shader(name, shader);
                // The driver defers this until the program is deleted.
                gl.delete_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gpu.failure(format!("a shader does not compile: {}", gl.get_shader_info_log(shader))));
                }
            }
            if !captured.is_empty() {
                gl.transform_feedback_varyings(name, captured, glow::INTERLEAVED_ATTRIBS);
            }
            gl.link_program(name);
            if !gl.get_program_link_status(name) {
                return Err(gpu.failure(format!("shaders do not link: {}", gl.get_program_info_log(name))));
            }
            Ok(program)
        }
    }

    /// Makes it current. Uniforms that this variant does not use are ignored, and of two with one name the later holds.
    pub(super) fn bind(&self, uniforms: &[(&'static str, Uniform)]) {
        let (gl, mut locations, mut unit) = (self.gpu.gl(), self.locations.borrow_mut(), 0);
        // SAFETY: each location belongs to this program, which is in use.
        unsafe {
            gl.use_program(Some(self.name));
            for (name, value) in uniforms {
                let at = locations.entry(name).or_insert_with(|| gl.get_uniform_location(self.name, name)).as_ref();
                match value {
                    _ if at.is_none() => {}
                    Uniform::Int(value) => gl.uniform_1_i32(at, *value),
                    Uniform::Float(value) => gl.uniform_1_f32(at, *value),
                    Uniform::Vec2(value) => gl.uniform_2_f32_slice(at, value),
                    Uniform::Vec3(value) => gl.uniform_3_f32_slice(at, value),
                    Uniform::Vec4(value) => gl.uniform_4_f32_slice(at, value),
                    Uniform::Mat4(value) => gl.uniform_matrix_4_f32_slice(at, false, value.as_slice()),
                    Uniform::Texture(texture) | Uniform::Bilinear(texture) => {
                        gl.active_texture(glow::TEXTURE0 + unit);
                        gl.bind_texture(glow::TEXTURE_2D, Some(texture.name));
                        let filter = if matches!(value, Uniform::Bilinear(_)) { glow::LINEAR } else { glow::NEAREST };
                        for parameter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                            gl.tex_parameter_i32(glow::TEXTURE_2D, parameter, filter as i32);
                        }
                        gl.bind_sampler(unit, None);
                        gl.uniform_1_i32(at, unit as i32);
                        unit += 1;
                    }
                }
            }
            gl.active_texture(glow::TEXTURE0);
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: the name is this object's own.
        self.gpu.free(|gl| unsafe { gl.delete_program(self.name) });
    }
}
