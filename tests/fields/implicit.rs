//! Expressions, their derivatives and their seams.

use drypoint::{Error, FieldError, Implicit, Model};

use crate::support::*;

fn parsed(expression: &str, words: &str) -> Model {
    model(Implicit::parse(expression).unwrap(), words)
}

#[test]
fn a_parabolic_cylinder_has_its_exact_curvature_and_derivative() {
    let model = parsed("x^2 / 2 - y", "as-is bounds=1");
    let (surface, radius) = (model.surface(), model.surface().placement().radius);
    for ((point, k), c) in points(&model).iter().zip(surface.curvatures()).zip(surface.derivatives()) {
        let stretch = 1.0 + point.x * point.x;
        assert!((f64::from(k.k1) / radius - stretch.powf(-1.5)).abs() < 1e-4 && k.k2.abs() < 1e-4);
        let along_x = f64::from(c[0] * k.e1.x.signum()) / (radius * radius);
        assert!((along_x + 3.0 * point.x / stretch.powi(3)).abs() < 1e-4);
        assert!(c[1..].iter().all(|entry| entry.abs() < 1e-3));
    }
}

#[test]
fn every_function_has_the_derivatives_that_differences_give() {
    let text = "y - (sin(x)*cos(z) + tan(x/2) + exp(z)/3 + log(2 + x) + sqrt(2 + z) + asin(x/2) - acos(z/2) + atan(x*z) \
        + sinh(x) - cosh(z) + tanh(x + z) + atan2(z, 2 + x) + 2^x + pow(2 + z, -1.5) + mod(x + 3.5, 7) - -x**3 - 5) / 12";
    let function = |[x, y, z]: [f64; 3]| {
        let first = x.sin() * z.cos() + (x / 2.0).tan() + z.exp() / 3.0 + (2.0 + x).ln() + (2.0 + z).sqrt();
        let second = (x / 2.0).asin() - (z / 2.0).acos() + (x * z).atan() + x.sinh() - z.cosh() + (x + z).tanh();
        y - (first + second + z.atan2(2.0 + x) + x.exp2() + (2.0 + z).powf(-1.5) + x + 3.5 + x.powi(3) - 5.0) / 12.0
    };
    let [exact, differenced] =
        [Implicit::parse(text).unwrap(), Implicit::new(function)].map(|own| model(own, "as-is bounds=1"));
    // Sums that do not depend on the vertices' order, or on the sign of e1.
    let sums = |model: &Model| {
        let (k, c) = (model.surface().curvatures().iter(), model.surface().derivatives().iter());
        let norm = |c: &[f32; 4]| f64::from(c[0] * c[0] + 3.0 * (c[1] * c[1] + c[2] * c[2]) + c[3] * c[3]);
        [k.map(|k| f64::from(k.k1 * k.k1 + k.k2 * k.k2)).sum::<f64>(), c.map(norm).sum()]
    };
    for (exact, differenced) in sums(&exact).into_iter().zip(sums(&differenced)) {
        assert!((exact / differenced - 1.0).abs() < 1e-3, "{exact} against {differenced}");
    }
}

#[test]
fn the_seams_of_a_box_are_its_twelve_edges() {
    let distance =
        "hypot(max(abs(x) - 1, 0), max(abs(y) - 1, 0), max(abs(z) - 1, 0)) + min(max(abs(x), abs(y), abs(z)) - 1, 0)";
    for expression in ["max(abs(x), abs(y), abs(z)) = 1", distance] {
        let cube = parsed(expression, "");
        let creases = segments(&cube, "lines=creases hidden=1");
        assert!(is_closed(&cube) && (length(&creases) - 24.0).abs() < 0.01, "{}", length(&creases));
        assert!(cube.surface().curvatures().iter().all(|k| k.k1.abs() < 1e-3));
    }
    assert_eq!(parsed(&format!("{distance} - 0.3"), "").report().chosen.creases, 0);
}

#[test]
fn a_surface_ends_cleanly_at_the_bounds_and_a_pole_is_no_surface() {
    let plane = parsed("(z - 0.25) / (z + 0.4)", "bounds=1");
    assert!(plane.report().chosen.two_sided && points(&plane).iter().all(|point| (point.z - 0.25).abs() < 1e-4));
    assert!((length(&segments(&plane, "lines=boundaries")) - 8.0).abs() < 1e-3);
}

#[test]
fn a_mistake_is_pointed_at() {
    let deep = "(".repeat(500);
    let mistakes = [
        ("x^2 + 2y", 7),
        ("sin(x + y", 3),
        ("x + foo(y)", 4),
        ("x * ", 4),
        ("min(x)", 0),
        ("x²", 1),
        ("x)", 1),
        ("xy", 0),
    ];
    for (text, expected) in mistakes.into_iter().chain([(&*deep, 100)]) {
        let Err(Error::Field(FieldError::Expression { column, .. })) = Implicit::parse(text) else { panic!("{text}") };
        assert_eq!(column, expected, "{text}");
    }
    let positive = Model::new(Implicit::parse("x^2 + 1").unwrap(), &Default::default());
    assert!(matches!(positive, Err(Error::Field(FieldError::NoZeros(2.0)))));
}

#[test]
fn either_side_may_be_the_negative_one() {
    let [usual, negated] = ["x^2 + y^2 + z^2 - 1", "1 - x^2 - y^2 - z^2"].map(|text| ink(&parsed(text, ""), "").len());
    assert!(usual > 1000 && usual.abs_diff(negated) < usual / 20, "{usual} against {negated}");
}
