//! What the command line asks of the viewer.

use std::path::PathBuf;

use drypoint::Scene;
use drypoint::program::ModelCache;

pub struct Launch {
    pub scene: Scene,
    /// The scene file that it was read from.
    pub file: Option<PathBuf>,
    /// Otherwise the picture fills the window.
    pub fixed_size: bool,
    /// Otherwise a camera file beside the mesh is picked up.
    pub keeps_view: bool,
    pub cache: ModelCache,
    pub log_frames: bool,
}
