//! The triangles of one glTF mesh, morphed, and in its own coordinates or posed by a skin.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use nalgebra::{Matrix4, Vector3, Vector4};

use super::buffers::Asset;
use super::schema::{Document, Mesh, Primitive, entry};
use super::{compression, materials};
use crate::input::geometry::Geometry;
use crate::input::names::Materials;
use crate::input::refusal::{malformed, out_of_range, zeroed};
use crate::input::zeros;
use crate::mesh::{Label, MOST_SHADED_TRIANGLES, Shading, check_size};
use crate::{Result, limits};

const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// A position at the origin is sound, but not with this many zeros after it in place of other attributes.
const TELLING_ZEROS: usize = 32;

/// The primitives that are surfaces, each with its mode and the accessor of its positions.
fn surfaces(mesh: &Mesh) -> impl Iterator<Item = (&Primitive, usize, usize)> {
    mesh.primitives.iter().filter_map(|primitive| {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        (TRIANGLES..=FAN).contains(&mode).then_some((primitive, mode, *primitive.attributes.get("POSITION")?))
    })
}

/// How many vertices and triangles the accessors of a mesh declare.
pub(super) fn declared_size(document: &Document, mesh: &Mesh) -> Result<[u64; 2]> {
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

/// Reads a mesh under these morph `weights`. `joints` holds the matrix of each joint of its skin, or nothing if it has
/// none.
pub(super) fn read(
    asset: &Asset,
    mesh: &Mesh,
    weights: &[f64],
    joints: &[Matrix4<f64>],
    materials: &mut Materials,
) -> Result<Geometry> {
    let (mut geometry, is_shaded) =
        (Geometry::default(), declared_size(asset.document, mesh)?[1] <= MOST_SHADED_TRIANGLES as u64);
    let mut known_normals = HashMap::new();
    // Primitives that differ only in material often share all their vertices.
    let mut known = HashMap::new();
    for (primitive, mode, positions) in surfaces(mesh) {
        let source = Source::new(asset, primitive)?;
        let key = (positions, primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view), &primitive.targets);
        let mut stored = None;
        if let Entry::Vacant(unread) = known.entry(key) {
            let points = source.attribute::<3>("POSITION")?;
            check_size((geometry.positions.len() + points.len()) as u64, 0)?;
            unread.insert((geometry.positions.len() as u32, points.len() as u32));
            stored = source.ends_in_zeros(positions)?.then(|| points.clone());
            geometry.positions.extend(source.posed(source.morphed(points, weights)?, joints)?);
        }
        let (first, count) = known[&key];

        let start = geometry.triangles.len();
        source.add_triangles(mode, count, &mut geometry)?;
        let triangles = &mut geometry.triangles[start..];
        if let Some(points) = stored {
            source.check_positions(positions, &points, triangles)?;
        }
        let normals = known_normals.entry((primitive.attributes.get("NORMAL"), first));
        let normals = normals.or_insert_with(|| if is_shaded { source.shading(count) } else { Vec::new() });
        let material = materials::number(asset.document, primitive.material, materials);
        let shading = |vertex: u32| normals.get(vertex as usize).copied().unwrap_or_default();
        geometry.labels.append(start, triangles.iter().map(|t| Label { part: 0, material, shading: t.map(shading) }));
        triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner += first);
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
    fn new(asset: &'a Asset<'file>, primitive: &'a Primitive) -> Result<Self> {
        let indices = primitive.indices.and_then(|accessor| asset.document.accessors.get(accessor));
        let most_faces = indices.map_or(limits::TRIANGLES, |accessor| accessor.count) as u64;
        let decode = |view| compression::draco(asset.view(view)?.0, most_faces);
        let draco = primitive.extensions.draco.as_ref().map(|draco| decode(draco.buffer_view)).transpose()?;
        Ok(Self { asset, primitive, draco })
    }

    /// Adds the triangles, with the primitive's own numbers for its vertices.
    fn add_triangles(&self, mode: usize, vertex_count: u32, geometry: &mut Geometry) -> Result<()> {
        let corners = self.corners(vertex_count)?;
        if let Some(corner) = corners.iter().find(|&&corner| corner >= vertex_count) {
            return Err(out_of_range(corner, vertex_count as usize));
        }
        let tail = self.primitive.indices.filter(|_| self.draco.is_none()).and_then(|i| self.asset.zero_tail(i, 1));
        match mode {
            STRIP | FAN if tail.as_ref().is_some_and(|tail| tail.reach.wiped >= 2) => return Err(zeroed()),
            STRIP if self.draco.is_none() => geometry.add_strip(&corners),
            FAN if self.draco.is_none() => geometry.add_fan(&corners),
            _ => {
                let (triangles, spare) = corners.as_chunks();
                if let Some(tail) = tail {
                    let zeros = tail.zeros.saturating_sub(spare.len() * tail.size);
                    zeros::check_indices(triangles, vertex_count as usize, zeros, tail.size, false)?;
                }
                geometry.triangles.extend(triangles);
            }
        }
        Ok(())
    }

    /// At each vertex. With no normals, glTF asks for flat shading. Normals that cannot be read say nothing.
    fn shading(&self, vertex_count: u32) -> Vec<Shading> {
        match self.primitive.attributes.contains_key("NORMAL") {
            true => self.attribute("NORMAL").unwrap_or_default().into_iter().map(Shading::normal).collect(),
            false => vec![Shading::FLAT; vertex_count as usize],
        }
    }

    /// Whether the view that holds the positions reaches into the zeros that its buffer ends in.
    fn ends_in_zeros(&self, positions: usize) -> Result<bool> {
        let draco = self.primitive.extensions.draco.as_ref().map(|draco| draco.buffer_view);
        let view = draco.or(self.asset.document.accessors[positions].storage.buffer_view);
        view.map_or(Ok(false), |view| Ok(self.asset.zeros_in_view(view)? > 0))
    }

    /// Refuses positions that end in zeros if they leave the box that their accessor declares, or spoil the surface.
    fn check_positions(&self, positions: usize, points: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<()> {
        let accessor = &self.asset.document.accessors[positions];
        let tail = self.asset.zero_tail(positions, 3).filter(|_| self.draco.is_none());
        let corner = |numbers: &Option<Vec<Option<f64>>>| match numbers.as_deref()? {
            &[Some(x), Some(y), Some(z)] => Some(Vector3::new(x, y, z).map(|x| accessor.storage.dequantised(x))),
            _ => None,
        };
        if let Some((low, high)) = corner(&accessor.min).zip(corner(&accessor.max)) {
            let slack = 0.01 * (high - low).max();
            let is_outside =
                |&point: &[f64; 3]| (low - Vector3::from(point)).max().max((Vector3::from(point) - high).max()) > slack;
            // In compressed data the tail bears on every vertex. Otherwise a box that misses the first is merely wrong.
            let is_spared = tail.is_some() && points.first().is_some_and(is_outside);
            let is_reached = self.draco.is_some() || tail.is_some() || self.asset.is_compressed(accessor);
            if is_reached && slack > 0.0 && !is_spared && points.iter().any(is_outside) {
                return Err(zeroed());
            }
        }
        match tail {
            Some(tail) if tail.reach.wiped > 0 && tail.beyond >= TELLING_ZEROS => Err(zeroed()),
            Some(tail) => zeros::check_positions(points, triangles, tail.reach),
            None => Ok(()),
        }
    }

    fn corners(&self, vertex_count: u32) -> Result<Vec<u32>> {
        match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => Ok(draco.faces().as_flattened().iter().map(|point| point.0).collect()),
            (None, Some(accessor)) => self.asset.read(accessor, |[index]| index as i64 as u32),
            (None, None) => Ok((0..vertex_count).collect()),
        }
    }

    /// The values of an attribute, or none if the primitive lacks it.
    fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let Some((draco, &id)) = self.draco.as_ref().zip(id) else {
            return match name {
                "WEIGHTS_0" => self.asset.read_nonzero(accessor, 1),
                _ => self.asset.read(accessor, |value| value),
            };
        };

        let storage = entry(&self.asset.document.accessors, accessor, "accessor")?.storage;
        let attribute =
            draco.attribute_by_unique_id(id as u32).ok_or_else(|| malformed(format!("its Draco data lacks {name}")))?;
        let numbers = attribute.read_f32s(draco.num_points(), N);
        Ok(numbers.as_chunks().0.iter().map(|value| value.map(|x| storage.dequantised(x.into()))).collect())
    }

    /// The points, each moved by the weighted sum of its displacements in the morph targets.
    fn morphed(&self, mut points: Vec<[f64; 3]>, weights: &[f64]) -> Result<Vec<[f64; 3]>> {
        for (target, &weight) in self.primitive.targets.iter().zip(weights).filter(|pair| *pair.1 != 0.0) {
            let Some(accessor) = target.displacements else { continue };
            let moves = self.asset.read_expecting(accessor, points.len(), |by| Vector3::from(by) * weight)?;
            if moves.len() != points.len() {
                return Err(malformed(format!("a morph target moves {} of {} vertices", moves.len(), points.len())));
            }
            points.iter_mut().zip(moves).for_each(|(point, by)| *point = (Vector3::from(*point) + by).into());
        }
        Ok(points)
    }

    /// The points, each moved by the weighted mean of its joints' matrices.
    fn posed(&self, mut points: Vec<[f64; 3]>, joints: &[Matrix4<f64>]) -> Result<Vec<[f64; 3]>> {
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
