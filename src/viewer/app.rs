//! The event loop.

use drypoint::{Error, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::document::Document;
use super::launch::Launch;
use super::shell::Shell;

/// Opens the viewer, and returns when it is closed.
pub fn run(launch: Launch) -> Result<()> {
    Document::launched(&launch).check()?;
    let action = "the viewer cannot open";
    let remedy = "it cannot reach a display; to draw without one, use `drypoint render MESH -o FILE.png`";
    // winit's own message names a path in its source.
    let events = EventLoop::new().map_err(|_| Error::failed(action, remedy))?;
    let mut app = App { launch: Some(launch), shell: None, outcome: Ok(()) };
    events.run_app(&mut app).map_err(|error| Error::failed("the window failed", error))?;
    app.outcome
}

struct App {
    /// Until the window opens.
    launch: Option<Launch>,
    shell: Option<Shell>,
    outcome: Result<()>,
}

impl App {
    /// The window is dropped while the loop still runs, since its context needs the loop's display.
    fn exit(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        (self.shell, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Shell::open(events, launch)) {
            Some(Ok(shell)) => self.shell = Some(shell),
            Some(Err(error)) => self.exit(events, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(Err(error)) = self.shell.as_mut().map(|shell| shell.handle(event)) {
            self.exit(events, Err(error));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        match self.shell.as_mut().map(Shell::schedule) {
            Some(Ok(Some(flow))) => events.set_control_flow(flow),
            Some(ended) => self.exit(events, ended.map(drop)),
            None => {}
        }
    }

    /// The system may end the loop too.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shell = None;
    }
}
