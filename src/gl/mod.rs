//! A thin, safe layer over OpenGL 3.3 core, with no extension. This module holds all of the crate's `unsafe`.
//!
//! Objects free themselves, and each draw states all that it depends on. Every object shares a [`Gpu`], which keeps
//! its context alive and on one thread.
#![allow(unsafe_code)]

mod buffer;
mod context;
mod draw;
mod gpu;
mod headless;
mod program;
mod target;
mod timer;
#[cfg(feature = "window")]
mod window;
#[cfg(any(feature = "window", windows))]
mod windowed;

pub(crate) use buffer::{Buffer, VertexArray};
pub(crate) use draw::{Bindings, Blend, Cull, Depth, Draw, Primitive, Range};
pub use gpu::{Driver, Gpu};
pub use headless::device_names;
pub(crate) use program::{Program, Uniform};
pub(crate) use target::{Part, Target, Texture, TextureFormat};
pub(crate) use timer::Timer;
#[cfg(feature = "window")]
pub use window::GlWindow;
