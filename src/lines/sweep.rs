//! One view's pass over the triangles, in parallel and in a fixed order.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::criteria::{Criteria, Reach, Sight};
use super::segment::{Segment, Triangle};
use crate::camera::Viewpoint;
use crate::surface::{PATCH_TRIANGLES, Surface};

/// The patches of one job.
const JOB_PATCHES: usize = 256;

/// The vertices of one job of a per-vertex pass.
pub(super) const JOB_VERTICES: usize = 4096;

/// A line on surface that faces away by more than this cos θ is too far behind the outline to show beside it.
const WELL_HIDDEN: f32 = -0.1;

/// Which patches a family can lie on.
#[derive(Clone, Copy)]
pub(super) enum Within {
    Anywhere,
    /// All but what is well hidden, if only visible lines are wanted.
    Sight,
    /// Those that may face the eye, unless back faces count too.
    Front,
    /// Those that may face the eye.
    StrictlyFront,
    /// Those that may face both ways.
    Turning,
}

pub(super) struct Sweep<'a> {
    pub surface: &'a Surface,
    pub sight: &'a Sight,
    pub criteria: &'a Criteria,
    /// See [`crate::surface::Patch::facing`].
    pub facing: Vec<f32>,
}

/// The unit view vector v at a vertex, in the frame (e1, e2, n).
#[derive(Clone, Copy)]
pub(super) struct LocalView {
    pub x: f32,
    pub y: f32,
    pub cos: f32,
}

impl LocalView {
    #[inline(always)]
    pub fn new(viewer: &Viewpoint, position: Vector3<f32>, normal: Vector3<f32>, e1: Vector3<f32>) -> Self {
        let towards = viewer.from(position);
        let view = towards * (towards.dot(&towards) + 1e-30).sqrt().recip();
        Self { x: view.dot(&e1), y: view.dot(&normal.cross(&e1)), cos: view.dot(&normal) }
    }

    #[inline(always)]
    pub fn at(surface: &Surface, viewer: &Viewpoint, vertex: usize) -> Self {
        Self::new(viewer, surface.positions()[vertex], surface.normals()[vertex], surface.curvatures()[vertex].e1)
    }

    /// sin² θ, kept off zero so that it can divide.
    #[inline(always)]
    pub fn sin_squared(&self) -> f32 {
        self.x * self.x + self.y * self.y + 1e-12
    }
}

impl<'a> Sweep<'a> {
    pub fn new(surface: &'a Surface, sight: &'a Sight, criteria: &'a Criteria) -> Self {
        let eye = sight.eye;
        let patches = surface.patches().par_iter().with_min_len(8192);
        let facing = patches.map(|patch| patch.facing(eye.from(patch.centre), eye.nearness)).collect();
        Self { surface, sight, criteria, facing }
    }

    /// Whether lines are defined on triangles that face away.
    pub fn keeps_back_faces(&self) -> bool {
        self.criteria.reach == Reach::Everything || self.surface.two_sided()
    }

    /// Whether cos θ ≤ 0 at all three corners.
    #[inline]
    pub fn faces_away(&self, vertices: [u32; 3]) -> bool {
        let (positions, normals) = (self.surface.positions(), self.surface.normals());
        vertices.iter().all(|&v| normals[v as usize].dot(&self.sight.eye.from(positions[v as usize])) <= 0.0)
    }

    /// What stands for the eye in suggestive lines and highlights.
    pub fn viewer(&self) -> &Viewpoint {
        if self.criteria.from_light { &self.sight.light } else { &self.sight.eye }
    }

    /// Collects what `visit` finds in each triangle.
    pub fn triangles(&self, within: Within, visit: impl Fn(Triangle, &mut Vec<Segment>) + Sync) -> Vec<Segment> {
        self.triangles_with(within, || (), |(), triangle, found| visit(triangle, found))
    }

    /// The same, with working memory for each job.
    #[inline(always)]
    pub fn triangles_with<Scratch>(
        &self,
        within: Within,
        scratch: impl Fn() -> Scratch + Sync,
        visit: impl Fn(&mut Scratch, Triangle, &mut Vec<Segment>) + Sync,
    ) -> Vec<Segment> {
        let surface = self.surface;
        let facings = match within {
            Within::Sight if self.criteria.reach == Reach::Visible && surface.hides_its_back() => WELL_HIDDEN..=1.0,
            Within::Front if !self.keeps_back_faces() => 0.0..=1.0,
            Within::StrictlyFront => 0.0..=1.0,
            Within::Turning => 0.0..=0.0,
            Within::Anywhere | Within::Sight | Within::Front => f32::MIN..=f32::MAX,
        };
        let jobs =
            surface.triangles().par_chunks(JOB_PATCHES * PATCH_TRIANGLES).zip(self.facing.par_chunks(JOB_PATCHES));
        let found: Vec<Vec<Segment>> = jobs
            .enumerate()
            .map(|(job, (triangles, facing))| {
                let (mut scratch, mut found) = (scratch(), Vec::new());
                for (patch, (triangles, facing)) in
                    (job * JOB_PATCHES..).zip(triangles.chunks(PATCH_TRIANGLES).zip(facing))
                {
                    if facings.contains(facing) {
                        for (index, &vertices) in ((patch * PATCH_TRIANGLES) as u32..).zip(triangles) {
                            visit(&mut scratch, Triangle { surface, index, vertices }, &mut found);
                        }
                    }
                }
                found
            })
            .collect();
        found.concat()
    }
}
