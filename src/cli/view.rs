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
        let from_scene = self.flags.names_scene() || self.mesh.as_deref().is_some_and(Scene::is_scene_file);
        let first_model = (!from_scene).then_some(Path::new(FIRST_MODEL));
        let scene = self.flags.scene(self.mesh.as_deref().or(first_model))?;
        self.open(scene, from_scene || self.flags.sets_size(), from_scene || self.flags.sets_view())
    }

    #[cfg(feature = "window")]
    fn open(&self, scene: Scene, fixed_size: bool, keeps_view: bool) -> Result<()> {
        crate::viewer::run(scene, fixed_size, keeps_view, self.flags.models.shelf(), self.log_frames)
    }

    #[cfg(not(feature = "window"))]
    fn open(&self, _: Scene, _: bool, _: bool) -> Result<()> {
        Err(drypoint::Error::Graphics(
            "this build has no viewer; build it with the `window` feature, or draw to a file with \
             `drypoint render MESH -o FILE.png`"
                .into(),
        ))
    }
}
