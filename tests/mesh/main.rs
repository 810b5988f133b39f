//! Reading meshes, through the public API.

mod damage;
mod gltf;
mod limits;
#[path = "../../src/mesh/tests/measure.rs"]
mod measure;
mod parts;
mod properties;
mod readers;
mod samples;
mod three_mf;

use drypoint::Mesh;
use measure::*;

/// Reads `bytes` as a file of this name.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> drypoint::Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Mesh::read(folder.path().join(name))
}

/// Checks that a file is refused, with a message that names it and holds each of `words`.
#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = read(name, bytes).expect_err("the file was accepted").to_string();
    assert!(message.contains(name) && words.iter().all(|word| message.contains(word)), "{message}");
}
