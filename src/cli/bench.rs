//! `drypoint bench`

use std::path::PathBuf;

use drypoint::Result;
use drypoint::program::{Timings, measure};
use drypoint::settings::Output;

use super::device::Device;
use super::flags::{Flags, PLACING};
use super::streams;

#[derive(clap::Args)]
pub struct Arguments {
    /// Mesh files, scene files, or names of models
    #[arg(value_name = "MESH")]
    meshes: Vec<PathBuf>,
    /// The number of views around the model
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    flags: Flags,
}

#[derive(serde::Serialize)]
struct Row {
    mesh: String,
    #[serde(flatten)]
    timings: Timings,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (mut renderer, mut rows) = (None, Vec::new());
        self.flags.explain_overridden(&PLACING, "frames orbit the model");
        // With no mesh, the flags name what is drawn.
        for mesh in self.meshes.iter().map(|mesh| Some(&**mesh)).chain(self.meshes.is_empty().then_some(None)) {
            let scene = self.flags.scene(mesh)?;
            if rows.is_empty() {
                self.flags.explain(&scene.settings, Output::Pixels)?;
            }
            let is_needed = self.device.is_needed(&scene.settings, Output::Pixels);
            if renderer.is_none() && is_needed {
                renderer = Some(self.device.renderer()?);
            }
            let shape = streams::load_shape(&scene.mesh, &scene.settings.preparation)?;
            let timings = measure(renderer.as_mut().filter(|_| is_needed), &shape, &scene.settings, self.frames)?;
            rows.push(Row { mesh: mesh.unwrap_or(&scene.mesh).display().to_string(), timings });
        }
        if self.json {
            return streams::print_json(&rows);
        }
        streams::print(format!("Median milliseconds on {}", rows[rows.len() - 1].timings.renderer))?;
        streams::print("method   triangles   prepare   extract     frame  mesh (GPU passes)")?;
        rows.iter().try_for_each(|Row { mesh, timings }| {
            let extract = timings.extract_ms.map_or("-".into(), |time| format!("{time:.2}"));
            let passes: Vec<_> = timings.passes_ms.iter().map(|(pass, time)| format!("{pass} {time:.2}")).collect();
            let (method, passes) = (timings.method.name(), passes.join(", "));
            let Timings { triangles, prepare_ms, frame_ms, .. } = timings;
            streams::print(format!(
                "{method:8}{triangles:10}{prepare_ms:10.2}{extract:>10}{frame_ms:10.2}  {mesh} ({passes})"
            ))
        })
    }
}
