//! What the viewer reads besides meshes, and what it writes.

use std::path::{Path, PathBuf};

use drypoint::camera::Size;
use drypoint::output::Pending;
use drypoint::settings::{Framing, xf};
use drypoint::sheet::{self, Panel};
use drypoint::{Error, Model, Renderer, Result, Scene, Settings, Shot};

use super::document::Document;
use super::job::Job;
use super::panes::describe;
use super::subject::short_name;

pub fn is_camera_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xf"))
}

/// Takes the view from the `.xf` file beside the mesh, if there is one and no view has been asked for.
pub fn adopt_camera_beside(scene: &mut Scene) -> Result<()> {
    let (beside, framing) = (scene.mesh.with_extension("xf"), &mut scene.settings.framing);
    let view = |framing: &Framing| (framing.camera, framing.azimuth, framing.elevation, framing.frame);
    if view(framing) == view(&Framing::default()) && beside.is_file() {
        framing.camera = Some(xf::read(beside)?);
    }
    Ok(())
}

/// The matrix of the view that the settings give.
pub fn camera(framing: &Framing, model: &Model) -> xf::Xf {
    xf::from_matrix(&framing.view(model.surface()).xf(model.surface().placement()))
}

pub fn save_camera(path: &Path, camera: &xf::Xf) -> Result<()> {
    Pending::create(path)?.finish(|out| out.write_all(xf::text(camera).as_bytes()))
}

/// Draws the selected pane, or a sheet of all, and starts to write it.
pub fn export(
    renderer: &mut Renderer,
    model: &Model,
    document: &Document,
    (path, size, all_panes): (PathBuf, Size, bool),
) -> Result<Job<PathBuf>> {
    let output = Pending::create(&path)?;
    let mut panel = |mut settings: Settings| {
        settings.framing.size = size;
        let shot = Shot::new(model, &settings)?;
        Ok(Panel { picture: renderer.picture(&shot)?, title: describe(&shot.look), note: String::new() })
    };
    let picture = if all_panes {
        let panels = document.panes().into_iter().map(panel).collect::<Result<Vec<_>>>()?;
        sheet::compose(&panels, 2, &short_name(&document.scene.mesh))
    } else {
        panel(document.scene.settings.clone())?.picture
    };
    let step = format!("Writing {}", short_name(&path));
    Ok(Job::start(step, move |_| output.finish(|out| picture.write_png(out)).map(|()| path)))
}

/// The `render` command, for a POSIX shell, that draws the scene's picture.
pub fn command_line(scene: &Scene) -> Result<String> {
    let unwritable = || Error::file(&scene.mesh, "its name cannot be put in a command; rename it");
    let mesh = scene.mesh.to_str().ok_or_else(unwritable)?;
    let mesh = if mesh.starts_with('-') { format!("./{mesh}") } else { mesh.into() };
    let output = format!("--output={}.png", scene.mesh.file_stem().unwrap_or_default().display());
    let flags = scene.settings.flags();
    let words = ["drypoint", "render", &mesh].into_iter().chain(flags.iter().map(String::as_str));
    shlex::try_join(words.chain([output.as_str()])).map_err(|_| unwritable())
}
