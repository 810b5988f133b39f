//! What is chosen with no flags.

use std::f64::consts::TAU;

use drypoint::Mesh;
use drypoint::compare::Ink;
use drypoint::mesh::shapes;

use crate::support::{Point, agreement, draw, lathed, model, moved, pebble, segments, strokes};

#[test]
fn a_cube_shows_exactly_its_nine_visible_edges() {
    let cube = model(&shapes::cube(), "");
    for method in ["object", "refined"] {
        let words = format!("method={method} size=400 projection=orthographic width=2.5");
        let (picture, shot) =
            (draw(&cube, &words), drypoint::Shot::new(&cube, &crate::support::settings(&words)).unwrap());
        let (to_clip, far_corner) =
            (shot.camera.model_to_clip(shot.size).cast::<f32>(), nalgebra::Vector3::repeat(-1.0).normalize());
        let (mut visible, mut expected_ink) = (0, 0.0);
        for edge in segments(&cube, "lines=creases") {
            let [a, b] = edge.ends.map(|end| (to_clip * end.position.push(1.0)).xy() * 200.0);
            let (middle, hidden) =
                ((a + b) / 2.0, edge.ends.iter().any(|end| (end.position - far_corner).norm() < 0.01));
            let pixel = picture.pixels()[(200.0 - middle.y) as usize * 400 + (200.0 + middle.x) as usize];
            assert_eq!(pixel[0] == 255, hidden, "{method}");
            (visible, expected_ink) =
                if hidden { (visible, expected_ink) } else { (visible + 1, expected_ink + 1.25 * (a - b).norm()) };
        }
        let share = Ink::of(&picture).amount() / f64::from(expected_ink);
        assert!(visible == 9 && (0.93..1.03).contains(&share), "{method}: {visible} edges, {share} of their ink");
    }
}

#[test]
fn coarse_cylinders_and_cones_show_their_rims_and_no_facet() {
    let cylinder: &[_] = &[[0.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0]];
    let cone: &[_] = &[[0.0, -1.0], [1.0, -1.0], [0.0, 1.0]];
    let chamfered: &[_] = &[[0.0, -1.0], [1.0, -1.0], [1.0, 0.8], [0.8, 1.0], [0.0, 1.0]];
    for (sides, profile, rims) in
        [(9, cylinder, 2), (12, cylinder, 2), (40, cylinder, 2), (24, cone, 1), (32, chamfered, 3)]
    {
        let model = model(&lathed(sides, profile), "");
        assert_eq!(model.report().chosen.creases, sides as usize * rims, "{sides} sides of {profile:?}");
        assert!(strokes(&model, "lines=creases").iter().all(|[a, b]| (a.0.y - b.0.y).abs() < 1e-4));
        assert_eq!(
            segments(&model, "lines=ar,c").len(),
            segments(&model, "lines=c").len(),
            "{sides} sides of {profile:?}"
        );
    }
}

#[test]
fn a_fillet_is_drawn_and_the_flat_face_beside_it_stays_empty() {
    let fillet =
        (0..=6).map(|k| f64::from(k) * TAU / 24.0).map(|angle| [0.95 + 0.05 * angle.cos(), 0.45 + 0.05 * angle.sin()]);
    let profile: Vec<_> = [[0.0, -0.5], [1.0, -0.5]].into_iter().chain(fillet).chain([[0.0, 0.5]]).collect();
    let model = model(&lathed(64, &profile), "");
    let ridges = strokes(&model, "lines=ar,c elevation=40");
    assert_eq!(model.report().chosen.subdivide, 0);
    assert!(ridges.iter().any(|[a, _]| a.0.y > 0.45 && a.0.z > 0.5));
    assert!(ridges.iter().flatten().all(|(point, _)| point.xz().norm() > 0.94));
}

#[test]
fn noise_is_smoothed_away_and_not_taken_for_creases() {
    let (clean, mut random) = (pebble().subdivided(1).unwrap(), fastrand::Rng::with_seed(4));
    let noisy = model(
        &moved(&clean.subdivided(1).unwrap(), |point| point + Point::from_fn(|_, _| 0.004 * (random.f64() - 0.5))),
        "",
    );
    let (clean, chosen) = (model(&clean, ""), &noisy.report().chosen);
    assert!(chosen.creases == 0 && (chosen.noise / (0.004 / 12f64.sqrt()) - 1.0).abs() < 0.25, "{chosen:?}");
    let ink = |model| crate::support::length(&segments(model, "lines=ar,c"));
    assert!(ink(&noisy) < 2.0 * ink(&clean), "{} against {}", ink(&noisy), ink(&clean));
}

#[test]
fn subdividing_first_hardly_changes_the_drawing() {
    let picture = |mesh: &Mesh| draw(&model(mesh, ""), "size=300 method=object frame=sphere");
    let coarse =
        moved(&shapes::sphere(4), |point| point * (1.0 + 0.15 * (6.0 * point.x).sin() * (5.0 * point.y).cos()));
    assert!(agreement(&picture(&coarse), &picture(&coarse.subdivided(1).unwrap())) > 0.97);
}

#[test]
fn more_detail_gives_more_lines() {
    let model = model(&pebble(), "");
    let [less, usual, more] = [0.5, 1.0, 2.0].map(|detail| segments(&model, &format!("detail={detail}")).len());
    assert!(less < usual && usual < more);
}

#[test]
fn an_open_surface_is_drawn_from_behind_with_no_ridge_along_its_rim() {
    let tube = model(&shapes::cylinder(1.0, 2.0, 64, 24), "");
    assert!(tube.report().chosen.two_sided);
    let unrepaired = |mesh| model(&mesh, "repair=false").report().chosen.two_sided;
    assert_eq!([shapes::cylinder(1.0, 2.0, 64, 24), shapes::sphere(2)].map(unrepaired), [true, false]);
    assert_eq!(segments(&tube, "lines=ar,c").len(), segments(&tube, "lines=c").len());
    let sheet = Mesh::new(vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]]).unwrap();
    assert!(Ink::of(&draw(&model(&sheet, ""), "azimuth=180 size=200")).amount() > 400.0);
}
