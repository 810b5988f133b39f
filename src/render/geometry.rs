//! A surface in the GPU's memory.

use std::cell::OnceCell;

use rayon::prelude::*;

use super::shaders::location;
use crate::Result;
use crate::gl::{Buffer, Gpu, Primitive, VertexArray};
use crate::surface::{Edges, PATCH_TRIANGLES, Surface};

/// How much of the surface a shader reads. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reads {
    Positions,
    Normals,
    Curvatures,
    Derivatives,
}

pub(super) struct Geometry {
    pub surface_id: u64,
    pub vertices: VertexArray,
    /// One for each level of [`Reads`] that a shader has needed so far.
    attributes: Vec<Buffer>,
    /// Index buffers, each with its number of primitives, by [`Outline`].
    indices: [OnceCell<(Buffer, usize)>; 4],
    folds: OnceCell<Folds>,
}

/// What a geometry shader looks through for lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outline {
    Triangles,
    /// The triangles, each with the vertices across its edges.
    Folds,
    Creases,
    Rims,
}

impl Outline {
    pub fn primitive(self) -> Primitive {
        match self {
            Self::Triangles => Primitive::Triangle,
            Self::Folds => Primitive::TriangleWithNeighbours,
            Self::Creases | Self::Rims => Primitive::Line,
        }
    }
}

pub(super) struct Folds {
    pub triangles: Vec<[u32; 6]>,
    /// The patches that border on a cut, where their normals say nothing of their neighbours'.
    pub at_cut: Vec<bool>,
}

impl Folds {
    fn new(surface: &Surface) -> Self {
        let (triangles, adjacency) = (surface.triangles(), &surface.edges().adjacency);
        let patch = |half_edge: u32| half_edge as usize / 3 / PATCH_TRIANGLES;
        // An edge within a patch is tested once. Between patches both test it, since either may be left out.
        let across = |own: u32| match adjacency.twin(own).filter(|&other| own < other || patch(own) != patch(other)) {
            Some(other) => triangles[other as usize / 3][(other as usize + 2) % 3],
            None => Edges::ends(triangles, own)[0],
        };
        let with_neighbours = |(index, &[a, b, c]): (usize, &[u32; 3])| {
            let first = 3 * index as u32;
            [a, across(first), b, across(first + 1), c, across(first + 2)]
        };
        let rings = surface.rings();
        let is_cut =
            |patch: &[[u32; 3]]| !rings.all_closed() && patch.as_flattened().iter().any(|&v| !rings.is_closed(v));
        Self {
            triangles: triangles.par_iter().enumerate().map(with_neighbours).collect(),
            at_cut: triangles.par_chunks(PATCH_TRIANGLES).map(is_cut).collect(),
        }
    }
}

impl Geometry {
    pub fn new(gpu: &Gpu, surface: &Surface) -> Result<Self> {
        Ok(Self {
            surface_id: surface.id(),
            vertices: VertexArray::new(gpu)?,
            attributes: Vec::new(),
            indices: Default::default(),
            folds: OnceCell::new(),
        })
    }

    pub fn provide(&mut self, gpu: &Gpu, surface: &Surface, reads: Reads) -> Result<()> {
        let levels = [Reads::Positions, Reads::Normals, Reads::Curvatures, Reads::Derivatives];
        for &level in levels.iter().take(reads as usize + 1).skip(self.attributes.len()) {
            let (floats, inputs): (&[f32], &[(u32, i32)]) = match level {
                Reads::Positions => (bytemuck::cast_slice(surface.positions()), &[(location::POSITION, 3)]),
                Reads::Normals => (bytemuck::cast_slice(surface.normals()), &[(location::NORMAL, 3)]),
                Reads::Curvatures => (
                    bytemuck::cast_slice(surface.curvatures()),
                    &[(location::FIRST_DIRECTION, 3), (location::CURVATURES, 2)],
                ),
                Reads::Derivatives => (surface.derivatives().as_flattened(), &[(location::DERIVATIVE, 4)]),
            };
            let buffer = Buffer::of(gpu, floats)?;
            self.vertices.attach(&buffer, inputs);
            self.attributes.push(buffer);
        }
        Ok(())
    }

    pub fn folds(&self, surface: &Surface) -> &Folds {
        self.folds.get_or_init(|| Folds::new(surface))
    }

    /// The indices for the whole surface, and the number of primitives that they make.
    pub fn whole(&self, gpu: &Gpu, surface: &Surface, outline: Outline) -> Result<(&Buffer, usize)> {
        let cell = &self.indices[outline as usize];
        if let Some((buffer, count)) = cell.get() {
            return Ok((buffer, *count));
        }
        let lines = |half_edges: &[u32]| {
            let ends: Vec<_> =
                half_edges.iter().map(|&half_edge| Edges::ends(surface.triangles(), half_edge)).collect();
            Ok((Buffer::of(gpu, &ends)?, ends.len()))
        };
        let made = match outline {
            Outline::Triangles => (Buffer::of(gpu, surface.triangles())?, surface.triangles().len()),
            Outline::Folds => (Buffer::of(gpu, &Folds::new(surface).triangles)?, surface.triangles().len()),
            Outline::Creases => lines(&surface.edges().creases)?,
            Outline::Rims => lines(&surface.edges().rims)?,
        };
        let (buffer, count) = cell.get_or_init(|| made);
        Ok((buffer, *count))
    }
}
