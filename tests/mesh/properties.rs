//! Seeded property tests: damaged files never panic.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::samples::every_format;
use crate::{assert_valid, read};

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

}
