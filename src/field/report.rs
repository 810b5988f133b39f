//! What was found in a field, and chosen for it.

use std::fmt;

use serde::Serialize;

use crate::settings::{NormalY, Preparation};

/// What a volume, a function or a map held, and the choices that were made. Each choice has the name of its setting.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum FieldReport {
    /// A volume.
    Volume {
        /// Its samples along each axis.
        size: [usize; 3],
        /// Its least and its greatest value.
        range: [f32; 2],
        /// The levels or the labels that are drawn.
        level: Vec<f64>,
        /// Its values are labels.
        labels: bool,
        /// The width of the blur, in the shortest sides of a voxel.
        blur: f64,
    },
    /// An implicit surface.
    Implicit {
        /// How far from the origin it was sought.
        bounds: f64,
    },
    /// A depth, normal or height map.
    Map {
        /// Its width and height.
        size: [usize; 2],
        /// The width of the blur, in its pixels.
        blur: f64,
        /// The way that its normals' y points, if it has normals.
        normal_y: Option<NormalY>,
        /// The focal length in pixels that was assumed, for depths with no intrinsics.
        assumed_focal_length: Option<f64>,
        /// The range of a height map's heights, over its longer side.
        relief: Option<f64>,
    },
}

impl FieldReport {
    /// Whether something that decides the drawing was guessed, and not given.
    #[doc(hidden)]
    pub fn has_guess(&self, given: &Preparation) -> bool {
        match self {
            Self::Volume { .. } => given.level.is_none(),
            Self::Implicit { .. } => false,
            Self::Map { normal_y, assumed_focal_length, relief, .. } => {
                *normal_y != given.normal_y
                    || assumed_focal_length.is_some()
                    || (relief.is_some() && given.relief.is_none())
            }
        }
    }
}

/// One line, such as "a volume of 64 × 64 × 32 with values from 0 to 255, at level 97.5".
impl fmt::Display for FieldReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Volume { size: [x, y, z], range: [least, most], level, labels, .. } => {
                write!(out, "a volume of {x} × {y} × {z} with values from {least} to {most}, ")?;
                let list = level.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
                match (labels, level.len()) {
                    (true, 1) => write!(out, "as the label {list}"),
                    (true, count) => write!(out, "as {count} labels"),
                    (false, 1) => write!(out, "at level {list}"),
                    (false, _) => write!(out, "at levels {list}"),
                }
            }
            Self::Implicit { bounds } => write!(out, "an implicit surface within {bounds} of the origin"),
            Self::Map { size: [width, height], normal_y, assumed_focal_length, relief, .. } => {
                let kind = if relief.is_some() { "height map" } else { "map" };
                write!(out, "a {kind} of {width} × {height}")?;
                normal_y.iter().try_for_each(|y| write!(out, ", with its normals' y {}", y.name()))?;
                relief.iter().try_for_each(|relief| write!(out, ", with a relief of {relief} of its longer side"))?;
                let mut guesses = assumed_focal_length.iter();
                guesses.try_for_each(|focal| write!(out, ", with no intrinsics, so a focal length of {focal} pixels"))
            }
        }
    }
}
