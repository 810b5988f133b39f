//! Lays the ink buffer over the picture, as `glsl/ink.frag` does. A software driver takes ten times as long, since it
//! samples textures in floating point.

use multiversion::multiversion;

use crate::Result;
use crate::gl::Target;
use crate::picture::Pixel;
use crate::render::cells::Cells;
use crate::settings::Paint;

/// Channel k of `ink` is the coverage of paint k. It is 0 outside the `inked` cells.
pub(in crate::render) fn lay_down(ink: &Target, paints: &[Paint], inked: &Cells, picture: &Target) -> Result<()> {
    let (mut coverages, mut pixels) = (Vec::new(), Vec::new());
    for strip in inked.strips() {
        ink.read_part(strip, &mut coverages)?;
        picture.read_part(strip, &mut pixels)?;
        for (channel, &paint) in (0..).zip(paints) {
            lay(paint, channel, &coverages, &mut pixels);
        }
        picture.texture().write(strip, bytemuck::cast_slice(&pixels), strip.size[0] as usize);
    }
    Ok(())
}

#[multiversion(targets("x86_64+avx2"))]
fn lay(paint: Paint, channel: u32, coverages: &[Pixel], pixels: &mut [Pixel]) {
    // What goes on a pixel is these bits of it, flipped by the colour's. A pen with no colour inverts.
    let (kept, colour) = match paint {
        Paint::Solid(rgb) => (0, (rgb << 8 | 0xff).swap_bytes()),
        _ => (0x00ff_ffff, u32::MAX),
    };
    for (pixel, &coverage) in pixels.iter_mut().zip(coverages) {
        let (under, share) = (u32::from_le_bytes(*pixel), u32::from_le_bytes(coverage) >> (8 * channel) & 0xff);
        let over = under & kept ^ colour;
        *pixel = (mixed(under, over, share) | mixed(under >> 8, over >> 8, share) << 8).to_le_bytes();
    }
}

/// Mixes the first and third bytes of two words at once, by `share` / 255, and rounds.
#[inline(always)]
fn mixed(under: u32, over: u32, share: u32) -> u32 {
    const PAIR: u32 = 0x00ff_00ff;
    let sums = (under & PAIR) * (255 - share) + (over & PAIR) * share + 0x0080_0080;
    (sums + (sums >> 8 & PAIR)) >> 8 & PAIR
}
