//! Leaves out the patches that face away or lie off the screen.
//!
//! A software driver shades vertices on one thread, so this saves a third of its frame. A GPU is faster left alone.

use nalgebra::Vector2;

use super::cells::Cells;
use super::tile::Tile;
use crate::camera::Viewpoint;
use crate::surface::{PATCH_TRIANGLES, Patch, Surface};

/// A patch that spans a jump of the Z curve has a sphere far larger than itself. Beyond this radius, its triangles
/// are taken one by one.
const LOOSE_PIXELS: f32 = 40.0;

/// Fills `kept` with the triangles that may show, and returns the cells that they may come within `margin` pixels of.
pub(super) fn visible(surface: &Surface, eye: &Viewpoint, tile: &Tile, margin: f32, kept: &mut Vec<[u32; 3]>) -> Cells {
    let mut cells = Cells::new(tile.size, false);
    let rows = [0, 1, 3].map(|row| tile.model_to_clip.row(row).transpose().xyz());
    let (lengths, depth_length) = (Vector2::new(rows[0].norm(), rows[1].norm()), rows[2].norm());
    let leans = Vector2::new(rows[0].dot(&rows[2]), rows[1].dot(&rows[2]));
    kept.clear();
    for (patch, triangles) in surface.patches().iter().zip(surface.triangles().chunks(PATCH_TRIANGLES)) {
        let facing = if surface.two_sided() { 1.0 } else { patch.facing(eye.from(patch.centre), eye.nearness) };
        if facing < 0.0 {
            continue;
        }
        let centre = tile.clip(patch.centre);
        let nearest = centre.w - patch.radius * depth_length;
        let (middle, reach) = if nearest > 1e-6 {
            // An offset d from the centre moves a device coordinate x by d · (its row − x times w's row) / w.
            let middle = centre.xy() / centre.w;
            let gain = |k: usize| lengths[k].powi(2) - 2.0 * middle[k] * leans[k] + (middle[k] * depth_length).powi(2);
            (middle, Vector2::new(gain(0), gain(1)).map(|gain| gain.abs().sqrt()) * (patch.radius / nearest))
        } else if centre.w + patch.radius * depth_length > 0.0 {
            (Vector2::zeros(), Vector2::repeat(1.0))
        } else {
            continue;
        };
        if reach.component_mul(&tile.half_size()).max() > LOOSE_PIXELS && nearest > 1e-6 {
            for &triangle in triangles {
                let [a, b, c] = surface.corners(triangle);
                let (a, b, c) = (tile.pixel_of(a), tile.pixel_of(b), tile.pixel_of(c));
                if cells.mark(a.inf(&b).inf(&c).add_scalar(-margin), a.sup(&b).sup(&c).add_scalar(margin)) {
                    kept.push(triangle);
                }
            }
        } else if cells
            .mark(tile.pixel(middle - reach).add_scalar(-margin), tile.pixel(middle + reach).add_scalar(margin))
        {
            let start = kept.len();
            kept.extend_from_slice(triangles);
            if facing == 0.0 {
                let mut end = start;
                for &triangle in triangles {
                    let [a, b, c] = surface.corners(triangle);
                    kept[end] = triangle;
                    end += usize::from((b - a).cross(&(c - a)).dot(&eye.from(a)) > 0.0);
                }
                kept.truncate(end);
            }
        }
    }
    cells
}

/// The items, one for each triangle, of the patches that `keep` accepts. It sees each one's index, bounds and facing.
pub(super) fn chosen<T: Copy>(
    surface: &Surface,
    eye: &Viewpoint,
    items: &[T],
    keep: impl Fn(usize, &Patch, f32) -> bool,
) -> Vec<T> {
    let patches = surface.patches().iter().zip(items.chunks(PATCH_TRIANGLES)).enumerate();
    let kept =
        patches.filter(|&(index, (patch, _))| keep(index, patch, patch.facing(eye.from(patch.centre), eye.nearness)));
    kept.map(|(_, (_, items))| items).collect::<Vec<_>>().concat()
}
