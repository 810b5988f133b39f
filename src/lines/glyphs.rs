//! Short strokes that show a direction at each vertex.

use nalgebra::Vector3;

use super::segment::{End, Joint, Segment};
use crate::family::Family;
use crate::surface::Surface;

pub(super) fn extract(surface: &Surface, family: Family) -> Vec<Segment> {
    let half = (0.4 * surface.median_edge()).min(0.05);
    let mut pending = vec![true; surface.positions().len()];
    let mut found = Vec::new();
    for (corner, &vertex) in (0u32..).zip(surface.triangles().as_flattened()) {
        let vertex = vertex as usize;
        if !std::mem::take(&mut pending[vertex]) {
            continue;
        }
        let (centre, normal, k) =
            (surface.positions()[vertex], surface.normals()[vertex], surface.curvatures()[vertex]);
        let mut add = |from: f32, to: f32, direction: Vector3<f32>| {
            let end = |reach: f32| End::at(centre + direction * (reach * half), Joint::LOOSE);
            found.push(Segment { ends: [end(from), end(to)], triangle: corner / 3 });
        };
        let e2 = normal.cross(&k.e1);
        match family {
            Family::Normals => add(0.0, 2.0, normal),
            Family::FirstDirections => add(-1.0, 1.0, k.e1),
            Family::SecondDirections => add(-1.0, 1.0, e2),
            // On a saddle, k1 u² + k2 w² = 0 has two solutions.
            _ if k.k1 * k.k2 < 0.0 => {
                let (u, w) = ((k.k2 / (k.k2 - k.k1)).sqrt(), (k.k1 / (k.k1 - k.k2)).sqrt());
                add(-1.0, 1.0, k.e1 * u + e2 * w);
                add(-1.0, 1.0, k.e1 * u - e2 * w);
            }
            _ => {}
        }
    }
    found
}
