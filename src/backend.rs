//! What turns a shot into pixels.

use crate::{Picture, Result, Shot};

/// The CPU, or a `Renderer`, which draws the GPU's methods too.
pub trait Backend {
    /// Draws a shot of any size.
    fn picture(&mut self, shot: &Shot) -> Result<Picture>;
}

/// Draws with [`Shot::picture`]: by the object method, with no OpenGL.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cpu;

impl Backend for Cpu {
    fn picture(&mut self, shot: &Shot) -> Result<Picture> {
        shot.picture()
    }
}
