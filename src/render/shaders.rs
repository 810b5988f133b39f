//! The shader programs: the files in `glsl/`, with their includes and constants filled in.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::Result;
use crate::gl::{Gpu, Program};
use crate::lines::GRAZING;
use crate::settings::Stage;

/// The locations of vertex shaders' inputs.
pub(super) mod location {
    pub const POSITION: u32 = 0;
    pub const NORMAL: u32 = 1;
    pub const FIRST_DIRECTION: u32 = 2;
    pub const CURVATURES: u32 = 3;
    pub const DERIVATIVE: u32 = 4;
    pub const STROKE: u32 = 1;
}

macro_rules! glsl {
    ($name:literal) => {
        include_str!(concat!("../../glsl/", $name))
    };
}

macro_rules! includes {
    ($($name:literal),*) => { &[$(($name, glsl!($name))),*] };
}

const INCLUDES: &[(&str, &str)] =
    includes!["mesh.glsl", "screen.glsl", "view.glsl", "view_curvature.glsl", "hybrid_filter.glsl"];

macro_rules! shaders {
    ($($variant:ident: $vertex:literal $fragment:literal $($switch:literal)*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Shader { $($variant),* }

        impl Shader {
            const ALL: &[Self] = &[$(Self::$variant),*];

            /// The vertex and the fragment shader.
            pub fn sources(self) -> [String; 2] {
                match self {
                    $(Self::$variant => [glsl!($vertex), glsl!($fragment)].map(|file| assemble(file, &[$($switch),*]))),*
                }
            }
        }
    };
}

shaders! {
    Flat: "flat.vert" "flat.frag",
    Shaded: "shaded.vert" "shaded.frag",
    CurvatureMap: "shaded.vert" "shaded.frag" "MAP_CURVATURE",
    ViewCurvatureMap: "shaded.vert" "shaded.frag" "MAP_VIEW_CURVATURE",
    Stroke: "stroke.vert" "stroke.frag",
    Ink: "screen.vert" "ink.frag" "PAINTS 1",
    TwoInks: "screen.vert" "ink.frag" "PAINTS 2",
    FourInks: "screen.vert" "ink.frag" "PAINTS 4",
    HybridPack: "hybrid_pack.vert" "hybrid_pack.frag",
    HybridRidges: "screen.vert" "hybrid_ridges.frag",
    HybridStage: "screen.vert" "hybrid_stage.frag",
    ImageExtrema: "screen.vert" "image_extrema.frag",
    Median: "screen.vert" "median.frag",
}

/// Every shader as the driver gets it, with a file name that ends in `.vert` or `.frag`.
pub fn shader_sources() -> Vec<(String, String)> {
    let named = |&shader: &Shader| {
        ["vert", "frag"].map(|stage| format!("{shader:?}.{stage}")).into_iter().zip(shader.sources())
    };
    Shader::ALL.iter().flat_map(named).collect()
}

fn assemble(file: &str, switches: &[&str]) -> String {
    macro_rules! locations {
        ($($name:ident),*) => { [$(format!("{} {}", stringify!($name), location::$name)),*] };
    }
    let locations = locations![POSITION, NORMAL, FIRST_DIRECTION, CURVATURES, DERIVATIVE, STROKE];
    let stages = Stage::ALL.iter().map(|&stage| format!("STAGE_{} {}", stage.name().to_uppercase(), stage as u8));
    let constants = [format!("GRAZING {GRAZING:?}")];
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
pub(super) struct Programs(RefCell<HashMap<Shader, Rc<Program>>>);

impl Programs {
    pub fn get(&self, gpu: &Gpu, shader: Shader) -> Result<Rc<Program>> {
        if let Some(program) = self.0.borrow().get(&shader) {
            return Ok(Rc::clone(program));
        }
        let [vertex, fragment] = shader.sources();
        let program = Rc::new(Program::new(gpu, &vertex, &fragment, &[])?);
        self.0.borrow_mut().insert(shader, Rc::clone(&program));
        Ok(program)
    }
}
