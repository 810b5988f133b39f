//! One triangle laid out in its own plane, for the least-squares fits over its edges.

use nalgebra::Vector3;

use super::tensor::TangentFrame;

pub(super) struct Facet {
    /// False for a triangle so thin that the rest is meaningless.
    pub has_plane: bool,
    pub frame: TangentFrame,
    /// Edge k runs from corner k to corner k + 1.
    pub edges: [[f32; 2]; 3],
    /// The sums of u², u v and v² over the edges, in units of the first edge's length.
    pub moments: [f32; 3],
    /// One over the first edge's length. `edges` are scaled by it, which keeps the fits in f32's range.
    pub inverse_length: f32,
    /// Each corner's Voronoi area within the triangle.
    pub corner_areas: [f32; 3],
}

impl Facet {
    #[inline(always)]
    pub fn new([a, b, c]: [Vector3<f32>; 3]) -> Self {
        let cross = (b - a).cross(&(c - a));
        let (length, double_area) = ((b - a).norm(), cross.norm());
        let inverse_length = length.recip();
        let frame = TangentFrame::new(cross * double_area.recip(), (b - a) * inverse_length);
        // The corners are (0, 0), (1, 0) and (x, y).
        let x = (c - a).dot(&frame.u) * inverse_length;
        let y = double_area * inverse_length * inverse_length;
        let ([at_a, at_b, at_c], unit_area) = (corner_areas(x, y), length * length);
        Self {
            has_plane: (double_area > 1e-18) & (y > 1e-5 * x.abs().max(1.0)) & (y < 1e5),
            frame,
            edges: [[1.0, 0.0], [x - 1.0, y], [-x, -y]],
            moments: [1.0 + (x - 1.0) * (x - 1.0) + x * x, (2.0 * x - 1.0) * y, 2.0 * y * y],
            inverse_length,
            corner_areas: [at_a * unit_area, at_b * unit_area, at_c * unit_area],
        }
    }
}

/// For the triangle (0, 0), (1, 0), (x, y).
#[inline(always)]
fn corner_areas(x: f32, y: f32) -> [f32; 3] {
    let squared = [1.0, (x - 1.0) * (x - 1.0) + y * y, x * x + y * y];
    // The dot product of the edges that leave a corner is y times the cotangent of its angle.
    let dots = [x, 1.0 - x, x * (x - 1.0) + y * y];
    let (scale, area) = (0.125 / y, 0.5 * y);
    let [ab, bc, ca] = [squared[0] * dots[2], squared[1] * dots[0], squared[2] * dots[1]];
    let mut areas = [(ab + ca) * scale, (bc + ab) * scale, (ca + bc) * scale];
    // Beside an obtuse corner, each other one owns the right triangle that the bisector of its short edge cuts off.
    let tangents = [0.125 * y / dots[0], 0.125 * y / dots[1], 0.125 * y / dots[2]];
    for (corner, next, previous) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        let (at_next, at_previous) = (squared[corner] * tangents[next], squared[previous] * tangents[previous]);
        let obtuse = dots[corner] <= 0.0;
        areas[next] = if obtuse { at_next } else { areas[next] };
        areas[previous] = if obtuse { at_previous } else { areas[previous] };
        areas[corner] = if obtuse { area - at_next - at_previous } else { areas[corner] };
    }
    areas
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corner_areas_are_voronoi_areas() {
        for (x, y, expected) in
            [(0.0, 1.0, [0.25, 0.125, 0.125]), (0.5, 0.25, [0.019_531_25, 0.019_531_25, 0.085_937_5])]
        {
            assert_eq!(corner_areas(x, y), expected);
        }
        let height = 0.75f32.sqrt();
        assert!(corner_areas(0.5, height).iter().all(|area| (area - height / 6.0).abs() < 1e-6));
    }
}
