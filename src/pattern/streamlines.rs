//! Evenly spaced curves along a field, each seeded beside an earlier one (Jobard and Lefer, "Creating Evenly-Spaced
//! Streamlines of Arbitrary Density", 1997), and traced on the surface itself.

use nalgebra::Vector3;

use super::field::Field;
use super::neighbours::Neighbours;
use super::regions::Regions;
use super::scatter::{Extent, scatter};
use super::site::Site;
use crate::surface::Surface;

// In spacings: the distance between a curve's points, the room that a seed needs, and how near two curves may come.
pub(super) const STEP: f32 = 0.68;
const ROOM: f32 = 0.82;
const NEAREST: f32 = 0.62;

/// The fewest points of a curve that does not run from border to border.
const FEWEST: usize = 9;
/// The cosine of the most that the axis may turn in one step.
const SHARPEST: f32 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub site: Site,
    pub normal: Vector3<f32>,
    /// The unit tangent that points to the curve's right.
    pub right: Vector3<f32>,
    pub region: u32,
}

impl Sample {
    /// Walks some distance to the right.
    pub fn aside(&self, surface: &Surface, regions: &Regions, distance: f32) -> Result<Site, Site> {
        self.site.walk(surface, regions, self.right.cross(&self.normal) * distance.signum(), distance.abs())
    }

    /// Whether another is on the same sheet of the same region.
    #[inline(always)]
    pub fn is_beside(&self, other: &Self) -> bool {
        self.region == other.region && self.normal.dot(&other.normal) > -0.3
    }
}

/// Why a curve ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// At the edge of its region, or of the extent.
    Border,
    /// Near another curve, or where the field has no direction.
    Free,
    /// Where it began.
    Closed,
}

pub(super) struct Streamline {
    /// Its place among the samples.
    pub span: std::ops::Range<usize>,
    pub ends: [End; 2],
}

/// Curves in the order in which they were seeded, so that each lies beside an earlier one.
pub(super) struct Streamlines {
    pub samples: Vec<Sample>,
    pub lines: Vec<Streamline>,
    /// The places of the samples.
    pub places: Neighbours,
}

pub(super) fn trace(surface: &Surface, field: &Field, layer: usize, spacing: f32, extent: Extent) -> Streamlines {
    let mut seeds = Vec::new();
    scatter(surface, extent, 4.0 * spacing * spacing, |site| seeds.push(site));
    let places = Neighbours::new(7 * seeds.len(), ROOM * spacing);
    let found = Streamlines { samples: Vec::with_capacity(7 * seeds.len()), lines: Vec::new(), places };
    let mut tracer = Tracer { surface, field, layer, spacing, extent, found };
    let mut next = 0;
    for seed in seeds {
        tracer.start(seed);
        while let Some(&sample) = tracer.found.samples.get(next) {
            [1.0, -1.0].into_iter().for_each(|side| tracer.start_beside(&sample, side));
            next += 3;
        }
        next = tracer.found.samples.len();
    }
    tracer.found
}

struct Tracer<'a> {
    surface: &'a Surface,
    field: &'a Field,
    layer: usize,
    spacing: f32,
    extent: Extent<'a>,
    found: Streamlines,
}

impl Tracer<'_> {
    fn sample(&self, site: Site, axis: Vector3<f32>) -> Option<Sample> {
        let (normal, region) = (site.normal(self.surface), self.field.regions.of_triangle[site.triangle as usize]);
        Some(Sample { site, normal, right: (axis - normal * normal.dot(&axis)).try_normalize(0.1)?, region })
    }

    fn has_room(&self, sample: &Sample) -> bool {
        self.found.places.find(sample.site.position, |index, _| sample.is_beside(&self.found.samples[index])).is_none()
    }

    fn start_beside(&mut self, sample: &Sample, side: f32) {
        // Most places are taken, which shows without the walk.
        let position = sample.site.position + sample.right * (side * self.spacing);
        if self.has_room(&Sample { site: Site { position, ..sample.site }, ..*sample })
            && let Ok(site) = sample.aside(self.surface, &self.field.regions, side * self.spacing)
        {
            self.start(site);
        }
    }

    /// Traces a curve both ways from a seed, if there is room for one.
    fn start(&mut self, site: Site) {
        let axis = self.field.axis(self.surface, self.layer, &site, None);
        let is_wanted = |seed: &Sample| self.has_room(seed) && self.extent.reaches(site.position, self.spacing);
        let Some(seed) = self.sample(site, axis).filter(is_wanted) else { return };
        let first = self.found.samples.len();
        self.add(Sample { right: -seed.right, ..seed });
        let start = self.extend(first, -axis);
        // Turned round, the curve ends on its seed and goes on from there.
        let mut behind = self.found.samples.split_off(first);
        self.found.places.truncate(first);
        behind.drain(..).rev().for_each(|sample| self.add(Sample { right: -sample.right, ..sample }));
        let ends = [start, if start == End::Closed { start } else { self.extend(first, axis) }];
        let span = first..self.found.samples.len();
        if span.len() >= if ends == [End::Border; 2] { 3 } else { FEWEST } {
            self.found.lines.push(Streamline { span, ends });
        } else {
            self.found.samples.truncate(first);
            self.found.places.truncate(first);
        }
    }

    fn add(&mut self, sample: Sample) {
        self.found.places.push(sample.site.position);
        self.found.samples.push(sample);
    }

    /// Bends a curve that would pass `miss` to the left of its start, so that it meets it.
    fn close(&mut self, first: usize, miss: f32) {
        let ring = self.found.samples.split_off(first);
        self.found.places.truncate(first);
        for (index, sample) in ring.iter().enumerate() {
            let site = sample.aside(self.surface, &self.field.regions, miss * index as f32 / ring.len() as f32);
            self.add(Sample { site: site.unwrap_or(sample.site), ..*sample });
        }
    }

    /// Goes on from the last sample, where the field has this axis, by the two-step method of Adams and Bashforth.
    fn extend(&mut self, first: usize, mut axis: Vector3<f32>) -> End {
        let (mut before, step, nearest) = (axis, STEP * self.spacing, NEAREST * self.spacing);
        loop {
            let (samples, count) = (&self.found.samples, self.found.samples.len());
            let walked =
                samples[count - 1].site.walk(self.surface, &self.field.regions, axis * 1.5 - before * 0.5, step);
            let (Ok(site) | Err(site)) = walked;
            let next = self.field.axis(self.surface, self.layer, &site, Some(axis));
            let is_steady = next.dot(&axis) > SHARPEST * next.norm() * axis.norm();
            let Some(sample) = self.sample(site, next).filter(|_| is_steady) else { return End::Free };
            let to_start = samples[first].site.position - site.position;
            let (miss, ahead) = (to_start.dot(&sample.right), to_start.dot(&sample.normal.cross(&sample.right)));
            let is_back = count > first + FEWEST / 2 && to_start.norm() < 2.0 * step && ahead.abs() < 1.5 * step;
            if is_back && miss.abs() < 0.6 * self.spacing {
                self.add(sample);
                self.close(first, miss);
                return End::Closed;
            }
            let crowds = |index: usize, offset: Vector3<f32>| {
                let is_own_tail = index >= first && index + 3 >= count;
                !is_own_tail && offset.norm_squared() < nearest * nearest && sample.is_beside(&samples[index])
            };
            if self.found.places.find(site.position, crowds).is_some() {
                return End::Free;
            }
            let is_stuck = (site.position - samples[count - 1].site.position).norm() < 0.02 * step;
            if !is_stuck {
                self.add(sample);
            }
            if is_stuck || walked.is_err() || !self.extent.reaches(site.position, self.spacing) {
                return End::Border;
            }
            (before, axis) = (axis, next);
        }
    }
}
