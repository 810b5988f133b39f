//! Normals and curvature that a field supplies.

use nalgebra::Vector3;

use super::tensor::{TangentFrame, any_tangent};
use super::{Curvature, Surface};
use crate::mesh::{LocalShape, Mesh, Supplied};
use crate::parallel::tabulated;

impl LocalShape {
    /// `bend` gives the change of the unit normal along a tangent. The derivative of curvature is left at 0.
    #[inline(always)]
    pub fn new(normal: Vector3<f32>, bend: impl Fn(Vector3<f32>) -> Vector3<f32>) -> Self {
        let frame = TangentFrame::new(normal, any_tangent(normal));
        let ([uu, uv], [vu, vv]) = (frame.project(bend(frame.u)), frame.project(bend(frame.v)));
        // The file's units may be any, and the eigenvector is found for entries near 1.
        let tensor = Vector3::new(uu, 0.5 * (uv + vu), vv);
        let size = tensor.amax().max(f32::MIN_POSITIVE);
        let Curvature { e1, k1, k2 } = Curvature::of_tensor(&frame, tensor / size);
        Self { normal, e1, k: [k1 * size, k2 * size], derivative: [0.0; 4] }
    }

    pub fn flat(normal: Vector3<f32>) -> Self {
        Self::new(normal, |_| Vector3::zeros())
    }
}

/// A field's shapes for a surface's vertices.
pub(super) struct Shapes<'a> {
    supplied: &'a Supplied,
    /// Empty with no creases.
    on_own_side: Vec<Option<&'a LocalShape>>,
}

impl<'a> Shapes<'a> {
    /// `split` is the mesh once it is cut, and `origins` gives each vertex's index in that.
    pub fn new(supplied: &'a Supplied, split: &Mesh, origins: &[u32]) -> Self {
        let mut of_split = vec![None; if supplied.at_corners.is_empty() { 0 } else { origins.len() }];
        for (corner, shape) in &supplied.at_corners {
            of_split[split.triangles.as_flattened()[*corner as usize] as usize] = Some(shape);
        }
        Self {
            supplied,
            on_own_side: origins.iter().map_while(|&origin| of_split.get(origin as usize).copied()).collect(),
        }
    }

    /// A quantity at each vertex. `value` is also given the model's radius.
    fn each<T: bytemuck::Pod + Send>(&self, surface: &Surface, value: impl Fn(&LocalShape, f32) -> T + Sync) -> Vec<T> {
        let own = |vertex: usize| {
            let (shape, name) = (self.on_own_side.get(vertex).copied().flatten(), surface.mesh_vertices[vertex]);
            value(shape.unwrap_or(&self.supplied.at_vertices[name as usize]), surface.placement.radius as f32)
        };
        tabulated(surface.mesh_vertices.len(), own)
    }

    pub fn normals(&self, surface: &Surface) -> Vec<Vector3<f32>> {
        self.each(surface, |shape, _| shape.normal)
    }

    pub fn curvatures(&self, surface: &Surface) -> Vec<Curvature> {
        let bounded = |k: f32| k.clamp(-super::curvature::SHARPEST, super::curvature::SHARPEST);
        self.each(surface, |&LocalShape { e1, k, .. }, radius| Curvature {
            e1,
            k1: bounded(k[0] * radius),
            k2: bounded(k[1] * radius),
        })
    }

    /// Gives a surface the field's derivative of curvature, unless it is smoothed.
    pub fn complete(&self, surface: &mut Surface) {
        if self.supplied.has_derivative && surface.options.smoothing == Default::default() {
            surface.derivatives =
                self.each(surface, |shape, radius| shape.derivative.map(|c| c * radius * radius)).into();
        }
    }
}
