//! The exact queries and the rasteriser, against trying every triangle.

use nalgebra::{Vector2, Vector3};

use super::raster::{Band, NOTHING, Rasteriser, TriangleIndex};
use super::*;
use crate::{Mesh, Model, Settings, Shot};

/// Triangles of all sizes and shapes that pass through each other.
fn soup(seed: u64) -> Model {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut point = |size: f64| Vector3::from_fn(|_, _| size * (random.f64() - 0.5));
    let triangle = |index: usize| {
        let (centre, [length, width]) = (point(2.0), [[0.1, 0.1], [2.0, 0.02], [0.5, 0.5]][index % 3]);
        [centre, centre + point(length), centre + point(width)].map(Into::into)
    };
    let positions = (0..600).flat_map(triangle).collect();
    let mesh = Mesh::new(positions, (0..600).map(|index| [0, 1, 2].map(|k| 3 * index + k)).collect()).unwrap();
    let settings =
        Settings::default().with("as-is", "true").unwrap().with("two-sided", ["true", "false"][seed as usize % 2]);
    Model::new(mesh, &settings.unwrap().preparation).unwrap()
}

/// From outside, in parallel, and from among the triangles.
fn shots(model: &Model) -> [Shot<'_>; 3] {
    [("fov", "40"), ("projection", "orthographic"), ("camera", "1,0,0,0.1,0,1,0,0,0,0,1,-0.3,0,0,0,1")].map(
        |(name, text)| {
            let flags = [("size", "150x110"), ("lines", "boundaries"), ("fov", "110"), (name, text)];
            let settings =
                flags.iter().fold(Settings::default(), |settings, (name, text)| settings.with(name, text).unwrap());
            Shot::new(model, &settings).unwrap()
        },
    )
}

/// The nearest triangle that is drawn at a place, after its depth.
fn nearest(shot: &Shot, projector: &Projector, place: Vector2<f64>) -> Option<(f64, u32)> {
    let [start, direction] = projector.line_of_sight(place);
    let depth = |(index, &triangle): (u32, &[u32; 3])| {
        let [a, b, c] = shot.surface.corners(triangle).map(|corner| corner.cast::<f64>());
        let [u, v, t] =
            (nalgebra::Matrix3::from_columns(&[b - a, c - a, -direction]).try_inverse()? * (start - a)).into();
        let is_drawn = shot.surface.two_sided() || (b - a).cross(&(c - a)).dot(&direction) < 0.0;
        (is_drawn && u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t > 0.0)
            .then(|| (projector.depth(start + direction * t), index))
    };
    (0..).zip(shot.surface.triangles()).filter_map(depth).min_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn a_span_is_hidden_just_where_a_triangle_lies_before_it() {
    for seed in 0..2 {
        for shot in shots(&soup(seed)) {
            let (projector, lines) = (Projector::new(&shot.camera, shot.size), shot.lines());
            let samples = |Span { segment, part: [from, to], hidden }: Span| {
                let [start, end] = segment.ends.map(|end| end.position.cast::<f64>());
                let points = [0.1, 0.5, 0.9].map(|t| start.lerp(&end, from + t * (to - from)));
                let is_long = (projector.project(points[0]) - projector.project(points[2])).norm() > 0.5;
                is_long.then_some((points, hidden))
            };
            let spans = spans(shot.surface, &projector, 0.1, OcclusionRule::Edges, &lines[0].segments, samples);
            assert!(
                spans.iter().filter(|span| span.1).count() > 50 && spans.iter().filter(|span| !span.1).count() > 50
            );
            let is_wrong = |point: &&Vector3<f64>, hidden: bool| {
                let nearest = nearest(&shot, &projector, projector.project(**point));
                nearest.is_some_and(|nearest| nearest.0 < projector.depth(**point) - 1e-5) != hidden
            };
            let wrong =
                spans.iter().flat_map(|(points, hidden)| points.iter().filter(|point| is_wrong(point, *hidden)));
            // A sample can fall in a chink that is too narrow to be a span.
            assert!(wrong.count() <= spans.len() / 1000, "seed {seed}, {:?}", shot.camera);
        }
    }
}

#[test]
fn the_rasteriser_and_a_ray_find_the_nearest_triangle() {
    for seed in 2..4 {
        for shot in shots(&soup(seed)) {
            let (projector, mut band) = (Projector::new(&shot.camera, shot.size), Band::default());
            Rasteriser::new(shot.surface, projector).draw(20..90, &TriangleIndex, &mut band);
            let (mut covered, mut wrong) = (0, 0);
            for (row, column) in (0..70).step_by(3).flat_map(|row| (0..150).map(move |column| (row, column))) {
                let place = Vector2::new(column as f64 + 0.5, row as f64 + 20.5);
                let expected = nearest(&shot, &projector, place);
                let depth = Hit::at(shot.surface, &projector, place).map_or(9.0, |hit| hit.depth);
                assert!((depth - expected.map_or(9.0, |nearest| nearest.0)).abs() < 1e-4, "seed {seed} at {place}");
                // The rasteriser moves each edge out by a 256th of a pixel, along each axis.
                let drawn = (band.nearness(row)[column] != NOTHING).then(|| band.values(row)[column]);
                let mut near =
                    [0, 1, -1].into_iter().flat_map(|x| [0, 1, -1].map(|y| place + Vector2::new(x, y).cast() / 200.0));
                wrong +=
                    usize::from(!near.any(|place| nearest(&shot, &projector, place).map(|nearest| nearest.1) == drawn));
                covered += usize::from(expected.is_some());
            }
            // It can still miss a sliver that is narrower than that.
            assert!(covered > 200 && wrong <= 2, "seed {seed}: {wrong} of {covered}");
        }
    }
}

#[test]
fn no_back_that_shows_through_a_hole_is_taken_for_hidden() {
    let ball = crate::mesh::shapes::sphere(4);
    let points: Vec<[f64; 3]> = ball.positions().iter().map(|point| point.cast().into()).collect();
    let is_kept = |triangle: &[u32; 3]| points[triangle[0] as usize][2] < 0.96;
    let holed: Vec<_> = ball.triangles().iter().copied().filter(is_kept).collect();
    let inside_out = holed.iter().map(|&[a, b, c]| [a, c, b]).collect();
    // The bottom is drawn up into a spike, which stands far out of the hole.
    let spike = |&[x, y, z]: &[f64; 3]| if z < -0.98 { [x, y, z + 200.0 * (-0.98 - z)] } else { [x, y, z] };
    let cases = [
        (points.clone(), inside_out, false),
        (points.iter().map(spike).collect(), holed.clone(), true),
        (points, holed, true),
    ];
    let mut skipped = 0;
    for (points, triangles, faces_out) in cases {
        let settings = Settings::default().with("as-is", "true").unwrap().with("two-sided", "true").unwrap();
        let model = Model::new(Mesh::new(points, triangles).unwrap(), &settings.preparation).unwrap();
        for (name, text) in [("azimuth", "40"), ("fov", "75"), ("projection", "orthographic")] {
            let settings = settings.clone().with("size", "60").unwrap().with(name, text).unwrap();
            let shot = Shot::new(&model, &settings).unwrap();
            let projector = Projector::new(&shot.camera, shot.size);
            let hidden = shot.surface.hidden_backs(&projector.eye);
            let places = (0..3600).map(|pixel| Vector2::new(f64::from(pixel % 60), f64::from(pixel / 60)));
            let faces_away = |&index: &usize| {
                let [a, b, c] = shot.surface.corners(shot.surface.triangles()[index]);
                (b - a).cross(&(c - a)).dot(&projector.eye.from(a)) < 0.0
            };
            let seen = places.filter_map(|place| nearest(&shot, &projector, place));
            let backs: Vec<_> = seen.map(|(_, index)| index as usize).filter(faces_away).collect();
            assert!(!backs.is_empty() && backs.iter().all(|index| !hidden[index / crate::surface::MESHLET_TRIANGLES]));
            assert!(faces_out || !hidden.contains(&true), "{name}");
            skipped += hidden.iter().filter(|&&hidden| hidden).count();
        }
    }
    assert!(skipped > 300, "{skipped}");
}

#[test]
fn a_depth_map_buries_only_what_is_hidden_from_end_to_end() {
    let model = Model::new(crate::mesh::shapes::sphere(3), &Default::default()).unwrap();
    let front = Settings::default().with("azimuth", "0").unwrap().with("elevation", "0").unwrap();
    let shot = Shot::new(&model, &front).unwrap();
    let depths = DepthMap::new(shot.surface, Projector::new(&shot.camera, shot.size)).eroded();
    let buries = |ends: [[f32; 3]; 2]| depths.buries(ends.map(Vector3::from));
    assert!(buries([[-0.5, 0.0, 0.0], [0.5, 0.2, 0.3]]));
    // Out past the outline, through the front, on the surface, and behind the eye.
    for end in [[1.3, 0.0, 0.0], [0.0, 0.0, 1.1], [0.0, 0.0, 1.0], [0.0, 0.0, 100.0]] {
        assert!(!buries([[0.0; 3], end]), "{end:?}");
    }
}

#[test]
fn a_depth_map_does_not_bury_the_bottom_of_a_steep_groove() {
    for step in 0..8 {
        let x = f64::from(step) * 4e-4;
        let points = [[-0.04, 0.5], [x, -0.5], [0.04, 0.5]].map(|[x, z]| [[x, -0.5, z], [x, 0.5, z]]).concat();
        let groove = Mesh::new(points, vec![[0, 2, 3], [0, 3, 1], [2, 4, 5], [2, 5, 3]]).unwrap();
        let flags = [("as-is", "true"), ("azimuth", "0"), ("elevation", "0"), ("projection", "orthographic")];
        let settings = flags.iter().fold(Settings::default(), |all, (name, text)| all.with(name, text).unwrap());
        let model = Model::new(groove, &settings.preparation).unwrap();
        let shot = Shot::new(&model, &settings).unwrap();
        let bottom = [-0.2, 0.2].map(|y| shot.surface.placement().to_model([x, y, -0.5]).cast());
        assert!(!DepthMap::new(shot.surface, Projector::new(&shot.camera, shot.size)).eroded().buries(bottom), "{x}");
    }
}
