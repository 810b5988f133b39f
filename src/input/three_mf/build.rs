//! The build's items and their components, flattened into one set of triangles.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::model::{ModelPart, Object, Reference};
use super::package::Package;
use crate::Result;
use crate::input::census::{Census, check_depth};
use crate::input::geometry::{Geometry, Transform};
use crate::input::names::{Materials, path};
use crate::input::refusal::{malformed, unsupported};
use crate::mesh::Conventions;
use crate::settings::Axis;

/// What the hierarchy is made of, for messages.
const NODES: &str = "components";

pub(in crate::input) fn parse(bytes: &[u8], file_size: u64) -> Result<Geometry> {
    let parts = Parts::read(Package::open(bytes, file_size)?)?;
    let root = &parts.models[0];
    if root.build.is_empty() {
        return Err(unsupported(
            "its build has no items, as in a file that holds only G-code; export the model itself",
        ));
    }
    let census = parts.census(0, &root.build, 1, &mut HashMap::new())?;
    // The stack holds a node's later siblings, at each level.
    let references = parts.models.iter().flat_map(|part| part.objects.values()).map(|object| object.components.len());
    let pending = references.sum::<usize>() + root.build.len();
    census.check(NODES, (bytes.len() + 2 * pending * size_of::<Transform>()) as u64)?;

    let (mut scene, mut leaves_out_a_mesh) = (Geometry::default(), false);
    scene.reserve(&census);
    let (mut shapes, mut materials) = (HashMap::new(), Materials::default());
    // Triangles that are stored with no label have none.
    materials.number("", false);
    let mut stack: Vec<_> =
        root.build.iter().rev().map(|item| (0, item, Transform::identity(), Arc::default())).collect();
    while let Some((from, reference, mut world, holder)) = stack.pop() {
        let (part, object) = parts.resolve(from, reference)?;
        if let Some(transform) = &reference.transform {
            world *= **transform;
        }
        if part != from {
            world.prepend_scaling_mut(parts.models[part].unit.millimetres() / parts.models[from].unit.millimetres());
        }
        let (name, first, count) = (path(&holder, &object.name), scene.triangles.len(), shapes.len());
        scene.append(&object.mesh, *shapes.entry((part, reference.id)).or_insert(count), Arc::clone(&name), &world)?;
        // Each model part has numbered its own materials.
        for run in scene.labels.0.get_mut(first..).unwrap_or_default().chunk_by_mut(|a, b| a.material == b.material) {
            let name = usize::from(run[0].material).checked_sub(1).map_or("", |own| &parts.models[part].materials[own]);
            let material = materials.number(name, false);
            run.iter_mut().for_each(|label| label.material = material);
        }
        leaves_out_a_mesh |= object.is_left_out;
        stack.extend(object.components.iter().rev().map(|component| (part, component, world, Arc::clone(&name))));
    }
    if leaves_out_a_mesh && scene.triangles.is_empty() {
        return Err(unsupported("it builds only supports, or objects of the type \"other\"; export the model itself"));
    }
    scene.contents.materials = materials.list;
    scene.conventions = Conventions { up: Axis::Z, unit: Some(root.unit), ..Conventions::default() };
    Ok(scene)
}

/// The root model, and after it those that it draws on.
#[derive(Default)]
struct Parts {
    models: Vec<ModelPart>,
    places: HashMap<String, usize>,
}

impl Parts {
    fn read(mut package: Package) -> Result<Self> {
        let (mut parts, mut unread) = (Self::default(), vec![package.root_model()?]);
        while !unread.is_empty() {
            let (first, models) = (parts.models.len(), package.read(&unread, ModelPart::parse)?);
            parts.places.extend(unread.into_iter().zip(first..));
            // Only the root's build counts.
            let items = models.iter().filter(|_| first == 0).flat_map(|root| &root.build).flat_map(|item| &item.part);
            let named: BTreeSet<_> = models.iter().flat_map(ModelPart::component_parts).chain(items).collect();
            unread = named.into_iter().filter(|&name| !parts.places.contains_key(name)).cloned().collect();
            parts.models.extend(models);
        }
        Ok(parts)
    }

    /// The part and the object that a reference in the part `from` leads to.
    fn resolve(&self, from: usize, reference: &Reference) -> Result<(usize, &Object)> {
        let part = reference.part.as_ref().map_or(from, |name| self.places[name]);
        let object = self.models[part].objects.get(&reference.id).ok_or_else(|| {
            let place = reference.part.as_ref().map_or(String::new(), |name| format!(" from its part {name:?}"));
            malformed(format!("object {} is missing{place}", reference.id))
        })?;
        Ok((part, object))
    }

    /// What some references in the part `from` amount to. `known` has the objects that were counted before.
    fn census(
        &self,
        from: usize,
        references: &[Reference],
        level: usize,
        known: &mut HashMap<(usize, u64), Census>,
    ) -> Result<Census> {
        let mut total = Census::default();
        for reference in references {
            let (part, Object { mesh, components, .. }) = self.resolve(from, reference)?;
            if !known.contains_key(&(part, reference.id)) {
                check_depth(level, NODES)?;
                let (vertices, triangles) = (mesh.positions.len() as u64, mesh.triangles.len() as u64);
                let mut census = Census { depth: 0, instances: 1, vertices, triangles };
                census.add(self.census(part, components, level + 1, known)?);
                census.depth += 1;
                known.insert((part, reference.id), census);
            }
            total.add(known[&(part, reference.id)]);
        }
        Ok(total)
    }
}
