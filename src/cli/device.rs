//! The flags that choose an OpenGL device, and starting a renderer on it.

use std::path::Path;
use std::sync::OnceLock;

use clap::Args;
use drypoint::mesh::shapes;
use drypoint::program::Look;
use drypoint::settings::{Framing, Output, Preparation};
use drypoint::{Gpu, Model, Renderer, Result, Settings, Shot};

use super::files::open_model;
use super::streams::say;

#[derive(Args, Clone, Copy)]
pub struct Device {
    /// Draw on this device, by its number in `drypoint info`
    #[arg(long, value_name = "N", hide_short_help = true)]
    gpu: Option<usize>,
    /// Leave all drawing to the OpenGL driver, with no help from the CPU, as the papers did
    #[arg(long, hide_short_help = true)]
    driver_only: bool,
}

impl Device {
    pub fn open(self) -> Result<Gpu> {
        self.gpu.map_or_else(Gpu::headless, Gpu::headless_on)
    }

    /// Whether an output is drawn with OpenGL. If not, it says why these flags have no effect.
    pub fn is_needed(self, settings: &Settings, output: Output) -> bool {
        let on_gpu = self.driver_only || settings.drawing.needs_opengl();
        let is_needed = output == Output::Pixels && on_gpu;
        if !is_needed && self.gpu.is_some() {
            say("--gpu has no effect: the object method needs no OpenGL");
        }
        if !is_needed && self.driver_only {
            say("--driver-only has no effect: vectors need no OpenGL");
        }
        is_needed
    }

    /// Says why they have none on a data set, whose pictures by the object method are always the CPU's.
    pub fn explain_for_batch(self, settings: &Settings, output: Output) {
        let on_gpu = Self { driver_only: false, ..self }.is_needed(settings, output);
        if !on_gpu && self.driver_only {
            say("--driver-only has no effect: a batch by the object method needs no OpenGL");
        }
    }

    pub fn renderer(self) -> Result<Renderer> {
        let mut renderer = Renderer::new(&self.open()?)?;
        renderer.set_driver_only(self.driver_only);
        Ok(renderer)
    }

    /// Starts OpenGL on this thread while another prepares the mesh.
    pub fn renderer_and_model(self, mesh: &Path, settings: &Settings) -> Result<(Renderer, Model)> {
        settings.drawing.method_and_families(settings.preparation.as_is)?;
        // A thread cannot finish starting while the driver's libraries load, so the pool starts first.
        rayon::broadcast(|_| rayon::yield_now());
        let model = OnceLock::new();
        let renderer = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                model.get_or_init(|| {
                    let model = open_model(mesh, settings)?;
                    Look::new(settings, &model)?.precompute(model.surface());
                    Ok(model)
                });
            });
            let mut renderer = self.renderer()?;
            if model.get().is_none() {
                compile_shaders(&mut renderer, settings)?;
            }
            Ok(renderer)
        });
        let model = model.into_inner().expect("the scope waits for its job")?;
        Ok((renderer?, model))
    }
}

/// A driver compiles a shader at its first draw, so this draws a tiny model with the same look.
fn compile_shaders(renderer: &mut Renderer, settings: &Settings) -> Result<()> {
    let preparation = Preparation { as_is: settings.preparation.as_is, subdivide: Some(0), ..Preparation::default() };
    let framing = Framing { size: [8, 8], ..Framing::default() };
    // `Model::new` would wait for the pool, which is busy with the real model.
    let model = Model::with_progress(shapes::sphere(1).into(), &preparation, |_| {})?;
    renderer.draw(&Shot::new(&model, &Settings { preparation, framing, ..settings.clone() })?)
}
