//! The off-screen buffers of one size.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::Result;
use crate::camera::Size;
use crate::gl::{Format, Gpu, Target, Texture};

#[derive(Clone, Copy)]
pub(super) enum Layer {
    /// The finished picture, premultiplied.
    Picture,
    /// The coverage of up to four colours of line.
    Ink,
    /// What an image-space method rasterises or finds.
    Work,
    /// One float a pixel.
    Intensity,
}

/// Layers are made on first use, and all share one depth buffer.
pub(super) struct Canvas {
    gpu: Gpu,
    pub size: Size,
    pub depth: Rc<Texture>,
    layers: [OnceCell<Target>; 4],
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: Size) -> Result<Self> {
        let format = if gpu.driver().software { Format::WholeDepth } else { Format::Depth };
        Ok(Self { gpu: gpu.clone(), size, depth: Texture::new(gpu, size, format)?, layers: Default::default() })
    }

    pub fn layer(&self, layer: Layer) -> Result<&Target> {
        let cell = &self.layers[layer as usize];
        if let Some(target) = cell.get() {
            return Ok(target);
        }
        let format = match layer {
            Layer::Picture | Layer::Ink | Layer::Work => Format::Rgba8,
            Layer::Intensity => Format::Float,
        };
        let target = Target::new(Texture::new(&self.gpu, self.size, format)?, Some(Rc::clone(&self.depth)))?;
        Ok(cell.get_or_init(|| target))
    }
}
