//! The list of a model's parts, and which of them can be seen through.

use std::collections::BTreeSet;

use serde::Serialize;

use super::instances::Stand;
use super::selection::Selection;
use super::{Choices, Model};
use crate::Result;
use crate::mesh::Label;
use crate::settings::Preparation;
use crate::surface::Surface;

/// A node, object, group or solid of the file or, where it names none, a connected component.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// Its number in patterns, maps and SVG: one more than its index.
    pub number: usize,
    /// After the names of what holds it, with `/` between them. Several parts may have the same.
    pub name: String,
    /// The triangles that are drawn of it.
    pub triangles: usize,
    /// The names of their materials.
    pub materials: Vec<String>,
    /// Some of them hide nothing.
    pub see_through: bool,
    /// What was chosen for it, with the parts that it is joined to. `None` if nothing of it is drawn.
    pub chosen: Option<Choices>,
}

/// What was chosen for each piece of a model that has several.
#[derive(Clone, Default)]
pub(super) struct PieceChoices {
    choices: Vec<Choices>,
    /// Each part's place among them, and its size over that piece's.
    of_part: Vec<(usize, f64)>,
}

impl PieceChoices {
    pub fn add(&mut self, surface: &Surface, chosen: &Choices, stands: &[Stand]) {
        for stand in stands {
            let labelled = (0..surface.triangles().len()).map(|triangle| surface.part_of(triangle));
            for part in stand.part.into_iter().chain(labelled.take_while(|_| stand.part.is_none())) {
                self.of_part.resize(self.of_part.len().max(part as usize + 1), (0, 1.0));
                self.of_part[part as usize] = (self.choices.len(), stand.transform.scale);
            }
        }
        self.choices.push(chosen.clone());
    }

    fn of(&self, part: usize) -> Option<Choices> {
        let &(piece, scale) = self.of_part.get(part)?;
        Some(Choices { feature_size: scale * self.choices[piece].feature_size, ..self.choices[piece].clone() })
    }
}

/// The surface, with glass and the parts that are asked for hiding nothing.
pub(super) fn clear_the_view(surface: Surface, preparation: &Preparation) -> Result<Surface> {
    let asked = Selection::named(surface.contents(), "see-through", &preparation.see_through)?;
    let has_glass = preparation.glass.unwrap_or(!preparation.as_is);
    let is_glass: Vec<_> = surface.contents().materials.iter().map(|material| has_glass && material.is_glass).collect();
    if asked.is_empty() && !is_glass.contains(&true) {
        return Ok(surface);
    }
    let is_clear = |label: Label| asked.holds(label) || is_glass.get(usize::from(label.material)) == Some(&true);
    let clear: Vec<_> =
        (0..surface.triangles().len()).map(|triangle| is_clear(surface.labels().of(triangle))).collect();
    Ok(surface.seen_through(&clear))
}

impl Model {
    /// Its parts in the file's order, with those that are hidden. [`Point::part`](crate::strokes::Point::part) and
    /// [`Surface::part_of`] give indices among them.
    pub fn parts(&self) -> Vec<Part> {
        let (surface, contents) = (self.surface(), self.surface().contents());
        let mut uses = vec![(0, BTreeSet::new(), false); contents.parts.len().max(1)];
        for triangle in 0..surface.triangles().len() {
            let label = surface.labels().of(triangle);
            let (count, materials, see_through) = &mut uses[label.part as usize];
            (*count, *see_through) = (*count + 1, triangle >= surface.occluders().len());
            materials.insert(usize::from(label.material));
        }
        let part = |(index, (triangles, materials, see_through)): (usize, (usize, BTreeSet<usize>, bool))| {
            let names = materials.into_iter().filter_map(|own| Some(contents.materials.get(own)?.name.clone()));
            Part {
                number: index + 1,
                name: contents.parts.get(index).map_or("part-1", |part| &part.name).into(),
                triangles,
                materials: names.filter(|name| !name.is_empty()).collect(),
                see_through,
                chosen: (triangles > 0).then(|| self.pieces.of(index).unwrap_or_else(|| self.report.chosen.clone())),
            }
        };
        uses.into_iter().enumerate().map(part).collect()
    }

    /// The names of the cameras that the file places. One may be empty.
    pub fn file_cameras(&self) -> Vec<&str> {
        self.surface().contents().cameras.iter().map(|camera| &*camera.name).collect()
    }
}
