//! A window with an OpenGL 3.3 core context.

use std::rc::Rc;

use glow::HasContext;
use glutin::config::ConfigTemplateBuilder;
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow as _};
use winit::event_loop::EventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::context::{core_profile, load, missing};
use super::{Format, Gpu, Texture};
use crate::Result;
use crate::picture::Picture;
use crate::settings::Rgb;

/// A window, and the [`Gpu`] that draws into it. The window lives as long as either does.
pub struct GlWindow {
    gpu: Gpu,
    parts: Rc<Parts>,
    uploaded: Option<Rc<Texture>>,
}

/// In the order in which they must be dropped.
struct Parts {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: Window,
}

impl GlWindow {
    /// Opens the window and makes its context current.
    pub fn open<T>(events: &EventLoop<T>, attributes: WindowAttributes) -> Result<Self> {
        let open = || -> std::result::Result<_, Box<dyn std::error::Error>> {
            let (window, config) = DisplayBuilder::new().with_window_attributes(Some(attributes)).build(
                events,
                ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0),
                |configs| {
                    configs.min_by_key(GlConfig::num_samples).expect("glutin fails before it offers no configuration")
                },
            )?;
            let window = window.ok_or("the window did not open")?;
            let (display, handle) = (config.display(), window.window_handle()?.as_raw());
            // SAFETY: `Parts` keeps the window for as long as its surface and context.
            let (surface, context) = unsafe {
                let surface =
                    display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?)?;
                (surface, display.create_context(&config, &core_profile().build(Some(handle)))?)
            };
            let context = context.make_current(&surface)?;
            // Without vsync the window still works.
            let _ = surface.set_swap_interval(&context, SwapInterval::Wait(std::num::NonZeroU32::MIN));
            Ok((load(&display), Rc::new(Parts { context, surface, window })))
        };
        let (gl, parts) = open().map_err(missing)?;
        let gpu = Gpu::new(gl, Some(Box::new(Rc::clone(&parts))), |owner| match owner.downcast_ref::<Rc<Parts>>() {
            Some(parts) if !parts.context.is_current() => parts.context.make_current(&parts.surface).map_err(missing),
            _ => Ok(()),
        })?;
        Ok(Self { gpu, parts, uploaded: None })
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
    pub fn clear(&self, [red, green, blue]: Rgb) {
        let gl = self.gpu.gl();
        // SAFETY: plain state.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            gl.disable(glow::SCISSOR_TEST);
            gl.color_mask(true, true, true, true);
            gl.clear_color(red, green, blue, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
        }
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
        let (gl, [width, height]) = (self.gpu.gl(), picture.size().map(|side| side as i32));
        let rows: Vec<_> = picture.pixels().rchunks(width.max(1) as usize).flatten().copied().collect();
        let texture = self.uploaded.insert(Texture::new(&self.gpu, picture.size(), Format::Rgba8)?);
        let pixels = glow::PixelUnpackData::Slice(rows.as_flattened());
        // SAFETY: the new texture is still bound, and the slice covers it.
        unsafe {
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels)
        };
        Ok(texture.name())
    }

    /// Shows what was drawn.
    pub fn present(&self) -> Result<()> {
        self.parts.surface.swap_buffers(&self.parts.context).map_err(|error| self.gpu.failure(error))
    }
}
