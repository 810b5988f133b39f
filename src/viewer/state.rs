//! The viewer's state, and what each command does to it.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use drypoint::program::{Layout, LevelOfDetail, ModelCache};
use drypoint::settings::{Method, Preparation, Projection, Setting, Style, xf};
use drypoint::{Error, Gpu, Result, Scene};

use super::command::{Answer, Command, Purpose};
use super::document::Document;
use super::files;
use super::fit::Fit;
use super::history::History;
use super::job::Job;
use super::names::short_name;
use super::navigate::Navigator;
use super::panes::Panes;
use super::subject::Subject;
use crate::advice;

pub struct State {
    pub document: Document,
    /// `None` only until the first model is ready.
    pub subject: Option<Subject>,
    pub panes: Panes,
    pub history: History,
    /// Where the catalogue's meshes are.
    pub cache: ModelCache,
    /// The model on the command line. It is kept while another file loads, in case that fails.
    first: Option<Job<Subject>>,
    /// A mesh operation or, with its document, another file.
    loading: Option<Job<(Subject, Option<Document>)>>,
    simplifying: Option<Job<Vec<LevelOfDetail>>>,
    writing: Option<Job<PathBuf>>,
    fitting: Option<Job<Fit>>,
    /// The last thing that was done.
    pub notice: String,
    /// Stays until it is dismissed.
    pub error: Option<String>,
    /// What the file picker is open for.
    pub choosing: Option<Purpose>,
    /// A command that would drop unsaved changes, and waits for the user's [`Answer`].
    pub awaiting_answer: Option<Command>,
    /// Text on its way to the clipboard.
    pub copied: Option<String>,
    /// The index of the part that was last clicked.
    pub picked: Option<usize>,
    pub spinning: bool,
    /// Drags and the arrow keys move the eye as in a room.
    pub walking: bool,
    pub magnifier: bool,
    pub panel: bool,
    pub help: bool,
    quitting: bool,
}

impl State {
    /// Starts to load the document's mesh.
    pub fn new(gpu: &Gpu, document: Document, keeps_view: bool, cache: ModelCache) -> Result<Self> {
        let mut state = Self {
            document: document.clone(),
            subject: None,
            panes: Panes::new(gpu)?,
            history: History::default(),
            cache,
            first: None,
            loading: None,
            simplifying: None,
            writing: None,
            fitting: None,
            notice: "Drag to turn, scroll to zoom. C compares methods; H lists the shortcuts.".into(),
            error: None,
            choosing: None,
            awaiting_answer: None,
            copied: None,
            picked: None,
            spinning: false,
            walking: false,
            magnifier: false,
            panel: true,
            help: false,
            quitting: false,
        };
        state.document = state.with_home_view(document, keeps_view);
        let scene = state.document.scene.clone();
        state.first = Some(Job::start(reading(&scene), move |progress| Subject::new(&scene, None, progress)));
        Ok(state)
    }

    /// Shows the error, if there is one, in the window and the terminal.
    pub fn report(&mut self, outcome: Result<()>) {
        let Err(error) = outcome.map_err(|error| advice::message(&error)) else { return };
        if self.error.as_ref() != Some(&error) {
            let _ = writeln!(std::io::stderr(), "drypoint: {error}");
        }
        self.error = Some(error);
    }

    /// What is going on in the background.
    pub fn progress(&self) -> Option<String> {
        (self.loading.as_ref().map(Job::progress))
            .or_else(|| self.first.as_ref().map(Job::progress))
            .or_else(|| self.writing.as_ref().map(Job::progress))
            .or_else(|| self.fitting.as_ref().map(Job::progress))
            .or_else(|| self.simplifying.as_ref().map(Job::progress))
    }

    /// Whether a command would do anything now.
    pub fn allows(&self, command: &Command) -> bool {
        match command {
            Command::Undo => self.loading.is_some() || !self.history.past.is_empty(),
            Command::Redo => !self.history.future.is_empty(),
            Command::Mark(_) => self.picked.is_some(),
            Command::NextPane => self.document.is_comparing(),
            _ => true,
        }
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some() || self.first.is_some()
    }

    /// Whether a dialog is open.
    pub fn has_dialog(&self) -> bool {
        self.choosing.is_some() || self.awaiting_answer.is_some()
    }

    /// Whether the user has quit, and no file is half written.
    pub fn is_finished(&self) -> bool {
        self.quitting && self.writing.is_none()
    }

    /// Collects the results of background work, and says whether there were any.
    /// It fails only if the first model does, which leaves nothing to show.
    pub fn collect(&mut self) -> Result<bool> {
        let before = self.running_jobs();
        match Job::collect(&mut self.loading) {
            Some(Ok((subject, document))) => self.adopt(subject, document),
            Some(Err(error)) => {
                self.stop_loading();
                self.report(Err(error));
            }
            None => {}
        }
        if self.loading.is_none()
            && let Some(subject) = Job::collect(&mut self.first)
        {
            let subject = subject?;
            self.document.take_view_of(&subject.model)?;
            self.adopt(subject, None);
        }
        if let (Some(made), Some(subject)) = (Job::collect(&mut self.simplifying), &mut self.subject) {
            let outcome = made.map(|levels| subject.levels = levels.into_iter().map(Arc::new).collect());
            self.report(outcome);
        }
        if let Some(written) = Job::collect(&mut self.writing) {
            let outcome = written.map(|path| self.notice = format!("Exported {}", path.display()));
            self.quitting &= outcome.is_ok();
            self.report(outcome);
        }
        if let Some(fitted) = Job::collect(&mut self.fitting) {
            let outcome = fitted.map(|fit| self.notice = fit.apply(&mut self.document));
            self.report(outcome);
        }
        Ok(self.running_jobs() != before)
    }

    fn running_jobs(&self) -> [bool; 5] {
        [
            self.first.is_some(),
            self.loading.is_some(),
            self.simplifying.is_some(),
            self.writing.is_some(),
            self.fitting.is_some(),
        ]
    }

    /// Starts to prepare the mesh again, if its settings have changed.
    pub fn follow_preparation(&mut self) {
        let (Some(subject), None) = (&self.subject, &self.loading) else { return };
        if subject.preparation != self.document.scene.settings.preparation {
            let (scene, shape) = (self.document.scene.clone(), Arc::clone(&subject.shape));
            let whole = subject.is_but_for_section(&scene.settings.preparation).then(|| Arc::clone(&subject.model));
            let work = move |progress: &dyn Fn(&str)| {
                let subject = match whole.map(|model| model.with_section(scene.settings.preparation.section.as_deref()))
                {
                    Some(model) => Subject::ready(&scene, shape, model?, progress),
                    None => Subject::new(&scene, Some(shape), progress),
                };
                Ok((subject?, None))
            };
            self.loading = Some(Job::start("Preparing".into(), work));
        }
    }

    /// Lets `motion` move the camera.
    pub fn navigate<T>(&mut self, motion: impl FnOnce(&mut Navigator) -> T) -> Option<T> {
        let (subject, framing) = (self.subject.as_ref()?, self.document.framing());
        let mut navigator = Navigator::new(framing, &subject.model);
        (navigator.surface, navigator.walking) = (subject.coarsest(), self.walking);
        let camera = navigator.camera;
        let result = motion(&mut navigator);
        if navigator.camera != camera {
            navigator.store(framing);
        }
        Some(result)
    }

    /// Carries out a command, or first asks if it would drop unsaved changes.
    pub fn run(&mut self, command: Command) -> Result<()> {
        let drops_scene = match &command {
            Command::Open(path) => !files::has_extension(path, "xf"),
            command => *command == Command::Quit,
        };
        if drops_scene && self.document.has_unsaved_changes() {
            (self.awaiting_answer, self.choosing) = (Some(command), None);
            return Ok(());
        }
        self.carry_out(command)
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        self.notice.clear();
        let document = &mut self.document;
        match command {
            Command::Choose(purpose) => self.choosing = Some(purpose),
            Command::Open(path) => self.open(path)?,
            Command::SaveScene(path) => {
                let scene = self.scene_on_show()?;
                Scene { mesh: self.cache.portable(&scene.mesh), ..scene.clone() }.save(&path)?;
                self.notice = format!("Saved {}", path.display());
                self.document.mark_saved(path, scene);
            }
            Command::SaveCamera(path) => {
                files::save_camera(&path, &self.camera(0.0)?)?;
                self.notice = format!("Saved {}", path.display());
            }
            Command::Export { .. } if self.writing.is_some() => {
                return Err(Error::Setting(
                    "the last picture is still being written; export again when it is done".into(),
                ));
            }
            Command::Export { path, size, all_panes } => {
                self.writing = Some(files::export(&self.ready()?.model, &self.document, path, size, all_panes)?);
            }
            Command::CopyCommandLine => {
                let line = files::command_line(&self.scene_on_show()?)?;
                let _ = writeln!(std::io::stdout(), "{line}");
                (self.copied, self.notice) =
                    (Some(line), "Copied the command line, and printed it in the terminal".into());
            }
            Command::Quit => self.quitting = true,
            Command::Answer(answer) => self.answer(answer)?,
            Command::Undo if self.loading.is_some() => self.stop_loading(),
            Command::Undo | Command::Redo => {
                let steps = if command == Command::Undo { &self.history.past } else { &self.history.future };
                steps.last().into_iter().for_each(|step| document.scene.settings.preparation = step.clone());
            }
            Command::Mark(setting) => self.toggle_mark(setting)?,
            Command::ShowAll => {
                let Preparation { hide, isolate, see_through, .. } = &mut document.scene.settings.preparation;
                [hide, isolate, see_through].into_iter().for_each(Vec::clear);
            }
            Command::NextMethod => {
                let method = after(Method::ALL, document.drawing().method_and_families(false)?.0);
                document.set_method(Some(method));
                self.notice = format!("Method: {}", method.name());
            }
            Command::NextStyle => {
                let drawing = document.drawing();
                drawing.style = after(Style::ALL, drawing.style);
                self.notice = format!("Style: {}", drawing.style.name());
            }
            Command::Detail(factor) => {
                // At either end of its range, the detail stays as it is.
                let detail = document.drawing().detail * factor;
                if Setting::named("detail")?.set(&mut document.scene.settings, Some(detail.into())).is_ok() {
                    self.notice = format!("Detail: {detail:.2}");
                }
            }
            Command::ResetView => document.reset_view(),
            Command::LookFrom(angles) => document.look_from(angles),
            Command::Turn(degrees) => _ = self.navigate(|navigator| navigator.steer(degrees)),
            Command::Orthographic => {
                document.framing().projection = after(Projection::ALL, document.framing().projection);
            }
            Command::Spin => self.spinning ^= true,
            Command::Walk if self.walking => self.walking = false,
            Command::Walk => {
                (self.walking, document.framing().projection) = (true, Projection::Perspective);
                self.notice = "Walking: the arrow keys step and turn, and a drag looks around.".into();
            }
            Command::Freeze if document.framing().lines_camera.is_some() => document.freeze(None),
            Command::Freeze => {
                // The roll is applied to this camera again.
                self.document.freeze(Some(self.camera(-self.document.scene.settings.framing.roll)?));
                self.notice = "The lines are frozen for this view. Turn the model to see them from another.".into();
            }
            Command::Section if document.scene.settings.preparation.section.take().is_some() => {}
            Command::Section => {
                let towards_eye =
                    self.navigate(|navigator| navigator.camera.pose.rotation.inverse() * nalgebra::Vector3::z());
                self.document.scene.settings.preparation.section = towards_eye.map(|way| {
                    format!("{}{}", if way[way.iamax()] < 0.0 { "-" } else { "" }, ["x", "y", "z"][way.iamax()])
                });
                self.notice = "Drag with Alt, or with Ctrl and Shift, to move the section's plane.".into();
            }
            Command::Magnifier => self.magnifier ^= true,
            Command::Panel => self.panel ^= true,
            Command::Compare => document.toggle_comparison(),
            Command::FourPanes => document.toggle_four_panes(),
            Command::Arrange(layout) => {
                document.comparison().layout = if document.layout() == Some(layout) { Layout::Panes } else { layout };
            }
            Command::NextPane => document.select((document.scene.selected() + 1) % document.scene.drawings().len()),
            Command::Pipeline => document.toggle_pipeline(),
            Command::Fit if self.fitting.is_some() => {}
            Command::Fit => {
                document.comparison();
                self.fitting = Some(Fit::start(&self.ready()?.model, &self.document)?);
            }
            Command::Help => self.help ^= true,
            Command::Dismiss if self.error.is_some() || self.help => (self.error, self.help) = (None, false),
            Command::Dismiss => self.stop_loading(),
        }
        Ok(())
    }

    /// Whether a command's switch is on.
    pub fn is_on(&self, command: &Command) -> bool {
        let (document, framing) = (&self.document, &self.document.scene.settings.framing);
        match command {
            Command::Orthographic => framing.projection == Projection::Orthographic,
            Command::Mark(setting) => self.is_marked(setting),
            Command::Spin => self.spinning,
            Command::Walk => self.walking,
            Command::Freeze => framing.lines_camera.is_some(),
            Command::Section => document.scene.settings.preparation.section.is_some(),
            Command::Magnifier => self.magnifier,
            Command::Panel => self.panel,
            Command::Compare => document.is_comparing(),
            Command::FourPanes => document.compares_four(),
            Command::Arrange(layout) => document.layout() == Some(*layout),
            Command::Pipeline => document.shows_pipeline(),
            _ => false,
        }
    }

    /// If saving fails, the waiting command is dropped and the changes stay.
    fn answer(&mut self, answer: Answer) -> Result<()> {
        let Some(command) = self.awaiting_answer.take().filter(|_| answer != Answer::Cancel) else { return Ok(()) };
        if let (Answer::Save, Some(file)) = (answer, self.document.file()) {
            self.carry_out(Command::SaveScene(file.into()))?;
        }
        self.carry_out(command)
    }

    fn ready(&self) -> Result<&Subject> {
        self.subject
            .as_ref()
            .ok_or_else(|| Error::Setting("the model is still loading; try again when it shows".into()))
    }

    /// The matrix that looks at the middle of the picture, rolled by some more degrees.
    fn camera(&self, roll: f64) -> Result<xf::Xf> {
        let surface = self.ready()?.model.surface();
        let camera = self.document.scene.settings.framing.view(surface).unshifted().rolled(roll);
        Ok(xf::from_matrix(&camera.xf(surface.placement())))
    }

    /// The scene, less any mesh operation that is still running.
    fn scene_on_show(&self) -> Result<Scene> {
        let mut scene = self.document.scene.clone();
        scene.settings.preparation = self.ready()?.preparation.clone();
        Ok(scene)
    }

    fn open(&mut self, path: PathBuf) -> Result<()> {
        self.error = None;
        if files::has_extension(&path, "xf") {
            let framing = self.document.framing();
            (framing.camera, framing.eye, framing.target, framing.roll) = (Some(xf::read(&path)?), None, None, 0.0);
        } else if Scene::is_scene_file(&path) {
            let mut document = Document::new(Scene::read(&path)?, false);
            document.scene.mesh = self.cache.resolve(&document.scene.mesh)?;
            document.check().map_err(|cause| Error::file(&path, cause))?;
            document.mark_saved(path, document.scene.clone());
            self.load(document, true);
        } else {
            let view = Scene::with_good_view(&path)?.settings.framing;
            self.load(self.document.for_mesh(self.cache.resolve(&path)?, view), false);
        }
        Ok(())
    }

    /// Sets the view that `R` returns to. Without `keeps_view`, a camera file beside the mesh is picked up.
    fn with_home_view(&mut self, mut document: Document, keeps_view: bool) -> Document {
        if !keeps_view {
            self.report(files::adopt_camera_beside(&mut document.scene));
        }
        document.home = document.framing().clone();
        document
    }

    /// Nothing changes until the mesh is ready, so a bad one loses nothing.
    fn load(&mut self, document: Document, keeps_view: bool) {
        let mut document = self.with_home_view(document, keeps_view);
        self.loading = Some(Job::start(reading(&document.scene), |progress| {
            let subject = Subject::new(&document.scene, None, progress)?;
            document.take_view_of(&subject.model)?;
            Ok((subject, Some(document)))
        }));
    }

    fn stop_loading(&mut self) {
        self.loading = None;
        if let Some(subject) = &self.subject {
            self.document.scene.settings.preparation = subject.preparation.clone();
        }
    }

    fn adopt(&mut self, subject: Subject, document: Option<Document>) {
        self.fitting = None;
        self.simplifying =
            subject.simplification().map(|work| Job::start("Simplifying, to turn it faster".into(), |_| Ok(work())));
        if let Some(document) = document {
            self.notice = format!("Opened {}", document.scene.mesh.display());
            (self.document, self.history, self.first, self.picked) = (document, History::default(), None, None);
        } else if let Some(old) = self.subject.take() {
            // Repair decides what the components are.
            self.picked.take_if(|_| old.parts.len() != subject.parts.len());
            // A drag of the section's plane is no step of its own.
            let is_moved = old.is_but_for_section(&subject.preparation)
                && [&old, &subject].iter().all(|own| own.preparation.section.is_some())
                && [&self.history.past, &self.history.future]
                    .iter()
                    .all(|steps| steps.last() != Some(&subject.preparation));
            if !is_moved {
                self.history.record(old.preparation, &subject.preparation);
            }
        }
        self.subject = Some(subject);
    }
}

fn reading(scene: &Scene) -> String {
    format!("Reading {}", short_name(&scene.mesh))
}

/// The choice after `current`, wrapping around.
fn after<T: Copy + PartialEq>(all: &[T], current: T) -> T {
    all.iter().copied().skip_while(|&choice| choice != current).nth(1).unwrap_or(all[0])
}
