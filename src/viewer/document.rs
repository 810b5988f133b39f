//! What the user has chosen: a scene, and the edits to it that take more than one setting.

use drypoint::scene::{Layout, Panes};
use drypoint::settings::{Drawing, Framing, Method, Preparation, Stage, Style};
use drypoint::{Family, Result, Scene, Settings};

#[derive(Clone)]
pub struct Document {
    pub scene: Scene,
    /// The picture takes its size from the window, not from the settings.
    pub follows_window: bool,
    /// The single drawing while comparing, and the comparison otherwise.
    shelved: Option<(Drawing, Option<Panes>)>,
}

impl Document {
    pub fn new(scene: Scene, follows_window: bool) -> Self {
        Self { scene, follows_window, shelved: None }
    }

    /// The same looks for another mesh, less all that was in the units of this one or made for it.
    pub fn for_mesh(&self, mesh: std::path::PathBuf) -> Self {
        let mut next = Self { shelved: None, ..self.clone() };
        let Settings { preparation, framing, drawing } = &mut next.scene.settings;
        *preparation = Preparation { as_is: preparation.as_is, ..Preparation::default() };
        let others = next.scene.comparison.iter_mut().flat_map(|panes| &mut panes.others);
        others.chain([drawing]).for_each(|drawing| (drawing.tau, drawing.feature_size) = (None, None));
        framing.lines_camera = None;
        next.reset_view();
        next.scene.mesh = mesh;
        next
    }

    /// Fails if some pane's method cannot draw what is asked of it.
    pub fn check(&self) -> Result<()> {
        let as_is = self.scene.settings.preparation.as_is;
        self.scene.drawings().iter().try_for_each(|drawing| drawing.method_and_families(as_is).map(drop))
    }

    /// The settings of each pane.
    pub fn panes(&self) -> Vec<Settings> {
        self.scene.drawings().into_iter().map(|drawing| Settings { drawing, ..self.scene.settings.clone() }).collect()
    }

    pub fn framing(&mut self) -> &mut Framing {
        &mut self.scene.settings.framing
    }

    pub fn drawing(&mut self) -> &mut Drawing {
        &mut self.scene.settings.drawing
    }

    pub fn layout(&self) -> Option<Layout> {
        self.scene.comparison.as_ref().map(|panes| panes.layout)
    }

    pub fn reset_view(&mut self) {
        let Framing { azimuth, elevation, .. } = Framing::default();
        self.look_from([azimuth, elevation]);
    }

    pub fn look_from(&mut self, angles: [f64; 2]) {
        let framing = self.framing();
        ([framing.azimuth, framing.elevation], framing.camera, framing.zoom) = (angles, None, 1.0);
    }

    /// Changes the method, and drops what the new one cannot draw.
    pub fn set_method(&mut self, method: Option<Method>) {
        let drawing = self.drawing();
        drawing.method = method;
        if let (Some(method), Some(lines)) = (method, &mut drawing.lines) {
            lines.retain(|&family| method.draws(family));
            drawing.lines.take_if(|lines| lines.is_empty());
        }
        if drawing.method_and_families(false).is_err() {
            drawing.hidden = 0.0;
        }
    }

    /// Enters or leaves comparison mode. Each mode comes back as it was left.
    pub fn toggle_comparison(&mut self) {
        let left = (self.scene.settings.drawing.clone(), self.scene.comparison.take());
        match self.shelved.take() {
            Some((drawing, comparison)) => (*self.drawing(), self.scene.comparison) = (drawing, comparison),
            None if left.1.is_none() => self.set_panes(rivals(&left.0)[..2].to_vec(), 1),
            None => {}
        }
        self.shelved = Some(left);
    }

    /// The comparison, which is entered if need be.
    pub fn comparison(&mut self) -> &mut Panes {
        if self.scene.comparison.is_none() {
            self.toggle_comparison();
        }
        self.scene.comparison.get_or_insert_default()
    }

    pub fn toggle_four_panes(&mut self) {
        let had_four = self.scene.drawings().len() == 4;
        self.comparison().layout = Layout::Panes;
        let mut drawings = self.scene.drawings();
        drawings.extend(rivals(&drawings[0]).into_iter().skip(2));
        drawings.truncate(if had_four { 2 } else { 4 });
        self.set_panes(drawings, self.scene.selected());
    }

    /// Whether the panes show the stages of the hybrid method.
    pub fn shows_pipeline(&self) -> bool {
        self.scene.drawings().iter().map(|drawing| &drawing.stage).eq(&Stage::ALL[1..])
    }

    /// Shows the hybrid method's four inner stages, or goes back to the single drawing.
    pub fn toggle_pipeline(&mut self) {
        if self.shows_pipeline() {
            self.toggle_comparison();
            self.drawing().stage = Stage::Drawing;
            self.shelved = None;
        } else {
            let hybrid = rivals(&self.scene.settings.drawing).swap_remove(1);
            self.comparison().layout = Layout::Panes;
            self.set_panes(Stage::ALL[1..].iter().map(|&stage| Drawing { stage, ..hybrid.clone() }).collect(), 3);
        }
    }

    /// In the pipeline, gives every stage the parameters of the selected one.
    pub fn link_stages(&mut self) {
        if self.shows_pipeline() {
            let own = self.drawing().clone();
            self.comparison()
                .others
                .iter_mut()
                .for_each(|other| *other = Drawing { stage: other.stage, ..own.clone() });
        }
    }

    /// Makes a pane the one that the panel edits.
    pub fn select(&mut self, pane: usize) {
        if self.scene.comparison.is_some() {
            self.set_panes(self.scene.drawings(), pane);
        }
    }

    fn set_panes(&mut self, mut drawings: Vec<Drawing>, selected: usize) {
        let selected = selected.min(drawings.len() - 1);
        *self.drawing() = drawings.remove(selected);
        let panes = self.scene.comparison.get_or_insert_default();
        (panes.others, panes.selected) = (drawings, selected);
    }
}

/// Judd's method, the hybrid, each other method, and last the shaded surface.
fn rivals(base: &Drawing) -> Vec<Drawing> {
    let first = [Method::Object, Method::Hybrid];
    let methods = first.iter().chain(Method::ALL.iter().filter(|method| !first.contains(method)));
    let by = |&method: &Method| Drawing {
        method: Some(method),
        lines: method.draws(Family::ApparentRidges).then(|| vec![Family::ApparentRidges]),
        style: Style::Ink,
        hidden: 0.0,
        stage: Stage::Drawing,
        ..base.clone()
    };
    methods.map(by).chain([Drawing { style: Style::Shaded, ..Drawing::default() }]).collect()
}

/// The mesh operations that can be undone and redone.
#[derive(Default)]
pub struct History {
    pub past: Vec<Preparation>,
    pub future: Vec<Preparation>,
}

impl History {
    /// Notes that the model has gone from one preparation to another: by an undo, a redo or an edit.
    pub fn record(&mut self, from: Preparation, to: &Preparation) {
        if self.past.pop_if(|last| last == to).is_some() {
            self.future.push(from);
        } else {
            if self.future.pop_if(|next| next == to).is_none() {
                self.future.clear();
            }
            self.past.push(from);
        }
    }
}
