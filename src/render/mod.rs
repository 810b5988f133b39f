//! Draws a [`Shot`] with OpenGL, by any method, into an off-screen buffer or a [`Picture`].

mod canvas;
mod cells;
mod frame;
mod geometry;
mod ground;
mod hybrid;
mod image;
mod ink;
mod merge;
mod mesh;
mod object;
mod refined;
mod shaders;
mod software;
mod strokes;
#[cfg(test)]
mod tests;
mod tile;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use crate::camera::Size;
use crate::gl::{Gpu, Target, Timer};
use crate::picture::{Picture, Pixel};
use crate::settings::Method;
use crate::shot::Shot;
use crate::{Error, Result};
use canvas::{Canvas, Layer};
use frame::{Frame, Resources};
use object::Extraction;
use shaders::Shader;
pub use shaders::shader_sources;
use tile::Tile;

/// The side of a tile, if the driver allows it. It bounds the GPU memory that a picture takes.
const TILE_SIDE: u32 = 4096;

/// A software driver takes longer to make larger buffers than to draw in them.
const SOFTWARE_TILE_SIDE: u32 = 2048;

/// Draws shots. It keeps the last surface on the GPU, so further views of it are cheap.
///
/// It leaves OpenGL's bindings, viewport, and blending, depth, culling and pixel storage state changed.
pub struct Renderer {
    resources: Rc<Resources>,
    canvas: Option<Canvas>,
    extraction: Extraction,
    tile_side: u32,
}

impl Renderer {
    /// A renderer on a context that it shares.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        gpu.begin()?;
        Ok(Self::with(Rc::new(Resources::new(gpu)?)))
    }

    /// A renderer on a context of its own, which needs no display.
    pub fn headless() -> Result<Self> {
        Self::new(&Gpu::headless()?)
    }

    /// Another renderer with its own picture, which shares this one's shaders and surface.
    pub fn sibling(&self) -> Self {
        Self::with(Rc::clone(&self.resources))
    }

    fn with(resources: Rc<Resources>) -> Self {
        let driver = resources.gpu.driver();
        let tile_side = driver.largest_side.min(if driver.software { SOFTWARE_TILE_SIDE } else { TILE_SIDE });
        Self { resources, canvas: None, extraction: Extraction::default(), tile_side }
    }

    /// Its context.
    pub fn gpu(&self) -> &Gpu {
        &self.resources.gpu
    }

    /// Draws pictures with a side longer than this in tiles.
    pub fn set_tile_side(&mut self, side: u32) {
        self.tile_side = side.clamp(16, self.gpu().driver().largest_side);
    }

    /// Draws a shot into the renderer's own buffer, without waiting for the GPU.
    pub fn draw(&mut self, shot: &Shot) -> Result<()> {
        self.draw_whole(shot, false).map(drop)
    }

    /// The same, and returns the GPU's time for each pass.
    pub fn time_passes(&mut self, shot: &Shot) -> Result<Vec<(String, Duration)>> {
        Ok(self
            .draw_whole(shot, true)?
            .iter()
            .map(|(shader, timer)| (format!("{shader:?}"), timer.elapsed()))
            .collect())
    }

    /// The texture that was last drawn: RGBA, premultiplied, with its bottom row first.
    pub fn texture(&self) -> Result<glow::Texture> {
        Ok(self.drawn()?.texture().name())
    }

    /// Copies what was last drawn into a framebuffer, or the window's, with its bottom left corner at `corner`.
    /// For a multisampled one, draw [`Self::texture`] instead.
    pub fn copy_to(&self, framebuffer: Option<glow::Framebuffer>, corner: [i32; 2]) -> Result<()> {
        self.drawn()?.copy_to(framebuffer, corner);
        self.gpu().check("copying the picture")
    }

    /// Draws a shot of any size, in tiles if need be, and reads it back.
    pub fn picture(&mut self, shot: &Shot) -> Result<Picture> {
        let mut picture = if shot.size.iter().all(|&side| side <= self.tile_side) {
            self.draw(shot)?;
            Picture::from_bottom_up(shot.size, self.drawn()?.read()?)
        } else {
            self.tiled(shot)?
        };
        if shot.look.background.is_none() {
            picture.pixels_mut().iter_mut().for_each(unpremultiply);
        }
        Ok(picture)
    }

    fn tiled(&mut self, shot: &Shot) -> Result<Picture> {
        let [width, height] = shot.size;
        let mut picture = Picture::filled(shot.size, [0; 4]);
        // Tiles overlap by as much as a pixel depends on its neighbours.
        let overlap = margin(shot).ceil() as u32;
        let inner = self.tile_side.saturating_sub(2 * overlap).max(self.tile_side / 2);
        let step = shot.size.map(|side| side.div_ceil(side.div_ceil(inner)));
        let tile_size = step.map(|side| side + 2 * overlap);
        self.extraction.forget_view();
        for bottom in (0..height).step_by(step[1] as usize) {
            for left in (0..width).step_by(step[0] as usize) {
                self.draw_tile(
                    shot,
                    [left, bottom].map(|start| i64::from(start) - i64::from(overlap)),
                    tile_size,
                    false,
                )?;
                let pixels = self.drawn()?.read()?;
                let rows = pixels.chunks(tile_size[0] as usize).skip(overlap as usize).take(step[1] as usize);
                for (y, row) in (bottom..height).zip(rows) {
                    let columns = step[0].min(width - left) as usize;
                    picture.row_mut(height - 1 - y)[left as usize..][..columns]
                        .copy_from_slice(&row[overlap as usize..][..columns]);
                }
            }
        }
        Ok(picture)
    }

    fn drawn(&self) -> Result<&Target> {
        self.gpu().begin()?;
        self.canvas.as_ref().ok_or_else(|| Error::Graphics("nothing has been drawn yet".into()))?.layer(Layer::Picture)
    }

    fn draw_whole(&mut self, shot: &Shot, timed: bool) -> Result<Vec<(Shader, Timer)>> {
        self.extraction.forget_view();
        self.draw_tile(shot, [0, 0], shot.size, timed)
    }

    fn draw_tile(&mut self, shot: &Shot, origin: [i64; 2], size: Size, timed: bool) -> Result<Vec<(Shader, Timer)>> {
        let gpu = &self.resources.gpu;
        gpu.begin()?;
        let largest = gpu.driver().largest_side;
        if size.iter().any(|side| !(1..=largest).contains(side)) {
            return Err(Error::Setting(format!("this driver draws sides of 1 to {largest} pixels in one piece")));
        }
        let canvas = match self.canvas.take().filter(|canvas| canvas.size == size) {
            Some(canvas) => self.canvas.insert(canvas),
            None => self.canvas.insert(Canvas::new(gpu, size)?),
        };
        let tile = Tile::new(&shot.camera, shot.size, origin, size);
        let mut frame = Frame::new(&self.resources, canvas, shot, tile);
        frame.timers = timed.then(RefCell::default);
        match shot.look.method {
            Method::Object => object::draw(&frame, &mut self.extraction),
            // Its shaders find lines on the screen, which is not that of another camera.
            Method::Refined if shot.lines_camera.is_some() => object::draw(&frame, &mut self.extraction),
            Method::Refined => refined::draw(&frame),
            Method::Hybrid => hybrid::draw(&frame),
            Method::Image => image::draw(&frame),
        }?;
        gpu.check("drawing")?;
        Ok(frame.timers.unwrap_or_default().into_inner())
    }
}

/// How many pixels away a pixel's result can come from.
fn margin(shot: &Shot) -> f32 {
    match shot.look.method {
        Method::Object => 0.0,
        Method::Hybrid => 1.0,
        Method::Refined => strokes::reach(shot),
        Method::Image => image::margin(shot),
    }
}

fn unpremultiply(pixel: &mut Pixel) {
    let alpha = u32::from(pixel[3]);
    if (1..255).contains(&alpha) {
        pixel[..3]
            .iter_mut()
            .for_each(|channel| *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
}
