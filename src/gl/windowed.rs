//! A context that draws into a window, shown or hidden.

use std::num::NonZeroU32;

use glutin::config::Config;
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use raw_window_handle::HasWindowHandle;

use super::context::{Cause, Context, core_profile};

/// The fields are in the order in which they must be dropped.
pub(super) struct Windowed<W> {
    pub context: PossiblyCurrentContext,
    pub surface: Surface<WindowSurface>,
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "it is only kept alive"))]
    pub window: W,
}

impl<W: HasWindowHandle> Windowed<W> {
    pub fn new(config: &Config, window: W, size: [u32; 2]) -> Result<Self, Cause> {
        let (display, handle) = (config.display(), window.window_handle()?.as_raw());
        let [width, height] = size.map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN));
        let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, width, height);
        // SAFETY: the window is kept for as long as its surface and context.
        let (surface, context) = unsafe {
            let surface = display.create_window_surface(config, &attributes)?;
            (surface, display.create_context(config, &core_profile().build(Some(handle)))?)
        };
        Ok(Self { context: context.treat_as_possibly_current(), surface, window })
    }
}

impl<W> Context for Windowed<W> {
    fn is_current(&self) -> bool {
        self.context.is_current()
    }

    fn make_current(&self) -> Result<(), Cause> {
        Ok(self.context.make_current(&self.surface)?)
    }

    fn release(&self) -> Result<(), Cause> {
        Ok(self.context.make_not_current_in_place()?)
    }
}
