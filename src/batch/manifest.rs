//! The manifest of a data set, as JSON and as CSV. Both are streamed from the records, one mesh at a time.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::checksum::Checksum;
use super::files::{Stored, remove, write_json};
use super::plan::{DRAWING, Extra, PROGRAM, Plan};
use super::recipe::Recipe;
use super::record::{AnyRecord, Record, RecordedView, folder_name};
use crate::Result;
use crate::output::{Pending, inert};

/// The version of the format.
const VERSION: u32 = 1;

/// What came of a mesh, in this run or an earlier one.
pub(super) struct Listing {
    pub mesh: String,
    pub error: Option<String>,
    /// It is one of this run's inputs.
    pub current: bool,
}

pub(super) struct Manifest<'a> {
    pub output: &'a Path,
    pub plan: &'a Plan,
    /// Each under the mesh's name.
    pub listings: &'a BTreeMap<String, Listing>,
}

#[derive(Serialize)]
struct Entry<'a> {
    mesh: &'a str,
    name: &'a str,
    status: &'static str,
    error: Option<&'a str>,
    repairs: Value,
    views: Vec<Drawn>,
}

#[derive(Default, Serialize)]
struct Drawn {
    name: String,
    /// A view from a camera file or an eye has no angles.
    azimuth: Option<f64>,
    elevation: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    varied: BTreeMap<String, String>,
    /// Paths from the output folder, each under the word for its kind.
    files: BTreeMap<String, String>,
}

impl Drawn {
    fn new(view: RecordedView, folder: &str) -> Self {
        let has_angles = view.camera.is_none() && view.eye.is_none();
        let [azimuth, elevation] = [view.azimuth, view.elevation].map(|angle| has_angles.then_some(angle));
        let files = view.files.into_iter().map(|(kind, file)| (kind, format!("{folder}/{}", file.name)));
        Self { name: view.name, azimuth, elevation, varied: view.varied, files: files.collect() }
    }
}

const REPAIRS: &str = "repairs";

/// The columns after the angles. New ones come last, so that the others keep their places.
fn kinds() -> impl Iterator<Item = &'static str> {
    let extras = Extra::ALL.into_iter().filter(|&extra| extra != Extra::Parts).map(Extra::name);
    [DRAWING].into_iter().chain(extras).chain([REPAIRS, Extra::Parts.name()])
}

/// The CSV's header.
pub(super) fn columns(varies: bool) -> Vec<&'static str> {
    let about = ["version", "mesh", "status", "error", "view", "azimuth", "elevation"];
    about.into_iter().chain(kinds()).chain(varies.then_some("varied")).collect()
}

impl Manifest<'_> {
    /// Writes the JSON at `path`, and the CSV beside it.
    pub fn write(&self, path: &Path) -> Result<()> {
        let table = path.with_extension("csv");
        // The JSON has the CSV's checksum, so the old CSV goes before it lands, and the new one lands after it.
        Pending::create(&table)?.finish(|out| {
            let checksum = Checksum::of_output(out, |out| self.write_csv(out))?;
            let json =
                remove(&table).and_then(|()| Pending::create(path)?.finish(|out| self.write_json(out, checksum)));
            json.map_err(io::Error::other)
        })
    }

    /// Only files that are there and of this plan are listed. An earlier run's mesh that has none is left out, unless
    /// it failed and could be tried again.
    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let recipe = Recipe::of(self.plan);
        self.listings.iter().filter_map(move |(name, Listing { mesh, error, current })| {
            let folder = folder_name(self.output, name);
            let path = self.output.join(&folder);
            let (repairs, views) = match Record::read(&path) {
                Stored::Whole(AnyRecord::Current(mut record)) if recipe.differences(&record.recipe).is_empty() => {
                    record.keep_present(&path);
                    (record.repairs, record.views.into_iter().map(|view| Drawn::new(view, &folder)).collect())
                }
                _ => (Value::Null, Vec::new()),
            };
            let is_listed = *current || !views.is_empty() || (error.is_some() && Path::new(mesh).is_file());
            let status = if error.is_none() { "done" } else { "failed" };
            is_listed.then_some(Entry { mesh, name, status, error: error.as_deref(), repairs, views })
        })
    }

    fn write_json(&self, out: &mut dyn Write, csv: Checksum) -> io::Result<()> {
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            program: &'static str,
            plan: &'a Plan,
            csv: Checksum,
            #[serde(serialize_with = "streamed")]
            meshes: &'a Manifest<'a>,
        }
        fn streamed<S: Serializer>(manifest: &Manifest, serializer: S) -> std::result::Result<S::Ok, S::Error> {
            serializer.collect_seq(manifest.entries())
        }
        write_json(out, &Document { version: VERSION, program: PROGRAM, plan: self.plan, csv, meshes: self })
    }

    /// A row for each view, and one for each mesh that has none.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        let varies = !self.plan.vary.is_empty();
        table.write_record(columns(varies))?;
        for Entry { mesh, status, error, repairs, mut views, .. } in self.entries() {
            views.extend(views.is_empty().then(Drawn::default));
            let repairs = inert(&counts(&repairs), "'");
            for view in views {
                let about =
                    [VERSION.to_string(), path(mesh), status.into(), inert(error.unwrap_or_default(), "'"), view.name];
                let angles =
                    [view.azimuth, view.elevation].map(|angle| angle.map_or(String::new(), |angle| angle.to_string()));
                let files = kinds().map(|kind| match kind {
                    REPAIRS => repairs.clone(),
                    _ => view.files.get(kind).map_or(String::new(), |file| path(file)),
                });
                let varied: Vec<_> = view.varied.iter().map(|(name, value)| format!("{name}={value}")).collect();
                let last = varies.then(|| varied.join(" "));
                table.write_record(about.into_iter().chain(angles).chain(files).chain(last))?;
            }
        }
        table.flush()
    }
}

/// The repairs that changed something, as `welded_vertices=3 slivers=1`.
fn counts(repairs: &Value) -> String {
    let made = repairs.as_object().into_iter().flatten().filter(|(_, count)| count.as_u64().is_some_and(|n| n > 0));
    made.map(|(name, count)| format!("{name}={count}")).collect::<Vec<_>>().join(" ")
}

/// With `./` in front it is the same path, and no formula.
fn path(text: &str) -> String {
    inert(text, "./")
}
