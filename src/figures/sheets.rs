//! Renders a grid's panels, labels them, and writes the sheet with a scene file for each panel.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::context::FigureContext;
use super::declaration::{Cell, Diagram, Figure, Grid};
use super::sketch::{GRAY, Sketch};
use super::{files, filters, profile};
use crate::output::make_folder;
use crate::settings::Method;
use crate::sheet::{self, Panel};
use crate::{Result, Scene, Shot};

const COMPARISON: &str = "Judd's threshold is chosen for each model, and τ and λ are fitted to that drawing. \
    Agreement with it runs from 0 to 1, and counts ink within two pixels.";

pub(super) fn write_figure(context: &mut FigureContext, figure: &Figure, stem: &Path) -> Result<Option<PathBuf>> {
    let rows = figure.grid.rows()?;
    let mut draft = Draft::default();
    match figure.diagram {
        Some(Diagram::Filters) => draft.panels = filters::panels(),
        Some(Diagram::Profile) => {
            for cell in rows.iter().flatten() {
                let Some(model) = context.model(cell)? else { continue };
                draft.panels.push(profile::panel(&Shot::new(&model, &cell.settings)?, &cell.entry.title()));
            }
        }
        None => {}
    }
    let ways = rows.first().map_or(0, Vec::len);
    let columns = figure.columns.unwrap_or(if figure.transposed { rows.len() } else { draft.panels.len() + ways });
    let mut cells: Vec<_> = rows.iter().flat_map(|row| row.iter().enumerate()).collect();
    if figure.transposed {
        cells.sort_by_key(|&(way, _)| way);
    }
    cells.into_iter().try_for_each(|(_, cell)| draft.add(context, cell))?;
    let comparison = if figure.grid.methods { COMPARISON } else { "" };
    let caption = format!("Figure {}. {} {comparison}\nAfter {}.", figure.number, figure.caption, figure.credit);
    draft.write(columns, &caption, stem)
}

/// A sheet that belongs to neither paper, with a row for each subject.
pub(super) fn write_grid(
    context: &mut FigureContext,
    grid: &Grid,
    caption: &str,
    stem: &Path,
) -> Result<Option<PathBuf>> {
    let (rows, mut draft) = (grid.rows()?, Draft::default());
    rows.iter().flatten().try_for_each(|cell| draft.add(context, cell))?;
    draft.write(rows.first().map_or(1, Vec::len), caption, stem)
}

/// A sheet whose panels are still being gathered.
#[derive(Default)]
struct Draft {
    panels: Vec<Panel>,
    /// How many of the panels only say that their model is absent.
    blanks: usize,
    scenes: Vec<(String, Scene)>,
    credits: BTreeSet<String>,
}

impl Draft {
    fn add(&mut self, context: &mut FigureContext, cell: &Cell) -> Result<()> {
        let (name, subject, title) = (&cell.entry.name, cell.subject_title()?, cell.title.clone());
        let Some(model) = context.model(cell)? else {
            let mut blank = Sketch::new();
            blank.label(&format!("{name} is absent: drypoint models fetch {name}"), [400.0, 400.0], 26.0, GRAY);
            self.panels.push(Panel { picture: blank.picture, title, note: subject });
            self.blanks += 1;
            return Ok(());
        };
        let settings = context.settings(&model, cell)?;
        let shot = Shot::new(&model, &settings)?;
        let mut note = format!("{subject}, {} vertices\n{} method", model.report().vertices, shot.look.method.name());
        if shot.look.method == Method::Hybrid {
            note += &format!(", τ = {:.2}, λ = {}", shot.look.filter.tau, shot.look.filter.lambda).replace('-', "−");
        }
        if cell.compared {
            let agreement = context.ink(&model, &settings)?.agreement(&context.judds_ink(&model, cell)?);
            note += &format!(", agreement {:.2}", agreement.score());
        }
        self.panels.push(Panel { picture: context.renderer.picture(&shot)?, title, note });

        let steps = subject.strip_prefix(&cell.entry.title()).unwrap_or_default();
        self.scenes
            .push((files::slug(&format!("{name} {steps} {}", cell.title)), Scene { settings, ..Scene::new(name) }));
        self.credits.extend(cell.entry.source.iter().map(|source| format!("{name}, {}", source.credit())));
        Ok(())
    }

    fn write(self, columns: usize, caption: &str, stem: &Path) -> Result<Option<PathBuf>> {
        if self.blanks == self.panels.len() {
            return Ok(None);
        }
        let credits = Vec::from_iter(self.credits).join("; ");
        let caption = if credits.is_empty() { caption.to_owned() } else { format!("{caption} Models: {credits}.") };
        let path = stem.with_extension("png");
        files::write_png(&path, &sheet::compose(&self.panels, columns, &caption))?;
        for (name, scene) in self.scenes {
            make_folder(stem)?;
            scene.save(stem.join(name + ".toml"))?;
        }
        Ok(Some(path))
    }
}
