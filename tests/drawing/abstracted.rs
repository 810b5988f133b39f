//! Lines by abstracted shading against a known answer.

use drypoint::compare::Comparison;
use drypoint::mesh::shapes;
use drypoint::settings::Method;
use drypoint::{Mesh, Renderer, Shot};

use crate::support::{draw, model, pebble, settings};

#[test]
fn dark_lines_lie_on_the_flanks_of_a_rib_and_a_light_one_on_its_crest() {
    // z = 0.04 exp(−x² / 2σ²) is steepest, and so darkest under a headlight, at x = ±σ.
    const SIGMA: f64 = 0.04;
    let xs = (0..=400).map(|column| f64::from(column) / 200.0 - 1.0);
    let positions = xs.flat_map(|x| [-1.0, 1.0].map(|y| [x, y, 0.04 * (-0.5 * (x / SIGMA).powi(2)).exp()]));
    let triangles = (0..400).flat_map(|column| [[0, 2, 1], [1, 2, 3]].map(|corners| corners.map(|k| 2 * column + k)));
    let sheet = model(&Mesh::new(positions.collect(), triangles.collect()).unwrap(), "as-is");
    let words = "as-is method=abstracted style=gray projection=orthographic azimuth=0 elevation=0 contrast=0.0005";
    let shot = Shot::new(&sheet, &settings(words)).unwrap();
    let pixels_to_sigma = SIGMA * 400.0 / (shot.camera.half_extent(shot.size).x * sheet.surface().placement().radius);
    let picture = draw(&sheet, words);
    let columns = |test: fn(u8) -> bool| -> Vec<f64> {
        let found = (200..600).filter(|&x| test(picture.pixels()[400 * 800 + x][0]));
        found.map(|x| x as f64 + 0.5 - 400.0).collect()
    };
    let (dark, light) = (columns(|gray| gray < 140), columns(|gray| gray > 190));
    assert!(dark.iter().any(|&x| x < 0.0) && dark.iter().any(|&x| x > 0.0), "{dark:?}");
    assert!(dark.iter().all(|x| (x.abs() - pixels_to_sigma).abs() < 2.0), "{dark:?}, {pixels_to_sigma}");
    assert!(!light.is_empty() && light.iter().all(|x| x.abs() < 2.0), "{light:?}");
}

#[test]
fn tiles_leave_no_seam() {
    let (pebble, mut renderer) = (model(&pebble(), ""), Renderer::headless().unwrap());
    let shot = Shot::new(&pebble, &settings("method=abstracted size=300")).unwrap();
    let whole = renderer.picture(&shot).unwrap();
    renderer.set_tile_side(128);
    assert!(crate::support::agreement(&whole, &renderer.picture(&shot).unwrap()) > 0.995);
}

#[test]
fn it_joins_a_comparison_and_draws_a_balls_outline() {
    let ball = model(&shapes::sphere(4), "");
    let picture = draw(&ball, "method=abstracted frame=sphere projection=orthographic size=400");
    let radius = 200.0
        / Shot::new(&ball, &settings("frame=sphere projection=orthographic")).unwrap().camera.half_extent([400; 2]).x;
    let dark = (0..400 * 400).filter(|&index| picture.pixels()[index][0] < 128);
    let inset: Vec<_> =
        dark.map(|index| radius - ((index % 400) as f64 - 199.5).hypot((index / 400) as f64 - 199.5)).collect();
    // The blur moves the valley inward.
    assert!(
        inset.len() as f64 > 2.0 * 6.0 * radius && inset.iter().all(|inset| (-1.0..6.0).contains(inset)),
        "{inset:?}"
    );
    let unasked = Comparison::new(&mut Renderer::headless().unwrap(), &ball, &settings("size=100"), false).unwrap();
    assert!(unasked.entries.iter().any(|entry| entry.method == Method::Abstracted));
}
