//! The settings that take one of a few words.

use serde::{Deserialize, Serialize};

macro_rules! choices {
    ($($(#[$about:meta])* $name:ident { $($variant:ident $word:literal $help:literal,)* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $(#[doc = $help] #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// Each choice's word, and what it means.
            pub const WORDS: &[(&str, &str)] = &[$(($word, $help)),*];

            /// Its word in flags and files.
            pub fn name(self) -> &'static str {
                Self::WORDS[self as usize].0
            }
        }
    )*};
}

choices! {
    /// How lines are found.
    Method {
        Object "object" "On the mesh, by the CPU, as in rtsc; the default, which needs no OpenGL",
        Hybrid "hybrid" "Jardim and de Figueiredo's two shaders, as published",
        Refined "refined" "On the GPU, from curvature at each pixel",
        Image "image" "Ridges and valleys of the shaded picture",
        Abstracted "abstracted" "Lee et al.'s lines: quadrics fitted to the blurred shading",
        Screen "screen" "Apparent ridges from a picture of normals and depths alone",
    }
    /// A set of defaults for lines, tones and light.
    Style {
        Ink "ink" "Black lines on white",
        Technical "technical" "Opaque lines: heavy outlines, medium edges and thin tangents",
        Gray "gray" "Black lines and white highlights on gray",
        GrayToon "gray-toon" "The gray style over a soft toon shader",
        BlackWhite "black-white" "Black lines in the light, white highlights in the dark",
        Inverse "inverse" "Black and white, with suggestive contours inverted in the dark",
        Shaded "shaded" "A diffusely lit surface with no lines",
        Engraving "engraving" "Tone in swelling strokes that follow the form, as on a banknote",
        Stipple "stipple" "Tone in dots, lit from the upper left",
        Sketch "sketch" "Loose, broken lines that overshoot",
    }
    /// The marks that tone is made of.
    Marks {
        None "none" "No marks",
        Hatching "hatching" "Strokes that follow the form, and cross in deep shadow",
        Stipple "stipple" "Dots",
    }
    /// What marks show.
    Tone {
        Light "light" "Light and shade",
        ViewCurvature "view-curvature" "View-dependent curvature, with no light",
    }
    /// The ramp from n·l to the surface's tone.
    Shading {
        None "none" "One flat tone",
        Lambert "lambert" "Diffuse",
        LambertGamma "lambert-gamma" "Diffuse, with gamma 2",
        Hemisphere "hemisphere" "Light from half the sky",
        SoftToon "soft-toon" "Two light tones with a soft step",
        Toon "toon" "Black and white",
        Gooch "gooch" "Cool to warm",
    }
    /// What colours the surface.
    Map {
        None "none" "One colour",
        Curvature "curvature" "Red where convex, blue where concave, green on saddles",
        ViewCurvature "view-curvature" "Darker with view-dependent curvature",
    }
    /// The test that trims principal highlights.
    HighlightTest {
        Practical "practical" "(k1² − k2²) cos θ, which the paper uses",
        Equation5 "equation-5" "The derivative of radial torsion across the view",
        Equation6 "equation-6" "The same, taking the view to run exactly along e2",
    }
    /// What the light is fixed to.
    LightFrame {
        Camera "camera" "It turns with the camera",
        Model "model" "It stays put on the model",
    }
    /// What the hybrid method shows.
    Stage {
        Drawing "drawing" "The lines",
        Packed "packed" "The first pass's buffer: q in red, t1 in green and blue",
        Q "q" "The scaled view-dependent curvature alone",
        Directions "directions" "t1, quantised to four directions",
        Response "response" "The filter's output: red above zero, blue below",
    }
    /// An axis of the file's coordinates.
    Axis {
        X "x" "The first",
        Y "y" "The second",
        Z "z" "The third",
        NegativeX "-x" "The first, reversed",
        NegativeY "-y" "The second, reversed, as in scans made by computer vision",
        NegativeZ "-z" "The third, reversed",
        Auto "auto" "The file's own: z in 3MF, and y in the other formats",
    }
    /// How the eye's frame is flattened.
    Projection {
        Perspective "perspective" "Towards the eye",
        Orthographic "orthographic" "In parallel",
    }
    /// What an array or a picture holds.
    Reading {
        Volume "volume" "Samples in space",
        Depth "depth" "Distances along the view axis",
        Disparity "disparity" "Inverse depths of any scale, as networks give them: nearer is greater",
        Normals "normals" "Normals in the camera's frame",
        Height "height" "Heights above a plane",
    }
    /// The way that the y of a normal map points.
    NormalY {
        Up "up" "As in OpenGL",
        Down "down" "As in DirectX and OpenCV",
    }
    /// A unit of length.
    Unit {
        Micrometre "um" "Micrometres",
        Millimetre "mm" "Millimetres",
        Centimetre "cm" "Centimetres",
        Metre "m" "Metres",
        Inch "in" "Inches",
        Foot "ft" "Feet",
    }
    /// What fills the faces that a section cuts.
    SectionFill {
        Hatched "hatched" "Parallel lines, at another angle for each part",
        Solid "solid" "Black, as for walls and the profile of a pot",
        Plain "plain" "Nothing",
    }
    /// A view of a plate.
    PlateView {
        Front "front" "Along z, if y is up",
        Right "right" "From the right",
        Back "back" "From behind",
        Left "left" "From the left",
        Top "top" "From above",
        Bottom "bottom" "From below",
        Iso "iso" "Isometric, from the front, the right and above",
        Section "section" "Square on to the section's first plane",
        Cutaway "cutaway" "Isometric, into the section",
    }
    /// What fills the picture.
    Frame {
        Tight "tight" "The model as seen in this view",
        Sphere "sphere" "The bounding sphere, so that all views have one scale",
    }
}

impl Unit {
    /// Its length in millimetres.
    pub fn millimetres(self) -> f64 {
        [0.001, 1.0, 10.0, 1000.0, 25.4, 304.8][self as usize]
    }
}
