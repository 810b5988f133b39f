//! `drypoint lines`

use std::path::PathBuf;

use drypoint::settings::{Method, Output};
use drypoint::{Result, Scene, Shot, lines};

use super::flags::Flags;
use super::{files, streams};

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh file, a scene file, the name of a model, or - for standard input
    mesh: Option<PathBuf>,
    /// The file to write: .ply, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let Scene { mesh, mut settings, .. } = self.flags.scene(self.mesh.as_deref())?;
        self.flags.explain(&settings, Output::Segments)?;
        settings.drawing.method = Some(Method::Object);
        let (output, _) = files::output(&self.output, &["ply"], &mesh)?;
        let model = files::open_model(&mesh, &settings)?;
        let settings = self.flags.for_model(&settings, &model)?;
        let lines = Shot::new(&model, &settings)?.lines();
        if lines.iter().all(|lines| lines.segments.is_empty()) {
            streams::say(format_args!("{}: these families have no segment in this view", self.output.display()));
        }
        output.finish(|out| lines::write_ply(out, &lines, model.surface().placement()))
    }
}
