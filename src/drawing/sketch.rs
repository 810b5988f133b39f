//! Strokes as a quick hand draws them: broken at corners and now and then, a little astray, and past their ends.
//!
//! All that looks random is a smooth function of the place on the model, so it stays put as the model turns.

use nalgebra::Vector3;

use super::family_strokes::FamilyStrokes;
use super::options::StrokeOptions;
use super::stroke::{Place, Point, Stroke};
use crate::look::{Sketching, picture_scale};
use crate::parallel::gathered;
use crate::shot::Shot;
use crate::visibility::Projector;

// In pixels of an 800-pixel picture.
const STEP: f32 = 3.0;
/// The wavelength and amplitude of the arm's drift, and of the fingers' tremor.
const WAVES: [[f32; 2]; 2] = [[90.0, 1.6], [22.0, 0.5]];
/// About how far the pen goes before it lifts.
const REACH: f32 = 75.0;
const SHORTEST: f32 = 24.0;
/// The most that a stroke runs past its end, and that its end lies to one side.
const OVERSHOOT: f32 = 11.0;
const ASTRAY: f32 = 2.6;
/// The cosine of a turn at which the pen lifts.
const CORNER: f32 = 0.72;

struct Sketcher<'a> {
    projector: &'a Projector,
    sketching: Sketching,
    options: StrokeOptions,
    scale: f32,
    /// Takes depths to model space.
    radius: f64,
    /// Takes model space to pixels of an 800-pixel picture.
    to_pixels: f32,
}

pub(super) fn redraw(shot: &Shot, projector: &Projector, options: StrokeOptions, layers: &mut [FamilyStrokes]) {
    let Some(sketching) = shot.look.sketching else { return };
    let (scale, radius) = (picture_scale(options.pens_as_in), shot.surface.placement().radius);
    let pixel = Projector::new(shot.sizing_camera.as_ref().unwrap_or(&shot.camera), shot.size).pixel_at_centre() as f32;
    let sketcher = Sketcher { projector, sketching, options, scale, radius, to_pixels: (pixel * scale).recip() };
    for layer in layers {
        // A second, lighter pass would fill the gaps of dashes.
        let passes = if layer.hidden { 1 } else { 2 };
        let redrawn = |stroke| (0..passes).flat_map(|pass| sketcher.redraw(stroke, pass)).collect::<Vec<_>>();
        layer.strokes = gathered(layer.strokes.len(), 8, |index| redrawn(&layer.strokes[index]));
    }
}

impl Sketcher<'_> {
    /// One of many smooth functions from −1 to 1 of the place on the model.
    fn noise(&self, point: &Point, wavelength: f32, which: u32) -> f32 {
        let position = self.projector.unproject(point.place.cast(), f64::from(point.depth) / self.radius).cast::<f32>();
        value_noise(position * (self.to_pixels / wavelength), self.sketching.seed.wrapping_mul(64).wrapping_add(which))
    }

    fn redraw(&self, stroke: &Stroke, pass: u32) -> Vec<Stroke> {
        let points = stroke.resampled(STEP * self.scale).points;
        let (last, shortest) = (points.len() - 1, (SHORTEST / STEP) as usize);
        let side = |index: usize| self.noise(&points[index], REACH, 16 * pass) > 0.0;
        let turn = |index: usize| {
            let [before, after] = [index.saturating_sub(2), last.min(index + 2)].map(|at| points[at].place);
            heading(before, points[index].place).dot(&heading(points[index].place, after))
        };
        let mut cuts = vec![0];
        for index in 1..last {
            let since = index - cuts[cuts.len() - 1];
            let is_corner = turn(index) < CORNER && turn(index) <= turn(index - 1).min(turn(index + 1));
            let is_clear = |room: usize| since >= room && index + room <= last;
            if (is_corner && is_clear(shortest / 2)) || (is_clear(shortest) && side(index) != side(index - 1)) {
                cuts.push(index);
            }
        }
        cuts.push(last);
        cuts.windows(2).filter_map(|cut| self.movement(&points[cut[0]..=cut[1]], pass)).collect()
    }

    /// One movement of the pen along some points.
    fn movement(&self, points: &[Point], pass: u32) -> Option<Stroke> {
        let (last, amount) = (points.len() - 1, self.sketching.wobble * self.scale);
        let noise = |point: &Point, wavelength: f32, which: u32| self.noise(point, wavelength, 16 * pass + which);
        let (middle, length) = (&points[last / 2], last as f32 * STEP);
        if pass > 0 && (length < 1.5 * SHORTEST || noise(middle, REACH, 1) < -0.25) {
            return None;
        }
        let care = (length / REACH).min(1.0) * amount;
        let beyond = |end: usize, inner: usize, which: u32| {
            // Now and then it stops short.
            let reach = care * OVERSHOOT * (0.4 + 0.75 * noise(&points[end], 0.3 * REACH, which));
            let place = points[end].place + heading(points[inner].place, points[end].place) * reach;
            (Point { place, ..points[end] }, (-reach / (STEP * self.scale)).ceil().max(0.0) as usize)
        };
        let [(start, skipped), (end, dropped)] = [beyond(0, last.min(3), 2), beyond(last, last.saturating_sub(3), 3)];
        let inner = points.get(skipped..(last + 1).saturating_sub(dropped)).unwrap_or_default();
        let mut stroke = Stroke { points: [&[start], inner, &[end]].concat() };
        let astray = [4, 6].map(|which| Place::from_fn(|axis, _| noise(middle, 0.5 * REACH, which + axis as u32)));
        let (count, weight) = (stroke.points.len() as f32 - 1.0, [1.0, 0.5][pass as usize]);
        for (index, point) in stroke.points.iter_mut().enumerate() {
            let t = index as f32 / count;
            let mut offset = astray[0].lerp(&astray[1], t) * (care * ASTRAY / weight);
            for ([wavelength, amplitude], which) in WAVES.into_iter().zip([8, 10]) {
                offset +=
                    Place::from_fn(|axis, _| noise(point, wavelength, which + axis as u32)) * (amount * amplitude);
            }
            if self.options.plotter_pen.is_none() {
                let pressure = (0.85 + 0.35 * noise(point, 0.6 * REACH, 12)) * (0.3 + 1.4 * (t * (1.0 - t)).sqrt());
                point.width *= weight * (1.0 + (pressure - 1.0) * self.sketching.wobble.min(1.0));
            }
            point.place += offset;
        }
        stroke.simplify(self.options.tolerance);
        Some(stroke)
    }
}

fn heading(from: Place, to: Place) -> Place {
    (to - from).try_normalize(0.0).unwrap_or_default()
}

/// Random values at whole coordinates, blended smoothly between them.
fn value_noise(position: Vector3<f32>, seed: u32) -> f32 {
    let cell = position.map(f32::floor);
    let blend = (position - cell).map(|t| t * t * (3.0 - 2.0 * t));
    let corner = |corner: i64| {
        let (key, weight) = (0..3).fold((u64::from(seed), 1.0), |(key, weight), axis| {
            let high = corner >> axis & 1;
            let key =
                key.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add((cell[axis] as i64).wrapping_add(high) as u64);
            (key, weight * if high == 1 { blend[axis] } else { 1.0 - blend[axis] })
        });
        weight * (2.0 * fastrand::Rng::with_seed(key).f32() - 1.0)
    };
    (1.6 * (0..8).map(corner).sum::<f32>()).clamp(-1.0, 1.0)
}
