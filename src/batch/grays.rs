//! Opaque gray pictures, which most drawings are, and which can be encoded in less time than a frame takes.

use std::io::{self, Write};

use crate::picture::Picture;

/// Each pixel's gray, if all are gray and opaque.
pub(super) fn grays(picture: &Picture) -> Option<Vec<u8>> {
    // On whole words and without branches, both loops are vectorised.
    let words = || picture.pixels().iter().map(|&pixel| u32::from_le_bytes(pixel));
    let odd = words().fold(0, |odd, word| odd | ((word ^ word >> 8) & 0xffff) | (!word >> 24));
    (odd == 0).then(|| words().map(|word| word as u8).collect())
}

/// Encodes a PNG, trading some of a gray one's compression for speed.
pub(super) fn write_png_quickly(picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
    let Some(grays) = grays(picture) else { return picture.write_png(out) };
    let mut encoder = png::Encoder::new(out, picture.size()[0], picture.size()[1]);
    encoder.set_compression(png::Compression::Fastest);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&grays)?;
    Ok(writer.finish()?)
}
