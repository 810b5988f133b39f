//! Shapes that are a grid of points, perhaps joined up at its sides.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use nalgebra::{Vector2, Vector4};

use super::common::{Point, finish, soft_ramp};
use crate::mesh::indexed::Mesh;
use crate::parallel::tabulated;

fn grid_points(columns: u32, rows: u32, point: impl Fn(u32, u32) -> Point + Sync) -> Vec<Point> {
    tabulated((columns * rows) as usize, |v| point(v as u32 % columns, v as u32 / columns))
}

/// Two triangles for each of `columns` by `rows` cells, whose corners `vertex` numbers.
fn grid_triangles(columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> u32) -> Vec<[u32; 3]> {
    let cell = |(i, j)| {
        let [a, b, c, d] = [vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)];
        [[a, b, c], [a, c, d]]
    };
    (0..rows).flat_map(|j| (0..columns).map(move |i| (i, j))).map(cell).collect::<Vec<_>>().into_flattened()
}

/// The triangles between `rings` rings of `around` points each.
fn tube_triangles(around: u32, rings: u32) -> Vec<[u32; 3]> {
    grid_triangles(around, rings - 1, |i, j| j * around + i % around)
}

fn turn(step: u32, steps: u32) -> f64 {
    TAU * f64::from(step) / f64::from(steps)
}

fn around_y(radius: f64, angle: f64, y: f64) -> Point {
    Point::new(radius * libm::sin(angle), y, radius * libm::cos(angle))
}

/// Closes both ends of an upright tube with a fan.
fn capped_tube(mut points: Vec<Point>, around: u32) -> Mesh {
    let count = points.len() as u32;
    let mut triangles = tube_triangles(around, count / around);
    points.push(Point::new(0.0, points[0].y, 0.0));
    triangles.extend((0..around).map(|i| [count, (i + 1) % around, i]));
    cap_top(&mut points, &mut triangles, count, around);
    finish(points, triangles)
}

/// Closes the ring of `around` points that ends at `end` with a fan that faces up.
fn cap_top(points: &mut Vec<Point>, triangles: &mut Vec<[u32; 3]>, end: u32, around: u32) {
    let (centre, start) = (points.len() as u32, end - around);
    points.push(Point::new(0.0, points[start as usize].y, 0.0));
    triangles.extend((0..around).map(|i| [centre, start + i, start + (i + 1) % around]));
}

/// A torus with `around` steps about the y axis and `across` steps about its tube.
///
/// # Panics
/// If a count is 0, or the radii are both 0 or not finite.
pub fn torus(major: f64, minor: f64, around: u32, across: u32) -> Mesh {
    let points = grid_points(around, across, |i, j| {
        let (sin, cos) = libm::sincos(turn(j, across));
        around_y(major + minor * cos, turn(i, around), minor * sin)
    });
    finish(points, grid_triangles(around, across, |i, j| j % across * around + i % around))
}

fn cylinder_points(radius: f64, height: f64, around: u32, along: u32) -> Vec<Point> {
    let y = |j| height * (f64::from(j) / f64::from(along) - 0.5);
    grid_points(around, along + 1, |i, j| around_y(radius, turn(i, around), y(j)))
}

/// An open tube about the y axis, centred on the origin, with `around` by `along` cells.
///
/// # Panics
/// If a count is 0, or the sizes are both 0 or not finite.
pub fn cylinder(radius: f64, height: f64, around: u32, along: u32) -> Mesh {
    finish(cylinder_points(radius, height, around, along), tube_triangles(around, along + 1))
}

pub(super) fn closed_cylinder() -> Mesh {
    capped_tube(cylinder_points(1.0, 2.5, 128, 48), 128)
}

/// The point and the direction of a Bézier curve, by de Casteljau's construction.
fn bezier<const N: usize>(controls: [[f64; 2]; N], t: f64) -> (Vector2<f64>, Vector2<f64>) {
    let mut points = controls.map(Vector2::from);
    for count in (2..N).rev() {
        (0..count).for_each(|i| points[i] = points[i].lerp(&points[i + 1], t));
    }
    (points[0].lerp(&points[1], t), (points[1] - points[0]).normalize())
}

/// A tube whose spine rises from the origin, curls over and comes back down its own axis.
///
/// Near the origin the height grows as the square of the parameter while the radius passes through steadily, so the
/// two ends join in a smooth lip. They arrive facing opposite ways, which mirrors the last ring.
pub(super) fn klein_bottle() -> Mesh {
    const AROUND: u32 = 96;
    const RINGS: u32 = 320;
    const SPINE: [[f64; 2]; 10] = [
        [0.0, 0.0],
        [0.0, 1.6],
        [0.0, 3.2],
        [0.0, 4.5],
        [-2.5, 10.0],
        [6.5, 10.5],
        [5.0, 1.0],
        [0.0, 3.2],
        [0.0, 1.6],
        [0.0, 0.0],
    ];
    let points = grid_points(AROUND, RINGS, |i, j| {
        let phase = turn(j, RINGS);
        let (centre, tangent) = bezier(SPINE, (1.0 - libm::cos(phase / 2.0)) / 2.0);
        let radius = 0.42 + 1.35 * libm::exp(1.7 * (libm::cos(phase - 1.1) - 1.0));
        let (sin, cos) = libm::sincos(turn(i, AROUND));
        Point::new(centre.x + radius * sin * tangent.y, centre.y - radius * sin * tangent.x, radius * cos)
    });
    let vertex = |i, j| if j == RINGS { (AROUND - i) % AROUND } else { j * AROUND + i % AROUND };
    finish(points, grid_triangles(AROUND, RINGS, vertex))
}

/// A round cloth on a table of radius 1. What hangs over gathers into folds that deepen towards the hem.
pub(super) fn tablecloth() -> Mesh {
    const AROUND: u32 = 276;
    const RINGS: u32 = 82;
    const RIM: f64 = 0.09;
    // The rings run from the hem inwards, as a tube's run upwards.
    let mut points = grid_points(AROUND, RINGS, |i, j| {
        let (distance, angle) = (2.0 * f64::from(RINGS - j) / f64::from(RINGS), turn(i, AROUND));
        let hang = soft_ramp(distance - 1.0 + RIM / 2.0, RIM);
        let phase = 12.0 * angle + 0.9 * libm::sin(3.0 * angle + 1.0) + 0.5 * libm::sin(5.0 * angle);
        let depth = 0.19 * soft_ramp(hang, 0.3) * (1.0 + 0.25 * libm::sin(2.0 * angle + 0.5));
        let radius = distance - 0.85 * hang + depth * libm::cos(phase);
        around_y(radius, angle + 0.1 * depth * libm::sin(2.0 * phase), -0.95 * hang)
    });
    let mut triangles = tube_triangles(AROUND, RINGS);
    cap_top(&mut points, &mut triangles, AROUND * RINGS, AROUND);
    finish(points, triangles)
}

/// An upright prism whose section has five lobes, so that a side view meets every kind of highlight line.
pub(super) fn lobes() -> Mesh {
    const AROUND: u32 = 360;
    let points = grid_points(AROUND, 41, |i, j| {
        let angle = turn(i, AROUND);
        around_y(1.0 - 0.13 * libm::cos(5.0 * angle), angle, 2.6 * (f64::from(j) / 40.0 - 0.5))
    });
    capped_tube(points, AROUND)
}

/// A level of the column: its radius, its height, how deep the flutes are and how square it is.
type Level = Vector4<f64>;

/// The column's profile from the bottom up, with `rings` levels, most of them in the mouldings.
fn column_profile(rings: usize) -> Vec<Level> {
    let round = |radius, y| Level::new(radius, y, 0.0, 0.0);
    let square = |radius, y| Level::new(radius, y, 0.0, 1.0);
    let fluted = |radius, y| Level::new(radius, y, 1.0, 0.0);
    let mut knots = vec![round(0.1, 0.0), round(1.0, 0.0), square(1.5, 0.0), square(1.5, 0.36), round(1.2, 0.36)];
    // A half-round moulding from height `y` to `y + 2 size`, which bulges by `bulge`.
    let moulding = |radius: f64, y: f64, size: f64, bulge: f64| {
        let angles = (0..=12).map(|step| PI * f64::from(step) / 12.0 - FRAC_PI_2);
        angles.map(move |angle| round(radius + bulge * libm::cos(angle), y + size * (1.0 + libm::sin(angle))))
    };
    knots.extend(moulding(1.24, 0.38, 0.17, 0.17));
    knots.extend(moulding(1.22, 0.76, 0.1, -0.1));
    knots.extend(moulding(1.13, 1.0, 0.12, 0.12));
    knots.extend([round(1.07, 1.25), round(1.07, 1.33), round(1.0, 1.42), round(1.0, 1.5)]);
    knots.extend((0..=16).map(|step| f64::from(step) / 16.0).map(|t| fluted(1.0 - 0.15 * t * t, 1.64 + 5.2 * t)));
    knots.extend([round(0.85, 6.98), round(0.85, 7.06)]);
    knots.extend(moulding(0.87, 7.08, 0.07, 0.08));
    knots.extend([round(0.85, 7.24), round(0.85, 7.48), round(0.93, 7.5), round(0.93, 7.57)]);
    knots.extend(moulding(0.95, 7.58, 0.3, 0.3).take(7));
    knots.extend([round(1.2, 7.94), square(1.36, 7.94), square(1.36, 8.28), round(1.0, 8.28), round(0.1, 8.28)]);

    let mut reach = vec![0.0];
    knots
        .windows(2)
        .for_each(|pair| reach.push(reach[reach.len() - 1] + libm::pow((pair[1] - pair[0]).xy().norm(), 0.6)));
    let level = |ring: usize| {
        let at = reach[reach.len() - 1] * ring as f64 / (rings - 1) as f64;
        let k = reach.partition_point(|&start| start <= at).min(reach.len() - 1);
        knots[k - 1].lerp(&knots[k], (at - reach[k - 1]) / (reach[k] - reach[k - 1]))
    };
    let mut levels: Vec<Level> = (0..rings).map(level).collect();
    // A little smoothing wears the corners round.
    for _ in 0..4 {
        let inner: Vec<Level> = levels.windows(3).map(|w| (w[0] + w[1] * 2.0 + w[2]) / 4.0).collect();
        levels[1..rings - 1].copy_from_slice(&inner);
    }
    levels
}

pub(super) fn column() -> Mesh {
    const AROUND: u32 = 480;
    const RINGS: u32 = 547;
    const FLUTES: u32 = 20;
    let levels = column_profile(RINGS as usize);
    let section = |i| {
        let (angle, across_flute) = (turn(i, AROUND), 2.0 * f64::from(i * FLUTES % AROUND) / f64::from(AROUND) - 1.0);
        let to_square =
            libm::pow(libm::pow(libm::sin(angle), 40.0) + libm::pow(libm::cos(angle), 40.0), -1.0 / 40.0) - 1.0;
        (around_y(1.0, angle, 0.0), 0.1 * soft_ramp(1.0 - across_flute.powi(2), 0.5), to_square)
    };
    let sections: Vec<_> = (0..AROUND).map(section).collect();
    let points = grid_points(AROUND, RINGS, |i, j| {
        let ((outward, flute, to_square), level) = (sections[i as usize], levels[j as usize]);
        outward * level.x * (1.0 - level.z * flute + level.w * to_square) + Point::y() * level.y
    });
    capped_tube(points, AROUND)
}
