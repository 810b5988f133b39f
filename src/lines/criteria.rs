//! What is asked of an extraction.

use nalgebra::Vector3;

use crate::camera::Viewpoint;
use crate::family::Family;
use crate::settings::HighlightTest;

/// One family to extract.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The family.
    pub family: Family,
    /// The dimensionless threshold ε, where the family has one.
    pub threshold: f32,
    /// Apply the family's trimming test.
    pub trim: bool,
}

impl From<Family> for Rule {
    /// With rtsc's threshold and test.
    fn from(family: Family) -> Self {
        Self { family, threshold: family.threshold().unwrap_or(0.0) as f32, trim: true }
    }
}

/// How much of the surface that faces away is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Also pass over what a closed surface is sure to hide.
    Visible,
    /// As in rtsc: suggestive lines, ridges, valleys and principal highlights skip triangles that face away.
    FrontFacing,
    /// Skip nothing, for hidden lines.
    Everything,
}

/// Which lines to extract, whatever the view.
#[derive(Clone, Debug, PartialEq)]
pub struct Criteria {
    /// The families.
    pub rules: Vec<Rule>,
    /// The length f, in model space, that makes the thresholds dimensionless.
    pub feature_size: f32,
    /// Let lines fade as they near their threshold.
    pub fade: bool,
    /// Find the zeros of radial curvature on a cubic Hermite curve.
    pub hermite: bool,
    /// Contours run along the edges between front and back faces, in place of the zeros of the interpolated n·v.
    pub exact_contours: bool,
    /// Foreshortening may raise the strength of an apparent ridge to this many times the curvature. A low limit keeps
    /// faint bumps from crowding the outline, and leaves that to the contours.
    pub most_gain: f32,
    /// No apparent ridge is traced in a sliver narrower than this, in model space.
    pub least_width: f32,
    /// No apparent ridge is traced along a contour, where finishing would only drop it.
    pub leaves_contours: bool,
    /// The test that trims principal highlights.
    pub highlight_test: HighlightTest,
    /// Suggestive lines and highlights are defined by the light in place of the eye.
    pub from_light: bool,
    /// The number of isophotes, and of topographic lines.
    pub levels: u32,
    /// How much of the surface is searched.
    pub reach: Reach,
}

impl Criteria {
    /// What stands for the eye in suggestive lines and highlights.
    pub fn viewer<'a>(&self, sight: &'a Sight) -> &'a Viewpoint {
        if self.from_light { &sight.light } else { &sight.eye }
    }

    /// Whether a family's lines lie just where the mesh puts them, and not on the smooth surface that it stands for.
    pub fn is_exact(&self, family: Family) -> bool {
        family.is_exact() || (family == Family::Contours && self.exact_contours)
    }

    /// A rule's threshold for a quantity that scales as curvature squared.
    pub(crate) fn squared_threshold(&self, rule: &Rule) -> f32 {
        rule.threshold / self.squared_unit()
    }

    /// The factor that makes such a quantity dimensionless.
    pub(crate) fn squared_unit(&self) -> f32 {
        self.feature_size * self.feature_size
    }
}

/// One view, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// The eye.
    pub eye: Viewpoint,
    /// The light.
    pub light: Viewpoint,
    /// The unit view axis, pointing back at the eye.
    pub axis: Vector3<f32>,
    /// The size of a pixel of an 800-pixel picture, at the model's centre.
    pub pixel: f32,
}
