//! Separable filters, from one lattice to another.

use std::ops::Range;

use crate::field::grid::{Grid, transpose};
use crate::parallel::Jobs;
use crate::simd::vectorised;

/// A job makes this many layers, and filters for itself the few beyond them that it needs.
const JOB_LAYERS: usize = 40;

/// For each sample that is made along one axis, the samples that it is made from, with their weights.
pub(super) struct Taps(pub Vec<Vec<(usize, f32)>>);

impl Taps {
    /// A Gaussian of this variance at each of some places among `count` samples. Beyond an end they are 0 if
    /// `is_padded`. Otherwise they are mirrored through it, so a slope runs straight on and a surface does not bend to
    /// meet the border.
    pub fn gaussian(places: impl Iterator<Item = isize>, variance: f64, count: usize, is_padded: bool) -> Self {
        let (reach, last) = ((3.5 * variance.sqrt()).ceil() as isize, count as isize - 1);
        let bell = |offset: isize| libm::exp(-((offset * offset) as f64) / (2.0 * variance).max(1e-9));
        let total: f64 = (-reach..=reach).map(bell).sum();
        let taps = |place: isize| {
            let mut taps = Vec::new();
            for offset in -reach..=reach {
                let (index, weight) = (place + offset, (bell(offset) / total) as f32);
                match index.clamp(0, last) {
                    end if end == index => taps.push((index as usize, weight)),
                    _ if is_padded => {}
                    end => taps
                        .extend([(end as usize, 2.0 * weight), ((2 * end - index).clamp(0, last) as usize, -weight)]),
                }
            }
            taps
        };
        Self(places.map(taps).collect())
    }

    fn span(taps: &[Vec<(usize, f32)>]) -> Range<usize> {
        let indices = taps.iter().flatten().map(|tap| tap.0);
        indices.clone().min().unwrap_or(0)..indices.max().map_or(0, |last| last + 1)
    }
}

/// Filters a lattice, whose rows `read` gives from a sample on.
pub(super) fn resample(taps: &[Taps; 3], read: impl Fn([usize; 3], &mut [f32]) + Sync) -> Grid {
    let size @ [width, height, depth] = taps.each_ref().map(|taps| taps.0.len());
    let (columns, rows, area) = (Taps::span(&taps[0].0), Taps::span(&taps[1].0), width * height);
    let mut values = vec![0.0; area * depth];
    values.chunks_mut(area * JOB_LAYERS).zip(taps[2].0.chunks(JOB_LAYERS)).run_jobs(|(values, across)| {
        let layers = Taps::span(across);
        let mut filtered = vec![0.0; area * layers.len()];
        let [mut source, mut tall, mut turned, mut wide] =
            [columns.len() * rows.len(), columns.len() * height, columns.len() * height, area].map(|n| vec![0.0; n]);
        for (z, filtered) in layers.clone().zip(filtered.chunks_mut(area)) {
            rows.clone().zip(source.chunks_mut(columns.len())).for_each(|(y, row)| read([columns.start, y, z], row));
            // Whole rows are summed in vectors, so the layer is turned for the filter along them.
            vectorised!(sum_rows(&taps[1].0, rows.start, &source, &mut tall));
            transpose(&tall, columns.len(), &mut turned);
            vectorised!(sum_rows(&taps[0].0, columns.start, &turned, &mut wide));
            transpose(&wide, height, filtered);
        }
        vectorised!(sum_rows(across, layers.start, &filtered, values));
    });
    Grid { size, values }
}

/// Makes a row for each list of taps, from rows that are numbered from `first`.
#[inline(always)]
fn sum_rows(taps: &[Vec<(usize, f32)>], first: usize, rows: &[f32], sums: &mut [f32]) {
    let length = sums.len() / taps.len();
    for (sums, taps) in sums.chunks_mut(length).zip(taps) {
        // A stretch of a long row stays in the cache for all its taps.
        for (start, sums) in (0..).step_by(2048).zip(sums.chunks_mut(2048)) {
            sums.fill(0.0);
            for &(row, weight) in taps {
                let values = &rows[(row - first) * length + start..][..sums.len()];
                sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
            }
        }
    }
}
