//! Finds the stretches of a polyline whose vertices lie on a circle or an ellipse, so that a hole can be edited as one.
//!
//! The edge of a solid has its vertices on the true curve, and so fits far more closely than the chords between them.

use std::f64::consts::TAU;

use nalgebra::{Matrix2, Matrix3, Matrix5, Vector2, Vector3, Vector5};

use super::stroke::Place;

type Point = Vector2<f64>;

/// As shares of the tolerance: how far a vertex may lie from its arc, and how far a chord may.
const VERTEX: f64 = 0.15;
const CHORD: f64 = 3.0;
/// A chord may also sag by this share of the radius, as those of a large picture do.
const CHORD_SHARE: f64 = 0.002;
/// In radians: the longest step, which is less than a hexagon's, and the shortest arc of a circle and of an ellipse.
const LONGEST_STEP: f64 = 0.9;
const SHORTEST: [f64; 2] = [0.3, 1.2];
/// The fewest vertices on each. Three lie on a circle anyway, and five on an ellipse.
const FEWEST: [usize; 2] = [5, 9];

/// The points `centre + axes[0] cos t + axes[1] sin t`, for t from `start` over `sweep`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arc {
    pub centre: Point,
    /// The major one, then the minor one, which is a quarter turn from it towards y.
    pub axes: [Point; 2],
    pub start: f64,
    pub sweep: f64,
}

impl Arc {
    /// The point at a share of the way along it.
    pub fn at(&self, share: f64) -> Place {
        let (sine, cosine) = libm::sincos(self.start + share * self.sweep);
        (self.centre + self.axes[0] * cosine + self.axes[1] * sine).cast()
    }

    pub fn radii(&self) -> [f64; 2] {
        self.axes.map(|axis| axis.norm())
    }

    pub fn is_circular(&self) -> bool {
        self.axes[0].y == 0.0 && self.axes[0].x == self.axes[1].y
    }

    pub fn is_whole(&self) -> bool {
        self.sweep.abs() == TAU
    }

    /// It in equal parts of a quarter turn at most.
    pub fn quarters(self) -> impl Iterator<Item = Self> {
        let count = (4.0 * self.sweep.abs() / TAU - 0.01).ceil().max(1.0);
        let sweep = self.sweep / count;
        (0..count as u32).map(move |index| Self { start: self.start + f64::from(index) * sweep, sweep, ..self })
    }

    /// The control points and the end of the cubic Bézier curve that stands for a short one.
    pub fn cubic(&self) -> [Place; 3] {
        let reach = 4.0 / 3.0 * libm::tan(self.sweep / 4.0);
        let handle = |angle: f64| ((self.axes[1] * libm::cos(angle) - self.axes[0] * libm::sin(angle)) * reach).cast();
        [self.at(0.0) + handle(self.start), self.at(1.0) - handle(self.start + self.sweep), self.at(1.0)]
    }
}

/// The arcs along a polyline, in order, each with the places of its first and last vertex.
pub(crate) fn find(places: &[Place], tolerance: f32) -> Vec<([usize; 2], Arc)> {
    let points: Vec<Point> = places.iter().map(|place| place.cast()).collect();
    let (line, mut arcs, mut first) = (Polyline { points: &points, tolerance: tolerance.into() }, Vec::new(), 0);
    while first + FEWEST[0] <= points.len() {
        // Each end of an ellipse is nearly a circle, so the longer of the two is taken.
        let circle = line.longest(first, 0);
        let reached = circle.map_or(first, |(last, _)| last);
        let ellipse = (reached + 2 < points.len()).then(|| line.longest(first, 1)).flatten();
        match ellipse.filter(|&(last, _)| last > reached + 2).or(circle) {
            Some((last, arc)) => arcs.push(([std::mem::replace(&mut first, last), last], arc)),
            None => first += 1,
        }
    }
    arcs
}

struct Polyline<'a> {
    points: &'a [Point],
    tolerance: f64,
}

impl Polyline<'_> {
    /// From a vertex, by doubling and then halving. `kind` is 0 for a circle and 1 for an ellipse.
    fn longest(&self, first: usize, kind: usize) -> Option<(usize, Arc)> {
        let mut last = first + FEWEST[kind] - 1;
        let (mut best, mut stride, mut grows) = (self.fit(first, last, kind)?, FEWEST[kind], true);
        while stride > 0 && last + 1 < self.points.len() {
            let next = (last + stride).min(self.points.len() - 1);
            match self.fit(first, next, kind) {
                Some(arc) => (best, last) = (arc, next),
                None => grows = false,
            }
            stride = if grows { 2 * stride } else { stride / 2 };
        }
        (best.sweep.abs() > SHORTEST[kind]).then_some((last, best))
    }

    fn fit(&self, first: usize, last: usize, kind: usize) -> Option<Arc> {
        let run = self.points.get(first..=last)?;
        // Where a line is cut off, it ends on a chord.
        let (is_closed, count) = (run[0] == run[run.len() - 1], self.points.len());
        let inner = &run[usize::from(first == 0)..run.len() - usize::from(last + 1 == count)];
        let sure = if inner.len() + 1 >= FEWEST[kind] { inner } else { run };
        let (centre, axes) = if kind == 0 { circle(sure) } else { ellipse(sure) }?;
        let (to_unit, radius) = (Matrix2::from_columns(&axes).try_inverse()?, axes[0].norm());
        let gap = |point: Point| {
            let unit = to_unit * (point - centre);
            (unit.norm() - 1.0).abs() / (to_unit.transpose() * unit.normalize()).norm()
        };
        let sag = (CHORD * self.tolerance).max(CHORD_SHARE * radius);
        let is_near =
            |pair: &[Point]| [pair[0], (pair[0] + pair[1]) / 2.0, pair[1]].into_iter().all(|point| gap(point) < sag);
        if !sure.iter().all(|&point| gap(point) < VERTEX * self.tolerance) || !run.windows(2).all(is_near) {
            return None;
        }
        let units: Vec<_> = run.iter().map(|point| to_unit * (point - centre)).collect();
        let steps = units.windows(2).map(|pair| libm::atan2(pair[0].perp(&pair[1]), pair[0].dot(&pair[1])));
        let (sweep, steps) = (steps.clone().sum::<f64>(), steps);
        let is_even = steps.into_iter().all(|step| step * sweep >= 0.0 && step.abs() < LONGEST_STEP);
        let sweep = if is_closed { TAU.copysign(sweep) } else { sweep };
        (is_even && sweep.abs() <= TAU).then_some(Arc {
            centre,
            axes,
            start: libm::atan2(units[0].y, units[0].x),
            sweep,
        })
    }
}

/// The mean of some points, and how far they spread.
fn spread(points: &[Point]) -> (Point, f64) {
    let mean = points.iter().sum::<Point>() / points.len() as f64;
    (mean, points.iter().map(|point| (point - mean).amax()).fold(1e-9, f64::max))
}

/// The centre and axes that fit x² + y² = ax + by + c best.
fn circle(points: &[Point]) -> Option<(Point, [Point; 2])> {
    let ((mean, size), mut moments, mut sums) = (spread(points), Matrix3::zeros(), Vector3::zeros());
    for point in points.iter().map(|point| (point - mean) / size) {
        moments += point.push(1.0) * point.push(1.0).transpose();
        sums += point.push(1.0) * point.norm_squared();
    }
    let fit = moments.cholesky()?.solve(&sums);
    let radius = size * (fit.z + fit.xy().norm_squared() / 4.0).sqrt();
    Some((mean + fit.xy() * (size / 2.0), [Point::x() * radius, Point::y() * radius]))
}

/// Those that fit x² + y² = a(x² − y²) + 2bxy + cx + dy + e best, if that is an ellipse.
fn ellipse(points: &[Point]) -> Option<(Point, [Point; 2])> {
    let ((mean, size), mut moments, mut sums) = (spread(points), Matrix5::zeros(), Vector5::zeros());
    for point in points.iter().map(|point| (point - mean) / size) {
        let terms = Vector5::new(point.x * point.x - point.y * point.y, 2.0 * point.x * point.y, point.x, point.y, 1.0);
        moments += terms * terms.transpose();
        sums += terms * point.norm_squared();
    }
    let [a, b, c, d, e]: [f64; 5] = moments.cholesky()?.solve(&sums).into();
    let (form, stretch) = (Matrix2::new(1.0 - a, -b, -b, 1.0 + a), (a * a + b * b).sqrt());
    let centre = form.try_inverse().filter(|_| stretch < 0.999)? * Point::new(c, d) / 2.0;
    let ((sine, cosine), level) = (libm::sincos(libm::atan2(b, a) / 2.0), e + centre.dot(&(form * centre)));
    let [major, minor] = [1.0 - stretch, 1.0 + stretch].map(|eigenvalue| size * (level / eigenvalue).sqrt());
    Some((mean + centre * size, [Point::new(cosine, sine) * major, Point::new(-sine, cosine) * minor]))
}
