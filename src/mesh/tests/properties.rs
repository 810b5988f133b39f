//! Seeded property tests: repair keeps its promises on any triangles.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::repair::Draft;
use super::{Flaws, assert_near, assert_valid, flaws, volume};
use crate::mesh::indices::{clash, ends, ordered};
use crate::mesh::{Across, Adjacency, Mesh, repeats_a_vertex, shapes};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    /// Few coordinates and few vertices make for coincidences of every kind.
    #[test]
    fn any_triangles_are_repaired_or_refused(
        points in vec([(); 3].map(|()| select(vec![0.0, 1e-7, 1e-3, 1.0, 2.0])), 10),
        triangles in vec([0..10_u32, 0..10, 0..10], 1..25),
    ) {
        match Mesh::new(points, triangles).and_then(Mesh::repaired) {
            Ok((mesh, repairs)) => {
                assert_valid(&mesh);
                assert_valid(&mesh.subdivided(1).unwrap());
                let faces = mesh.triangles().iter().map(|&(mut face)| { face.sort_unstable(); face });
                let distinct: HashSet<_> = faces.filter(|[a, b, c]| a != b && b != c).collect();
                prop_assert_eq!(distinct.len(), mesh.triangles().len());
                prop_assert_eq!((repairs.open, repairs.orientable), (flaws(&mesh).rims > 0, flaws(&mesh).clashes == 0));
            }
            Err(error) => prop_assert!(["any area", "one point"].iter().any(|cause| error.to_string().contains(cause))),
        }
    }

    /// Half the corners are one of two vertices, whose stars so overflow.
    #[test]
    fn adjacency_pairs_the_half_edges_that_have_the_same_ends(
        triangles in vec([(); 3].map(|()| prop_oneof![0..2_u32, 0..24_u32]), 1..40),
    ) {
        let (adjacency, edge) = (Adjacency::new(&triangles, 24), |half_edge| ordered(ends(&triangles, half_edge)));
        let proper = (0..3 * triangles.len() as u32).filter(|&own| !repeats_a_vertex(&triangles[own as usize / 3]));
        for own in proper.clone() {
            let others: Vec<_> = proper.clone().filter(|&other| other != own && edge(other) == edge(own)).collect();
            let expected = match others[..] { [] => Across::Rim, [other] => Across::One(other), _ => Across::Many };
            prop_assert_eq!(adjacency.across(own), expected);
        }
        prop_assert_eq!(adjacency.has_clash(&triangles), adjacency.pairs().any(|pair| clash(&triangles, pair)));
    }

    #[test]
    fn a_spoiled_torus_is_restored(
        order in Just((0..96_usize).collect::<Vec<_>>()).prop_shuffle(),
        faults in vec(0..6, 96),
        unweld: bool,
    ) {
        let torus = shapes::torus(2.0, 1.0, 8, 6);
        let spoil = |(t, fault): (usize, i32)| {
            let [a, b, c] = torus.triangles()[t];
            match fault {
                0 | 1 => vec![[c, b, a]],
                2 => vec![[b, a, c], [a, b, c]],
                3 => vec![[a, b, b], [b, c, a]],
                _ => vec![[a, b, c]],
            }
        };
        let draft = Draft { triangles: order.into_iter().zip(faults).flat_map(spoil).collect(), ..Draft::of(&torus) };
        let (mesh, _) = if unweld { draft.unwelded() } else { draft }.repaired();
        prop_assert_eq!((mesh.positions().len(), mesh.triangles().len(), flaws(&mesh)), (48, 96, Flaws::default()));
        assert_near(volume(&mesh), volume(&torus));
    }
}
