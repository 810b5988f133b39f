//! 3MF, by its core specification and the production extension: the triangles of the build, in the root model's unit.

mod build;
mod model;
mod package;
mod xml;

pub(super) use build::parse;
pub(super) use package::SIGNATURE;
