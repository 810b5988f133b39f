//! Cameras that are placed by an eye, a target, a roll and a lens.

use drypoint::batch::{Calibration, Turntable};
use drypoint::settings::xf;
use drypoint::{Backend, Cpu, Error, Mesh, Model, Settings, Shot, ViewError};
use nalgebra::{Matrix3, Vector2};

use crate::support::{Point, agreement, draw, model, moved, pebble, settings};

/// The cube from 0 to 1, and a square floor of some half width under it.
fn cube_on_floor(reach: f64) -> Mesh {
    let cube = (0..8).map(|corner| [0, 1, 2].map(|axis| f64::from(corner >> axis & 1)));
    let floor = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| [x * reach, 0.0, z * reach]);
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5], [8, 9, 10, 11]];
    let triangles = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Mesh::new(cube.chain(floor).collect(), triangles.collect()).unwrap()
}

fn block() -> Model {
    model(&cube_on_floor(2.0), "")
}

fn shot<'a>(model: &'a Model, words: &str) -> Shot<'a> {
    Shot::new(model, &settings(&format!("size=400x200 {words}"))).unwrap()
}

/// Where a point of the file lies, in pixels right of and above the middle. OpenGL and the calibration must agree.
fn place(shot: &Shot, point: [f64; 3]) -> Vector2<f64> {
    let (placement, half) = (shot.surface.placement(), Vector2::from(shot.size).cast::<f64>() / 2.0);
    let in_model = (Point::from(point) - placement.centre) / placement.radius;
    let place = shot.camera.model_to_clip(shot.size).transform_point(&in_model.into()).xy().coords.component_mul(&half);
    let calibration = Calibration::of(shot);
    let seen = xf::matrix(&calibration.world_to_camera).transform_point(&point.into()).coords;
    let ray = if shot.camera.orthographic { seen.xy().push(1.0) } else { seen / seen.z };
    let pixel = Matrix3::from(calibration.intrinsics).tr_mul(&ray).xy().add_scalar(0.5) - half;
    assert!((Vector2::new(pixel.x, -pixel.y) - place).norm() < 1e-6, "{pixel} and {place}");
    place
}

#[track_caller]
fn assert_at(shot: &Shot, point: [f64; 3], expected: [f64; 2]) {
    let found = place(shot, point);
    assert!((found - Vector2::from(expected)).norm() < 1e-6, "{found}");
}

#[test]
fn points_lie_where_a_pinhole_puts_them() {
    let model = block();
    let front = |words: &str| shot(&model, &format!("eye=1,2,10 target=1,2,0 {words}"));
    assert_at(&front("vertical-fov=90"), [4.0, 7.0, 0.0], [30.0, 50.0]);
    assert_at(&front("vertical-fov=90 zoom=2"), [4.0, 7.0, 0.0], [60.0, 100.0]);
    assert_at(&front("vertical-fov=90 roll=90"), [4.0, 7.0, 0.0], [-50.0, 30.0]);
    assert_at(&front("vertical-fov=90 up=-y"), [4.0, 7.0, 0.0], [-30.0, -50.0]);
    assert_at(&front("vertical-fov=90 projection=orthographic"), [4.0, 7.0, -30.0], [30.0, 50.0]);
    // A 36 mm lens sees as much of a wall as it is far from it, across a frame of 36 mm.
    assert_at(&front("focal-length=36 size=300x200"), [6.0, 2.0, 0.0], [150.0, 0.0]);
}

#[test]
fn an_eye_alone_looks_at_the_middle_and_a_target_alone_keeps_the_model_in_view() {
    let model = block();
    assert_at(&shot(&model, "eye=-3,5,4"), [0.0, 0.5, 0.0], [0.0; 2]);
    let corners = || model.surface().positions().iter().map(|&point| model.surface().placement().to_file(point));
    let reach = |shot: &Shot| {
        corners()
            .map(|corner| place(shot, corner.into()).component_div(&Vector2::new(200.0, 100.0)).amax())
            .fold(0.0, f64::max)
    };
    for lens in ["", "projection=orthographic", "two-point elevation=40", "two-point roll=30 elevation=-50"] {
        let aimed = shot(&model, &format!("target=1,1,1 {lens}"));
        assert_at(&aimed, [1.0; 3], [0.0; 2]);
        for tight in [aimed, shot(&model, lens)] {
            assert!((reach(&tight) - 0.92).abs() < 1e-4, "{lens}: {}", reach(&tight));
        }
        for words in ["target=1,1,1", "eye=30,30,30 target=1,1,1"] {
            for frame in Turntable::new(&model, &settings(&format!("size=400x200 {words} {lens}")), 5).unwrap().shots {
                assert_at(&frame, [1.0; 3], [0.0; 2]);
                assert!(reach(&frame) < 1.0, "{words} {lens}");
            }
        }
    }
}

#[test]
fn two_point_perspective_keeps_verticals_vertical_and_the_target_in_the_middle() {
    let model = block();
    for eye in ["3,4,5", "-2,-3,4"] {
        let lean = |shot: &Shot| (place(shot, [1.0, 1.0, 0.0]).x - place(shot, [1.0, 0.0, 0.0]).x).abs();
        let [plain, level] = ["", "two-point"].map(|words| shot(&model, &format!("eye={eye} target=0,1,1 {words}")));
        assert!(lean(&plain) > 1.0 && lean(&level) < 1e-9);
        assert_at(&level, [0.0, 1.0, 1.0], [0.0; 2]);
        assert!((level.camera.unshifted().pose.to_matrix() - plain.camera.pose.to_matrix()).amax() < 1e-12);
    }
}

#[test]
fn a_turned_or_overturned_model_is_drawn_as_the_file_would_be_if_it_were_saved_so() {
    let picture = |model: &Model, words: &str| Cpu.picture(&shot(model, words)).unwrap();
    let upright = picture(&model(&pebble(), ""), "");
    type Map = fn(Point) -> Point;
    let cases: [(&str, Map); 4] = [
        ("up=-x", |p| Point::new(-p.y, p.x, p.z)),
        ("up=-y", |p| Point::new(p.x, -p.y, -p.z)),
        ("up=-z", |p| Point::new(p.x, p.z, -p.y)),
        ("rotate=90,90,0", |p| Point::new(-p.z, p.x, -p.y)),
    ];
    for (words, map) in cases {
        assert!(agreement(&upright, &picture(&model(&moved(&pebble(), map), ""), words)) > 0.98, "{words}");
    }
}

#[test]
fn degenerate_views_are_drawn_or_refused() {
    let model = block();
    for lens in ["", "two-point"] {
        let from_above = shot(&model, &format!("eye=0,10,0 target=0,0,0 vertical-fov=90 {lens}"));
        assert_at(&from_above, [1.0, 0.0, -2.0], [10.0, 20.0]);
    }
    let refusal = |words| match Shot::new(&model, &settings(words)).and_then(|shot| shot.require_model_in_view()) {
        Err(Error::View(cause)) => cause,
        other => panic!("{words}: {other:?}"),
    };
    assert_eq!(refusal("eye=1,2,3 target=1,2,3"), ViewError::EyeAtTarget);
    assert_eq!(refusal("eye=0,0.5,0"), ViewError::EyeAtTarget);
    assert_eq!(refusal("eye=0,0,9 target=0,0,1e308"), ViewError::OutOfView);
    for words in ["eye=1e308,-1e308,0", "target=1e308,0,0"] {
        assert!(matches!(refusal(words), ViewError::TooFar(_)));
    }
    for text in ["1,2", "1,2,3,4", "nan,0,0", "0,inf,0", "a,b,c", ""] {
        assert!(matches!(Settings::default().with("eye", text), Err(Error::BadValue { .. })), "{text}");
    }
}

#[test]
fn opengl_draws_what_the_cpu_does_on_a_vast_floor_in_a_room_and_through_a_shifted_lens() {
    for (reach, view) in [
        (500.0, "eye=2,1.5,3 target=0.5,0.5,0.5"),
        (20_000.0, "eye=2,1.5,3 target=0.5,0.5,0.5 two-point roll=15"),
        (500.0, "eye=2,0,3 target=0.5,0.5,0.5"),
        (500.0, "eye=0.8,0.6,0.9 target=0,0.4,0 focal-length=14"),
    ] {
        let model = model(&cube_on_floor(reach), "as-is two-sided crease-angle=30");
        let words = format!("size=300x200 lines=creases weight=3 {view}");
        let expected = Cpu.picture(&Shot::new(&model, &settings(&words)).unwrap()).unwrap();
        let score = agreement(&expected, &draw(&model, &format!("{words} method=refined")));
        assert!(score > 0.9, "{view}: {score}");
    }
}
