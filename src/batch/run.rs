//! The three stages of a run, which overlap: one thread loads meshes, the caller's hands out their views and draws those
//! that need OpenGL, and others draw the rest, encode and write.
//!
//! The queues between them are short, so memory does not grow with the number of meshes or of views.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::backlog::{Backlog, Reservation};
use super::calibration::Calibration;
use super::claim::Claim;
use super::files::write_json;
use super::format::Artwork;
use super::inputs::Input;
use super::maps::Maps;
use super::plan::{DRAWING, Extra, Plan, writers};
use super::source::Source;
use super::survey::{Goal, Wanted};
use super::views::{SINGLE, View};
use crate::model::Model;
use crate::output::Pending;
use crate::picture::Picture;
use crate::shot::Shot;
use crate::{Backend, Cpu};
use crate::{Error, Result};

/// News of a run. It comes from several threads.
#[derive(Debug)]
pub enum Progress<'a> {
    /// The run starts, and has so many views in all.
    Started(usize),
    /// So many more are written, were there already, or are given up.
    Passed(usize),
    /// A mesh has failed, for this cause.
    Failed(&'a str),
    /// Something that the user may not expect, and that is no failure.
    Note(&'a str),
}

/// What a mesh's folder lacks.
#[derive(Clone, Copy)]
pub(super) enum Need {
    Nothing,
    /// Its files are there, and its record is behind.
    Record,
    /// Files of so many views, and whether any is a drawing.
    Views {
        count: usize,
        drawings: bool,
    },
}

/// A mesh that is ready to draw.
struct Loaded<'a> {
    index: usize,
    input: &'a Input,
    source: Source,
    model: Model,
    reservation: Reservation<'a>,
    /// Its share of the views that [`Progress`] counts.
    share: usize,
}

/// A mesh that is being drawn.
struct Job<'a> {
    index: usize,
    input: &'a Input,
    model: Model,
    reservation: Reservation<'a>,
    claim: Claim,
    failed: OnceLock<()>,
}

/// A view to write: its job, its index there, and its drawing if that needed OpenGL.
type Task<'a> = (Arc<Job<'a>>, usize, Option<Picture>);

pub(super) struct Run<'a> {
    goal: &'a Goal<'a>,
    plan: &'a Plan,
    progress: &'a (dyn Fn(Progress) + Sync),
    backlog: Backlog,
    kept: AtomicUsize,
    failures: Mutex<BTreeMap<usize, String>>,
}

/// Does a step for one mesh, and turns a panic into that mesh's error.
#[doc(hidden)]
pub fn guarded<T>(step: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::failed("drypoint has a bug here", message.unwrap_or("it panicked")))
    })
}

impl<'r> Run<'r> {
    pub fn new(goal: &'r Goal, progress: &'r (dyn Fn(Progress) + Sync)) -> Self {
        Self {
            goal,
            plan: goal.plan,
            progress,
            backlog: Backlog::default(),
            kept: AtomicUsize::new(0),
            failures: Mutex::default(),
        }
    }

    /// Returns the number of meshes that needed no drawing, and the cause of each failure under its input's index.
    /// `start` is called once there is a mesh to draw, and before any file is replaced.
    pub fn draw<B: Backend>(
        self,
        inputs: &[Input],
        needs: &[Need],
        start: impl FnOnce() -> Result<Option<B>>,
    ) -> Result<(usize, BTreeMap<usize, String>)> {
        let asked = self.plan.views_of("").len();
        let share = move |need: Need| if let Need::Views { count, .. } = need { count.max(asked) } else { asked };
        (self.progress)(Progress::Started(needs.iter().copied().map(share).sum()));
        std::thread::scope(|scope| {
            let run = &self;
            let ((loaded, to_draw), (drawn, to_write)) = (sync_channel(0), sync_channel(2));
            scope.spawn(move || {
                let meshes = inputs.iter().zip(needs).enumerate();
                let mut ready = meshes.filter_map(|(index, (input, &need))| run.load(index, input, need, share(need)));
                ready.try_for_each(|mesh| loaded.send(mesh).ok());
            });
            let to_write = Arc::new(Mutex::new(to_write));
            for to_write in vec![to_write; writers(self.plan.settings.framing.size)] {
                scope.spawn(move || run.write_all(&to_write));
            }
            run.draw_all(to_draw, drawn, start)
        })?;
        Ok((self.kept.into_inner(), self.failures.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }

    /// `None` if the mesh needs no drawing, or fails.
    fn load<'a>(&'a self, index: usize, input: &'a Input, need: Need, share: usize) -> Option<Loaded<'a>> {
        let load = || {
            if matches!(need, Need::Nothing) {
                return Ok(None);
            }
            input.require_no_folder()?;
            let source = Source::of(&input.path);
            if matches!(need, Need::Record) {
                let claim = Claim::new(self.goal, &input.name, &source.clone().with_checksums(), None)?;
                if claim.wanted.is_empty() {
                    return claim.finish().map(|()| None);
                }
            }
            self.backlog.wait_until_small();
            let model = Model::open(&input.path, &self.plan.settings.preparation)?;
            let reservation = self.backlog.add(model.report().chosen.drawn_triangles);
            Ok(Some(Loaded { index, input, source: source.with_checksums(), model, reservation, share }))
        };
        match guarded(load) {
            Ok(Some(loaded)) => return Some(loaded),
            Ok(None) => _ = self.kept.fetch_add(1, Ordering::Relaxed),
            Err(error) => self.fail(index, input, &error),
        }
        (self.progress)(Progress::Passed(share));
        None
    }

    /// `None` if the mesh's folder cannot be had.
    fn claim<'a>(&self, Loaded { index, input, source, model, reservation, share }: Loaded<'a>) -> Option<Job<'a>> {
        let claim = guarded(|| Claim::new(self.goal, &input.name, &source, Some(&model)));
        let claim = claim.inspect_err(|error| self.fail(index, input, error)).ok();
        (self.progress)(Progress::Passed(share.saturating_sub(claim.as_ref().map_or(0, |claim| claim.wanted.len()))));
        Some(Job { index, input, model, reservation, claim: claim?, failed: OnceLock::new() })
    }

    /// Whichever thread is the last to hold a job finishes its record.
    fn release(&self, job: Arc<Job>) {
        let Some(Job { index, input, claim, failed, .. }) = Arc::into_inner(job) else { return };
        let was_done = claim.wanted.is_empty();
        match guarded(|| claim.finish()) {
            Ok(()) => _ = self.kept.fetch_add(was_done.into(), Ordering::Relaxed),
            Err(error) => _ = failed.get_or_init(|| self.fail(index, input, &error)),
        }
    }

    fn draw_all<'a, B: Backend>(
        &self,
        to_draw: Receiver<Loaded<'a>>,
        drawn: SyncSender<Task<'a>>,
        start: impl FnOnce() -> Result<Option<B>>,
    ) -> Result<()> {
        let mut meshes = to_draw.into_iter().peekable();
        let mut renderer = if meshes.peek().is_some() { start()? } else { None };
        for job in meshes.filter_map(|mesh| self.claim(mesh)).map(Arc::new) {
            for (index, Wanted { view, files }) in job.claim.wanted.iter().enumerate() {
                let draw = |renderer: &mut B| self.attempt(&job, || renderer.picture(&self.shot(&job, view)?));
                let picture = renderer.as_mut().filter(|_| files.contains_key(DRAWING)).and_then(draw);
                if drawn.send((Arc::clone(&job), index, picture)).is_err() {
                    return Ok(());
                }
            }
            self.release(job);
        }
        Ok(())
    }

    fn write_all(&self, to_write: &Mutex<Receiver<Task>>) {
        let next = || to_write.lock().ok()?.recv().ok();
        while let Some((job, index, picture)) = next() {
            self.attempt(&job, || self.write(&job, &job.claim.wanted[index], picture));
            self.release(job);
            (self.progress)(Progress::Passed(1));
        }
    }

    fn write(&self, job: &Job, Wanted { view, files }: &Wanted, picture: Option<Picture>) -> Result<()> {
        let file = |kind: &str| Pending::create(job.claim.folder.join(&files[kind]));
        let (shot, _room) = (self.shot(job, view)?, job.reservation.room_for_view());
        if files.contains_key(DRAWING) {
            let title = format!("{}, {}", job.input.name, view.name);
            let artwork = picture
                .map_or_else(|| self.plan.format.draw(&shot, &title, &mut Cpu), |drawn| Ok(Artwork::Png(drawn)))?;
            if artwork.is_blank() {
                (self.progress)(Progress::Note(&format!("{title}: the drawing is blank")));
            }
            file(DRAWING)?.finish(|out| artwork.write(out))?;
        }
        let maps = std::cell::LazyCell::new(|| Maps::new(&shot));
        Extra::ALL.iter().filter(|extra| files.contains_key(extra.name())).try_for_each(|extra| {
            file(extra.name())?.finish(|out| match extra {
                Extra::Depth => maps.depth().write_npy(out),
                Extra::Normals => maps.write_normals(out),
                Extra::Mask => maps.mask().write_png(out),
                Extra::Strength => maps.strength().write_npy(out),
                Extra::Parts => maps.write_parts(out),
                Extra::Camera => write_json(out, &Calibration::of(&shot)),
            })
        })
    }

    fn shot<'a>(&self, job: &'a Job, view: &View) -> Result<Shot<'a>> {
        // Only the single view may be a map's own camera, but a volume's front holds for all.
        let named: &[&str] = if view.name == SINGLE { &[] } else { &["azimuth", "elevation"] };
        let settings = self.plan.settings_of(view)?.for_model(&job.model, named)?;
        let shot = Shot::new(&job.model, &settings)?;
        // A view that is framed here may rightly be blank, as a sheet is from its edge.
        if view.framing.places_eye() {
            shot.require_model_in_view()?;
        }
        Ok(shot)
    }

    /// Does a step of a job, unless an earlier one has failed.
    fn attempt<T>(&self, job: &Job, step: impl FnOnce() -> Result<T>) -> Option<T> {
        if job.failed.get().is_some() {
            return None;
        }
        guarded(step).inspect_err(|error| _ = job.failed.get_or_init(|| self.fail(job.index, job.input, error))).ok()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        let corner = |index: usize| guarded(|| Ok(vec![7; 3][index]));
        assert_eq!(corner(2).unwrap(), 7);
        assert!(corner(3).unwrap_err().to_string().contains("index out of bounds"));
    }
}
