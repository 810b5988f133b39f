//! What the viewer reads besides meshes, and what it writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use drypoint::batch::Format;
use drypoint::output::Pending;
use drypoint::program::{Panel, Size, compose};
use drypoint::settings::{Framing, xf};
use drypoint::{Error, Model, Result, Scene, Settings, Shot};

use super::document::Document;
use super::job::{Job, backend};
use super::names::{describe, short_name};

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Takes the view from the `.xf` file beside the mesh, if there is one and the view is the default one.
pub fn adopt_camera_beside(scene: &mut Scene) -> Result<()> {
    let (beside, framing) = (scene.mesh.with_extension("xf"), &mut scene.settings.framing);
    let view =
        |framing: &Framing| (framing.places_eye(), framing.target, framing.azimuth, framing.elevation, framing.frame);
    if view(framing) == view(&Framing::default()) && beside.is_file() {
        framing.camera = Some(xf::read(beside)?);
    }
    Ok(())
}

pub fn save_camera(path: &Path, camera: &xf::Xf) -> Result<()> {
    Pending::create(path)?.finish(|out| out.write_all(xf::text(camera).as_bytes()))
}

/// Starts to write the selected pane, or a sheet of all, in the format that the path's extension names.
pub fn export(
    model: &Arc<Model>,
    document: &Document,
    path: PathBuf,
    size: Size,
    all_panes: bool,
) -> Result<Job<PathBuf>> {
    let (output, title) = (Pending::create(&path)?, short_name(&document.scene.mesh));
    let step = format!("Writing {}", short_name(&path));
    let sized = |mut settings: Settings| {
        settings.framing.size = size;
        settings
    };
    let settings = sized(document.scene.settings.clone());
    let format = Format::of(&path.extension().unwrap_or_default().to_string_lossy(), &settings);
    if all_panes && format != Format::Png {
        return Err(Error::file(path, "a sheet of all panes is made of pixels; end the name in .png"));
    }
    let (settings, model) = (format.adapt(settings)?, Arc::clone(model));
    let panes: Vec<_> = document.panes().into_iter().map(sized).collect();
    Ok(Job::start(step, move |_| {
        let mut backend = backend(if all_panes { &panes } else { std::slice::from_ref(&settings) })?;
        if !all_panes {
            let artwork = format.export(&model, &settings, &title, &mut *backend)?;
            return output.finish(|out| artwork.write(out)).map(|()| path);
        }
        let panel = |settings| {
            let shot = Shot::new(&model, settings)?;
            Ok(Panel { picture: backend.picture(&shot)?, title: describe(&shot.look), note: String::new() })
        };
        let sheet = compose(&panes.iter().map(panel).collect::<Result<Vec<_>>>()?, 2, &title);
        output.finish(|out| sheet.write_png(out)).map(|()| path)
    }))
}

/// The `render` command, for a POSIX shell, that draws the scene's picture.
pub fn command_line(scene: &Scene) -> Result<String> {
    let unwritable = || Error::file(&scene.mesh, "its name cannot be put in a command; rename it");
    let mesh = scene.mesh.to_str().ok_or_else(unwritable)?;
    let as_operand = |path: &str| if path.starts_with('-') { format!("./{path}") } else { path.into() };
    let output = as_operand(&format!("{}.png", scene.mesh.file_stem().unwrap_or_default().display()));
    let mesh = as_operand(mesh);
    // A catalogue name brings a view of its own, which must not fill in what these settings leave at its default.
    let named = Scene::with_good_view(&scene.mesh)?.settings;
    let unset = named.changed().filter(|(setting, _)| setting.get(&scene.settings) == setting.default_value());
    let flags: Vec<_> =
        unset.map(|(setting, _)| format!("--{}=auto", setting.name)).chain(scene.settings.flags()).collect();
    let words = ["drypoint", "render", &mesh].into_iter().chain(flags.iter().flat_map(|flag| flag.splitn(2, '=')));
    shlex::try_join(words.chain(["-o", &output])).map_err(|_| unwritable())
}
