//! Seeded property tests: damaged files never panic, and repair keeps its promises on any triangles.

use std::collections::HashSet;

use drypoint::mesh::{Mesh, shapes};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::repair::Draft;
use crate::samples::every_format;
use crate::{Flaws, assert_near, flaws, read, volume};

/// What every `Mesh` promises.
fn assert_valid(mesh: &Mesh) {
    let used: HashSet<u32> = mesh.triangles().as_flattened().iter().copied().collect();
    assert!(!used.is_empty() && used == (0..mesh.positions().len() as u32).collect());
    assert!(mesh.positions().iter().all(|point| point.norm() < 1.001));
}

fn assert_valid_or_refused(name: &str, bytes: &[u8]) {
    match read(name, bytes) {
        Ok(mesh) => assert_valid(&mesh),
        Err(error) => assert!(error.to_string().contains(name) && !error.to_string().contains('\n'), "{error}"),
    }
}

#[test]
fn a_file_cut_off_anywhere_is_valid_or_refused() {
    for (name, bytes) in every_format() {
        (0..bytes.len()).for_each(|length| assert_valid_or_refused(name, &bytes[..length]));
    }
}

/// Bytes to put in place of one: noise, or what a parser finds hard.
fn replacement() -> impl Strategy<Value = Vec<u8>> {
    let words = ["", "-1", "0", "9", "4294967295", "18446744073709551615", "1e308", "nan", "\\\n", "\r", " ", "#"];
    prop_oneof![any::<u8>().prop_map(|byte| vec![byte]), select(words.map(Vec::from).to_vec())]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_file_is_valid_or_refused(
        (name, mut bytes) in select(every_format()),
        edits in vec((any::<Index>(), replacement()), 1..4),
    ) {
        for (place, replacement) in edits {
            let place = place.index(bytes.len());
            bytes.splice(place..=place, replacement);
        }
        assert_valid_or_refused(name, &bytes);
    }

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
