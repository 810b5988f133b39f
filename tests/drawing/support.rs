//! Ways to set up a drawing, and to measure one.

use std::collections::HashMap;
use std::f64::consts::TAU;

use drypoint::compare::Ink;
use drypoint::lines::Segment;
use drypoint::{Mesh, Model, Picture, Renderer, Settings, Shot};
use nalgebra::Vector3;

pub type Point = Vector3<f64>;

/// From words such as `as-is lines=c,sc`.
pub fn settings(words: &str) -> Settings {
    words.split_whitespace().fold(Settings::default(), |settings, word| {
        let (name, value) = word.split_once('=').unwrap_or((word, "true"));
        settings.with(name, value).unwrap()
    })
}

pub fn data(name: &str) -> String {
    format!("{}/tests/data/pebble/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn pebble() -> Mesh {
    Mesh::read(data("pebble.ply")).unwrap()
}

pub fn model(mesh: &Mesh, words: &str) -> Model {
    Model::new(mesh.clone(), &settings(words).preparation).unwrap()
}

/// The mesh with each vertex moved, in the file's coordinates.
pub fn moved(mesh: &Mesh, mut to: impl FnMut(Point) -> Point) -> Mesh {
    let positions = mesh.positions().iter().map(|&point| to(mesh.placement().to_file(point)).into());
    Mesh::new(positions.collect(), mesh.triangles().to_vec()).unwrap()
}

pub fn segments(model: &Model, words: &str) -> Vec<Segment> {
    let lines = Shot::new(model, &settings(words)).unwrap().lines();
    lines.iter().flat_map(|lines| lines.segments.to_vec()).collect()
}

pub fn length(segments: &[Segment]) -> f32 {
    segments.iter().map(|segment| (segment.ends[0].position - segment.ends[1].position).norm()).sum()
}

pub fn draw(model: &Model, words: &str) -> Picture {
    Renderer::headless().unwrap().picture(&Shot::new(model, &settings(words)).unwrap()).unwrap()
}

pub fn agreement(first: &Picture, second: &Picture) -> f64 {
    let (first, second) = (Ink::of(first), Ink::of(second));
    assert!(first.amount() > 20.0 && second.amount() > 20.0, "a picture is blank");
    first.agreement(&second).score()
}

/// A segment in the file's coordinates, with an opacity at each end.
pub type Stroke = [(Point, f64); 2];

pub fn strokes(model: &Model, words: &str) -> Vec<Stroke> {
    let placement = model.surface().placement();
    let stroke = |segment: &Segment| segment.ends.map(|end| (placement.to_file(end.position), end.opacity.into()));
    segments(model, words).iter().map(stroke).collect()
}

/// The lesser of the shares of each set's ink that the other has too, within `reach` and at much the same opacity.
pub fn shared_ink(first: &[Stroke], second: &[Stroke], reach: f64) -> f64 {
    let middle = |[a, b]: &Stroke| ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
    let cell = |point: Point| point.map(|coordinate| (coordinate / reach).floor() as i64);
    let share = |own: &[Stroke], other: &[Stroke]| {
        let mut grid = HashMap::<_, Vec<_>>::new();
        other.iter().map(middle).for_each(|middle| grid.entry(cell(middle.0)).or_default().push(middle));
        let is_matched = |stroke: &&Stroke| {
            let (point, opacity) = middle(stroke);
            let around = (0..27).map(|k| cell(point) + Vector3::new(k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1));
            let mut near = around.filter_map(|cell| grid.get(&cell)).flatten();
            near.any(|other| (other.0 - point).norm() < reach && (other.1 - opacity).abs() < 0.1)
        };
        let ink = |stroke: &Stroke| (stroke[0].0 - stroke[1].0).norm() * middle(stroke).1;
        own.iter().filter(is_matched).map(ink).sum::<f64>() / own.iter().map(ink).sum::<f64>()
    };
    assert!(!first.is_empty() && !second.is_empty(), "there are no lines");
    share(first, second).min(share(second, first))
}

/// A surface of revolution around the y axis, from radii and heights.
pub fn lathed(sides: u32, profile: &[[f64; 2]]) -> Mesh {
    let ring = |&[radius, y]: &[f64; 2]| {
        (0..sides)
            .map(move |k| TAU * f64::from(k) / f64::from(sides))
            .map(move |a| [radius * a.cos(), y, radius * a.sin()])
    };
    let quad = |index: u32| {
        let next = index - index % sides + (index + 1) % sides;
        [[index, index + sides, next + sides], [index, next + sides, next]]
    };
    Mesh::new(profile.iter().flat_map(ring).collect(), (0..sides * (profile.len() as u32 - 1)).flat_map(quad).collect())
        .unwrap()
}
