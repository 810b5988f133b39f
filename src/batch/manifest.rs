//! The manifest of a run, as JSON and as CSV. Both are streamed, so their size costs no memory.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::files::write_json;
use super::inputs::Input;
use super::plan::{DRAWING, Extra, Plan};
use super::record::VERSION;
use crate::output::inert;

/// What came of each input.
pub(super) struct Manifest<'a> {
    pub plan: &'a Plan,
    pub inputs: &'a [Input],
    /// The cause of each failure, under the input's index.
    pub failures: &'a BTreeMap<usize, String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    mesh: String,
    status: &'static str,
    error: Option<&'a str>,
    views: Vec<Drawn>,
}

#[derive(Default, Serialize)]
struct Drawn {
    name: String,
    /// A view from a camera file has no angles.
    azimuth: Option<f64>,
    elevation: Option<f64>,
    /// Paths from the output folder, each under the word for its kind.
    files: BTreeMap<String, String>,
}

impl Manifest<'_> {
    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.inputs.iter().enumerate().map(|(index, input)| {
            let error = self.failures.get(&index).map(String::as_str);
            let views = if error.is_none() { self.plan.views_of(&input.name) } else { Vec::new() };
            let views = views.into_iter().map(|view| {
                let files = self.plan.files_of(&view).into_iter();
                let files = files.map(|(kind, name)| (kind, format!("{}/{name}", input.name))).collect();
                let angle = |degrees: f64| view.framing.camera.is_none().then_some(degrees);
                let (azimuth, elevation) = (angle(view.framing.azimuth), angle(view.framing.elevation));
                Drawn { name: view.name, azimuth, elevation, files }
            });
            let status = if error.is_none() { "done" } else { "failed" };
            Entry { mesh: input.path.display().to_string(), status, error, views: views.collect() }
        })
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            program: &'static str,
            plan: &'a Plan,
            #[serde(serialize_with = "streamed")]
            meshes: &'a Manifest<'a>,
        }
        fn streamed<S: Serializer>(manifest: &Manifest, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(manifest.entries())
        }
        let program = concat!("drypoint ", env!("CARGO_PKG_VERSION"));
        write_json(out, &Document { version: VERSION, program, plan: self.plan, meshes: self })
    }

    /// A row for each view, and one for each mesh that failed.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let kinds: Vec<_> = [DRAWING].into_iter().chain(Extra::ALL.map(Extra::name)).collect();
        let mut table = csv::Writer::from_writer(out);
        table.write_record(
            ["version", "mesh", "status", "error", "view", "azimuth", "elevation"].iter().chain(&kinds),
        )?;
        for Entry { mesh, status, error, mut views } in self.entries() {
            views.extend(error.map(|_| Drawn::default()));
            for view in views {
                let about =
                    [VERSION.to_string(), path(&mesh), status.into(), inert(error.unwrap_or_default(), "'"), view.name];
                let angles =
                    [view.azimuth, view.elevation].map(|angle| angle.map_or(String::new(), |angle| angle.to_string()));
                let files = kinds.iter().map(|&kind| view.files.get(kind).map_or(String::new(), |file| path(file)));
                table.write_record(about.into_iter().chain(angles).chain(files))?;
            }
        }
        table.flush()
    }
}

/// With `./` in front it is the same path, and no formula.
fn path(text: &str) -> String {
    inert(text, "./")
}
