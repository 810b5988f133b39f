//! The handle on a context that every object shares.

use std::rc::Rc;

use glow::HasContext;
use glutin::display::GlDisplay;
use serde::Serialize;

use super::context::{self, Cause, Context};
use crate::{Error, GlError, Result};

/// An OpenGL context, bound to the thread that made it. Clones share it.
#[derive(Clone)]
pub struct Gpu(Rc<Shared>);

struct Shared {
    gl: Rc<glow::Context>,
    about: Driver,
    /// `None` if the context is the caller's.
    context: Option<Rc<dyn Context>>,
}

impl Drop for Shared {
    /// A context that is destroyed while it is current lives on, and blocks those of another API.
    fn drop(&mut self) {
        if let Some(context) = self.context.as_ref().filter(|context| context.is_current()) {
            let _ = context.release();
        }
    }
}

/// What a driver says of itself.
#[derive(Clone, Debug, Serialize)]
pub struct Driver {
    /// Its name.
    pub renderer: String,
    /// Its OpenGL version.
    pub version: String,
    /// The side of the largest picture that it draws in one piece.
    pub largest_side: u32,
    /// Whether it runs on the CPU.
    pub software: bool,
}

impl Gpu {
    /// Draws with a caller's own context, which must stay current whenever this crate draws or drops its objects.
    /// Clip control, which is newer than OpenGL 3.3, must be at its default.
    pub fn from_glow(gl: Rc<glow::Context>) -> Result<Self> {
        Self::new(gl, None).map_err(context::unavailable)
    }

    /// Takes over a new context of this display, and makes it current.
    pub(super) fn own(context: Rc<dyn Context>, display: &impl GlDisplay) -> std::result::Result<Self, Cause> {
        context::activate(&context)?;
        if !context.is_current() {
            return Err("the driver did not make the context current".into());
        }
        // SAFETY: the addresses come from the display whose context is current.
        let gl = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
        Self::new(Rc::new(gl), Some(context))
    }

    fn new(gl: Rc<glow::Context>, context: Option<Rc<dyn Context>>) -> std::result::Result<Self, Cause> {
        // SAFETY: the context is current, and these queries are valid in every version.
        let (renderer, version, largest_side) = unsafe {
            let mut viewport = [0; 2];
            gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport);
            let largest = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE).min(viewport[0]).min(viewport[1]);
            (gl.get_parameter_string(glow::RENDERER), gl.get_parameter_string(glow::VERSION), largest as u32)
        };
        let software = ["llvmpipe", "softpipe", "SwiftShader", "Software"].iter().any(|name| renderer.contains(name));
        let shared = Shared { gl, about: Driver { renderer, version, largest_side, software }, context };
        let version = shared.gl.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            return Err(format!("{} offers {}", shared.about.renderer, shared.about.version).into());
        }
        Ok(Self(Rc::new(shared)))
    }

    /// The same context, to be treated as a software driver or as a GPU.
    #[cfg(test)]
    pub(crate) fn posing(mut self, software: bool) -> Self {
        Rc::get_mut(&mut self.0).expect("it is not shared yet").about.software = software;
        self
    }

    /// What the driver says of itself.
    pub fn driver(&self) -> &Driver {
        &self.0.about
    }

    /// The bindings, for drawing beside this crate.
    pub fn glow(&self) -> &Rc<glow::Context> {
        &self.0.gl
    }

    /// Waits until all that was drawn is done.
    #[doc(hidden)]
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.gl().finish() }
    }

    /// Lets the driver start on what was drawn so far.
    pub(crate) fn flush(&self) {
        // SAFETY: the context is current.
        unsafe { self.gl().flush() }
    }

    /// Makes this context the current one, in case the thread has made another since.
    pub(super) fn activate(&self) -> Result<()> {
        self.0.context.as_ref().map_or(Ok(()), context::activate).map_err(|cause| self.failure(cause))
    }

    /// Starts a job. A caller's context may hold errors and state that are not this crate's.
    pub(crate) fn begin(&self) -> Result<()> {
        self.activate()?;
        if self.0.context.is_none() {
            self.take_error();
            let gl = self.gl();
            let unused = [glow::COLOR_LOGIC_OP, glow::DEPTH_CLAMP, glow::FRAMEBUFFER_SRGB, glow::POLYGON_SMOOTH];
            let clip_planes = glow::CLIP_DISTANCE0..=glow::CLIP_DISTANCE7;
            // SAFETY: plain state.
            unsafe {
                for capability in clip_planes.chain(unused).chain([glow::PRIMITIVE_RESTART, glow::RASTERIZER_DISCARD]) {
                    gl.disable(capability);
                }
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
                gl.depth_range_f64(0.0, 1.0);
            }
        }
        Ok(())
    }

    /// Clears the error flags and returns the first. The loop is bounded, since a lost context never stops flagging.
    fn take_error(&self) -> u32 {
        // SAFETY: the context is current.
        let flags = std::iter::repeat_with(|| unsafe { self.gl().get_error() }).take(8);
        flags.take_while(|&code| code != glow::NO_ERROR).reduce(|first, _| first).unwrap_or(glow::NO_ERROR)
    }

    /// Fails if any call since the last check did.
    pub(crate) fn check(&self, doing: &'static str) -> Result<()> {
        match self.take_error() {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(Error::OpenGl(GlError::OutOfMemory(doing))),
            code => Err(self.failure(format!("error {code:#06x} while {doing}"))),
        }
    }

    pub(super) fn failure(&self, cause: impl Into<Cause>) -> Error {
        Error::OpenGl(GlError::Driver { renderer: self.driver().renderer.clone(), source: cause.into() })
    }

    pub(super) fn gl(&self) -> &glow::Context {
        &self.0.gl
    }

    /// Frees an object in its own context, or leaks it if that is gone.
    pub(super) fn free(&self, delete: impl FnOnce(&glow::Context)) {
        if self.activate().is_ok() {
            delete(self.gl());
        }
    }
}
