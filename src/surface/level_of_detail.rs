//! Levels of detail: coarser copies of a surface, to draw in its place while the view moves.
//!
//! Edges collapse by Garland and Heckbert's quadrics, in `optimesh`. The vertices that remain keep the normals and
//! curvature of the full surface, so thresholds mean the same and lines lie where they did.

use nalgebra::Vector3;
use optimesh::simplifier::{
    self, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_LOCK_BORDER, SIMPLIFY_REGULARIZE, SimplifyTarget, VertexData,
};
use rayon::prelude::*;

use super::{Edges, Surface, SurfaceOptions};
use crate::mesh::{Across, Adjacency, Mesh};
use crate::parallel::{BLOCK, Jobs};

/// Runs of this many triangles are simplified apart, in parallel and within the cache. The Z curve keeps each compact.
const RUN: usize = 1 << 16;
/// Fewer triangles than this are simplified whole, which clears away the slivers that the runs' borders leave.
const WHOLE: usize = 1_500_000;
/// Each level has about this many times fewer triangles than the one before.
const RATIO: f64 = 4.0;

/// A simplified copy of a surface.
pub struct LevelOfDetail {
    /// In the same model space.
    pub surface: Surface,
    /// About how far it lies from the full surface, in model space.
    pub error: f32,
}

impl Surface {
    /// Levels of detail from fine to coarse, the last with about `fewest` triangles. None if the surface has hardly more.
    #[doc(hidden)]
    pub fn levels_of_detail(&self, fewest: usize) -> Vec<LevelOfDetail> {
        let steps = (self.triangles().len() as f64 / fewest.max(1) as f64).log(RATIO).round() as i32;
        let mut levels: Vec<LevelOfDetail> = Vec::new();
        for step in (0..steps).rev() {
            let (finer, error) = levels.last().map_or((self, 0.0), |last| (&last.surface, last.error));
            let share = fewest as f64 * RATIO.powi(step) / finer.triangles().len() as f64;
            let run = if finer.triangles().len() < WHOLE { WHOLE } else { RUN };
            let runs = finer.triangles().chunks(run).map_jobs(|run| simplify(finer, run, share));
            let error = error + runs.iter().map(|run| run.1).fold(0.0, f32::max);
            let triangles: Vec<_> = runs.into_iter().flat_map(|run| run.0).collect();
            if triangles.is_empty() {
                break;
            }
            levels.push(LevelOfDetail { surface: finer.restricted_to(triangles), error });
        }
        levels
    }

    /// A coarse triangle is labelled, and seen through, as one at its first vertex is. `origins` are its vertices here.
    fn pass_labels_to(&self, mut coarse: Self, origins: &[u32]) -> Self {
        coarse.contents = self.contents.clone();
        if self.labels.is_empty() && self.see_through == 0 {
            return coarse;
        }
        let mut at_vertex = vec![0; self.positions.len()];
        (0..).zip(self.triangles().as_flattened()).for_each(|(corner, &v)| at_vertex[v as usize] = corner / 3);
        let fine: Vec<usize> = coarse.triangles.iter().map(|t| at_vertex[origins[t[0] as usize] as usize]).collect();
        coarse.labels = self.labels.inherited(fine.iter().copied());
        coarse.seen_through(&fine.iter().map(|&triangle| triangle >= self.occluders().len()).collect::<Vec<_>>())
    }

    /// The surface that other triangles make of some of these vertices.
    fn restricted_to(&self, mut triangles: Vec<[u32; 3]>) -> Self {
        let kept = renumber(triangles.as_flattened_mut());
        let positions = pick(&self.positions, &kept);
        let mesh = Mesh { conventions: self.conventions, ..Mesh::in_model_space(positions, triangles, self.placement) };
        let mut coarse = Self::new(&mesh, SurfaceOptions::default());
        let origins = pick(&kept, &coarse.mesh_vertices);
        coarse.options = self.options.clone();
        coarse.normals = pick(&self.normals, &origins);
        coarse.curvatures = pick(&self.curvatures, &origins);
        coarse.feature_scales = origins.iter().map(|&vertex| self.feature_scale(vertex as usize)).collect();
        coarse = self.pass_labels_to(coarse, &origins);
        coarse.derivatives = pick(self.derivatives(), &origins).into();
        coarse.mesh_vertices = pick(&self.mesh_vertices, &origins);
        let names = renumber(&mut coarse.mesh_vertices);

        // A crease is a cut, and cuts survive as open edges between vertices that lay on creases.
        let mut on_crease = vec![false; self.positions.len()];
        self.creases.as_flattened().iter().for_each(|&vertex| on_crease[vertex as usize] = true);
        let apart = Adjacency::new(&coarse.triangles, origins.len());
        coarse.creases = (0..3 * coarse.triangles.len() as u32)
            .filter(|&half_edge| matches!(apart.across(half_edge), Across::Rim))
            .map(|half_edge| Edges::ends(&coarse.triangles, half_edge).map(|end| coarse.mesh_vertices[end as usize]))
            .filter(|ends| ends.iter().all(|&end| on_crease[names[end as usize] as usize]))
            .collect();
        coarse.complete();
        // Two runs may both make an edge along their border. Its four triangles are no crease.
        let mut edges = Edges::new(&coarse);
        edges.creases.retain(|&half_edge| matches!(coarse.adjacency().across(half_edge), Across::One(_)));
        coarse.edges = edges.into();
        coarse
    }
}

/// Keeps about `share` of a run's triangles, and its border so that runs still meet. Returns the error too.
fn simplify(surface: &Surface, run: &[[u32; 3]], share: f64) -> (Vec<[u32; 3]>, f32) {
    let mut corners = run.as_flattened().to_vec();
    let vertices = renumber(&mut corners);
    let positions = pick(&surface.positions, &vertices);
    let data = VertexData {
        positions: bytemuck::cast_slice(&positions),
        count: positions.len(),
        stride: size_of::<Vector3<f32>>(),
    };
    let target = SimplifyTarget {
        target_index_count: 3 * (share.min(1.0) * run.len() as f64) as usize,
        target_error: 1.0,
        // Lines are interpolated across triangles, so even ones serve better than long ones.
        options: SIMPLIFY_LOCK_BORDER | SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_REGULARIZE,
    };
    let mut kept = vec![0; corners.len()];
    let (count, error) = simplifier::simplify(&mut kept, &corners, &data, &target);
    (pick(&vertices, &kept[..count]).as_chunks().0.to_vec(), error)
}

/// Numbers the distinct indices from 0, in order, and returns what each number stood for.
pub(super) fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut distinct = indices.to_vec();
    distinct.par_sort_unstable();
    distinct.dedup();
    let number = |index: &mut u32| *index = distinct.partition_point(|other| other < index) as u32;
    indices.chunks_mut(BLOCK).run_jobs(|block| block.iter_mut().for_each(number));
    distinct
}

pub(super) fn pick<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| values[index as usize]).collect()
}
