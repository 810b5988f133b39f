//! Methods side by side.

mod agreement;

use crate::bench;
use crate::look::Filter;
use crate::model::Model;
use crate::picture::Picture;
use crate::render::Renderer;
use crate::settings::{Drawing, Map, Method, Paint, Settings, Shading, Stage, Style};
use crate::sheet::{self, Panel};
use crate::shot::Shot;
use crate::{Backend, Result};
pub use agreement::{Agreement, Ink};

/// The lines of a shot alone, all in black on white, whatever its style.
pub fn ink(backend: &mut dyn Backend, shot: &Shot) -> Result<Ink> {
    let mut plain = shot.clone();
    let look = &mut plain.look;
    (look.shading, look.map, look.filter.stage) = (Shading::None, Map::None, Stage::Drawing);
    (look.surface, look.background) = ([1.0; 3], Some([1.0; 3]));
    look.marks = None;
    look.pens.iter_mut().for_each(|pen| pen.paint = Paint::BLACK);
    Ok(Ink::of(&backend.picture(&plain)?))
}

/// Searches for the τ and λ with which a shot of the hybrid method agrees best with `target`.
pub fn fit(renderer: &mut Renderer, hybrid: &Shot, target: &Ink) -> Result<(Filter, Agreement)> {
    let mut shot = hybrid.clone();
    let mut tried = Vec::new();
    let mut best = (shot.look.filter, ink(renderer, &shot)?.agreement(target));
    // A saturated buffer is a false optimum, so first scan around the guess that the feature size gives. So is
    // a λ too low to find the ridges on large faces at all.
    let guess = Filter::likely_tau(f64::from(shot.look.criteria.feature_size) * shot.surface.placement().radius);
    let usual = shot.look.filter.lambda;
    for (offset, lambda) in [(-1.5, usual), (0.0, usual), (1.5, usual), (0.0, 5.0), (1.0, 5.0)] {
        shot.look.filter = Filter { tau: guess + offset, lambda, ..shot.look.filter };
        let agreement = ink(renderer, &shot)?.agreement(target);
        if agreement.score() > best.1.score() {
            best = (shot.look.filter, agreement);
        }
    }
    // A compass search. τ and λ both raise the response, so it steps along their trade-off too.
    for stride in [1.0, 0.5, 0.25] {
        let mut improved = true;
        while std::mem::take(&mut improved) {
            let centre = best.0;
            for (tau, lambda) in [(1.0, 0.0), (-1.0, 0.0), (-0.5, 2.0), (0.5, -2.0)] {
                let (tau, lambda) = (centre.tau + tau * stride, (centre.lambda + lambda * stride).clamp(0.0, 10.0));
                if tried.contains(&(tau, lambda)) {
                    continue;
                }
                tried.push((tau, lambda));
                shot.look.filter = Filter { tau, lambda, ..centre };
                let agreement = ink(renderer, &shot)?.agreement(target);
                if agreement.score() > best.1.score() + 1e-3 {
                    (best, improved) = ((shot.look.filter, agreement), true);
                    break;
                }
            }
        }
    }
    Ok(best)
}

/// One method's part in a comparison.
pub struct Entry {
    /// The method.
    pub method: Method,
    /// Its drawing.
    pub picture: Picture,
    /// The median time for a frame.
    pub frame_ms: f64,
    /// The hybrid method's parameters, fitted if that was asked for.
    pub filter: Option<Filter>,
    /// Its agreement with the object method, and the overlay of their differences. `None` for that method itself.
    pub against_object: Option<(Agreement, Picture)>,
}

impl Entry {
    /// Its parameters, time and agreement, in one line.
    pub fn summary(&self) -> String {
        let filter = self.filter.map(|filter| format!("τ = {:.2}, λ = {:.1}", filter.tau, filter.lambda));
        let agreement =
            self.against_object.as_ref().map(|(agreement, _)| format!("agreement {:.3}", agreement.score()));
        [filter, Some(format!("{:.1} ms a frame", self.frame_ms)), agreement]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// One view of a model by several methods.
pub struct Comparison {
    /// The shaded view.
    pub shaded: Picture,
    /// The object method, then the others.
    pub entries: Vec<Entry>,
}

impl Comparison {
    /// Compares the object method with the settings' method or, if they name none, with each that can draw their lines.
    /// If they name no lines either, the abstracted method joins with its own.
    /// `fitted` searches for the hybrid's τ and λ.
    pub fn new(renderer: &mut Renderer, model: &Model, settings: &Settings, fitted: bool) -> Result<Self> {
        let with = |drawing: Drawing| Shot::new(model, &Settings { drawing, ..settings.clone() });
        // Each method draws the same families: those asked for, or the style's own with none added.
        let lines = Some(settings.drawing.method_and_families(true)?.1);
        let drawing = |method, lines| Drawing { method: Some(method), lines, ..settings.drawing.clone() };
        let by = |method| match with(drawing(method, lines.clone())) {
            // Lines from shading are the papers' nearest rival, and are no one family.
            Err(_) if method == Method::Abstracted && settings.drawing.lines.is_none() => with(drawing(method, None)),
            shot => shot,
        };
        let rivals = Method::ALL.iter().copied().filter(|&method| {
            method != Method::Object
                && settings.drawing.method.is_none_or(|asked| asked == method || asked == Method::Object)
        });
        let object = by(Method::Object)?;
        let target = ink(renderer, &object)?;
        let mut entries = Vec::new();
        for mut shot in std::iter::once(object).chain(rivals.filter_map(|method| by(method).ok())) {
            let method = shot.look.method;
            if method == Method::Hybrid && fitted {
                shot.look.filter = fit(renderer, &shot, &target)?.0;
            }
            let own = (method != Method::Object).then(|| ink(renderer, &shot)).transpose()?;
            entries.push(Entry {
                method,
                picture: renderer.picture(&shot)?,
                frame_ms: bench::frame_ms(renderer, &vec![shot.clone(); 9])?,
                filter: (method == Method::Hybrid).then_some(shot.look.filter),
                against_object: own.map(|own| (own.agreement(&target), own.difference(&target))),
            });
        }
        let shaded = renderer.picture(&with(Drawing { style: Style::Shaded, ..Drawing::default() })?)?;
        Ok(Self { shaded, entries })
    }

    /// The drawings in the first row, and beneath them the shaded view and each overlay.
    pub fn sheet(&self, caption: &str) -> Picture {
        let panel = |picture: &Picture, title: String, note: String| Panel { picture: picture.clone(), title, note };
        let drawings =
            self.entries.iter().map(|entry| panel(&entry.picture, entry.method.name().into(), entry.summary()));
        let overlays = self.entries.iter().filter_map(|entry| {
            let name = entry.method.name();
            let legend = format!("gray: both; orange: only {name}; blue: only object");
            Some(panel(&entry.against_object.as_ref()?.1, format!("{name} against object"), legend))
        });
        let panels: Vec<_> =
            drawings.chain([panel(&self.shaded, "shaded".into(), String::new())]).chain(overlays).collect();
        sheet::compose(&panels, self.entries.len().max(2), caption)
    }
}
