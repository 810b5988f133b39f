//! Keeps from the driver the triangles that cannot change the picture.

use std::ops::Range;

use super::coarse_depth::CoarseDepth;
use crate::lines::LineCandidates;
use crate::parallel::Jobs;
use crate::render::dirty_tiles::DirtyTiles;
use crate::render::geometry::with_neighbours;
use crate::surface::{MESHLET_TRIANGLES, Meshlet, Surface};
use crate::visibility::Projector;

const JOB_MESHLETS: usize = 512;

/// Culls meshlets that are hidden or off the tile, and marks where those that it keeps may draw.
pub(in crate::render) struct TriangleCuller<'a> {
    pub surface: &'a Surface,
    pub projector: &'a Projector,
    /// The surface's depth, if the CPU has drawn it.
    pub depth: Option<&'a CoarseDepth>,
    pub footprint: &'a DirtyTiles,
    /// The pixels around a meshlet that its strokes may cover, or take their visibility from.
    pub margin: f32,
    /// How far behind the surface its strokes may still be seen, in nearness.
    pub leeway: f32,
}

impl TriangleCuller<'_> {
    /// The occluders that may face the eye, or any if the surface is two-sided.
    pub fn faces(&self) -> Vec<[u32; 3]> {
        self.keep(|meshlet, own, kept| {
            if self.surface.two_sided() || self.facing(meshlet) >= 0.0 {
                let occluders = self.surface.occluders();
                kept.extend_from_slice(occluders.get(own.start..own.end.min(occluders.len())).unwrap_or_default());
            }
        })
    }

    /// The triangles that may hold a line.
    pub fn candidates(&self, candidates: &LineCandidates) -> Vec<[u32; 3]> {
        self.keep(|_, own, kept| {
            // Each is written, and only counted if it stays, since a branch could not be predicted.
            let (mut passed, mut count) = ([[0; 3]; MESHLET_TRIANGLES], 0);
            for &triangle in &self.surface.triangles()[own] {
                passed[count % MESHLET_TRIANGLES] = triangle;
                count += usize::from(candidates.contains(triangle));
            }
            kept.extend_from_slice(&passed[..count]);
        })
    }

    /// The triangles at whose edges the mesh may fold over, each with its neighbours' far corners.
    pub fn folds(&self) -> Vec<[u32; 6]> {
        let surface = self.surface;
        let (adjacency, at_cut) = (surface.adjacency(), &surface.edges().meshlets_at_cuts);
        self.keep(|meshlet, own, kept| {
            if self.facing(meshlet) == 0.0 || at_cut[own.start / MESHLET_TRIANGLES] {
                kept.extend(own.map(|index| with_neighbours(surface.triangles(), adjacency, index)));
            }
        })
    }

    fn facing(&self, meshlet: &Meshlet) -> f32 {
        meshlet.facing(self.projector.eye.from(meshlet.centre), self.projector.eye.w)
    }

    /// What `add` adds for each meshlet that may show. It gets the indices of the meshlet's triangles.
    fn keep<T: Copy + Send>(&self, add: impl Fn(&Meshlet, Range<usize>, &mut Vec<T>) + Sync) -> Vec<T> {
        let (bounds, count) = (self.projector.ball_bounds(), self.surface.triangles().len());
        let shows = |meshlet: &Meshlet| {
            let Some(mut bounds) = bounds(meshlet.centre, meshlet.radius, self.margin) else { return false };
            bounds.nearness += self.leeway;
            let shows = !self.depth.is_some_and(|depth| depth.hides(&bounds));
            shows.then(|| self.footprint.mark(bounds.low, bounds.high)).is_some()
        };
        let job = |(job, meshlets): (usize, &[Meshlet])| {
            let mut kept = Vec::new();
            for (index, meshlet) in (job * JOB_MESHLETS..).zip(meshlets) {
                let (first, before) = (index * MESHLET_TRIANGLES, kept.len());
                add(meshlet, first..count.min(first + MESHLET_TRIANGLES), &mut kept);
                if kept.len() > before && !shows(meshlet) {
                    kept.truncate(before);
                }
            }
            kept
        };
        self.surface.meshlets().chunks(JOB_MESHLETS).enumerate().flat_map_jobs(job)
    }
}
