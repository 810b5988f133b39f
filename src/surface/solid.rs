//! What a solid's faces add to its surface: true normals, and lines that no curvature need find.

use nalgebra::Vector3;

use super::{Curvature, Surface, tensor};
use crate::mesh::{Cylinder, Guide, Mesh, NONE, Relief, Role, Similarity, Solid, Trait};

/// A vertex whose normal the faces give.
#[derive(Clone, Copy)]
pub(super) struct Pinned {
    vertex: u32,
    normal: Vector3<f32>,
    is_flat: bool,
}

/// `mesh` is the one that was cut, and `origins` gives each sorted vertex's index in it.
pub(super) fn pinned(mesh: &Mesh, solid: &Solid, origins: &[u32]) -> Vec<Pinned> {
    if solid.normals.is_empty() {
        return Vec::new();
    }
    let mut sums = vec![(Vector3::zeros(), false); origins.len()];
    for ((triangle, normals), own) in mesh.triangles.iter().zip(&solid.normals).zip(&solid.traits) {
        for (&vertex, normal) in triangle.iter().zip(normals) {
            let (sum, is_flat) = &mut sums[vertex as usize];
            (*sum, *is_flat) = (*sum + normal, *is_flat || own.relief == Relief::Flat);
        }
    }
    let pin = |(vertex, &origin): (u32, &u32)| {
        let (sum, is_flat) = sums[origin as usize];
        Some(Pinned { vertex, normal: sum.try_normalize(0.0)?, is_flat })
    };
    (0..).zip(origins).filter_map(pin).collect()
}

impl Solid {
    /// For triangles in a new order, each of which names its old place. The normals have been used.
    pub(super) fn reordered(mut self, order: &[u32]) -> Self {
        if self.traits.is_empty() {
            return self;
        }
        let (order, mut places) = (&order[..self.traits.len()], vec![0; self.traits.len()]);
        (0..).zip(order).for_each(|(place, &old)| places[old as usize] = place);
        self.guides.iter_mut().for_each(|guide| guide.triangle = places[guide.triangle as usize]);
        Self { traits: order.iter().map(|&old| self.traits[old as usize]).collect(), normals: Vec::new(), ..self }
    }

    /// Adds that of a surface which stands elsewhere, and whose vertices and triangles are numbered from `start`.
    pub(super) fn add(&mut self, other: &Self, transform: &Similarity, [vertex, triangle]: [u32; 2]) {
        if other.traits.is_empty() {
            return;
        }
        let (scale, turn) = (transform.scale as f32, transform.turn.cast::<f32>());
        let moved = |ends: [Vector3<f32>; 2]| ends.map(|end| transform.of(end.cast()).cast());
        self.traits.resize(triangle as usize, Trait::default());
        self.traits.extend(other.traits.iter().map(|own| Trait { bevel: own.bevel * scale, ..*own }));
        self.guides.extend(other.guides.iter().map(|guide| Guide {
            ends: moved(guide.ends),
            joints: guide.joints.map(|[a, b]| if a == NONE { [a, b + triangle] } else { [a + vertex, b + vertex] }),
            triangle: guide.triangle + triangle,
            width: guide.width * scale,
            role: match guide.role {
                Role::Middle { sides, is_bevel } => Role::Middle { sides: sides.map(|side| turn * side), is_bevel },
                Role::Tangent => Role::Tangent,
            },
        }));
        self.cylinders
            .extend(other.cylinders.iter().map(|own| Cylinder { ends: moved(own.ends), radius: own.radius * scale }));
    }

    #[inline]
    pub(crate) fn of(&self, triangle: u32) -> Trait {
        self.traits.get(triangle as usize).copied().unwrap_or_default()
    }
}

impl Surface {
    pub(crate) fn solid(&self) -> &Solid {
        &self.solid
    }

    /// Whether most of its triangles lie where a solid's faces put them, so that its outline needs no smoothing.
    pub(crate) fn is_mostly_solid(&self) -> bool {
        let sample = || (0..self.drawn as u32).step_by(self.drawn / 256 + 1);
        2 * sample().filter(|&triangle| self.solid.of(triangle).relief != Relief::Free).count() > sample().count()
    }

    pub(super) fn pin_normals(&mut self) {
        self.pinned.iter().for_each(|pinned| self.normals[pinned.vertex as usize] = pinned.normal);
    }

    /// Puts back what the faces give, over what was estimated or smoothed.
    pub(super) fn flatten(&mut self) {
        for &Pinned { vertex, normal, is_flat } in &self.pinned {
            let curvature = &mut self.curvatures[vertex as usize];
            let e1 = (curvature.e1 - normal * normal.dot(&curvature.e1)).try_normalize(1e-3);
            let [k1, k2] = if is_flat { [0.0; 2] } else { [curvature.k1, curvature.k2] };
            *curvature = Curvature { e1: e1.unwrap_or_else(|| tensor::any_tangent(normal)), k1, k2 };
            self.normals[vertex as usize] = normal;
        }
    }
}
