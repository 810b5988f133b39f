//! A model with the settings of one drawing.

use std::sync::Arc;

use drypoint::batch::Calibration;
use drypoint::settings::xf::Xf;
use drypoint::settings::{Framing, Method, Output, Setting};
use drypoint::{Model, Settings};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;

use crate::camera::{Lens, intrinsics};
use crate::errors::exception;
use crate::keywords;

#[pyclass(frozen, module = "drypoint._native")]
pub struct View {
    pub model: Arc<Model>,
    pub settings: Settings,
    /// The settings that keywords have given, which the model's own view does not replace.
    pub named: Vec<&'static str>,
}

impl View {
    /// What a job needs of it.
    pub fn resolved(&self) -> PyResult<(Arc<Model>, Settings)> {
        Ok((Arc::clone(&self.model), self.settings.for_model(&self.model, &self.named).map_err(exception)?))
    }
}

/// The settings for pixels, which have no paper and no margin to be placed on.
pub fn off_paper(mut settings: Settings) -> Settings {
    (settings.printing.paper, settings.printing.margin) = (None, None);
    settings
}

#[pymethods]
impl View {
    /// This view through a camera, if there is one, and then with some keywords.
    fn changed(&self, camera: Option<(Lens, [u32; 2], Xf)>, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let (mut settings, mut named) = (self.settings.clone(), self.named.clone());
        if let Some((lens, size, extrinsics)) = camera {
            let framing = Calibration::new(intrinsics(lens), size, extrinsics).and_then(|own| own.framing(&self.model));
            let Framing { up, rotate, lines_camera, .. } = settings.framing;
            settings.framing = Framing { up, rotate, lines_camera, ..framing.map_err(exception)? };
            named.push("camera");
        }
        named.extend(keywords::names(&keywords::apply(&mut settings, keywords)?));
        if let Some(method) = settings.drawing.method.filter(|&method| method != Method::Object) {
            let name = method.name();
            return Err(PyValueError::new_err(format!("method: {name} needs OpenGL, which only the program has")));
        }
        Ok(Self { model: Arc::clone(&self.model), settings, named })
    }

    /// Those of some settings that have no effect, each with the reason.
    fn unused(&self, names: Vec<String>, only_pixels: bool) -> PyResult<Vec<(String, &'static str)>> {
        let mut unused = Vec::new();
        for name in names {
            let setting = Setting::named(&name).map_err(exception)?;
            let on = |output| setting.why_unused(&self.settings, output);
            let why = match setting.prepares() {
                true => self.model.why_unused(&name).or_else(|| on(Output::Report)),
                false => on(Output::Pixels).and_then(|why| if only_pixels { Some(why) } else { on(Output::Cad) }),
            };
            unused.extend(why.map(|why| (name, why)));
        }
        Ok(unused)
    }

    /// As JSON.
    fn report(&self) -> String {
        json!(self.model.report()).to_string()
    }

    /// As JSON.
    fn parts(&self, py: Python) -> PyResult<String> {
        let model = Arc::clone(&self.model);
        crate::pool::run(py, move |_| Ok(json!(model.parts()).to_string()))
    }
}
