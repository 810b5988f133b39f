//! `drypoint lines`

use std::path::PathBuf;

use drypoint::settings::Method;
use drypoint::{Result, Shot, lines};

use super::common;
use super::flags::Flags;

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh file, or the name of a built-in model
    mesh: PathBuf,
    /// The file to write: .ply
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut settings = self.flags.settings()?;
        settings.drawing.method = Some(Method::Object);
        let (output, _) = common::output(&self.output, &["ply"], &self.mesh)?;
        let model = common::open_model(&self.mesh, &settings)?;
        let lines = Shot::new(&model, &settings)?.lines();
        output.finish(|out| lines::write_ply(out, &lines, model.surface().placement()))
    }
}
