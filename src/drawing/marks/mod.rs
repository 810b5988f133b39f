//! Tone made of marks. A pattern is fixed on the surface, and each view decides which of its marks show and how wide.

mod darkness;
mod hatching;
mod stipple;

use nalgebra::Vector3;

use super::options::StrokeOptions;
use super::stroke::{Nib, Place, Point, Stroke};
use crate::look::{ToneMarks, picture_scale};
use crate::pattern::{Extent, Site, area_within};
use crate::settings::Marks;
use crate::shot::Shot;
use crate::visibility::{DepthMap, Projector, precise};
use darkness::Darkness;

/// In pixels: marks that are closer than this blur into gray. Only a spacing that is asked for is less.
const LEAST_SPACING: f32 = 3.0;
/// The depth map's pixels along its shorter side, and the most along its longer.
const MAP_SIDES: [f32; 2] = [1200.0, 4096.0];
/// The spacing on the surface is rounded to so many steps for each doubling, so that views of about one scale share it.
const STEPS_PER_OCTAVE: f32 = 8.0;
/// In square spacings: the area above which a pattern is made only where a close view needs it.
const LARGE_AREA: f32 = 2e5;
/// In square spacings: the most area that a pattern covers. Its spacing widens to keep to that.
const MOST_AREA: f32 = 2e6;
/// The same for a draft, whose pattern takes about a tenth of a second.
const HURRIED_AREA: f32 = 1e5;
/// What is seen of a model is typically nearer than its centre by this much.
const NEARER: f64 = 0.35;

/// The marks of one layer.
pub(crate) struct MarkLayer {
    pub name: &'static str,
    pub nib: Nib,
    pub strokes: Vec<Stroke>,
}

/// What marks are drawn from.
struct View<'a> {
    shot: &'a Shot<'a>,
    marks: &'a ToneMarks,
    projector: &'a Projector,
    depths: &'a DepthMap,
    darkness: Darkness<'a>,
    options: StrokeOptions,
    /// In pixels.
    spacing: f32,
}

/// The layers of marks that a shot's look asks for.
pub(super) fn draw(shot: &Shot, projector: &Projector, options: StrokeOptions) -> Vec<MarkLayer> {
    let Some(marks) = &shot.look.marks else { return Vec::new() };
    let depths = depth_map(shot, projector, 1.0);
    let darkness = Darkness::new(shot, marks, &depths);
    let view = View { shot, marks, projector, depths: &depths, darkness, options, spacing: spacing(marks, options) };

    let bounds = projector.ball_bounds();
    let in_picture = |centre, radius| bounds(centre, radius, 0.0).is_some();
    let (apart, extent) = view.pattern(Extent::Where(&in_picture));

    let layer = |name, width, strokes| {
        let nib = Nib { width: options.plotter_pen.unwrap_or(width), paint: marks.paint, opacity: 1.0, dashes: None };
        MarkLayer { name, nib, strokes }
    };
    if marks.kind == Marks::Stipple {
        let (width, strokes) = stipple::draw(&view, &shot.patterns.dots(shot.surface, apart, extent));
        return vec![layer("stipple", width, strokes)];
    }
    let [first, second] = hatching::draw(&view, &shot.patterns.hatching(shot.surface, marks.up, apart, extent));
    vec![layer("hatching", 0.25 * view.spacing, first), layer("cross-hatching", 0.25 * view.spacing, second)]
}

/// At some share of the usual resolution, which does not depend on the picture's.
fn depth_map(shot: &Shot, projector: &Projector, share: f32) -> DepthMap {
    let [width, height] = shot.size.map(|side| side as f32);
    let scale = share * (MAP_SIDES[0] / width.min(height)).min(MAP_SIDES[1] / width.max(height));
    DepthMap::new(
        shot.surface,
        projector.scaled(scale.into(), [width, height].map(|side| (side * scale).ceil() as u32)),
    )
}

/// The distance between marks at their closest, in pixels.
fn spacing(marks: &ToneMarks, options: StrokeOptions) -> f32 {
    let (usual, in_pens, least) = match marks.kind {
        Marks::Stipple => (stipple::SPACING, stipple::PEN_SPACING, 0.5 * LEAST_SPACING),
        _ => (hatching::SPACING, hatching::PEN_SPACING, LEAST_SPACING),
    };
    let scale = picture_scale(options.pens_as_in);
    let automatic = options.plotter_pen.map_or((usual * scale).max(least), |pen| in_pens * pen);
    marks.spacing.map_or(automatic, |spacing| spacing * scale)
}

impl View<'_> {
    /// The pattern's spacing in model space, and what it must cover.
    fn pattern<'e>(&self, in_picture: Extent<'e>) -> (f32, Extent<'e>) {
        let (surface, apart) = (self.shot.surface, self.spacing * self.pixel());
        let area = area_within(surface, Extent::Whole, f32::MAX);
        let within = |area: f32, squares: f32| {
            let steps = libm::log2f(apart.max((area / squares).sqrt())) * STEPS_PER_OCTAVE;
            libm::exp2f(steps.round() / STEPS_PER_OCTAVE)
        };
        if self.marks.hurried {
            let spacing = within(area, HURRIED_AREA);
            let at_hand = self.shot.patterns.spacing_near(surface, self.marks.kind, apart.max(0.5 * spacing));
            return (at_hand.unwrap_or(spacing), Extent::Whole);
        } else if area > LARGE_AREA * apart * apart {
            let near = area_within(surface, in_picture, (50.0 * apart).powi(2));
            if near < 0.5 * area {
                return (within(near, MOST_AREA), in_picture);
            }
        }
        (within(area, MOST_AREA), Extent::Whole)
    }

    /// The side of a pixel in model space: at the model's front or, from within the model, at the median depth.
    fn pixel(&self) -> f32 {
        let camera = self.shot.sizing_camera.as_ref().unwrap_or(&self.shot.camera);
        let (projector, mut depth) = (Projector::new(camera, self.shot.size), (camera.distance() - NEARER).max(NEARER));
        if !camera.orthographic && camera.distance() < 1.5 {
            let mut depths = depth_map(self.shot, &projector, 0.05).depths();
            depths.sort_by(f32::total_cmp);
            depth = depths.get(depths.len() / 2).map_or(depth, |&median| median.into());
        }
        projector.pixel_at(depth) as f32
    }

    /// The normal on the side that is seen, if a point of the surface is seen. Glass and a section's caps take no marks.
    #[inline]
    fn seen_side(&self, &Site { position, triangle, .. }: &Site, normal: Vector3<f32>) -> Option<Vector3<f32>> {
        let faces = self.projector.eye.from(position).dot(&normal) > 0.0;
        let (surface, triangle) = (self.shot.surface, triangle as usize);
        let takes_marks = triangle < surface.occluders().len() && !surface.labels().of(triangle).is_cut();
        (takes_marks && (faces || surface.two_sided()) && self.depths.shows(position)).then_some(if faces {
            normal
        } else {
            -normal
        })
    }

    #[inline]
    fn place(&self, position: Vector3<f32>) -> Place {
        self.projector.project(precise(&position)).cast()
    }

    /// The area in the picture of a small parallelogram at a point, and the length there of its first side.
    #[inline]
    fn measure(&self, position: Vector3<f32>, sides: [Vector3<f32>; 2]) -> [f32; 2] {
        let (position, place) = (precise(&position), self.projector.project(precise(&position)));
        let [first, second] =
            sides.map(|side| (self.projector.project(position + precise(&side) * 1e-4) - place) * 1e4);
        [first.perp(&second).abs() as f32, first.norm() as f32]
    }

    /// A point of a mark. Its strength is the tone that it stands for.
    #[inline]
    fn point(&self, &Site { position, triangle, .. }: &Site, width: f32, strength: f32) -> Point {
        let depth = (self.projector.depth(precise(&position)) * self.shot.surface.placement().radius) as f32;
        Point {
            width,
            depth,
            strength,
            part: self.shot.surface.part_of(triangle as usize),
            ..Point::at(self.place(position))
        }
    }
}
