//! Keeps the panes' pictures up to date, and measures them against each other.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drypoint::program::{GlWindow, Size};
use drypoint::settings::Framing;
use drypoint::{Gpu, Model, Renderer, Result, Settings};

use super::document::Document;
use super::layout::{self, Source, Tile};
use super::pane::{Occasion, Pane, SLOW_MS};
use super::subject::Subject;

/// A frame waits this long for its pictures. Those that take longer are shown by a later one.
const LONGEST_WAIT: Duration = Duration::from_millis(30);

/// Four panes, and the frozen view.
const SLOTS: usize = 5;

pub struct Panes {
    slots: Vec<Pane>,
    model: Option<Arc<Model>>,
    /// The overlay, and the pane that it sets against the first.
    difference: Option<(glow::Texture, usize)>,
    is_busy: bool,
}

impl Panes {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (full, coarse) = (Renderer::new(gpu)?, Renderer::new(gpu)?);
        let slots = (0..SLOTS).map(|_| Pane::new(full.sibling(), coarse.sibling())).collect();
        Ok(Self { slots, model: None, difference: None, is_busy: false })
    }

    pub fn pane(&self, index: usize) -> &Pane {
        &self.slots[index]
    }

    /// Whether a picture or a measurement is left for the next frame.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    pub fn texture(&self, source: Source) -> Option<glow::Texture> {
        match source {
            Source::Pane(index) => self.slots[index].texture(),
            Source::Frozen => self.slots[SLOTS - 1].texture(),
            Source::Difference => self.difference.map(|(texture, _)| texture),
        }
    }

    /// Works on the pictures of these tiles for about [`SLOW_MS`] at most, and says whether any is new.
    pub fn draw(&mut self, subject: &Subject, document: &Document, tiles: &[Tile], at_rest: bool) -> Result<bool> {
        if !self.model.replace(Arc::clone(&subject.model)).is_some_and(|old| Arc::ptr_eq(&old, &subject.model)) {
            self.slots.iter_mut().for_each(Pane::outdate);
        }
        let wanted = wanted(document, tiles);
        let slow = wanted.iter().map(|(slot, _)| self.slots[*slot].moving_ms).sum::<f64>() > SLOW_MS;
        let occasion = Occasion {
            at_rest,
            coarse: slow && !at_rest && !subject.levels.is_empty(),
            compared: document.is_comparing() && (at_rest || tiles[0].source == Source::Difference),
        };
        let (deadline, mut drew) = (Instant::now() + LONGEST_WAIT, false);
        let mut outcome = Ok(());
        self.is_busy = false;
        for (slot, settings) in &wanted {
            outcome =
                outcome.and(self.slots[*slot].update(subject, settings, occasion, deadline).map(|new| drew |= new));
            self.is_busy |= self.slots[*slot].lags(settings);
        }
        if drew {
            self.difference = None;
            self.slots.iter_mut().for_each(|pane| pane.agreement = None);
        }
        // What a job brought may be a draft still.
        self.is_busy |= drew && at_rest;
        outcome.map(|()| drew)
    }

    /// Makes the overlay if a tile shows it; and at rest, times the panes and scores them against the first, one step in
    /// each frame.
    pub fn compare(&mut self, window: &mut GlWindow, document: &Document, tiles: &[Tile], at_rest: bool) -> Result<()> {
        let rival = layout::rival(&document.scene);
        if tiles[0].source == Source::Difference && self.difference.is_none_or(|(_, pane)| pane != rival) {
            [0, rival].into_iter().try_for_each(|pane| self.slots[pane].read_ink().map(drop))?;
            if let (Some(first), Some(other)) = (&self.slots[0].ink, &self.slots[rival].ink) {
                self.difference = Some((window.upload(&other.difference(first))?, rival));
            }
        }
        if !at_rest || self.is_busy {
            return Ok(());
        }
        for (slot, _) in wanted(document, tiles).into_iter().filter(|(slot, _)| *slot < SLOTS - 1) {
            self.is_busy = self.slots[slot].measure()? || self.slots[slot].read_ink()?;
            if self.is_busy {
                break;
            }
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
