//! Triangle meshes. Triangles wind counter-clockwise seen from outside.

mod adjacency;
mod conventions;
mod cut;
mod groups;
mod indexed;
mod indices;
mod placement;
mod repair;
pub mod shapes;
mod subdivide;
mod survey;
#[cfg(test)]
mod tests;
mod weld;

pub(crate) use adjacency::{Across, Adjacency};
pub(crate) use conventions::Conventions;
pub(crate) use groups::Sets;
pub(crate) use indexed::check_size;
pub use indexed::{Mesh, SourceCounts};
pub(crate) use indices::{BLOCK, NONE, repeats_a_vertex, reversed};
pub use placement::Placement;
pub(crate) use placement::box_around;
pub use repair::Repairs;
pub(crate) use survey::Survey;
pub(crate) use weld::first_equal;
