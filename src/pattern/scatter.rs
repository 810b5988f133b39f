//! Points spread evenly over a surface, or over the part of it that is wanted.

use nalgebra::{Matrix3, Vector3};

use super::site::Site;
use crate::surface::Surface;

/// The part of a surface that a pattern covers.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'a> {
    Whole,
    /// Where a test of a ball, by its centre and radius, says that some of the ball may be wanted.
    Where(&'a (dyn Fn(Vector3<f32>, f32) -> bool + Sync)),
}

impl Extent<'_> {
    pub fn is_whole(self) -> bool {
        matches!(self, Self::Whole)
    }

    #[inline]
    pub(super) fn reaches(self, centre: Vector3<f32>, radius: f32) -> bool {
        match self {
            Self::Whole => true,
            Self::Where(test) => test(centre, radius),
        }
    }
}

/// A part of a triangle.
struct Patch {
    triangle: u32,
    /// Each column has the weights of one of its corners.
    corners: Matrix3<f32>,
    area: f32,
}

/// Halves each triangle until its parts have an area of at most `most`, and visits those within the extent.
fn patches(surface: &Surface, extent: Extent, most: f32, mut visit: impl FnMut(&Patch)) {
    let mut stack = Vec::new();
    for (triangle, &vertices) in (0..).zip(surface.triangles()) {
        // A cut face has hatching of its own.
        if surface.labels().of(triangle as usize).is_cut() {
            continue;
        }
        let whole @ [a, b, c] = surface.corners(vertices);
        stack.push(Patch { triangle, corners: Matrix3::identity(), area: 0.5 * (b - a).cross(&(c - a)).norm() });
        while let Some(patch) = stack.pop() {
            if patch.area <= most && extent.is_whole() {
                visit(&patch);
                continue;
            }
            let points = Matrix3::from_columns(&whole) * patch.corners;
            let lengths = Vector3::from_fn(|k, _| (points.column((k + 1) % 3) - points.column(k)).norm());
            let (from, longest) = lengths.argmax();
            if !extent.reaches(points.column_mean(), 0.67 * longest) {
                continue;
            } else if patch.area <= most {
                visit(&patch);
                continue;
            }
            let ends = [from, (from + 1) % 3];
            let middle = (patch.corners.column(ends[0]) + patch.corners.column(ends[1])) / 2.0;
            stack.extend(ends.map(|end| {
                let mut corners = patch.corners;
                corners.set_column(end, &middle);
                Patch { triangle, corners, area: patch.area / 2.0 }
            }));
        }
    }
}

/// The area within an extent, counted in patches of at most the area `grain`.
pub(crate) fn area_within(surface: &Surface, extent: Extent, grain: f32) -> f32 {
    let mut area = 0.0;
    patches(surface, extent, grain, |patch| area += f64::from(patch.area));
    area as f32
}

/// Visits one point for each `area` of the surface, in the order of its triangles. They are the same every time.
pub(super) fn scatter(surface: &Surface, extent: Extent, area: f32, mut visit: impl FnMut(Site)) {
    let (mut random, mut owed) = (fastrand::Rng::with_seed(0), 0.5);
    patches(surface, extent, 2.0 * area, |patch| {
        owed += patch.area / area;
        while owed >= 1.0 {
            let (a, b) = (random.f32(), random.f32());
            let weights = Vector3::new(a.min(b), (a - b).abs(), 1.0 - a.max(b));
            visit(Site::new(surface, patch.triangle, patch.corners * weights));
            owed -= 1.0;
        }
    });
}
