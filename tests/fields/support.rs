//! Ways to make a field, and to measure what comes of it.

use std::collections::HashMap;

use drypoint::{Model, Settings, Shape, Shot};
use nalgebra::Vector3;

pub type Point = Vector3<f64>;

/// From words such as `as-is level=3`.
pub fn settings(words: &str) -> Settings {
    words.split_whitespace().fold(Settings::default(), |settings, word| {
        let (name, value) = word.split_once('=').unwrap_or((word, "true"));
        settings.with(name, value).unwrap()
    })
}

pub fn model(shape: impl Into<Shape>, words: &str) -> Model {
    Model::new(shape, &settings(words).preparation).unwrap()
}

/// A value for each index, with the last running fastest.
pub fn sampled<T>([a, b, c]: [usize; 3], value: impl FnMut(Point) -> T) -> Vec<T> {
    (0..a * b * c).map(|index| Vector3::new(index / (b * c), index / c % b, index % c).cast()).map(value).collect()
}

/// The vertices, in the file's coordinates.
pub fn points(model: &Model) -> Vec<Point> {
    model.surface().positions().iter().map(|&point| model.surface().placement().to_file(point)).collect()
}

/// The space that it encloses, which is negative if it is inside out.
pub fn enclosed(model: &Model) -> f64 {
    let points = points(model);
    let cone = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| points[vertex as usize]);
        a.dot(&b.cross(&c)) / 6.0
    };
    model.surface().triangles().iter().map(cone).sum()
}

/// Whether each edge is run along exactly once in each direction.
pub fn is_closed(model: &Model) -> bool {
    let (names, mut edges) = (model.surface().mesh_vertices(), HashMap::<_, u32>::new());
    for triangle in model.surface().triangles() {
        let [a, b, c] = triangle.map(|vertex| names[vertex as usize]);
        [(a, b), (b, c), (c, a)].into_iter().for_each(|edge| *edges.entry(edge).or_default() += 1);
    }
    edges.iter().all(|(&(from, to), &count)| count == 1 && edges.contains_key(&(to, from)))
}

/// The ends of a family's segments, in the file's coordinates.
pub fn segments(model: &Model, words: &str) -> Vec<[Point; 2]> {
    let lines = Shot::new(model, &settings(words).for_model(model, &[]).unwrap()).unwrap().lines();
    let in_file = |end: drypoint::lines::End| model.surface().placement().to_file(end.position);
    lines.iter().flat_map(|lines| lines.segments.iter().map(|segment| segment.ends.map(in_file))).collect()
}

pub fn length(segments: &[[Point; 2]]) -> f64 {
    segments.iter().map(|[a, b]| (a - b).norm()).sum()
}

/// The centres of the dark pixels of its own view, counted from the centre of the top left one.
pub fn ink(model: &Model, words: &str) -> Vec<[f64; 2]> {
    let picture = Shot::new(model, &settings(words).for_model(model, &[]).unwrap()).unwrap().picture().unwrap();
    let (width, dark) =
        (picture.size()[0] as usize, picture.pixels().iter().enumerate().filter(|(_, own)| own[0] < 128));
    dark.map(|(index, _)| [(index % width) as f64, (index / width) as f64]).collect()
}

/// The bytes of a `.npy` file.
pub fn npy(kind: &str, shape: &[usize], is_fortran: bool, data: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}
