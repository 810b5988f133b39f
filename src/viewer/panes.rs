//! Draws each pane's picture when it is out of date, and measures the panes against each other.

use std::sync::Arc;
use std::time::Instant;

use drypoint::compare::{self, Ink};
use drypoint::program::{GlWindow, Size};
use drypoint::settings::{Framing, Method};
use drypoint::{Gpu, Model, Renderer, Result, Settings, Shot, program};

use super::document::Document;
use super::layout::{self, Source, Tile};
use super::names::describe;
use super::subject::{Subject, pixel};

/// While things change, a level of detail is drawn if all the panes together would take longer than this.
const SLOW_MS: f64 = 45.0;
/// The time that may go into measuring one pane's frame time, once the view is at rest.
const MEASURING_MS: f64 = 120.0;
/// Shown where a picture is transparent.
const BACKDROP: [f32; 3] = [0.88, 0.9, 0.93];
/// Four panes, and the frozen view.
const SLOTS: usize = 5;

pub struct Pane {
    renderer: Renderer,
    /// It shares nothing with the first, so that both surfaces stay on the GPU.
    coarse_renderer: Renderer,
    drawn: Option<Settings>,
    /// The ink of what was drawn, once it has been needed.
    ink: Option<Ink>,
    measured: bool,
    /// Whether the picture is by a faster method than its settings give, or has hurried marks.
    draft: bool,
    /// The time for the full model while things change.
    moving_ms: f64,
    /// Whether the picture is of a level of detail.
    pub coarse: bool,
    /// The triangles of the surface that was drawn.
    pub triangles: usize,
    /// About how many pixels it strays from the full one.
    pub error: f64,
    pub title: String,
    /// The time for the full model, until the GPU is done.
    pub frame_ms: f64,
    /// With the first pane, if both draw lines and the view has come to rest.
    pub agreement: Option<f64>,
}

pub struct Panes {
    slots: Vec<Pane>,
    model: Option<Arc<Model>>,
    /// The overlay, and the pane that it sets against the first.
    difference: Option<(glow::Texture, usize)>,
}

fn shot<'a>(subject: &'a Subject, settings: &Settings, coarse: bool) -> Result<Shot<'a>> {
    let mut shot = Shot::new(&subject.model, settings)?;
    shot.look.background.get_or_insert(BACKDROP);
    if let Some(level) = subject.level_for(&shot.camera, shot.size).filter(|_| coarse) {
        shot.surface = &level.surface;
    }
    Ok(shot)
}

/// The method to draw with while things change, where the settings leave that open and there is a GPU to use.
fn faster_method(settings: &Settings, software: bool) -> Option<Method> {
    let (drawing, as_is) = (&settings.drawing, settings.preparation.as_is);
    let on_gpu = drypoint::settings::Drawing { method: Some(Method::Refined), ..drawing.clone() };
    (!software && drawing.method.is_none() && on_gpu.method_and_families(as_is).is_ok()).then_some(Method::Refined)
}

impl Pane {
    /// Says whether there was anything to do.
    fn draw(&mut self, subject: &Subject, settings: &Settings, coarse: bool, at_rest: bool) -> Result<bool> {
        if self.drawn.as_ref() == Some(settings) && !((self.coarse || self.draft) && at_rest) {
            return Ok(false);
        }
        (self.drawn, self.coarse, self.measured, self.ink) = (Some(settings.clone()), coarse, false, None);
        let (start, mut shot) = (Instant::now(), shot(subject, settings, coarse)?);
        let faster = faster_method(settings, self.renderer.gpu().driver().software);
        let has_draft = faster.is_some() || shot.look.marks.is_some();
        (self.title, self.draft) = (describe(&shot.look), has_draft && !at_rest);
        shot.look.marks.iter_mut().for_each(|marks| marks.hurried = self.draft);
        shot.look.method = faster.filter(|_| self.draft).unwrap_or(shot.look.method);
        let renderer = if coarse { &mut self.coarse_renderer } else { &mut self.renderer };
        renderer.draw(&shot)?;
        renderer.gpu().finish();
        let elapsed_ms = 1e3 * start.elapsed().as_secs_f64();
        if !coarse && !self.draft {
            self.frame_ms = elapsed_ms;
        }
        if !coarse && self.draft == has_draft {
            self.moving_ms = elapsed_ms;
        }
        self.triangles = shot.surface.triangles().len();
        let level = subject.level_for(&shot.camera, shot.size).filter(|_| coarse);
        self.error = level.map_or(0.0, |level| f64::from(level.error) / pixel(&shot.camera, shot.size));
        Ok(true)
    }

    /// Replaces the time of one frame, which may have compiled shaders, by the median of several.
    fn measure(&mut self, subject: &Subject) -> Result<()> {
        if let (Some(settings), false) = (&self.drawn, std::mem::replace(&mut self.measured, true)) {
            let repeats = ((MEASURING_MS / self.frame_ms) as usize).clamp(1, 9);
            self.frame_ms = program::frame_ms(&mut self.renderer, &vec![shot(subject, settings, false)?; repeats])?;
        }
        Ok(())
    }

    fn read_ink(&mut self, subject: &Subject) -> Result<()> {
        if let (Some(settings), None) = (&self.drawn, &self.ink) {
            let mut scratch = if self.coarse { &self.coarse_renderer } else { &self.renderer }.sibling();
            self.ink = Some(compare::ink(&mut scratch, &shot(subject, settings, self.coarse)?)?);
        }
        Ok(())
    }
}

impl Panes {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (full, coarse) = (Renderer::new(gpu)?, Renderer::new(gpu)?);
        let pane = |_| Pane {
            renderer: full.sibling(),
            coarse_renderer: coarse.sibling(),
            drawn: None,
            ink: None,
            measured: false,
            draft: false,
            moving_ms: 0.0,
            coarse: false,
            triangles: 0,
            error: 0.0,
            title: String::new(),
            frame_ms: 0.0,
            agreement: None,
        };
        Ok(Self { slots: (0..SLOTS).map(pane).collect(), model: None, difference: None })
    }

    pub fn pane(&self, index: usize) -> &Pane {
        &self.slots[index]
    }

    /// A renderer that leaves the panes' pictures alone.
    pub fn spare_renderer(&self) -> Renderer {
        self.slots[0].renderer.sibling()
    }

    pub fn texture(&self, source: Source) -> Option<glow::Texture> {
        let pane = match source {
            Source::Pane(index) => &self.slots[index],
            Source::Frozen => &self.slots[SLOTS - 1],
            Source::Difference => return self.difference.map(|(texture, _)| texture),
        };
        if pane.coarse { &pane.coarse_renderer } else { &pane.renderer }.texture().ok()
    }

    /// Brings the pictures of these tiles up to date, and says whether any was drawn.
    pub fn draw(&mut self, subject: &Subject, document: &Document, tiles: &[Tile], at_rest: bool) -> Result<bool> {
        if !self.model.replace(Arc::clone(&subject.model)).is_some_and(|old| Arc::ptr_eq(&old, &subject.model)) {
            self.slots.iter_mut().for_each(|pane| pane.drawn = None);
        }
        let wanted = wanted(document, tiles);
        let slow = wanted.iter().map(|(slot, _)| self.slots[*slot].moving_ms).sum::<f64>() > SLOW_MS;
        let coarse = slow && !at_rest && !subject.levels.is_empty();
        let mut drew = false;
        for (slot, settings) in &wanted {
            drew |= self.slots[*slot].draw(subject, settings, coarse, at_rest)?;
        }
        if drew {
            self.difference = None;
            self.slots.iter_mut().for_each(|pane| pane.agreement = None);
        }
        Ok(drew)
    }

    /// Makes the overlay if a tile shows it; and at rest, times the panes and scores them against the first.
    pub fn compare(
        &mut self,
        window: &mut GlWindow,
        subject: &Subject,
        document: &Document,
        tiles: &[Tile],
        at_rest: bool,
    ) -> Result<()> {
        let rival = layout::rival(&document.scene);
        if tiles[0].source == Source::Difference && self.difference.is_none_or(|(_, pane)| pane != rival) {
            [0, rival].into_iter().try_for_each(|pane| self.slots[pane].read_ink(subject))?;
            if let (Some(first), Some(other)) = (&self.slots[0].ink, &self.slots[rival].ink) {
                self.difference = Some((window.upload(&other.difference(first))?, rival));
            }
        }
        if !at_rest {
            return Ok(());
        }
        for (slot, _) in wanted(document, tiles).into_iter().filter(|(slot, _)| *slot < SLOTS - 1) {
            self.slots[slot].measure(subject)?;
            self.slots[slot].read_ink(subject)?;
            if let (Some(first), Some(own), None) =
                (&self.slots[0].ink, &self.slots[slot].ink, self.slots[slot].agreement)
            {
                let inked = slot > 0 && first.amount() > 0.0 && own.amount() > 0.0;
                self.slots[slot].agreement = inked.then(|| own.agreement(first).score());
            }
        }
        Ok(())
    }
}

/// The slots that the tiles need, with the settings of each.
fn wanted(document: &Document, tiles: &[Tile]) -> Vec<(usize, Settings)> {
    let panes = document.panes();
    let sized = |pane: usize, size: Size| Settings {
        framing: Framing { size, ..panes[pane].framing.clone() },
        ..panes[pane].clone()
    };
    let needs = |tile: &Tile| {
        let size = tile.whole.pixels();
        match tile.source {
            Source::Pane(pane) => vec![(pane, sized(pane, size))],
            Source::Difference => [0, layout::rival(&document.scene)].map(|pane| (pane, sized(pane, size))).into(),
            Source::Frozen => {
                let mut settings = sized(document.scene.selected(), size);
                settings.framing.camera = settings.framing.lines_camera.take();
                vec![(SLOTS - 1, settings)]
            }
        }
    };
    tiles.iter().flat_map(needs).collect()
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
