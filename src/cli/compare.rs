//! `drypoint compare`

use std::path::PathBuf;

use drypoint::compare::Comparison;
use drypoint::settings::Output;
use drypoint::{Result, Scene, Shot};

use super::device::Device;
use super::flags::Flags;
use super::{files, streams};

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh file, a scene file, the name of a model, or - for standard input
    mesh: Option<PathBuf>,
    /// The sheet to write: .png, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Search for the τ and λ that bring the hybrid method closest to the object method
    #[arg(long)]
    fit: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Scene { mesh, settings, .. } = self.flags.scene(self.mesh.as_deref())?;
        let (output, _) = files::output(&self.output, &["png"], &mesh)?;
        self.flags.explain(&settings, Output::Comparison)?;
        let (mut renderer, model) = self.device.renderer_and_model(&mesh, &settings)?;
        let settings = self.flags.for_model(&settings, &model)?;
        Shot::new(&model, &settings)?.require_model_in_view()?;
        let comparison = Comparison::new(&mut renderer, &model, &settings, self.fit)?;
        let name = streams::name(&mesh).file_name().unwrap_or_default().display();
        let triangles = model.surface().triangles().len();
        let sheet =
            comparison.sheet(&format!("{name}: {triangles} triangles, on {}", renderer.gpu().driver().renderer));
        output.finish(|out| sheet.write_png(out))?;
        let summaries = comparison.entries.iter().map(|entry| format!("{}: {}", entry.method.name(), entry.summary()));
        let summary = summaries.collect::<Vec<_>>().join("\n");
        if streams::is_standard(&self.output) {
            streams::say(summary);
            return Ok(());
        }
        streams::print(summary)
    }
}
