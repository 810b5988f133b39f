//! Whether a setting has any effect, given the others.

use crate::family::Family::{self, *};
use crate::settings::{Map, Marks, Method, Need, Output, Projection, Setting, Settings, Shading, Tone, Value};

impl Setting {
    /// Why it would have no effect on this output, as a clause. `None` if it has one, or if the settings are at odds.
    pub fn why_unused(&self, settings: &Settings, output: Output) -> Option<&'static str> {
        let mut drawing = settings.drawing.clone();
        if matches!(output, Output::Vectors | Output::Cad | Output::Segments) {
            drawing.method = Some(Method::Object);
        }
        let (method, families) = drawing.method_and_families(settings.preparation.as_is).ok()?;
        let situation = Situation { setting: self, settings, output, method, families };
        self.needs.iter().map(|&need| situation.check(need)).find(|(is_met, _)| !is_met).map(|(_, why)| why)
    }
}

struct Situation<'a> {
    setting: &'a Setting,
    settings: &'a Settings,
    output: Output,
    method: Method,
    families: Vec<Family>,
}

impl Situation<'_> {
    /// Whether a need is met, and what to say if not.
    fn check(&self, need: Need) -> (bool, &'static str) {
        let (Settings { preparation, framing, drawing, printing }, output) = (self.settings, self.output);
        let draws = |wanted: &[Family]| self.families.iter().any(|family| wanted.contains(family));
        let is_among = |methods: &[Method]| methods.contains(&self.method);
        let compared = output == Output::Comparison && drawing.method.is_none_or(|method| method == Method::Object);
        let vectors = matches!(output, Output::Vectors | Output::Cad);
        let (plotter, plate) = (vectors && printing.plotter, vectors && printing.is_plate());
        let radial = draws(&[
            SuggestiveContours,
            SuggestiveHighlights,
            PrincipalRidges,
            PrincipalValleys,
            TorsionZeros,
            SuggestiveLimit,
        ]);
        let has_threshold =
            self.families.iter().any(|family| family.threshold().is_some() && !drawing.untrimmed.contains(family));
        let is_image = is_among(&[Method::Image, Method::Abstracted]);
        let has_marks = drawing.preset().marks != Marks::None;
        match need {
            Need::View => (output != Output::Report, "no view is drawn"),
            Need::Painted => (!matches!(output, Output::Report | Output::Segments), "no picture is drawn"),
            Need::Pixels => (
                matches!(output, Output::Pixels | Output::Comparison)
                    || drawing.method.is_none_or(|method| method == Method::Object),
                "only the object method gives vectors and segments",
            ),
            Need::Vectors => (vectors, "it is for SVG, PDF and DXF"),
            Need::TrueLengths => (plate || output == Output::Cad, "only a plate or a DXF has true lengths"),
            Need::Plotter => (plotter, "the drawing is not for a plotter"),
            Need::NoPlotter => (!plotter, "a plotter draws with one pen, and fills nothing"),
            Need::Plate => (plate, "the drawing is not a plate"),
            Need::NoPlate => (!plate, "a plate has views of its own, at a true scale"),
            Need::Section => (preparation.section.is_some(), "there is no section"),
            Need::NoMatrix => (framing.camera.is_none(), "a camera matrix gives the view"),
            Need::NoEye if framing.file_camera.is_some() => (false, "the file's camera gives the view"),
            Need::NoEye => (framing.eye.is_none(), "the eye's place gives the view"),
            Need::Perspective => (framing.projection == Projection::Perspective, "the view is orthographic"),
            Need::NoFocalLength => (framing.focal_length.is_none(), "a focal length gives the lens"),
            Need::NoVerticalFov => (framing.vertical_fov.is_none(), "a vertical field of view gives the lens"),
            Need::Lens => (
                framing.projection == Projection::Perspective || framing.places_eye(),
                "an orthographic view is framed to fit",
            ),
            Need::NoRepair => (!preparation.repair.unwrap_or(!preparation.as_is), "repair welds the mesh anyway"),
            Need::Object => (is_among(&[Method::Object]), "it is for the object method"),
            Need::Hybrid => (is_among(&[Method::Hybrid]) || compared, "it is for the hybrid method"),
            Need::Image => (is_image || compared, "it is for the image and abstracted methods"),
            Need::ByFamily => {
                (is_among(&[Method::Object, Method::Refined]), "it is for the object and refined methods")
            }
            Need::Widths => (
                is_among(&[Method::Object, Method::Refined, Method::Screen]) || output == Output::Comparison,
                "this method's lines have a width of their own",
            ),
            Need::Lines => (!self.families.is_empty(), "no lines are drawn"),
            Need::NamedFamily => (self.names_a_family_that_is_drawn(), "none of the families that it names is drawn"),
            Need::FeatureSize if self.method == Method::Hybrid => (drawing.tau.is_none(), "τ is given"),
            Need::FeatureSize => (
                has_threshold
                    || drawing.map != Map::None
                    || is_image
                    || (has_marks && drawing.tone == Tone::ViewCurvature),
                "no line that is drawn has a threshold",
            ),
            Need::Fading => (
                has_threshold || !is_among(&[Method::Object, Method::Refined]),
                "no line that is drawn has a threshold",
            ),
            Need::Hideable => {
                (self.families.iter().any(|&family| family != Silhouette), "no line that can be hidden is drawn")
            }
            Need::Derivative => (
                radial
                    || draws(&[Ridges, Valleys, Demarcating])
                    || self.method == Method::Refined
                    || compared
                    || output == Output::Report,
                "no line that is drawn uses the derivative of curvature",
            ),
            Need::Contours => (draws(&[Contours]), "no contours are drawn"),
            Need::Suggestive => (draws(&[SuggestiveContours, SuggestiveHighlights]), "no suggestive lines are drawn"),
            Need::Radial => (radial, "no suggestive lines or highlights are drawn"),
            Need::Principal => (draws(&[PrincipalRidges, PrincipalValleys]), "no principal highlights are drawn"),
            Need::Levels => (draws(&[Isophotes, Topographic]), "no isophotes or topographic lines are drawn"),
            Need::Light => {
                let shading = drawing.shading.unwrap_or(drawing.preset().shading);
                let shaded = shading != Shading::None && output != Output::Segments && !plotter;
                let lines = (radial && drawing.from_light) || draws(&[Isophotes]) || is_image;
                let marked = has_marks && drawing.tone == Tone::Light && output != Output::Segments;
                (shaded || lines || marked || compared, "nothing that is drawn depends on the light")
            }
            Need::Marked => (has_marks, "no tone is drawn in marks"),
            Need::LitMarks => (drawing.tone == Tone::Light, "the marks do not show the light"),
            Need::Sketched => (drawing.preset().wobble > 0.0, "no line is sketched"),
        }
    }

    /// A setting that names no family counts as naming all.
    fn names_a_family_that_is_drawn(&self) -> bool {
        let names: Vec<_> = match self.setting.get(self.settings) {
            Some(Value::Table(table)) => table.keys().cloned().collect(),
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).map(String::from).collect(),
            _ => Vec::new(),
        };
        self.families.iter().any(|family| names.is_empty() || names.iter().any(|name| name == family.name()))
    }
}
