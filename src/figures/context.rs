//! What the figures share: a renderer, and the models and fits that have been made so far.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::declaration::Cell;
use crate::catalogue::{Entry, ModelCache};
use crate::compare::{self, Ink};
use crate::settings::{Method, Preparation, Settings};
use crate::{Error, Model, Renderer, Result, Shot};

/// Draws figures, preparing each model only once.
pub struct FigureContext {
    pub(super) renderer: Renderer,
    cache: ModelCache,
    models: Vec<(&'static str, Preparation, Rc<Model>)>,
    /// A model's name, settings as declared, and the same with τ and λ fitted.
    fits: Vec<(&'static str, Settings, Settings)>,
    absent: BTreeMap<&'static str, Error>,
}

impl FigureContext {
    /// Takes the models' files from `cache`.
    pub fn new(renderer: Renderer, cache: ModelCache) -> Self {
        Self { renderer, cache, models: Vec::new(), fits: Vec::new(), absent: BTreeMap::new() }
    }

    /// For each model that was wanted and is absent, why it was not found.
    pub fn absent(&self) -> impl Iterator<Item = &Error> {
        self.absent.values()
    }

    /// Where a model is, or `None` if it is absent.
    pub(super) fn find(&mut self, entry: &'static Entry) -> Option<PathBuf> {
        self.cache.find(entry).map_err(|error| self.absent.insert(&entry.name, error)).ok()
    }

    /// A cell's model, or `None` if it is absent.
    pub(super) fn model(&mut self, cell: &Cell) -> Result<Option<Rc<Model>>> {
        let (name, preparation) = (&*cell.entry.name, &cell.settings.preparation);
        if let Some((.., model)) = self.models.iter().find(|known| known.0 == name && known.1 == *preparation) {
            return Ok(Some(Rc::clone(model)));
        }
        let Some(mesh) = self.find(cell.entry) else { return Ok(None) };
        let model = Rc::new(Model::open(mesh, preparation)?);
        self.models.push((name, preparation.clone(), Rc::clone(&model)));
        Ok(Some(model))
    }

    /// The lines alone, whatever the style.
    pub(super) fn ink(&mut self, model: &Model, settings: &Settings) -> Result<Ink> {
        compare::ink(&mut self.renderer, &Shot::new(model, settings)?)
    }

    /// The lines that Judd's method draws with a cell's settings.
    pub(super) fn judds_ink(&mut self, model: &Model, cell: &Cell) -> Result<Ink> {
        self.ink(model, &cell.settings.clone().with("method", Method::Object.name())?)
    }

    /// A cell's settings, with τ and λ fitted if it asks for that.
    pub(super) fn settings(&mut self, model: &Model, cell: &Cell) -> Result<Settings> {
        let (name, mut settings) = (&*cell.entry.name, cell.settings.clone());
        if !cell.compared || settings.drawing.method != Some(Method::Hybrid) {
            return Ok(settings);
        }
        if let Some((.., fitted)) = self.fits.iter().find(|known| known.0 == name && known.1 == settings) {
            return Ok(fitted.clone());
        }
        let target = self.judds_ink(model, cell)?;
        let (filter, _) = compare::fit(&mut self.renderer, &Shot::new(model, &settings)?, &target)?;
        // Rounded as it is printed, so that the label, the scene file and the picture are of one value.
        (settings.drawing.tau, settings.drawing.lambda) = (Some((100.0 * filter.tau).round() / 100.0), filter.lambda);
        self.fits.push((name, cell.settings.clone(), settings.clone()));
        Ok(settings)
    }
}
