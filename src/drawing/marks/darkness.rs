//! How dark the surface is at a point: by the light, by cast shadows and in hollows, or by view-dependent curvature.

use nalgebra::{Isometry3, Vector2, Vector3};

use crate::camera::{Camera, Viewpoint, rotation};
use crate::drawing::tones::curvature_brightness;
use crate::look::ToneMarks;
use crate::pattern::Site;
use crate::settings::Tone;
use crate::shot::Shot;
use crate::surface::{Surface, at_corners};
use crate::visibility::{DepthMap, Projector};

// The ramp was chosen by eye, on busts, animals, pots and machined parts.
/// The n·l above which the paper stays white, and that at which it is darkest.
const HIGHLIGHT: f32 = 0.9;
const TERMINATOR: f32 = -0.1;
/// The share of the paper that is covered there.
const CORE: f32 = 0.75;
/// Above 1, half-tones are lighter.
const GAMMA: f32 = 1.2;
/// How fast the shadow lightens again beyond its core.
const BOUNCE: f32 = 0.2;
/// How far from a point the surface can make a hollow of it, in model space. In a close view it is less.
const REACH: f32 = 0.12;
/// The radius of a cast shadow's soft edge, in pixels of the light's depth map.
const PENUMBRA: f32 = 4.0;
/// The side of the light's depth map, in pixels.
const SHADOW_MAP: u32 = 768;
/// The light is no nearer to the model's centre than this, so that one map holds all its shadows.
const NEAREST_LIGHT: f32 = 1.5;
/// Surface whose view-dependent curvature leaves it brighter than this is white.
const GENTLE: f32 = 0.88;
/// Samples of a depth map, for each point.
const TAPS: usize = 20;

pub(super) struct Darkness<'a> {
    surface: &'a Surface,
    marks: &'a ToneMarks,
    light: Viewpoint,
    view: &'a DepthMap,
    shadows: Option<DepthMap>,
    /// At each vertex, if curvature gives the tone.
    brightness: Vec<f32>,
    /// Points of the unit disc, on a sunflower's spiral.
    taps: [Vector2<f32>; TAPS],
    /// How far hollows reach, and the taps that far out, crowded towards the middle.
    reach: f32,
    around: [Vector2<f32>; TAPS],
}

impl<'a> Darkness<'a> {
    pub fn new(shot: &Shot<'a>, marks: &'a ToneMarks, view: &'a DepthMap) -> Self {
        let (surface, mut light, is_lit) = (shot.surface, shot.sight().light, marks.tone == Tone::Light);
        light.place = light.place.try_normalize(0.0).unwrap_or(Vector3::z()) * light.place.norm().max(NEAREST_LIGHT);
        let shadows = (is_lit && marks.shadows > 0.0).then(|| DepthMap::new(surface, seen_from(light)));
        let taps: [Vector2<f32>; TAPS] = std::array::from_fn(|tap| {
            let (sin, cos) = libm::sincosf(2.399_963 * tap as f32);
            Vector2::new(cos, sin) * ((tap as f32 + 0.5) / TAPS as f32).sqrt()
        });
        let side = view.projector.size[0].max(view.projector.size[1]) as f32;
        let reach = REACH.min(0.08 * side * view.pixel);
        let around = taps.map(|tap| tap * tap.norm() * reach);
        let brightness = if is_lit { Vec::new() } else { curvature_brightness(shot) };
        Self { surface, marks, light, view, shadows, brightness, taps, reach, around }
    }

    /// The share of the paper that marks should cover. `normal` is on the side that is seen.
    pub fn coverage(&self, site: &Site, normal: Vector3<f32>) -> f32 {
        let shade = match self.marks.tone {
            Tone::Light => {
                let lit = normal.dot(&self.light.from(site.position).normalize());
                let direct = ((lit - TERMINATOR) / (HIGHLIGHT - TERMINATOR)).clamp(0.0, 1.0);
                let reaching =
                    if direct > 0.0 { 1.0 - self.marks.shadows * self.shadow(site.position, normal) } else { 1.0 };
                // Light from the surroundings keeps the form in the shadow.
                libm::powf(1.0 - direct * reaching, GAMMA) - BOUNCE * (TERMINATOR - lit).max(0.0)
            }
            Tone::ViewCurvature => {
                let brightness = Vector3::from(at_corners(&self.brightness, site.vertices(self.surface)));
                (1.4 * (1.0 - brightness.dot(&site.weights) / GENTLE)).clamp(0.0, 1.0)
            }
        };
        let hollow =
            if self.marks.hollows > 0.0 { self.marks.hollows * self.hollow(site.position, normal) } else { 0.0 };
        let brightness = (1.0 - CORE * shade) * (1.0 - hollow);
        let coverage = if self.marks.are_light { 0.85 * brightness * brightness } else { 1.0 - brightness };
        (coverage * self.marks.darkness).min(0.95)
    }

    /// The share of the light that the surface itself keeps from a point (Reeves, Salesin and Cook 1987).
    fn shadow(&self, position: Vector3<f32>, normal: Vector3<f32>) -> f32 {
        let Some(map) = &self.shadows else { return 0.0 };
        // Lifted by the filter's radius, a point is clear of its own surface at any slope.
        let Some((place, nearness)) = map.locate(position + normal * (PENUMBRA + 1.0) * map.pixel) else { return 0.0 };
        self.taps.iter().filter(|&tap| map.at(place + tap * PENUMBRA) > nearness).count() as f32 / TAPS as f32
    }

    /// How much of the sky the surface around a point hides, judged by what the eye sees (McGuire et al. 2011).
    fn hollow(&self, position: Vector3<f32>, normal: Vector3<f32>) -> f32 {
        let (map, projector) = (self.view, &self.view.projector);
        let Some((place, nearness)) = map.locate(position) else { return 0.0 };
        let depth = map.depth(nearness);
        let (normal, pixel) = (projector.rotation.cast() * normal, projector.pixel_at(depth.into()) as f32);
        // In the eye's frame, the step along the line of sight that adds one to the depth.
        let ray = projector.rotation.cast() * projector.eye.from(position);
        let (slope, widening) = (ray / ray.z, projector.eye.w / depth);
        // Fetched first, the samples are then weighed several at a time.
        let seen = self.around.map(|tap| map.at(place + tap * pixel.recip()).max(nearness - 1.0));
        let hidden: [f32; TAPS] = std::array::from_fn(|k| {
            let (tap, behind) = (self.around[k], map.depth(seen[k]) - depth);
            let spread = 1.0 + widening * behind;
            let (x, y) = (tap.x * spread + slope.x * behind, tap.y * spread + slope.y * behind);
            let squared = x * x + y * y + behind * behind;
            let rise = (x * normal.x + y * normal.y + behind * normal.z - 1.5 * pixel) / squared.sqrt();
            (rise - 0.1).max(0.0) * (1.0 - squared * (4.0 * self.reach * self.reach).recip()).max(0.0)
        });
        (2.0 * hidden.iter().sum::<f32>() / TAPS as f32).min(1.0)
    }
}

/// A view from the light that holds the unit sphere.
fn seen_from(light: Viewpoint) -> Projector {
    let (place, distance) = (light.place.cast::<f64>(), f64::from(light.place.norm()));
    let turn = rotation(Vector3::x(), libm::asin((place.y / distance).clamp(-1.0, 1.0)).to_degrees())
        * rotation(Vector3::y(), -libm::atan2(place.x, place.z).to_degrees());
    let pose = Isometry3::from_parts((Vector3::z() * -distance).into(), turn);
    let diagonal = 2.9 / (distance * distance - f64::from(light.w)).sqrt();
    Projector::new(&Camera::new(pose, diagonal, light.w == 0.0), [SHADOW_MAP; 2])
}
