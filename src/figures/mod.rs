//! The papers' figures, the hybrid paper's Table I, and measurements for their claims.
//!
//! What is drawn is declared in `models/*.toml`. A [`FigureContext`] makes each [`Part`] into a folder.

mod claims;
mod context;
mod declaration;
mod fields;
mod files;
mod filters;
mod profile;
mod sheets;
mod sketch;
mod table;

use std::path::{Path, PathBuf};

use crate::{Error, Result};
pub use context::FigureContext;
pub use declaration::Figure;
pub use profile::marks;
pub use table::Timing;

/// Something that can be asked for by name.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// A captioned sheet, with a scene file for each panel.
    Figure(&'static Figure),
    /// `claims.md`: measurements on pictures.
    Claims,
    /// `fields.png`: volumes and implicit surfaces, by each method.
    Fields,
    /// `table-1.md`: frame rates.
    Table,
}

impl Part {
    /// Every part, with the slowest last.
    pub fn all() -> Vec<Self> {
        Figure::all().iter().map(Self::Figure).chain([Self::Claims, Self::Fields, Self::Table]).collect()
    }

    /// The parts that a name stands for: one part's own, a paper's, or `figures` for both papers'.
    pub fn named(name: &str) -> Result<Vec<Self>> {
        let matches = |part: &Self| match part {
            Self::Figure(figure) => name == "figures" || name == figure.paper || figure.answers_to(name),
            _ => name == part.name(),
        };
        let parts: Vec<_> = Self::all().into_iter().filter(matches).collect();
        if parts.is_empty() {
            return Err(Error::Setting(format!(
                "there is no figure named '{name}'; `drypoint figures --list` has them"
            )));
        }
        Ok(parts)
    }

    /// Its name, which is also its path in the output, less the extension.
    pub fn name(self) -> String {
        match self {
            Self::Figure(figure) => figure.name(),
            Self::Claims => "claims".into(),
            Self::Fields => "fields".into(),
            Self::Table => "table-1".into(),
        }
    }

    /// What it shows, in a sentence.
    pub fn about(self) -> &'static str {
        match self {
            Self::Figure(figure) => figure.caption.split_inclusive(". ").next().unwrap_or_default().trim_end(),
            Self::Claims => "Measurements on pictures, for the papers' claims.",
            Self::Fields => "Volumes and implicit surfaces, by each method.",
            Self::Table => "Frames a second by each method, beside the hybrid paper's.",
        }
    }

    /// Writes it below `folder`, and returns its main file. A figure whose models are all absent writes nothing.
    pub fn make(self, context: &mut FigureContext, timing: &Timing, folder: &Path) -> Result<Option<PathBuf>> {
        let stem = folder.join(self.name());
        match self {
            Self::Figure(figure) => sheets::write_figure(context, figure, &stem),
            Self::Claims => claims::write(context, &stem).map(Some),
            Self::Fields => fields::write(context, &stem).map(Some),
            Self::Table => table::write(context, timing, &stem).map(Some),
        }
    }
}
