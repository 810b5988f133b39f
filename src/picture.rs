//! Pictures in memory, and PNG files.

use std::io::{self, Write};
use std::path::Path;

use crate::camera::Size;
use crate::{Result, output};

/// Red, green, blue and alpha, not premultiplied.
pub type Pixel = [u8; 4];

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

    /// Encodes it as a PNG, with no more channels than it needs.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let (coloured, clear) = (self.pixels.iter())
            .fold((0, 0), |(coloured, clear), &[r, g, b, a]| (coloured | (r ^ g) | (g ^ b), clear | !a));
        let (colour_type, channels): (_, fn(&[Pixel]) -> Vec<u8>) = match (coloured != 0, clear != 0) {
            (false, false) => (png::ColorType::Grayscale, |row| row.iter().map(|p| p[0]).collect()),
            (false, true) => (png::ColorType::GrayscaleAlpha, |row| row.iter().flat_map(|p| [p[0], p[3]]).collect()),
            (true, false) => (png::ColorType::Rgb, |row| row.iter().flat_map(|p| [p[0], p[1], p[2]]).collect()),
            (true, true) => (png::ColorType::Rgba, |row| row.as_flattened().to_vec()),
        };
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(colour_type);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        for row in self.pixels.chunks(self.size[0] as usize) {
            stream.write_all(&channels(row))?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }

    /// Saves it as a PNG file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        output::Pending::create(path)?.finish(|out| self.write_png(out))
    }
}
