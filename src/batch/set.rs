//! A data set from start to end: what the output folder lacks, whether the run may add it, and the manifest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::conflict::{Conflict, refuse};
use super::history::History;
use super::inputs::{Input, Shard, require_a_mesh};
use super::lock::FolderLock;
use super::manifest::{Listing, Manifest};
use super::plan::{DRAWING, Plan};
use super::run::{Need, Progress, Run, guarded};
use super::source::Source;
use super::survey::Goal;
use crate::Backend;
use crate::Result;
use crate::output::{Pending, make_folder};
use crate::parallel::Jobs;
use crate::settings::Method;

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

impl Batch {
    /// Draws what the output folder still lacks, and writes the manifest. A mesh that fails is recorded there and
    /// counted in the summary; an error means that the run could not start, or its manifest could not be written.
    ///
    /// If the folder holds the work of other settings or of another version, or a file of someone else's is in the
    /// way, it fails with [`Error::Conflict`](crate::Error::Conflict) before it changes anything.
    ///
    /// `open_backend` is called on this thread, and only if a PNG must be drawn by a method of the GPU.
    pub fn run<B: Backend>(
        self,
        open_backend: impl FnOnce() -> Result<B>,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Summary> {
        self.execute(false, open_backend, &progress)
    }

    /// The same, but it replaces whatever conflicts with the plan.
    pub fn overwrite<B: Backend>(
        self,
        open_backend: impl FnOnce() -> Result<B>,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Summary> {
        self.execute(true, open_backend, &progress)
    }

    fn execute<B: Backend>(
        self,
        overwrite: bool,
        open_backend: impl FnOnce() -> Result<B>,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Summary> {
        let (plan, output) = (&self.plan.checked()?, &*self.output);
        require_a_mesh(&self.inputs)?;
        let (inputs, manifest) = match self.shard {
            Some(shard) => (shard.of(self.inputs.clone()), output.join(format!("manifest-{shard}.json"))),
            None => (self.inputs.clone(), output.join("manifest.json")),
        };
        let read_history = || History::read(output, &manifest, plan);
        let look = || {
            let history = read_history();
            (history.conflicts(plan), history)
        };
        let (mut conflicts, ref history) = twice_if(look, |(conflicts, _)| !conflicts.is_empty());
        let goal = &Goal { output, plan, whole_plan: history.whole_plan(plan, overwrite), history, overwrite };
        let (needs, in_folders): (Vec<_>, Vec<_>) =
            inputs.iter().map_jobs(|input| need_of(input, goal)).into_iter().unzip();
        if !overwrite {
            conflicts.extend(in_folders.into_iter().flatten());
            if let Some(program) = finished_by_another_version(&conflicts, &needs, history, &manifest) {
                progress(Progress::Note(&format!(
                    "{}: {program} drew all of it; it is left as it is",
                    output.display()
                )));
                return Ok(Summary { drawn: 0, kept: inputs.len(), failed: 0, manifest });
            }
            refuse(output, &conflicts)?;
        }
        make_folder(output)?;
        [manifest.with_extension("csv"), manifest.clone()]
            .iter()
            .try_for_each(|path| Pending::create(path).map(drop))?;
        for count in plan.rings().filter(|&count| goal.whole_plan.rings().next() != Some(count)) {
            progress(Progress::Note(&format!("the set has another ring, so this one's views are named ring{count}-…")));
        }

        let has_drawings = needs.iter().any(|need| matches!(need, Need::Views { drawings: true, .. }));
        let start = || {
            let on_gpu = plan.settings.drawing.method.is_some_and(|method| method != Method::Object);
            let renderer = (on_gpu && has_drawings).then(open_backend).transpose()?;
            if overwrite {
                // Were this run interrupted, they would describe files that have since changed.
                let _lock = FolderLock::acquire(output)?;
                read_history().remove_superseded(plan)?;
            }
            Ok(renderer)
        };
        let (kept, failures) = Run::new(goal, progress).draw(&inputs, &needs, start)?;
        self.write_manifest(goal, &manifest, &inputs, &failures)?;
        Ok(Summary { drawn: inputs.len() - kept - failures.len(), kept, failed: failures.len(), manifest })
    }

    /// Lists the meshes of earlier runs, of any that ended meanwhile, and of this one. A shard lists only those that its
    /// own manifest had, less those that now fall to other shards.
    fn write_manifest(
        &self,
        goal: &Goal,
        path: &Path,
        taken: &[Input],
        failures: &BTreeMap<usize, String>,
    ) -> Result<()> {
        let Goal { output, plan, overwrite, .. } = *goal;
        let _lock = FolderLock::acquire(output)?;
        let latest = History::read(output, path, plan);
        match overwrite {
            true => latest.remove_superseded(plan)?,
            false => refuse(output, &latest.conflicts(plan))?,
        }
        let only = self.shard.map(|_| path);
        let mut listings = goal.history.listings(only);
        listings.extend(latest.listings(only));
        self.inputs.iter().for_each(|input| _ = listings.remove(&input.name));
        listings.extend(taken.iter().enumerate().map(|(index, input)| {
            let (mesh, error) = (input.path.display().to_string(), failures.get(&index).cloned());
            (input.name.clone(), Listing { mesh, error, current: true })
        }));
        Manifest { output, plan: &latest.whole_plan(&goal.whole_plan, overwrite), listings: &listings }.write(path)
    }
}

/// No lock is held while a run looks ahead, so another run's new files can seem to be nobody's. It lists them before it
/// writes them, so a second look knows them.
fn twice_if<T>(look: impl Fn() -> T, is_in_doubt: impl Fn(&T) -> bool) -> T {
    Some(look()).filter(|first| !is_in_doubt(first)).unwrap_or_else(look)
}

fn need_of(input: &Input, goal: &Goal) -> (Need, BTreeSet<Conflict>) {
    let look = || {
        input.require_no_folder()?;
        let source = Source::of(&input.path);
        let is_in_the_way = |conflict: &Conflict| matches!(conflict, Conflict::Foreign(_) | Conflict::Edited(_));
        Ok(twice_if(|| goal.survey(&input.name, &source), |survey| survey.conflicts.iter().any(is_in_the_way)))
    };
    // Whatever has gone wrong here is met again, and reported, when the mesh is loaded.
    let Ok(survey) = guarded(look) else { return (Need::Views { count: 0, drawings: false }, BTreeSet::new()) };
    let need = match survey.wanted.len() {
        0 if survey.settled => Need::Nothing,
        0 => Need::Record,
        count => Need::Views { count, drawings: survey.wanted.iter().any(|view| view.files.contains_key(DRAWING)) },
    };
    (need, survey.conflicts)
}

/// The version that has drawn and listed all that is asked for, if nothing else differs.
fn finished_by_another_version<'a>(
    conflicts: &BTreeSet<Conflict>,
    needs: &[Need],
    history: &'a History,
    manifest: &Path,
) -> Option<&'a str> {
    let program = &history.at(manifest)?.recipe.program;
    let is_complete = needs.iter().all(|need| !matches!(need, Need::Views { .. }));
    (is_complete && conflicts.iter().eq([&Conflict::Version(program.clone())])).then_some(program)
}
