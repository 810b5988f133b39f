//! Depths as a sensor or a network gives them: noisy, quantised, full of holes, and smeared across jumps.

use super::lens::Lens;
use super::pixels::Pixels;
use crate::field::grid::transpose;
use crate::parallel::Jobs;

/// Heights with more noise than this, in pixels, were measured and not rendered.
pub(super) const NOISY: f32 = 0.5;

/// The widest hole that is filled, as a share of the picture's longer side.
const WIDEST_HOLE: f32 = 0.07;

/// A jump is smeared over at most this many pixels.
const SMEAR: usize = 3;

/// A quantile of a measure of four known pixels in a row, from some thousands of such runs.
fn quantile<T: Copy>(pixels: &[T], is_known: impl Fn(T) -> bool, share: f64, measure: impl Fn(&[T]) -> f32) -> f32 {
    let runs = pixels.windows(4).step_by((pixels.len() / 20_000) | 1);
    crate::quantile::quantile(runs.filter(|run| run.iter().all(|&pixel| is_known(pixel))).map(measure), share)
        .unwrap_or(0.0)
}

/// The standard deviation of noise, from its third differences, which a smooth surface hardly has. Those of noise are
/// √20 times as large, and seven in ten are within one deviation.
pub(super) fn deviation<T: Copy>(pixels: &[T], is_known: impl Fn(T) -> bool, third: impl Fn(&[T]) -> f32) -> f32 {
    quantile(pixels, is_known, 0.7, |run| third(run).abs()) / 20f32.sqrt()
}

/// That of the heights, in pixels. Depths that come in steps of `quantum` have at least the noise of rounding.
pub(super) fn noise(lens: Lens, depths: &[f32], quantum: f32) -> f32 {
    let measured = deviation(depths, f32::is_finite, |run| lens.rise(run[0], run[3]) - 3.0 * lens.rise(run[1], run[2]));
    measured.max(quantile(depths, f32::is_finite, 0.5, |run| lens.rise(run[0] + quantum, run[0])) / 12f32.sqrt())
}

/// Runs `change` on each row, and then on each column, of a picture.
fn along_both_axes(depths: &mut [f32], width: usize, change: impl Fn(&mut [f32]) + Sync) {
    let height = depths.len() / width;
    depths.chunks_mut(width).run_jobs(&change);
    let mut columns = vec![0.0; depths.len()];
    transpose(depths, width, &mut columns);
    columns.chunks_mut(height).run_jobs(&change);
    transpose(&columns, height, depths);
}

/// Gives the pixels that float between two surfaces to the farther one, so that the jump is one clean step.
pub(super) fn ground_flying_pixels(pixels: &Pixels, depths: &mut [f32]) {
    let (lens, least) = (pixels.lens, 8.0 + 4.0 * pixels.noise);
    along_both_axes(depths, pixels.size[0], |line| {
        let mut start = 1;
        while start + 2 < line.len() {
            let rise = |from: usize| lens.rise(line[from], line[from + 1]);
            let first = rise(start);
            let is_steep = |&from: &usize| rise(from) * first.signum() > least;
            let end = start + (start..line.len() - 2).take_while(is_steep).count();
            // A rendered surface that turns away grows steeper step by step. A smear stands between gentle slopes.
            if (2..=SMEAR + 1).contains(&(end - start))
                && (start..end).all(|from| rise(from).abs() > 4.0 * rise(start - 1).abs().max(rise(end).abs()))
            {
                let farther = line[start].max(line[end]);
                line[start + 1..end].fill(farther);
            }
            start = end.max(start + 1);
        }
    });
}

/// Fills a sensor's holes, the narrowest way across first, and takes the median around each pixel. A hole at a jump is
/// the nearer surface's shadow, so the farther one fills it.
pub(super) fn mend(pixels: &Pixels, depths: &mut [f32]) {
    let (lens, widest) = (pixels.lens, WIDEST_HOLE * pixels.size[0].max(pixels.size[1]) as f32);
    for share in [0.125, 0.25, 0.5, 1.0] {
        along_both_axes(depths, pixels.size[0], |line| {
            let mut start = 0;
            while start < line.len() {
                let length = line[start..].iter().take_while(|depth| depth.is_nan()).count();
                if length > 0 && length as f32 <= share * widest {
                    let ends = [line.get(start.wrapping_sub(1)), line.get(start + length)];
                    let [before, after] = ends.map(|end| end.copied().unwrap_or(f32::NAN));
                    let is_slope = lens.rise(before, after).abs() < 3.0 * length as f32 + 4.0 * pixels.noise;
                    for (step, depth) in (1..).zip(&mut line[start..start + length]) {
                        let between = before + (after - before) * step as f32 / (length + 1) as f32;
                        *depth = if is_slope { between } else { before.max(after) };
                    }
                }
                start += length + 1;
            }
        });
    }
    depths.iter_mut().filter(|depth| depth.is_nan()).for_each(|depth| *depth = f32::INFINITY);
    for _ in 0..2 {
        along_both_axes(depths, pixels.size[0], |line| {
            let medians: Vec<_> = line.windows(5).map(median).collect();
            line.iter_mut().skip(2).zip(medians).for_each(|(depth, median)| *depth = median);
        });
    }
    depths.iter_mut().filter(|depth| depth.is_infinite()).for_each(|depth| *depth = f32::NAN);
}

/// Of five numbers. Neither the least nor the greatest of four of them can be it.
#[inline]
fn median(run: &[f32]) -> f32 {
    let (low, high) = (run[0].min(run[1]).max(run[2].min(run[3])), run[0].max(run[1]).min(run[2].max(run[3])));
    low.min(high).max(low.max(high).min(run[4]))
}
