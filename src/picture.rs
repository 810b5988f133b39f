//! Pictures in memory, and PNG files.

use std::io::{self, Write};
use std::path::Path;

use crate::camera::Size;
use crate::settings::Rgb;
use crate::{Error, Result, memory, output};

/// Red, green, blue and alpha, not premultiplied.
pub type Pixel = [u8; 4];

/// A share from 0 to 1, out of 255.
#[inline(always)]
pub(crate) fn byte(share: f32) -> u32 {
    // At this size, a float's last bits are the nearest whole number. Unlike a cast, that is vectorised.
    (255.0 * share + 8_388_608.0).to_bits() & 0xff
}

#[inline(always)]
pub(crate) fn opaque([red, green, blue]: Rgb) -> Pixel {
    (byte(red) | byte(green) << 8 | byte(blue) << 16 | 0xff00_0000).to_le_bytes()
}

#[cfg(feature = "gl")]
pub(crate) fn premultiply(pixel: &mut Pixel) {
    let alpha = u32::from(pixel[3]);
    pixel[..3].iter_mut().for_each(|channel| *channel = ((u32::from(*channel) * alpha + 127) / 255) as u8);
}

pub(crate) fn unpremultiply(pixel: &mut Pixel) {
    let alpha = u32::from(pixel[3]);
    if (1..255).contains(&alpha) {
        let divided = |channel: u8| ((u32::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        pixel[..3].iter_mut().for_each(|channel| *channel = divided(*channel));
    }
}

/// An RGBA picture, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    size: Size,
    pixels: Vec<Pixel>,
}

impl Picture {
    /// A picture of one colour.
    pub fn filled(size: Size, pixel: Pixel) -> Self {
        Self { size, pixels: vec![pixel; size[0] as usize * size[1] as usize] }
    }

    /// A transparent picture, if there is the memory for it.
    pub(crate) fn transparent(size @ [width, height]: Size) -> Result<Self> {
        Self::require_memory(size, 1)?;
        let pixels = bytemuck::try_zeroed_vec(width as usize * height as usize);
        let failure = |()| Error::failed("cannot hold the picture", io::Error::from(io::ErrorKind::OutOfMemory));
        Ok(Self { size, pixels: pixels.map_err(failure)? })
    }

    /// Fails if so many pictures of this size, or maps of four bytes a pixel, could not be held at once.
    #[doc(hidden)]
    pub fn require_memory([width, height]: Size, count: usize) -> Result<()> {
        // Bands of working memory, and the allocator's own, take up to an eighth more.
        let bytes = u64::from(width) * u64::from(height) * count as u64 * 9 / 2;
        memory::require(bytes, &format!("a picture of {width} × {height} pixels"))
    }

    /// From rows that start at the bottom, as OpenGL's do.
    #[cfg(feature = "gl")]
    pub(crate) fn from_bottom_up(size: Size, mut pixels: Vec<Pixel>) -> Self {
        let mut rows = pixels.chunks_mut(size[0] as usize);
        while let (Some(low), Some(high)) = (rows.next(), rows.next_back()) {
            low.swap_with_slice(high);
        }
        Self { size, pixels }
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    /// Its pixels, to keep.
    pub fn into_pixels(self) -> Vec<Pixel> {
        self.pixels
    }

    /// Its pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    /// One row, to change.
    pub fn row_mut(&mut self, y: u32) -> &mut [Pixel] {
        let width = self.size[0] as usize;
        &mut self.pixels[y as usize * width..][..width]
    }

    /// Copies another picture in, with its top left corner at `[left, top]`. What does not fit is cut off.
    #[cfg(feature = "gl")]
    pub(crate) fn paste(&mut self, other: &Self, [left, top]: [u32; 2]) {
        for (y, row) in (top..self.size[1]).zip(other.pixels.chunks(other.size[0].max(1) as usize)) {
            self.row_mut(y).iter_mut().skip(left as usize).zip(row).for_each(|(to, from)| *to = *from);
        }
    }

    /// Whether it is all of one colour.
    pub fn is_blank(&self) -> bool {
        self.pixels.iter().all(|pixel| *pixel == self.pixels[0])
    }

    /// The fewest channels that hold its pixels. Most drawings are gray and opaque.
    pub(crate) fn colour_type(&self) -> png::ColorType {
        // On whole words and without branches, the loop is vectorised.
        let words = self.pixels.iter().map(|&pixel| u32::from_le_bytes(pixel));
        match words.fold(0, |odd, word| odd | ((word ^ word >> 8) & 0xffff) | (!word & 0xff00_0000)) {
            0 => png::ColorType::Grayscale,
            1..0x0100_0000 => png::ColorType::Rgb,
            _ => png::ColorType::Rgba,
        }
    }

    /// Encodes it as a PNG, quickly and with no more channels than it needs.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        self.encode(out, false, |encoder| encoder.set_compression(png::Compression::Fastest))
    }

    /// The same, packed as `packing` sets, and with three channels even for grays if `in_colour`.
    pub(crate) fn encode(
        &self,
        out: &mut dyn Write,
        in_colour: bool,
        packing: impl FnOnce(&mut png::Encoder<&mut dyn Write>),
    ) -> io::Result<()> {
        let colour_type = match self.colour_type() {
            png::ColorType::Grayscale if in_colour => png::ColorType::Rgb,
            fewest => fewest,
        };
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(colour_type);
        packing(&mut encoder);
        let (mut writer, mut channels) = (encoder.write_header()?, Vec::new());
        // Row by row, a large picture takes no more memory than it has.
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        for row in self.pixels.chunks(self.size[0].max(1) as usize) {
            channels.clear();
            match colour_type {
                png::ColorType::Grayscale => channels.extend(row.iter().map(|&pixel| u32::from_le_bytes(pixel) as u8)),
                png::ColorType::Rgb => {
                    channels.extend(row.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]))
                }
                _ => channels.extend_from_slice(row.as_flattened()),
            }
            stream.write_all(&channels)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }

    /// Saves it as a PNG file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        output::Pending::create(path)?.finish(|out| self.write_png(out))
    }
}
