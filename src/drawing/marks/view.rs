//! How a pattern on the surface lies in one view.

use nalgebra::Vector3;

use super::darkness::Darkness;
use crate::drawing::options::StrokeOptions;
use crate::drawing::stroke::{Place, Point};
use crate::look::ToneMarks;
use crate::pattern::{Extent, Site, area_within};
use crate::shot::Shot;
use crate::visibility::{DepthMap, Projector, precise};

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

/// What marks are drawn from.
pub(super) struct View<'a> {
    pub shot: &'a Shot<'a>,
    pub marks: &'a ToneMarks,
    pub projector: &'a Projector,
    pub depths: &'a DepthMap,
    pub darkness: Darkness<'a>,
    pub options: StrokeOptions,
    /// In pixels.
    pub spacing: f32,
}

/// At some share of the usual resolution, which does not depend on the picture's.
pub(super) fn depth_map(shot: &Shot, projector: &Projector, share: f32) -> DepthMap {
    let [width, height] = shot.size.map(|side| side as f32);
    let scale = share * (MAP_SIDES[0] / width.min(height)).min(MAP_SIDES[1] / width.max(height));
    DepthMap::new(
        shot.surface,
        projector.scaled(scale.into(), [width, height].map(|side| (side * scale).ceil() as u32)),
    )
}

impl View<'_> {
    /// The pattern's spacing in model space, and what it must cover.
    pub fn pattern<'e>(&self, in_picture: Extent<'e>) -> (f32, Extent<'e>) {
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
    pub fn seen_side(&self, &Site { position, triangle, .. }: &Site, normal: Vector3<f32>) -> Option<Vector3<f32>> {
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
    pub fn place(&self, position: Vector3<f32>) -> Place {
        self.projector.project(precise(&position)).cast()
    }

    /// The area in the picture of a small parallelogram at a point, and the length there of its first side.
    #[inline]
    pub fn measure(&self, position: Vector3<f32>, sides: [Vector3<f32>; 2]) -> [f32; 2] {
        let (position, place) = (precise(&position), self.projector.project(precise(&position)));
        let [first, second] =
            sides.map(|side| (self.projector.project(position + precise(&side) * 1e-4) - place) * 1e4);
        [first.perp(&second).abs() as f32, first.norm() as f32]
    }

    /// A point of a mark. Its strength is the tone that it stands for.
    #[inline]
    pub fn point(&self, &Site { position, triangle, .. }: &Site, width: f32, strength: f32) -> Point {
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
