//! The names of parts and materials, as a reader gathers them.

use std::collections::HashMap;
use std::sync::Arc;

use crate::mesh::{Material, NamedPart};

/// In bytes. A longer name loses its start, so that a deep hierarchy takes no more room than a flat one.
pub(super) const LONGEST_NAME: usize = 240;

/// A name after that of the thing that holds it. Either may be empty.
pub(super) fn path(holder: &Arc<str>, name: &str) -> Arc<str> {
    let name = name.trim();
    if name.is_empty() || holder.rsplit('/').next() == Some(name) {
        return Arc::clone(holder);
    }
    let path = if holder.is_empty() { tail(name).to_owned() } else { format!("{holder}/{}", tail(name)) };
    tail(&path).replace(char::is_control, " ").into()
}

fn tail(text: &str) -> &str {
    (text.len().saturating_sub(LONGEST_NAME)..).find_map(|start| text.get(start..)).unwrap_or_default()
}

/// Takes off what holds every part alike, and gives a part with no name its number for one.
pub(super) fn tidy(parts: &mut [NamedPart]) {
    let first = parts.first().map(|part| Arc::clone(&part.name)).unwrap_or_default();
    let is_shared = |&end: &usize| parts.iter().all(|part| part.name.starts_with(&first[..end]));
    let shared = first.match_indices('/').map(|(slash, _)| slash + 1).take_while(is_shared).last().unwrap_or(0);
    for (number, part) in (1..).zip(parts) {
        if part.name.is_empty() {
            part.name = format!("part-{number}").into();
        } else if shared > 0 {
            part.name = part.name[shared..].into();
        }
    }
}

/// Numbers materials in the order of their first use. Those of one name and kind are one.
#[derive(Default)]
pub(super) struct Materials {
    pub list: Vec<Material>,
    numbers: HashMap<Material, u16>,
}

impl Materials {
    /// Past 65,536 materials, the rest count as the last.
    pub fn number(&mut self, name: &str, is_glass: bool) -> u16 {
        let Ok(free) = u16::try_from(self.list.len()) else { return u16::MAX };
        let material = Material { name: path(&Arc::default(), name).to_string(), is_glass };
        *self.numbers.entry(material).or_insert_with_key(|material| {
            self.list.push(material.clone());
            free
        })
    }
}
