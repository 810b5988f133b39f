//! Line drawings from 3D meshes.

mod error;
pub mod limits;
pub mod mesh;

pub use error::{Error, Result};
