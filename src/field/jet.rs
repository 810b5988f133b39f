//! From a field's derivatives to the geometry of its level surface.
//!
//! The field F rises outward. Then n = ∇F / |∇F|, and on tangents II(a, b) = H(a, b) / |∇F|, with H the Hessian.
//! Differentiating that along the surface, with T the third derivative, gives
//! C(a, b, c) |∇F| = T(a, b, c) − II(a, b) H(n, c) − II(b, c) H(n, a) − II(c, a) H(n, b).

use nalgebra::{Matrix3, Vector3};

use crate::mesh::LocalShape;

/// A field's value and its first three derivatives at a point.
#[derive(Clone, Copy)]
pub(super) struct Jet {
    pub value: f32,
    pub gradient: Vector3<f32>,
    pub hessian: Matrix3<f32>,
    /// The derivative of the Hessian along each axis.
    pub third: [Matrix3<f32>; 3],
}

impl Jet {
    /// `partial` is given how many times to differentiate along each axis.
    #[inline(always)]
    pub fn of_partials(partial: impl Fn([usize; 3]) -> f32) -> Self {
        let hessian = |[x, y, z]: [usize; 3]| {
            let (xx, yy, zz) = (partial([x + 2, y, z]), partial([x, y + 2, z]), partial([x, y, z + 2]));
            let (xy, xz, yz) = (partial([x + 1, y + 1, z]), partial([x + 1, y, z + 1]), partial([x, y + 1, z + 1]));
            Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz)
        };
        Self {
            value: partial([0; 3]),
            gradient: Vector3::new(partial([1, 0, 0]), partial([0, 1, 0]), partial([0, 0, 1])),
            hessian: hessian([0; 3]),
            third: [hessian([1, 0, 0]), hessian([0, 1, 0]), hessian([0, 0, 1])],
        }
    }

    #[inline(always)]
    fn third_along(&self, direction: Vector3<f32>) -> Matrix3<f32> {
        self.third[0] * direction.x + self.third[1] * direction.y + self.third[2] * direction.z
    }

    /// The derivatives a short step away, by Taylor's series.
    #[inline(always)]
    pub fn moved(&self, step: Vector3<f32>) -> Self {
        let change = self.third_along(step);
        Self { gradient: self.gradient + (self.hessian + change * 0.5) * step, hessian: self.hessian + change, ..*self }
    }

    /// The level surface through the point. `to_field` takes a vector in space to the field's coordinates.
    /// `None` where the field has no slope, or no finite derivatives.
    #[inline(always)]
    pub fn shape(&self, to_field: &Matrix3<f32>) -> Option<LocalShape> {
        let gradient = to_field.tr_mul(&self.gradient);
        let slope = gradient.norm();
        let normal = gradient / slope;
        let bend = |tangent: Vector3<f32>| to_field.tr_mul(&(self.hessian * (to_field * tangent))) / slope;
        let mut shape = LocalShape::new(normal, bend);
        let ([k1, k2], e1) = (shape.k, shape.e1);
        let (e2, along_normal) = (normal.cross(&e1), bend(normal));
        let (h1, h2, u, v) = (along_normal.dot(&e1), along_normal.dot(&e2), to_field * e1, to_field * e2);
        let (uu, vv) = (self.third_along(u) * u / slope, self.third_along(v) * v / slope);
        shape.derivative =
            [uu.dot(&u) - 3.0 * k1 * h1, uu.dot(&v) - k1 * h2, vv.dot(&u) - k2 * h1, vv.dot(&v) - 3.0 * k2 * h2];
        (slope.is_normal() && shape.derivative.iter().all(|entry| entry.is_finite())).then_some(shape)
    }
}
