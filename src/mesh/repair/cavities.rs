//! Which closed shells lie inside which.
//!
//! A point is inside a shell if a ray from it, here along +z, crosses the shell an odd number of times. A shell is
//! taken to be inside another if its six extreme vertices are.

use nalgebra::Vector3;

use crate::mesh::groups::Components;
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::NONE;
use crate::parallel::gathered;

/// With more shells than this the search would not be linear, and all of them are taken for solids.
const MOST_SHELLS: usize = 1024;

/// For each component, the largest shell around it. `shells` has the signed volume of each component that is closed.
///
/// Where all the shells face the same way there is no cavity, and nothing is searched for.
pub(super) fn outermost_containers(mesh: &Mesh, components: &Components, shells: &[Option<f64>]) -> Vec<Option<usize>> {
    let mut containers = vec![None; shells.len()];
    let volumes = || shells.iter().flatten();
    if volumes().all(|&volume| volume >= 0.0)
        || volumes().all(|&volume| volume < 0.0)
        || volumes().count() > MOST_SHELLS
    {
        return containers;
    }
    let size = |component: usize| shells[component].map_or(0.0, f64::abs);
    let probes = probes(mesh, components, shells);

    // Each crossing is (inner shell, outer shell, probe).
    let mut crossings = gathered(mesh.triangles.len(), 1024, |index| {
        let (corners, outer) = (mesh.triangles[index].map(|v| mesh.point(v)), components.of_triangle[index] as usize);
        let [left, right] = [f64::min, f64::max].map(|pick| pick(pick(corners[0].x, corners[1].x), corners[2].x));
        let from_left = probes.iter().enumerate().skip(probes.partition_point(|probe| probe.0.x < left));
        let below = from_left.take_while(move |(_, probe)| probe.0.x <= right);
        let hits = below.filter(move |(_, (point, inner))| size(*inner) < size(outer) && is_above(corners, point));
        hits.map(move |(probe, &(_, inner))| (inner, outer, probe))
    });
    crossings.sort_unstable();
    for of_pair in crossings.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (inner, outer, _) = of_pair[0];
        let inside = of_pair.chunk_by(|a, b| a == b).filter(|of_probe| of_probe.len() % 2 == 1).count();
        if inside == 6 && containers[inner].is_none_or(|known| size(known) < size(outer)) {
            containers[inner] = Some(outer);
        }
    }
    containers
}

/// The six extreme vertices of every shell, each with its component, sorted by x.
fn probes(mesh: &Mesh, components: &Components, shells: &[Option<f64>]) -> Vec<(Vector3<f64>, usize)> {
    let mut extremes = vec![[NONE; 6]; shells.len()];
    for (corner, &vertex) in (0..).zip(mesh.triangles.as_flattened()) {
        for (side, best) in extremes[components.of_half_edge(corner)].iter_mut().enumerate() {
            let reach = |v: u32| mesh.positions[v as usize][side / 2] * [1.0, -1.0][side % 2];
            if *best == NONE || reach(vertex) > reach(*best) {
                *best = vertex;
            }
        }
    }
    let closed = extremes.iter().enumerate().filter(|&(component, _)| shells[component].is_some());
    let mut probes: Vec<_> =
        closed.flat_map(|(component, vertices)| vertices.map(|v| (mesh.point(v), component))).collect();
    probes.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    probes
}

/// Whether the ray from `point` along +z crosses a triangle. A ray through an edge crosses the triangle on one side.
fn is_above([a, b, c]: [Vector3<f64>; 3], point: &Vector3<f64>) -> bool {
    let passes_on_the_right = |&(from, to): &(Vector3<f64>, Vector3<f64>)| {
        // Both triangles at an edge must do the same sum.
        let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
        (low.y..high.y).contains(&point.y) && (high - low).xy().perp(&(point - low).xy()) > 0.0
    };
    let normal = (b - a).cross(&(c - a));
    [(a, b), (b, c), (c, a)].into_iter().filter(passes_on_the_right).count() == 1
        && (a - point).dot(&normal) * normal.z > 0.0
}
