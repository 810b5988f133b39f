//! What several commands share.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::OnceLock;

use clap::Args;
use drypoint::mesh::shapes;
use drypoint::output::Pending;
use drypoint::program::Look;
use drypoint::settings::{Framing, Method, Output, Preparation};
use drypoint::{Error, Gpu, Model, Renderer, Result, Settings, Shot};

use super::streams;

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
        let on_gpu = self.driver_only || settings.drawing.method.is_some_and(|method| method != Method::Object);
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
    let model = Model::new(shapes::sphere(1), &preparation)?;
    renderer.draw(&Shot::new(&model, &Settings { preparation, framing, ..settings.clone() })?)
}

/// Says in one line what repair changed, or what was guessed of a volume or a map, if anything.
pub fn open_model(mesh: &Path, settings: &Settings) -> Result<Model> {
    let (model, mesh) = (streams::open(mesh, &settings.preparation)?, streams::name(mesh));
    if let Some(repairs) = model.report().repairs.as_ref().filter(|repairs| !repairs.is_empty()) {
        say(format_args!("{}: repaired: {repairs}", mesh.display()));
    }
    if let Some(field) = model.report().field.as_ref().filter(|field| field.has_guess(&settings.preparation)) {
        say(format_args!("{}: read as {field}", mesh.display()));
    }
    Ok(model)
}

/// Checks that `path` ends in one of `formats`, can be written, and is not the input. Returns the format too,
/// which for standard output is the first.
pub fn output(path: &Path, formats: &[&'static str], input: &Path) -> Result<(Pending, &'static str)> {
    if streams::is_standard(path) {
        return Ok((streams::output()?, formats[0]));
    }
    let extension = path.extension().unwrap_or_default();
    let format = formats.iter().find(|&format| extension.eq_ignore_ascii_case(format)).ok_or_else(|| {
        Error::Setting(format!("{}: unknown format; end the name in .{}", path.display(), formats.join(" or .")))
    })?;
    if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|input| input == path)) {
        return Err(Error::Setting(format!("{}: it is the input too; choose another name", path.display())));
    }
    Ok((Pending::create(path)?, format))
}

/// Tells the user something beside the output.
pub fn say(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// Prints a line. A reader that has stopped listening is no failure.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::file("standard output", error)),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value).map_err(|error| Error::file("standard output", error))?)
}
