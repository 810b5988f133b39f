//! A map sampled every few pixels, with the links along which its surface runs on.

use nalgebra::{Vector2, Vector3};

use super::lens::Lens;
use super::pixels::Pixels;
use crate::mesh::Sets;
use crate::parallel::tabulated;

/// The slope of a normal is that of one whose n · v is at least this.
const LEAST_COS: f32 = 0.12;

/// The four ways from a sample, anticlockwise from the right: an axis, and a sign.
pub(super) const WAYS: [(usize, f32); 4] = [(0, 1.0), (1, 1.0), (0, -1.0), (1, -1.0)];

#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub(super) struct Sample {
    pub is_there: bool,
    /// Each way, whether the surface runs on to the next sample.
    pub links: [bool; 4],
    /// Where it does not, the pixels to its rim.
    pub reach: [f32; 4],
    pub height: f32,
    pub normal: Vector3<f32>,
}

pub(super) struct Sheet {
    pub size: [usize; 2],
    /// The pixels from one sample to the next.
    pub step: usize,
    /// The first sample's pixel.
    pub first: [usize; 2],
    pub lens: Lens,
    /// The depth at which the height is 0.
    pub datum: f32,
    pub samples: Vec<Sample>,
}

impl Sheet {
    /// Breaks of fewer pixels than `shortest_break` are closed. `blur` is in pixels.
    pub fn new(pixels: &Pixels, step: usize, shortest_break: f32, blur: f32) -> Self {
        let (size, first) =
            (pixels.size.map(|side| (side - 1) / step + 1), pixels.size.map(|side| (side - 1) % step / 2));
        let known = pixels.depths.iter().flatten().copied().find(|depth| !depth.is_nan());
        let (lens, datum) = (pixels.lens, known.unwrap_or(1.0));
        let mut sheet = Self { size, step, first, lens, datum, samples: Vec::new() };
        sheet.samples = tabulated(size[0] * size[1], |index| sheet.sample(pixels, index));
        sheet.close_breaks((shortest_break / step as f32) as usize);
        let steps = blur * blur / (step * step) as f32;
        if pixels.normals.is_some() {
            let normals = sheet.diffused(sheet.map(|_, sample| sample.normal), steps, true, |_, _, other| other);
            sheet.set(normals, |sample, normal| sample.normal = normal.try_normalize(0.0).unwrap_or(Vector3::z()));
        } else {
            sheet.take_normals_from_heights(steps);
        }
        sheet
    }

    pub fn map<T: bytemuck::Zeroable + Copy + Send>(&self, value: impl Fn(usize, &Sample) -> T + Sync) -> Vec<T> {
        tabulated(self.samples.len(), |index| value(index, &self.samples[index]))
    }

    pub fn set<T>(&mut self, values: Vec<T>, set: impl Fn(&mut Sample, T)) {
        self.samples.iter_mut().zip(values).for_each(|(sample, value)| set(sample, value));
    }

    fn pixel_of(&self, index: usize) -> [usize; 2] {
        [self.first[0] + index % self.size[0] * self.step, self.first[1] + index / self.size[0] * self.step]
    }

    pub fn place(&self, index: usize) -> Vector2<f32> {
        self.pixel_of(index).map(|k| k as f32).into()
    }

    /// The next sample one way, which must be in the sheet.
    #[inline]
    pub fn next(&self, index: usize, way: usize) -> usize {
        index.wrapping_add([1, self.size[0], usize::MAX, self.size[0].wrapping_neg()][way])
    }

    /// The gradient of the height at a sample, from its normal.
    pub fn slope(&self, index: usize) -> Vector2<f32> {
        let normal = self.samples[index].normal;
        normal.xy() / normal.dot(&self.lens.ray(self.place(index))).min(-LEAST_COS)
    }

    /// The change of a quantity for each pixel along an axis, taken only across links.
    #[inline]
    pub fn derivative<T>(&self, index: usize, axis: usize, value: impl Fn(&Sample) -> T) -> T
    where
        T: std::ops::Sub<Output = T> + std::ops::Div<f32, Output = T>,
    {
        let links = [axis, axis + 2].map(|way| self.samples[index].links[way].then(|| self.next(index, way)));
        let [after, before] = links.map(|link| value(&self.samples[link.unwrap_or(index)]));
        (after - before) / (links.iter().flatten().count().max(1) * self.step) as f32
    }

    fn sample(&self, pixels: &Pixels, index: usize) -> Sample {
        let pixel = self.pixel_of(index);
        let centre = pixel[1] * pixels.size[0] + pixel[0];
        if !pixels.has(centre) {
            return Sample::default();
        }
        let joined = WAYS.map(|(axis, sign)| {
            let room = if sign > 0.0 { pixels.size[axis] - 1 - pixel[axis] } else { pixel[axis] };
            let joins = |&run: &usize| {
                let mut from = pixel;
                from[axis] = if sign > 0.0 { pixel[axis] + run } else { pixel[axis] - run - 1 };
                pixels.joins(from, axis)
            };
            (0..room.min(self.step)).take_while(joins).count()
        });
        // The mean along its row and column keeps detail that is finer than the samples from passing for noise.
        let cross = [0, 1].map(|axis| (joined[axis].min(joined[axis + 2]).min(self.step / 2), pixels.stride(axis)));
        let around = || {
            cross.iter().flat_map(|&(runs, stride)| (0..=2 * runs).map(move |k| centre + k * stride - runs * stride))
        };
        let mean = |depths: &Vec<f32>| {
            let rise = around().map(|other| self.lens.rise(depths[centre], depths[other])).sum::<f32>();
            self.lens.height(depths[centre], self.datum) + rise / (2 * (cross[0].0 + cross[1].0 + 1)) as f32
        };
        Sample {
            is_there: true,
            links: joined.map(|joined| joined == self.step),
            reach: joined.map(|joined| joined as f32 + 0.5),
            height: pixels.depths.as_ref().map_or(0.0, mean),
            normal: pixels.normals.as_ref().map_or(Vector3::z(), |normals| around().map(|other| normals[other]).sum()),
        }
    }

    /// Links the samples across each break that is no more than `longest` links long and leads to no rim.
    fn close_breaks(&mut self, longest: usize) {
        let [width, height] = self.size;
        let (corners, mut breaks) = (Sets::new((width + 1) * (height + 1)), Vec::new());
        for (index, sample) in self.samples.iter().enumerate().filter(|(_, sample)| sample.is_there) {
            for way in (0..4).filter(|&way| !sample.links[way]) {
                let (x, y) = (index % width, index / width);
                let corner = |k: usize| ((y + [0, 1, 1, 0][k % 4]) * (width + 1) + x + [1, 1, 0, 0][k % 4]) as u32;
                corners.join(corner(way), corner(way + 1));
                let is_inside = [x + 1 < width, y + 1 < height, x > 0, y > 0][way];
                breaks.push((corner(way), index, way, is_inside && self.samples[self.next(index, way)].is_there));
            }
        }
        breaks.iter_mut().for_each(|(corner, ..)| *corner = corners.root(*corner));
        breaks.sort_unstable();
        // Each break is listed from both its sides.
        let short = breaks.chunk_by(|a, b| a.0 == b.0).filter(|sides| sides.len() <= 2 * longest.max(1));
        for &(_, index, way, _) in short.filter(|sides| sides.iter().all(|side| side.3)).flatten() {
            self.samples[index].links[way] = true;
        }
    }

    /// Blurs heights and their slopes together. A neighbour's height is carried along the slope, so rims do not curl.
    fn take_normals_from_heights(&mut self, variance: f32) {
        let step = self.step as f32;
        let difference = |index: usize, axis: usize| self.derivative(index, axis, |sample| sample.height);
        // At a rim the difference is that of half a step inward. Left so, the curvature would fall off and leave a ridge.
        let slope = |index: usize, axis: usize| match [axis, axis + 2].map(|way| self.samples[index].links[way]) {
            [true, false] => 2.0 * difference(index, axis) - difference(self.next(index, axis), axis),
            [false, true] => 2.0 * difference(index, axis) - difference(self.next(index, axis + 2), axis),
            _ => difference(index, axis),
        };
        let fields = self.map(|index, sample| Vector3::new(slope(index, 0), slope(index, 1), sample.height));
        let fields = self.diffused(fields, variance, false, |way, own, mut other| {
            let (axis, sign) = WAYS[way];
            other.z -= sign * step * 0.5 * (own[axis] + other[axis]);
            other
        });
        let shapes = self.map(|index, _| {
            let (slope, ray) = (fields[index].xy(), self.lens.ray(self.place(index)));
            ((-slope).push(1.0 - slope.dot(&ray.xy())).normalize(), fields[index].z)
        });
        self.set(shapes, |sample, shape| (sample.normal, sample.height) = shape);
    }

    /// Blurs values along the links, by a variance in squared steps. `seen` gives what a neighbour counts as.
    /// `in_pairs`, an axis takes part only with both its links, so a steady change runs on to a rim and leaves no ridge.
    fn diffused(
        &self,
        mut values: Vec<Vector3<f32>>,
        variance: f32,
        in_pairs: bool,
        seen: impl Fn(usize, Vector3<f32>, Vector3<f32>) -> Vector3<f32> + Sync,
    ) -> Vec<Vector3<f32>> {
        // A round at a rate adds twice that to the variance. Past a fifth, the finest ripples would not die down.
        let rounds = (variance / 0.4).ceil();
        let rate = variance / (2.0 * rounds);
        for _ in 0..rounds as usize {
            values = self.map(|index, sample| {
                let counts = |way: usize| sample.links[way] && (!in_pairs || sample.links[(way + 2) % 4]);
                let (own, ways) = (values[index], (0..4).filter(|&way| counts(way)));
                ways.fold(own, |sum, way| sum + (seen(way, own, values[self.next(index, way)]) - own) * rate)
            });
        }
        values
    }
}
