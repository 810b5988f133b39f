//! Triangle meshes. Triangles wind counter-clockwise seen from outside.

mod aabb;
mod adjacency;
mod conventions;
mod cut;
mod edge_table;
mod groups;
mod indexed;
mod indices;
mod parts;
mod placement;
mod repair;
mod shading;
pub mod shapes;
mod solid;
mod split;
mod subdivide;
mod supplied;
mod survey;
#[cfg(test)]
mod tests;
mod weld;

pub(crate) use aabb::Aabb;
pub(crate) use adjacency::{Across, Adjacency};
pub(crate) use conventions::{Conventions, Origin};
pub(crate) use edge_table::EdgeTable;
pub(crate) use groups::Sets;
pub(crate) use indexed::check_size;
pub use indexed::{Mesh, SourceCounts};
pub(crate) use indices::{NONE, repeats_a_vertex, retain_flagged, reversed};
pub(crate) use parts::{Contents, FileCamera, Instance, Label, Labels, Material, NamedPart};
pub use placement::Placement;
pub(crate) use placement::{Similarity, box_around, box_of_boxes};
pub use repair::Repairs;
pub(crate) use shading::{MOST_SHADED_TRIANGLES, Shading};
pub(crate) use solid::{Cylinder, Guide, Relief, Role, STEEPEST_BEVEL, Solid, Trait};
pub(crate) use supplied::{LocalShape, Supplied};
pub(crate) use survey::Survey;
pub(crate) use weld::first_equal;
