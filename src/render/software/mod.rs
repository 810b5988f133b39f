//! Help for a software driver, which spends as much on a triangle as on a hundred pixels, and mostly on one thread.
//!
//! It is an adapter over the CPU's pipeline, and finds no line: the shared rasteriser draws the mesh into the driver's
//! textures, triangles that cannot matter are kept from the shaders, and the CPU's painter lays the ink down.

mod coarse_depth;
mod culler;
mod raster;

use super::dirty_tiles::DirtyTiles;
use crate::Result;
use crate::gl::Target;
use crate::paint::pixels::blend;
use crate::picture::Pixel;
use crate::settings::Paint;
use crate::simd::vectorised;
pub(super) use coarse_depth::CoarseDepth;
pub(super) use culler::TriangleCuller;
pub(super) use raster::{Raster, Texels};

/// Lays the ink buffer over the picture, in place of `glsl/ink.frag`. Channel k of `ink` is the coverage of paint k,
/// and is 0 outside `inked`.
pub(super) fn lay_down(ink: &Target, paints: &[Paint], inked: &DirtyTiles, picture: &Target) -> Result<()> {
    let (mut coverages, mut pixels) = (Vec::new(), Vec::new());
    for strip in inked.strips() {
        ink.read_part(strip, &mut coverages)?;
        picture.read_part(strip, &mut pixels)?;
        for (channel, &paint) in (0..).zip(paints) {
            let share = |coverage: Pixel| u32::from_le_bytes(coverage) >> (8 * channel) & 0xff;
            vectorised!(blend(paint, &coverages, share, &mut pixels));
        }
        picture.texture().write(strip, &pixels);
    }
    Ok(())
}
