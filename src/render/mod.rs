//! Draws a [`Shot`] with OpenGL, by any method, into an off-screen buffer or a [`Picture`].
//!
//! The papers' GPU methods are the shaders in `glsl/`. The object method needs none: its picture is [`Shot::picture`].

mod abstracted;
mod canvas;
mod context;
mod dirty_tiles;
mod geometry;
mod hybrid;
mod image;
mod ink;
mod mesh_pass;
mod object;
mod refined;
mod screen;
mod shaders;
mod software;
mod strokes;
mod surface_pass;
#[cfg(test)]
mod tests;
mod tile;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use crate::camera::Size;
use crate::gl::{Gpu, Part, Target, Timer};
use crate::lines::Lines;
use crate::picture::{Picture, premultiply, unpremultiply};
use crate::settings::Method;
use crate::shot::Shot;
use crate::{Error, Result};
use canvas::{Canvas, Layer};
use context::{DrawContext, Resources};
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
    /// The object-space lines of the picture that is being drawn, which all its tiles share.
    lines: Option<Vec<Lines>>,
    tile_side: u32,
    driver_only: bool,
}

impl crate::Backend for Renderer {
    fn picture(&mut self, shot: &Shot) -> Result<Picture> {
        self.picture(shot)
    }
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
    #[doc(hidden)]
    pub fn sibling(&self) -> Self {
        Self { driver_only: self.driver_only, ..Self::with(Rc::clone(&self.resources)) }
    }

    fn with(resources: Rc<Resources>) -> Self {
        let driver = resources.gpu.driver();
        let tile_side = driver.largest_side.min(if driver.software { SOFTWARE_TILE_SIDE } else { TILE_SIDE });
        Self { resources, canvas: None, driver_only: false, lines: None, tile_side }
    }

    /// Its context.
    pub fn gpu(&self) -> &Gpu {
        &self.resources.gpu
    }

    /// Draws pictures with a side longer than this in tiles.
    #[doc(hidden)]
    pub fn set_tile_side(&mut self, side: u32) {
        self.tile_side = side.clamp(16, self.gpu().driver().largest_side);
    }

    /// Leaves all drawing to the driver, as the papers did. A software driver then gets no help, and the object
    /// method's segments are stroked and hidden by shaders, where they would otherwise be [`Shot::picture`]'s.
    pub fn set_driver_only(&mut self, driver_only: bool) {
        self.driver_only = driver_only;
    }

    /// Draws a shot into the renderer's own buffer, without waiting for the GPU.
    pub fn draw(&mut self, shot: &Shot) -> Result<()> {
        self.draw_whole(shot, false).map(drop)
    }

    /// The same, and returns the GPU's time for each pass.
    pub(crate) fn time_passes(&mut self, shot: &Shot) -> Result<Vec<(String, Duration)>> {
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
        let fits = shot.size.iter().all(|&side| side <= self.tile_side);
        if let Some(picture) = self.by_cpu(shot)? {
            return if fits { self.upload(&picture).map(|()| picture) } else { Ok(picture) };
        }
        let mut picture = if fits {
            Picture::require_memory(shot.size, 1)?;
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

    /// The picture, if it is not one for the driver to draw.
    fn by_cpu(&self, shot: &Shot) -> Result<Option<Picture>> {
        if self.driver_only || method(shot) != Method::Object {
            return Ok(None);
        }
        let mut shot = shot.clone();
        shot.look.method = Method::Object;
        shot.picture().map(Some)
    }

    /// Makes a picture the one that was last drawn.
    #[doc(hidden)]
    pub fn upload(&mut self, picture: &Picture) -> Result<()> {
        let size = picture.size();
        let mut texels = picture.pixels().rchunks(size[0] as usize).collect::<Vec<_>>().concat();
        if texels.iter().fold(255, |least, texel| least & u32::from_le_bytes(*texel) >> 24) < 255 {
            texels.iter_mut().for_each(premultiply);
        }
        let canvas = sized(&mut self.canvas, &self.resources.gpu, size)?;
        canvas.layer(Layer::Picture)?.texture().write(Part::whole(size), &texels);
        self.gpu().check("storing the picture")
    }

    fn tiled(&mut self, shot: &Shot) -> Result<Picture> {
        let [width, height] = shot.size;
        let mut picture = Picture::transparent(shot.size)?;
        // Tiles overlap by as much as a pixel depends on its neighbours.
        let overlap = margin(shot).ceil() as u32;
        let inner = self.tile_side.saturating_sub(2 * overlap).max(self.tile_side / 2);
        let step = shot.size.map(|side| side.div_ceil(side.div_ceil(inner)));
        let tile_size = step.map(|side| side + 2 * overlap);
        self.lines = None;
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
        self.canvas.as_ref().ok_or(Error::OpenGl(crate::GlError::NothingDrawn))?.layer(Layer::Picture)
    }

    fn draw_whole(&mut self, shot: &Shot, timed: bool) -> Result<Vec<(Shader, Timer)>> {
        sized(&mut self.canvas, &self.resources.gpu, shot.size)?;
        if let Some(picture) = self.by_cpu(shot)? {
            return self.upload(&picture).map(|()| Vec::new());
        }
        self.lines = None;
        self.draw_tile(shot, [0, 0], shot.size, timed)
    }

    fn draw_tile(&mut self, shot: &Shot, origin: [i64; 2], size: Size, timed: bool) -> Result<Vec<(Shader, Timer)>> {
        let gpu = &self.resources.gpu;
        let canvas = sized(&mut self.canvas, gpu, size)?;
        let tile = Tile::new(&shot.camera, shot.size, origin, size);
        let mut context =
            DrawContext::new(&self.resources, canvas, shot, tile, gpu.driver().software && !self.driver_only);
        context.timers = timed.then(RefCell::default);
        match method(shot) {
            Method::Object => object::draw(&context, self.lines.get_or_insert_with(|| shot.visible_lines())),
            Method::Refined => refined::draw(&context),
            Method::Screen => screen::draw(&context),
            Method::Hybrid => hybrid::draw(&context),
            Method::Image => image::draw(&context),
            Method::Abstracted => abstracted::draw(&context),
        }?;
        gpu.check("drawing")?;
        Ok(context.timers.unwrap_or_default().into_inner())
    }
}

/// The method that draws a shot. The refined one finds lines on the screen, which is not that of another camera.
fn method(shot: &Shot) -> Method {
    match shot.look.method {
        Method::Refined if shot.lines_camera.is_some() => Method::Object,
        method => method,
    }
}

/// Starts a job, with a canvas of this size in `slot`.
fn sized<'a>(slot: &'a mut Option<Canvas>, gpu: &Gpu, size: Size) -> Result<&'a Canvas> {
    gpu.begin()?;
    let canvas = slot.take().filter(|canvas| canvas.size == size).map_or_else(|| Canvas::new(gpu, size), Ok)?;
    Ok(slot.insert(canvas))
}

/// How many pixels away a pixel's result can come from.
fn margin(shot: &Shot) -> f32 {
    match shot.look.method {
        Method::Object | Method::Refined => strokes::margin(shot),
        Method::Screen => screen::margin(shot),
        Method::Hybrid => hybrid::tap_spacing(shot),
        Method::Image => image::margin(shot),
        Method::Abstracted => abstracted::margin(shot),
    }
}
