//! One level surface of a volume: blur the samples, contour their spline, and take the geometry from its derivatives.

use nalgebra::{Matrix3, Vector3};

use super::Volume;
use super::resample::{Taps, resample};
use super::spline::{self, Spline};
use super::survey::Extent;
use crate::field::contour::{Net, Node};
use crate::field::patch::{Patch, Quads, SeamCorner};
use crate::mesh::LocalShape;
use crate::mesh::Sets;
use crate::parallel::{BLOCK, Jobs, unzipped};
use crate::simd::vectorised;
use crate::{Result, memory};

/// A blurred label whose peak is lower than this is cut below its half, so that a small or thin one is not lost.
const SOLID_PEAK: f32 = 0.8;

/// A piece of no more quads than this, a ball some four steps across, is a speck of noise.
const SPECK_QUADS: u32 = 80;

/// The lengths at which a volume is drawn, in the file's units.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The width of the Gaussian through which it is seen.
    pub blur: f64,
    /// The side of the cells that it is contoured in.
    pub step: f64,
}

/// What is inside a surface.
#[derive(Clone, Copy)]
pub(super) enum Region {
    /// The values beyond a level, as seen from the value that surrounds them. Values are held within a range.
    Beyond { level: f32, surroundings: f32, range: [f32; 2] },
    /// The labels from one to another.
    Labels([f32; 2]),
}

impl Region {
    /// Turns values into those of a field that is negative inside. That of labels is 0 outside, until it is lifted.
    #[inline(always)]
    pub fn field(self, value: f32) -> f32 {
        match self {
            Self::Beyond { level, surroundings, range: [least, most] } => {
                let value = if value.is_nan() { surroundings } else { value.max(least).min(most) };
                (value - level) * (1f32.copysign(surroundings - level) / (most - least))
            }
            Self::Labels([first, last]) => -f32::from(first <= value && value <= last),
        }
    }
}

/// The lattices of one surface.
struct Lattices {
    /// The voxel at which both start.
    first: Vector3<f64>,
    /// The voxels from each of the spline's samples to the next.
    strides: Vector3<f64>,
    /// The spline's samples from each corner of the cells to the next.
    steps: Vector3<f32>,
    corners: [usize; 3],
}

impl Volume {
    /// `None` if the blur leaves nothing of the region.
    pub(super) fn surface(
        &self,
        name: String,
        (region, extent): (Region, Extent),
        scale: Scale,
        drops_specks: bool,
    ) -> Result<Option<Patch>> {
        let (lattices, taps) = self.lattices(extent, scale, matches!(region, Region::Labels(_)));
        let samples = [taps.each_ref().map(|taps| taps.0.len()), lattices.corners];
        let bytes = samples.iter().map(|size| size.iter().map(|&side| side as f64).product::<f64>()).sum::<f64>() * 5.0;
        memory::require(bytes as u64, "finding the volume's surface")?;
        let spline = Spline(resample(&taps, |first, row| {
            self.read(first, row);
            row.iter_mut().for_each(|value| *value = region.field(*value));
        }));
        let (mut grid, mut lift) = (spline.sampled(lattices.corners, lattices.steps), 0.0);
        if let Region::Labels(_) = region {
            let lows = grid.values.chunks(BLOCK).map_jobs(|block| block.iter().copied().fold(0.0, f32::min));
            let peak = -lows.into_iter().fold(0.0, f32::min);
            lift = 0.5 * (peak / SOLID_PEAK).min(1.0);
            grid.values.chunks_mut(BLOCK).run_jobs(|block| block.iter_mut().for_each(|value| *value += lift));
        }
        let mut net = Net::of(&grid)?;
        drop(grid);
        if drops_specks {
            drop_specks(&mut net);
        }
        if net.quads.is_empty() {
            return Ok(None);
        }

        let to_space = self.axes * Matrix3::from_diagonal(&lattices.strides);
        let to_spline = to_space.try_inverse().expect("the axes were checked").cast::<f32>();
        let origin = self.origin + self.axes * lattices.first;
        let settled = |node: &Node| {
            let (place, shape) = vectorised!(settle(&spline, lift, node, &lattices, &to_spline));
            (<[f64; 3]>::from(origin + to_space * place.cast()), shape)
        };
        let (points, shapes): (Vec<_>, Vec<_>) = unzipped(net.nodes.len(), |node| settled(&net.nodes[node]));
        let mut seams = Vec::new();
        for (number, quad) in (0..).zip(&net.quads) {
            for &point in quad.nodes.iter().filter(|&&node| net.nodes[node as usize].pinned != [false; 3]) {
                let cap = || LocalShape::flat(to_spline.tr_mul(&quad.outward()).normalize());
                seams.push(SeamCorner {
                    quad: number,
                    point,
                    shape: if quad.is_cap { cap() } else { shapes[point as usize] },
                });
            }
        }
        let mut quads = Quads { points, shapes, corners: net.quads.iter().map(|quad| quad.nodes).collect() };
        seams.iter().for_each(|seam| quads.shapes[seam.point as usize] = seam.shape);
        if to_space.determinant() < 0.0 {
            quads.corners.iter_mut().for_each(|corners| corners.reverse());
        }
        let triangles = quads.triangles();
        let resettled = |_, point: Vector3<f64>| {
            let place = (to_spline * (point - origin).cast()).component_div(&lattices.steps);
            let last = Vector3::from(lattices.corners.map(|corners| (corners - 1) as f32));
            settled(&Node { place: place.sup(&Vector3::zeros()).inf(&last), pinned: [false; 3] })
        };
        quads.even_out(&triangles, scale.step, |node| net.nodes[node].pinned == [false; 3], resettled);
        drop(spline);
        let mut patch = quads.into_patch(name, triangles, &seams)?;
        (patch.mesh.conventions.up, patch.mesh.conventions.unit) = (self.conventions.up, self.conventions.unit);
        Ok(Some(patch))
    }

    /// The lattices that cover an extent and all that the blur spreads it to, and the filter that makes the spline's.
    /// Measured values end at the volume's faces. A label `is_padded` with nothing beyond them, and closes by itself.
    fn lattices(&self, extent: Extent, scale: Scale, is_padded: bool) -> (Lattices, [Taps; 3]) {
        let mut lattices =
            Lattices { first: Vector3::zeros(), strides: Vector3::zeros(), steps: Vector3::zeros(), corners: [0; 3] };
        let taps = [0, 1, 2].map(|k| {
            let (count, spacing) = (self.size[k], self.spacing()[k]);
            // A blur wider than the volume would only spend time on its mirror images.
            let blur = (scale.blur / spacing).min(count as f64);
            let (reach, stride) = ((3.0 * blur).ceil() as usize + 1, (blur as usize).max(1));
            let ends = [extent.0[k][0] as isize - reach as isize, (extent.0[k][1] + reach) as isize];
            let [first, last] = if is_padded { ends } else { ends.map(|end| end.clamp(0, count as isize - 1)) };
            let cells = ((last - first) as f64 * spacing / scale.step).ceil().max(1.0);
            (lattices.first[k], lattices.strides[k]) = (first as f64, stride as f64);
            lattices.steps[k] = ((last - first) as f64 / stride as f64 / cells) as f32;
            lattices.corners[k] = cells as usize + 1;
            let samples = last.abs_diff(first).div_ceil(stride) + 1 + 2 * spline::MARGIN;
            let place = |sample: usize| first + (sample as isize - spline::MARGIN as isize) * stride as isize;
            let variance = blur * blur - spline::VARIANCE * (stride * stride) as f64;
            Taps::gaussian((0..samples).map(place), variance.max(0.0), count, is_padded)
        });
        (lattices, taps)
    }
}

/// Moves a node onto the surface by a step of Newton's method. Returns its place in the spline, and the shape there.
#[inline(always)]
fn settle(
    spline: &Spline,
    lift: f32,
    node: &Node,
    &Lattices { steps, corners, .. }: &Lattices,
    to_spline: &Matrix3<f32>,
) -> (Vector3<f32>, LocalShape) {
    let place = node.place.component_mul(&steps);
    let jet = spline.jet(place);
    // In cells, which are nearly cubes.
    let slope = jet.gradient.component_mul(&steps).component_mul(&node.freedom());
    let moved = node.place + (slope * (-(jet.value + lift) / (slope.norm_squared() + 1e-30))).cap_magnitude(0.5);
    // A free node keeps clear of the caps, or its quads would fold over them.
    let within = |k: usize, _| {
        let clearance = if node.pinned[k] { 0.0 } else { 0.1 };
        moved[k].clamp(clearance, (corners[k] - 1) as f32 - clearance)
    };
    let step = Vector3::from_fn(within).component_mul(&steps) - place;
    (place + step, jet.moved(step).shape(to_spline).unwrap_or(LocalShape::flat(Vector3::z())))
}

/// Drops the specks that lie beside something far larger.
fn drop_specks(net: &mut Net) {
    let sets = Sets::new(net.nodes.len());
    net.quads.iter().for_each(|quad| quad.nodes[1..].iter().for_each(|&node| sets.join(quad.nodes[0], node)));
    let (count, piece_of_node, _) = sets.numbered();
    let mut sizes = vec![0; count];
    net.quads.iter().for_each(|quad| sizes[piece_of_node[quad.nodes[0] as usize] as usize] += 1);
    let most = SPECK_QUADS.min(sizes.iter().max().map_or(0, |largest| largest / 100));
    if sizes.iter().any(|&size| size <= most) {
        net.retain(|_, quad| sizes[piece_of_node[quad.nodes[0] as usize] as usize] > most);
    }
}
