//! What is seen of a surface: one projection, one rasteriser, and exact queries.

mod depth_map;
mod hit;
mod lanes;
mod near_plane;
mod occlusion;
mod projector;
pub(crate) mod raster;
mod sight_plane;
#[cfg(test)]
mod tests;
mod traversal;

pub(crate) use depth_map::DepthMap;
pub(crate) use hit::Hit;
pub(crate) use near_plane::with_near_plane;
pub(crate) use occlusion::{Span, spans};
pub(crate) use projector::{Bounds, Projector, precise};
pub(crate) use sight_plane::OcclusionRule;
