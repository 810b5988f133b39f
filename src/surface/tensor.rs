//! Tangent frames, and symmetric tensors moved between them by the smallest rotation of one plane onto the other.

use nalgebra::{Vector3, Vector4};

/// An orthonormal frame of a tangent plane: `u`, and `normal × u`.
#[derive(Clone, Copy)]
pub(super) struct TangentFrame {
    pub normal: Vector3<f32>,
    pub u: Vector3<f32>,
    pub v: Vector3<f32>,
}

impl TangentFrame {
    #[inline(always)]
    pub fn new(normal: Vector3<f32>, u: Vector3<f32>) -> Self {
        Self { normal, u, v: normal.cross(&u) }
    }

    /// The coordinates of a vector's projection into the plane.
    #[inline(always)]
    pub fn project(&self, vector: Vector3<f32>) -> [f32; 2] {
        [vector.dot(&self.u), vector.dot(&self.v)]
    }

    /// Where the first axis `u` of the plane with `normal` lands, once that plane is turned onto this one.
    #[inline(always)]
    pub fn turn_to(&self, normal: Vector3<f32>, u: Vector3<f32>) -> Turn {
        let alignment = 1.0 + normal.dot(&self.normal);
        let lift = if alignment > 1e-6 { u.dot(&self.normal) / alignment } else { 0.0 };
        let [cos, sin] = self.project(u - normal * lift);
        Turn { cos, sin }
    }
}

/// Some unit vector perpendicular to a unit `normal` (Duff et al. 2017).
#[inline(always)]
pub(super) fn any_tangent(normal: Vector3<f32>) -> Vector3<f32> {
    let sign = 1f32.copysign(normal.z);
    let shear = -normal.x / (sign + normal.z);
    Vector3::new(1.0 + sign * shear * normal.x, sign * shear * normal.y, -sign * normal.x)
}

/// A new first axis, in the old frame of the same plane.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub cos: f32,
    pub sin: f32,
}

impl Turn {
    #[inline(always)]
    pub fn back(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    /// The entries (uu, uv, vv) of a 2×2 tensor in the new frame.
    #[inline(always)]
    pub fn quadratic(self, [uu, uv, vv]: [f32; 3]) -> Vector3<f32> {
        let (cc, cs, ss) = (self.cos * self.cos, self.cos * self.sin, self.sin * self.sin);
        Vector3::new(
            uu * cc + 2.0 * uv * cs + vv * ss,
            (vv - uu) * cs + uv * (cc - ss),
            uu * ss - 2.0 * uv * cs + vv * cc,
        )
    }

    /// The entries (uuu, uuv, uvv, vvv) of a 2×2×2 tensor in the new frame.
    #[inline(always)]
    pub fn cubic(self, [uuu, uuv, uvv, vvv]: [f32; 4]) -> Vector4<f32> {
        // Contracting with a new axis leaves a 2×2 tensor.
        let (first, second) = (self.quadratic([uuu, uuv, uvv]), self.quadratic([uuv, uvv, vvv]));
        let along_u = first * self.cos + second * self.sin;
        Vector4::new(along_u.x, along_u.y, along_u.z, second.z * self.cos - first.z * self.sin)
    }
}
