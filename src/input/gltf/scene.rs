//! The node hierarchy, flattened into one set of triangles in world coordinates, with a part for each mesh in it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use nalgebra::{Quaternion, UnitQuaternion, Vector3};

use super::buffers::Asset;
use super::schema::{Document, Node, Skin, entry};
use super::{cameras, primitives};
use crate::Result;
use crate::input::census::{Census, check_depth};
use crate::input::geometry::{Geometry, Transform};
use crate::input::names::{Materials, path};
use crate::input::refusal::{unsupported, zeroed};
use crate::mesh::Conventions;
use crate::settings::{Axis, Unit};

pub(super) fn flatten(asset: &Asset) -> Result<Geometry> {
    let document = asset.document;
    let roots = roots(document)?;
    let census = scene_census(document, &roots)?;
    census.check("nodes", census.instances.saturating_mul(2 * size_of::<Transform>() as u64))?;

    // Parents first: each node as often as it appears, with its world transform. A hidden node may still be a joint.
    let (mut placed, mut worlds, mut hides_a_mesh) = (Vec::new(), vec![None; document.nodes.len()], false);
    let mut scene = Geometry::default();
    let mut stack: Vec<_> =
        roots.iter().rev().map(|&root| (root, Transform::identity(), true, Arc::default())).collect();
    while let Some((index, parent, parent_shows, holder)) = stack.pop() {
        let node = &document.nodes[index];
        let (world, shows) = (parent * local_transform(node), parent_shows && node.is_visible());
        if worlds[index].replace(world).is_none() {
            scene.contents.cameras.extend(cameras::of_node(document, node, &world));
        }
        let name = path(&holder, &node.name.0);
        hides_a_mesh |= !shows && node.mesh.is_some();
        placed.extend(node.mesh.filter(|_| shows).map(|mesh| (node, mesh, world, Arc::clone(&name))));
        stack.extend(node.children.iter().rev().map(|&child| (child, world, shows, Arc::clone(&name))));
    }
    if hides_a_mesh && placed.is_empty() {
        return Err(unsupported("all its meshes are hidden by KHR_node_visibility; show one, and export it again"));
    }
    // A file with no nodes is a library of meshes.
    let plain = Node::default();
    if document.nodes.is_empty() {
        placed.extend((0..document.meshes.len()).map(|mesh| (&plain, mesh, Transform::identity(), Arc::default())));
    }

    scene.reserve(&census);
    let (mut meshes, mut materials) = (HashMap::new(), Materials::default());
    for (node, mesh, world, name) in placed {
        let name = if node.name.0.trim().is_empty() { path(&name, &document.meshes[mesh].name.0) } else { name };
        let shapes = meshes.len();
        let weights = node.weights.as_ref().unwrap_or(&document.meshes[mesh].weights);
        let key = (mesh, node.skin, weights.iter().map(|weight| weight.to_bits()).collect::<Vec<_>>());
        if let Entry::Vacant(unread) = meshes.entry(key.clone()) {
            let joints = match node.skin {
                Some(skin) => joint_transforms(asset, entry(&document.skins, skin, "skin")?, &worlds)?,
                None => Vec::new(),
            };
            unread.insert((shapes, primitives::read(asset, &document.meshes[mesh], weights, &joints, &mut materials)?));
        }
        // Joints place a skinned mesh in the world, and its own node does not.
        let world = if node.skin.is_some() { Transform::identity() } else { world };
        let (shape, geometry) = &meshes[&key];
        for instance in instances(asset, node)? {
            scene.append(geometry, *shape, Arc::clone(&name), &(world * instance))?;
        }
    }
    scene.contents.materials = materials.list;
    scene.conventions = Conventions { up: Axis::Y, unit: Some(Unit::Metre), ..Conventions::default() };
    Ok(scene)
}

/// The nodes of the default scene or, if there is no scene, those that have no parent.
fn roots(document: &Document) -> Result<Vec<usize>> {
    if !document.scenes.is_empty() {
        return Ok(entry(&document.scenes, document.scene, "scene")?.nodes.clone());
    }
    let children: HashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
    Ok((0..document.nodes.len()).filter(|node| !children.contains(node)).collect())
}

fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Transform {
    let rotation = rotation.and_then(|[x, y, z, w]| UnitQuaternion::try_new(Quaternion::new(w, x, y, z), 0.0));
    Transform::new_translation(&translation.unwrap_or_default().into())
        * rotation.unwrap_or_default().to_homogeneous()
        * Transform::new_nonuniform_scaling(&Vector3::from(scale.unwrap_or([1.0; 3])))
}

fn local_transform(node: &Node) -> Transform {
    node.matrix
        .map_or_else(|| compose(node.translation, node.rotation, node.scale), |m| Transform::from_column_slice(&m))
}

fn joint_transforms(asset: &Asset, skin: &Skin, worlds: &[Option<Transform>]) -> Result<Vec<Transform>> {
    let read = |accessor| asset.read(accessor, |matrix: [f64; 16]| Transform::from_column_slice(&matrix));
    let inverse_binds = skin.inverse_bind_matrices.map(read).transpose()?.unwrap_or_default();
    // The last entry of such a matrix is 1.
    if skin.inverse_bind_matrices.is_some_and(|accessor| asset.zero_tail(accessor, 16).is_some()) {
        return Err(zeroed());
    }
    let inverse_binds = inverse_binds.into_iter().chain(std::iter::repeat(Transform::identity()));
    // A joint that is not in the scene stays as it was bound.
    let transform =
        |(&node, inverse_bind)| Ok(entry(worlds, node, "node")?.map_or(Transform::identity(), |w| w * inverse_bind));
    skin.joints.iter().zip(inverse_binds).map(transform).collect()
}

/// How many times a node draws its mesh.
fn instance_count(document: &Document, node: &Node) -> Result<usize> {
    let mut accessors = node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values());
    accessors.try_fold(1, |most, &accessor| Ok(entry(&document.accessors, accessor, "accessor")?.count.max(most)))
}

/// The transform of each instance, relative to its node.
fn instances(asset: &Asset, node: &Node) -> Result<impl Iterator<Item = Transform> + use<>> {
    fn attribute<const N: usize>(asset: &Asset, node: &Node, name: &str) -> Result<Vec<[f64; N]>> {
        let accessor = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        accessor.map_or(Ok(Vec::new()), |&accessor| asset.read_nonzero(accessor, 2))
    }
    let (translations, scales) = (attribute(asset, node, "TRANSLATION")?, attribute(asset, node, "SCALE")?);
    let rotations = attribute(asset, node, "ROTATION")?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    Ok((0..count)
        .map(move |i| compose(translations.get(i).copied(), rotations.get(i).copied(), scales.get(i).copied())))
}

fn scene_census(document: &Document, roots: &[usize]) -> Result<Census> {
    let sizes = document.meshes.iter().map(|mesh| primitives::declared_size(document, mesh));
    let sizes = sizes.collect::<Result<Vec<_>>>()?;
    let mut known = vec![None; document.nodes.len()];
    let mut total = Census::default();
    for &root in roots {
        total.add(node_census(document, &sizes, &mut known, root, 1)?);
    }
    if document.nodes.is_empty() {
        sizes.iter().for_each(|&[vertices, triangles]| total.add(Census { vertices, triangles, ..Census::default() }));
    }
    Ok(total)
}

fn node_census(
    document: &Document,
    sizes: &[[u64; 2]],
    known: &mut [Option<Census>],
    index: usize,
    level: usize,
) -> Result<Census> {
    let node = entry(&document.nodes, index, "node")?;
    if let Some(census) = known[index] {
        return Ok(census);
    }
    check_depth(level, "nodes")?;
    let instances = instance_count(document, node)? as u64;
    let size = node.mesh.map_or(Ok(&[0; 2]), |mesh| entry(sizes, mesh, "mesh"))?;
    let [vertices, triangles] = size.map(|count| count.saturating_mul(instances));
    let mut census = Census { depth: 0, instances, vertices, triangles };
    for &child in &node.children {
        census.add(node_census(document, sizes, known, child, level + 1)?);
    }
    if !node.is_visible() {
        (census.vertices, census.triangles) = (0, 0);
    }
    census.depth += 1;
    Ok(*known[index].insert(census))
}
