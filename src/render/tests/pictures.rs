//! Pictures of the GPU's methods, with the help for a software driver and without.

use std::f64::consts::FRAC_PI_4;

use super::{model, renderers, settings};
use crate::compare::Ink;
use crate::mesh::shapes;
use crate::{Mesh, Model, Picture, Renderer, Shot};

fn draw(renderer: &mut Renderer, model: &Model, words: &str) -> Picture {
    renderer.picture(&Shot::new(model, &settings(words)).unwrap()).unwrap()
}

/// The pixels that differ by over half their range.
fn differing(first: &Picture, second: &Picture) -> usize {
    first.pixels().iter().zip(second.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 128).count()
}

/// Closed prisms along z, each from an outline that winds anticlockwise and the range of z. The ends are fans from the
/// outline's first point.
fn prisms(parts: &[(&[[f64; 2]], [f64; 2])]) -> Mesh {
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    for (outline, range) in parts {
        let (first, count) = (points.len() as u32, outline.len() as u32);
        points.extend(outline.iter().flat_map(|&[x, y]| range.map(|z| [x, y, z])));
        for k in 0..count {
            let [own, next] = [k, (k + 1) % count].map(|k| first + 2 * k);
            triangles.extend([[own, next, next + 1], [own, next + 1, own + 1]]);
            if (1..count - 1).contains(&k) {
                triangles.extend([[first, next, own], [first + 1, own + 1, next + 1]]);
            }
        }
    }
    Mesh::new(points, triangles).unwrap()
}

fn square(half: f64) -> [[f64; 2]; 4] {
    [[-half, -half], [half, -half], [half, half], [-half, half]]
}

#[test]
fn no_line_shows_through_a_thin_wall() {
    // The block's face is a tenth of a pixel behind the box's.
    let (outer, block) = ((&square(1.0)[..], [-1.0, 1.0]), (&square(0.4)[..], [0.0, 0.998]));
    let [empty, filled] = [prisms(&[outer]), prisms(&[outer, block])].map(|mesh| model(&mesh, ""));
    for mut renderer in renderers() {
        for view in
            ["azimuth=0 elevation=0", "azimuth=25", "azimuth=-70 elevation=-30", "projection=orthographic azimuth=50"]
        {
            for method in ["refined", "object"] {
                let words = format!("method={method} size=200 weight=3 {view}");
                let [empty, filled] = [&empty, &filled].map(|model| draw(&mut renderer, model, &words));
                assert!(Ink::of(&empty).amount() > 500.0);
                assert_eq!(differing(&empty, &filled), 0, "{words}");
            }
        }
    }
}

#[test]
fn the_far_edge_of_a_thin_plate_leaves_no_dashes_beside_its_outline() {
    let model = model(&prisms(&[(&square(1.0), [0.0, 0.006])]), "");
    let words = "size=400 weight=2 azimuth=30 elevation=25";
    let exact = Shot::new(&model, &settings(words)).unwrap().picture().unwrap();
    for mut renderer in renderers() {
        let picture = draw(&mut renderer, &model, &format!("method=refined {words}"));
        let extra =
            exact.pixels().iter().zip(picture.pixels()).filter(|(a, b)| a[0].saturating_sub(b[0]) > 100).count();
        assert!(extra < 30, "{extra}");
    }
}

#[test]
fn a_crease_in_a_valley_is_whole() {
    let step = [[0.0, 0.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 0.0]];
    let model = model(&prisms(&[(&step, [-1.0, 1.0])]), "");
    for mut renderer in renderers() {
        for view in ["azimuth=50 elevation=30", "azimuth=85 elevation=8", "azimuth=12 elevation=60"] {
            let shot = Shot::new(&model, &settings(&format!("method=refined size=300 weight=2 {view}"))).unwrap();
            let picture = renderer.picture(&shot).unwrap();
            assert_inked(&picture, &shot, [0.0, 0.0], view);
        }
    }
}

/// Asserts that a prism's edge, from z = −0.9 to 0.9, has a dark pixel beside every point.
fn assert_inked(picture: &Picture, shot: &Shot, [x, y]: [f64; 2], case: &str) {
    let (placement, side) = (shot.surface.placement(), shot.size[0] as usize);
    for step in -90..90 {
        let point = (nalgebra::Vector3::new(x, y, f64::from(step) / 100.0) - placement.centre) / placement.radius;
        let device = shot.camera.model_to_clip(shot.size).transform_point(&point.into());
        let [column, row] = [device.x, -device.y].map(|at| ((0.5 + 0.5 * at) * side as f64) as usize);
        let around = (0..9).map(|k| picture.pixels()[(row + k / 3 - 1) * side + column + k % 3 - 1][0]);
        assert!(around.min() < Some(90), "{case}: a gap at z = {step}%");
    }
}

#[test]
fn a_bevel_is_an_unbroken_line() {
    // A box whose long edges are rounded in two steps, each about a pixel wide.
    let corner = |k: u32| {
        let (quarter, angle) = (k / 3, f64::from(2 * (k / 3) + k % 3) * FRAC_PI_4);
        let centre = square(0.99)[(quarter as usize + 2) % 4];
        [centre[0] + 0.01 * angle.cos(), centre[1] + 0.01 * angle.sin()]
    };
    let outline: Vec<_> = (0..12).map(corner).collect();
    let model = model(&prisms(&[(&outline, [-1.0, 1.0])]), "");
    for mut renderer in renderers() {
        let shot = Shot::new(&model, &settings("method=refined lines=ar size=500 azimuth=60 elevation=25")).unwrap();
        assert_inked(&renderer.picture(&shot).unwrap(), &shot, outline[1], "bevel");
    }
}

#[test]
fn large_triangles_add_no_contour_to_apparent_ridges() {
    let (model, mut renderer) = (model(&shapes::torus(1.0, 0.4, 28, 14), "as-is"), Renderer::headless().unwrap());
    let picture = draw(&mut renderer, &model, "method=refined lines=ar size=400 threshold=100 detail=0.1");
    assert!(Ink::of(&picture).amount() < 20.0, "{}", Ink::of(&picture).amount());
}

#[test]
fn a_large_hybrid_picture_keeps_its_look_unless_as_is() {
    let (mesh, mut renderer) = ((shapes::named("column").unwrap().build)(), Renderer::headless().unwrap());
    for (preparation, kept) in [("", 0.85..1.15), ("as-is", 0.0..0.3)] {
        let model = model(&mesh, preparation);
        let mut darkness = |side: u32| {
            Ink::of(&draw(&mut renderer, &model, &format!("method=hybrid size={side}"))).amount()
                / f64::from(side * side)
        };
        let usual = darkness(800);
        for side in [2000, 3200] {
            let share = darkness(side) / usual;
            assert!(kept.contains(&share), "{preparation} at {side}: {share}");
        }
    }
}
