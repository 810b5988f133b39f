//! Between a file's coordinates and model space.

use nalgebra::{Matrix3, Vector3};

use crate::parallel::{BLOCK, Jobs};
use crate::{Error, MeshError, Result};

/// Where model space lies in the file's coordinates: `file = centre + radius * model`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The centre of the box around the vertices in use.
    pub centre: Vector3<f64>,
    /// The distance from there to the farthest of them.
    pub radius: f64,
}

impl Placement {
    /// A point of model space in the file's coordinates.
    pub fn to_file(&self, point: Vector3<f32>) -> Vector3<f64> {
        self.centre + point.cast() * self.radius
    }

    /// A finite point of the file in model space, cut off where its square would overflow.
    pub(crate) fn to_model(self, point: [f64; 3]) -> Vector3<f64> {
        ((Vector3::from(point) - self.centre) / self.radius).map(|coordinate| coordinate.clamp(-1e100, 1e100))
    }

    /// The placement that puts finite `points` in the unit sphere.
    pub(crate) fn around(points: &[[f64; 3]]) -> Result<Self> {
        let [low, high] = box_around(points, |&point| point.into());
        // Halving first, and measuring in units of the box, keeps squares from overflowing or vanishing.
        let centre = low / 2.0 + high / 2.0;
        let unit = (high / 2.0 - low / 2.0).max();
        if unit < f64::MIN_POSITIVE {
            return Err(Error::Mesh(MeshError::NoExtent));
        }
        let square = |&point: &[f64; 3]| ((Vector3::from(point) - centre) / unit).norm_squared();
        let squares = points.chunks(BLOCK).map_jobs(|block| block.iter().map(square).fold(0.0, f64::max));
        let radius = unit * squares.into_iter().fold(0.0, f64::max).sqrt();
        if radius.is_infinite() {
            return Err(Error::Mesh(MeshError::Overflow));
        }
        Ok(Self { centre, radius })
    }
}

/// A rotation or reflection, then a uniform scaling, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Similarity {
    pub turn: Matrix3<f64>,
    pub scale: f64,
    pub shift: Vector3<f64>,
}

impl Similarity {
    pub const IDENTITY: Self = Self {
        turn: Matrix3::new(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0),
        scale: 1.0,
        shift: Vector3::new(0.0, 0.0, 0.0),
    };

    /// From the file's coordinates to a model space.
    pub fn into_model(Placement { centre, radius }: Placement) -> Self {
        Self { scale: radius.recip(), shift: -centre / radius, ..Self::IDENTITY }
    }

    pub fn after(&self, first: &Self) -> Self {
        Self { turn: self.turn * first.turn, scale: self.scale * first.scale, shift: self.of(first.shift) }
    }

    #[inline]
    pub fn of(&self, point: Vector3<f64>) -> Vector3<f64> {
        self.turn * point * self.scale + self.shift
    }

    pub fn mirrors(&self) -> bool {
        self.turn.determinant() < 0.0
    }
}

/// From model space to the file's coordinates.
impl From<Placement> for Similarity {
    fn from(Placement { centre, radius }: Placement) -> Self {
        Self { scale: radius, shift: centre, ..Self::IDENTITY }
    }
}

/// The lowest and highest corners of the box around the `place` of each point.
pub(crate) fn box_around<P: Sync>(points: &[P], place: impl Fn(&P) -> Vector3<f64> + Sync) -> [Vector3<f64>; 2] {
    box_of_boxes(points.chunks(BLOCK).map_jobs(|block| box_of_boxes(block.iter().map(|point| [place(point); 2]))))
}

pub(crate) fn box_of_boxes(boxes: impl IntoIterator<Item = [Vector3<f64>; 2]>) -> [Vector3<f64>; 2] {
    let empty = [Vector3::repeat(f64::INFINITY), Vector3::repeat(f64::NEG_INFINITY)];
    boxes.into_iter().fold(empty, |a, b| [a[0].inf(&b[0]), a[1].sup(&b[1])])
}
