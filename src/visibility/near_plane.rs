//! Puts OpenGL's near plane just before the nearest thing in the picture, for an eye that is in or beside the model.

use nalgebra::Vector3;

use super::projector::Projector;
use crate::camera::{Camera, DEFAULT_NEAR, Size};
use crate::parallel::Jobs;
use crate::surface::{MESHLET_TRIANGLES, Meshlet, Surface};

/// The near plane's share of the least depth in the picture. The rest is room for strokes and levels of detail.
const SHARE: f64 = 0.5;

/// A few roundings of a position in model space. A plane that passes this close to the eye is seen edge-on.
const ROUNDING: f64 = 2e-7;

/// The camera, with a near plane that cuts nothing from its picture and leaves the depth buffer the most precision.
pub(crate) fn with_near_plane(camera: Camera, size: Size, surface: &Surface) -> Camera {
    let camera = Camera { near: DEFAULT_NEAR, ..camera };
    if camera.orthographic || camera.depth_range()[0] > camera.near {
        return camera;
    }
    let projector = Projector::new(&camera, size);
    let bounds = projector.ball_bounds();
    let least_depth = |(meshlet, triangles): (&Meshlet, &[[u32; 3]])| {
        bounds(meshlet.centre, meshlet.radius, 0.0)?;
        let (depth, radius) = (projector.depth(meshlet.centre.cast()), f64::from(meshlet.radius));
        if depth > 2.0 * radius {
            return Some(depth - radius);
        }
        let corners = triangles.iter().map(|&triangle| surface.corners(triangle).map(|corner| corner.cast()));
        corners.filter_map(|corners| least_depth_in_picture(corners, &projector)).min_by(f64::total_cmp)
    };
    let jobs = surface.meshlets().chunks(1024).zip(surface.triangles().chunks(1024 * MESHLET_TRIANGLES));
    let least = jobs.map_jobs(|(meshlets, triangles)| {
        meshlets.iter().zip(triangles.chunks(MESHLET_TRIANGLES)).filter_map(least_depth).min_by(f64::total_cmp)
    });
    let least = least.into_iter().flatten().min_by(f64::total_cmp);
    Camera { near: least.map_or(camera.near, |depth| SHARE * depth.max(ROUNDING)), ..camera }
}

/// Clips a triangle to the four sides of the view, by Sutherland and Hodgman's method.
fn least_depth_in_picture(corners @ [a, b, c]: [Vector3<f64>; 3], projector: &Projector) -> Option<f64> {
    let normal = (b - a).cross(&(c - a));
    if normal.dot(&(projector.eye.place.cast() - a)).abs() <= ROUNDING * normal.norm() {
        return None;
    }
    let mut polygon = corners.to_vec();
    for (axis, is_last) in [(0, false), (0, true), (1, false), (1, true)] {
        let inside = |point| {
            let point = projector.homogeneous(point);
            if is_last { f64::from(projector.size[axis]) * point[3] - point[axis] } else { point[axis] }
        };
        let clip_edge = |(&from, &to): (&Vector3<f64>, &Vector3<f64>)| {
            let (start, end) = (inside(from), inside(to));
            let crossing = ((start < 0.0) != (end < 0.0)).then(|| from.lerp(&to, start / (start - end)));
            (start >= 0.0).then_some(from).into_iter().chain(crossing)
        };
        polygon = polygon.iter().zip(polygon.iter().cycle().skip(1)).flat_map(clip_edge).collect();
    }
    polygon.into_iter().map(|point| projector.depth(point)).min_by(f64::total_cmp)
}
