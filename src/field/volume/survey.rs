//! What a volume's values are: their range, whether they are labels, a good level, and where each surface lies.

use std::collections::BTreeMap;

use super::Volume;
use crate::parallel::Jobs;
use crate::{Error, FieldError, Result, limits};

/// Statistics are taken from about this many samples, in whole rows.
const SURVEYED: usize = 1 << 20;

const BINS: usize = 1024;

/// The first and the last sample of a box, along each axis.
#[derive(Clone, Copy)]
pub(super) struct Extent(pub [[usize; 2]; 3]);

impl Extent {
    pub fn with(self, other: Self) -> Self {
        Self([0, 1, 2].map(|k| [self.0[k][0].min(other.0[k][0]), self.0[k][1].max(other.0[k][1])]))
    }
}

pub(super) struct Survey {
    /// The least and the greatest finite value.
    pub range: [f32; 2],
    /// Some rows, spread through the volume.
    rows: Vec<Vec<f32>>,
    /// The finite values of those rows' ends and of the outermost rows, in order.
    border: Vec<f32>,
}

impl Volume {
    /// Folds the rows of each layer, in parallel. `add` gets a row's y and z, and its values.
    fn fold_layers<T: Send + Default>(&self, add: impl Fn(&mut T, [usize; 2], &[f32]) + Sync) -> Vec<T> {
        let layer = |z| {
            let (mut total, mut row) = (T::default(), vec![0.0; self.size[0]]);
            for y in 0..self.size[1] {
                self.read([0, y, z], &mut row);
                add(&mut total, [y, z], &row);
            }
            total
        };
        (0..self.size[2]).map_jobs(layer)
    }

    /// The box around the samples that pass a test.
    pub(super) fn extent_of(&self, passes: impl Fn(f32) -> bool + Sync) -> Option<Extent> {
        let layers = self.fold_layers(|extent: &mut Option<Extent>, [y, z], row| {
            if row.iter().fold(false, |any, &value| any | passes(value)) {
                let ends = [row.iter().position(|&value| passes(value)), row.iter().rposition(|&value| passes(value))];
                let own = Extent([ends.map(Option::unwrap_or_default), [y, y], [z, z]]);
                *extent = Some(extent.map_or(own, |extent| extent.with(own)));
            }
        });
        layers.into_iter().flatten().reduce(Extent::with)
    }

    /// The mean length, in voxels, of the runs of samples that pass a test: about twice the thickness of what they fill.
    pub(super) fn mean_chord(&self, Extent([x, y, z]): Extent, passes: impl Fn(f32) -> bool) -> f64 {
        let (mut row, mut inside, mut runs) = (vec![0.0; x[1] - x[0] + 1], 0, 0);
        for first in (z[0]..=z[1]).step_by(3).flat_map(|z| (y[0]..=y[1]).step_by(3).map(move |y| [x[0], y, z])) {
            self.read(first, &mut row);
            for run in row.chunk_by(|&a, &b| passes(a) == passes(b)).filter(|run| passes(run[0])) {
                (inside, runs) = (inside + run.len(), runs + 1);
            }
        }
        inside as f64 / f64::from(runs.max(1))
    }

    /// Each whole value but the background's, with the box around it.
    pub(super) fn labels(&self, background: f32) -> Result<BTreeMap<i64, Extent>> {
        let add = |labels: &mut BTreeMap<i64, Extent>, label: i64, own: Extent| {
            if labels.len() <= limits::LABELS {
                labels.entry(label).and_modify(|extent| *extent = extent.with(own)).or_insert(own);
            }
        };
        let layers = self.fold_layers(|labels, [y, z], row| {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] != background && run[0].fract() == 0.0 {
                    add(labels, run[0] as i64, Extent([[x, x + run.len() - 1], [y, y], [z, z]]));
                }
                x += run.len();
            }
        });
        let mut labels = BTreeMap::new();
        layers.into_iter().flatten().for_each(|(label, extent)| add(&mut labels, label, extent));
        match labels.len() {
            0 => Err(Error::setting("labels", "no value of the volume is a whole number, but for its background")),
            1..=limits::LABELS => Ok(labels),
            _ => Err(Error::setting("labels", format!("the volume has more than {}", limits::LABELS))),
        }
    }
}

/// The range of the finite values, in lanes that the compiler turns into vectors.
fn range_of(values: &[f32]) -> [f32; 2] {
    let (mut least, mut most) = ([f32::MAX; 16], [f32::MIN; 16]);
    for values in values.chunks(16) {
        for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(values) {
            *least = if (value < *least) & (value >= f32::MIN) { value } else { *least };
            *most = if (value > *most) & (value <= f32::MAX) { value } else { *most };
        }
    }
    [least.into_iter().fold(f32::MAX, f32::min), most.into_iter().fold(f32::MIN, f32::max)]
}

impl Survey {
    pub fn of(volume: &Volume) -> Result<Self> {
        let widen = |a: [f32; 2], b: [f32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let layers = volume.fold_layers(|range: &mut Option<[f32; 2]>, _, row| {
            *range = Some(widen(range_of(row), range.unwrap_or([f32::MAX, f32::MIN])));
        });
        let range = layers.into_iter().flatten().reduce(widen).filter(|[least, most]| least < most);
        let range = range.ok_or(Error::Field(FieldError::Uniform))?;

        let [width, height, depth] = volume.size;
        let stride = (width * height * depth).div_ceil(SURVEYED).isqrt();
        let spread = |count: usize| (0..count - 1).step_by(stride).chain([count - 1]);
        let (mut rows, mut border) = (Vec::new(), Vec::new());
        for (y, z) in spread(depth).flat_map(|z| spread(height).map(move |y| (y, z))) {
            let mut row = vec![0.0; width];
            volume.read([0, y, z], &mut row);
            match y % (height - 1) == 0 || z % (depth - 1) == 0 {
                true => border.extend(row.iter().step_by(stride)),
                false => border.extend([row[0], row[width - 1]]),
            }
            rows.push(row);
        }
        border.retain(|value: &f32| value.is_finite());
        border.sort_unstable_by(f32::total_cmp);
        Ok(Self { range, rows, border })
    }

    /// The value that surrounds the subject: the median of the volume's faces.
    pub fn surroundings(&self) -> f32 {
        self.border.get(self.border.len() / 2).copied().unwrap_or(self.range[0])
    }

    /// The label that stands for nothing: 0, if that is in range.
    pub fn background(&self) -> f32 {
        if (self.range[0]..=self.range[1]).contains(&0.0) { 0.0 } else { self.surroundings() }
    }

    fn values(&self) -> impl Iterator<Item = f32> + Clone {
        self.rows.iter().flatten().copied().filter(|value| value.is_finite())
    }

    /// Labels are whole numbers that come in runs. A measured edge passes through other values on its way, and a slow
    /// ramp climbs through many, one at a time.
    pub fn looks_labelled(&self) -> bool {
        if self.values().chain(self.range).any(|value| value.fract() != 0.0) {
            return false;
        }
        let (mut changes, mut passing, mut by_one) = (0, 0, 0);
        for &[a, b, c] in self.rows.iter().flat_map(|row| row.windows(3)).filter_map(|run| run.first_chunk()) {
            changes += usize::from(a != b);
            passing += usize::from(a != b && b != c && a != c);
            by_one += usize::from((a - b).abs() == 1.0);
        }
        let is_ramp = self.range[1] - self.range[0] > 16.0 && 10 * by_one > 7 * changes;
        4 * passing <= changes && !is_ramp
    }

    /// 0 for a signed distance, and otherwise the level that best parts the values in two (Otsu 1979).
    pub fn level(&self) -> f64 {
        let [least, most] = self.range.map(f64::from);
        let steps = self.rows.iter().flat_map(|row| row.windows(2)).map(|pair| (pair[1] - pair[0]).abs());
        let is_smooth = f64::from(steps.fold(0.0, f32::max)) < 0.1 * (most - least);
        let border_has_one_sign = self.border.first().zip(self.border.last()).is_some_and(|(a, b)| a * b > 0.0);
        if is_smooth && border_has_one_sign && least < -0.02 * most && most > -0.02 * least {
            return 0.0;
        }
        let width = (most - least) / BINS as f64;
        let mut counts = [0.0; BINS];
        self.values().for_each(|value| counts[(((f64::from(value) - least) / width) as usize).min(BINS - 1)] += 1.0);
        // A scanner pads its field of view with one value, far below that of air.
        if counts[1..BINS / 8].iter().all(|&count| count == 0.0) && counts.iter().filter(|&&n| n > 0.0).count() > 64 {
            counts[0] = 0.0;
        }
        let moment = |bin: usize| bin as f64 * counts[bin];
        let (count, sum): (f64, f64) = (counts.iter().sum(), (0..BINS).map(moment).sum());
        // The variance between the classes is level across empty bins, so the middle of the best run is taken.
        let (mut below, mut sum_below, mut best, mut splits) = (0.0, 0.0, 0.0, [0, BINS - 2]);
        for (bin, own) in counts.iter().enumerate() {
            (below, sum_below) = (below + own, sum_below + moment(bin));
            let lead = sum * below - sum_below * count;
            let between = lead * lead / (below * (count - below));
            if between > best {
                (best, splits) = (between, [bin; 2]);
            } else if between == best {
                splits[1] = bin;
            }
        }
        let level = least + width * ((splits[0] + splits[1]) as f64 / 2.0 + 1.0);
        // Its digits go no finer than the bins.
        let decimals = (-libm::log10(width)).ceil().max(0.0) as usize;
        format!("{level:.decimals$}").parse().unwrap_or(level)
    }
}
