//! The open window: when a frame is due, and what one frame does.

use std::io::Write;
use std::time::{Duration, Instant};

use drypoint::Result;
use drypoint::program::GlWindow;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{UserAttentionType, Window};

use super::command::Command;
use super::document::Document;
use super::input::{Input, Keys};
use super::launch::Launch;
use super::layout::Rect;
use super::names::short_name;
use super::state::State;
use super::toolkit::Toolkit;
use super::ui::{Interface, Screen, theme};

/// After this long with no input the view is at rest: it gets the full mesh, its measurements and its tooltips.
const REST: Duration = Duration::from_millis(350);
/// How often background work is polled.
const POLL: Duration = Duration::from_millis(80);
/// imgui sizes a new window in one frame, and shows it in the next.
const FRAMES_TO_SETTLE: u32 = 3;
/// The turntable's speed, in degrees a second.
const SPIN: f64 = 30.0;

pub struct Shell {
    state: State,
    interface: Interface,
    input: Input,
    toolkit: Toolkit,
    window: GlWindow,
    title: String,
    frames_due: u32,
    last_frame: Instant,
    /// When the last input came, unless the view has come to rest since.
    last_input: Option<Instant>,
    /// Minimised or covered.
    hidden: bool,
    log_frames: bool,
}

fn milliseconds(start: Instant) -> f64 {
    1e3 * start.elapsed().as_secs_f64()
}

impl Shell {
    pub fn open(events: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title("drypoint").with_inner_size(LogicalSize::new(1280, 800));
        let (window, now) = (GlWindow::open(events, attributes)?, Instant::now());
        Ok(Self {
            state: State::new(window.gpu(), Document::launched(&launch), launch.keeps_view, launch.cache)?,
            interface: Interface::default(),
            input: Input::default(),
            toolkit: Toolkit::new(&window),
            window,
            title: String::new(),
            frames_due: FRAMES_TO_SETTLE,
            last_frame: now,
            last_input: Some(now),
            hidden: false,
            log_frames: launch.log_frames,
        })
    }

    pub fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => self.frame()?,
            // This skips the queue of input, since a hidden window may get no frame.
            WindowEvent::CloseRequested => {
                self.state.run(Command::Quit)?;
                self.frames_due = FRAMES_TO_SETTLE;
                if self.state.awaiting_answer.is_some() {
                    self.window.window().set_minimized(false);
                    self.window.window().request_user_attention(Some(UserAttentionType::Informational));
                }
            }
            WindowEvent::Occluded(hidden) => self.hidden = hidden,
            WindowEvent::Resized(size) => {
                self.hidden = size.width == 0 || size.height == 0;
                self.window.resize();
                self.input.push(event);
            }
            WindowEvent::AxisMotion { .. } | WindowEvent::Moved(_) => {}
            _ => self.input.push(event),
        }
        Ok(())
    }

    /// Collects background work, asks for a frame if one is due, and says how long to wait. `None` once the user has quit.
    pub fn schedule(&mut self) -> Result<Option<ControlFlow>> {
        if self.state.collect()? {
            self.frames_due = FRAMES_TO_SETTLE;
        }
        if self.state.is_finished() {
            return Ok(None);
        }
        let now = Instant::now();
        let calm = self.input.is_empty() && self.frames_due == 0 && !self.is_spinning();
        if calm && self.rest_begins().is_some_and(|begins| begins <= now) {
            (self.last_input, self.frames_due) = (None, FRAMES_TO_SETTLE);
        }
        let wake = match self.next_frame() {
            Some(due) if due <= now => {
                self.window.window().request_redraw();
                // The frame may not come while the window is hidden, and background work must still be collected.
                self.state.progress().map(|_| now + POLL)
            }
            later => later,
        };
        Ok(Some(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)))
    }

    fn is_spinning(&self) -> bool {
        self.state.spinning && !self.hidden && !self.state.has_dialog()
    }

    fn frame(&mut self) -> Result<()> {
        let start = Instant::now();
        let seconds = (start - std::mem::replace(&mut self.last_frame, start)).as_secs_f64();
        self.frames_due = self.frames_due.saturating_sub(1);
        if self.is_spinning() {
            self.state.navigate(|navigator| navigator.orbit(navigator.pivot(), [SPIN * seconds.min(0.1), 0.0]));
        }
        if !self.input.is_empty() || self.is_spinning() {
            (self.last_input, self.frames_due) = (Some(start), FRAMES_TO_SETTLE - 1);
        }
        let mut batch = self.input.next_batch(match &self.state {
            state if state.awaiting_answer.is_some() => Keys::Answers,
            state if state.choosing.is_some() || self.toolkit.is_typing() => Keys::Text,
            _ => Keys::Shortcuts,
        });
        let (mut drew, mut pictures_ms, mut at_rest) = (false, 0.0, false);
        let Self { state, interface, .. } = self;
        let events = std::mem::take(&mut batch.events);
        let screen = self.toolkit.lay_out(&mut self.window, events, seconds as f32, |ui, window| {
            at_rest = self.last_input.is_none() && !ui.is_any_mouse_down();
            for command in interface.controls(ui, state, batch, at_rest) {
                let outcome = state.run(command);
                state.report(outcome);
            }
            let screen = interface.arrange(ui, state);
            if let Some(subject) = &state.subject {
                let (panes, document, start) = (&mut state.panes, &state.document, Instant::now());
                let mut outcome = panes.draw(subject, document, &screen.tiles, at_rest).map(|any| drew = any);
                pictures_ms = milliseconds(start);
                if outcome.is_ok() && document.is_comparing() {
                    outcome = panes.compare(window, document, &screen.tiles, at_rest);
                }
                state.report(outcome);
            }
            interface.annotate(ui, state, &screen);
            screen
        })?;

        self.window.clear(theme::BACKGROUND)?;
        let copying = self.now_for_log();
        self.copy_pictures(&screen)?;
        pictures_ms += 1e3 * (self.now_for_log() - copying).as_secs_f64();
        self.toolkit.draw(&self.window)?;
        self.window.present()?;
        self.update_title();
        if self.state.panes.is_busy() {
            self.frames_due = self.frames_due.max(1);
        }
        if self.log_frames {
            let line = serde_json::json!({
                "title": self.title,
                "focused": self.window.window().has_focus(),
                "drew": drew,
                "triangles": self.state.panes.pane(0).shown.triangles,
                "error_px": self.state.panes.pane(0).shown.error,
                "size": screen.tiles[0].whole.pixels(),
                "pictures_ms": pictures_ms,
                "total_ms": milliseconds(start),
                "idle": self.next_frame().is_none(),
            });
            let _ = writeln!(std::io::stdout(), "{line}");
        }
        Ok(())
    }

    fn copy_pictures(&self, screen: &Screen) -> Result<()> {
        let window = Rect { corner: [0, 0], size: self.window.window().inner_size().into() };
        let tiles = screen.tiles.iter().map(|tile| (tile, tile.shown, tile.shown));
        for (tile, from, to) in
            tiles.chain(screen.magnifiers.iter().map(|magnifier| (&magnifier.tile, magnifier.from, magnifier.to)))
        {
            if let Some(texture) = self.state.panes.texture(tile.source) {
                self.window.copy(texture, from.edges_in(tile.whole), to.edges_in(window))?;
            }
        }
        Ok(())
    }

    /// The time, once the GPU has caught up if frames are logged.
    fn now_for_log(&self) -> Instant {
        if self.log_frames {
            self.window.gpu().finish();
        }
        Instant::now()
    }

    fn update_title(&mut self) {
        let doing = match &self.state {
            state if state.awaiting_answer.is_some() => " (save the changes?)",
            state if state.is_loading() => " (loading)",
            state if state.choosing.is_some() => " (choosing a file)",
            state if state.document.is_comparing() => " (comparing)",
            _ => "",
        };
        let title = format!("{}{doing} - drypoint", short_name(&self.state.document.scene.mesh));
        if title != self.title {
            self.window.window().set_title(&title);
            self.title = title;
        }
    }

    /// When the view counts as at rest. The full mesh slows a drag that starts meanwhile, so a slow one waits longer.
    fn rest_begins(&self) -> Option<Instant> {
        let pane = self.state.panes.pane(0);
        let delay =
            if pane.shown.coarse { Duration::from_secs_f64(pane.frame_ms / 1e3).clamp(REST, 3 * REST) } else { REST };
        self.last_input.map(|last_input| last_input + delay)
    }

    /// When the next frame is due, if nothing more happens.
    fn next_frame(&self) -> Option<Instant> {
        if self.frames_due > 0 || !self.input.is_empty() || self.is_spinning() {
            return Some(self.last_frame);
        }
        let poll = self.state.progress().map(|_| self.last_frame + POLL);
        poll.into_iter().chain(self.rest_begins()).min()
    }
}
