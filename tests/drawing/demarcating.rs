//! Demarcating curves against a known answer.

use drypoint::mesh::shapes;

use crate::support::{Point, model, moved, strokes};

#[test]
fn a_step_has_one_curve_along_its_inflection_from_any_view() {
    // A shaft whose radius steps up smoothly at y = 0.3. The inflection is a circle of radius 2.
    let stepped = |point: Point| {
        let radius = 2.0 + 0.06 * ((point.y - 0.3) / 0.12).tanh();
        Point::new(point.x * radius, point.y, point.z * radius)
    };
    let shaft = model(&moved(&shapes::cylinder(1.0, 2.0, 256, 120), stepped), "as-is");
    let found = |view: &str| strokes(&shaft, &format!("as-is lines=demarcating feature-size=0.1 {view}"));
    let curve = found("");
    assert!(curve.iter().flatten().all(|(point, _)| (point.y - 0.3).abs() < 0.005));
    let length: f64 = curve.iter().map(|[from, to]| (from.0 - to.0).norm()).sum();
    assert!((length / (4.0 * std::f64::consts::PI) - 1.0).abs() < 0.01, "{length}");
    assert_eq!(curve, found("azimuth=140 elevation=-50"));
    // The slope of curvature there is 2 · 0.06 / 0.12³ / (1 + 0.5²)² = 44, or 0.44 in feature sizes.
    assert!(!found("threshold=demarcating=0.38").is_empty() && found("threshold=demarcating=0.5").is_empty());
}
