//! The mesh that a command reads, and the file that it writes.

use std::path::Path;

use drypoint::output::Pending;
use drypoint::{Error, Model, Result, Settings};

use super::streams::{self, say};

/// Says in one line what repair changed, or what was guessed of a volume or a map, if anything.
pub fn open_model(mesh: &Path, settings: &Settings) -> Result<Model> {
    let (model, mesh) = (streams::open(mesh, &settings.preparation)?, streams::name(mesh));
    if let Some(repairs) = model.report().repairs.as_ref().filter(|repairs| !repairs.is_empty()) {
        say(format_args!("{}: repaired: {repairs}", mesh.display()));
    }
    if let Some(field) = model.report().field.as_ref().filter(|field| field.has_guess(&settings.preparation)) {
        say(format_args!("{}: read as {field}", mesh.display()));
    }
    Ok(model)
}

/// Checks that `path` ends in one of `formats`, can be written, and is not the input. Returns the format too,
/// which for standard output is the first.
pub fn output(path: &Path, formats: &[&'static str], input: &Path) -> Result<(Pending, &'static str)> {
    if streams::is_standard(path) {
        return Ok((streams::output()?, formats[0]));
    }
    let extension = path.extension().unwrap_or_default();
    let format = formats
        .iter()
        .find(|&format| extension.eq_ignore_ascii_case(format))
        .ok_or_else(|| Error::Setting(format!("{}: end the name in .{}", path.display(), formats.join(" or ."))))?;
    if path.canonicalize().is_ok_and(|path| input.canonicalize().is_ok_and(|input| input == path)) {
        return Err(Error::Setting(format!("{}: it is the input too; choose another name", path.display())));
    }
    Ok((Pending::create(path)?, format))
}
