//! `drypoint batch`

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use drypoint::batch::{Batch, Extra, Format, Input, Plan, Progress, Shard, Summary, Variation, Views};
use drypoint::{Error, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::device::Device;
use super::flags::{Flags, PLACING, no_effect};
use super::streams;

#[derive(clap::Args)]
pub struct Arguments {
    /// Meshes, volumes, folders to search for them, or names of models
    #[arg(value_name = "MESH", required_unless_present_any = ["list", "implicit", "depth", "normals", "height"])]
    meshes: Vec<PathBuf>,
    /// Take more from this file, one on each line; - is standard input
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// The folder to write into. A run adds to what it finds there
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Replace what other settings, another version or anyone else has put in the way
    #[arg(long)]
    overwrite: bool,
    /// ring:N, sides, icosahedron, random:N, an .xf file or a folder of them; may be repeated. By default, one view
    #[arg(long, value_name = "VIEWS")]
    views: Vec<String>,
    /// What differs from view to view: any of style, detail, width, camera and sketch; or a setting, as NAME=LOW..HIGH
    /// or NAME=A,B. May be repeated
    #[arg(long, value_name = "WHAT", value_parser = variations)]
    vary: Vec<Variations>,
    /// The seed of random views and of --vary [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// What to write beside each drawing
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = extras())]
    with: Vec<Extra>,
    /// The drawings' format
    #[arg(long, default_value = "png", value_parser = ["png", "svg", "pdf", "dxf"])]
    format: String,
    /// Take only the Ith of N shares of the meshes, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    flags: Flags,
}

/// Under this name, clap takes the list for one value.
type Variations = Vec<Variation>;

fn variations(text: &str) -> std::result::Result<Variations, String> {
    Variation::parse(text).map_err(|error| error.to_string())
}

fn extras() -> impl TypedValueParser<Value = Extra> {
    let named = |name: String| Extra::ALL.into_iter().find(|extra| extra.name() == name).ok_or("no such file");
    PossibleValuesParser::new(Extra::ALL.map(Extra::name)).try_map(named)
}

impl Arguments {
    /// Says why any flag has no effect.
    fn explain(&self, plan: &Plan) -> Result<()> {
        // A flag may matter to some of the styles that vary, and not to others.
        if plan.vary.is_empty() {
            self.flags.explain(&plan.settings, plan.format.output())?;
        }
        let is_replaced = |name: &&str| !["azimuth", "elevation"].contains(name);
        let varied: Vec<_> = plan.vary.iter().map(Variation::name).filter(is_replaced).collect();
        self.flags.explain_overridden(&varied, "--vary gives it");
        let of_plates = ["plate", "plate-views", "first-angle", "center-lines", "scale", "caption"];
        self.flags.explain_overridden(&of_plates, "each view is a page of its own, titled by its names");
        self.device.explain_for_batch(&plan.settings, plan.format.output());
        let any = |test: fn(&Views) -> bool| plan.views.iter().any(test);
        if !any(|views| !matches!(views, Views::Cameras(_))) {
            self.flags.explain_overridden(&PLACING, "the cameras of --views give the views");
        } else if !any(|views| matches!(views, Views::Single | Views::Ring(_))) {
            self.flags.explain_overridden(&["azimuth", "elevation", "eye", "camera"], "--views gives the directions");
        } else if !any(|views| matches!(views, Views::Single)) {
            self.flags.explain_overridden(&["eye", "camera"], "--views gives the directions");
        }
        if self.seed.is_some() && plan.vary.is_empty() && !any(|views| matches!(views, Views::Random(_))) {
            no_effect("seed", "no view is random, and nothing varies");
        }
        Ok(())
    }

    pub fn run(mut self) -> Result<()> {
        let mut settings = self.flags.settings()?;
        if let Some(source) = self.flags.source(self.meshes.first().or(self.list.as_ref()).map(PathBuf::as_path))? {
            self.meshes = vec![source.path.clone()];
            source.apply(&mut settings.preparation);
        }
        let (format, extras) = (Format::of(&self.format, &settings), self.with.iter().copied().collect());
        let mut plan = Plan { seed: self.seed.unwrap_or(0), format, extras, ..Plan::new(settings) };
        plan.vary = self.vary.concat();
        if !self.views.is_empty() {
            plan.views = self.views.iter().map(|views| parse_views(views)).collect::<Result<_>>()?;
        }
        self.explain(&plan)?;
        let listed = self.list.as_deref().map(read_list).transpose()?;
        let mut inputs = Input::gather(self.meshes.into_iter().chain(listed.into_iter().flatten()))?;
        if inputs.is_empty() {
            return Err(Error::Setting("no mesh is left: a file whose name starts with ._ is not one".into()));
        }
        let cache = self.flags.models.cache();
        for input in &mut inputs {
            match cache.resolve(&input.path) {
                Ok(path) => input.path = path,
                // This says how to get an absent model. It then fails alone, as any missing file does.
                Err(error) => {
                    let _ = writeln!(std::io::stderr(), "{}", crate::advice::message(&error));
                    if let Error::Catalogue(drypoint::CatalogueError::Absent { path, .. }) = error {
                        input.path = path;
                    }
                }
            }
        }

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} views, {eta} left");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is sound"));
        let report = |progress: Progress| match progress {
            Progress::Started(views) => bar.set_length(views as u64),
            Progress::Passed(views) => bar.inc(views as u64),
            Progress::Failed(line) | Progress::Note(line) => bar.suspend(|| _ = writeln!(std::io::stderr(), "{line}")),
        };
        let batch = Batch { inputs, shard: self.shard, plan, output: self.output };
        let renderer = || self.device.renderer();
        let summary = if self.overwrite { batch.overwrite(renderer, report) } else { batch.run(renderer, report) };
        bar.finish_and_clear();
        let Summary { drawn, kept, failed, manifest } = summary.map_err(with_ways_on)?;
        streams::print(format!("{drawn} drawn, {kept} already done, {failed} failed: {}", manifest.display()))?;
        match failed {
            0 => Ok(()),
            _ => Err(Error::file(manifest, format!("{failed} of {} meshes failed", drawn + kept + failed))),
        }
    }
}

fn parse_views(text: &str) -> Result<Views> {
    text.parse().map_err(|error| match error {
        Error::Setting(cause) => Error::Setting(format!("--views {cause}")),
        other => other,
    })
}

fn with_ways_on(error: Error) -> Error {
    let Error::Conflict { folder, causes } = error else { return error };
    let ways = "Choose another folder with -o, undo what differs, or add --overwrite to replace that work.";
    Error::file(folder, format!("it holds other work, which is left as it is:\n  {}\n{ways}", causes.join("\n  ")))
}

fn read_list(path: &Path) -> Result<Vec<PathBuf>> {
    let mut bytes = Vec::new();
    let read = match path == Path::new("-") {
        true => std::io::stdin().read_to_end(&mut bytes),
        false => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
    };
    read.map_err(|error| Error::file(path, Error::failed("cannot read the list", error)))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') {
        return Err(Error::file(path, "the list is not UTF-8, or UTF-16 with a byte order mark; save it as UTF-8"));
    }
    Some(text.split(['\n', '\r']).filter_map(listed_path).collect::<Vec<_>>())
        .filter(|paths| !paths.is_empty())
        .ok_or_else(|| Error::file(path, "the list is empty; put one mesh or folder on each line"))
}

/// The path on a line of a list. Spaces and quotes around it are dropped, and Windows's backslashes are turned, unless
/// a file really has them in its name.
fn listed_path(line: &str) -> Option<PathBuf> {
    let trimmed = line.trim();
    let unquoted = |quote: char| trimmed.strip_prefix(quote)?.strip_suffix(quote);
    let bare = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(trimmed);
    let existing = [line, bare, &bare.replace('\\', "/")].map(PathBuf::from).into_iter().find(|path| path.exists());
    (!bare.is_empty()).then(|| existing.unwrap_or(bare.into()))
}
