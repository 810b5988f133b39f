//! Curvature against shapes whose curvature is known.

use std::f64::consts::TAU;

use drypoint::Mesh;
use drypoint::mesh::shapes;

use crate::support::{Point, model, moved};

/// The root mean square error in k1 and k2, in the file's units, over the vertices where `exact` has an answer.
fn error(mesh: &Mesh, words: &str, exact: impl Fn(Point) -> Option<[f64; 2]>) -> f64 {
    let model = model(mesh, words);
    let (surface, placement) = (model.surface(), mesh.placement());
    let squares: Vec<f64> = (surface.positions().iter().zip(surface.curvatures()))
        .filter_map(|(&point, k)| {
            let [k1, k2] = exact(placement.to_file(point))?;
            Some((f64::from(k.k1) / placement.radius - k1).powi(2) + (f64::from(k.k2) / placement.radius - k2).powi(2))
        })
        .collect();
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

fn assert_converges(errors: [f64; 3], last: f64) {
    assert!(errors[1] < 0.6 * errors[0] && errors[2] < 0.6 * errors[1] && errors[2] < last, "{errors:?}");
}

/// On a torus of radii 3 and 1 around the y axis.
fn torus_curvatures(point: Point) -> Option<[f64; 2]> {
    let from_axis = point.xz().norm();
    Some([1.0, (from_axis - 3.0) / from_axis])
}

#[test]
fn a_sphere_is_exact_however_coarse() {
    for splits in [1, 3, 4] {
        let sphere = moved(&shapes::sphere(splits), |point| 2.0 * point.normalize());
        assert!(error(&sphere, "as-is", |_| Some([0.5, 0.5])) < 1e-5);
    }
}

#[test]
fn a_cylinder_converges_away_from_its_rims() {
    let inside = |point: Point| (point.y.abs() < 1.0).then_some([2.0, 0.0]);
    // On a regular grid the estimate is exact, so the grid is warped along the surface.
    let cylinder = |steps| {
        moved(&shapes::cylinder(0.5, 4.0, steps, steps), |point| {
            let angle = point.z.atan2(point.x) + 0.3 * (3.0 * point.y).sin() + 0.4 * point.x;
            Point::new(0.5 * angle.cos(), point.y, 0.5 * angle.sin())
        })
    };
    assert_converges([24, 48, 96].map(|steps| error(&cylinder(steps), "as-is", inside)), 0.01);
}

#[test]
fn a_torus_converges() {
    let errors = [12, 24, 48].map(|steps| error(&shapes::torus(3.0, 1.0, 3 * steps, steps), "as-is", torus_curvatures));
    assert_converges(errors, 0.01);
}

#[test]
fn on_a_torus_only_k2_changes_and_only_along_e1() {
    let mesh = shapes::torus(3.0, 1.0, 192, 64);
    let model = model(&mesh, "as-is");
    let (surface, radius) = (model.surface(), mesh.placement().radius);
    for ((&point, k), c) in surface.positions().iter().zip(surface.curvatures()).zip(surface.derivatives()) {
        // k2 = 1 − 3 / ρ, where ρ is the distance from the axis.
        let flat = mesh.placement().to_file(point).xz();
        let c122 = 3.0 / flat.norm_squared() * flat.normalize().dot(&k.e1.xz().cast());
        for (found, exact) in c.iter().zip([0.0, 0.0, c122, 0.0]) {
            assert!((f64::from(*found) / (radius * radius) - exact).abs() < 0.02, "{c:?} against {c122}");
        }
    }
}

#[test]
fn gaussian_curvature_adds_up_as_gauss_and_bonnet_say() {
    for (mesh, characteristic) in [(crate::support::pebble(), 2.0), (shapes::torus(3.0, 1.0, 96, 32), 0.0)] {
        let model = model(&mesh, "as-is subdivide=1");
        let surface = model.surface();
        let in_triangle = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| surface.positions()[vertex as usize]);
            let gaussian = triangle.map(|vertex| surface.curvatures()[vertex as usize]).map(|k| k.k1 * k.k2);
            f64::from((b - a).cross(&(c - a)).norm() * gaussian.iter().sum::<f32>() / 6.0)
        };
        let turns = surface.triangles().iter().map(in_triangle).sum::<f64>() / TAU;
        assert!((turns - characteristic).abs() < 0.15, "{turns} against {characteristic}");
    }
}

#[test]
fn each_smoothing_takes_noise_out_of_the_curvature() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut jitter = |point: Point| point + Point::from_fn(|_, _| 0.008 * (random.f64() - 0.5));
    let noisy = moved(&shapes::torus(3.0, 1.0, 192, 64), &mut jitter);
    let raw = error(&noisy, "as-is", torus_curvatures);
    for smoothing in ["smooth-positions=1.5", "smooth-normals=1.5", "smooth-curvature=1.5", "denoise=16"] {
        let smoothed = error(&noisy, &format!("as-is {smoothing}"), torus_curvatures);
        assert!(smoothed < 0.5 * raw, "{smoothing}: {smoothed} against {raw}");
    }
    // c111 is zero on a torus.
    let c111 = |words| model(&noisy, words).surface().derivatives().iter().map(|c| c[0].abs()).sum::<f32>();
    assert!(c111("as-is smooth-derivative=1.5") < 0.5 * c111("as-is"));
}
