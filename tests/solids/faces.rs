use std::f64::consts::TAU;

use drypoint::Model;

use crate::support::*;

#[test]
fn a_coarse_hole_is_round_and_a_hexagon_is_not() {
    let outlines = |sides| length(&draw(&tube([10.0, 20.0], [0.0, 9.0], sides), TOP), "contours");
    assert_near(outlines(10), TAU * 30.0, 0.15);
    assert_near(outlines(6), 6.0 * 30.0, 0.1);
}

#[test]
fn a_broad_round_has_tangent_edges_where_it_ends() {
    for facets in [2, 3, 5, 24] {
        let (above, ahead) = (draw(&drum(6.0, facets), TOP), draw(&drum(6.0, facets), FRONT));
        assert_near(length(&above, "tangents"), TAU * 14.0, 0.1);
        assert!(matches!(&lines(&ahead, "tangents")[..], [line] if line.iter().all(|[_, y]| (y - 14.0).abs() < 0.01)));
        assert!(above.strokes("creases").is_empty() && ahead.strokes("creases").is_empty(), "{facets}");
    }
}

#[test]
fn a_narrow_round_or_bevel_is_one_line_in_every_style() {
    for (radius, facets) in [(0.15, 1), (0.25, 2), (0.25, 3), (0.25, 8)] {
        for style in ["technical", "ink", "gray", "black-white"] {
            let page = draw(&drum(radius, facets), &format!("style={style} projection=orthographic elevation=40"));
            // The near half of the top edge, which is half an ellipse.
            assert_eq!(page.strokes("creases").len(), 1, "{style}, {facets}");
            assert_near(length(&page, "creases"), 51.0, 1.5);
            assert!(page.strokes("tangents").is_empty() && page.strokes("apparent-ridges").is_empty());
        }
    }
}

#[test]
fn a_bevel_shows_both_its_edges_from_close_by() {
    let page = draw(&drum(0.15, 1), "projection=orthographic elevation=40 target=0,20,20 azimuth=0 zoom=10");
    assert_eq!(page.strokes("creases").len(), 2);
}

#[test]
fn a_slight_bend_between_cones_is_an_edge_and_the_rings_of_a_vase_are_none() {
    let shaft = lathe(&[[0.0, 0.0], [10.0, 0.0], [10.0, 20.0], [8.0, 40.0], [0.0, 40.0]], 20);
    assert_near(length(&draw(&shaft, FRONT), "creases"), 20.0, 0.3);
    let wall = (0..=20).map(|step| f64::from(step) * 2.0).map(|height| [12.0 + 3.0 * (height / 7.0).sin(), height]);
    let vase = draw(&lathe(&[[0.0, 0.0]].into_iter().chain(wall).chain([[0.0, 40.0]]).collect::<Vec<_>>(), 20), FRONT);
    assert!(vase.strokes("creases").is_empty() && vase.strokes("tangents").is_empty());
}

#[test]
fn long_facets_get_their_faces_own_normals() {
    let model = Model::new(mesh(&tube([1.0, 2.0], [0.0, 60.0], 12)), &settings("").preparation).unwrap();
    for (position, normal) in model.surface().positions().iter().zip(model.surface().normals()) {
        let along = normal.xz().dot(&position.xz().normalize());
        assert!(along.abs().max(normal.y.abs()) > 0.99999, "{normal} at {position}");
    }
}

#[test]
fn faces_that_were_tessellated_apart_leave_no_rim() {
    let side =
        |profile: &[[f64; 2]], sides: u32| lathe(profile, sides)[..2 * sides as usize * (profile.len() - 1)].to_vec();
    let soup = [side(&[[0.0, 0.0], [20.0, 0.0], [20.0, 9.0]], 60), side(&[[20.0, 9.0], [0.0, 9.0]], 90)].concat();
    assert!(!Model::new(mesh(&soup), &settings("").preparation).unwrap().report().repairs.unwrap().open);
}

#[test]
fn the_walls_of_a_bore_are_hidden_lines() {
    let page = draw(&tube([5.0, 10.0], [0.0, 30.0], 16), &format!("{FRONT} hidden=1"));
    assert_near(length(&page, "hidden-contours") + length(&page, "hidden-creases"), 60.0, 0.5);
}

#[test]
fn close_fins_do_not_clog() {
    let fins = (0..100).flat_map(|fin| {
        [[10.0, 0.0], [20.0, 0.0], [20.0, 0.2], [10.0, 0.2]].map(|[r, y]| [r, y + 0.4 * f64::from(fin)])
    });
    let soup = lathe(&[[0.0, 0.0]].into_iter().chain(fins.skip(1)).chain([[0.0, 39.8]]).collect::<Vec<_>>(), 24);
    let settings = settings(FRONT);
    let model = Model::new(mesh(&soup), &settings.preparation).unwrap();
    let picture = drypoint::Shot::new(&model, &settings).unwrap().picture().unwrap();
    let column: Vec<_> = (200..600).map(|row| 1.0 - f64::from(picture.pixels()[row * 800 + 400][0]) / 255.0).collect();
    assert_near(column.iter().sum::<f64>() / 400.0, 0.3, 0.15);
}
