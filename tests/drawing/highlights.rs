//! The highlight paper's lines, and the other zero sets, against known answers.

use drypoint::Mesh;
use drypoint::mesh::shapes;

use crate::support::{Point, length, model, pebble, segments, shared_ink, strokes};

fn torus() -> drypoint::Model {
    model(&shapes::torus(3.0, 1.0, 192, 64), "as-is")
}

#[test]
fn a_sphere_has_a_contour_and_no_suggestive_line() {
    let sphere = model(&shapes::sphere(4), "as-is");
    assert_eq!(segments(&sphere, "lines=sc,sh threshold=0 hidden=0.5"), []);
    let contour = length(&segments(&sphere, "lines=c projection=orthographic"));
    assert!((contour - std::f32::consts::TAU).abs() < 0.02, "{contour}");
}

#[test]
fn a_torus_splits_its_loops_between_the_two_suggestive_families() {
    let lines = |words: &str| length(&segments(&torus(), &format!("elevation=35 threshold=0 hidden=0.5 {words}")));
    let (contours, highlights, loops) = (lines("lines=sc"), lines("lines=sh"), lines("lines=sc untrimmed=sc"));
    assert!(contours > 0.1 * loops && highlights > 0.1 * loops);
    assert!((contours + highlights - loops).abs() < 1e-4 * loops, "{contours} + {highlights} against {loops}");
}

#[test]
fn hermite_interpolation_is_nearer_the_exact_zeros_of_radial_curvature() {
    let coarse = model(&shapes::torus(3.0, 1.0, 48, 16), "as-is");
    let view = Point::new(0.0, 0.5, 0.75f64.sqrt());
    let error = |words: &str| {
        let found =
            strokes(&coarse, &format!("lines=sc untrimmed=sc azimuth=0 elevation=30 projection=orthographic {words}"));
        let radial = |point: Point| {
            let outward = Point::new(point.x, 0.0, point.z).normalize();
            let (normal, e2) = ((point - 3.0 * outward).normalize(), Point::y().cross(&outward));
            let k2 = normal.dot(&outward) / (3.0 + normal.dot(&outward));
            view.dot(&e2.cross(&normal)).powi(2) + k2 * view.dot(&e2).powi(2)
        };
        found.iter().map(|stroke| radial(stroke[0].0).abs()).sum::<f64>() / found.len() as f64
    };
    assert!(error("hermite") < 0.8 * error(""), "{} against {}", error("hermite"), error(""));
}

/// Appendix A: with g the depth map's gradient, its mixed derivative along g and across g is zero there.
#[test]
fn principal_highlights_are_creases_of_the_depth_map() {
    let depth = |x: f64, y: f64| 0.25 * (3.0 * x + (2.0 * y).sin()).cos() + 0.3 * y;
    let side = 161;
    let at = |index: u32| [index % side, index / side].map(|step| f64::from(step) / 80.0 - 1.0);
    let positions = (0..side * side).map(at).map(|[x, y]| [x, y, depth(x, y)]).collect();
    let cells = (0..side * (side - 1)).filter(|index| index % side < side - 1);
    let triangles = cells.flat_map(|i| [[i, i + 1, i + side + 1], [i, i + side + 1, i + side]]).collect();
    let model = model(&Mesh::new(positions, triangles).unwrap(), "as-is");
    for test in ["practical", "equation-5", "equation-6"] {
        let found = strokes(
            &model,
            &format!("lines=ph highlight-test={test} feature-size=0.3 azimuth=0 elevation=0 projection=orthographic"),
        );
        let inside: Vec<_> = found.iter().map(|stroke| stroke[0].0).filter(|point| point.xy().amax() < 0.95).collect();
        assert!(inside.len() > 100, "{test} gives {}", inside.len());
        for point in inside {
            let (h, f) = (1e-4, |offset: nalgebra::Vector2<f64>| depth(point.x + offset.x, point.y + offset.y));
            let slope = |along: nalgebra::Vector2<f64>| f(along * h) - f(along * -h);
            let g = nalgebra::Vector2::new(slope([1.0, 0.0].into()), slope([0.0, 1.0].into())).normalize() * h;
            let across = nalgebra::Vector2::new(-g.y, g.x);
            let mixed = (f(g + across) - f(g - across) - f(across - g) + f(-g - across)) / (4.0 * h * h);
            let transverse = (f(across) - 2.0 * f(g * 0.0) + f(-across)) / (h * h);
            assert!(mixed.abs() < 0.02 * transverse.abs().max(1.0), "{test}: {mixed} beside {transverse} at {point}");
        }
    }
}

#[test]
fn a_light_at_the_eye_gives_the_views_own_lines() {
    let (model, lines) = (model(&pebble(), "as-is"), "lines=c,sc,sh,ph azimuth=30 elevation=0 frame=sphere");
    let own = strokes(&model, lines);
    assert_eq!(own, strokes(&model, &format!("{lines} from-light")));
    let fixed_there = strokes(&model, &format!("{lines} from-light light-frame=model light-azimuth=30"));
    assert!(shared_ink(&own, &fixed_there, 0.002) > 0.995);
    assert!(shared_ink(&own, &strokes(&model, &format!("{lines} from-light light-azimuth=50")), 0.002) < 0.5);
}

/// Turning faces over moves the seam, where the winding must flip. A false line would move with it.
#[test]
fn a_klein_bottle_has_no_line_along_its_seam() {
    let klein = (shapes::named("klein").unwrap().build)();
    let positions = klein.positions().iter().map(|&point| klein.placement().to_file(point).into()).collect();
    let turn_over = |&[a, b, c]: &[u32; 3]| if klein.positions()[a as usize].y > 0.1 { [a, c, b] } else { [a, b, c] };
    let other = Mesh::new(positions, klein.triangles().iter().map(turn_over).collect()).unwrap();
    for family in ["ar", "c", "c exact-contours", "sc,sh", "ph", "ridges"] {
        let lines =
            |mesh| strokes(&model(mesh, "as-is two-sided"), &format!("hidden=0.3 threshold=0.001 lines={family}"));
        let share = shared_ink(&lines(&klein), &lines(&other), 1e-3 * klein.placement().radius);
        assert!(share > 0.98, "{family}: {share}");
    }
}

#[test]
fn level_sets_lie_where_they_should() {
    let points = |model, words| strokes(model, words).iter().map(|stroke| stroke[0].0).collect::<Vec<_>>();
    let all = |points: Vec<Point>, error: &dyn Fn(Point) -> f64| {
        !points.is_empty() && points.into_iter().all(|p| error(p).abs() < 0.02)
    };
    // k2 = 1 − 3 / ρ and k1 = 1.
    let (torus, fat) = (torus(), model(&shapes::torus(1.6, 1.0, 192, 128), "as-is"));
    assert!(all(points(&torus, "lines=parabolic"), &|point| point.xz().norm() - 3.0));
    assert!(all(points(&fat, "lines=mean-curvature-zeros"), &|point| point.xz().norm() - 0.8));
    // On the unit sphere, n · l and the depth are both z.
    let sphere = model(&shapes::sphere(4), "as-is");
    let off_level = |steps: f64| move |point: Point| point.z - (point.z * steps).round() / steps;
    assert!(all(
        points(&sphere, "lines=isophotes levels=4 azimuth=0 elevation=0 projection=orthographic"),
        &off_level(4.0)
    ));
    assert!(all(points(&sphere, "lines=topographic levels=4 azimuth=0 elevation=0"), &off_level(2.0)));
}

#[test]
fn boundaries_are_the_rims() {
    let tube = model(&shapes::cylinder(1.0, 2.0, 64, 4), "as-is");
    assert_eq!(strokes(&tube, "lines=boundaries").iter().filter(|ends| ends[0].0.y.abs() > 0.999).count(), 128);
}
