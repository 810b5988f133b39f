//! The settings themselves: each one's name, help, type, default, heading and range, and where it applies.
//!
//! A setting that is `None` follows from the mesh, the style or the other settings.

use std::collections::BTreeMap;
use std::path::PathBuf;

use toml::Value;

use super::Kind::{
    Choice, Choices, Colour, Count, Families, File, Matrix, Number, Numbers, Pair, Paper, Parts, PerFamily, PerPart,
    Planes, Ratio, Scale, Size, Switch, Text, Triple,
};
use super::Need::*;
use super::choices::*;
use super::xf::Xf;
use super::{Group, Paint, Setting};
use crate::family::Family;
use crate::limits::SUBDIVISIONS;

macro_rules! section {
    ($(#[$about:meta])* $section:ident in $member:ident {
        $($(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr, $group:ident, $kind:expr, $needs:expr;)*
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
                    needs: &$needs,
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
        as_is: bool = false, Mesh, Switch, [];
        /// Weld, drop duplicate and degenerate faces, and wind faces outward.
        repair: Option<bool> = None, Mesh, Switch, [];
        /// Join vertices that have exactly the same position, even with no other repair.
        weld: bool = false, Mesh, Switch, [NoRepair];
        /// Draw back faces too. By default, open and non-orientable surfaces are.
        two_sided: Option<bool> = None, Mesh, Switch, [];
        /// Edges that bend by more than this many degrees are creases; 180 gives none.
        crease_angle: Option<f64> = None, Mesh, Number(0.0, 180.0), [];
        /// Steps of Loop subdivision, which shrinks a coarse mesh. By default, curved edges are split and the shape is kept.
        /// On a volume, an implicit surface or a map, each step halves the cells instead.
        subdivide: Option<u32> = None, Mesh, Count(0, SUBDIVISIONS), [];
        /// Find all lines at one scale, of this many pixels of an 800-pixel picture. By default, each has its own.
        denoise: Option<f64> = None, Mesh, Number(0.0, 20.0), [];
        /// Smooth positions over this many edge lengths; rtsc's first step is 0.5.
        smooth_positions: Option<f64> = None, Mesh, Number(0.0, 8.0), [];
        /// Smooth normals over this many edge lengths.
        smooth_normals: Option<f64> = None, Mesh, Number(0.0, 8.0), [];
        /// Smooth curvature over this many edge lengths.
        smooth_curvature: Option<f64> = None, Mesh, Number(0.0, 8.0), [];
        /// Smooth the derivative of curvature over this many edge lengths.
        smooth_derivative: Option<f64> = None, Mesh, Number(0.0, 8.0), [Derivative];
        /// Stand the model on its principal axes, with its centroid at the origin and y up.
        align: bool = false, Mesh, Switch, [];
        /// Cut away what lies beyond a plane, and cap the cut: x=5, -x=5 for what lies below, x for the middle, or
        /// A,B,C,D for Ax + By + Cz > D. Two planes, such as z,x, make a half section.
        section: Option<String> = None, Mesh, Planes, [];

        /// Leave out these parts or materials: names, numbers, or patterns with * and ?.
        hide: Vec<String> = Vec::new(), Parts, Parts, [];
        /// Draw only these parts or materials.
        isolate: Vec<String> = Vec::new(), Parts, Parts, [];
        /// Let these parts or materials hide nothing.
        see_through: Vec<String> = Vec::new(), Parts, Parts, [];
        /// Let what the file makes transparent hide nothing. On, unless the mesh is taken as it is.
        glass: Option<bool> = None, Parts, Switch, [];
        /// Move parts away from the middle, by this many times their distance from it.
        explode: BTreeMap<String, f64> = BTreeMap::new(), Parts, PerPart(&Number(0.0, 100.0)), [];

        /// The value of a volume that is its surface, or several, each a part. By default, one is chosen.
        level: Option<Vec<f64>> = None, Field, Numbers, [];
        /// Take a volume's values as labels, each a part. By default, whole numbers that come in runs are.
        labels: Option<bool> = None, Field, Switch, [];
        /// See a volume or a map through a Gaussian this many voxels or pixels wide.
        blur: Option<f64> = None, Field, Number(0.0, 30.0), [];
        /// Draw the zeros of this function of x, y and z, which is negative inside, in place of a mesh.
        implicit: Option<String> = None, Field, Text, [];
        /// Seek those zeros within this distance of the origin, on each axis.
        bounds: f64 = 2.0, Field, Scale(1e-9, 1e9), [];
        /// What an array or a picture holds. By default, what its name and its channels say.
        read_as: Option<Reading> = None, Field, Choice(Reading::WORDS), [];
        /// A normal map: in place of a mesh, or with a depth map.
        normals: Option<PathBuf> = None, Field, File, [];
        /// A picture that is white where a map holds the subject. By default, NAME.mask.png beside NAME.depth.png.
        mask: Option<PathBuf> = None, Field, File, [];
        /// A map's camera, as JSON or a 3×3 matrix. By default, NAME.camera.json or NAME.intrinsics.txt beside it.
        intrinsics: Option<PathBuf> = None, Field, File, [];
        /// The way that a normal map's y points. By default, the one under which it is a surface.
        normal_y: Option<NormalY> = None, Field, Choice(NormalY::WORDS), [];
        /// The range of a height map's heights, over its longer side; 0.1 by default.
        relief: Option<f64> = None, Field, Scale(0.001, 10.0), [];
    }
}

section! {
    /// The camera and the picture's size.
    Framing in framing {
        /// The picture's size in pixels.
        size: [u32; 2] = [800, 800], Camera, Size, [View, NoPlate];
        /// Degrees to the right of the front view.
        azimuth: f64 = 30.0, Camera, Number(-360.0, 360.0), [View, NoPlate, NoMatrix, NoEye];
        /// Degrees above the horizon.
        elevation: f64 = 15.0, Camera, Number(-90.0, 90.0), [View, NoPlate, NoMatrix, NoEye];
        /// The file's axis that points up.
        up: Axis = Axis::Auto, Camera, Choice(Axis::WORDS), [View];
        /// Turn the model by these degrees about the file's x, y and z axes, in that order.
        rotate: [f64; 3] = [0.0; 3], Camera, Triple(360.0), [View];
        /// Where the camera stands, in the file's coordinates, in place of azimuth, elevation and framing.
        eye: Option<[f64; 3]> = None, Camera, Triple(f64::MAX), [View, NoPlate, NoMatrix];
        /// The point in the middle of the picture, in the file's coordinates. By default, the model's middle.
        target: Option<[f64; 3]> = None, Camera, Triple(f64::MAX), [View, NoPlate, NoMatrix];
        /// A matrix from the file's coordinates to the eye's, in place of azimuth, elevation, eye, target and framing.
        camera: Option<Xf> = None, Camera, Matrix, [View, NoPlate];
        /// A camera of a glTF file, by its name or number, in place of azimuth, elevation, framing and the usual lens.
        file_camera: Option<String> = None, Camera, Text, [View, NoPlate];
        /// Degrees by which the camera leans to the right, which turns the picture anticlockwise.
        roll: f64 = 0.0, Camera, Number(-180.0, 180.0), [View, NoPlate];
        /// The projection.
        projection: Projection = Projection::Perspective, Camera, Choice(Projection::WORDS), [View, NoPlate];
        /// Keep verticals parallel, with a level camera and a shifted lens.
        two_point: bool = false, Camera, Switch, [View, NoPlate, Perspective];
        /// Shift the lens, so that the picture's middle lies this far right of and above its axis, at unit distance.
        lens_shift: [f64; 2] = [0.0; 2], Camera, Pair(10.0), [View, NoPlate, Perspective];
        /// The angle across the picture's diagonal in degrees; rtsc's 38.58 by default.
        fov: Option<f64> = None, Camera, Number(1.0, 150.0), [View, NoPlate, Lens, NoFocalLength, NoVerticalFov];
        /// The angle from the picture's top to its bottom in degrees, in place of fov.
        vertical_fov: Option<f64> = None, Camera, Number(1.0, 150.0), [View, NoPlate, Lens, NoFocalLength];
        /// The lens in millimetres, as on a 35 mm camera, in place of fov.
        focal_length: Option<f64> = None, Camera, Scale(6.0, 2400.0), [View, NoPlate, Lens];
        /// A pixel's width over its height, which is fy / fx in a camera's intrinsics.
        pixel_aspect: f64 = 1.0, Camera, Scale(0.2, 5.0), [View, NoPlate];
        /// What fills the picture.
        frame: Frame = Frame::Tight, Camera, Choice(Frame::WORDS), [View, NoPlate, NoMatrix, NoEye];
        /// Magnify the middle of the picture.
        zoom: f64 = 1.0, Camera, Scale(0.01, 1000.0), [Painted, NoPlate];
        /// Find the lines for this camera, and look at them from the other.
        lines_camera: Option<Xf> = None, Camera, Matrix, [View, NoPlate];
    }
}

section! {
    /// The lines and their look.
    Drawing in drawing {
        /// How lines are found.
        method: Option<Method> = None, Lines, Choice(Method::WORDS), [View, Pixels];
        /// The families to draw, or none. By default, the style's.
        lines: Option<Vec<Family>> = None, Lines, Families, [View];
        /// Below 1 for fewer lines, above 1 for more.
        detail: f64 = 1.0, Lines, Scale(0.1, 10.0), [View, FeatureSize];
        /// A family's dimensionless threshold; higher gives fewer lines.
        threshold: BTreeMap<Family, f64> = BTreeMap::new(), Lines, PerFamily(&Scale(0.0, 100.0), |f| f.threshold().is_some()),
            [View, ByFamily, NamedFamily];
        /// The length that makes thresholds dimensionless, in the file's units.
        feature_size: Option<f64> = None, Lines, Scale(1e-300, 1e300), [View, FeatureSize];
        /// Finish lines as strokes: bridged, smooth and with no crumbs. On, unless the mesh is taken as it is.
        finish: Option<bool> = None, Lines, Switch, [Painted, Object, Lines];
        /// Let finished strokes swell and taper. Without it they are even, and are stroked paths in SVG and PDF.
        taper: bool = true, Lines, Switch, [Painted, Object, Lines, NoPlotter];
        /// Let lines fade as they near their threshold.
        fade: bool = true, Lines, Switch, [View, Lines, Fading];
        /// Families to draw whole, without the test that trims them.
        untrimmed: Vec<Family> = Vec::new(), Lines, Families, [View, Object, NamedFamily];
        /// Draw hidden lines too, with this opacity.
        hidden: f64 = 0.0, Lines, Number(0.0, 1.0), [View, Object, Hideable];
        /// Place suggestive lines by Hermite interpolation, which is smoother on a coarse mesh.
        hermite: bool = false, Lines, Switch, [View, Object, Suggestive];
        /// Run contours along the mesh's edges, which leaves no gap. On, unless the mesh is taken as it is.
        exact_contours: Option<bool> = None, Lines, Switch, [View, ByFamily, Contours];
        /// The test that trims principal highlights.
        highlight_test: HighlightTest = HighlightTest::Practical, Lines, Choice(HighlightTest::WORDS),
            [View, Object, Principal];
        /// Define suggestive lines and highlights by the light in place of the eye.
        from_light: bool = false, Lines, Switch, [View, ByFamily, Radial];
        /// The number of isophotes and of topographic lines.
        levels: u32 = 20, Lines, Count(1, 200), [View, Levels];

        /// Lines, tones and light that go together.
        style: Style = Style::Ink, Style, Choice(Style::WORDS), [View];
        /// Multiplies every line's width.
        weight: f64 = 1.0, Style, Scale(0.1, 10.0), [Painted, NoPlotter, Widths, Lines];
        /// A family's width, in pixels of an 800-pixel picture. Widths scale with the picture.
        width: BTreeMap<Family, f64> = BTreeMap::new(), Style, PerFamily(&Scale(0.1, 50.0), |_| true),
            [Painted, NoPlotter, Widths, NamedFamily];
        /// A family's width in millimetres on paper, in place of that and of the weight. A PNG has 96 pixels an inch.
        width_mm: BTreeMap<Family, f64> = BTreeMap::new(), Style, PerFamily(&Scale(0.01, 10.0), |_| true),
            [Painted, NoPlotter, Widths, NamedFamily];
        /// What fills the faces that a section cuts. A plotter hatches solid ones.
        section_fill: SectionFill = SectionFill::Hatched, Style, Choice(SectionFill::WORDS), [Painted, Section];
        /// A family's colour: #RRGGBB, a name, or inverse.
        color: BTreeMap<Family, Paint> = BTreeMap::new(), Style, PerFamily(&Colour(Some(Paint::Inverse)), |_| true),
            [Painted, NamedFamily];
        /// Give each family a colour of its own.
        color_by_family: bool = false, Style, Switch, [Painted, Lines];
        /// How the surface is lit.
        shading: Option<Shading> = None, Style, Choice(Shading::WORDS), [Painted, NoPlotter];
        /// What colours the surface.
        map: Map = Map::None, Style, Choice(Map::WORDS), [Painted];
        /// The surface's colour.
        surface: Option<Paint> = None, Style, Colour(None), [Painted, NoPlotter];
        /// The background's colour, or transparent.
        background: Option<Paint> = None, Style, Colour(Some(Paint::Transparent)), [Painted, NoPlotter];
        /// Degrees by which the light stands to the right.
        light_azimuth: Option<f64> = None, Style, Number(-180.0, 180.0), [View, Light];
        /// Degrees by which the light stands higher.
        light_elevation: Option<f64> = None, Style, Number(-90.0, 90.0), [View, Light];
        /// What the light is fixed to.
        light_frame: LightFrame = LightFrame::Camera, Style, Choice(LightFrame::WORDS), [View, Light];

        /// Draw tone in marks. By default, the style's.
        marks: Option<Marks> = None, Tone, Choice(Marks::WORDS), [Painted, Object];
        /// What the marks show.
        tone: Tone = Tone::Light, Tone, Choice(Tone::WORDS), [Painted, Marked];
        /// Between marks, in pixels of an 800-pixel picture. By default 4 for hatching and 1.9 for dots; for a
        /// plotter it follows the pen.
        spacing: Option<f64> = None, Tone, Scale(0.5, 50.0), [Painted, Marked];
        /// Multiplies the share of the paper that marks cover.
        darkness: f64 = 1.0, Tone, Scale(0.1, 4.0), [Painted, Marked];
        /// The strength of cast shadows.
        shadows: f64 = 0.6, Tone, Number(0.0, 1.0), [Painted, Marked, LitMarks];
        /// The strength of darkness in hollows.
        hollows: f64 = 0.6, Tone, Number(0.0, 1.0), [Painted, Marked];
        /// The marks' colour. By default black, or white on a dark surface, where they stand for light.
        mark_color: Option<Paint> = None, Tone, Colour(None), [Painted, Marked];
        /// How loosely lines are sketched. By default 1 in the sketch style, and otherwise 0.
        wobble: Option<f64> = None, Tone, Number(0.0, 4.0), [Painted, Object, Lines];
        /// Each seed gives another sketch.
        sketch_seed: u32 = 0, Tone, Count(0, 999_999), [Painted, Sketched];

        /// The colour of a part's lines.
        part_color: BTreeMap<String, Paint> = BTreeMap::new(), Parts, PerPart(&Colour(None)), [Painted, Object, Lines];
        /// The colour of a part's or a material's surface.
        part_surface: BTreeMap<String, Paint> = BTreeMap::new(), Parts, PerPart(&Colour(None)), [Painted, Object, NoPlotter];
        /// Give each part a layer of its own, with its families inside.
        group_by_part: bool = false, Printing, Switch, [Vectors];

        /// Curvature, in the file's units, is scaled by 2^τ. By default log₂(feature size) − 1.
        tau: Option<f64> = None, Hybrid, Number(-1000.0, 1000.0), [Painted, Hybrid];
        /// The filter's extra weight along t1; 0 gives the Laplacian.
        lambda: f64 = 2.5, Hybrid, Number(0.0, 20.0), [Painted, Hybrid];
        /// Responses under this are dropped. Without fading, those above it are black.
        clamp: f64 = 0.05, Hybrid, Number(0.0, 1.0), [Painted, Hybrid];
        /// The stage of the pipeline to show.
        stage: Stage = Stage::Drawing, Hybrid, Choice(Stage::WORDS), [Painted, Hybrid];

        /// The neighbourhood's radius, in pixels of an 800-pixel picture.
        radius: f64 = 4.0, Image, Number(1.0, 12.0), [Painted, Image];
        /// How far the neighbourhood's intensity must differ, for each pixel of its radius.
        contrast: f64 = 0.002, Image, Scale(0.0, 0.2), [Painted, Image];
    }
}

section! {
    /// How a drawing is put on paper, as SVG or PDF.
    Printing in printing {
        /// Plain strokes of one width and no fills, ordered for a pen plotter.
        plotter: bool = false, Printing, Switch, [Vectors];
        /// The width of the plotter's pen, in millimetres.
        pen: f64 = 0.5, Printing, Scale(0.05, 10.0), [Vectors, Plotter];
        /// The paper: a4, a3-landscape, letter, or a size in millimetres. Unless a size is given, the picture takes its
        /// shape. By default, the picture's at 96 pixels an inch, or a4-landscape for a plate.
        paper: Option<[f64; 2]> = None, Printing, Paper, [Vectors];
        /// The blank edge of the paper, in millimetres. By default there is none, or 10 on a plate.
        margin: Option<f64> = None, Printing, Number(0.0, 1000.0), [Vectors];
        /// How far simplification may move a line, in pixels.
        tolerance: f64 = 0.1, Printing, Scale(0.001, 10.0), [Vectors];
        /// Draw orthographic views on one page, at a true scale.
        plate: bool = false, Printing, Switch, [Vectors];
        /// Draw a plate of these views: front, right, back, left, top, bottom, iso, section and cutaway. By default, the
        /// six sides and any section.
        plate_views: Vec<PlateView> = Vec::new(), Printing, Choices(PlateView::WORDS), [Vectors];
        /// Lay a plate out in first-angle projection, with the top view below, and not in third.
        first_angle: bool = false, Printing, Switch, [Vectors, Plate];
        /// Draw the centre lines of a plate's holes and shafts. On in the technical style.
        center_lines: Option<bool> = None, Printing, Switch, [Vectors, Plate];
        /// The unit of the file's coordinates, for a plate or a DXF. By default, the one that the file states.
        units: Option<Unit> = None, Printing, Choice(Unit::WORDS), [TrueLengths];
        /// A plate's scale, such as 1:2. By default, the largest round one that fits.
        scale: Option<f64> = None, Printing, Ratio, [Vectors, Plate];
        /// The document's title, which a plate shows. By default, the mesh's name.
        caption: Option<String> = None, Printing, Text, [Vectors];
    }
}
