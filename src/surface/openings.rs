//! Where the back of a two-sided surface can be seen.
//!
//! With its rims capped, a surface that faces outward is closed, and a line of sight from outside meets a front face
//! first. A cap lies within the box around its rim. So back faces show only in line with those boxes, or with a piece
//! that faces inward: a whole shell, or what comes out through a cap, as the spike in a lemon squeezer does.

use nalgebra::Vector3;

use super::tensor::any_tangent;
use super::{Edges, Surface};
use crate::camera::Viewpoint;
use crate::mesh::{Aabb, Across, Sets};
use crate::parallel::{gathered, mapped};

/// An opening of this radius is in line with most of the model.
const WIDE: f32 = 0.8;

/// Only this many of the widest openings are tried for surface that comes out through them.
const PASSABLE: usize = 8;

/// From nearer than this to the model's centre, no back is taken to be hidden.
const NEAREST_EYE: f32 = 1.5;

/// The cells along each side of the grid in which openings are marked, and half its width in model space.
const CELLS: usize = 64;
const REACH: f32 = 1.25;

/// The box around each rim, and each piece that faces inward. `None` if back faces may show anywhere.
pub(super) fn find(surface: &Surface) -> Option<Vec<Aabb>> {
    if surface.see_through > 0 {
        return None;
    }
    let mut openings = around_rims(surface);
    openings.sort_by(|a, b| b.diagonal().total_cmp(&a.diagonal()));
    if openings.first().is_some_and(|opening| opening.diagonal() > 2.0 * WIDE) {
        return None;
    }
    // Without the triangles that may cross a cap, what lies on its two sides comes apart.
    let passable: Vec<_> = openings.iter().take(PASSABLE).copied().collect();
    let crossed = |&triangle: &[u32; 3]| {
        let around = Aabb::around(surface.corners(triangle));
        passable.iter().position(|opening| opening.gap(&around) <= 0.0).map(|place| place as u8)
    };
    let crossed = gathered(surface.triangles().len(), 4096, |index| [crossed(&surface.triangles()[index])]);
    let mut clear = Vec::with_capacity(crossed.len());
    for (&triangle, crossed) in surface.triangles().iter().zip(crossed) {
        match crossed {
            Some(place) => {
                openings[usize::from(place)] =
                    openings[usize::from(place)].with(Aabb::around(surface.corners(triangle)))
            }
            None => clear.push(triangle),
        }
    }
    openings.extend(around_inward_pieces(surface, &clear));
    Some(openings)
}

/// An edge that is not manifold, or across which the winding flips, counts as a rim.
fn around_rims(surface: &Surface) -> Vec<Aabb> {
    let (adjacency, triangles) = (surface.adjacency(), surface.triangles());
    let names = |half_edge| Edges::ends(triangles, half_edge).map(|vertex| surface.mesh_vertices[vertex as usize]);
    let Edges { rims, creases, seams, .. } = surface.edges();
    let branching = creases.iter().filter(|&&half_edge| adjacency.across(half_edge) == Across::Many);
    let rims: Vec<_> = rims.iter().chain(seams).chain(branching).copied().collect();
    let loops = Sets::new(surface.positions.len());
    rims.iter().map(|&rim| names(rim)).for_each(|[a, b]| loops.join(a, b));
    let mut rims: Vec<_> = rims.iter().map(|&rim| (loops.root(names(rim)[0]), rim)).collect();
    rims.sort_unstable();
    let around = |rim: &[(u32, u32)]| {
        let ends = rim.iter().flat_map(|&(_, half_edge)| Edges::ends(triangles, half_edge));
        Aabb::around(ends.map(|vertex| surface.positions[vertex as usize]))
    };
    rims.chunk_by(|a, b| a.0 == b.0).map(around).collect()
}

fn around_inward_pieces(surface: &Surface, triangles: &[[u32; 3]]) -> impl Iterator<Item = Aabb> + use<> {
    let name = |vertex: u32| surface.mesh_vertices[vertex as usize];
    let (count, of_name) = Sets::of_vertices(
        surface.positions.len(),
        &triangles.iter().map(|triangle| triangle.map(name)).collect::<Vec<_>>(),
    );
    let (mut boxes, mut volumes) = (vec![Aabb::EMPTY; count], vec![0.0; count]);
    for (&name, &position) in surface.mesh_vertices.iter().zip(&surface.positions) {
        let own = &mut boxes[of_name[name as usize] as usize];
        *own = own.with(Aabb::around([position]));
    }
    for &triangle in triangles {
        let (piece, [a, b, c]) = (of_name[name(triangle[0]) as usize] as usize, surface.corners(triangle));
        let middle = boxes[piece].middle();
        volumes[piece] += f64::from((a - middle).dot(&(b - a).cross(&(c - a))));
    }
    boxes.into_iter().zip(volumes).filter(|(_, volume)| *volume < 0.0).map(|own| own.0)
}

impl Surface {
    /// For each meshlet, whether front faces are sure to hide its back faces from an eye.
    pub(crate) fn hidden_backs(&self, eye: &Viewpoint) -> Vec<bool> {
        let is_outside = eye.w == 0.0 || eye.place.norm() > NEAREST_EYE;
        let Some(openings) = (self.two_sided() && is_outside).then(|| self.openings()).flatten() else {
            return vec![self.hides_its_back(); self.meshlets().len()];
        };
        let (grid, mut rows) = (Grid::facing(eye), [0; CELLS]);
        for opening in openings {
            let (columns, range) = grid.cells(opening.middle(), 0.5 * opening.diagonal());
            rows[range].iter_mut().for_each(|row| *row |= columns);
        }
        let is_clear = |meshlet: &super::Meshlet| {
            let (columns, range) = grid.cells(meshlet.centre, meshlet.radius);
            rows[range].iter().all(|row| row & columns == 0)
        };
        mapped(self.meshlets(), is_clear)
    }
}

/// Cells on the plane through the model's centre that faces the eye.
struct Grid {
    axes: [Vector3<f32>; 2],
    /// The gradient of the share of the way from that plane to the eye.
    nearing: Vector3<f32>,
}

impl Grid {
    fn facing(eye: &Viewpoint) -> Self {
        let (towards, distance) = (eye.place.normalize(), eye.place.norm());
        let across = any_tangent(towards).normalize();
        Self { axes: [across, towards.cross(&across)], nearing: towards * (eye.w / distance) }
    }

    /// The cells that a sphere may lie over: a bit for each column, and the rows. Those at the border reach on outward.
    #[inline]
    fn cells(&self, centre: Vector3<f32>, radius: f32) -> (u64, std::ops::RangeInclusive<usize>) {
        let (depth, slack) = (1.0 - self.nearing.dot(&centre), radius * self.nearing.norm());
        let gains = [(depth + slack).recip(), (depth - slack).max(1e-6).recip()];
        let cell = |place: f32| (((place / REACH + 1.0) * (CELLS / 2) as f32) as usize).min(CELLS - 1);
        let [[left, right], [top, bottom]] = self.axes.map(|axis| {
            let (low, high) = (axis.dot(&centre) - radius, axis.dot(&centre) + radius);
            [cell((low * gains[0]).min(low * gains[1])), cell((high * gains[0]).max(high * gains[1]))]
        });
        (u64::MAX << left & u64::MAX >> (CELLS - 1 - right), top..=bottom)
    }
}
