//! One model part: its unit, its objects and its build.

use std::collections::HashMap;
use std::ops::Range;

use nalgebra::Matrix3x4;

use super::package::part_name;
use super::xml::{self, Element, Xml};
use crate::input::geometry::{Geometry, Transform};
use crate::input::refusal::{malformed, refusal};
use crate::input::text::{self, Words, quoted};
use crate::mesh::{Label, Labels};
use crate::settings::Unit;
use crate::{ReadError, Result};

const CORE: &str = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
const PRODUCTION: &str = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";
/// Extensions that only colour or group the triangles.
const IGNORED: [&str; 2] = [
    "http://schemas.microsoft.com/3dmanufacturing/material/2015/02",
    "http://schemas.microsoft.com/3dmanufacturing/trianglesets/2021/07",
];

pub(super) struct ModelPart {
    pub unit: Unit,
    /// Each under its id.
    pub objects: HashMap<u64, Object>,
    pub build: Vec<Reference>,
    /// The names of its base materials. A label's material counts them from 1.
    pub materials: Vec<String>,
    /// Each group of them, under its id.
    material_groups: HashMap<u64, Range<usize>>,
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    /// Empty unless it is to be drawn.
    pub mesh: Geometry,
    /// It has a mesh that is a support, or is not for printing at all.
    pub is_left_out: bool,
    pub components: Vec<Reference>,
}

/// A component, or an item of the build.
pub(super) struct Reference {
    /// The object's part, if that is another.
    pub part: Option<String>,
    pub id: u64,
    pub transform: Option<Box<Transform>>,
}

impl ModelPart {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        xml::read(bytes, CORE, "model", |xml, model| {
            check_extensions(xml, model)?;
            let mut part = Self {
                unit: unit(model)?,
                objects: HashMap::new(),
                build: Vec::new(),
                materials: Vec::new(),
                material_groups: HashMap::new(),
            };
            while let Some(section) = xml.child(model, CORE)? {
                match section.name() {
                    "resources" => part.add_resources(xml, &section)?,
                    "build" => part.build.extend(references(xml, &section, "item")?),
                    _ => {}
                }
            }
            Ok(part)
        })
    }

    fn add_resources(&mut self, xml: &mut Xml, resources: &Element) -> Result<()> {
        while let Some(element) = xml.child(resources, CORE)? {
            if element.name() == "object" {
                let id = text::whole(element.numbers(["id"])?[0])?;
                if self.objects.contains_key(&id) {
                    return Err(malformed(format!("two objects have the id {id}")));
                }
                self.objects.insert(id, object(xml, &element, self)?);
            } else if element.name() == "basematerials" {
                let first = self.materials.len();
                each(xml, &element, "base", |_, base| {
                    self.materials.push(base.attribute("name")?.unwrap_or_default().into());
                    Ok(())
                })?;
                self.material_groups.extend(index(&element, "id").map(|id| (id, first..self.materials.len())));
            }
        }
        Ok(())
    }

    /// The material of an entry of a group of properties, or 0 if that is no base material.
    fn material(&self, group: Option<u64>, entry: Option<u64>) -> u16 {
        let place = || self.material_groups.get(&group?)?.clone().nth(entry? as usize);
        place().and_then(|place| u16::try_from(place + 1).ok()).unwrap_or(0)
    }

    /// The other parts that its components name.
    pub fn component_parts(&self) -> impl Iterator<Item = &String> {
        self.objects.values().flat_map(|object| &object.components).flat_map(|component| &component.part)
    }
}

/// Visits the children that have this name in the core namespace.
fn each(
    xml: &mut Xml,
    parent: &Element,
    name: &str,
    mut visit: impl FnMut(&mut Xml, &Element) -> Result<()>,
) -> Result<()> {
    while let Some(child) = xml.child(parent, CORE)? {
        if child.name() == name {
            visit(xml, &child)?;
        }
    }
    Ok(())
}

/// An attribute that the shape does not depend on, if it is a whole number.
fn index(element: &Element, name: &str) -> Option<u64> {
    element.attribute(name).ok()??.trim().parse().ok()
}

fn check_extensions(xml: &Xml, model: &Element) -> Result<()> {
    for prefix in model.attribute("requiredextensions")?.unwrap_or_default().split_ascii_whitespace() {
        let namespace = xml.namespace(prefix)?;
        if ![CORE, PRODUCTION].iter().chain(&IGNORED).any(|&known| known == namespace) {
            return Err(refusal(ReadError::RequiredExtension(namespace)));
        }
    }
    Ok(())
}

fn unit(model: &Element) -> Result<Unit> {
    match model.attribute("unit")?.as_deref().map(str::trim) {
        Some("micron") => Ok(Unit::Micrometre),
        Some("millimeter") | None => Ok(Unit::Millimetre),
        Some("centimeter") => Ok(Unit::Centimetre),
        Some("meter") => Ok(Unit::Metre),
        Some("inch") => Ok(Unit::Inch),
        Some("foot") => Ok(Unit::Foot),
        Some(other) => Err(malformed(format!("{} is not one of 3MF's units", quoted(other.as_bytes())))),
    }
}

/// The type decides only for an object's own mesh. Components have types of their own.
fn object(xml: &mut Xml, element: &Element, part: &ModelPart) -> Result<Object> {
    let is_drawn = match element.attribute("type")?.as_deref().map(str::trim) {
        Some("model" | "surface") | None => true,
        Some("support" | "solidsupport" | "other") => false,
        Some(other) => return Err(malformed(format!("{} is not a type of object", quoted(other.as_bytes())))),
    };
    let name = element.attribute("name").unwrap_or_default().unwrap_or_default().into();
    let (mut object, group, entry) =
        (Object { name, ..Object::default() }, index(element, "pid"), index(element, "pindex"));
    let material = |triangle: &Element| match part.materials.is_empty() {
        true => 0,
        false => part.material(index(triangle, "pid").or(group), index(triangle, "p1").or(entry)),
    };
    while let Some(content) = xml.child(element, CORE)? {
        match content.name() {
            "mesh" if is_drawn => object.mesh = mesh(xml, &content, material)?,
            "mesh" => object.is_left_out = true,
            "components" => object.components.extend(references(xml, &content, "component")?),
            _ => {}
        }
    }
    Ok(object)
}

fn mesh(xml: &mut Xml, element: &Element, material: impl Fn(&Element) -> u16) -> Result<Geometry> {
    let (mut positions, mut triangles, mut labels) = (Vec::new(), Vec::new(), Labels::default());
    while let Some(list) = xml.child(element, CORE)? {
        match list.name() {
            "vertices" => each(xml, &list, "vertex", |_, vertex| {
                positions.push(vertex.numbers(["x", "y", "z"])?);
                Ok(())
            })?,
            "triangles" => each(xml, &list, "triangle", |_, triangle| {
                let [a, b, c] = triangle.numbers(["v1", "v2", "v3"])?;
                let index = |number| text::index(number, positions.len());
                labels.append(
                    triangles.len(),
                    std::iter::once(Label { material: material(triangle), ..Label::default() }),
                );
                triangles.push([index(a)?, index(b)?, index(c)?]);
                Ok(())
            })?,
            _ => {}
        }
    }
    let mut mesh = Geometry::new(positions, triangles);
    mesh.labels = labels;
    Ok(mesh)
}

fn references(xml: &mut Xml, list: &Element, name: &str) -> Result<Vec<Reference>> {
    let mut references = Vec::new();
    each(xml, list, name, |xml, element| {
        let (path, numbers) = (xml.attribute(element, PRODUCTION, "path")?, element.attribute("transform")?);
        references.push(Reference {
            part: path.filter(|path| !path.is_empty()).map(|path| part_name(&path)),
            id: text::whole(element.numbers(["objectid"])?[0])?,
            transform: numbers
                .filter(|text| !text.is_empty())
                .map(|text| transform(&text).map(Box::new))
                .transpose()?,
        });
        Ok(())
    })?;
    Ok(references)
}

/// The twelve numbers are the images of the three axes, and then the translation.
fn transform(text: &str) -> Result<Transform> {
    let numbers = Words(text.as_bytes()).take(13).map(text::number).collect::<Result<Vec<_>>>()?;
    if numbers.len() != 12 || !numbers.iter().all(|number| number.is_finite()) {
        return Err(malformed("a transform is not twelve finite numbers"));
    }
    let mut transform = Transform::identity();
    transform.fixed_rows_mut::<3>(0).copy_from(&Matrix3x4::from_column_slice(&numbers));
    Ok(transform)
}
