//! The segments that the geometry shader strokes, against those of the CPU.

use nalgebra::{Vector2, Vector3};

use super::{Feedback, Vertex, model, settings};
use crate::lines::equations::{extremum_opacity, is_maximum, opposed};
use crate::mesh::shapes;
use crate::render::canvas::Canvas;
use crate::render::context::{DrawContext, Resources};
use crate::render::ink::Palette;
use crate::render::refined;
use crate::render::tile::Tile;
use crate::{Gpu, Mesh, Model, Shot};

const VERTEX_SHADER: (&str, &str) = ("vert", include_str!("../../../glsl/refined_facets.vert"));
const GEOMETRY_SHADER: (&str, &str) = ("geom", include_str!("../../../glsl/refined_facets.geom"));

/// Each end's place in pixels, and its opacity.
type Stroke = [(Vector2<f32>, f32); 2];

/// On a rough ball, neighbouring corners disagree in every way that the rules provide for.
fn rough_ball() -> Model {
    let (ball, mut random) = (shapes::sphere(4), fastrand::Rng::with_seed(3));
    let points = ball.positions().iter().map(|point| (point.cast() * (1.0 + 0.03 * random.f64())).into());
    model(&Mesh::new(points.collect(), ball.triangles().to_vec()).unwrap(), "as-is")
}

/// The corners of some triangles, in order.
fn corners(shot: &Shot, triangles: impl Iterator<Item = usize>) -> Vec<Vertex> {
    let surface = shot.surface;
    let vertex = |index: u32| Vertex {
        position: surface.positions()[index as usize],
        normal: surface.normals()[index as usize],
        k: surface.curvatures()[index as usize],
        c: surface.derivatives()[index as usize],
    };
    triangles.flat_map(|index| surface.triangles()[index].map(vertex)).collect()
}

fn capture(
    shot: &Shot,
    stages: &[(&str, &str)],
    outputs: &[&str],
    corners: &[Vertex],
    values: &mut [impl bytemuck::Pod],
) {
    let gpu = Gpu::headless().unwrap();
    let (resources, canvas) = (Resources::new(&gpu).unwrap(), Canvas::new(&gpu, shot.size).unwrap());
    let context =
        DrawContext::new(&resources, &canvas, shot, Tile::new(&shot.camera, shot.size, [0, 0], shot.size), false);
    let own = refined::uniforms(&context, &Palette::for_strokes(&shot.look)[0], false).unwrap();
    let families: Vec<_> = shot.look.pens.iter().map(|pen| pen.family).collect();
    let (switches, uniforms) = (&refined::switches(shot, &families), &[&context.view_uniforms(), &own[..]].concat());
    Feedback { stages, switches, outputs, uniforms }.run(&gpu, corners, values);
}

fn stroked(shot: &Shot, corners: &[Vertex]) -> Vec<Stroke> {
    let mut triangles = vec![[[f32::NAN; 8]; 3]; 2 * corners.len()];
    capture(shot, &[VERTEX_SHADER, GEOMETRY_SHADER], &["stroke_start", "stroke_run"], corners, &mut triangles);
    let stroke = |[[x, y, _, opacity, dx, dy, _, change], ..]: [[f32; 8]; 3]| {
        (!x.is_nan()).then(|| [(Vector2::new(x, y), opacity), (Vector2::new(x + dx, y + dy), opacity + change)])
    };
    triangles.into_iter().map_while(stroke).collect()
}

fn pixel(shot: &Shot, point: Vector3<f32>) -> Vector2<f32> {
    let device = shot.camera.model_to_clip(shot.size).cast().transform_point(&point.into());
    device.xy().coords.add_scalar(1.0).component_mul(&Vector2::from(shot.size).cast()) / 2.0
}

fn assert_same(found: &[Stroke], expected: &[Stroke], case: &str) {
    let meet = |a: &(Vector2<f32>, f32), b: &(Vector2<f32>, f32)| (a.0 - b.0).norm() < 0.05 && (a.1 - b.1).abs() < 0.01;
    let unmatched = |own: &[Stroke], other: &[Stroke]| {
        let is_in =
            |[a, b]: &Stroke| other.iter().any(|[c, d]| (meet(a, c) && meet(b, d)) || (meet(a, d) && meet(b, c)));
        own.iter().filter(|stroke| !is_in(stroke)).count()
    };
    assert!(expected.len() > 20, "{case} has few lines");
    assert_eq!([unmatched(found, expected), unmatched(expected, found)], [0, 0], "{case}: extra, missing");
}

#[test]
fn contours_suggestive_lines_and_highlights_are_the_cpus() {
    let model = rough_ball();
    for words in [
        "lines=c",
        "lines=sc threshold=0.0001",
        "lines=sc,sh threshold=0.0001",
        "lines=ph threshold=0.001",
        "lines=ph threshold=0.001 from-light light-azimuth=30",
    ] {
        let shot = Shot::new(&model, &settings(&format!("method=refined {words}"))).unwrap();
        // The CPU also keeps the part of a suggestive line that lies beyond the contour, where it is hidden.
        let is_compared = |&triangle: &usize| {
            let faces = |corner: &Vertex| corner.normal.dot(&shot.camera.viewpoint().from(corner.position)) > 0.0;
            !words.contains("sc") || corners(&shot, [triangle].into_iter()).iter().all(faces)
        };
        let lines = shot.lines();
        let segments = lines.iter().flat_map(|lines| lines.segments.iter());
        let expected: Vec<_> = segments
            .filter(|segment| is_compared(&(segment.triangle as usize)))
            .map(|segment| segment.ends.map(|end| (pixel(&shot, end.position), end.opacity)))
            .collect();
        let found = stroked(&shot, &corners(&shot, (0..shot.surface.triangles().len()).filter(is_compared)));
        assert_same(&found, &expected, words);
    }
}

/// The CPU takes finite differences, so its rules are applied here to the shader's own slopes.
#[test]
fn an_apparent_ridge_forks_where_three_edges_are_crossed() {
    let model = rough_ball();
    let shot = Shot::new(&model, &settings("method=refined lines=ar threshold=0.001")).unwrap();
    let mut corners = corners(&shot, 0..shot.surface.triangles().len());
    let eye = shot.camera.viewpoint();
    corners = corners
        .chunks(3)
        .filter(|own| own[0].normal.dot(&eye.from(own[0].position)) > 0.0)
        .flatten()
        .copied()
        .collect();
    let mut fields = vec![[[0f32; 4]; 3]; corners.len() / 3];
    capture(&shot, &[VERTEX_SHADER], &["apparent"], &corners, &mut fields);
    let (mut expected, mut branches) = (Vec::new(), 0);
    for (corners, fields) in corners.chunks(3).zip(fields) {
        let uphill = fields.map(|[x, y, z, _]| Vector3::new(x, y, z));
        let (points, crossed) = ([0, 1, 2].map(|k| corners[k].position.push(fields[k][3])), opposed(uphill));
        let on_edge = |k: usize| {
            let [from, to] = [k, (k + 1) % 3].map(|corner| uphill[corner].norm());
            points[k].lerp(&points[(k + 1) % 3], from / (from + to))
        };
        for (edge, corner) in [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| crossed[a] && crossed[b]) {
            let forks = crossed == [true; 3];
            let ends = [on_edge(edge), if forks { (points[0] + points[1] + points[2]) / 3.0 } else { on_edge(corner) }];
            let stroke = ends.map(|end| (pixel(&shot, end.xyz()), extremum_opacity(end.w, 0.001)));
            let run = (ends[1] - ends[0]).xyz();
            if is_maximum(points.map(|point| point.xyz()), &uphill, corner, run) && stroke[0].1 + stroke[1].1 > 0.0 {
                expected.push(stroke);
                branches += usize::from(forks);
            }
        }
    }
    assert!(branches > 0, "{branches}");
    assert_same(&stroked(&shot, &corners), &expected, "apparent ridges");
}
