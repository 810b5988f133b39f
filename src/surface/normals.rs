//! Vertex normals with the weights of Max, "Weights for Computing Vertex Normals from Facet Normals" (1999),
//! which are exact on a sphere.

use nalgebra::Vector3;

use super::Surface;

pub(super) fn at_vertices(surface: &Surface) -> Vec<Vector3<f32>> {
    surface.sums.sum(
        &surface.triangles,
        [&surface.positions],
        #[inline(always)]
        |[[a, b, c]]| {
            let (ab, bc, ca) = ((b - a).norm_squared(), (c - b).norm_squared(), (a - c).norm_squared());
            let normal = (b - a).cross(&(c - a));
            let weighted = [normal * (ab * ca).recip(), normal * (bc * ab).recip(), normal * (ca * bc).recip()];
            (ab.min(bc).min(ca) > 1e-16, weighted)
        },
        unit,
    )
}

/// Weighted by area. They are not exact on a sphere, but the noise in them cancels when they are blurred.
pub(super) fn by_area(surface: &Surface) -> Vec<Vector3<f32>> {
    surface.sums.sum(
        &surface.triangles,
        [&surface.positions],
        #[inline(always)]
        |[[a, b, c]]| (true, [(b - a).cross(&(c - a)); 3]),
        unit,
    )
}

#[inline(always)]
fn unit(sum: Vector3<f32>, _: [Vector3<f32>; 1]) -> Vector3<f32> {
    let length = sum.norm();
    let part = |own: f32, otherwise: f32| if length <= 0.0 { otherwise } else { own / length };
    Vector3::new(part(sum.x, 0.0), part(sum.y, 0.0), part(sum.z, 1.0))
}
