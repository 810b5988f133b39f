//! The named things that a mesh is made of, and which of them each triangle belongs to.

use std::sync::Arc;

use nalgebra::{Matrix3x4, Matrix4};

use super::shading::Shading;

/// What a triangle keeps through repair and refinement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub(crate) struct Label {
    /// Its index in [`Contents::parts`].
    pub part: u32,
    /// Its index in [`Contents::materials`].
    pub material: u16,
    /// At each corner. It is forgotten once the creases are found.
    pub shading: [Shading; 3],
}

impl Label {
    /// The material of the faces that a section cuts.
    pub const CUT: u16 = u16::MAX;

    pub fn is_cut(self) -> bool {
        self.material == Self::CUT
    }

    /// That of the triangle wound the other way.
    pub fn reversed(self) -> Self {
        let [a, b, c] = self.shading;
        Self { shading: [a, c, b], ..self }
    }

    /// That of a triangle on other corners.
    pub fn unshaded(self) -> Self {
        Self { shading: Default::default(), ..self }
    }
}

/// The label of each triangle. None are stored while all are the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Labels(pub Vec<Label>);

impl Labels {
    #[inline]
    pub fn of(&self, triangle: usize) -> Label {
        self.0.get(triangle).copied().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The labels of new triangles, each of which comes from the old one that `origins` names.
    pub fn inherited(&self, origins: impl Iterator<Item = usize>) -> Self {
        Self(if self.is_empty() { Vec::new() } else { origins.map(|triangle| self.0[triangle]).collect() })
    }

    /// Labels the triangles that follow the first `count`.
    pub fn append(&mut self, count: usize, labels: impl Iterator<Item = Label> + Clone) {
        if !self.is_empty() || labels.clone().any(|label| label != Label::default()) {
            self.0.resize(count, Label::default());
            self.0.extend(labels);
        }
    }

    /// Changes one label, if any are stored.
    pub fn edit(&mut self, triangle: usize, change: impl FnOnce(Label) -> Label) {
        if let Some(label) = self.0.get_mut(triangle) {
            *label = change(*label);
        }
    }

    /// For a triangle that is split, and whose `count` new pieces come last.
    pub fn split(&mut self, triangle: usize, count: usize) {
        self.edit(triangle, Label::unshaded);
        self.append(self.0.len(), std::iter::repeat_n(self.of(triangle), count));
    }

    pub fn forget_shading(&mut self) {
        self.0.iter_mut().for_each(|label| *label = label.unshaded());
        if self.0.iter().all(|&label| label == Label::default()) {
            *self = Self::default();
        }
    }
}

/// What the numbers in the labels stand for, and what else the file holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// Empty if the file names none.
    pub parts: Vec<NamedPart>,
    /// Likewise.
    pub materials: Vec<Material>,
    pub cameras: Vec<FileCamera>,
}

/// A node, object, group or solid of a file, or a connected component.
#[derive(Clone, Debug)]
pub(crate) struct NamedPart {
    /// After those of the things that hold it, with `/` between them.
    pub name: Arc<str>,
    pub instance: Option<Instance>,
}

impl From<&str> for NamedPart {
    fn from(name: &str) -> Self {
        Self { name: name.into(), instance: None }
    }
}

/// One use of a shape that the file stores once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    /// The same for each use.
    pub shape: u32,
    /// From the shape's coordinates to the file's.
    pub transform: Matrix3x4<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Material {
    /// Empty for the triangles that have none.
    pub name: String,
    /// What is behind it shows through.
    pub is_glass: bool,
}

/// A camera that a file places.
#[derive(Clone, Debug)]
pub(crate) struct FileCamera {
    pub name: String,
    /// A rotation and a shift, from the file's coordinates to the eye's.
    pub xf: Matrix4<f64>,
    /// Half the picture's height: at unit distance or, if orthographic, in the file's units.
    pub half_height: f64,
    pub orthographic: bool,
}

impl Contents {
    /// Whether the file tells parts apart. If not, the connected components serve.
    pub fn names_parts(&self) -> bool {
        self.parts.len() > 1
    }
}
