//! Levels and labels.

use std::f64::consts::PI;

use drypoint::{Error, FieldError, FieldReport, Model, Volume};

use crate::support::*;

/// The distance from the middle of a volume of 40³ unit voxels.
fn radius(index: Point) -> f64 {
    index.add_scalar(-19.5).norm()
}

fn volume<T: drypoint::Sample>(value: impl FnMut(Point) -> T) -> Volume {
    Volume::new([40; 3], &sampled([40; 3], value)).unwrap()
}

fn chosen(model: &Model) -> (Vec<f64>, bool) {
    let Some(FieldReport::Volume { level, labels, .. }) = model.report().field.clone() else { panic!("no volume") };
    (level, labels)
}

#[test]
fn an_ellipsoid_has_its_own_curvature_under_any_matrix() {
    // The level of a quadric is a quadric still after a blur, which only adds a constant.
    let affine = [[-0.5, 0.1, 0.0, 7.0], [0.0, 0.7, 0.2, -3.0], [0.0, 0.0, 1.1, 2.0], [0.0, 0.0, 0.0, 1.0]];
    let matrix = nalgebra::Matrix4::from(affine).transpose();
    let (middle, weights) = (matrix.transform_point(&[19.5; 3].into()).coords, Point::new(4.0, 1.5, 1.0));
    let quadric = |point: Point| (point - middle).component_mul(&(point - middle)).dot(&weights);
    let field = volume(|index| quadric(matrix.transform_point(&index.into()).coords)).with_affine(affine).unwrap();
    let model = model(field, "as-is level=100");
    assert!(is_closed(&model) && enclosed(&model) > 0.0);
    let radius = model.surface().placement().radius;
    for ((point, normal), k) in points(&model).iter().zip(model.surface().normals()).zip(model.surface().curvatures()) {
        let gradient = (point - middle).component_mul(&weights);
        assert!((normal.cast() - gradient.normalize()).norm() < 2e-3);
        let gaussian = weights.product() * quadric(*point) / gradient.norm_squared().powi(2);
        assert!((f64::from(k.k1 * k.k2) / (radius * radius) / gaussian - 1.0).abs() < 0.01);
    }
}

#[test]
fn thick_slices_leave_no_terraces() {
    let edge = |index: Point| {
        (1000.0 * ((25.0 - (index.component_mul(&Point::new(1.0, 1.0, 3.0))).add_scalar(-33.0).norm()) / 3.0).tanh())
            as i16
    };
    let ball = Volume::new([67, 67, 23], &sampled([67, 67, 23], edge)).unwrap().with_spacing([1.0, 1.0, 3.0]).unwrap();
    let ball = model(ball, "level=0");
    assert!(segments(&ball, "lines=ridges,valleys").is_empty());
    assert!((enclosed(&ball) / (4.0 / 3.0 * PI * 25f64.powi(3)) - 1.0).abs() < 0.03);
}

#[test]
fn noise_gives_a_closed_manifold_with_caps() {
    let mut random = fastrand::Rng::with_seed(3);
    let noise = Volume::new([150, 12, 12], &sampled([150, 12, 12], |_| random.f32())).unwrap();
    let model = model(noise, "as-is level=0.5 blur=0");
    assert!(is_closed(&model) && model.report().chosen.creases > 0);
    assert!(model.report().min.iter().all(|low| low.abs() < 1e-4));
}

#[test]
fn a_cap_is_flat_and_its_rim_a_crease() {
    let model = model(volume(|index| (index - Point::new(19.5, 19.5, 0.0)).norm()), "level=15");
    let rim = segments(&model, "lines=creases hidden=1");
    assert!(rim.as_flattened().iter().all(|end| end.z.abs() < 1e-4));
    assert!((length(&rim) / (2.0 * PI * 15.0) - 1.0).abs() < 0.01);
}

#[test]
fn a_level_is_chosen_to_suit_the_values() {
    assert_eq!(chosen(&model(volume(|index| radius(index) - 10.0), "")), (vec![0.0], false));
    let tissue = |index| 500.0 * ((12.0 - radius(index)) / 2.0).tanh() - 500.0;
    let mut random = fastrand::Rng::with_seed(1);
    let padded = |index: Point| match index.xy().add_scalar(-19.5).norm() < 19.0 {
        true => tissue(index) as i16 + random.i16(-20..=20),
        false => -3024,
    };
    let (level, labels) = chosen(&model(volume(padded), ""));
    assert!(!labels && (level[0] + 500.0).abs() < 100.0, "{level:?}");
}

#[test]
fn each_label_is_a_smooth_part_however_small() {
    let label = |index: Point| match radius(index) < 15.0 {
        _ if index == Point::repeat(2.0) => 200_u8,
        inside => u8::from(inside) * 7,
    };
    let whole = model(volume(label), "");
    assert_eq!(chosen(&whole), (vec![7.0, 200.0], true));
    assert_eq!(whole.parts().iter().map(|part| part.name.to_string()).collect::<Vec<_>>(), ["label-7", "label-200"]);
    for ball in [model(volume(label), "hide=label-200"), model(volume(label), "level=7")] {
        assert!(points(&ball).iter().all(|&point| (radius(point) - 14.6).abs() < 0.3));
        assert!(segments(&ball, "lines=ridges,valleys").is_empty());
    }
}

#[test]
fn an_outer_level_lets_the_inner_show() {
    let central = |words| {
        let ink = ink(&model(volume(radius), words), "size=200");
        ink.iter().filter(|[x, y]| (x - 99.5).hypot(y - 99.5) < 60.0).count()
    };
    assert!(central("level=6,16") > 100);
    assert_eq!(central("level=6,16 glass=false"), 0);
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let cause = |volume: drypoint::Result<Volume>, words| match volume
        .and_then(|volume| Model::new(volume, &settings(words).preparation))
    {
        Err(Error::Field(cause)) => cause,
        _ => panic!("it was not refused"),
    };
    assert_eq!(cause(Ok(volume(|_| f32::NAN)), ""), FieldError::Uniform);
    assert!(matches!(cause(Ok(volume(radius)), "level=99"), FieldError::NoSurface { level: 99.0, .. }));
    assert!(matches!(cause(Volume::new([2; 3], &[0_u8; 7]), ""), FieldError::WrongCount { .. }));
    assert!(matches!(cause(Volume::new([1 << 20; 3], &[0_u8]), ""), FieldError::PastLimit { .. }));
    assert_eq!(cause(volume(radius).with_spacing([1.0, 0.0, 1.0]), ""), FieldError::BadSpacing);
}
