//! The three stages of a run, which overlap: one thread loads meshes, the caller's draws, and others encode and write.
//!
//! The queues between them are short, so memory does not grow with the number of meshes or of views.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::calibration::Calibration;
use super::files::{remove, write_json};
use super::format::Format;
use super::inputs::{Input, Shard};
use super::manifest::Manifest;
use super::maps::Maps;
use super::plan::{DRAWING, Extra, Plan};
use super::record::{self, Record};
use super::views::View;
use crate::model::Model;
use crate::output::{Pending, make_folder};
use crate::picture::Picture;
use crate::render::Renderer;
use crate::settings::Settings;
use crate::shot::Shot;
use crate::{Error, Result};

/// The most threads that encode and write. Each holds one view.
const MOST_WRITERS: usize = 8;

/// Many meshes, drawn by one plan into one folder.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The meshes.
    pub inputs: Vec<Input>,
    /// The share of them that this run takes, if not all.
    pub shard: Option<Shard>,
    /// What is drawn of each.
    pub plan: Plan,
    /// The folder that gets the manifest, and a folder for each mesh.
    pub output: PathBuf,
}

/// News of a run. It comes from several threads.
#[derive(Debug)]
pub enum Progress<'a> {
    /// The run starts, and has so many views in all.
    Started(usize),
    /// So many more are written, were there already, or are given up.
    Passed(usize),
    /// A mesh has failed, for this cause.
    Failed(&'a str),
}

/// What came of a run, in meshes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Those that it drew.
    pub drawn: usize,
    /// Those that an earlier run had finished.
    pub kept: usize,
    /// Those that failed.
    pub failed: usize,
    /// The JSON manifest. The CSV is beside it.
    pub manifest: PathBuf,
}

/// A mesh that is ready to draw.
struct Job<'a> {
    index: usize,
    input: &'a Input,
    model: Model,
    folder: PathBuf,
    /// Those that are still missing.
    views: Vec<View>,
    failed: OnceLock<()>,
}

/// A view to write: its job, its index there, and its drawing if that needed OpenGL.
type Task<'a> = (Arc<Job<'a>>, usize, Option<Picture>);

struct Run<'a> {
    plan: &'a Plan,
    fingerprint: String,
    output: &'a Path,
    progress: &'a (dyn Fn(Progress) + Sync),
    failures: Mutex<BTreeMap<usize, String>>,
}

impl Batch {
    /// Draws what the output folder still lacks, and writes the manifest. A mesh that fails is recorded there and
    /// counted in the summary; an error means that the run could not start, or its manifest could not be written.
    ///
    /// `open_renderer` is called on this thread, and only if a PNG must be drawn.
    pub fn run(
        self,
        open_renderer: impl FnOnce() -> Result<Renderer>,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Summary> {
        let (plan, output) = (&self.plan.checked()?, &*self.output);
        let (inputs, stem) = match self.shard {
            Some(shard) => (shard.of(self.inputs), format!("manifest-{shard}")),
            None => (self.inputs, "manifest".into()),
        };
        make_folder(output)?;
        let paths = ["json", "csv"].map(|extension| output.join(&stem).with_extension(extension));
        let (json, csv) = (Pending::create(&paths[0])?, Pending::create(&paths[1])?);
        progress(Progress::Started(inputs.len() * plan.views_of("").len()));

        let run =
            Run { plan, fingerprint: plan.fingerprint(), output, progress: &progress, failures: Mutex::default() };
        let kept = std::thread::scope(|scope| {
            let (run, inputs, paths) = (&run, &inputs, &paths);
            let ((loaded, to_draw), (drawn, to_write)) = (sync_channel(0), sync_channel(2));
            let loader = scope.spawn(move || run.load_all(inputs, &loaded));
            let to_write = Arc::new(Mutex::new(to_write));
            for to_write in vec![to_write; rayon::current_num_threads().clamp(2, MOST_WRITERS)] {
                scope.spawn(move || run.write_all(&to_write));
            }
            let start = || {
                let renderer = (plan.format == Format::Png).then(open_renderer).transpose()?;
                // Were this run interrupted, an earlier manifest would describe files that have since changed.
                paths.iter().try_for_each(|path| remove(path.clone())).map(|()| renderer)
            };
            run.draw_all(to_draw, drawn, start)?;
            Ok(loader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;

        let failures = &run.failures.into_inner().unwrap_or_else(PoisonError::into_inner);
        let manifest = Manifest { plan, inputs: &inputs, failures };
        csv.finish(|out| manifest.write_csv(out))?;
        json.finish(|out| manifest.write_json(out))?;
        let [manifest, _] = paths;
        Ok(Summary { drawn: inputs.len() - kept - failures.len(), kept, failed: failures.len(), manifest })
    }
}

/// A job, with the record that its folder should have and the one that it has.
type Loaded<'a> = (Job<'a>, Record, Option<Record>);

impl Run<'_> {
    /// Returns the number of meshes that need nothing.
    fn load_all<'a>(&self, inputs: &'a [Input], loaded: &SyncSender<Loaded<'a>>) -> usize {
        let mut kept = 0;
        for (index, input) in inputs.iter().enumerate() {
            let (folder, mut views) = (self.output.join(&input.name), self.plan.views_of(&input.name));
            let (record, old) = (Record::new(input, self.plan, &self.fingerprint, &views), Record::read(&folder));
            if old.as_ref() == Some(&record) {
                let all = views.len();
                views.retain(|view| !record::all_written(&self.plan.files_of(view), &folder));
                (self.progress)(Progress::Passed(all - views.len()));
            }
            if views.is_empty() {
                kept += 1;
                continue;
            }
            match Model::open(&input.path, &self.plan.settings.preparation) {
                Ok(model) => {
                    let job = Job { index, input, model, folder, views, failed: OnceLock::new() };
                    if loaded.send((job, record, old)).is_err() {
                        break;
                    }
                }
                Err(error) => {
                    self.fail(index, input, &error);
                    (self.progress)(Progress::Passed(views.len()));
                }
            }
        }
        kept
    }

    /// Nothing in the output changes until `start` has given a renderer.
    fn draw_all<'a>(
        &self,
        to_draw: Receiver<Loaded<'a>>,
        drawn: SyncSender<Task<'a>>,
        start: impl FnOnce() -> Result<Option<Renderer>>,
    ) -> Result<()> {
        let mut jobs = to_draw.into_iter().peekable();
        let mut renderer = if jobs.peek().is_some() { start()? } else { None };
        for (job, record, old) in jobs {
            let job = Arc::new(job);
            self.attempt(&job, || record.claim(&job.folder, old.as_ref()));
            for (index, view) in job.views.iter().enumerate() {
                let draw = |renderer: &mut Renderer| self.attempt(&job, || renderer.picture(&self.shot(&job, view)?));
                if drawn.send((Arc::clone(&job), index, renderer.as_mut().and_then(draw))).is_err() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn write_all(&self, to_write: &Mutex<Receiver<Task>>) {
        let next = || to_write.lock().ok()?.recv().ok();
        while let Some((job, index, picture)) = next() {
            self.attempt(&job, || self.write(&job, &job.views[index], picture));
            (self.progress)(Progress::Passed(1));
        }
    }

    fn write(&self, job: &Job, view: &View, picture: Option<Picture>) -> Result<()> {
        let files = self.plan.files_of(view);
        let file = |kind: &str| Pending::create(job.folder.join(&files[kind]));
        if let Some(picture) = &picture {
            file(DRAWING)?.finish(|out| picture.write_png(out))?;
            if self.plan.extras.is_empty() {
                return Ok(());
            }
        }
        let shot = self.shot(job, view)?;
        if picture.is_none() {
            let artwork = self.plan.format.draw(&shot, &format!("{}, {}", job.input.name, view.name), None)?;
            file(DRAWING)?.finish(|out| artwork.write(out))?;
        }
        let maps = std::cell::LazyCell::new(|| Maps::new(&shot));
        self.plan.extras.iter().try_for_each(|extra| {
            file(extra.name())?.finish(|out| match extra {
                Extra::Depth => maps.depth().write_npy(out),
                Extra::Normals => maps.write_normals(out),
                Extra::Mask => maps.mask().write_png(out),
                Extra::Strength => maps.strength().write_npy(out),
                Extra::Camera => write_json(out, &Calibration::of(&shot)),
            })
        })
    }

    fn shot<'a>(&self, job: &'a Job, view: &View) -> Result<Shot<'a>> {
        let shot = Shot::new(&job.model, &Settings { framing: view.framing.clone(), ..self.plan.settings.clone() })?;
        // A view that is framed here may rightly be blank, as a sheet is from its edge.
        if view.framing.camera.is_some() {
            shot.require_model_in_view()?;
        }
        Ok(shot)
    }

    /// Does a step of a job, unless an earlier one has failed.
    fn attempt<T>(&self, job: &Job, step: impl FnOnce() -> Result<T>) -> Option<T> {
        if job.failed.get().is_some() {
            return None;
        }
        step().inspect_err(|error| _ = job.failed.get_or_init(|| self.fail(job.index, job.input, error))).ok()
    }

    fn fail(&self, index: usize, input: &Input, error: &Error) {
        let cause = match error {
            Error::File { .. } => error.to_string(),
            _ => format!("{}: {error}", input.path.display()),
        };
        (self.progress)(Progress::Failed(&cause));
        self.failures.lock().unwrap_or_else(PoisonError::into_inner).insert(index, cause);
    }
}
