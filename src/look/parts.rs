//! How the parts of a model are told apart in a drawing.

use std::collections::BTreeMap;

use crate::Result;
use crate::mesh::Contents;
use crate::model::{Among, Selection};
use crate::settings::{Drawing, Paint};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PartLook {
    pub lines: Selection<Paint>,
    pub surfaces: Selection<Paint>,
    /// The name of each part, if a page's strokes are grouped by them.
    pub groups: Vec<String>,
}

impl PartLook {
    pub fn new(drawing: &Drawing, contents: &Contents) -> Result<Self> {
        let paints = |among, setting, paints: &BTreeMap<String, Paint>| {
            Selection::new(contents, among, setting, paints.iter().map(|(pattern, &paint)| (pattern, paint)))
        };
        let grouped = contents.parts.iter().take_while(|_| drawing.group_by_part);
        Ok(Self {
            lines: paints(Among::Parts, "part-color", &drawing.part_color)?,
            surfaces: paints(Among::PartsAndMaterials, "part-surface", &drawing.part_surface)?,
            groups: grouped.map(|part| part.name.to_string()).collect(),
        })
    }
}
