//! `drypoint batch`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use drypoint::batch::{Batch, Extra, Input, Plan, Progress, Shard, Summary};
use drypoint::{Error, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::common::{self, Device};
use super::flags::Flags;
use super::render::Vectors;

#[derive(clap::Args)]
pub struct Arguments {
    /// Mesh files, folders to search for them, or names of models
    #[arg(value_name = "MESH", required_unless_present = "list")]
    meshes: Vec<PathBuf>,
    /// Take more from this file, one on each line; - is standard input
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// The folder to write into. A run goes on from what it finds there
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// ring:N, sides, icosahedron, random:N, an .xf file or a folder of them; may be repeated. By default, one view
    #[arg(long, value_name = "VIEWS")]
    views: Vec<String>,
    /// The seed of random views
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// What to write beside each drawing
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = extras())]
    with: Vec<Extra>,
    /// The drawings' format
    #[arg(long, default_value = "png", value_parser = ["png", "svg", "pdf"])]
    format: String,
    /// Take only the Ith of N shares of the meshes, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    vectors: Vectors,
    #[command(flatten)]
    flags: Flags,
}

fn extras() -> impl TypedValueParser<Value = Extra> {
    let named = |name: String| Extra::ALL.into_iter().find(|extra| extra.name() == name).ok_or("no such file");
    PossibleValuesParser::new(Extra::ALL.map(Extra::name)).try_map(named)
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let settings = self.flags.settings()?;
        let (format, extras) = (self.vectors.format(&self.format)?, self.with.into_iter().collect());
        let mut plan = Plan { seed: self.seed, format, extras, ..Plan::new(settings) };
        if !self.views.is_empty() {
            plan.views = self.views.iter().map(|views| views.parse()).collect::<Result<_>>()?;
        }
        let listed = self.list.as_deref().map(read_list).transpose()?;
        let mut inputs = Input::gather(self.meshes.into_iter().chain(listed.into_iter().flatten()))?;
        let shelf = self.flags.models.shelf();
        for input in &mut inputs {
            input.path = shelf.resolve(&input.path)?;
        }

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} views, {eta} left");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is sound"));
        let report = |progress: Progress| match progress {
            Progress::Started(views) => bar.set_length(views as u64),
            Progress::Passed(views) => bar.inc(views as u64),
            Progress::Failed(cause) => bar.suspend(|| _ = writeln!(std::io::stderr(), "{cause}")),
        };
        let batch = Batch { inputs, shard: self.shard, plan, output: self.output };
        let summary = batch.run(|| self.device.renderer(), report);
        bar.finish_and_clear();
        let Summary { drawn, kept, failed, manifest } = summary?;
        common::print(format!("{drawn} drawn, {kept} already done, {failed} failed: {}", manifest.display()))?;
        match failed {
            0 => Ok(()),
            _ => Err(Error::file(manifest, format!("{failed} of {} meshes failed", drawn + kept + failed))),
        }
    }
}

fn read_list(path: &Path) -> Result<Vec<PathBuf>> {
    let text =
        if path == Path::new("-") { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(path) };
    let text = text.map_err(|error| Error::file(path, format!("cannot read the list: {error}")))?;
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty());
    Some(lines.map(PathBuf::from).collect::<Vec<_>>())
        .filter(|paths| !paths.is_empty())
        .ok_or_else(|| Error::file(path, "the list is empty; put one mesh or folder on each line"))
}
