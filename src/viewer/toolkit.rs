//! imgui, joined to the window. It works in device pixels, with its font and spacing scaled to the screen.

use drypoint::program::GlWindow;
use drypoint::{Error, Result};
use imgui::{ClipboardBackend, Context, Ui};
use imgui_glow_renderer::{Renderer, SimpleTextureMap};
use imgui_winit_support::{HiDpiMode, WinitPlatform};
use winit::event::{Event, WindowEvent};

use super::ui::theme;

pub struct Toolkit {
    context: Context,
    platform: WinitPlatform,
    /// With the scale that its font was made for.
    renderer: Option<(Renderer, f64)>,
}

struct Clipboard(arboard::Clipboard);

impl ClipboardBackend for Clipboard {
    fn get(&mut self) -> Option<String> {
        self.0.get_text().ok()
    }

    fn set(&mut self, text: &str) {
        // imgui cannot be told of a failure.
        let _ = self.0.set_text(text);
    }
}

fn failure(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::failed("the panel cannot be drawn", cause)
}

impl Toolkit {
    pub fn new(window: &GlWindow) -> Self {
        let mut context = Context::create();
        context.set_ini_filename(None);
        if let Ok(clipboard) = arboard::Clipboard::new() {
            context.set_clipboard_backend(Clipboard(clipboard));
        }
        let mut platform = WinitPlatform::new(&mut context);
        let io = context.io_mut();
        // A blinking cursor would need frames while idle, and `Input` already spreads events over frames.
        (io.config_input_text_cursor_blink, io.config_input_trickle_event_queue) = (false, false);
        platform.attach_window(io, window.window(), HiDpiMode::Locked(1.0));
        Self { context, platform, renderer: None }
    }

    /// Whether a text field has the keyboard.
    pub fn is_typing(&self) -> bool {
        self.context.io().want_text_input
    }

    /// Starts a frame, `seconds` after the last, in which `build` lays out the widgets.
    pub fn lay_out<T>(
        &mut self,
        gl_window: &mut GlWindow,
        events: Vec<WindowEvent>,
        seconds: f32,
        build: impl FnOnce(&Ui, &mut GlWindow) -> T,
    ) -> Result<T> {
        let (gl, window) = (gl_window.gpu().glow(), gl_window.window());
        let scale = window.scale_factor();
        if self.renderer.as_ref().is_none_or(|(_, made_for)| *made_for != scale) {
            self.renderer.take().into_iter().for_each(|(mut old, _)| old.destroy(gl));
            theme::apply(&mut self.context, scale as f32);
            let renderer = Renderer::new(gl, &mut self.context, &mut SimpleTextureMap::default(), true);
            self.renderer = Some((renderer.map_err(failure)?, scale));
        }
        let io = self.context.io_mut();
        for event in events {
            self.platform.handle_event(io, window, &Event::<()>::WindowEvent { window_id: window.id(), event });
        }
        (io.display_size, io.delta_time) = (window.inner_size().into(), seconds.max(1e-4));
        let ui = self.context.new_frame();
        let built = build(ui, gl_window);
        self.platform.prepare_render(ui, gl_window.window());
        Ok(built)
    }

    /// Draws the frame's widgets over what the window holds.
    pub fn draw(&mut self, window: &GlWindow) -> Result<()> {
        let data = self.context.render();
        match &mut self.renderer {
            Some((renderer, _)) if data.total_vtx_count > 0 => {
                renderer.render(window.gpu().glow(), &SimpleTextureMap::default(), data).map_err(failure)
            }
            _ => Ok(()),
        }
    }
}
