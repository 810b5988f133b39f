use std::collections::BTreeSet;

use drypoint::strokes::{Marks, Page};
use drypoint::{Error, Model};
use proptest::prelude::*;

use crate::support::*;

/// The area that is hatched, from the hatching's length and its spacing of seven pixels.
fn hatched(page: &Page) -> f64 {
    length(page, "sections") * 7.0 * page.measure.unwrap().pixel
}

/// The volume that a model's surface encloses, and the sum of its area vectors, which is 0 if it is closed.
fn volume_and_leak(model: &Model) -> [f64; 2] {
    let (surface, radius) = (model.surface(), model.surface().placement().radius);
    let corners =
        surface.triangles().iter().map(|triangle| triangle.map(|v| surface.positions()[v as usize].cast::<f64>()));
    let volume = corners.clone().map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum::<f64>();
    [volume * radius.powi(3), corners.map(|[a, b, c]| (b - a).cross(&(c - a))).sum::<nalgebra::Vector3<f64>>().norm()]
}

#[test]
fn a_cut_tube_is_hatched_across_its_walls() {
    let soup = tube([5.0, 10.0], [0.0, 30.0], 16);
    let page = draw(&soup, &format!("{FRONT} section=z=0"));
    assert_near(hatched(&page), 300.0, 3.0);
    assert!(lines(&page, "sections").concat().iter().all(|[x, _]| (4.99..10.01).contains(&x.abs())));
    assert!(page.strokes("boundaries").is_empty());
    assert_near(hatched(&draw(&soup, &format!("{TOP} section=y=12"))), 235.6, 3.0);
}

#[test]
fn a_half_section_cuts_one_side() {
    let page = draw(&drum(4.0, 4), &format!("{FRONT} section=z,x"));
    assert_near(hatched(&page), 396.6, 4.0);
    assert!(lines(&page, "sections").concat().iter().all(|[x, _]| *x > -0.01) && page.strokes("boundaries").is_empty());
}

#[test]
fn each_part_has_an_angle_of_its_own() {
    let soup = [tube([2.0, 5.0], [0.0, 9.0], 16), tube([5.5, 9.0], [0.0, 9.0], 16), tube([9.5, 12.0], [0.0, 9.0], 16)];
    let page = draw(&soup.concat(), &format!("{FRONT} section=z"));
    let long = page.strokes("sections").iter().filter(|stroke| stroke.length() > 20.0);
    let angles: BTreeSet<_> = long
        .map(|stroke| (stroke.points[1].part, stroke.points[1].place - stroke.points[0].place))
        .map(|(part, run)| ((run.y / run.x).atan().to_degrees().round() as i32, part))
        .collect();
    assert_eq!((angles.len(), angles.iter().map(|own| own.0).collect::<BTreeSet<_>>().len()), (3, 3));
}

#[test]
fn a_solid_fill_is_a_black_shape() {
    let page = draw(&tube([5.0, 10.0], [0.0, 30.0], 16), &format!("{FRONT} section=z section-fill=solid"));
    let Some(Marks::Fills(fills)) = page.layers.iter().find(|layer| layer.name == "tones").map(|layer| &layer.marks)
    else {
        panic!("nothing is filled")
    };
    assert!(matches!(&fills[..], [_, walls] if walls.colour == [0.0; 3] && walls.rings.len() == 2));
    assert!(page.strokes("sections").is_empty());
}

#[test]
fn an_open_surface_is_capped_as_far_as_it_encloses_anything() {
    let open = |profile: &[[f64; 2]]| lathe(profile, 24)[..48 * (profile.len() - 1)].to_vec();
    let (holed, cup) =
        (open(&[[0.0, 0.0], [9.0, 0.0], [9.0, 20.0], [1.0, 20.0]]), open(&[[0.0, 0.0], [9.0, 0.0], [9.0, 20.0]]));
    assert_near(hatched(&draw(&holed, &format!("{FRONT} section=z"))), 360.0, 4.0);
    assert!(draw(&cup, &format!("{FRONT} section=z")).strokes("sections").is_empty());
}

#[test]
fn what_is_no_section_is_refused() {
    for text in ["", "w=1", "x=", "x=nan", "0,0,0,1", "1,0,0", "x,-x=2", "x,y,z,1,1,1,0"] {
        assert!(settings("").with("section", text).is_err(), "{text}");
    }
    let gone = Model::new(mesh(&drum(4.0, 4)), &settings("section=y=-1").preparation);
    assert!(matches!(gone, Err(Error::BadValue { cause, .. }) if cause.contains("whole model")));
}

#[test]
fn an_aligned_shape_stands_on_its_axis() {
    let turn = nalgebra::Rotation3::from_euler_angles(0.4, 0.2, 0.7);
    for height in [6.0, 80.0] {
        let moved = |point: [f64; 3]| (turn * nalgebra::Vector3::from(point)).add_scalar(50.0).into();
        let soup: Vec<_> =
            tube([5.0, 10.0], [0.0, height], 16).into_iter().map(|triangle| triangle.map(moved)).collect();
        let model = Model::new(mesh(&soup), &settings("align=true").preparation).unwrap();
        for (found, expected) in model.report().max.into_iter().zip([10.0, height / 2.0, 10.0]) {
            assert_near(found, expected, 0.06);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(16), ..ProptestConfig::default() })]

    /// Small whole numbers put many of the planes through vertices, edges and faces.
    #[test]
    fn the_two_sides_of_a_plane_are_closed_and_make_the_whole(normal in [-2..=2, -2..=2, 1..=2], offset in -3..=3, order in 0..3usize) {
        let soup = lathe(&[[4.0, -6.0], [9.0, -6.0], [9.0, 0.0], [6.0, 0.0], [6.0, 6.0], [4.0, 6.0]], 12);
        let whole = Model::new(mesh(&soup), &settings("").preparation).unwrap();
        let mut volume = 0.0;
        for sign in [1, -1] {
            let [a, b, c] = [0, 1, 2].map(|axis| sign * normal[(axis + order) % 3]);
            let [own, leak] = volume_and_leak(&whole.with_section(Some(&format!("{a},{b},{c},{}", sign * offset))).unwrap());
            prop_assert!(leak < 1e-4);
            volume += own;
        }
        prop_assert!((volume / volume_and_leak(&whole)[0] - 1.0).abs() < 1e-4);
    }
}
