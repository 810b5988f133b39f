//! Cutting a mesh so that every vertex has one normal.
//!
//! A component whose winding is inconsistent has no continuous normal, but its *orientation double cover* has. The
//! cover holds each triangle twice, once for each side, and where two neighbours clash each joins the other's reversed
//! twin.

use super::groups::{Components, split_into_fans};
use super::indexed::Mesh;
use super::indices::{NONE, clash, reversed};

/// A mesh in which the triangles around each vertex form one smooth, consistently wound fan.
pub(crate) struct Cut {
    /// It has no labels, and its creases have become rims.
    pub mesh: Mesh,
    /// This many triangles are the original ones, in their order and winding. Reversed twins follow them.
    pub drawn: usize,
    /// The vertex of the original mesh that each vertex copies. Original vertices keep their numbers.
    pub source_vertex: Vec<u32>,
}

impl Mesh {
    /// Whether it has a rim, or neighbours that are wound apart.
    pub(crate) fn may_show_its_back(&self) -> bool {
        let adjacency = self.adjacency();
        adjacency.is_open() || adjacency.has_clash(&self.triangles)
    }

    /// The same surface, split along creases, at non-manifold edges and where fans meet only at a vertex.
    ///
    /// A triangle that repeats a vertex comes apart from the rest, with three vertices of its own.
    pub(crate) fn cut(&self) -> Cut {
        let adjacency = self.adjacency();
        let on_crease = self.crease_flags();
        let smooth = adjacency.pairs().filter(|pair| !on_crease[pair[0] as usize]);
        let clashes = |&pair: &[u32; 2]| clash(&self.triangles, pair);

        let mut triangles = self.triangles.clone();
        let source_vertex = if adjacency.may_clash() && smooth.clone().any(|pair| clashes(&pair)) {
            let components =
                Components::across(&self.triangles, &adjacency, |half_edge| !on_crease[half_edge as usize]);
            let mut doubled = vec![false; components.count];
            smooth.clone().filter(clashes).for_each(|pair| doubled[components.of_half_edge(pair[0])] = true);
            let mut twins = vec![NONE; triangles.len()];
            for t in (0..twins.len()).filter(|&t| doubled[components.of_triangle[t] as usize]) {
                twins[t] = triangles.len() as u32;
                triangles.push(reversed(triangles[t]));
            }

            let back = |half: u32| Some(twins[half as usize / 3]).filter(|&t| t != NONE).map(|t| 3 * t + 2 - half % 3);
            let lifted = smooth.flat_map(|[a, b]| match back(a).zip(back(b)) {
                Some((back_a, back_b)) if clashes(&[a, b]) => [Some([a, back_b]), Some([back_a, b])],
                backs => [Some([a, b]), backs.map(Into::into)],
            });
            split_into_fans(&mut triangles, self.positions.len(), lifted.flatten(), |_| true)
        } else {
            split_into_fans(&mut triangles, self.positions.len(), smooth, |_| true)
        };

        let positions = source_vertex.iter().map(|&v| self.positions[v as usize]).collect();
        let mesh = self.with_geometry(positions, triangles);
        Cut { mesh, drawn: self.triangles.len(), source_vertex }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::indices::ends;
    use crate::mesh::shapes;

    fn euler_characteristic(mesh: &Mesh) -> isize {
        let adjacency = mesh.adjacency();
        let edges = adjacency.pairs().count() + adjacency.rims().count();
        (mesh.positions.len() + mesh.triangles.len()) as isize - edges as isize
    }

    fn creased_cube() -> Mesh {
        let mut cube = shapes::cube();
        let edges = (0..36).map(|half_edge| ends(&cube.triangles, half_edge));
        cube.creases = edges.filter(|&[a, b]| a < b && (a ^ b).is_power_of_two()).collect();
        cube
    }

    #[test]
    fn a_smooth_mesh_is_unchanged() {
        let sphere = shapes::sphere(2);
        let cut = sphere.cut();
        assert_eq!((cut.mesh.triangles, cut.mesh.positions), (sphere.triangles, sphere.positions));
    }

    #[test]
    fn a_creased_cube_falls_into_six_squares() {
        let cube = creased_cube();
        let cut = cube.cut();
        assert_eq!((cut.mesh.positions.len(), cut.drawn, euler_characteristic(&cut.mesh)), (24, 12, 6));
        let originals: Vec<_> = cut.mesh.triangles.iter().map(|t| t.map(|v| cut.source_vertex[v as usize])).collect();
        assert_eq!(originals, cube.triangles);
    }

    #[test]
    fn a_creased_cube_keeps_its_shape_and_creases_through_subdivision() {
        let fine = creased_cube().subdivided(2).unwrap();
        assert!((fine.area() - 24.0).abs() < 1e-5);
        assert_eq!((fine.creases.len(), fine.cut().mesh.positions.len()), (48, 6 * 25));
    }

    #[test]
    fn a_bow_tie_and_a_fin_come_apart() {
        let points = vec![[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., -1., 0.], [0., 0., 1.]];
        let vertices_after = |triangles| Mesh::new(points.clone(), triangles).unwrap().cut().mesh.positions.len();
        assert_eq!(vertices_after(vec![[0, 1, 2], [0, 3, 4]]), 6);
        assert_eq!(vertices_after(vec![[0, 1, 2], [1, 0, 3], [0, 1, 4]]), 9);
    }

    #[test]
    fn a_klein_bottle_is_covered_by_a_torus() {
        let bottle = (shapes::named("klein").unwrap().build)();
        let Cut { mesh, drawn, .. } = bottle.cut();
        assert_eq!((drawn, mesh.triangles.len()), (bottle.triangles.len(), 2 * bottle.triangles.len()));
        let adjacency = mesh.adjacency();
        assert_eq!(2 * adjacency.pairs().filter(|&pair| !clash(&mesh.triangles, pair)).count(), 6 * drawn);
        assert_eq!((Components::new(&mesh.triangles, &adjacency).count, euler_characteristic(&mesh)), (1, 0));
    }
}
