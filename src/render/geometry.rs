//! A surface in the GPU's memory.

use std::cell::OnceCell;

use super::canvas::made_once;
use super::shaders::location;
use crate::Result;
use crate::gl::{Buffer, Gpu, Primitive, VertexArray};
use crate::mesh::Adjacency;
use crate::parallel::tabulated;
use crate::surface::{Curvature, Edges, MESHLET_TRIANGLES, Surface};

/// How much of the surface a shader reads. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Positions,
    Normals,
    Curvatures,
    Derivatives,
    /// See [`narrowest`].
    Widths,
}

pub(super) struct Geometry {
    pub surface_id: u64,
    pub vertices: VertexArray,
    /// One for each level of [`Reads`] that a shader has needed so far.
    attributes: Vec<Buffer>,
    /// Index buffers, each with its number of primitives, by [`Elements`].
    indices: [OnceCell<(Buffer, usize)>; 5],
}

/// What a geometry shader looks through for lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Elements {
    Triangles,
    /// Those that hide what is behind them.
    Occluders,
    /// The triangles, each with the vertices across its edges.
    Folds,
    Creases,
    Rims,
}

impl Elements {
    pub fn primitive(self) -> Primitive {
        match self {
            Self::Triangles | Self::Occluders => Primitive::Triangle,
            Self::Folds => Primitive::TriangleWithNeighbours,
            Self::Creases | Self::Rims => Primitive::Line,
        }
    }
}

/// A triangle of [`Elements::Folds`].
#[inline(always)]
pub(super) fn with_neighbours(triangles: &[[u32; 3]], adjacency: &Adjacency, index: usize) -> [u32; 6] {
    let meshlet = |half_edge: u32| half_edge as usize / 3 / MESHLET_TRIANGLES;
    // An edge within a meshlet is tested once. Between meshlets both test it, since either may be left out.
    let across = |own: u32, start: u32| match adjacency.twin(own) {
        Some(other) if own < other || meshlet(own) != meshlet(other) => {
            triangles[other as usize / 3][(other as usize + 2) % 3]
        }
        _ => start,
    };
    let ([a, b, c], first) = (triangles[index], 3 * index as u32);
    [a, across(first, a), b, across(first + 1, b), c, across(first + 2, c)]
}

/// For each vertex, the least height of a triangle that meets it.
fn narrowest(surface: &Surface) -> Vec<f32> {
    let mut least = vec![f32::MAX; surface.positions().len()];
    for &triangle in surface.triangles() {
        let [a, b, c] = surface.corners(triangle);
        let longest = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
        let height = ((b - a).cross(&(c - a)).norm_squared() / (longest + 1e-30)).sqrt();
        triangle.iter().for_each(|&vertex| least[vertex as usize] = height.min(least[vertex as usize]));
    }
    least
}

impl Geometry {
    pub fn new(gpu: &Gpu, surface: &Surface) -> Result<Self> {
        Ok(Self {
            surface_id: surface.id(),
            vertices: VertexArray::new(gpu)?,
            attributes: Vec::new(),
            indices: Default::default(),
        })
    }

    pub fn provide(&mut self, gpu: &Gpu, surface: &Surface, reads: Reads) -> Result<()> {
        let levels = [Reads::Positions, Reads::Normals, Reads::Curvatures, Reads::Derivatives, Reads::Widths];
        for &level in levels.iter().take(reads as usize + 1).skip(self.attributes.len()) {
            let (widths, curvatures, derivatives);
            let (floats, inputs): (&[f32], &[(u32, i32)]) = match level {
                Reads::Positions => (bytemuck::cast_slice(surface.positions()), &[(location::POSITION, 3)]),
                Reads::Normals => (bytemuck::cast_slice(surface.normals()), &[(location::NORMAL, 3)]),
                Reads::Curvatures => {
                    curvatures = surface.to_feature_scale(surface.curvatures(), |k, s| Curvature {
                        k1: k.k1 * s,
                        k2: k.k2 * s,
                        ..k
                    });
                    (bytemuck::cast_slice(&curvatures), &[(location::FIRST_DIRECTION, 3), (location::CURVATURES, 2)])
                }
                Reads::Derivatives => {
                    derivatives = surface.to_feature_scale(surface.derivatives(), |c, s| c.map(|c| c * s * s));
                    (derivatives.as_flattened(), &[(location::DERIVATIVE, 4)])
                }
                Reads::Widths => {
                    widths = narrowest(surface);
                    (&widths, &[(location::NARROWEST, 1)])
                }
            };
            let buffer = Buffer::of(gpu, floats)?;
            self.vertices.attach(&buffer, inputs);
            self.attributes.push(buffer);
        }
        Ok(())
    }

    /// The indices for the whole surface, and the number of primitives that they make.
    pub fn whole(&self, gpu: &Gpu, surface: &Surface, elements: Elements) -> Result<(&Buffer, usize)> {
        let lines = |half_edges: &[u32]| {
            let ends: Vec<_> =
                half_edges.iter().map(|&half_edge| Edges::ends(surface.triangles(), half_edge)).collect();
            Ok((Buffer::of(gpu, &ends)?, ends.len()))
        };
        let make = || {
            Ok(match elements {
                Elements::Triangles => (Buffer::of(gpu, surface.triangles())?, surface.triangles().len()),
                Elements::Occluders => (Buffer::of(gpu, surface.occluders())?, surface.occluders().len()),
                Elements::Folds => {
                    let (triangles, adjacency) = (surface.triangles(), surface.adjacency());
                    let all = tabulated(triangles.len(), |index| with_neighbours(triangles, adjacency, index));
                    (Buffer::of(gpu, &all)?, all.len())
                }
                Elements::Creases => lines(&surface.edges().creases)?,
                Elements::Rims => lines(&surface.edges().rims)?,
            })
        };
        let (buffer, count) = made_once(&self.indices[elements as usize], make)?;
        Ok((buffer, *count))
    }
}
