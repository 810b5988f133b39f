//! One machine's timings, and their CSV file.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::catalogue::{Entry, PaperRow};
use crate::figures::declaration::method_title;
use crate::figures::files;
use crate::settings::Method;
use crate::{Error, Result};

/// The model that is subdivided step by step, so that the mesh grows while the picture stays the same.
pub(super) const LADDER_MODEL: &str = "roundedcube";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Series {
    /// The paper's fifteen models.
    Table,
    /// One shape, ever more finely divided.
    Ladder,
}

/// One mesh under one method: a line of the CSV file.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub series: Series,
    pub model: String,
    /// Says so if it is not the paper's own mesh.
    pub label: String,
    pub vertices: usize,
    pub method: Method,
    pub frame_ms: f64,
    pub fps: f64,
    /// The hybrid's image-space pass alone.
    pub filter_ms: Option<f64>,
    pub frames: u32,
    pub renderer: String,
    pub software: bool,
    #[serde(with = "no_formula")]
    pub processor: String,
    pub threads: usize,
    /// Whether a software driver was left without help. Files with no such column were measured with it.
    #[serde(default)]
    pub driver_only: bool,
}

/// A user's text, stored with an apostrophe in front where a spreadsheet would run it.
mod no_formula {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::output::inert;

    pub fn serialize<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&inert(text, "'"))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        let stored = String::deserialize(deserializer)?;
        Ok(stored.strip_prefix('\'').filter(|text| inert(text, "'") == stored).unwrap_or(&stored).to_owned())
    }
}

/// The records of one machine. There is at least one, and those of a mesh follow each other.
pub(super) struct Run {
    /// The stem of its files.
    pub name: String,
    pub records: Vec<Record>,
}

/// One mesh under each method.
#[derive(Clone, Copy)]
pub(super) struct Row<'a>(pub &'a [Record]);

/// A quantity against the number of vertices.
pub(super) struct Curve {
    pub title: String,
    pub points: Vec<[f64; 2]>,
}

impl Row<'_> {
    pub fn fps(self, method: Method) -> Option<f64> {
        self.0.iter().find(|record| record.method == method).map(|record| 1e3 / record.frame_ms)
    }

    /// Over Judd's method.
    pub fn speed_up(self, method: Method) -> Option<f64> {
        Some(self.fps(method)? / self.fps(Method::Object)?)
    }

    pub fn filter_ms(self) -> Option<f64> {
        self.0.iter().find_map(|record| record.filter_ms)
    }
}

impl Run {
    /// Every CSV file of a folder, which need not exist.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(|path| path.extension().is_some_and(|end| end == "csv")).map(|path| Self::read(&path)).collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let blame = |cause: String| Error::file(path, format!("it is not a table of timings: {cause}; move it away"));
        let records = csv::Reader::from_path(path).and_then(|mut file| file.deserialize().collect());
        let records: Vec<_> = records.map_err(|error| blame(error.to_string()))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if records.is_empty() { Err(blame("it has no rows".into())) } else { Ok(Self { name, records }) }
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write(&folder.join(format!("{}.csv", self.name)), |out| {
            let mut file = csv::Writer::from_writer(out);
            self.records.iter().try_for_each(|record| file.serialize(record))?;
            file.flush()
        })
    }

    /// Its renderer and processor.
    pub fn machine(&self) -> String {
        let Record { renderer, processor, threads, .. } = &self.records[0];
        format!("{renderer} on {processor}, {threads} threads")
    }

    pub fn rows(&self, series: Series) -> impl Iterator<Item = Row<'_>> {
        let meshes = self.records.chunk_by(|a, b| (a.series, &a.model, a.vertices) == (b.series, &b.model, b.vertices));
        meshes.filter(move |records| records[0].series == series).map(Row)
    }

    /// The methods that it timed, which may be fewer than there are now.
    pub fn methods(&self) -> impl Iterator<Item = Method> {
        Method::ALL.iter().copied().filter(|&method| self.records.iter().any(|record| record.method == method))
    }

    /// The same, less Judd's.
    pub fn rivals(&self) -> impl Iterator<Item = Method> {
        self.methods().filter(|&method| method != Method::Object)
    }

    pub fn curve(&self, series: Series, title: String, value: impl Fn(Row) -> Option<f64>) -> Curve {
        Curve {
            title,
            points: self.rows(series).filter_map(|row| Some([row.0[0].vertices as f64, value(row)?])).collect(),
        }
    }

    pub fn rates(&self) -> Vec<Curve> {
        self.methods()
            .map(|method| self.curve(Series::Table, method_title(method).into(), |row| row.fps(method)))
            .collect()
    }

    /// Each rival's speed-up over the fifteen models, then the paper's on its two machines.
    pub fn speed_ups(&self) -> Vec<Curve> {
        let own =
            |method: Method| self.curve(Series::Table, format!("{} / Judd", method.name()), |row| row.speed_up(method));
        let printed = |machine: &str, columns: fn(PaperRow) -> [f64; 3]| Curve {
            title: format!("paper's {machine}"),
            points: Entry::all()
                .iter()
                .flat_map(|entry| entry.table)
                .map(|row| [row.vertices as f64, columns(row)[2]])
                .collect(),
        };
        self.rivals()
            .map(own)
            .chain([printed("laptop", |row| row.laptop), printed("workstation", |row| row.workstation)])
            .collect()
    }
}
