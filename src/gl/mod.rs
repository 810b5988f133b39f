//! A thin, safe layer over OpenGL 3.3 core, with no extension. This module holds all of the crate's `unsafe`.
//!
//! Objects free themselves, and each draw states all that it depends on. Every object shares a [`Gpu`], which keeps
//! its context alive and on one thread.
#![allow(unsafe_code)]

mod buffer;
mod context;
mod draw;
mod program;
mod target;
mod timer;
#[cfg(feature = "window")]
mod window;

use std::any::Any;
use std::rc::Rc;

use glow::HasContext;
use serde::Serialize;

use crate::{Error, Result};
pub(crate) use buffer::{Buffer, VertexArray};
pub use context::device_names;
pub(crate) use draw::{Bindings, Blend, Cull, Depth, Draw, Primitive, Range};
pub(crate) use program::{Program, Uniform};
pub(crate) use target::{Format, Part, Target, Texture};
pub(crate) use timer::Timer;
#[cfg(feature = "window")]
pub use window::GlWindow;

/// An OpenGL context that is current on this thread. Clones share it.
#[derive(Clone)]
pub struct Gpu(Rc<Shared>);

struct Shared {
    gl: Rc<glow::Context>,
    about: Driver,
    /// Keeps alive the context, and the window if there is one.
    owner: Option<Box<dyn Any>>,
    /// Makes the context current again, where this crate made it.
    activate: fn(&dyn Any) -> Result<()>,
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
        Self::new(gl, None, |_| Ok(()))
    }

    fn new(gl: Rc<glow::Context>, owner: Option<Box<dyn Any>>, activate: fn(&dyn Any) -> Result<()>) -> Result<Self> {
        // SAFETY: the context is current, and these queries are valid in every version.
        let (renderer, version, largest_side) = unsafe {
            let mut viewport = [0; 2];
            gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport);
            let largest = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE).min(viewport[0]).min(viewport[1]);
            (gl.get_parameter_string(glow::RENDERER), gl.get_parameter_string(glow::VERSION), largest as u32)
        };
        if gl.version().is_embedded || (gl.version().major, gl.version().minor) < (3, 3) {
            return Err(context::missing(format!("{renderer} offers {version}")));
        }
        let software = ["llvmpipe", "softpipe", "SwiftShader", "Software"].iter().any(|name| renderer.contains(name));
        Ok(Self(Rc::new(Shared { gl, about: Driver { renderer, version, largest_side, software }, owner, activate })))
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
    fn activate(&self) -> Result<()> {
        self.0.owner.as_deref().map_or(Ok(()), self.0.activate)
    }

    /// Starts a job. A caller's context may hold errors and state that are not this crate's.
    pub(crate) fn begin(&self) -> Result<()> {
        self.activate()?;
        if self.0.owner.is_none() {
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

    /// The first error that is flagged. It clears the others too; a lost context would report one for ever.
    fn take_error(&self) -> u32 {
        // SAFETY: the context is current.
        let flags = std::iter::repeat_with(|| unsafe { self.gl().get_error() }).take(8);
        flags.take_while(|&code| code != glow::NO_ERROR).reduce(|first, _| first).unwrap_or(glow::NO_ERROR)
    }

    /// Fails if any call since the last check did.
    pub(crate) fn check(&self, doing: &str) -> Result<()> {
        match self.take_error() {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(Error::Graphics(format!(
                "the GPU ran out of memory while {doing}; use a smaller mesh or picture, or the software driver"
            ))),
            code => Err(self.failure(format!("error {code:#06x} while {doing}"))),
        }
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::Graphics(format!(
            "OpenGL failed on {}: {cause}; try a newer driver, or another --gpu",
            self.driver().renderer
        ))
    }

    fn gl(&self) -> &glow::Context {
        &self.0.gl
    }

    /// Frees an object in its own context, or leaks it if that is gone.
    fn free(&self, delete: impl FnOnce(&glow::Context)) {
        if self.activate().is_ok() {
            delete(self.gl());
        }
    }
}
