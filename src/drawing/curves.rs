//! Few cubic Bézier curves for a polyline: Schneider, "An Algorithm for Automatically Fitting Digitized Curves" (1990).
//!
//! A curve must pass near the middle of each step too, so the edges of a polygon stay straight.

use super::arcs::{self, Arc};
use super::stroke::{Place, Stroke};

/// A polyline has a corner where its steps have less than this cosine.
const CORNER_COSINE: f32 = 0.8;
/// The most steps in one curve, which keeps the time linear.
const LONGEST_RUN: usize = 96;

/// A piece of a path, from where the last one ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Line(Place),
    /// Two control points, and the end.
    Cubic([Place; 3]),
    Arc(Arc),
}

impl Stroke {
    /// It as a start and a path from there, within `tolerance`. Closing the path supplies a last straight line.
    pub(crate) fn curves(&self, tolerance: f32) -> (Place, Vec<Curve>) {
        let places = if tolerance > 0.0 {
            self.places_from_a_corner()
        } else {
            self.points.iter().map(|point| point.place).collect()
        };
        let (mut curves, mut done) = (Vec::new(), 0);
        for ([first, last], arc) in if tolerance > 0.0 { arcs::find(&places, tolerance) } else { Vec::new() } {
            curves.extend(fit(&places[done..=first], tolerance));
            curves.push(Curve::Arc(arc));
            done = last;
        }
        curves.extend(fit(&places[done..], tolerance));
        curves.pop_if(|last| self.is_closed() && matches!(last, Curve::Line(_)));
        (if let Some(Curve::Arc(arc)) = curves.first() { arc.at(0.0) } else { places[0] }, curves)
    }

    /// Its places. A closed stroke's start after its longest step, so that they do not start in the middle of an arc.
    pub(crate) fn places_from_a_corner(&self) -> Vec<Place> {
        let mut places: Vec<_> = self.points.iter().map(|point| point.place).collect();
        if self.is_closed() {
            let longest = self.steps().enumerate().max_by_key(|(_, [from, to])| from.distance(*to).to_bits());
            places.pop();
            places.rotate_left(longest.map_or(0, |(step, _)| step + 1));
            places.push(places[0]);
        }
        places
    }
}

/// The path from the first place to the last, within `tolerance` of the polyline. With none, it is the polyline.
fn fit(places: &[Place], tolerance: f32) -> Vec<Curve> {
    let direction = |step: usize| (places[step + 1] - places[step]).try_normalize(0.0).unwrap_or_default();
    let (mut curves, mut start, last) = (Vec::new(), 0, places.len() - 1);
    for stop in 1..=last {
        let is_corner = stop == last || tolerance == 0.0 || direction(stop - 1).dot(&direction(stop)) < CORNER_COSINE;
        if is_corner || stop - start == LONGEST_RUN {
            let run = &places[start..=stop];
            fit_run(run, [tangent(run, 0), tangent(run, run.len() - 1)], tolerance, &mut curves);
            start = stop;
        }
    }
    curves
}

/// That of the circle through a place and its two nearest.
fn tangent(run: &[Place], index: usize) -> Place {
    let unit = |vector: Place| vector.try_normalize(0.0).unwrap_or_default();
    if run.len() == 2 {
        return unit(run[1] - run[0]);
    }
    let middle = index.clamp(1, run.len() - 2);
    let (before, after) = (run[middle] - run[middle - 1], run[middle + 1] - run[middle]);
    let inner = unit(before * after.norm_squared() + after * before.norm_squared());
    let chord = if index < middle { unit(before) } else { unit(after) };
    if index == middle { inner } else { chord * (2.0 * chord.dot(&inner)) - inner }
}

fn fit_run(run: &[Place], tangents: [Place; 2], tolerance: f32, curves: &mut Vec<Curve>) {
    let (start, end) = (run[0], run[run.len() - 1]);
    if run.len() == 2 {
        return curves.push(Curve::Line(end));
    }
    // Each place after the first, with the middle of the step before it, and their shares of the length.
    let (mut samples, mut length) = (Vec::with_capacity(2 * run.len()), 0.0);
    for step in run.windows(2) {
        let half = 0.5 * (step[1] - step[0]).norm();
        samples.extend([((step[0] + step[1]) / 2.0, length + half), (step[1], length + 2.0 * half)]);
        length += 2.0 * half;
    }
    samples.iter_mut().for_each(|sample| sample.1 /= length);
    let mut worst = (0.0, 0);
    for _ in 0..4 {
        let [first, second] = handles(&samples, [start, end], tangents, length);
        worst = (0.0, 0);
        for (index, (place, t)) in samples.iter_mut().enumerate() {
            let [a, b, c] = [start.lerp(&first, *t), first.lerp(&second, *t), second.lerp(&end, *t)];
            let [d, e] = [a.lerp(&b, *t), b.lerp(&c, *t)];
            let (miss, velocity) = (*place - d.lerp(&e, *t), (e - d) * 3.0);
            worst = if miss.norm() > worst.0 { (miss.norm(), index) } else { worst };
            *t = (*t + miss.dot(&velocity) / (velocity.norm_squared() + 1e-12)).clamp(0.0, 1.0);
        }
        if worst.0 <= tolerance {
            return curves.push(Curve::Cubic([first, second, end]));
        } else if worst.0 > 0.05 * length {
            break;
        }
    }
    let middle = worst.1.div_ceil(2).clamp(1, run.len() - 2);
    let shared = tangent(run, middle);
    fit_run(&run[..=middle], [tangents[0], shared], tolerance, curves);
    fit_run(&run[middle..], [shared, tangents[1]], tolerance, curves);
}

/// The control points along the two tangents that fit the samples best.
fn handles(samples: &[(Place, f32)], [start, end]: [Place; 2], [out, into]: [Place; 2], length: f32) -> [Place; 2] {
    let ([mut aa, mut ab, mut bb], [mut ra, mut rb]) = ([0.0; 3], [0.0; 2]);
    for &(place, t) in samples {
        let (a, b) = (out * (3.0 * t * (1.0 - t) * (1.0 - t)), into * (-3.0 * t * t * (1.0 - t)));
        let rest = place - start.lerp(&end, t * t * (3.0 - 2.0 * t));
        [aa, ab, bb, ra, rb] = [aa + a.dot(&a), ab + a.dot(&b), bb + b.dot(&b), ra + a.dot(&rest), rb + b.dot(&rest)];
    }
    let reaches = [ra * bb - rb * ab, rb * aa - ra * ab].map(|minor| minor / (aa * bb - ab * ab));
    let is_sane = reaches.iter().all(|reach| (0.02 * length..length).contains(reach));
    let [first, second] = if is_sane { reaches } else { [length / 3.0; 2] };
    [start + out * first, end - into * second]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn polygon(sides: usize) -> Vec<Place> {
        let angles = (0..=sides).map(|side| std::f32::consts::TAU * side as f32 / sides as f32);
        angles.map(|angle| Place::new(angle.cos(), angle.sin()) * 100.0).collect()
    }

    #[test]
    fn a_circle_takes_few_curves_and_a_polygon_stays_straight() {
        let circle = fit(&polygon(80), 0.15);
        assert!(circle.len() <= 6 && circle.iter().all(|curve| matches!(curve, Curve::Cubic(_))), "{circle:?}");
        for sides in [6, 16] {
            let corners = polygon(sides);
            assert!(fit(&corners, 0.15).into_iter().eq(corners[1..].iter().map(|&corner| Curve::Line(corner))));
        }
    }
}
