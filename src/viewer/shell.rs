//! The window and its event loop: when a frame is due, and what one frame does.

use std::io::Write;
use std::time::{Duration, Instant};

use drypoint::catalogue::Shelf;
use drypoint::gl::GlWindow;
use drypoint::{Error, Result, Scene};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::command::Command;
use super::document::Document;
use super::input::Input;
use super::layout::Rect;
use super::names::short_name;
use super::state::State;
use super::toolkit::Toolkit;
use super::ui::{Interface, Screen, theme};

/// After this long with no input the view is at rest: it gets the full mesh, its measurements and its tooltips.
const REST: Duration = Duration::from_millis(350);
/// How often background work is looked in on.
const POLL: Duration = Duration::from_millis(80);
/// imgui sizes a new window in one frame, and shows it in the next.
const FRAMES_TO_SETTLE: u32 = 3;
/// The turntable's speed, in degrees a second.
const SPIN: f64 = 30.0;

/// Opens the viewer on a scene, and returns when it is closed.
///
/// Without `fixed_size` the picture fills the window. Without `keeps_view` a camera file beside the mesh is picked up.
pub fn run(scene: Scene, fixed_size: bool, keeps_view: bool, shelf: Shelf, log_frames: bool) -> Result<()> {
    let document = Document::new(scene, !fixed_size);
    document.check()?;
    let events = EventLoop::new().map_err(|_| {
        Error::Graphics(
            "the viewer cannot reach a display; to draw without one, use `drypoint render MESH -o FILE.png`".into(),
        )
    })?;
    let attributes = Window::default_attributes().with_title("drypoint").with_inner_size(LogicalSize::new(1280, 800));
    let window = GlWindow::open(&events, attributes)?;
    let now = Instant::now();
    let mut shell = Shell {
        state: State::new(window.gpu(), document, keeps_view, shelf)?,
        interface: Interface::default(),
        input: Input::default(),
        toolkit: Toolkit::new(&window),
        window,
        title: String::new(),
        announced: None,
        frames_owed: FRAMES_TO_SETTLE,
        last_frame: now,
        stirred: Some(now),
        hidden: false,
        log_frames,
        outcome: Ok(()),
    };
    events.run_app(&mut shell).map_err(|error| Error::Graphics(format!("the window failed: {error}")))?;
    shell.outcome
}

struct Shell {
    state: State,
    interface: Interface,
    input: Input,
    toolkit: Toolkit,
    window: GlWindow,
    title: String,
    /// A command that needs the GPU for a while, and waits for a frame to say so.
    announced: Option<Command>,
    frames_owed: u32,
    last_frame: Instant,
    /// When the last input came, unless the view has come to rest since.
    stirred: Option<Instant>,
    /// Minimised or covered.
    hidden: bool,
    log_frames: bool,
    outcome: Result<()>,
}

fn milliseconds(start: Instant) -> f64 {
    1e3 * start.elapsed().as_secs_f64()
}

impl Shell {
    fn is_spinning(&self) -> bool {
        self.state.spinning && !self.hidden && self.state.choosing.is_none()
    }

    fn frame(&mut self) -> Result<()> {
        let start = Instant::now();
        let seconds = (start - std::mem::replace(&mut self.last_frame, start)).as_secs_f64();
        self.frames_owed = self.frames_owed.saturating_sub(1);
        let was_busy = self.state.progress().is_some();
        self.state.collect()?;
        if let Some(command) = self.announced.take() {
            let outcome = self.state.run(command);
            self.state.report(outcome);
        }
        if self.is_spinning() {
            self.state.navigate(|navigator| navigator.orbit(navigator.pivot(), [SPIN * seconds.min(0.1), 0.0]));
        }
        if !self.input.is_empty() || self.is_spinning() {
            (self.stirred, self.frames_owed) = (Some(start), FRAMES_TO_SETTLE - 1);
        }
        let mut batch = self.input.next_batch(self.toolkit.is_typing() || self.state.choosing.is_some());
        let (mut drew, mut pictures_ms, mut at_rest) = (false, 0.0, false);
        let Self { state, interface, announced, .. } = self;
        let events = std::mem::take(&mut batch.events);
        let screen = self.toolkit.lay_out(&mut self.window, events, seconds as f32, |ui, window| {
            at_rest = self.stirred.is_none() && !ui.is_any_mouse_down();
            for command in interface.controls(ui, state, batch, at_rest) {
                if matches!(command, Command::Fit | Command::Export { .. }) {
                    state.notice = if command == Command::Fit { "Fitting τ and λ…" } else { "Exporting…" }.into();
                    *announced = Some(command);
                } else {
                    let outcome = state.run(command);
                    state.report(outcome);
                }
            }
            let screen = interface.arrange(ui, state);
            if let Some(subject) = &state.subject {
                let (panes, document, start) = (&mut state.panes, &state.document, Instant::now());
                let mut outcome = panes.draw(subject, document, &screen.tiles, at_rest).map(|any| drew = any);
                pictures_ms = milliseconds(start);
                if outcome.is_ok() && document.is_comparing() {
                    outcome = panes.compare(window, subject, document, &screen.tiles, at_rest);
                }
                state.report(outcome);
            }
            interface.annotate(ui, state, &screen);
            screen
        })?;

        self.window.clear(theme::BACKGROUND);
        let copying = self.now_for_log();
        self.copy_pictures(&screen)?;
        pictures_ms += 1e3 * (self.now_for_log() - copying).as_secs_f64();
        self.toolkit.draw(&self.window)?;
        self.window.present()?;
        self.update_title();
        if self.announced.is_some() || (was_busy && self.state.progress().is_none()) {
            self.frames_owed = FRAMES_TO_SETTLE;
        }
        if self.log_frames {
            let line = serde_json::json!({
                "drew": drew,
                "triangles": self.state.panes.pane(0).triangles,
                "error_px": self.state.panes.pane(0).error,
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

    /// The full mesh holds up the window while it is drawn, so a slow one waits longer for the user to go on.
    fn rest_begins(&self) -> Option<Instant> {
        let pane = self.state.panes.pane(0);
        let delay = if pane.coarse { Duration::from_secs_f64(pane.frame_ms / 1e3).clamp(REST, 3 * REST) } else { REST };
        self.stirred.map(|stirred| stirred + delay)
    }

    /// When the next frame is due, if nothing more happens.
    fn next_frame(&self) -> Option<Instant> {
        if self.frames_owed > 0 || !self.input.is_empty() || self.is_spinning() {
            return Some(self.last_frame);
        }
        let poll = self.state.progress().map(|_| self.last_frame + POLL);
        poll.into_iter().chain(self.rest_begins()).min()
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested if !events.exiting() => {
                self.outcome = self.frame();
                if self.outcome.is_err() || self.state.is_finished() {
                    events.exit();
                }
            }
            // A minimised window may get no frame in which to hear of it.
            WindowEvent::CloseRequested if self.state.progress().is_none() => events.exit(),
            WindowEvent::Occluded(hidden) => self.hidden = hidden,
            WindowEvent::Resized(size) => {
                self.hidden = size.width == 0 || size.height == 0;
                self.window.resize();
                self.input.push(event);
            }
            WindowEvent::AxisMotion { .. } | WindowEvent::Moved(_) => {}
            _ => self.input.push(event),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let calm = self.input.is_empty() && self.frames_owed == 0 && !self.is_spinning();
        if calm && self.rest_begins().is_some_and(|begins| begins <= Instant::now()) {
            (self.stirred, self.frames_owed) = (None, FRAMES_TO_SETTLE);
        }
        events.set_control_flow(match self.next_frame() {
            Some(due) if due > Instant::now() => ControlFlow::WaitUntil(due),
            Some(_) => {
                self.window.window().request_redraw();
                ControlFlow::Wait
            }
            None => ControlFlow::Wait,
        });
    }
}
