//! `drypoint render`

use std::path::PathBuf;

use drypoint::{Result, Scene, Shot};

use super::common::{self, Device};
use super::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh file, or the name of a built-in model
    mesh: Option<PathBuf>,
    /// The file to write: .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Scene { mesh, settings, .. } = self.flags.scene(self.mesh.as_deref())?;
        let (output, _) = common::output(&self.output, &["png"], &mesh)?;
        let (mut renderer, model) = self.device.renderer_and_model(&mesh, &settings)?;
        let shot = Shot::new(&model, &settings)?;
        shot.require_model_in_view()?;
        let picture = renderer.picture(&shot)?;
        output.finish(|out| picture.write_png(out))
    }
}
