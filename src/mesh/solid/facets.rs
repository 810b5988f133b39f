//! The coplanar regions of a mesh: a solid's flat faces, and the facets of its curved ones.

use super::geometry::Point;
use nalgebra::Vector4;

use super::shell::Shell;
use crate::lists::Lists;
use crate::mesh::indices::NONE;
use crate::parallel::{mapped, sorted_order};

/// Two triangles this nearly parallel, in radians, lie in one plane but for rounding.
pub(in crate::mesh) const COPLANAR: f64 = 1e-3;

/// How far single precision and six digits move a vertex.
const ROUNDING: f64 = 2e-6;

pub(in crate::mesh) struct Facets {
    /// Roughly from the largest down.
    pub(super) all: Vec<Facet>,
    pub(super) of_triangle: Vec<u32>,
    /// The half-edges around each.
    pub(super) borders: Lists,
}

#[derive(Clone, Copy)]
pub(in crate::mesh) struct Facet {
    pub area: f64,
    pub triangles: u32,
    pub(super) normal: Point,
    /// Its centroid.
    pub(super) point: Point,
}

impl Facets {
    /// Each grows from its largest triangle and is held to that one's plane, so small bends cannot add up to a curve.
    pub fn new(shell: &Shell) -> Self {
        let vectors: Vec<_> = (0..shell.triangles.len() as u32).map(|triangle| shell.area_vector(triangle)).collect();
        // The bits of a positive float rise with it.
        let seeds = sorted_order(&mapped(&vectors, |vector| !(vector.norm() as f32).to_bits() & (u32::MAX >> 1)), 31);
        let (mut all, mut of_triangle, mut pending) = (Vec::new(), vec![NONE; vectors.len()], Vec::new());
        for seed in seeds {
            if of_triangle[seed as usize] != NONE {
                continue;
            }
            let normal = vectors[seed as usize].try_normalize(0.0).unwrap_or_else(Point::z);
            let (mut moment, mut sum, mut triangles) = (Vector4::zeros(), Point::zeros(), 0);
            of_triangle[seed as usize] = all.len() as u32;
            pending.push(seed);
            while let Some(triangle) = pending.pop() {
                (sum, triangles) = (sum + vectors[triangle as usize], triangles + 1);
                moment += shell.corners(triangle).iter().sum::<Point>().push(3.0)
                    * (vectors[triangle as usize].norm() + 1e-30);
                for entry in (3 * triangle..3 * triangle + 3).filter_map(|own| shell.twin(own)) {
                    let (other, own) = (entry / 3, vectors[entry as usize / 3].try_normalize(0.0).unwrap_or(normal));
                    // Rounding tilts a sliver far more than it lifts its tip.
                    let (bend, lift) = ((own - normal).norm(), normal.dot(&(shell.apex(entry) - shell.ends(entry)[0])));
                    let is_coplanar = bend < COPLANAR || (bend < 0.1 && lift.abs() < ROUNDING);
                    if of_triangle[other as usize] == NONE && is_coplanar {
                        of_triangle[other as usize] = all.len() as u32;
                        pending.push(other);
                    }
                }
            }
            let point = moment.xyz() / moment.w;
            all.push(Facet { area: sum.norm(), triangles, normal: sum.try_normalize(0.0).unwrap_or(normal), point });
        }
        let of = |half_edge: u32| of_triangle[half_edge as usize / 3];
        let on_border = shell.half_edges().filter(|&own| shell.twin(own).map(of) != Some(of(own)));
        Self { borders: Lists::new(all.len(), on_border.map(|own| (of(own), own))), all, of_triangle }
    }

    #[inline]
    pub(super) fn index(&self, half_edge: u32) -> u32 {
        self.of_triangle[half_edge as usize / 3]
    }

    #[inline]
    pub fn beside(&self, half_edge: u32) -> &Facet {
        &self.all[self.index(half_edge) as usize]
    }
}
