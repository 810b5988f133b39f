//! How curved a surface is, by area: a measure that does not depend on its tessellation or its vertices' order.

use super::{MESHLET_TRIANGLES, Surface};
use crate::parallel::Jobs;

/// Of a surface with far more triangles than this, about so many are counted.
const SAMPLE: usize = 400_000;

/// A meshlet whose radius is this many median edges is counted in any case.
const LARGE: f32 = 16.0;

const JOB_MESHLETS: usize = 2048;

/// Bins are the leading bits of a float: eight to an octave.
const DROPPED_BITS: u32 = 20;
const BINS: usize = 1 << (31 - DROPPED_BITS);

/// A histogram of |k1|, weighted by area.
pub(crate) struct CurvatureHistogram(Vec<u64>);

impl Surface {
    /// How its area is spread over curvatures.
    pub(crate) fn curvature_histogram(&self) -> CurvatureHistogram {
        let stride = (self.triangles().len() / SAMPLE) | 1;
        // A few large faces may hold much of the area, so they are not left to chance.
        let bounds = if stride > 1 { self.meshlets() } else { &[] };
        let is_large = |meshlet: usize| bounds.get(meshlet).is_some_and(|own| own.radius > LARGE * self.median_edge);
        let times =
            |meshlet: usize| if is_large(meshlet) { 1 } else { stride * usize::from(meshlet.is_multiple_of(stride)) };
        // Integer weights make the sums independent of the triangles' order.
        let count = |(job, triangles): (usize, &[[u32; 3]])| {
            let mut bins = vec![0; BINS];
            let meshlets =
                (job * JOB_MESHLETS..).map(times).zip(triangles.chunks(MESHLET_TRIANGLES)).filter(|own| own.0 > 0);
            for (times, &triangle) in
                meshlets.flat_map(|(times, triangles)| triangles.iter().map(move |own| (times, own)))
            {
                let [a, b, c] = self.corners(triangle);
                let weight = ((b - a).cross(&(c - a)).norm() * 1e12) as i64 as u64 * times as u64;
                for vertex in triangle {
                    bins[(self.curvatures[vertex as usize].k1.abs().to_bits() >> DROPPED_BITS) as usize % BINS] +=
                        weight;
                }
            }
            bins
        };
        let merge = |a: Vec<u64>, b: Vec<u64>| a.iter().zip(b).map(|(a, b)| a.saturating_add(b)).collect();

        let jobs = self.triangles().chunks(JOB_MESHLETS * MESHLET_TRIANGLES).enumerate();
        CurvatureHistogram(jobs.map_jobs(count).into_iter().fold(vec![0; BINS], merge))
    }
}

impl CurvatureHistogram {
    /// The |k1| that this share of the area lies below.
    pub(crate) fn quantile(&self, share: f64) -> f32 {
        let mut left = share * self.0.iter().map(|&weight| weight as f64).sum::<f64>();
        for (bin, &weight) in (0u32..).zip(&self.0).filter(|(_, weight)| **weight > 0) {
            if left <= weight as f64 {
                let [low, high] = [bin, bin + 1].map(|bin| f32::from_bits(bin << DROPPED_BITS));
                return low + (high - low) * (left / weight as f64) as f32;
            }
            left -= weight as f64;
        }
        0.0
    }
}

#[test]
fn a_few_large_faces_count_on_a_dense_mesh() {
    use crate::Mesh;
    let ball = crate::mesh::shapes::sphere(8);
    assert!(ball.triangles.len() > 2 * SAMPLE);
    // Wherever the floor comes in the order of the triangles, it has over half of the area.
    for [x, y] in [[0.0, 0.0], [0.9, 0.4]] {
        let first = ball.positions.len() as u32;
        let floor = [[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0]].map(|[u, v]| [u + x, v + y, -1.1]);
        let points = ball.positions.iter().map(|point| point.cast().into()).chain(floor);
        let faces = [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner));
        let mesh = Mesh::new(points.collect(), ball.triangles.iter().copied().chain(faces).collect()).unwrap();
        let histogram = Surface::new(&mesh, Default::default()).curvature_histogram();
        assert!(histogram.quantile(0.7) < 0.1 && histogram.quantile(0.8) > 1.0);
    }
}
