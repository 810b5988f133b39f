//! Measurements on pictures, as `models/claims.toml` declares them. Verdicts are left to the reader.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::context::FigureContext;
use super::declaration::{Cell, Figure, Grid};
use super::{files, sheets};
use crate::compare::Ink;
use crate::settings::{Settings, Stage};
use crate::{Model, Result, Shot};

const LEGEND: &str = "\
Pictures are 800 × 800 and `--as-is`. Two inks meet if they lie within two pixels of each other. Columns that name no \
method use the object method.

| Measure | Meaning |
|---|---|
| found | the share of the reference's ink that the column's ink meets |
| near | the share of the column's ink that meets the reference's |
| agreement | the harmonic mean of those two |
| ink | the column's darkness, summed over its pixels |
| zero, saturated | the share of the model's pixels where the 8-bit q is 0, or 1 |
";

#[derive(Deserialize)]
struct Claims {
    trial: Vec<Trial>,
}

/// Some panels, each held against a reference drawing of its own subject.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trial {
    title: String,
    about: String,
    /// The figures whose panels are measured.
    #[serde(default)]
    figures: Vec<String>,
    /// Panels of its own.
    #[serde(default)]
    grid: Grid,
    /// The name under which its own panels are also written as a sheet.
    picture: Option<String>,
    reference: toml::Table,
    measures: Vec<Measure>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Measure {
    Found,
    Near,
    Agreement,
    Ink,
    Zero,
    Saturated,
}

pub(super) fn write(context: &mut FigureContext, stem: &Path) -> Result<PathBuf> {
    let Claims { trial: trials } =
        toml::from_str(include_str!("../../models/claims.toml")).expect("the embedded claims are sound");
    let renderer = files::escaped(&context.renderer.gpu().driver().renderer);
    let mut text = format!(
        "# Measurements for the papers' claims\n\nWritten by `drypoint figures claims`, on {renderer}.\n{LEGEND}"
    );
    for trial in trials {
        text += &format!("\n## {}\n\n{}\n\n{}", trial.title, trial.about, trial.table(context)?);
        if let Some(name) = &trial.picture {
            sheets::write_grid(context, &trial.grid, &trial.about, &stem.join(name))?;
            text += &format!("\n![{}](claims/{name}.png)\n", trial.title);
        }
    }
    let path = stem.with_extension("md");
    files::write(&path, |out| out.write_all(text.as_bytes())).map(|()| path)
}

impl Trial {
    fn table(&self, context: &mut FigureContext) -> Result<String> {
        let figures = Figure::all().iter().filter(|figure| self.figures.iter().any(|name| figure.answers_to(name)));
        let (mut header, mut lines) = (vec!["model".to_owned(), "measure".to_owned()], Vec::new());
        for grid in figures.map(|figure| &figure.grid).chain([&self.grid]) {
            for mut row in grid.rows()? {
                let reference = row[0].reference(&self.reference)?;
                // A drawing agrees with itself.
                row.retain(|cell| cell.settings != reference);
                header.splice(2.., row.iter().map(|cell| cell.title.clone()));
                let columns = self.columns(context, &row, &reference)?;
                for (index, measure) in self.measures.iter().enumerate() {
                    let labels = [row[0].subject_title()?, format!("{measure:?}").to_lowercase()];
                    lines.push(labels.into_iter().chain(columns.iter().map(|column| column[index].clone())).collect());
                }
            }
        }
        Ok(files::markdown_table(&header, 2, &lines))
    }

    /// For each cell of one subject, the text of each measure.
    fn columns(&self, context: &mut FigureContext, row: &[Cell], reference: &Settings) -> Result<Vec<Vec<String>>> {
        let Some(model) = context.model(&row[0])? else {
            return Ok(vec![vec!["absent".into(); self.measures.len()]; row.len()]);
        };
        let reference = context.ink(&model, reference)?;
        let column = |cell| {
            let settings = context.settings(&model, cell)?;
            let ink = context.ink(&model, &settings)?;
            let shares = ink.agreement(&reference);
            // A share of no ink is not a measurement.
            let share_of =
                |ink: &Ink, share: f64| if ink.amount() > 0.0 { format!("{share:.2}") } else { "no ink".into() };
            let text = |measure: &Measure| {
                Ok(match measure {
                    Measure::Found => share_of(&reference, shares.recall),
                    Measure::Near => share_of(&ink, shares.precision),
                    Measure::Agreement => share_of(&reference, shares.score()),
                    Measure::Ink => format!("{:.0}", ink.amount()),
                    Measure::Zero => format!("{:.3}", share_of_q(context, &model, &settings, 0)?),
                    Measure::Saturated => format!("{:.3}", share_of_q(context, &model, &settings, u8::MAX)?),
                })
            };
            self.measures.iter().map(text).collect()
        };
        row.iter().map(column).collect()
    }
}

/// The share of the model's pixels whose q has this value in the hybrid method's buffer.
fn share_of_q(context: &mut FigureContext, model: &Model, settings: &Settings, value: u8) -> Result<f64> {
    let mut shot = Shot::new(model, settings)?;
    shot.look.filter.stage = Stage::Packed;
    let packed = context.renderer.picture(&shot)?;
    // t1 points up the screen, so blue is at least a half on the model, and it is 0 elsewhere.
    let on_model = || packed.pixels().iter().filter(|pixel| pixel[2] > 0);
    Ok(on_model().filter(|pixel| pixel[0] == value).count() as f64 / on_model().count().max(1) as f64)
}
