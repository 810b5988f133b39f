//! The standard streams. `-` stands for input or output.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::path::Path;

use drypoint::output::Pending;
use drypoint::settings::Preparation;
use drypoint::{Error, Mesh, Model, Result, Shape, program};

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What a mesh is called in messages and titles.
pub fn name(mesh: &Path) -> &Path {
    if is_standard(mesh) { Path::new("standard input") } else { mesh }
}

pub fn load_shape(mesh: &Path, preparation: &Preparation) -> Result<Shape> {
    if !is_standard(mesh) {
        return program::load_shape(mesh, preparation);
    }
    if io::stdin().is_terminal() {
        return Err(Error::Setting("standard input is a terminal; pipe a mesh in, or name a file".into()));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|error| Error::file(name(mesh), error))?;
    Mesh::from_unnamed_bytes(bytes).map(Shape::from).map_err(|error| Error::file(name(mesh), error))
}

pub fn open(mesh: &Path, preparation: &Preparation) -> Result<Model> {
    Model::named(name(mesh), load_shape(mesh, preparation)?, preparation)
}

pub fn output() -> Result<Pending> {
    match io::stdout().is_terminal() {
        true => Err(Error::Setting("standard output is a terminal; redirect it, or name a file".into())),
        false => Ok(Pending::standard_output()),
    }
}

/// Tells the user something beside the output.
pub fn say(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints a line. A reader that has stopped listening is no failure.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::file("standard output", error)),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value).map_err(|error| Error::file("standard output", error))?)
}
