//! The viewer's window, with an OpenGL 3.3 core context.

use std::num::NonZeroU32;
use std::rc::Rc;

use glow::HasContext;
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use glutin::surface::SwapInterval;
use glutin_winit::GlWindow as _;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use super::context::{Cause, choose_config, unavailable};
use super::gpu::Gpu;
use super::target::{Part, Texture, TextureFormat};
use super::windowed::Windowed;
use crate::Result;
use crate::picture::Picture;
use crate::settings::Rgb;

/// A window, and the [`Gpu`] that draws into it. The window lives as long as either does.
pub struct GlWindow {
    gpu: Gpu,
    parts: Rc<Windowed<Window>>,
    uploaded: Option<Rc<Texture>>,
}

/// WGL finds its configurations through a window.
#[cfg(windows)]
fn create_window(
    events: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> std::result::Result<(Window, Config), Cause> {
    let window = events.create_window(attributes)?;
    let handle = raw_window_handle::HasWindowHandle::window_handle(&window)?.as_raw();
    let api = DisplayApiPreference::WglThenEgl(Some(handle));
    // SAFETY: both handles are alive.
    let display = unsafe { Display::new(events.display_handle()?.as_raw(), api)? };
    Ok((window, choose_config(&display, ConfigTemplateBuilder::new().compatible_with_native_window(handle))?))
}

/// The configuration comes first, since an X11 window must have its visual.
/// `glutin_winit::DisplayBuilder` does the same, but cannot fail when there is no configuration to pick.
#[cfg(not(windows))]
fn create_window(
    events: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> std::result::Result<(Window, Config), Cause> {
    #[cfg(target_os = "macos")]
    let api = DisplayApiPreference::Cgl;
    #[cfg(not(target_os = "macos"))]
    let api = DisplayApiPreference::GlxThenEgl(Box::new(winit::platform::x11::register_xlib_error_hook));
    // SAFETY: the handle is alive, and winit passes Xlib's errors to the hook.
    let display = unsafe { Display::new(events.display_handle()?.as_raw(), api)? };
    let config = choose_config(&display, ConfigTemplateBuilder::new())?;
    Ok((glutin_winit::finalize_window(events, attributes, &config)?, config))
}

impl GlWindow {
    /// Opens the window and makes its context current. winit allows that from `resumed` on.
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self> {
        let open = || -> std::result::Result<_, Cause> {
            let (window, config) = create_window(events, attributes)?;
            let size = window.inner_size().into();
            let parts = Rc::new(Windowed::new(&config, window, size)?);
            let gpu = Gpu::own(parts.clone(), &config.display())?;
            // On Wayland a swap with vsync blocks while the window is hidden. There `present` paces the frames.
            let interval = match events.display_handle()?.as_raw() {
                RawDisplayHandle::Wayland(_) => SwapInterval::DontWait,
                _ => SwapInterval::Wait(NonZeroU32::MIN),
            };
            // A driver that refuses the interval still shows the frames.
            let _ = parts.surface.set_swap_interval(&parts.context, interval);
            Ok(Self { gpu, parts, uploaded: None })
        };
        open().map_err(unavailable)
    }

    /// Its context.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The window itself.
    pub fn window(&self) -> &Window {
        &self.parts.window
    }

    /// Follows a change in the window's size.
    pub fn resize(&self) {
        self.parts.window.resize_surface(&self.parts.surface, &self.parts.context);
    }

    /// Starts a frame: makes the window the target of what is drawn next, and fills it with a colour.
    pub fn clear(&self, [red, green, blue]: Rgb) -> Result<()> {
        self.gpu.activate()?;
        let gl = self.gpu.gl();
        // SAFETY: plain state.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            gl.disable(glow::SCISSOR_TEST);
            gl.color_mask(true, true, true, true);
            gl.clear_color(red, green, blue, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
        }
        Ok(())
    }

    /// Copies a rectangle of a texture to one of the window, with no filtering. Each is left, bottom, right and top.
    pub fn copy(&self, texture: glow::Texture, from: [i32; 4], to: [i32; 4]) -> Result<()> {
        let gl = self.gpu.gl();
        // SAFETY: a bad name is an OpenGL error, not undefined behaviour.
        unsafe {
            let source = gl.create_framebuffer().map_err(|cause| self.gpu.failure(cause))?;
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source));
            gl.framebuffer_texture_2d(
                glow::READ_FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            let ([a, b, c, d], [e, f, g, h]) = (from, to);
            gl.blit_framebuffer(a, b, c, d, e, f, g, h, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.delete_framebuffer(source);
        }
        self.gpu.check("showing the picture")
    }

    /// Makes a texture of a picture, bottom row first. It lasts until the next call.
    pub fn upload(&mut self, picture: &Picture) -> Result<glow::Texture> {
        let width = picture.size()[0] as usize;
        let rows: Vec<_> = picture.pixels().rchunks(width.max(1)).flatten().copied().collect();
        let texture = self.uploaded.insert(Texture::new(&self.gpu, picture.size(), TextureFormat::Rgba8)?);
        texture.write(Part::whole(picture.size()), rows.as_flattened());
        Ok(texture.name())
    }

    /// Shows what was drawn. On Wayland, the next redraw then waits until the compositor wants a frame.
    pub fn present(&self) -> Result<()> {
        self.parts.window.pre_present_notify();
        self.parts.surface.swap_buffers(&self.parts.context).map_err(|error| self.gpu.failure(error))
    }
}
