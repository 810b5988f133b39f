//! A sheet as a mesh: a quad around each sample, which shares its corners only with the samples that it is linked to.
//! So a jump leaves two rims and no skirt.
//!
//! Curvature is the derivative of the normals across the picture, so in the map's own view the view-dependent curvature
//! is that of the map, whatever the heights.

use nalgebra::{Vector2, Vector3};

use super::sheet::{Sheet, WAYS};

use crate::field::patch::{JOB_POINTS, Quads};
use crate::mesh::LocalShape;
use crate::mesh::NONE;
use crate::parallel::{Jobs, unzipped};

/// The rim behind a jump runs on for this many pixels beneath the one in front, so that one line is seen.
const TUCK: f32 = 1.0;

/// Rounds of smoothing of a rim's heights.
const RIM_ROUNDS: usize = 8;

/// A corner's samples, anticlockwise from the lower left. The way with each one's number leads to the next.
const AROUND: [[usize; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// How rims are drawn, in pixels.
pub(super) struct Rims {
    /// The width of the blur along them.
    pub blur: f32,
    /// How far that may move them.
    pub leeway: f32,
    /// The least and the greatest x and y, where the surface ends if it runs out of the picture.
    pub frame: [Vector2<f32>; 2],
}

/// A run of linked samples around a corner.
struct Vertex {
    samples: [u32; 4],
    count: usize,
    /// The pixel where it is measured, and where it is drawn.
    start: Vector2<f32>,
    place: Vector2<f32>,
    height: f32,
    /// 0 along an axis where it lies on the frame, and 1 otherwise.
    freedom: Vector2<f32>,
    /// Another vertex of its corner is nearer the camera.
    is_behind: bool,
}

pub(super) fn quads(sheet: &Sheet, rims: &Rims) -> Quads {
    let (mut vertices, mut corners) = (Vec::new(), vec![[NONE; 4]; sheet.samples.len()]);
    for corner in (0..=sheet.size[1]).flat_map(|y| (0..=sheet.size[0]).map(move |x| [x, y])) {
        add_vertices(sheet, corner, rims, &mut vertices, &mut corners);
    }
    let beside = rim_neighbours(sheet, &corners, vertices.len());
    smooth_rims(sheet, rims, &mut vertices, &corners, &beside);
    set_heights(sheet, &mut vertices, &beside);
    let bends = sheet.map(|index, _| [0, 1].map(|axis| sheet.derivative(index, axis, |sample| sample.normal)));
    let (points, shapes) = unzipped(vertices.len(), |vertex| lift(sheet, &bends, &vertices[vertex]));
    corners.retain(|corners| corners[0] != NONE);
    Quads { points, shapes, corners }
}

fn add_vertices(sheet: &Sheet, corner: [usize; 2], rims: &Rims, vertices: &mut Vec<Vertex>, corners: &mut [[u32; 4]]) {
    let around = AROUND.map(|offset| {
        let [x, y] = [0, 1].map(|k| (corner[k] + offset[k]).wrapping_sub(1));
        (x < sheet.size[0] && y < sheet.size[1]).then(|| y * sheet.size[0] + x).filter(|&at| sheet.samples[at].is_there)
    });
    let links = [0, 1, 2, 3].map(|k| around[k].is_some_and(|index| sheet.samples[index].links[k]));
    let (is_whole, first_vertex) = (links == [true; 4], vertices.len());
    for first in (0..4).filter(|&k| around[k].is_some() && if is_whole { k == 0 } else { !links[(k + 3) % 4] }) {
        let count = 1 + (first..first + 3).take_while(|k| links[k % 4]).count();
        let samples = [0, 1, 2, 3].map(|k| around[(first + k) % 4].unwrap_or_default());
        (0..count).for_each(|k| corners[samples[k]][(first + k + 2) % 4] = vertices.len() as u32);
        let rim = |index: usize, way: usize| {
            let reach = if is_whole { 0.0 } else { sheet.samples[index].reach[way] };
            sheet.place(index) + Vector2::ith(WAYS[way].0, WAYS[way].1 * reach)
        };
        let last = if is_whole { 2 } else { count - 1 };
        let mut start = (rim(samples[0], (first + 1) % 4) + rim(samples[last], (first + last) % 4)) / 2.0;
        let mut freedom = Vector2::repeat(1.0);
        for axis in (0..2).filter(|&axis| corner[axis] == 0 || corner[axis] == sheet.size[axis]) {
            (start[axis], freedom[axis]) = (rims.frame[corner[axis].min(1)][axis], 0.0);
        }
        let samples = samples.map(|index| index as u32);
        vertices.push(Vertex { samples, count, start, place: start, height: 0.0, freedom, is_behind: false });
    }
    let own = &mut vertices[first_vertex..];
    let height = |vertex: &Vertex| sheet.samples[vertex.samples[0] as usize].height;
    let nearest = own.iter().map(height).fold(f32::MIN, f32::max);
    own.iter_mut().for_each(|vertex| vertex.is_behind = height(vertex) < nearest);
}

/// The vertices before and after each one on its rim, with the surface on the left.
fn rim_neighbours(sheet: &Sheet, corners: &[[u32; 4]], count: usize) -> Vec<[u32; 2]> {
    let mut beside = vec![[NONE; 2]; count];
    for (sample, corners) in sheet.samples.iter().zip(corners).filter(|(sample, _)| sample.is_there) {
        for way in (0..4).filter(|&way| !sample.links[way]) {
            let (from, to) = (corners[(way + 1) % 4], corners[(way + 2) % 4]);
            (beside[from as usize][1], beside[to as usize][0]) = (to, from);
        }
    }
    beside
}

/// Carries the samples' heights along their slopes. Where the surface turns away, its slope magnifies the pixels'
/// staircase, so heights are smoothed along the rims too.
fn set_heights(sheet: &Sheet, vertices: &mut [Vertex], beside: &[[u32; 2]]) {
    let carry = |vertex: &mut Vertex| {
        let carried = |&index: &u32| {
            let index = index as usize;
            sheet.samples[index].height + sheet.slope(index).dot(&(vertex.place - sheet.place(index)))
        };
        vertex.height = vertex.samples[..vertex.count].iter().map(carried).sum::<f32>() / vertex.count as f32;
    };
    vertices.chunks_mut(JOB_POINTS).run_jobs(|job| job.iter_mut().for_each(carry));
    let is_free = |&vertex: &usize| beside[vertex][0] != NONE && vertices[vertex].freedom == Vector2::repeat(1.0);
    let on_rim: Vec<_> = (0..vertices.len()).filter(is_free).collect();
    for &vertex in (0..RIM_ROUNDS).flat_map(|_| &on_rim) {
        let [before, after] = beside[vertex].map(|other| vertices[other as usize].height);
        vertices[vertex].height = (before + after) / 4.0 + vertices[vertex].height / 2.0;
    }
}

/// Takes the staircase of the pixels out of the rims, and moves the vertices near them along, so that no quad folds.
fn smooth_rims(sheet: &Sheet, rims: &Rims, vertices: &mut [Vertex], corners: &[[u32; 4]], beside: &[[u32; 2]]) {
    let on_rim: Vec<_> = (0..vertices.len()).filter(|&vertex| beside[vertex][0] != NONE).collect();
    let shift = |vertices: &mut [Vertex], which: &[usize], by: &dyn Fn(&[Vertex], usize) -> Vector2<f32>| {
        let moves: Vec<_> = which.iter().map(|&vertex| by(vertices, vertex)).collect();
        for (&vertex, step) in which.iter().zip(moves) {
            let vertex = &mut vertices[vertex];
            vertex.place += step.component_mul(&vertex.freedom);
        }
    };
    let step = sheet.step as f32;
    for _ in 0..(2.0 * (rims.blur / step).powi(2)).ceil() as usize {
        shift(vertices, &on_rim, &|vertices, vertex| {
            let (own, [before, after]) =
                (&vertices[vertex], beside[vertex].map(|other| vertices[other as usize].place));
            own.start + ((before + after) / 4.0 + own.place / 2.0 - own.start).cap_magnitude(rims.leeway) - own.place
        });
    }

    let (mut depth, layers) = (vec![u8::MAX; vertices.len()], (2.0 * rims.leeway / step).ceil() as u8 + 1);
    on_rim.iter().for_each(|&vertex| depth[vertex] = 0);
    let neighbours = |vertices: &[Vertex], vertex: usize| {
        [0, 1, 2, 3].map(|k| corners[vertices[vertex].samples[k] as usize][(k + 3) % 4] as usize)
    };
    let (mut near, mut front) = (Vec::new(), on_rim.clone());
    for layer in 1..=layers {
        let quads = front.iter().flat_map(|&vertex| &vertices[vertex].samples[..vertices[vertex].count]);
        let reached = quads.flat_map(|&sample| corners[sample as usize].map(|vertex| vertex as usize));
        front = reached
            .filter(|&vertex| {
                depth[vertex] == u8::MAX && {
                    depth[vertex] = layer;
                    true
                }
            })
            .collect();
        near.extend(&front);
    }
    for _ in 0..3 * layers {
        shift(vertices, &near, &|vertices, vertex| {
            let places = neighbours(vertices, vertex).map(|other| vertices[other].place);
            0.8 * (places.iter().sum::<Vector2<f32>>() / 4.0 - vertices[vertex].place)
        });
    }

    shift(vertices, &on_rim, &|vertices, vertex| {
        let [before, after] = beside[vertex].map(|other| vertices[other as usize].place);
        let along = (after - before).try_normalize(1e-6).filter(|_| vertices[vertex].is_behind).unwrap_or_default();
        Vector2::new(along.y, -along.x) * TUCK.max(rims.leeway)
    });
}

/// A vertex's point in space, and the shape there.
fn lift(sheet: &Sheet, bends: &[[Vector3<f32>; 2]], vertex: &Vertex) -> ([f64; 3], LocalShape) {
    let (mut normal, mut along) = (Vector3::zeros(), [Vector3::zeros(); 2]);
    for index in vertex.samples[..vertex.count].iter().map(|&index| index as usize) {
        normal += sheet.samples[index].normal;
        along = [along[0] + bends[index][0], along[1] + bends[index][1]];
    }
    let (point, pixel) = sheet.lens.point(vertex.place, vertex.height, sheet.datum);
    let (ray, scale) = (sheet.lens.ray(vertex.place), vertex.count as f32 * pixel as f32);
    let bend = |tangent: Vector3<f32>| {
        let across = (tangent + ray * tangent.z) / scale;
        along[0] * across.x + along[1] * across.y
    };
    (point.into(), LocalShape::new(normal.try_normalize(0.0).unwrap_or(Vector3::z()), bend))
}
