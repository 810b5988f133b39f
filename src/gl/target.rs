//! Textures, and framebuffers made of them.

use std::rc::Rc;

use glow::HasContext;

use super::gpu::Gpu;
use crate::Result;
use crate::camera::Size;

/// Formats that OpenGL 3.3 must be able to render to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureFormat {
    Rgba8,
    Float,
    Depth,
    /// 32-bit fixed-point depth, which a software driver uploads without converting. OpenGL 3.3 does not require it.
    WholeDepth,
}

impl TextureFormat {
    /// The internal format, then the format and type of a transfer.
    fn codes(self) -> (u32, u32, u32) {
        match self {
            Self::Rgba8 => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Self::Float => (glow::R32F, glow::RED, glow::FLOAT),
            Self::Depth => (glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT),
            Self::WholeDepth => (glow::DEPTH_COMPONENT32, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT),
        }
    }
}

/// A rectangle of a texture, from its bottom left corner.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub corner: [u32; 2],
    pub size: Size,
}

impl Part {
    pub fn whole(size: Size) -> Self {
        Self { corner: [0, 0], size }
    }

    fn signed(self) -> [i32; 4] {
        [self.corner[0], self.corner[1], self.size[0], self.size[1]].map(|pixels| pixels as i32)
    }
}

pub(crate) struct Texture {
    gpu: Gpu,
    pub(super) name: glow::Texture,
    size: Size,
    format: TextureFormat,
}

impl Texture {
    pub fn new(gpu: &Gpu, size: Size, format: TextureFormat) -> Result<Rc<Self>> {
        let (gl, (internal, layout, kind)) = (gpu.gl(), format.codes());
        // SAFETY: no pixels are passed.
        let texture = unsafe {
            let name = gl.create_texture().map_err(|cause| gpu.failure(cause))?;
            gl.bind_texture(glow::TEXTURE_2D, Some(name));
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                internal as i32,
                size[0] as i32,
                size[1] as i32,
                0,
                layout,
                kind,
                None,
            );
            for (parameter, value) in [
                (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
                (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, parameter, value as i32);
            }
            Self { gpu: gpu.clone(), name, size, format }
        };
        gpu.check("making room for the picture").map(|()| Rc::new(texture))
    }

    pub fn name(&self) -> glow::Texture {
        self.name
    }

    /// Replaces a part, from rows that start at the bottom.
    pub fn write(&self, part: Part, texels: &[impl bytemuck::Pod]) {
        let (gl, [left, bottom, width, height], (_, layout, kind)) =
            (self.gpu.gl(), part.signed(), self.format.codes());
        assert!(size_of_val(texels) >= 4 * width as usize * height as usize);
        let texels = glow::PixelUnpackData::Slice(bytemuck::cast_slice(texels));
        // SAFETY: every format takes four bytes a texel, so with these rules the slice covers the part.
        unsafe {
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 4);
            for parameter in
                [glow::UNPACK_SWAP_BYTES, glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_ROWS, glow::UNPACK_SKIP_PIXELS]
            {
                gl.pixel_store_i32(parameter, 0);
            }
            gl.bind_texture(glow::TEXTURE_2D, Some(self.name));
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, left, bottom, width, height, layout, kind, texels);
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: the name is this object's own.
        self.gpu.free(|gl| unsafe { gl.delete_texture(self.name) });
    }
}

/// A framebuffer. Targets may share a depth texture.
pub(crate) struct Target {
    gpu: Gpu,
    name: glow::Framebuffer,
    colour: Rc<Texture>,
    _depth: Option<Rc<Texture>>,
}

impl Target {
    pub fn new(colour: Rc<Texture>, depth: Option<Rc<Texture>>) -> Result<Self> {
        let gpu = colour.gpu.clone();
        let gl = gpu.gl();
        // SAFETY: the target keeps its textures alive.
        unsafe {
            let name = gl.create_framebuffer().map_err(|cause| gpu.failure(cause))?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(name));
            for (attachment, texture) in
                [(glow::COLOR_ATTACHMENT0, Some(&colour)), (glow::DEPTH_ATTACHMENT, depth.as_ref())]
            {
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, texture.map(|t| t.name), 0);
            }
            let target = Self { gpu: gpu.clone(), name, colour, _depth: depth };
            match gl.check_framebuffer_status(glow::FRAMEBUFFER) {
                glow::FRAMEBUFFER_COMPLETE => Ok(target),
                status => {
                    Err(gpu.failure(format!("a {:?} framebuffer is incomplete ({status:#06x})", target.colour.format)))
                }
            }
        }
    }

    pub fn texture(&self) -> &Rc<Texture> {
        &self.colour
    }

    pub fn size(&self) -> Size {
        self.colour.size
    }

    pub(super) fn bind(&self) {
        let (gl, [width, height]) = (self.gpu.gl(), self.size());
        // SAFETY: the framebuffer is complete.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.name));
            gl.viewport(0, 0, width as i32, height as i32);
            for capability in [glow::SCISSOR_TEST, glow::STENCIL_TEST, glow::DITHER] {
                gl.disable(capability);
            }
        }
    }

    /// Fills its texture with a colour.
    pub fn clear(&self, colour: [f32; 4]) {
        self.bind();
        // SAFETY: plain state.
        unsafe {
            self.gpu.gl().color_mask(true, true, true, true);
            self.gpu.gl().clear_buffer_f32_slice(glow::COLOR, 0, &colour);
        }
    }

    /// Fills its depth buffer with the farthest depth.
    pub fn clear_depth(&self) {
        self.bind();
        // SAFETY: plain state.
        unsafe {
            self.gpu.gl().depth_mask(true);
            self.gpu.gl().clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
        }
    }

    /// The pixels of an RGBA8 target, row by row from the bottom.
    pub fn read(&self) -> Result<Vec<[u8; 4]>> {
        let mut pixels = Vec::new();
        self.read_part(Part::whole(self.size()), &mut pixels).map(|()| pixels)
    }

    /// The same for a part, in place of `pixels`.
    pub fn read_part(&self, part: Part, pixels: &mut Vec<[u8; 4]>) -> Result<()> {
        self.bind();
        let (gl, [left, bottom, width, height]) = (self.gpu.gl(), part.signed());
        pixels.resize(width as usize * height as usize, [0; 4]);
        // SAFETY: with these packing rules, the slice covers the rectangle exactly.
        unsafe {
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 4);
            for parameter in [glow::PACK_ROW_LENGTH, glow::PACK_SKIP_ROWS, glow::PACK_SKIP_PIXELS] {
                gl.pixel_store_i32(parameter, 0);
            }
            let into = glow::PixelPackData::Slice(pixels.as_flattened_mut());
            gl.read_pixels(left, bottom, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into);
        }
        self.gpu.check("reading the picture back")
    }

    /// Copies it into another framebuffer, or the window's, with its bottom left corner at `[left, bottom]`.
    pub fn copy_to(&self, framebuffer: Option<glow::Framebuffer>, [left, bottom]: [i32; 2]) {
        self.bind();
        let (gl, [width, height]) = (self.gpu.gl(), self.size().map(|side| side as i32));
        // SAFETY: a bad name is an OpenGL error, not undefined behaviour.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
            let (right, top) = (left + width, bottom + height);
            gl.blit_framebuffer(0, 0, width, height, left, bottom, right, top, glow::COLOR_BUFFER_BIT, glow::NEAREST);
            gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
        }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        // SAFETY: the name is this object's own.
        self.gpu.free(|gl| unsafe { gl.delete_framebuffer(self.name) });
    }
}
