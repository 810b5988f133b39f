//! What the renderer draws. These tests fail on any OpenGL error, and where there is no OpenGL.

use drypoint::compare::{self, Ink};
use drypoint::mesh::shapes;
use drypoint::{Renderer, Shot};

use crate::support::{agreement, draw, model, pebble, settings};

#[test]
fn the_gpu_methods_agree_with_the_object_method() {
    let model = model(&pebble(), "as-is");
    let cases = [
        ("hybrid", "lines=ar", 0.8),
        ("refined", "lines=ar", 0.95),
        ("refined", "lines=c,sc", 0.97),
        ("refined", "lines=c,sh exact-contours projection=orthographic", 0.97),
        ("refined", "lines=ph threshold=0.005", 0.95),
        ("refined", "lines=sc,sh from-light light-azimuth=40", 0.95),
        // With strokes this thin, curvature is evaluated at each pixel.
        ("refined", "lines=ar size=600 weight=0.5", 0.9),
        ("refined", "lines=sc,sh size=600 weight=0.5", 0.95),
        ("refined", "lines=ph threshold=0.005 size=600 weight=0.5", 0.9),
        ("image", "lines=c,sc", 0.65),
    ];
    for (method, words, least) in cases {
        let by = |method| draw(&model, &format!("method={method} size=400 weight=2 detail=1.5 {words}"));
        let score = agreement(&by(method), &by("object"));
        assert!(score > least, "{method} {words}: {score}");
    }
}

#[test]
fn fitting_improves_on_a_poor_guess() {
    let (model, mut renderer) = (model(&pebble(), "as-is"), Renderer::headless().unwrap());
    let shot = |words| Shot::new(&model, &settings(&format!("size=400 {words}"))).unwrap();
    let target = compare::ink(&mut renderer, &shot("method=object")).unwrap();
    let poor = shot("method=hybrid tau=-2");
    let before = compare::ink(&mut renderer, &poor).unwrap().agreement(&target).score();
    let (filter, after) = compare::fit(&mut renderer, &poor, &target).unwrap();
    assert!(filter.tau < -3.0 && after.score() > before + 0.05, "{filter:?} gives {after:?} against {before}");
}

#[test]
fn tiles_leave_no_seam() {
    let model = model(&pebble(), "as-is");
    for method in ["object", "hybrid", "refined", "image"] {
        let shot = Shot::new(&model, &settings(&format!("method={method} style=gray-toon size=230x170"))).unwrap();
        let mut renderer = Renderer::headless().unwrap();
        let whole = renderer.picture(&shot).unwrap();
        renderer.set_tile_side(96);
        let tiled = renderer.picture(&shot).unwrap();
        let differing = whole.pixels().iter().zip(tiled.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 24).count();
        assert!(differing < 20, "{method}: {differing} pixels differ");
    }
}

#[test]
fn strokes_have_the_width_that_is_asked_for() {
    let sphere = model(&shapes::sphere(4), "as-is");
    for (method, width) in [("object", 4.0), ("object", 40.0), ("refined", 4.0), ("refined", 40.0)] {
        let words =
            format!("method={method} lines=c width={width} size=400 frame=sphere projection=orthographic zoom=0.8");
        // Widths are given for 800 pixels, and the circle spans 0.97 · 0.8 of the picture.
        let share =
            Ink::of(&draw(&sphere, &words)).amount() / (0.5 * width * std::f64::consts::PI * 400.0 * 0.97 * 0.8);
        assert!((0.9..1.03).contains(&share), "{method} at {width}: {share}");
    }
}

#[test]
fn overlapping_strokes_never_darken_each_other() {
    // All that shows through the front of this sphere is its hidden wireframe, where six strokes meet at each vertex.
    let sphere = model(&shapes::sphere(2), "as-is");
    let shot = Shot::new(&sphere, &settings("lines=wireframe width=8 hidden=0.5 size=200 color=gray")).unwrap();
    let mut renderer = Renderer::headless().unwrap();
    // The CPU dashes hidden lines, and the driver does not.
    for (driver_only, least) in [(false, 500), (true, 1000)] {
        renderer.set_driver_only(driver_only);
        let picture = renderer.picture(&shot).unwrap();
        assert_eq!(picture.pixels().iter().map(|pixel| pixel[0]).min(), Some(0x80));
        let at_half = picture.pixels().iter().filter(|pixel| pixel[0].abs_diff(0xc0) <= 1).count();
        assert!(at_half > least, "{at_half}");
    }
}

#[test]
fn styles_have_their_tones() {
    let sphere = model(&shapes::sphere(3), "as-is");
    let tones = |words: &str| {
        let picture = draw(&sphere, &format!("size=64 {words}"));
        [0, 32 * 64 + 32, 50 * 64 + 48].map(|index| picture.pixels()[index])
    };
    let gray = |tone| [tone, tone, tone, 255];
    for method in ["object", "refined", "image"] {
        assert_eq!(tones(&format!("method={method} style=gray lines=c")), [204, 166, 166].map(gray));
        assert_eq!(tones(&format!("method={method} style=black-white lines=c")), [255, 255, 0].map(gray));
        assert_eq!(tones(&format!("method={method} background=transparent")), [[0; 4], gray(255), gray(255)]);
    }
    assert_eq!(tones("style=gray-toon")[2], gray(136));
    let [red, _, blue, _] = tones("map=curvature")[1];
    assert!(red > blue);
    let [_, head_on, oblique] = tones("map=view-curvature");
    assert!(oblique[0] < head_on[0] && head_on[0] < 255);
}

#[test]
fn inverse_lines_are_white_in_the_dark_and_black_in_the_light() {
    let model = model(&pebble(), "as-is");
    let (ground, lined) = (
        draw(&model, "style=inverse size=300 lines=none"),
        draw(&model, "style=inverse size=300 lines=sc fade=false weight=2"),
    );
    let count = |from: u8, to: u8| {
        ground.pixels().iter().zip(lined.pixels()).filter(|(a, b)| a[0] == from && b[0] == to).count()
    };
    assert!(count(0, 255) > 50 && count(255, 0) > 50);
}

#[test]
fn triangles_that_are_exactly_edge_on_leave_the_outline_whole() {
    for (mesh, azimuth) in [(shapes::sphere(4), 0), (shapes::cube(), 0), (shapes::cube(), 30)] {
        let model = model(&mesh, "subdivide=0");
        let by = |method| {
            draw(
                &model,
                &format!("method={method} lines=c size=200 projection=orthographic azimuth={azimuth} elevation=0"),
            )
        };
        assert!(agreement(&by("refined"), &by("object")) > 0.99);
    }
}

#[test]
fn a_surface_in_a_pens_colour_stays_beneath_the_lines() {
    let model = model(&pebble(), "as-is");
    let by = |method| draw(&model, &format!("method={method} style=gray surface=black width=16 size=200"));
    let (refined, object) = (by("refined"), by("object"));
    assert!(refined.pixels().iter().zip(object.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 128).count() < 100);
}

#[test]
fn the_hybrid_without_fading_is_all_ink_or_paper() {
    let model = model(&pebble(), "as-is");
    let tones = |words| std::collections::BTreeSet::from_iter(draw(&model, words).pixels().to_vec());
    assert_eq!(tones("method=hybrid size=200 fade=false color=red"), [[255, 0, 0, 255], [255; 4]].into());
    assert!(tones("method=hybrid size=200").len() > 50);
}
