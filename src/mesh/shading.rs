//! How a file shades each corner of a triangle, which tells the edges that its author meant to be hard.

use nalgebra::{Vector2, Vector3};

/// The shading of a mesh with more triangles than this is not read. At that density, the shape tells enough.
pub(crate) const MOST_SHADED_TRIANGLES: usize = 200_000;

/// Normals more than 6° apart differ. Their code moves each by up to 1°, which leaves any hard edge of 10° hard.
const SAME_COSINE: f32 = 0.9945;

/// The steps along each side of the octahedral map of normals (Meyer et al. 2010).
const STEPS: u16 = 253;
/// Smaller codes are smoothing groups.
const FIRST_NORMAL: u16 = u16::MAX - STEPS * STEPS;

/// Nothing, flat shading, a smoothing group or a normal, in two bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub(crate) struct Shading(u16);

impl Shading {
    pub const UNKNOWN: Self = Self(0);
    pub const FLAT: Self = Self(1);

    /// A smoothing group. Group 0 is flat.
    pub fn group(number: u64) -> Self {
        if number == 0 { Self::FLAT } else { Self(2 + (number % u64::from(FIRST_NORMAL - 2)) as u16) }
    }

    pub fn normal(normal: [f64; 3]) -> Self {
        let normal = Vector3::from(normal) / Vector3::from(normal).abs().sum();
        if !normal.sum().is_finite() {
            return Self::UNKNOWN;
        }
        let point = normal.cast::<f32>().xy();
        let point = if normal.z < 0.0 { folded(point) } else { point };
        let [x, y] = [point.x, point.y].map(|share| ((share + 1.0) * f32::from(STEPS / 2)).round() as u16);
        Self(FIRST_NORMAL + y * STEPS + x)
    }

    fn direction(self) -> Option<Vector3<f32>> {
        let code = self.0.checked_sub(FIRST_NORMAL)?;
        let point = Vector2::new(code % STEPS, code / STEPS).map(|step| f32::from(step) / f32::from(STEPS / 2) - 1.0);
        let z = 1.0 - point.abs().sum();
        Some(if z < 0.0 { folded(point) } else { point }.push(z).normalize())
    }

    /// Whether two corners at one place are shaded apart. `None` if the file does not say.
    pub fn differs_from(self, other: Self) -> Option<bool> {
        match (self.direction(), other.direction()) {
            _ if self == Self::UNKNOWN || other == Self::UNKNOWN => None,
            (Some(own), Some(other)) => Some(own.dot(&other) < SAME_COSINE),
            _ => Some(self != other || self == Self::FLAT),
        }
    }
}

/// Between the octahedron's upper and lower halves.
fn folded(point: Vector2<f32>) -> Vector2<f32> {
    point.yx().zip_map(&point, |other, own| (1.0 - other.abs()).copysign(own))
}
