//! The shaders against the Rust that they mirror, against the paper, and against the CPU's pictures.

mod fields;
mod hybrid;
mod pictures;
mod segments;
mod software;

use bytemuck::Pod;
use nalgebra::Vector3;

use super::canvas::{Canvas, Layer};
use super::shaders::{assemble, location};
use crate::gl::{Bindings, Buffer, Primitive, Program, Range, Uniform, VertexArray};
use crate::surface::Curvature;
use crate::{Gpu, Mesh, Model, Renderer, Settings};

/// From words such as `as-is lines=c,sc`.
fn settings(words: &str) -> Settings {
    words.split_whitespace().fold(Settings::default(), |settings, word| {
        let (name, value) = word.split_once('=').unwrap_or((word, "true"));
        settings.with(name, value).unwrap()
    })
}

fn model(mesh: &Mesh, words: &str) -> Model {
    Model::new(mesh.clone(), &settings(words).preparation).unwrap()
}

/// One with the help for a software driver, and one that leaves all to the driver as if it were a GPU.
fn renderers() -> [Renderer; 2] {
    [true, false].map(|software| {
        let mut renderer = Renderer::new(&Gpu::headless().unwrap().posing(software)).unwrap();
        renderer.set_driver_only(!software);
        renderer
    })
}

/// What `glsl/mesh.glsl` reads.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vector3<f32>,
    normal: Vector3<f32>,
    k: Curvature,
    c: [f32; 4],
}

/// Shaders to run through transform feedback.
struct Feedback<'a> {
    /// Each stage, and its source as in `glsl/`.
    stages: &'a [(&'a str, &'a str)],
    switches: &'a [&'a str],
    outputs: &'a [&'a str],
    uniforms: &'a [(&'static str, Uniform<'a>)],
}

impl Feedback<'_> {
    /// Fills `values` with the outputs at each vertex, or with those of a geometry shader on consecutive triples.
    fn run(&self, gpu: &Gpu, inputs: &[Vertex], values: &mut [impl Pod]) {
        let sources: Vec<_> = self.stages.iter().map(|&(stage, text)| (stage, assemble(text, self.switches))).collect();
        let program = &Program::new(gpu, &sources, self.outputs).unwrap();
        let (vertices, buffer) = (&VertexArray::new(gpu).unwrap(), Buffer::of(gpu, inputs).unwrap());
        use location::*;
        vertices.attach(&buffer, &[(POSITION, 3), (NORMAL, 3), (FIRST_DIRECTION, 3), (CURVATURES, 2), (DERIVATIVE, 4)]);
        let primitive = if self.stages.len() == 1 { Primitive::Point } else { Primitive::Triangle };
        let range = Range { indices: None, primitive, span: 0..inputs.len() / primitive as usize };
        let canvas = Canvas::new(gpu, [1, 1]).unwrap();
        let target = canvas.layer(Layer::Work).unwrap();
        gpu.capture(Bindings { target, program, uniforms: self.uniforms, vertices }, range, values).unwrap();
    }
}
