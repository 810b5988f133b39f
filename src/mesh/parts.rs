//! The named things that a mesh is made of, and which of them each triangle belongs to.

use std::sync::Arc;

use super::indexed::Mesh;

/// What a triangle keeps through repair and refinement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub(crate) struct Label {
    /// Its index in [`Contents::parts`].
    pub part: u32,
    /// Its index in [`Contents::materials`], counted from 1, or 0 if it has none.
    pub material: u16,
    /// Neighbours that the file shades as one smooth surface have the same number. It is 0 where the file does not say.
    pub smoothing: u16,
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

    /// Labels `count` more triangles as an existing one is.
    pub fn repeat(&mut self, triangle: usize, count: usize) {
        if let Some(&label) = self.0.get(triangle) {
            self.0.extend(std::iter::repeat_n(label, count));
        }
    }
}

/// What the numbers in the labels stand for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// Empty if the file names none.
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
}

/// A node, object, group or solid of a file, or a connected component.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub name: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Material {
    pub name: String,
    /// What is behind it shows through.
    pub is_glass: bool,
}

impl Mesh {
    /// The number of the part that a triangle belongs to, counted from 0.
    pub fn part_of(&self, triangle: usize) -> u32 {
        self.labels.of(triangle).part
    }

    /// Puts each triangle in the part that `parts` gives it, by its index among `names`.
    pub(crate) fn set_parts(&mut self, names: impl Iterator<Item = String>, parts: impl Iterator<Item = u32>) {
        self.labels.0.resize(self.triangles.len(), Label::default());
        self.labels.0.iter_mut().zip(parts).for_each(|(label, part)| label.part = part);
        Arc::make_mut(&mut self.contents).parts = names.map(|name| Part { name }).collect();
    }
}
