//! Boxes along the axes of model space.

use nalgebra::Vector3;

#[derive(Clone, Copy)]
pub(crate) struct Aabb {
    pub low: Vector3<f32>,
    pub high: Vector3<f32>,
}

impl Aabb {
    pub const EMPTY: Self =
        Self { low: Vector3::new(f32::MAX, f32::MAX, f32::MAX), high: Vector3::new(f32::MIN, f32::MIN, f32::MIN) };

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vector3<f32>>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.with(Self { low: point, high: point }))
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.inf(&other.low), high: self.high.sup(&other.high) }
    }

    pub fn middle(&self) -> Vector3<f32> {
        self.low.lerp(&self.high, 0.5)
    }

    pub fn diagonal(&self) -> f32 {
        (self.high - self.low).norm()
    }

    /// The widest gap between the two along an axis. It is negative where they overlap.
    #[inline]
    pub fn gap(&self, other: &Self) -> f32 {
        (other.low - self.high).sup(&(self.low - other.high)).max()
    }
}
