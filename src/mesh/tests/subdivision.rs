//! Loop subdivision, and the generated shapes.

use std::f64::consts::{PI, TAU};

use crate::limits;
use crate::mesh::{Adjacency, Mesh, shapes};

use super::{Flaws, assert_bounds, assert_near, flaws, points, volume};

#[test]
fn a_tetrahedron_moves_by_loops_weights() {
    let corners = vec![[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
    let coarse = Mesh::new(corners, vec![[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]).unwrap();
    let fine = coarse.subdivided(1).unwrap();
    // At valence 3 a vertex keeps 7/16 of itself, and its neighbours sum to its negative.
    points(&fine)[0].iter().for_each(|&x| assert_near(x, 7.0 / 16.0 - 3.0 / 16.0));
    assert_bounds(&fine, [[-0.5; 3], [0.5; 3]]);
    assert_eq!((fine.triangles().len(), flaws(&fine), fine.placement()), (16, Flaws::default(), coarse.placement()));
}

#[test]
fn a_round_rim_follows_its_spline_and_a_corner_stays() {
    let [x, y, z] = points(&shapes::cylinder(1.0, 2.0, 8, 1).subdivided(1).unwrap())[0];
    assert_near(x.hypot(z), 0.75 + (TAU / 8.0).cos() / 4.0);
    assert_near(y, -1.0);
    let rectangle = vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
    assert_near(Mesh::new(rectangle, vec![[0, 1, 2], [0, 2, 3]]).unwrap().subdivided(3).unwrap().area(), 2.0);
}

#[test]
fn winding_does_not_change_the_surface() {
    let sphere = shapes::sphere(1);
    let mut triangles = sphere.triangles().to_vec();
    triangles.iter_mut().step_by(3).for_each(|triangle| triangle.reverse());
    let muddled = Mesh::new(points(&sphere), triangles).unwrap();
    assert_near(muddled.subdivided(2).unwrap().area(), sphere.subdivided(2).unwrap().area());
}

#[test]
fn a_non_manifold_edge_is_split_once() {
    let corners = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0]];
    let fine = Mesh::new(corners, vec![[0, 1, 2], [1, 0, 3], [0, 1, 4]]).unwrap().subdivided(1).unwrap();
    assert_eq!((fine.positions().len(), flaws(&fine).non_manifold), (5 + 7, 6));
    assert_near(fine.area(), 1.5);
}

#[test]
fn too_much_subdivision_is_refused() {
    for steps in [limits::SUBDIVISIONS, u32::MAX] {
        assert!(shapes::sphere(3).subdivided(steps).unwrap_err().to_string().contains("past the limit"));
    }
}

#[test]
fn shapes_have_their_sizes() {
    let vertices = |name| (shapes::named(name).unwrap().build)().positions().len();
    assert_eq!((vertices("golfball"), vertices("roundedcube")), (122_882, 1_538));
    assert_near(volume(&shapes::cube()), 8.0);
    assert_near(shapes::cylinder(2.0, 3.0, 1000, 2).area(), TAU * 6.0);
    assert!((volume(&shapes::sphere(5)) / (4.0 / 3.0 * PI) - 1.0).abs() < 1e-3);
    assert!((volume(&shapes::torus(3.0, 1.0, 200, 200)) / (TAU * 3.0 * PI) - 1.0).abs() < 1e-3);
}

#[test]
fn the_adjacency_that_is_handed_on_is_the_true_one() {
    for name in ["klein", "tablecloth", "cube"] {
        let repaired = (shapes::named(name).unwrap().build)().repaired().unwrap().0;
        for mesh in [repaired.subdivided(1).unwrap(), repaired] {
            let fresh = Adjacency::new(&mesh.triangles, mesh.positions.len());
            assert!(mesh.known_adjacency.unwrap().pairs().eq(fresh.pairs()), "{name}");
        }
    }
}
