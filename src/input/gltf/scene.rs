//! The node hierarchy, flattened into one set of triangles in world coordinates.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use nalgebra::{Matrix4, Point3, Quaternion, UnitQuaternion, Vector3};

use super::buffers::Asset;
use super::schema::{Document, Node, Skin};
use super::{damaged, entry, primitives};
use crate::input::{Geometry, Parsed};
use crate::limits;
use crate::{input::check_size, mesh::reversed};

type Transform = Matrix4<f64>;

pub(super) fn flatten(asset: &Asset) -> Parsed<Geometry> {
    let document = asset.document;
    let roots = roots(document)?;
    Census::of_scene(document, &roots)?.check()?;

    // Parents first: each node as often as it appears, with its world transform.
    let (mut placed, mut worlds) = (Vec::new(), vec![None; document.nodes.len()]);
    let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, Transform::identity())).collect();
    while let Some((index, parent)) = stack.pop() {
        let node = &document.nodes[index];
        let world = parent * local_transform(node);
        worlds[index] = Some(world);
        placed.extend(node.mesh.map(|mesh| (node, mesh, world)));
        stack.extend(node.children.iter().rev().map(|&child| (child, world)));
    }
    // A file with no nodes is a library of meshes.
    let plain = Node::default();
    if document.nodes.is_empty() {
        placed.extend((0..document.meshes.len()).map(|mesh| (&plain, mesh, Transform::identity())));
    }

    let (mut scene, mut meshes) = (Geometry::default(), HashMap::new());
    for (node, mesh, world) in placed {
        let key = (mesh, node.skin);
        if let Entry::Vacant(unread) = meshes.entry(key) {
            let joints = match node.skin {
                Some(skin) => joint_transforms(asset, entry(&document.skins, skin, "skin")?, &worlds)?,
                None => Vec::new(),
            };
            unread.insert(primitives::read(asset, &document.meshes[mesh], &joints)?);
        }
        // Joints place a skinned mesh in the world, and its own node does not.
        let world = if node.skin.is_some() { Transform::identity() } else { world };
        for instance in instances(asset, node)? {
            append(&mut scene, &meshes[&key], &(world * instance))?;
        }
    }
    Ok(scene)
}

/// The nodes of the default scene or, if there is no scene, those that have no parent.
fn roots(document: &Document) -> Parsed<Vec<usize>> {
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

fn joint_transforms(asset: &Asset, skin: &Skin, worlds: &[Option<Transform>]) -> Parsed<Vec<Transform>> {
    let read = |accessor| asset.read(accessor, |matrix: [f64; 16]| Transform::from_column_slice(&matrix));
    let inverse_binds = skin.inverse_bind_matrices.map(read).transpose()?.unwrap_or_default();
    let inverse_binds = inverse_binds.into_iter().chain(std::iter::repeat(Transform::identity()));
    // A joint that is not in the scene stays as it was bound.
    let transform =
        |(&node, inverse_bind)| Ok(entry(worlds, node, "node")?.map_or(Transform::identity(), |w| w * inverse_bind));
    skin.joints.iter().zip(inverse_binds).map(transform).collect()
}

/// How many times a node draws its mesh.
fn instance_count(document: &Document, node: &Node) -> Parsed<usize> {
    let mut accessors = node.extensions.instancing.iter().flat_map(|instancing| instancing.attributes.values());
    accessors.try_fold(1, |most, &accessor| Ok(entry(&document.accessors, accessor, "accessor")?.count.max(most)))
}

/// The transform of each instance, relative to its node.
fn instances(asset: &Asset, node: &Node) -> Parsed<impl Iterator<Item = Transform> + use<>> {
    fn attribute<const N: usize>(asset: &Asset, node: &Node, name: &str) -> Parsed<Vec<[f64; N]>> {
        let accessor = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        accessor.map_or(Ok(Vec::new()), |&accessor| asset.read(accessor, |value| value))
    }
    let (translations, scales) = (attribute(asset, node, "TRANSLATION")?, attribute(asset, node, "SCALE")?);
    let rotations = attribute(asset, node, "ROTATION")?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    Ok((0..count)
        .map(move |i| compose(translations.get(i).copied(), rotations.get(i).copied(), scales.get(i).copied())))
}

fn append(scene: &mut Geometry, mesh: &Geometry, transform: &Transform) -> Parsed<()> {
    let first = scene.positions.len();
    check_size((first + mesh.positions.len()) as u64, (scene.triangles.len() + mesh.triangles.len()) as u64)?;
    let place = |&point: &[f64; 3]| <[f64; 3]>::from(transform.transform_point(&Point3::from(point)));
    scene.positions.extend(mesh.positions.iter().map(place));
    // A mirror turns the surface inside out, unless the winding turns too.
    let mirrors = transform.fixed_view::<3, 3>(0, 0).determinant() < 0.0;
    let triangles = mesh.triangles.iter().map(|triangle| triangle.map(|v| first as u32 + v));
    scene.triangles.extend(triangles.map(|triangle| if mirrors { reversed(triangle) } else { triangle }));
    Ok(())
}

/// What a node and its descendants amount to. A small file can describe a vast scene, so this is checked first.
#[derive(Clone, Copy, Default)]
struct Census {
    depth: usize,
    instances: u64,
    vertices: u64,
    triangles: u64,
}

impl Census {
    fn of_scene(document: &Document, roots: &[usize]) -> Parsed<Self> {
        let sizes = document.meshes.iter().map(|mesh| primitives::declared_size(document, mesh));
        let sizes = sizes.collect::<Parsed<Vec<_>>>()?;
        let mut known = vec![None; document.nodes.len()];
        let mut total = Self::default();
        for &root in roots {
            total.add(Self::of_node(document, &sizes, &mut known, root, 1)?);
        }
        if document.nodes.is_empty() {
            sizes.iter().for_each(|&[vertices, triangles]| total.add(Self { vertices, triangles, ..Self::default() }));
        }
        Ok(total)
    }

    fn of_node(
        document: &Document,
        sizes: &[[u64; 2]],
        known: &mut [Option<Self>],
        index: usize,
        level: usize,
    ) -> Parsed<Self> {
        let node = entry(&document.nodes, index, "node")?;
        if let Some(census) = known[index] {
            return Ok(census);
        }
        if level > limits::GLTF_DEPTH {
            return Err(too_deep());
        }
        let instances = instance_count(document, node)? as u64;
        let size = node.mesh.map_or(Ok(&[0; 2]), |mesh| entry(sizes, mesh, "mesh"))?;
        let [vertices, triangles] = size.map(|count| count.saturating_mul(instances));
        let mut census = Self { depth: 0, instances, vertices, triangles };
        for &child in &node.children {
            census.add(Self::of_node(document, sizes, known, child, level + 1)?);
        }
        census.depth += 1;
        Ok(*known[index].insert(census))
    }

    fn add(&mut self, other: Self) {
        self.depth = self.depth.max(other.depth);
        self.instances = self.instances.saturating_add(other.instances);
        self.vertices = self.vertices.saturating_add(other.vertices);
        self.triangles = self.triangles.saturating_add(other.triangles);
    }

    fn check(&self) -> Parsed<()> {
        if self.depth > limits::GLTF_DEPTH {
            return Err(too_deep());
        }
        if self.instances > limits::GLTF_INSTANCES as u64 {
            let (count, limit) = (self.instances, limits::GLTF_INSTANCES);
            return Err(format!(
                "its scene has {count} nodes and instances, past the limit of {limit}; export less of it"
            ));
        }
        check_size(self.vertices, self.triangles)
    }
}

fn too_deep() -> String {
    damaged(format!("its nodes form a cycle, or are nested past the limit of {} levels", limits::GLTF_DEPTH))
}
