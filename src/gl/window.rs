//! A window with an OpenGL 3.3 core context.

use std::rc::Rc;

use glutin::config::ConfigTemplateBuilder;
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow as _};
use winit::event_loop::EventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::Gpu;
use super::context::{core_profile, load, missing};
use crate::Result;

/// A window, and the [`Gpu`] that draws into it. The window lives as long as either does.
pub struct GlWindow {
    gpu: Gpu,
    parts: Rc<Parts>,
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
        Ok(Self { gpu, parts })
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

    /// Shows what was drawn.
    pub fn present(&self) -> Result<()> {
        self.parts.surface.swap_buffers(&self.parts.context).map_err(|error| self.gpu.failure(error))
    }
}
