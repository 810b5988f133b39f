//! The lines that a draughtsman adds to a view: the centre lines of holes and shafts, and where a section is taken.

use nalgebra::{Vector2, Vector3};

use crate::drawing::lettering::{self, TEXT_SIZE};
use crate::drawing::page::Label;
use crate::drawing::stroke::{Place, Stroke};
use crate::mesh::Cylinder;
use crate::shot::Shot;
use crate::surface::CuttingPlane;
use crate::visibility::{Hit, Projector};

/// In pixels: how far a centre line reaches past its circle, the least radius that gets one, and an arrow's length.
const OVERSHOOT: f64 = 7.0;
const LEAST_RADIUS: f64 = 2.0;
const ARROW: f32 = 14.0;
/// How far the trace of a plane stops short of its view's box.
const INSET: f32 = 15.0;

/// A direction is along the view or across it to within this angle, in radians.
const SQUARE: f64 = 2e-3;

/// A cross on each cylinder that is seen end-on, and a line along each that is seen from the side.
pub(super) fn centre_lines(shot: &Shot) -> Vec<Stroke> {
    let (projector, mut lines) = (Projector::new(&shot.camera, shot.size), Vec::new());
    let pixel = projector.pixel_at(1.0);
    let shows = |place: Vector2<f64>, depth: f64| {
        shot.look.hidden > 0.0 || Hit::at(shot.surface, &projector, place).is_none_or(|hit| hit.depth > depth - pixel)
    };
    for &Cylinder { ends, radius } in &shot.surface.solid().cylinders {
        let (ends, radius) = (ends.map(|end| end.cast::<f64>()), f64::from(radius));
        let ([from, to], [first, second]) =
            (ends.map(|end| projector.project(end)), ends.map(|end| projector.depth(end)));
        let (length, reach, nearest) = ((ends[1] - ends[0]).norm(), radius / pixel, first.min(second));
        if reach < LEAST_RADIUS {
            continue;
        } else if (to - from).norm() * pixel < SQUARE * length {
            // A chamfer or a countersink may lie before the rim, but not over the hole.
            if [-1.02, -0.9, 0.9, 1.02].iter().any(|share| shows(from + Vector2::x() * (share * reach), nearest)) {
                lines.extend(
                    [Vector2::x(), Vector2::y()]
                        .map(|way| [-1.0, 1.0].map(|sign| from + way * (sign * (reach + OVERSHOOT)))),
                );
            }
        } else if (first - second).abs() < SQUARE * length
            && [0.02, 0.5, 0.98].iter().any(|&share| shows(from.lerp(&to, share), nearest - radius))
        {
            let past = (to - from).normalize() * OVERSHOOT;
            lines.push([from - past, to + past]);
        }
    }
    merged(lines).into_iter().map(|ends| Stroke::through(ends.map(|end| end.cast()))).collect()
}

/// With those that overlap along one line made one.
fn merged(lines: Vec<[Vector2<f64>; 2]>) -> Vec<[Vector2<f64>; 2]> {
    let keyed = |[from, to]: [Vector2<f64>; 2]| {
        let ends @ [from, to] = if (to - from).dot(&Vector2::new(1.0, 0.37)) > 0.0 { [from, to] } else { [to, from] };
        let way = (to - from).normalize();
        let key = [200.0 * way.x, 200.0 * way.y, 4.0 * way.perp(&from)].map(|number| (number + 0.13).floor() as i64);
        (key, ends.map(|end| end.dot(&way)), ends)
    };
    let mut lines: Vec<_> = lines.into_iter().map(keyed).collect();
    lines.sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
    lines.dedup_by(|later, earlier| {
        let overlaps = later.0 == earlier.0 && later.1[0] <= earlier.1[1];
        if overlaps && later.1[1] > earlier.1[1] {
            (earlier.1[1], earlier.2[1]) = (later.1[1], later.2[1]);
        }
        overlaps
    });
    lines.into_iter().map(|line| line.2).collect()
}

/// Where a section is taken.
pub(super) struct Trace {
    pub line: Stroke,
    /// At its ends. They point the way that the section is looked at.
    pub arrows: Vec<Stroke>,
    pub letters: [Label; 2],
}

/// That of a plane in a view that sees it edge-on, and whose top left corner is at `corner`.
pub(super) fn trace(shot: &Shot, plane: &CuttingPlane, corner: Place) -> Option<Trace> {
    let (projector, normal) = (Projector::new(&shot.camera, shot.size), shot.camera.pose.rotation * plane.normal);
    let (point, away): (Place, _) =
        (projector.project(plane.normal * plane.offset).cast(), Vector3::new(normal.x, -normal.y, 0.0));
    let (away, size) = (away.xy().cast::<f32>(), Place::from(shot.size.map(|side| side as f32)));
    let (along, mut span) = (Place::new(away.y, -away.x), [f32::MIN, f32::MAX]);
    for axis in 0..2 {
        let [a, b] = [INSET, size[axis] - INSET].map(|edge| (edge - point[axis]) / along[axis]);
        span = [span[0].max(a.min(b)), span[1].min(a.max(b))];
    }
    let ends = span.map(|distance| corner + point + along * distance);
    let arrow = |tip: Place| {
        let barb = |side: f32| tip + (away + along * (0.35 * side)) * (0.4 * ARROW);
        [Stroke::through([tip, tip + away * ARROW]), Stroke::through([barb(-1.0), tip, barb(1.0)])]
    };
    let letter = |tip: Place| {
        let place =
            tip + away * (ARROW + 0.6 * TEXT_SIZE) + Place::new(-lettering::width("A"), 0.73) * (TEXT_SIZE / 2.0);
        Label { text: "A".into(), place, size: TEXT_SIZE }
    };
    (normal.z.abs() < SQUARE && span[0] < span[1]).then(|| Trace {
        line: Stroke::through(ends),
        arrows: ends.into_iter().flat_map(arrow).collect(),
        letters: ends.map(letter),
    })
}
