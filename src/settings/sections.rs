//! The settings themselves: each one's name, help, type, default, heading and range.
//!
//! A setting that is `None` follows from the mesh, the style or the other settings.

use std::collections::BTreeMap;

use toml::Value;

use super::Kind::{Choice, Colour, Count, Families, Matrix, Number, PerFamily, Scale, Size, Switch};
use super::choices::*;
use super::xf::Xf;
use super::{Group, Paint, Setting};
use crate::family::Family;
use crate::limits::SUBDIVISIONS;

macro_rules! section {
    ($(#[$about:meta])* $section:ident in $member:ident {
        $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr, $group:ident, $kind:expr;)*
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $section {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl Default for $section {
            fn default() -> Self {
                Self { $($field: $default),* }
            }
        }

        impl $section {
            pub(super) fn table() -> Vec<Setting> {
                vec![$(Setting {
                    name: stringify!($field).replace('_', "-"),
                    group: Group::$group,
                    help: concat!($($help),+).trim_ascii(),
                    kind: $kind,
                    read: |settings| Value::try_from(&settings.$member.$field).ok(),
                    write: |settings, value| {
                        settings.$member.$field = value.map_or(Ok($default), Value::try_into)?;
                        Ok(())
                    },
                }),*]
            }
        }
    };
}

section! {
    /// What is done to a mesh before it is drawn.
    Preparation in preparation {
        /// Take the mesh as the file has it, with rtsc's thresholds: no repair, creases, smoothing or subdivision
        /// unless asked for.
        as_is: bool = false, Mesh, Switch;
        /// Weld, drop duplicate and degenerate faces, and wind faces outward.
        repair: Option<bool> = None, Mesh, Switch;
        /// Join vertices that have exactly the same position, even with no other repair.
        weld: bool = false, Mesh, Switch;
        /// Draw back faces too. By default, open and non-orientable surfaces are.
        two_sided: Option<bool> = None, Mesh, Switch;
        /// Edges that bend by more than this many degrees are creases; 180 gives none.
        crease_angle: Option<f64> = None, Mesh, Number(0.0, 180.0);
        /// Steps of Loop subdivision.
        subdivide: Option<u32> = None, Mesh, Count(0, SUBDIVISIONS);
        /// Blur away detail finer than this many pixels of an 800-pixel picture.
        denoise: Option<f64> = None, Mesh, Number(0.0, 20.0);
        /// Smooth positions over this many edge lengths; rtsc's first step is 0.5.
        smooth_positions: Option<f64> = None, Mesh, Number(0.0, 8.0);
        /// Smooth normals over this many edge lengths.
        smooth_normals: Option<f64> = None, Mesh, Number(0.0, 8.0);
        /// Smooth curvature over this many edge lengths.
        smooth_curvature: Option<f64> = None, Mesh, Number(0.0, 8.0);
        /// Smooth the derivative of curvature over this many edge lengths.
        smooth_derivative: Option<f64> = None, Mesh, Number(0.0, 8.0);
    }
}

section! {
    /// The camera and the picture's size.
    Framing in framing {
        /// The picture's size in pixels.
        size: [u32; 2] = [800, 800], Camera, Size;
        /// Degrees to the right of the front view.
        azimuth: f64 = 30.0, Camera, Number(-360.0, 360.0);
        /// Degrees above the horizon.
        elevation: f64 = 15.0, Camera, Number(-90.0, 90.0);
        /// The file's axis that points up.
        up: Axis = Axis::Y, Camera, Choice(Axis::WORDS);
        /// A matrix from the file's coordinates to the eye's, in place of azimuth, elevation and framing.
        camera: Option<Xf> = None, Camera, Matrix;
        /// The projection.
        projection: Projection = Projection::Perspective, Camera, Choice(Projection::WORDS);
        /// The angle across the picture's diagonal in degrees; rtsc's 38.58 by default.
        fov: Option<f64> = None, Camera, Number(1.0, 150.0);
        /// What fills the picture.
        frame: Frame = Frame::Tight, Camera, Choice(Frame::WORDS);
        /// Magnify the middle of the picture.
        zoom: f64 = 1.0, Camera, Scale(0.01, 1000.0);
        /// Find the lines for this camera, and look at them from the other.
        lines_camera: Option<Xf> = None, Camera, Matrix;
    }
}

section! {
    /// The lines and their look.
    Drawing in drawing {
        /// How lines are found.
        method: Option<Method> = None, Lines, Choice(Method::WORDS);
        /// The families to draw, or none. By default, the style's.
        lines: Option<Vec<Family>> = None, Lines, Families;
        /// Below 1 for fewer lines, above 1 for more.
        detail: f64 = 1.0, Lines, Scale(0.1, 10.0);
        /// A family's dimensionless threshold; higher gives fewer lines.
        threshold: BTreeMap<Family, f64> = BTreeMap::new(), Lines, PerFamily(&Scale(0.0, 100.0), |f| f.threshold().is_some());
        /// The length that makes thresholds dimensionless, in the file's units.
        feature_size: Option<f64> = None, Lines, Scale(1e-300, 1e300);
        /// Let lines fade as they near their threshold.
        fade: bool = true, Lines, Switch;
        /// Families to draw whole, without the test that trims them.
        untrimmed: Vec<Family> = Vec::new(), Lines, Families;
        /// Draw hidden lines too, with this opacity.
        hidden: f64 = 0.0, Lines, Number(0.0, 1.0);
        /// Place suggestive lines by Hermite interpolation, which is smoother on a coarse mesh.
        hermite: bool = false, Lines, Switch;
        /// Run contours along the mesh's edges, which leaves no gap. On, except with --as-is.
        exact_contours: Option<bool> = None, Lines, Switch;
        /// The test that trims principal highlights.
        highlight_test: HighlightTest = HighlightTest::Practical, Lines, Choice(HighlightTest::WORDS);
        /// Define suggestive lines and highlights by the light in place of the eye.
        from_light: bool = false, Lines, Switch;
        /// The number of isophotes and of topographic lines.
        levels: u32 = 20, Lines, Count(1, 200);

        /// Lines, tones and light that go together.
        style: Style = Style::Ink, Style, Choice(Style::WORDS);
        /// Multiplies every line's width.
        weight: f64 = 1.0, Style, Scale(0.1, 10.0);
        /// A family's width, in pixels of an 800-pixel picture. Widths scale with the picture.
        width: BTreeMap<Family, f64> = BTreeMap::new(), Style, PerFamily(&Scale(0.1, 50.0), |_| true);
        /// A family's colour: #RRGGBB, a name, or inverse.
        color: BTreeMap<Family, Paint> = BTreeMap::new(), Style, PerFamily(&Colour(Some(Paint::Inverse)), |_| true);
        /// Give each family a colour of its own.
        color_by_family: bool = false, Style, Switch;
        /// How the surface is lit.
        shading: Option<Shading> = None, Style, Choice(Shading::WORDS);
        /// What colours the surface.
        map: Map = Map::None, Style, Choice(Map::WORDS);
        /// The surface's colour.
        surface: Option<Paint> = None, Style, Colour(None);
        /// The background's colour, or transparent.
        background: Option<Paint> = None, Style, Colour(Some(Paint::Transparent));
        /// Degrees by which the light stands to the right.
        light_azimuth: Option<f64> = None, Style, Number(-180.0, 180.0);
        /// Degrees by which the light stands higher.
        light_elevation: Option<f64> = None, Style, Number(-90.0, 90.0);
        /// What the light is fixed to.
        light_frame: LightFrame = LightFrame::Camera, Style, Choice(LightFrame::WORDS);

        /// Curvature, in the file's units, is scaled by 2^τ. By default log₂(feature size) − 1.
        tau: Option<f64> = None, Hybrid, Number(-1000.0, 1000.0);
        /// The filter's extra weight along t1; 0 gives the Laplacian.
        lambda: f64 = 2.5, Hybrid, Number(0.0, 20.0);
        /// Responses under this are dropped. Without fading, those above it are black.
        clamp: f64 = 0.05, Hybrid, Number(0.0, 1.0);
        /// The stage of the pipeline to show.
        stage: Stage = Stage::Drawing, Hybrid, Choice(Stage::WORDS);

        /// The neighbourhood's radius, in pixels of an 800-pixel picture.
        radius: f64 = 4.0, Image, Number(1.0, 12.0);
        /// How far the neighbourhood's intensity must differ, for each pixel of its radius.
        contrast: f64 = 0.002, Image, Scale(0.0, 0.2);
    }
}
