//! A map's pixels, and where the surface breaks between them.

use nalgebra::{Vector2, Vector3};

use super::lens::Lens;

/// A step in height of fewer pixels than this is no jump.
const LEAST_JUMP: f32 = 3.0;

/// A slope of more than this, some 87°, is a jump that was smeared over several pixels.
const STEEPEST: f32 = 20.0;

/// A normal map has a contour where n · v is under this on one side, and the next pixel's normal, which should lean
/// further that way, leans back by this much.
const GRAZING: f32 = 0.4;
const LEANS_BACK: f32 = 0.25;

/// The most samples that are taken of a map, and about the most across its subject. Filling an 800-pixel picture, they
/// are closer than a line is wide.
const MOST_SAMPLES: f64 = 100_000.0;
const ACROSS: f64 = 400.0;

/// Rows run from the bottom. A missing pixel has a depth that is not a number, and a normal of 0.
pub(super) struct Pixels {
    pub size: [usize; 2],
    pub lens: Lens,
    pub depths: Option<Vec<f32>>,
    pub normals: Option<Vec<Vector3<f32>>>,
    /// The standard deviation of the heights' noise, in pixels.
    pub noise: f32,
    /// A height map has none.
    pub has_jumps: bool,
}

impl Pixels {
    /// The pixels from one sample to the next, for samples that are `fineness` times as close as usual.
    pub fn step(&self, fineness: f64) -> usize {
        let (mut count, mut low, mut high) = (0, [usize::MAX; 2], [0; 2]);
        for pixel in (0..self.size[1]).step_by(2).flat_map(|y| (0..self.size[0]).step_by(2).map(move |x| [x, y])) {
            if self.has(pixel[1] * self.size[0] + pixel[0]) {
                (count, low, high) =
                    (count + 4, [0, 1].map(|k| low[k].min(pixel[k])), [0, 1].map(|k| high[k].max(pixel[k])));
            }
        }
        let width = high[0].saturating_sub(low[0]).max(high[1].saturating_sub(low[1])) as f64;
        let step =
            ((f64::from(count) / MOST_SAMPLES).sqrt() / fineness).ceil().max((width / ACROSS / fineness).round());
        (step as usize).clamp(1, self.size[0].min(self.size[1]) / 2)
    }

    /// From one pixel's index to the next along an axis.
    pub fn stride(&self, axis: usize) -> usize {
        [1, self.size[0]][axis]
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        match (&self.depths, &self.normals) {
            (Some(depths), _) => !depths[index].is_nan(),
            (_, normals) => normals.as_ref().is_some_and(|normals| normals[index] != Vector3::zeros()),
        }
    }

    /// Whether the surface runs on from a pixel to the next along an axis. Both must be in the picture.
    #[inline]
    pub fn joins(&self, pixel: [usize; 2], axis: usize) -> bool {
        let (index, stride) = (pixel[1] * self.size[0] + pixel[0], self.stride(axis));
        match (&self.depths, &self.normals) {
            (Some(depths), _) => {
                let rise = |from: usize| self.lens.rise(depths[from], depths[from + stride]);
                let (own, least) = (rise(index), LEAST_JUMP + 4.0 * self.noise);
                if own.is_nan() || own.abs() <= least || !self.has_jumps {
                    return !own.is_nan();
                }
                // A steep slope goes on as it is on one side at least.
                let beside = [
                    (pixel[axis] > 0).then(|| index - stride),
                    (pixel[axis] + 2 < self.size[axis]).then_some(index + stride),
                ];
                own.abs() < STEEPEST + least
                    && beside.into_iter().flatten().any(|from| (own - rise(from)).abs() < least + 0.5 * own.abs())
            }
            (_, Some(normals)) => {
                let (a, b) = (normals[index], normals[index + stride]);
                let may_break = a[axis] - b[axis] > LEANS_BACK;
                self.has(index) && self.has(index + stride) && !(may_break && self.occludes(pixel, axis, [a, b]))
            }
            _ => false,
        }
    }

    /// Whether one of two normals is edge-on, and leans towards the other's pixel.
    fn occludes(&self, pixel: [usize; 2], axis: usize, [a, b]: [Vector3<f32>; 2]) -> bool {
        let view = -self.lens.ray(Vector2::from(pixel.map(|k| k as f32))).normalize();
        (a.dot(&view) < GRAZING && a[axis] > 0.0) || (b.dot(&view) < GRAZING && b[axis] < 0.0)
    }
}
