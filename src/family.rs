//! The families of lines, with their names and their defaults in rtsc.

use serde::{Deserialize, Serialize};

macro_rules! families {
    ($($variant:ident $name:literal $threshold:expr, $width:literal, $tint:literal, $about:literal;)*) => {
        /// A family of lines.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Family {
            $(#[doc = $about] #[serde(rename = $name)] $variant,)*
        }

        impl Family {
            /// Every family.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in flags and files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// What it shows.
            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => $about),* }
            }

            /// rtsc's dimensionless threshold ε, if the family has one.
            pub fn threshold(self) -> Option<f64> {
                match self { $(Self::$variant => $threshold),* }
            }

            /// Its width in pixels, in a picture of 800 × 800.
            pub fn width(self) -> f64 {
                match self { $(Self::$variant => $width),* }
            }

            /// Its colour as 0xRRGGBB, when lines are coloured by family.
            pub fn tint(self) -> u32 {
                match self { $(Self::$variant => $tint),* }
            }
        }
    };
}

families! {
    ApparentRidges "apparent-ridges" Some(0.1), 2.5, 0x3d3d3d, "Maxima of view-dependent curvature";
    Contours "contours" None, 2.5, 0x008a3c, "Where the surface turns away from the eye";
    SuggestiveContours "suggestive-contours" Some(0.01), 2.5, 0x1747c9, "Contours of nearby views";
    SuggestiveHighlights "suggestive-highlights" Some(0.02), 2.5, 0xd9530b, "Maxima of n·v along the view";
    PrincipalRidges "principal-ridges" Some(0.04), 2.0, 0xd6a100, "Principal highlights on convex surface";
    PrincipalValleys "principal-valleys" Some(0.04), 2.0, 0x00a3a3, "Principal highlights on concave surface";
    Ridges "ridges" Some(0.1), 2.0, 0xc4182c, "Maxima of the greater principal curvature";
    Valleys "valleys" Some(0.1), 2.0, 0x7a2fbf, "Minima of the greater principal curvature";
    Demarcating "demarcating" Some(0.15), 2.0, 0x2a7a6a, "The steepest passages from convex to concave, as at a step";
    Creases "creases" None, 2.5, 0x7a4a12, "Sharp edges";
    Boundaries "boundaries" None, 2.5, 0x14506b, "The rims of an open surface";
    Intersections "intersections" None, 2.5, 0xb0306a, "Where surfaces pass through each other";
    Tangents "tangents" None, 1.0, 0x3f8f8f, "Where a round meets its neighbours";
    Materials "materials" None, 1.5, 0x3a7d7d, "Where the material changes";
    Sections "sections" None, 1.0, 0x9a5b5b, "The hatching of the faces that a section cuts";
    Silhouette "silhouette" None, 6.0, 0x000000, "The exterior outline, half hidden by the mesh";
    Parabolic "parabolic" None, 2.0, 0xe0449c, "Zeros of Gaussian curvature";
    MeanCurvatureZeros "mean-curvature-zeros" None, 2.0, 0x5c9e1c, "Zeros of mean curvature";
    TorsionZeros "torsion-zeros" None, 2.0, 0xa8326e, "Zeros of radial torsion, extracted naively";
    SuggestiveLimit "suggestive-limit" Some(0.01), 2.0, 0x6c8ee0, "The edge of the suggestive-contour test";
    Isophotes "isophotes" None, 1.0, 0x8a7a3a, "Lines of equal n·l";
    Topographic "topographic" None, 1.0, 0x4a7a8a, "Lines of equal depth";
    Wireframe "wireframe" None, 0.6, 0x808080, "Every edge of the mesh";
    Normals "normals" None, 1.0, 0xb8860b, "A glyph along each vertex's normal";
    FirstDirections "first-directions" None, 1.0, 0xd02020, "A glyph along each vertex's e1";
    SecondDirections "second-directions" None, 1.0, 0x2060d0, "A glyph along each vertex's e2";
    AsymptoticDirections "asymptotic-directions" None, 1.0, 0xe07820, "Glyphs along directions of zero curvature";
}

impl Family {
    /// The papers' abbreviations, and the names that stand for two families.
    pub const ALIASES: &[(&str, &[Self])] = &[
        ("ar", &[Self::ApparentRidges]),
        ("c", &[Self::Contours]),
        ("sc", &[Self::SuggestiveContours]),
        ("sh", &[Self::SuggestiveHighlights]),
        ("ph", &[Self::PrincipalRidges, Self::PrincipalValleys]),
        ("principal-highlights", &[Self::PrincipalRidges, Self::PrincipalValleys]),
        ("principal-directions", &[Self::FirstDirections, Self::SecondDirections]),
    ];

    /// The families that a name or an alias stands for.
    pub fn named(name: &str) -> Option<&'static [Self]> {
        let alias = Self::ALIASES.iter().find(|(alias, _)| *alias == name).map(|&(_, families)| families);
        alias.or_else(|| Self::ALL.iter().find(|family| family.name() == name).map(std::slice::from_ref))
    }

    /// Whether its lines always lie just where the mesh's own faces put them.
    pub(crate) fn is_exact(self) -> bool {
        use Family::*;
        matches!(self, Creases | Boundaries | Intersections | Wireframe | Tangents | Sections | Materials)
    }

    /// Whether the highlight paper draws it in white.
    pub(crate) fn is_highlight(self) -> bool {
        matches!(self, Self::SuggestiveHighlights | Self::PrincipalRidges | Self::PrincipalValleys)
    }

    /// Whether its lines are found by a threshold, and so are judged as whole strokes when a drawing is finished.
    pub(crate) fn is_finished(self) -> bool {
        self.has_test() && self != Self::Contours
    }

    /// Its width in a finished drawing, where the outline is a little heavier than the lines inside it.
    pub(crate) fn finished_width(self) -> f64 {
        match self {
            Self::Contours | Self::Boundaries | Self::Silhouette => self.width(),
            _ => self.width().min(2.0),
        }
    }

    /// Whether a test trims its lines.
    #[doc(hidden)]
    pub fn has_test(self) -> bool {
        self == Self::Contours || (self.threshold().is_some() && self != Self::SuggestiveLimit)
    }
}
