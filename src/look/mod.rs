//! Settings resolved against a model: plain numbers in model space, with nothing left to choose.

mod effects;
mod marks;
mod methods;
mod parts;
mod style;

use nalgebra::{UnitQuaternion, Vector3};

use crate::Result;
use crate::camera::{Camera, Size, Viewpoint, orbit};
use crate::family::Family;
use crate::lines::{Criteria, GRAZING, Reach, Rule, Sight};
use crate::model::Model;
use crate::settings::{LightFrame, Map, Method, Paint, Rgb, SectionFill, Settings, Shading, Stage, Style, Unit, paper};
use crate::surface::Surface;
pub use marks::{Sketching, ToneMarks};
use parts::PartLook;
pub use style::Ramp;

/// See [`Criteria::most_gain`].
const MOST_GAIN: f32 = 1.8;

/// Single precision moves a vertex by 6 · 10⁻⁸. Across less than this, that alone is a curvature above any threshold.
const LEAST_WIDTH: f32 = 1.5e-4;

/// From this magnification on, thresholds fall with its root, by this factor at most. A tight frame has less.
const CLOSE_UP: f32 = 1.4;
const MOST_CLOSE_UP_GAIN: f32 = 2.5;

/// How a model is drawn, whatever the view.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    /// How lines are found.
    pub method: Method,
    /// Which lines.
    pub criteria: Criteria,
    /// One for each of the criteria's rules, in the order in which they are laid down: light before dark.
    pub pens: Vec<Pen>,
    /// `None` where lines are drawn as they are found.
    pub finishing: Option<Finishing>,
    /// Lines are a draughtsman's: hidden ones are all thin, and crowded ones are thinned.
    pub drafting: bool,
    pub(crate) parts: PartLook,
    /// The blank edge of the paper, in millimetres.
    pub margin: f64,
    /// That of the file's coordinates, if it is known.
    pub unit: Option<Unit>,
    /// The opacity of hidden lines.
    pub hidden: f32,
    /// How the surface is lit.
    pub shading: Shading,
    /// What colours the surface.
    pub map: Map,
    /// The surface's colour.
    pub surface: Rgb,
    /// `None` if transparent.
    pub background: Option<Rgb>,
    /// The light.
    pub light: Light,
    /// The marks that give tone, if any do.
    pub marks: Option<ToneMarks>,
    /// How lines are sketched, if they are.
    pub sketching: Option<Sketching>,
    /// The hybrid method's parameters.
    pub filter: Filter,
    /// The image method's radius, in pixels of an 800-pixel picture.
    pub radius: f32,
    /// The image method's least difference in intensity.
    pub contrast: f32,
}

/// How one family is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// The family.
    pub family: Family,
    /// In pixels of an 800-pixel picture.
    pub width: f32,
    /// A colour, or the inverse of what lies beneath.
    pub paint: Paint,
}

/// How lines are finished as strokes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finishing {
    /// Above 1, slighter marks are kept.
    pub detail: f32,
    /// Strokes swell and taper.
    pub taper: bool,
    /// The centre and radius of the part with the most detail, in model space.
    pub(crate) subject: (Vector3<f64>, f64),
    /// The most by which a close-up lowers the thresholds.
    headroom: f32,
}

/// A light as far from the model's centre as the eye is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Its azimuth and elevation in degrees.
    pub angles: [f64; 2],
    /// For a light fixed to the model, the rotation that stands the model upright.
    upright: Option<UnitQuaternion<f64>>,
}

/// The parameters of the hybrid method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filter {
    /// τ, for curvature in the file's units.
    pub tau: f64,
    /// λ.
    pub lambda: f64,
    /// Responses under this are dropped.
    pub clamp: f64,
    /// What is shown.
    pub stage: Stage,
    /// Whether the filter widens with a picture of over 800 pixels. As published, it does not.
    pub scales: bool,
}

impl Filter {
    /// A good first guess, from a feature size in the file's units.
    pub(crate) fn likely_tau(feature_size: f64) -> f64 {
        libm::log2(feature_size) - 1.0
    }
}

/// The factor from pixels of an 800-pixel picture to those of one this size.
pub fn picture_scale([width, height]: Size) -> f32 {
    width.min(height) as f32 / 800.0
}

impl Pen {
    /// The width that gives so many [pixels](Self::pixels).
    fn width_for(pixels: f32, size: Size) -> f32 {
        pixels / if pixels < 1.0 { picture_scale(size).max(1.0) } else { picture_scale(size) }
    }

    /// Its width in a picture of this size. A small picture does not thin it below one pixel.
    pub fn pixels(&self, size: Size) -> f32 {
        (self.width * picture_scale(size)).max(self.width.min(1.0))
    }
}

impl Look {
    /// Checks the settings and fills in all that they leave open. Their preparation is ignored: the model has its own.
    pub fn new(settings: &Settings, model: &Model) -> Result<Self> {
        settings.check()?;
        let (drawing, choices) = (&settings.drawing, &model.report().chosen);
        let (method, families) = drawing.method_and_families(choices.as_is)?;
        let preset = drawing.preset();
        let feature_size = drawing.feature_size.unwrap_or(choices.feature_size) * drawing.detail;

        let placement = model.surface().placement();
        let finishing = (drawing.finish.unwrap_or(!choices.as_is) && method == Method::Object).then_some(Finishing {
            detail: drawing.detail as f32,
            subject: (
                (choices.subject.centre - placement.centre) / placement.radius,
                choices.subject.radius / placement.radius,
            ),
            headroom: if drawing.feature_size.is_some() { 1.0 } else { choices.headroom },
            taper: drawing.taper && drawing.style != Style::Technical,
        });

        let (margin, size) = (settings.printing.margin.unwrap_or(0.0), settings.framing.size);
        let pixel_mm = paper::pixel_mm(settings.printing.paper, margin, size);
        let pen = |family: Family| {
            let usual = if finishing.is_some() { family.finished_width() } else { family.width() };
            let usual = drawing.style.width(family).unwrap_or(usual);
            let plain = if drawing.color_by_family { Paint::Solid(family.tint()) } else { drawing.style.paint(family) };
            let width = drawing.width.get(&family).copied().unwrap_or(usual * preset.weight(family)) * drawing.weight;
            let width = drawing
                .width_mm
                .get(&family)
                .map_or(width as f32, |width| Pen::width_for((width / pixel_mm) as f32, size));
            Pen { family, width, paint: drawing.color.get(&family).copied().unwrap_or(plain) }
        };
        let (is_cut, fill) = (!model.cutting_planes().is_empty(), drawing.section_fill);
        let is_hatched =
            is_cut && (fill == SectionFill::Hatched || (fill == SectionFill::Solid && settings.printing.plotter));
        let is_drawn = |&family: &Family| family != Family::Sections || is_hatched;
        let mut pens: Vec<_> = families.into_iter().filter(is_drawn).map(pen).collect();
        let mut parts = PartLook::new(drawing, model.surface().contents())?;
        if is_cut && fill == SectionFill::Solid {
            parts.surfaces.cut = Some(pen(Family::Sections).paint);
        }
        let brightness = |pen: &Pen| pen.paint.rgb().map_or(1.5, |rgb| rgb.iter().sum());
        pens.sort_by(|a, b| brightness(b).total_cmp(&brightness(a)));
        let rule = |&Pen { family, .. }: &Pen| Rule {
            family,
            threshold: drawing.threshold.get(&family).copied().or(family.threshold()).unwrap_or(0.0) as f32,
            trim: !(drawing.untrimmed.contains(&family) || (choices.as_is && family == Family::Boundaries)),
        };
        let outlined = pens.iter().any(|pen| pen.family == Family::Contours);
        let criteria = Criteria {
            rules: pens.iter().map(rule).collect(),
            feature_size: (feature_size / model.surface().placement().radius).clamp(1e-9, 1e9) as f32,
            fade: drawing.fade && (finishing.is_some() || drawing.style != Style::Technical),
            hermite: drawing.hermite,
            exact_contours: drawing.exact_contours.unwrap_or(!choices.as_is),
            most_gain: if choices.as_is || !outlined { 1.0 / GRAZING } else { MOST_GAIN },
            least_width: if choices.as_is { 0.0 } else { LEAST_WIDTH },
            leaves_contours: outlined && finishing.is_some(),
            highlight_test: drawing.highlight_test,
            from_light: drawing.from_light,
            levels: drawing.levels,
            reach: if drawing.hidden > 0.0 { Reach::Everything } else { Reach::FrontFacing },
        };
        Ok(Self {
            method,
            criteria,
            pens,
            finishing,
            margin,
            unit: settings.printing.units.or(model.report().units),
            drafting: drawing.style == Style::Technical,
            parts,
            hidden: drawing.hidden as f32,
            shading: drawing.shading.unwrap_or(preset.shading),
            map: drawing.map,
            surface: drawing.surface.unwrap_or(preset.surface).rgb().unwrap_or_default(),
            background: drawing.background.unwrap_or(preset.background).rgb(),
            light: Light {
                angles: [
                    drawing.light_azimuth.unwrap_or(preset.light[0]),
                    drawing.light_elevation.unwrap_or(preset.light[1]),
                ],
                upright: (drawing.light_frame == LightFrame::Model)
                    .then(|| settings.framing.upright(model.report().up)),
            },
            marks: drawing.tone_marks(settings.framing.upright(model.report().up)),
            sketching: drawing.sketching(),
            filter: Filter {
                tau: drawing.tau.unwrap_or(Filter::likely_tau(feature_size)),
                lambda: drawing.lambda,
                clamp: drawing.clamp,
                stage: drawing.stage,
                scales: !choices.as_is,
            },
            radius: drawing.radius as f32,
            contrast: (drawing.contrast * drawing.radius / drawing.detail) as f32,
        })
    }

    /// The criteria for a view in which the subject's radius is this many times half the picture: a close-up has room
    /// for fainter lines.
    pub(crate) fn criteria_at(&self, magnification: f32) -> Criteria {
        // In steps, so that the lines which do not depend on the view can be kept from one view to the next.
        let gain = (16.0 * (magnification / CLOSE_UP).sqrt()).round() / 16.0;
        let most = self.finishing.map_or(1.0, |finishing| finishing.headroom.min(MOST_CLOSE_UP_GAIN));
        Criteria { feature_size: self.criteria.feature_size * gain.clamp(1.0, most), ..self.criteria.clone() }
    }

    /// Whether the surface looks just like the background.
    pub(crate) fn surface_is_unseen(&self) -> bool {
        self.parts.surfaces.is_empty()
            && self.map == Map::None
            && self.shading == Shading::None
            && self.background == Some(self.surface)
    }

    /// The eye and the light of one view.
    pub fn sight(&self, camera: &Camera) -> Sight {
        let (eye, to_model) = (camera.viewpoint(), camera.pose.rotation.inverse());
        let swing = orbit(self.light.angles[0], self.light.angles[1]).inverse();
        let place = match self.light.upright {
            Some(upright) => (upright.inverse() * swing * Vector3::z()).cast() * eye.place.norm(),
            None if self.light.angles == [0.0; 2] => eye.place,
            None => (to_model * swing * camera.pose.rotation).cast() * eye.place,
        };
        Sight { eye, light: Viewpoint { place, ..eye }, axis: (to_model * Vector3::z()).cast(), pixel: 0.0 }
    }

    /// Computes now what drawing a surface would compute on first use, so that other threads can do it.
    pub fn precompute(&self, surface: &Surface) {
        let draws = |family| self.pens.iter().any(|pen| pen.family == family);
        let follows_edges = draws(Family::Creases)
            || draws(Family::Boundaries)
            || (self.criteria.exact_contours && draws(Family::Contours));
        surface.meshlets();
        if self.method == Method::Object {
            surface.bvh();
        }
        if self.method == Method::Refined {
            surface.complete();
        }
        if draws(Family::Intersections) {
            surface.intersections();
        }
        if follows_edges {
            surface.edges();
        }
    }
}
