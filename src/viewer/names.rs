//! What the viewer calls models, files, looks and panes.

use std::path::Path;

use drypoint::mesh::shapes;
use drypoint::program::{Entry, Look, ModelCache};
use drypoint::settings::{Method, Stage};

/// Each model that opens by name, with a few words about it.
pub fn known_models(cache: &ModelCache) -> impl Iterator<Item = (&'static str, &'static str)> {
    let published = Entry::all().iter().filter(|entry| entry.source().is_some()).map(|entry| {
        let about = if cache.find(entry).is_ok() { entry.label().unwrap_or_default() } else { "absent" };
        (entry.name(), about)
    });
    shapes::BUILT_IN.iter().map(|shape| (shape.name, shape.about)).chain(published)
}

/// A file's name, fit to show.
pub fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().replace(char::is_control, "�")
}

/// A look, in a few words.
pub fn describe(look: &Look) -> String {
    let lines = match look.pens.as_slice() {
        _ if look.method == Method::Hybrid && look.filter.stage != Stage::Drawing => look.filter.stage.name().into(),
        [] => return "no lines".into(),
        [pen] => pen.family.name().replace('-', " "),
        pens => format!("{} families", pens.len()),
    };
    format!("{}: {lines}", look.method.name())
}

/// A pane's name.
pub fn letter(pane: usize) -> char {
    char::from(b'A' + pane as u8)
}
