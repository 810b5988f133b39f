//! A context with no default framebuffer, from EGL or GLX.

use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::prelude::*;

use crate::gl::context::{Cause, Context, choose_config, core_profile};

pub struct Surfaceless<C> {
    context: C,
    /// The backend's `make_current_surfaceless`, which is in none of glutin's traits.
    bind: fn(&C) -> glutin::error::Result<()>,
}

impl<C> Surfaceless<C> {
    pub fn new<D>(display: &D, bind: fn(&C) -> glutin::error::Result<()>) -> Result<Self, Cause>
    where
        D: GlDisplay<NotCurrentContext: NotCurrentGlContext<PossiblyCurrentContext = C>>,
    {
        let config =
            choose_config(display, ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()))?;
        // SAFETY: no window handle is passed.
        let context = unsafe { display.create_context(&config, &core_profile().build(None))? };
        Ok(Self { context: context.treat_as_possibly_current(), bind })
    }
}

impl<C: PossiblyCurrentGlContext> Context for Surfaceless<C> {
    fn is_current(&self) -> bool {
        self.context.is_current()
    }

    fn make_current(&self) -> Result<(), Cause> {
        Ok((self.bind)(&self.context)?)
    }

    fn release(&self) -> Result<(), Cause> {
        Ok(self.context.make_not_current_in_place()?)
    }
}
