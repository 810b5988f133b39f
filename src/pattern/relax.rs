//! Evens out the gaps between streamlines, and finds what each point needs to carry the right share of a tone.
//!
//! A curve fades towards a free end, and its neighbours close in as it does. So where curves converge, they merge as an
//! engraver's do, and leave no step in the tone.

use nalgebra::Vector3;

use super::regions::Regions;
use super::site::Site;
use super::streamlines::{End, STEP, Sample, Streamline, Streamlines};
use crate::mesh::NONE;
use crate::parallel::{Jobs, gathered};
use crate::surface::Surface;

/// Hatching can be thinned to every second curve so many times.
pub(crate) const LEVELS: u8 = 3;

/// In spacings: how far to the side the search for a neighbour is centred. It finds gaps of about 0.4 to 1.9.
const SEARCH: f32 = 1.15;

/// The points over which a curve fades.
const TAPER: f32 = 12.0;
const ROUNDS: usize = 8;

/// One curve of hatching. A closed one ends on its first point.
pub(crate) type Hatch = Vec<HatchPoint>;

#[derive(Clone, Copy)]
pub(crate) struct HatchPoint {
    pub site: Site,
    pub normal: Vector3<f32>,
    /// Square to the curve, and as long as the gap between whole curves there.
    pub gap: Vector3<f32>,
    /// The spacing that was asked for, over that gap.
    pub evenness: f32,
    /// From 0 at a free end to 1.
    pub presence: f32,
    /// How often the hatching can be thinned by half before this point goes.
    pub level: u8,
}

/// The nearest sample of the next curve to one side.
#[derive(Clone, Copy)]
struct Beside {
    index: u32,
    distance: f32,
    /// −1 if it runs the other way.
    sense: f32,
}

pub(super) fn even_out(surface: &Surface, regions: &Regions, found: &Streamlines, spacing: f32) -> Vec<Hatch> {
    let (samples, beside) = (&found.samples, find_beside(found, spacing));
    let presences: Vec<_> = found.lines.iter().flat_map(presences).collect();
    // To the left and the right, the gap and the share of a whole gap that it should be.
    let gaps = |shifts: &[f32], index: usize| {
        [(0, -1.0), (1, 1.0)].map(|(side, sign)| {
            let Beside { index: other, distance, sense } = beside[index][side];
            let gap = distance + sign * (sense * shifts.get(other as usize)? - shifts[index]);
            Some([gap, 0.5 * (presences[index] + presences[other as usize]) + 0.01])
        })
    };
    let mut shifts = vec![0.0; samples.len()];
    for _ in 0..ROUNDS {
        for line in &found.lines {
            for index in line.span.clone() {
                if let [Some([left, left_share]), Some([right, right_share])] = gaps(&shifts, index) {
                    let shift = shifts[index] + (right * left_share - left * right_share) / (left_share + right_share);
                    shifts[index] = shift.clamp(-spacing, spacing);
                }
            }
            (0..3).for_each(|_| smooth(&mut shifts[line.span.clone()], line.ends[0] == End::Closed));
        }
    }
    let levels = levels(found, &beside);
    let hatch = |line: &Streamline| {
        let whole_gap = |index: usize| {
            let [gap, share] = gaps(&shifts, index)
                .into_iter()
                .flatten()
                .fold([0.1 * spacing, 0.1], |a, b| [a[0] + b[0], a[1] + b[1]]);
            (gap / share).clamp(0.5 * spacing, 1.5 * spacing)
        };
        let (mut widths, is_closed) =
            (line.span.clone().map(whole_gap).collect::<Vec<_>>(), line.ends[0] == End::Closed);
        (0..8).for_each(|_| smooth(&mut widths, is_closed));
        let point = |(index, width): (usize, f32)| {
            let (sample, shift) = (&samples[index], shifts[index]);
            let (Ok(site) | Err(site)) = sample.aside(surface, regions, shift);
            let (presence, level) = (presences[index], levels[index]);
            HatchPoint {
                site,
                normal: site.normal(surface),
                gap: sample.right * width,
                evenness: spacing / width,
                presence,
                level,
            }
        };
        let mut hatch: Hatch = line.span.clone().zip(widths).map(point).collect();
        hatch.extend(is_closed.then_some(hatch[0]));
        hatch
    };
    found.lines.iter().map_jobs(hatch)
}

fn presences(line: &Streamline) -> impl Iterator<Item = f32> {
    let count = line.span.len();
    (0..count).map(move |index| {
        let fade = |end: End, steps: usize| if end == End::Free { (steps as f32 / TAPER).min(1.0) } else { 1.0 };
        let share = fade(line.ends[0], index).min(fade(line.ends[1], count - 1 - index));
        share * (2.0 - share)
    })
}

/// One pass of the binomial filter.
pub(crate) fn smooth(values: &mut [f32], is_closed: bool) {
    let (first, last) = (values[0], values[values.len() - 1]);
    let (mut before, beyond) = if is_closed { (last, first) } else { (first, last) };
    for index in 0..values.len() {
        let mean = 0.25 * (before + 2.0 * values[index] + values.get(index + 1).unwrap_or(&beyond));
        before = std::mem::replace(&mut values[index], mean);
    }
}

/// For each sample, its neighbours to the left and to the right.
fn find_beside(Streamlines { samples, places, .. }: &Streamlines, spacing: f32) -> Vec<[Beside; 2]> {
    let nearest = |sample: &Sample, side: f32| {
        let (ahead, out) = (sample.normal.cross(&sample.right), sample.right * (side * SEARCH * spacing));
        let mut best = Beside { index: NONE, distance: f32::MAX, sense: 1.0 };
        places.find(sample.site.position + out, |index, offset| {
            let (offset, along) = (offset + out, offset.dot(&ahead));
            if along.abs() < 0.55 * STEP * spacing {
                let (other, distance) = (&samples[index], (offset.norm_squared() - along * along).sqrt());
                if distance < best.distance && sample.is_beside(other) {
                    best = Beside { index: index as u32, distance, sense: sample.right.dot(&other.right).signum() };
                }
            }
            false
        });
        best
    };
    gathered(samples.len(), 1024, |index| [[-1.0, 1.0].map(|side| nearest(&samples[index], side))])
}

/// Raises each stretch of curve to the next level unless one that is near has been raised already. That may be an
/// earlier turn of the same curve, if it winds round a limb.
fn levels(found: &Streamlines, beside: &[[Beside; 2]]) -> Vec<u8> {
    let hop = |&(index, side): &(usize, usize)| {
        let Beside { index, sense, .. } = beside[index][side];
        (index != NONE).then_some((index as usize, if sense > 0.0 { side } else { 1 - side }))
    };
    let mut levels = vec![0; beside.len()];
    for level in 1..=LEVELS {
        // Where curves have merged or parted, the count between two of this level may be a quarter short.
        let hops = [1, 2, 5][usize::from(level) - 1];
        for Streamline { span, .. } in &found.lines {
            let mut start = span.start;
            for index in span.start..=span.end {
                let is_clear = |side: usize| {
                    std::iter::successors(Some((index, side)), hop).take(hops + 1).all(|(at, _)| levels[at] < level)
                };
                if index < span.end && levels[index] + 1 == level && is_clear(0) && is_clear(1) {
                    levels[index] = level;
                    continue;
                } else if index - start < span.len().min(4 << level) {
                    levels[start..index].fill(level - 1);
                }
                start = index + 1;
            }
        }
    }
    levels
}
