//! Depth, normal and height maps.

use drypoint::settings::{NormalY, Projection};
use drypoint::{FieldReport, Intrinsics, Model, SurfaceMap};

use crate::support::*;

const SIZE: [usize; 2] = [480, 400];

/// From a pixel's column and row.
fn pixels<T>(mut value: impl FnMut(f64, f64) -> T) -> Vec<T> {
    (0..SIZE[0] * SIZE[1]).map(|index| value((index % SIZE[0]) as f64, (index / SIZE[0]) as f64)).collect()
}

/// The pixels outside a circle that lies off the picture's middle.
fn outside(x: f64, y: f64) -> f64 {
    (x - 200.0).hypot(y - 150.0) - 90.0
}

/// It draws that circle, within `reach` pixels, and nothing else.
fn assert_circle(model: &Model, reach: f64) {
    let ink = ink(model, "weight=1.6");
    assert!((900..1500).contains(&ink.len()), "{} pixels", ink.len());
    let farthest = ink.iter().map(|&[x, y]| outside(x, y).abs()).fold(0.0, f64::max);
    assert!(farthest < reach, "{farthest}");
}

fn ball() -> Vec<[f32; 3]> {
    let normal = |x: f64, y: f64| [x as f32, y as f32, (1.0 - x * x - y * y).sqrt() as f32];
    pixels(|x, y| if outside(x, y) < 0.0 { normal((x - 200.0) / 90.0, (150.0 - y) / 90.0) } else { [0.0; 3] })
}

#[test]
fn a_jump_is_one_contour_on_its_pixels_with_no_skirt() {
    let depths = pixels(|x, y| if outside(x, y) < 0.0 { 2.0 } else { 3.0 });
    for (projection, focal) in [(Projection::Perspective, 500.0), (Projection::Orthographic, 80.0)] {
        let intrinsics = Intrinsics { matrix: [[focal, 0.0, 300.0], [0.0, focal, 120.0], [0.0, 0.0, 1.0]], projection };
        let model = model(SurfaceMap::depth(SIZE, &depths).unwrap().with_intrinsics(intrinsics).unwrap(), "");
        assert_circle(&model, 1.7);
        let points = points(&model);
        let is_flat = |[a, b, c]: [f64; 3]| (a - b).abs().max((a - c).abs()) < 1e-3;
        assert!(model.surface().triangles().iter().all(|own| is_flat(own.map(|vertex| points[vertex as usize].z))));
    }
}

#[test]
fn a_sensor_s_noise_shadows_and_flying_pixels_leave_one_contour() {
    let mut random = fastrand::Rng::with_seed(2);
    let measured = pixels(|x, y| match outside(x, y) {
        _ if random.f32() < 0.01 => 0,
        ..0.0 => 1500 + random.u16(..8),
        ..8.0 if x < 200.0 => 0,
        ..1.0 => 2000,
        _ => 2500 + random.u16(..14),
    });
    assert_circle(&model(SurfaceMap::depth(SIZE, &measured).unwrap(), ""), 3.5);
}

#[test]
fn normals_give_the_same_ball_however_they_are_coded() {
    let bytes = |sign: f32| {
        ball()
            .iter()
            .flat_map(|&[x, y, z]| [x, sign * y, sign * z].map(|own| (127.5 * own + 128.0) as u8))
            .collect::<Vec<_>>()
    };
    let maps = [
        (SurfaceMap::normals(SIZE, ball().as_flattened()), NormalY::Up),
        (SurfaceMap::normals(SIZE, &bytes(1.0)), NormalY::Up),
        (SurfaceMap::normals(SIZE, &bytes(-1.0)), NormalY::Down),
    ];
    for (map, expected) in maps {
        let model = model(map.unwrap(), "");
        assert!(matches!(model.report().field, Some(FieldReport::Map { normal_y: Some(y), .. }) if y == expected));
        assert_circle(&model, 1.7);
        // The heights are those of a ball, but near its outline.
        let centre = Point::new(200.0 - 239.5, 199.5 - 150.0, model.report().max[2] - 90.0);
        let mut inner = points(&model).into_iter().filter(|point| (point - centre).xy().norm() < 75.0);
        assert!(inner.all(|point| ((point - centre).norm() - 90.0).abs() < 3.0));
    }
}

#[test]
fn a_mask_cuts_the_surface() {
    let wall = SurfaceMap::depth(SIZE, &pixels(|_, _| 2.0)).unwrap();
    assert_circle(&model(wall.with_mask(&pixels(|x, y| outside(x, y) < 0.0)).unwrap(), ""), 1.7);
}

#[test]
fn a_height_map_stands_on_z_and_keeps_its_cliffs() {
    let model = model(SurfaceMap::height(SIZE, &pixels(|x, y| u8::from(outside(x, y) < 0.0))).unwrap(), "relief=0.05");
    let (report, top) = (model.report(), points(&model).into_iter().filter(|point| point.z > 23.0));
    assert_eq!(report.up.name(), "z");
    assert!(top.clone().count() > 1000 && top.clone().all(|point| outside(point.x + 239.5, 199.5 - point.y) < 3.0));
    assert!((length(&segments(&model, "lines=boundaries")) - 2.0 * (479.0 + 399.0)).abs() < 1.0);
}
