//! What can be wrong with a volume, an implicit surface or a map, however it was read.

/// Why a volume, a function or a map gives nothing that can be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldError {
    /// The values do not fill the array's shape.
    #[error("its shape, {}, does not hold the {values} values that there are", sides(shape))]
    WrongCount {
        /// The shape.
        shape: Vec<usize>,
        /// The number of values.
        values: usize,
    },
    /// The array is too thin to hold a surface.
    #[error("it measures {}, and needs at least 2 samples along each axis", sides(.0))]
    TooThin(Vec<usize>),
    /// The array is past [`limits::VOXELS`](crate::limits::VOXELS) or [`limits::MAP_PIXELS`](crate::limits::MAP_PIXELS).
    #[error("it measures {}, past the limit of {limit} samples; crop it or scale it down", sides(shape))]
    PastLimit {
        /// The shape.
        shape: Vec<usize>,
        /// The samples that are allowed.
        limit: u64,
    },
    /// The matrix from a voxel's index to its place cannot be used.
    #[error(
        "its spacing or orientation is flat, not finite or out of range; a voxel's sides must be from 1e-12 to 1e12, \
         and within a factor of 1000 of each other"
    )]
    BadSpacing,
    /// A volume has one value everywhere, or none that is finite.
    #[error("all its samples are alike, so it holds no surface")]
    Uniform,
    /// A volume never crosses the level, once it is blurred.
    #[error("it has no surface at level {level}; its values run from {} to {}", range[0], range[1])]
    NoSurface {
        /// The level.
        level: f64,
        /// The least and the greatest value.
        range: [f32; 2],
    },
    /// A function does not change sign within so far of the origin.
    #[error(
        "the function does not change sign within {0} of the origin; change the bounds, or make it negative inside"
    )]
    NoZeros(f64),
    /// An expression has a mistake.
    #[error("{cause}\n  {text}\n  {:>width$}", "^", width = column + 1)]
    Expression {
        /// The expression, on one line.
        text: String,
        /// The characters before the mistake.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A mask, a normal map or a camera is for a picture of another size.
    #[error("the map is {} pixels, but its {what} is for {}", sides(map), sides(other))]
    SizesDiffer {
        /// The map's width and height.
        map: [usize; 2],
        /// What differs.
        what: &'static str,
        /// Its width and height.
        other: [usize; 2],
    },
    /// A camera's matrix cannot be used.
    #[error(
        "the intrinsics are not [fx 0 cx; 0 fy cy; 0 0 1] in pixels, with fx and fy positive and nearly equal, and a \
         view of 1 to 150 degrees"
    )]
    BadIntrinsics,
    /// Every pixel of a map is masked or missing.
    #[error("no part of the map holds a surface; check its mask, and that it is the kind of map that it is read as")]
    EmptyMap,
    /// The vectors of a normal map are not unit normals in the camera's frame.
    #[error("most of its pixels are not unit normals that face the camera; give a normal map in the camera's frame")]
    NotNormals,
}

fn sides(shape: &[usize]) -> String {
    shape.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ")
}
