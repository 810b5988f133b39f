//! The triangles of one glTF mesh, in its own coordinates or posed by a skin.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use nalgebra::{Matrix4, Vector4};

use super::buffers::Asset;
use super::schema::{Document, Mesh, Primitive};
use super::{compression, damaged, entry};
use crate::input::{Geometry, Parsed};
use crate::input::{check_size, index_out_of_range};
use crate::limits;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// The primitives that are surfaces, each with its mode and the accessor of its positions.
fn surfaces(mesh: &Mesh) -> impl Iterator<Item = (&Primitive, u32, usize)> {
    mesh.primitives.iter().filter_map(|primitive| {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        (TRIANGLES..=FAN).contains(&mode).then_some((primitive, mode, *primitive.attributes.get("POSITION")?))
    })
}

/// How many vertices and triangles the accessors of a mesh declare.
pub(super) fn declared_size(document: &Document, mesh: &Mesh) -> Parsed<[u64; 2]> {
    let count = |accessor| entry(&document.accessors, accessor, "accessor").map(|accessor| accessor.count as u64);
    let (mut vertices, mut triangles, mut seen) = (0_u64, 0_u64, HashSet::new());
    for (primitive, mode, positions) in surfaces(mesh) {
        if seen.insert(positions) {
            vertices = vertices.saturating_add(count(positions)?);
        }
        let corners = count(primitive.indices.unwrap_or(positions))?;
        triangles = triangles.saturating_add(if mode == TRIANGLES { corners / 3 } else { corners });
    }
    Ok([vertices, triangles])
}

/// Reads a mesh. `joints` holds the matrix of each joint of its skin, or nothing if it has none.
pub(super) fn read(asset: &Asset, mesh: &Mesh, joints: &[Matrix4<f64>]) -> Parsed<Geometry> {
    let mut geometry = Geometry::default();
    // Primitives that differ only in material often share all their vertices.
    let mut known = HashMap::new();
    for (primitive, mode, positions) in surfaces(mesh) {
        let source = Source::new(asset, primitive)?;
        let key = (positions, primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view));
        if let Entry::Vacant(unread) = known.entry(key) {
            let points = source.posed(joints)?;
            check_size((geometry.positions.len() + points.len()) as u64, 0)?;
            unread.insert((geometry.positions.len() as u32, points.len() as u32));
            geometry.positions.extend(points);
        }
        let (first, count) = known[&key];

        let mut corners = source.corners(count)?;
        if let Some(corner) = corners.iter().find(|&&corner| corner >= count) {
            return Err(index_out_of_range(corner, count as usize));
        }
        corners.iter_mut().for_each(|corner| *corner += first);
        match mode {
            STRIP if source.draco.is_none() => geometry.add_strip(&corners),
            FAN if source.draco.is_none() => geometry.add_fan(&corners),
            _ => geometry.triangles.extend(corners.as_chunks().0),
        }
    }
    Ok(geometry)
}

/// A primitive's data, whether in accessors or in Draco.
struct Source<'a, 'file> {
    asset: &'a Asset<'file>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
}

impl<'a, 'file> Source<'a, 'file> {
    fn new(asset: &'a Asset<'file>, primitive: &'a Primitive) -> Parsed<Self> {
        let indices = primitive.indices.and_then(|accessor| asset.document.accessors.get(accessor));
        let most_faces = indices.map_or(limits::TRIANGLES, |accessor| accessor.count) as u64;
        let decode = |view| compression::draco(asset.view(view)?.0, most_faces);
        let draco = primitive.extensions.draco.as_ref().map(|draco| decode(draco.buffer_view)).transpose()?;
        Ok(Self { asset, primitive, draco })
    }

    fn corners(&self, vertex_count: u32) -> Parsed<Vec<u32>> {
        match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => Ok(draco.faces().as_flattened().iter().map(|point| point.0).collect()),
            (None, Some(accessor)) => self.asset.read(accessor, |[index]| index as i64 as u32),
            (None, None) => Ok((0..vertex_count).collect()),
        }
    }

    /// The values of an attribute, or none if the primitive lacks it.
    fn attribute<const N: usize>(&self, name: &str) -> Parsed<Vec<[f64; N]>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let Some((draco, &id)) = self.draco.as_ref().zip(id) else { return self.asset.read(accessor, |value| value) };

        let storage = entry(&self.asset.document.accessors, accessor, "accessor")?.storage;
        let attribute =
            draco.attribute_by_unique_id(id).ok_or_else(|| damaged(format!("its Draco data lacks {name}")))?;
        let numbers = attribute.read_f32s(draco.num_points(), N);
        Ok(numbers.as_chunks().0.iter().map(|value| value.map(|x| storage.dequantised(x.into()))).collect())
    }

    /// The positions, each moved by the weighted mean of its joints' matrices.
    fn posed(&self, joints: &[Matrix4<f64>]) -> Parsed<Vec<[f64; 3]>> {
        let mut points = self.attribute::<3>("POSITION")?;
        if joints.is_empty() {
            return Ok(points);
        }
        // In homogeneous coordinates the last entry gathers the total weight.
        let mut sums = vec![Vector4::zeros(); points.len()];
        for set in (0..).take_while(|set| self.primitive.attributes.contains_key(&format!("JOINTS_{set}"))) {
            let indices = self.attribute::<4>(&format!("JOINTS_{set}"))?;
            let weights = self.attribute::<4>(&format!("WEIGHTS_{set}"))?;
            for ((sum, &[x, y, z]), (indices, weights)) in sums.iter_mut().zip(&points).zip(indices.iter().zip(weights))
            {
                for (&index, weight) in indices.iter().zip(weights).filter(|pair| pair.1 != 0.0) {
                    *sum += entry(joints, index as usize, "joint")? * Vector4::new(x, y, z, 1.0) * weight;
                }
            }
        }
        for (point, sum) in points.iter_mut().zip(sums).filter(|pair| pair.1.w != 0.0) {
            *point = (sum.xyz() / sum.w).into();
        }
        Ok(points)
    }
}
