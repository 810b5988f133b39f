//! Which parts and materials the user's names and patterns stand for.

use wildmatch::WildMatch;

use crate::mesh::{Contents, Label};
use crate::{Error, Result};

/// A message lists this many of the names that there are.
const NAMES_SHOWN: usize = 6;

/// What a pattern may name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Among {
    Parts,
    PartsAndMaterials,
}

/// The value that a setting gives each part and each material, if any.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Selection<T = ()> {
    parts: Vec<Option<T>>,
    materials: Vec<Option<T>>,
    /// That of the faces that a section cuts.
    pub cut: Option<T>,
}

impl Selection {
    pub fn named(contents: &Contents, setting: &str, patterns: &[String]) -> Result<Self> {
        Self::new(contents, Among::PartsAndMaterials, setting, patterns.iter().map(|pattern| (pattern, ())))
    }

    pub fn holds(&self, label: Label) -> bool {
        self.of(label).is_some()
    }
}

impl<T: Copy> Selection<T> {
    /// Where several patterns match, a number outranks a name, a name a pattern with wildcards, and the longer the
    /// shorter. A pattern that matches nothing is an error.
    pub fn new<'a>(
        contents: &Contents,
        among: Among,
        setting: &str,
        entries: impl Iterator<Item = (&'a String, T)>,
    ) -> Result<Self> {
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(pattern, _)| (number(pattern).is_some(), !pattern.contains(['*', '?']), pattern.len()));
        let names = |names: &mut dyn Iterator<Item = &str>| -> Vec<_> {
            names.take_while(|_| !entries.is_empty()).map(|name| format!("/{name}/")).collect()
        };
        let parts = names(&mut contents.parts.iter().map(|part| &*part.name));
        let materials = contents.materials.iter().filter(|_| among == Among::PartsAndMaterials);
        let materials = names(&mut materials.map(|material| &*material.name));
        let mut selection = Self { parts: vec![None; parts.len()], materials: vec![None; materials.len()], cut: None };
        for (pattern, value) in entries {
            // It stands for any run of whole segments, so a node's name takes in all that the node holds.
            let glob = WildMatch::new_case_insensitive(&format!("*/{pattern}/*"));
            let give = |names: &[String], values: &mut [Option<T>]| {
                let matched = names.iter().zip(values).filter(|(name, _)| glob.matches(name));
                matched.map(|(_, slot)| *slot = Some(value)).count()
            };
            let by_number = number(pattern).and_then(|number| number.checked_sub(1)).filter(|&part| part < parts.len());
            let mut found = 0;
            if by_number.is_none() || !pattern.starts_with('#') {
                found = give(&parts, &mut selection.parts);
            }
            if let Some(part) = by_number.filter(|_| found == 0) {
                selection.parts[part] = Some(value);
            } else if found == 0 && give(&materials, &mut selection.materials) == 0 {
                return Err(Error::setting(setting, no_match(contents, among, pattern)));
            }
        }
        Ok(selection)
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty() && self.cut.is_none()
    }

    pub fn of_part(&self, part: u32) -> Option<T> {
        *self.parts.get(part as usize)?
    }

    /// A material's value outranks its part's.
    #[inline]
    pub fn of(&self, label: Label) -> Option<T> {
        let material =
            if label.is_cut() { self.cut } else { self.materials.get(usize::from(label.material)).copied().flatten() };
        material.or_else(|| self.of_part(label.part))
    }

    /// Each value that is given, as often as it is.
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.parts.iter().chain(&self.materials).chain([&self.cut]).flatten().copied()
    }
}

/// `#3` or `3`.
fn number(pattern: &str) -> Option<usize> {
    pattern.strip_prefix('#').unwrap_or(pattern).parse().ok()
}

fn no_match(contents: &Contents, among: Among, pattern: &str) -> String {
    let mut names: Vec<_> = contents.parts.iter().take(NAMES_SHOWN).map(|part| format!("'{}'", part.name)).collect();
    names.extend(contents.parts.len().checked_sub(NAMES_SHOWN + 1).map(|more| format!("and {} more", more + 1)));
    let what = if among == Among::Parts { "part" } else { "part or material" };
    format!("no {what} matches '{pattern}'; the parts are {}", names.join(", "))
}
