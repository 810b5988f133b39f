//! One pane's picture. A slow one is drawn by a job, and the last stays on show meanwhile.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drypoint::compare::{self, Ink};
use drypoint::program::LevelOfDetail;
use drypoint::settings::Method;
use drypoint::{Model, Picture, Renderer, Result, Settings, Shot, program};

use super::job::{Job, backend};
use super::names::describe;
use super::subject::{Subject, pixel};

/// The window's thread spends about this long at most on a picture, or on measuring one.
pub const SLOW_MS: f64 = 45.0;
/// A software driver takes about that long for this many triangles.
const SLOW_TRIANGLES: usize = 400_000;
/// A job that has run for this long is given up when the model changes.
const STALE: Duration = Duration::from_millis(300);
/// Shown where a picture is transparent.
const BACKDROP: [f32; 3] = [0.88, 0.9, 0.93];

/// What a picture is of.
#[derive(Clone, Default)]
pub struct Shown {
    pub title: String,
    /// Whether it is of a level of detail.
    pub coarse: bool,
    /// The triangles of the surface that was drawn.
    pub triangles: usize,
    /// About how many pixels it strays from the full one.
    pub error: f64,
    /// Whether it is by a faster method than its settings give, or has hurried marks.
    draft: bool,
    /// Whether its settings have such a draft.
    has_draft: bool,
}

/// All that a picture is drawn from.
#[derive(Clone)]
struct Request {
    model: Arc<Model>,
    level: Option<Arc<LevelOfDetail>>,
    settings: Settings,
    shown: Shown,
}

impl Request {
    fn shot(&self) -> Result<Shot<'_>> {
        let mut shot = Shot::new(&self.model, &self.settings)?;
        shot.look.background.get_or_insert(BACKDROP);
        shot.look.marks.iter_mut().for_each(|marks| marks.hurried = self.shown.draft);
        shot.surface = self.level.as_ref().map_or(shot.surface, |level| &level.surface);
        Ok(shot)
    }
}

/// What a job brings back.
struct Drawn {
    request: Request,
    picture: Picture,
    elapsed_ms: f64,
    ink: Option<Ink>,
}

/// What the window is doing.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub at_rest: bool,
    /// A level of detail is wanted.
    pub coarse: bool,
    /// The pane's ink will be.
    pub compared: bool,
}

pub struct Pane {
    renderer: Renderer,
    /// It shares nothing with the first, so that both surfaces stay on the GPU.
    coarse_renderer: Renderer,
    /// What was last asked for, and how.
    asked: Option<(Settings, Shown)>,
    job: Option<Job<Drawn>>,
    /// What is on show.
    request: Option<Request>,
    pub shown: Shown,
    /// Its ink, once that has been needed.
    pub ink: Option<Ink>,
    /// Whether it took so long that nothing more is drawn of it on the window's thread.
    is_slow: bool,
    measured: bool,
    /// Whether a draft of this model has been drawn, which compiles shaders and uploads the mesh.
    is_warm: bool,
    /// The time for the full model while things change.
    pub moving_ms: f64,
    /// The time for the full model, until the GPU is done.
    pub frame_ms: f64,
    /// With the first pane, if both draw lines and the view has come to rest.
    pub agreement: Option<f64>,
}

/// The method to draw with while things change, where the settings leave that open and there is a GPU to use.
fn faster_method(settings: &Settings, software: bool) -> Option<Method> {
    let (drawing, as_is) = (&settings.drawing, settings.preparation.as_is);
    let on_gpu = drypoint::settings::Drawing { method: Some(Method::Refined), ..drawing.clone() };
    (!software && drawing.method.is_none() && on_gpu.method_and_families(as_is).is_ok()).then_some(Method::Refined)
}

fn milliseconds(start: Instant) -> f64 {
    1e3 * start.elapsed().as_secs_f64()
}

impl Pane {
    pub fn new(renderer: Renderer, coarse_renderer: Renderer) -> Self {
        Self {
            renderer,
            coarse_renderer,
            asked: None,
            job: None,
            request: None,
            shown: Shown::default(),
            ink: None,
            is_slow: false,
            measured: false,
            is_warm: false,
            moving_ms: 0.0,
            frame_ms: 0.0,
            agreement: None,
        }
    }

    /// Has the next call of [`Self::update`] draw anew, and lets go of the old model.
    pub fn outdate(&mut self) {
        (self.asked, self.request, self.is_warm) = (None, None, false);
        // Quick jobs are left to finish, or the drag of a section's plane would show nothing.
        self.job.take_if(|job| job.elapsed() > STALE);
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub fn texture(&self) -> Option<glow::Texture> {
        if self.shown.coarse { &self.coarse_renderer } else { &self.renderer }.texture().ok()
    }

    /// Draws or starts the picture if it is out of date, and waits for it until `deadline`. Says whether a new one
    /// is on show.
    pub fn update(
        &mut self,
        subject: &Subject,
        settings: &Settings,
        occasion: Occasion,
        deadline: Instant,
    ) -> Result<bool> {
        let lacks_ink = occasion.compared && self.is_slow && self.ink.is_none() && !self.is_busy();
        let is_current = self.asked.as_ref().is_some_and(|(asked, how)| {
            asked == settings && !((how.coarse || how.draft) && occasion.at_rest) && !lacks_ink
        });
        // A job is left to finish, or a long drag would show nothing. But a quicker picture does not wait for it.
        let is_quicker = |(_, how): &(_, Shown)| (occasion.coarse && !how.coarse) || (how.has_draft && !how.draft);
        if !is_current && (!self.is_busy() || self.asked.as_ref().is_some_and(is_quicker)) {
            // Should this fail, it is not tried again until something changes.
            (self.asked, self.job, self.is_slow) = (Some((settings.clone(), Shown::default())), None, false);
            let request = self.request(subject, settings, occasion)?;
            self.asked = Some((settings.clone(), request.shown.clone()));
            if self.start(request, occasion.compared)? {
                return Ok(true);
            }
        }
        let Some(drawn) = Job::collect_by(&mut self.job, deadline) else { return Ok(false) };
        let Drawn { request, picture, elapsed_ms, ink } = drawn?;
        self.renderer_for(&request).upload(&picture)?;
        let has_own_context = request.settings.drawing.needs_opengl();
        self.show(request, elapsed_ms, ink);
        self.is_slow |= has_own_context;
        Ok(true)
    }

    /// Whether what is on show is not what was last wanted.
    pub fn lags(&self, settings: &Settings) -> bool {
        self.is_busy() || self.asked.as_ref().is_none_or(|(asked, _)| asked != settings)
    }

    fn request(&self, subject: &Subject, settings: &Settings, occasion: Occasion) -> Result<Request> {
        let (shot, mut settings) = (Shot::new(&subject.model, settings)?, settings.clone());
        let level = subject.level_for(&shot.camera, shot.size).filter(|_| occasion.coarse).cloned();
        let faster = faster_method(&settings, self.renderer.gpu().driver().software);
        let has_draft = faster.is_some() || shot.look.marks.is_some();
        let shown = Shown {
            title: describe(&shot.look),
            coarse: level.is_some(),
            triangles: level.as_ref().map_or(shot.surface, |level| &level.surface).triangles().len(),
            error: level.as_ref().map_or(0.0, |level| f64::from(level.error) / pixel(&shot.camera, shot.size)),
            draft: has_draft && !occasion.at_rest,
            has_draft,
        };
        settings.drawing.method = faster.filter(|_| shown.draft).or(settings.drawing.method);
        Ok(Request { model: Arc::clone(&subject.model), level, settings, shown })
    }

    fn renderer_for(&mut self, request: &Request) -> &mut Renderer {
        if request.shown.coarse { &mut self.coarse_renderer } else { &mut self.renderer }
    }

    /// Draws with the window's context where that is quick, and says so. Otherwise it starts a job.
    fn start(&mut self, request: Request, compared: bool) -> Result<bool> {
        let start = Instant::now();
        let is_heavy = self.renderer.gpu().driver().software
            && (request.shown.triangles > SLOW_TRIANGLES || request.settings.drawing.method == Some(Method::Screen));
        if !is_heavy && request.settings.drawing.needs_opengl() {
            let renderer = self.renderer_for(&request);
            renderer.draw(&request.shot()?)?;
            renderer.gpu().finish();
            self.show(request, milliseconds(start), None);
            self.is_slow = false;
            return Ok(true);
        }
        self.job = Some(Job::start("Drawing".into(), move |_| {
            let (mut backend, shot) = (backend(std::slice::from_ref(&request.settings))?, request.shot()?);
            // A new context's first frame compiles shaders and uploads the mesh, which a comparison must not count.
            if compared && shot.look.method != Method::Object {
                backend.picture(&shot)?;
            }
            let start = Instant::now();
            let (picture, elapsed_ms) = (backend.picture(&shot)?, milliseconds(start));
            let ink = compared.then(|| compare::ink(&mut *backend, &shot)).transpose()?;
            Ok(Drawn { request, picture, elapsed_ms, ink })
        }));
        Ok(false)
    }

    fn show(&mut self, request: Request, elapsed_ms: f64, ink: Option<Ink>) {
        let Shown { coarse, draft, has_draft, .. } = request.shown;
        if !coarse && !draft {
            self.frame_ms = elapsed_ms;
        }
        if !coarse && draft == has_draft {
            self.moving_ms = if !draft || std::mem::replace(&mut self.is_warm, true) { elapsed_ms } else { 0.0 };
        }
        (self.shown, self.ink, self.is_slow) = (request.shown.clone(), ink, elapsed_ms > SLOW_MS);
        (self.request, self.measured) = (Some(request), false);
    }

    /// Replaces the time of one frame, which may have compiled shaders, by the median of several. Says whether there
    /// was that to do.
    pub fn measure(&mut self) -> Result<bool> {
        let is_due = !std::mem::replace(&mut self.measured, true) && !self.is_slow;
        let Some(request) = self.request.as_ref().filter(|_| is_due) else { return Ok(false) };
        let repeats = ((SLOW_MS / self.frame_ms) as usize).clamp(2, 10) - 1;
        self.frame_ms = program::frame_ms(&mut self.renderer, &vec![request.shot()?; repeats])?;
        Ok(true)
    }

    /// Reads the ink of a quick picture, and says whether there was that to do. A slow one's comes from its job.
    pub fn read_ink(&mut self) -> Result<bool> {
        let Some(request) = self.request.as_ref().filter(|_| self.ink.is_none() && !self.is_slow && !self.is_busy())
        else {
            return Ok(false);
        };
        let mut scratch = if self.shown.coarse { &self.coarse_renderer } else { &self.renderer }.sibling();
        self.ink = Some(compare::ink(&mut scratch, &request.shot()?)?);
        Ok(true)
    }
}

#[test]
fn only_a_gpu_moves_with_another_method_and_only_one_that_draws_the_same_lines() {
    let faster = |name, text, software| faster_method(&Settings::default().with(name, text).unwrap(), software);
    assert_eq!(faster("style", "gray", false), Some(Method::Refined));
    for (name, text, software) in
        [("style", "gray", true), ("method", "object", false), ("lines", "ridges", false), ("hidden", "1", false)]
    {
        assert_eq!(faster(name, text, software), None, "{name} {text}");
    }
}
