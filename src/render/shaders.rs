//! The shader programs: the files in `glsl/`, with their includes and constants filled in.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use crate::Result;
use crate::gl::{Gpu, Program};
use crate::lines::{GRAZING, SUGGESTIVE_FADE};
use crate::settings::Stage;

/// The locations of vertex shaders' inputs.
pub(super) mod location {
    pub const POSITION: u32 = 0;
    pub const NORMAL: u32 = 1;
    pub const FIRST_DIRECTION: u32 = 2;
    pub const CURVATURES: u32 = 3;
    pub const DERIVATIVE: u32 = 4;
    pub const NARROWEST: u32 = 5;
}

/// A triangle is taken to be edge-on if it has a point where |cos θ| is less than this.
const EDGE_ON: f32 = 0.2;

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../glsl/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

const INCLUDES: Files = files![
    "coverage.glsl",
    "emit_stroke.glsl",
    "equations.glsl",
    "hybrid_filter.glsl",
    "mesh.glsl",
    "pens.glsl",
    "resolved.glsl",
    "screen.glsl",
    "screen_differences.glsl",
    "view.glsl",
    "view_curvature.glsl",
    "visibility.glsl"
];

macro_rules! shaders {
    ($($variant:ident: [$($file:literal),*] $($switch:literal)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Shader { $($variant),* }

        impl Shader {
            const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its files, and the switches that it understands.
            fn parts(self) -> (Files, &'static [&'static str]) {
                match self { $(Self::$variant => (files![$($file),*], &[$($switch),*])),* }
            }
        }
    };
}

shaders! {
    Flat: ["flat.vert", "flat.frag"];
    Shaded: ["shaded.vert", "shaded.frag"] "MAP_CURVATURE" "MAP_VIEW_CURVATURE";
    Ink: ["screen.vert", "ink.frag"];
    HybridPack: ["hybrid_pack.vert", "hybrid_pack.frag"];
    HybridRidges: ["screen.vert", "hybrid_ridges.frag"] "FADE" "COLOURED";
    HybridStage: ["screen.vert", "hybrid_stage.frag"];
    RefinedPixels: ["refined_pixels.vert", "refined_pixels.frag"] "APPARENT" "SUGGESTIVE" "PRINCIPAL" "FROM_LIGHT" "ON_WHITE";
    RefinedFacets: ["refined_facets.vert", "refined_facets.geom", "stroke.frag"]
        "APPARENT" "SUGGESTIVE" "PRINCIPAL" "CONTOURS" "FROM_LIGHT" "FINE_MESH" "ON_WHITE";
    ExactContours: ["edges.vert", "exact_contours.geom", "stroke.frag"] "LONG_EDGES" "ON_WHITE";
    Edges: ["edges.vert", "edges.geom", "stroke.frag"] "SILHOUETTE" "LONG_EDGES" "ON_WHITE";
    ScreenNormals: ["screen_normals.vert", "screen_normals.frag"];
    ScreenCurvature: ["screen.vert", "screen_curvature.frag"];
    ScreenMarks: ["screen.vert", "screen_marks.frag"];
    ScreenStrokes: ["screen.vert", "screen_strokes.frag"];
    ImageExtrema: ["screen.vert", "image_extrema.frag"];
    Blur: ["screen.vert", "blur.frag"];
    Abstracted: ["screen.vert", "abstracted.frag"];
    Median: ["screen.vert", "median.frag"];
}

impl Shader {
    /// The output of its vertex shader that can be read back.
    pub fn captured(self) -> &'static [&'static str] {
        match self {
            Self::HybridPack => &["packed_curvature"],
            Self::Shaded => &["lit"],
            _ => &[],
        }
    }

    /// Each stage's extension and source.
    pub fn sources(self, switches: &[&str]) -> Vec<(&'static str, String)> {
        self.parts().0.iter().map(|(name, file)| (&name[name.len() - 4..], assemble(file, switches))).collect()
    }
}

/// Every shader as the driver gets it, under every set of switches, with a file name whose extension is its stage.
pub fn shader_sources() -> Vec<(String, String)> {
    let mut named = Vec::new();
    for shader in Shader::ALL {
        let known = shader.parts().1;
        for set in 0..1 << known.len() {
            let switches: Vec<_> = (0..known.len()).filter(|bit| set >> bit & 1 == 1).map(|bit| known[bit]).collect();
            let sources = shader.sources(&switches).into_iter();
            named.extend(sources.map(|(stage, source)| (format!("{shader:?}-{set}.{stage}"), source)));
        }
    }
    named
}

/// A shader's source with its includes, and with the switches and constants defined.
pub(super) fn assemble(file: &str, switches: &[&str]) -> String {
    macro_rules! locations {
        ($($name:ident),*) => { [$(format!("{} {}", stringify!($name), location::$name)),*] };
    }
    let locations = locations![POSITION, NORMAL, FIRST_DIRECTION, CURVATURES, DERIVATIVE, NARROWEST];
    let stages = Stage::ALL.iter().map(|&stage| format!("STAGE_{} {}", stage.name().to_uppercase(), stage as u8));
    let constants = [("GRAZING", GRAZING), ("SUGGESTIVE_FADE", SUGGESTIVE_FADE), ("EDGE_ON", EDGE_ON)]
        .map(|(name, value)| format!("{name} {value:?}"));
    let defines = switches.iter().map(|&switch| switch.to_owned()).chain(locations).chain(stages).chain(constants);
    let (version, body) = file.split_once('\n').expect("a shader opens with its version");
    format!("{version}\n{}{}", defines.map(|define| format!("#define {define}\n")).collect::<String>(), expand(body))
}

/// Comments go too: GLSL 3.30 allows only ASCII, even in them.
fn expand(text: &str) -> String {
    let line = |line: &str| match line.strip_prefix("#include ") {
        Some(name) => {
            expand(INCLUDES.iter().find(|(known, _)| *known == name.trim_matches('"')).expect("it is listed").1)
        }
        None => format!("{}\n", line.split("//").next().unwrap_or_default()),
    };
    text.lines().map(line).collect()
}

/// Programs, compiled on first use.
#[derive(Default)]
pub(super) struct Programs(RefCell<HashMap<Variant, Rc<Program>>>);

type Variant = (Shader, Vec<&'static str>);

impl Programs {
    pub fn get(&self, gpu: &Gpu, shader: Shader, switches: &[&'static str]) -> Result<Rc<Program>> {
        Ok(Rc::clone(match self.0.borrow_mut().entry((shader, switches.to_vec())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(Rc::new(Program::new(gpu, &shader.sources(switches), shader.captured())?))
            }
        }))
    }
}
