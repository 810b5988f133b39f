//! The off-screen buffers of one size.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::camera::Size;
use crate::gl::{Gpu, Target, Texture, TextureFormat};
use crate::{Error, Result, memory};

/// A software driver's textures are in main memory: three layers at most, and the two that the CPU rasterises.
const SOFTWARE_PIXEL_BYTES: u64 = 20;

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
    /// Another, for the first half of a blur.
    Blurred,
}

/// Layers are made on first use, and all share one depth buffer.
pub(super) struct Canvas {
    gpu: Gpu,
    pub size: Size,
    depth: OnceCell<Rc<Texture>>,
    layers: [OnceCell<Target>; 5],
    with_depth: [OnceCell<Target>; 5],
}

impl Canvas {
    pub fn new(gpu: &Gpu, size @ [width, height]: Size) -> Result<Self> {
        let largest = gpu.driver().largest_side;
        if size.iter().any(|side| !(1..=largest).contains(side)) {
            return Err(Error::Setting(format!("this driver draws sides of 1 to {largest} pixels in one piece")));
        }
        if gpu.driver().software {
            let bytes = SOFTWARE_PIXEL_BYTES * u64::from(width) * u64::from(height);
            memory::require(bytes, &format!("a picture of {width} × {height} pixels"))?;
        }
        let (layers, with_depth) = Default::default();
        Ok(Self { gpu: gpu.clone(), size, depth: OnceCell::new(), layers, with_depth })
    }

    pub fn depth(&self) -> Result<&Rc<Texture>> {
        let format = if self.gpu.driver().software { TextureFormat::WholeDepth } else { TextureFormat::Depth };
        made_once(&self.depth, || Texture::new(&self.gpu, self.size, format))
    }

    /// A layer with no depth buffer attached, so that a pass into it may sample that.
    pub fn layer(&self, layer: Layer) -> Result<&Target> {
        let format = match layer {
            Layer::Picture | Layer::Ink | Layer::Work => TextureFormat::Rgba8,
            Layer::Intensity | Layer::Blurred => TextureFormat::Float,
        };
        made_once(&self.layers[layer as usize], || Target::new(Texture::new(&self.gpu, self.size, format)?, None))
    }

    /// The same layer, with the depth buffer.
    pub fn with_depth(&self, layer: Layer) -> Result<&Target> {
        made_once(&self.with_depth[layer as usize], || {
            Target::new(Rc::clone(self.layer(layer)?.texture()), Some(Rc::clone(self.depth()?)))
        })
    }
}

/// The value in a cell, which is filled first if it is empty.
pub(super) fn made_once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
