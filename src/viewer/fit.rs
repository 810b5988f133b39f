//! Fitting a hybrid pane's τ and λ to another pane.

use std::sync::Arc;

use drypoint::settings::Method;
use drypoint::{Error, Model, Renderer, Result, Shot, compare};

use super::document::Document;
use super::job::Job;

pub struct Fit {
    pane: usize,
    tau: f64,
    lambda: f64,
    agreement: f64,
}

fn is_hybrid(document: &Document, pane: usize) -> bool {
    document.scene.drawings().get(pane).is_some_and(|drawing| drawing.method == Some(Method::Hybrid))
}

impl Fit {
    /// Fits a hybrid pane, the selected one if it is hybrid, to the first pane of another method.
    pub fn start(model: &Arc<Model>, document: &Document) -> Result<Job<Self>> {
        let (model, panes) = (Arc::clone(model), document.panes());
        let hybrid =
            [document.scene.selected()].into_iter().chain(0..panes.len()).find(|&pane| is_hybrid(document, pane));
        let (Some(pane), Some(target)) = (hybrid, (0..panes.len()).find(|&pane| !is_hybrid(document, pane))) else {
            return Err(Error::Setting("fitting needs a pane with the hybrid method, and one with another".into()));
        };
        Ok(Job::start("Fitting τ and λ".into(), move |_| {
            let mut renderer = Renderer::headless()?;
            let target = compare::ink(&mut renderer, &Shot::new(&model, &panes[target])?)?;
            let (filter, agreement) = compare::fit(&mut renderer, &Shot::new(&model, &panes[pane])?, &target)?;
            Ok(Self { pane, tau: filter.tau, lambda: filter.lambda, agreement: agreement.score() })
        }))
    }

    /// Gives the pane its values, if it is still there, and says what was found.
    pub fn apply(self, document: &mut Document) -> String {
        let Self { pane, tau, lambda, agreement } = self;
        if document.is_comparing() && is_hybrid(document, pane) {
            let selected = document.scene.selected();
            document.select(pane);
            (document.drawing().tau, document.drawing().lambda) = (Some(tau), lambda);
            document.select(selected);
        }
        format!("Fitted τ = {tau:.2}, λ = {lambda:.1}: agreement {agreement:.3}")
    }
}
