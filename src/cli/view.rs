//! `drypoint view`

use std::path::{Path, PathBuf};

use drypoint::{Result, Scene};

use super::flags::Flags;

/// Opens when no mesh is named.
const FIRST_MODEL: &str = "tablecloth";

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh file, a scene file, or the name of a model
    mesh: Option<PathBuf>,
    /// Print each frame's times, as a line of JSON
    #[arg(long, hide_short_help = true)]
    log_frames: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let file = self.flags.scene_file().or(self.mesh.as_deref().filter(|mesh| Scene::is_scene_file(mesh)));
        let first_model = (file.is_none() && !self.flags.name_a_source()).then_some(Path::new(FIRST_MODEL));
        self.open(self.flags.scene(self.mesh.as_deref().or(first_model))?, file)
    }

    #[cfg(feature = "window")]
    fn open(&self, scene: Scene, file: Option<&Path>) -> Result<()> {
        crate::viewer::run(crate::viewer::Launch {
            scene,
            file: file.map(Path::to_owned),
            fixed_size: file.is_some() || self.flags.sets_size(),
            keeps_view: file.is_some() || self.flags.sets_view(),
            cache: self.flags.models.cache(),
            log_frames: self.log_frames,
        })
    }

    #[cfg(not(feature = "window"))]
    fn open(&self, _: Scene, _: Option<&Path>) -> Result<()> {
        let remedy = "build it with the `window` feature, or draw to a file with `drypoint render MESH -o FILE.png`";
        Err(drypoint::Error::failed("this build has no viewer", remedy))
    }
}
