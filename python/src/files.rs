//! A view in the formats that the program writes.

use std::path::{Path, PathBuf};

use drypoint::batch::{Artwork, Format, Turntable};
use drypoint::output::Pending;
use drypoint::{Cpu, Error, Model, Result, Settings, Shot, lines};
use pyo3::prelude::*;

use crate::errors::{exception, write_exception};
use crate::pool;
use crate::view::{View, off_paper};

/// A turntable, and the segments in 3D.
const OTHER_EXTENSIONS: [&str; 2] = ["gif", "ply"];

/// The one of `known` that is meant, in any case.
fn choose(extension: &str, known: &[&'static str]) -> Result<&'static str> {
    let found = known.iter().copied().find(|own| extension.eq_ignore_ascii_case(own));
    found.ok_or_else(|| Error::Setting(format!("'{extension}' is no format; choose from {}", known.join(", "))))
}

fn draw(extension: &str, model: &Model, settings: Settings, title: &str) -> Result<Artwork> {
    let format = Format::of(extension, &settings);
    let settings = if format == Format::Png { off_paper(settings) } else { settings };
    format.export(model, &format.adapt(settings)?, title, &mut Cpu)
}

#[pyfunction]
pub fn encode(py: Python, view: &View, extension: &str, title: String) -> PyResult<Vec<u8>> {
    let ((model, settings), extension) = (view.resolved()?, choose(extension, Format::EXTENSIONS).map_err(exception)?);
    pool::run(py, move |_| {
        let mut bytes = Vec::new();
        draw(extension, &model, settings, &title).map_err(exception)?.write(&mut bytes)?;
        Ok(bytes)
    })
}

#[pyfunction]
pub fn save(py: Python, view: &View, path: PathBuf, title: String) -> PyResult<()> {
    let (model, settings) = view.resolved()?;
    pool::run(py, move |_| write(&path, &model, settings, &title).map_err(write_exception))
}

fn write(path: &Path, model: &Model, settings: Settings, title: &str) -> Result<()> {
    let known = [Format::EXTENSIONS, &OTHER_EXTENSIONS].concat();
    let extension = choose(&path.extension().unwrap_or_default().to_string_lossy(), &known)?;
    let file = Pending::create(path)?;
    match extension {
        "gif" => {
            let turntable = Turntable::new(model, &settings, Turntable::GIF_FRAMES)?;
            turntable.save_gif(&mut Cpu, Turntable::GIF_RATE.into(), file)
        }
        "ply" => {
            let lines = Shot::new(model, &settings)?.lines();
            file.finish(|out| lines::write_ply(out, &lines, model.surface().placement()))
        }
        _ => {
            let artwork = draw(extension, model, settings, title)?;
            file.finish(|out| artwork.write(out))
        }
    }
}
