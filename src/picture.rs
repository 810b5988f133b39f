//! Pictures in memory, and PNG files.

use std::io::{self, Write};
use std::path::Path;

use crate::camera::Size;
use crate::settings::Rgb;
use crate::{Result, memory, output};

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

    /// A transparent picture, if there is the memory to draw and to encode it.
    pub(crate) fn blank(size @ [width, height]: Size) -> Result<Self> {
        Self::require_memory(size)?;
        Ok(Self { size, pixels: bytemuck::zeroed_vec(width as usize * height as usize) })
    }

    /// Fails if a picture of this size could not be held.
    pub(crate) fn require_memory([width, height]: Size) -> Result<()> {
        let pixels = u64::from(width) * u64::from(height);
        if pixels < 1 << 22 {
            Ok(())
        } else {
            memory::require(4 * pixels, &format!("a picture of {width} × {height} pixels"))
        }
    }

    /// From rows that start at the bottom, as OpenGL's do.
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
    pub fn paste(&mut self, other: &Self, [left, top]: [u32; 2]) {
        for (y, row) in (top..self.size[1]).zip(other.pixels.chunks(other.size[0].max(1) as usize)) {
            self.row_mut(y).iter_mut().skip(left as usize).zip(row).for_each(|(to, from)| *to = *from);
        }
    }

    /// Each pixel's gray, if all are gray and opaque, as they are in most drawings.
    pub fn grays(&self) -> Option<Vec<u8>> {
        // On whole words and without branches, both loops are vectorised.
        let words = || self.pixels.iter().map(|&pixel| u32::from_le_bytes(pixel));
        let odd = words().fold(0, |odd, word| odd | ((word ^ word >> 8) & 0xffff) | (!word >> 24));
        (odd == 0).then(|| words().map(|word| word as u8).collect())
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
        let (colour_type, channels) = match (!in_colour).then(|| self.grays()).flatten() {
            Some(grays) => (png::ColorType::Grayscale, Some(grays)),
            None if self.pixels.iter().any(|pixel| pixel[3] < 255) => (png::ColorType::Rgba, None),
            None => {
                let colours: Vec<_> = self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
                (png::ColorType::Rgb, Some(colours.into_flattened()))
            }
        };
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(colour_type);
        packing(&mut encoder);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(channels.as_deref().unwrap_or(self.pixels.as_flattened()))?;
        Ok(writer.finish()?)
    }

    /// Saves it as a PNG file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        output::Pending::create(path)?.finish(|out| self.write_png(out))
    }
}
