//! The outline of a stroke whose width varies, since neither SVG nor PDF varies that along a path.

use crate::drawing::stroke::{Place, Point, Stroke};

/// Where two steps have less than this cosine, the join is rounded, and not mitred.
const MITRE_COSINE: f32 = 0.85;

/// A closed path, to be filled by the nonzero rule: out along one side, and back along the other, with round ends.
pub(super) fn outline(stroke: &Stroke) -> Stroke {
    let mut points = stroke.points.clone();
    points.dedup_by(|a, b| a.distance(*b) < 1e-3);
    points.extend((points.len() == 1).then(|| Point { place: points[0].place + Place::x() * 1e-2, ..points[0] }));
    let mut places = Vec::with_capacity(2 * points.len() + 8);
    for _ in 0..2 {
        let direction = |step: usize| (points[step + 1].place - points[step].place).normalize();
        // The first point is where the path turns about.
        let mut before = -direction(0);
        for (index, point) in points[..points.len() - 1].iter().enumerate() {
            let (after, radius) = (direction(index), 0.5 * point.width);
            let ([from, to], cosine) = ([before, after].map(|run| Place::new(run.y, -run.x)), before.dot(&after));
            if cosine > MITRE_COSINE {
                places.push(point.place + (from + to) * (radius / (1.0 + cosine)));
            } else if index > 0 && before.perp(&after) < 0.0 {
                places.extend([from * radius, Place::zeros(), to * radius].map(|offset| point.place + offset));
            } else {
                let between = |a: Place, b: Place| (a + b).normalize();
                let middle = (before - after).normalize();
                let (early, late) = (between(from, middle), between(middle, to));
                let arc: &[_] = if radius > 1.5 {
                    &[
                        from,
                        between(from, early),
                        early,
                        between(early, middle),
                        middle,
                        between(middle, late),
                        late,
                        between(late, to),
                        to,
                    ]
                } else if radius > 0.4 {
                    &[from, early, middle, late, to]
                } else {
                    &[from, middle, to]
                };
                places.extend(arc.iter().map(|offset| point.place + offset * radius));
            }
            before = after;
        }
        points.reverse();
    }
    places.push(places[0]);
    Stroke::through(places)
}

#[test]
fn an_outline_encloses_the_area_of_its_stroke() {
    let points = [(0.0, 0.0, 2.0), (100.0, 0.0, 4.0), (200.0, 10.0, 2.0)];
    let stroke = Stroke { points: points.map(|(x, y, width)| Point { width, ..Point::at(Place::new(x, y)) }).into() };
    let area: f32 = outline(&stroke).steps().map(|[from, to]| from.place.perp(&to.place) / 2.0).sum();
    assert!((area - (3.0 * stroke.length() + 3.0)).abs() < 1.0, "{area}");
}
