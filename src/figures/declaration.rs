//! Figures as data, and how a declaration unfolds into the settings of each panel.

use std::sync::LazyLock;

use serde::Deserialize;
use toml::Table;

use crate::catalogue::{Entry, overridden};
use crate::settings::{Method, Settings};
use crate::{Family, Result};

/// One figure of one paper.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// The paper's short name.
    #[serde(skip)]
    pub paper: String,
    /// The paper's authors and title.
    #[serde(skip)]
    pub credit: String,
    /// Its number in the paper.
    pub number: u32,
    /// What it shows.
    pub caption: String,
    /// Its rendered panels.
    #[serde(default)]
    pub grid: Grid,
    pub(super) diagram: Option<Diagram>,
    /// By default, a row holds one subject's panels.
    pub(super) columns: Option<usize>,
    /// A column holds one subject's panels.
    #[serde(default)]
    pub(super) transposed: bool,
}

/// Panels that are drawn by code of their own, before the rendered ones.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Diagram {
    Filters,
    Profile,
}

/// Some subjects, each drawn in the same few ways. Settings go from the catalogue's through the grid's and the
/// subject's to the panel's, each overriding the last.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grid {
    settings: Table,
    subjects: Vec<Subject>,
    panels: Vec<Variant>,
    /// In place of `panels`: one for each method that finds apparent ridges from curvature, with the hybrid fitted to Judd's.
    pub(super) methods: bool,
}

#[derive(Debug, Deserialize)]
struct Subject {
    model: String,
    #[serde(flatten)]
    settings: Table,
}

#[derive(Clone, Debug, Deserialize)]
struct Variant {
    title: String,
    #[serde(flatten)]
    settings: Table,
}

/// One subject, drawn in one way.
#[derive(Clone, Debug)]
pub struct Cell {
    /// The model.
    pub entry: &'static Entry,
    /// The way, in a few words.
    pub title: String,
    /// All its settings. The method is always named.
    pub settings: Settings,
    /// Whether it is held against Judd's method, with τ and λ still to be fitted.
    pub(super) compared: bool,
    /// The settings without the panel's own.
    subject: Settings,
}

impl Figure {
    /// Every figure of both papers.
    pub fn all() -> &'static [Self] {
        #[derive(Deserialize)]
        struct Paper {
            name: String,
            credit: String,
            figure: Vec<Figure>,
        }
        static ALL: LazyLock<Vec<Figure>> = LazyLock::new(|| {
            let figures_of = |text| {
                let Paper { name, credit, figure } = toml::from_str(text).expect("the embedded figures are sound");
                figure.into_iter().map(move |figure| Figure { paper: name.clone(), credit: credit.clone(), ..figure })
            };
            let papers =
                [include_str!("../../models/apparent-ridges.toml"), include_str!("../../models/highlights.toml")];
            papers.into_iter().flat_map(figures_of).collect()
        });
        &ALL
    }

    /// As in `highlights/figure-03`.
    pub fn name(&self) -> String {
        format!("{}/figure-{:02}", self.paper, self.number)
    }

    /// Whether this is its name, or the short form `highlights/3`.
    pub(super) fn answers_to(&self, name: &str) -> bool {
        name.split_once('/').is_some_and(|(paper, rest)| {
            paper == self.paper && rest.trim_start_matches("figure-").parse() == Ok(self.number)
        })
    }
}

/// The columns of the comparisons and of Table I, starting with Judd's method.
pub(super) fn ridge_methods() -> impl Iterator<Item = Method> {
    Method::ALL.iter().copied().filter(|method| method.draws(Family::ApparentRidges))
}

/// The hybrid paper knows the object method's apparent ridges by their first author.
pub(super) fn method_title(method: Method) -> &'static str {
    if method == Method::Object { "Judd" } else { method.name() }
}

impl Grid {
    /// A row of cells for each subject.
    pub fn rows(&self) -> Result<Vec<Vec<Cell>>> {
        let by_method = |method: Method| Variant {
            title: method_title(method).into(),
            settings: Table::from_iter([("method".into(), method.name().into()), ("lines".into(), "ar".into())]),
        };
        // The screen method belongs to the paper's future work, and has a sheet of its own.
        let methods = ridge_methods().filter(|&method| method != Method::Screen);
        let variants = if self.methods { methods.map(by_method).collect() } else { self.panels.clone() };
        let row = |Subject { model, settings }: &Subject| {
            let entry = Entry::named(model)?;
            let start = entry.as_in_papers()?.with("method", Method::Object.name())?;
            let subject = overridden(overridden(start, &self.settings)?, settings)?;
            let cell = |Variant { title, settings }: &Variant| {
                let settings = overridden(subject.clone(), settings)?;
                let compared = self.methods && settings.drawing.method != Some(Method::Object);
                Ok(Cell { entry, title: title.clone(), settings, compared, subject: subject.clone() })
            };
            variants.iter().map(cell).collect()
        };
        self.subjects.iter().map(row).collect()
    }
}

impl Cell {
    /// The same subject by the object method, unless `changes` name another.
    pub(super) fn reference(&self, changes: &Table) -> Result<Settings> {
        overridden(self.subject.clone().with("method", Method::Object.name())?, changes)
    }

    /// The model's title, with its subdivision if that is not the catalogue's.
    pub(super) fn subject_title(&self) -> Result<String> {
        let (title, steps) = (self.entry.title(), self.settings.preparation.subdivide);
        let departs = steps != self.entry.as_in_papers()?.preparation.subdivide;
        Ok(if departs { format!("{title}, subdivision {}", steps.unwrap_or(0)) } else { title })
    }
}

#[test]
fn every_panel_names_its_method_and_takes_the_mesh_as_the_catalogue_states() {
    for figure in Figure::all() {
        let mut seen = std::collections::BTreeSet::new();
        for cell in figure.grid.rows().unwrap().concat() {
            assert_eq!(cell.settings.preparation, cell.entry.as_in_papers().unwrap().preparation);
            assert_eq!(cell.settings.drawing.method, Some(cell.settings.drawing.method_and_families(true).unwrap().0));
            assert_eq!(cell.settings.framing.size, [800, 800]);
            assert!(seen.insert((&cell.entry.name, cell.title)), "{} repeats a panel", figure.name());
        }
    }
}
