//! What a hierarchy of instances amounts to. A small file can describe a vast scene, so this is checked first.

use super::geometry::{Geometry, check_room};
use super::names::LONGEST_NAME;
use super::refusal::malformed;
use crate::mesh::{Label, NamedPart};
use crate::{Error, MeshError, Result, limits};

/// The totals of a node and its descendants, each counted as often as it appears.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub depth: usize,
    pub instances: u64,
    pub vertices: u64,
    pub triangles: u64,
}

impl Census {
    pub fn add(&mut self, other: Self) {
        self.depth = self.depth.max(other.depth);
        self.instances = self.instances.saturating_add(other.instances);
        self.vertices = self.vertices.saturating_add(other.vertices);
        self.triangles = self.triangles.saturating_add(other.triangles);
    }

    /// Refuses a scene past the limits, or that would not fit beside the bytes that the reader `holds`. `nodes` is
    /// the format's word for them.
    pub fn check(&self, nodes: &str, holds: u64) -> Result<()> {
        check_depth(self.depth, nodes)?;
        let (count, limit) = (self.instances, limits::GLTF_INSTANCES as u64);
        if count > limit {
            return Err(Error::Mesh(MeshError::PastLimit { what: "nodes and instances", count, limit }));
        }
        let labels = if count > 1 { self.triangles.saturating_mul(size_of::<Label>() as u64) } else { 0 };
        let parts = count * (size_of::<NamedPart>() + LONGEST_NAME) as u64;
        check_room(self.vertices, self.triangles, holds.saturating_add(labels).saturating_add(parts))
    }
}

impl Geometry {
    /// Makes room for a scene whose census has been checked.
    pub fn reserve(&mut self, census: &Census) {
        self.positions.reserve_exact(census.vertices as usize);
        self.triangles.reserve_exact(census.triangles as usize);
    }
}

/// A cycle is found as a hierarchy that is too deep.
pub(super) fn check_depth(depth: usize, nodes: &str) -> Result<()> {
    let limit = limits::GLTF_DEPTH;
    match depth > limit {
        true => Err(malformed(format!("its {nodes} form a cycle, or are nested past the limit of {limit} levels"))),
        false => Ok(()),
    }
}
