//! What the user has chosen: a scene, and the edits to it that take more than one setting.

use std::path::{Path, PathBuf};

use drypoint::program::{Layout, Panes};
use drypoint::settings::xf::Xf;
use drypoint::settings::{Drawing, Framing, HighlightTest, Method, Paint, Preparation, Stage, Style};
use drypoint::{Family, Result, Scene, Settings};

use super::launch::Launch;

/// Sets the surface off from the background, since frozen contours no longer outline it.
const FROZEN_SURFACE: Paint = Paint::Solid(0xe4_ebf5);

/// The selected drawing, and the other panes if there are any.
type Mode = (Drawing, Option<Panes>);

#[derive(Clone)]
pub struct Document {
    pub scene: Scene,
    /// The picture takes its size from the window, not from the settings.
    pub follows_window: bool,
    /// The view that it opened with.
    pub home: Framing,
    /// The scene's file, and the scene as it was last opened or saved.
    saved: Option<(PathBuf, Scene)>,
    /// The mode that is not on show: the single drawing while comparing, and the comparison otherwise.
    other_mode: Option<Mode>,
    /// The mode to return to when the pipeline closes.
    before_pipeline: Option<Mode>,
}

impl Document {
    pub fn new(scene: Scene, follows_window: bool) -> Self {
        Self {
            home: scene.settings.framing.clone(),
            scene,
            follows_window,
            saved: None,
            other_mode: None,
            before_pipeline: None,
        }
    }

    /// The first document. Flags that override a scene do not count as changes to it.
    pub fn launched(launch: &Launch) -> Self {
        let saved = launch.file.clone().map(|file| (file, launch.scene.clone()));
        Self { saved, ..Self::new(launch.scene.clone(), !launch.fixed_size) }
    }

    /// The scene file that it was last opened from or saved to.
    pub fn file(&self) -> Option<&Path> {
        self.saved.as_ref().map(|(path, _)| &**path)
    }

    /// Notes that the file at `path` holds `scene`.
    pub fn mark_saved(&mut self, path: PathBuf, scene: Scene) {
        self.saved = Some((path, scene));
    }

    /// Whether it has a file, and differs from it. A size that only follows the window is no change.
    pub fn has_unsaved_changes(&self) -> bool {
        self.saved.clone().is_some_and(|(_, mut saved)| {
            if self.follows_window {
                saved.settings.framing.size = self.scene.settings.framing.size;
            }
            saved != self.scene
        })
    }

    /// Takes the view that a model brings with it, where the scene leaves that open.
    pub fn take_view_of(&mut self, model: &drypoint::Model) -> Result<()> {
        let home = Settings { framing: self.home.clone(), ..Settings::default() };
        self.home = home.for_model(model, &[])?.framing;
        self.scene.settings = self.scene.settings.for_model(model, &[])?;
        Ok(())
    }

    /// A document for another mesh. It keeps the lines and style, and resets what depends on the mesh or its units.
    pub fn for_mesh(&self, mesh: PathBuf, view: Framing) -> Self {
        let mut next = Self::new(self.scene.clone(), self.follows_window);
        let Settings { preparation, drawing, .. } = &mut next.scene.settings;
        *preparation = Preparation { as_is: preparation.as_is, ..Preparation::default() };
        let others = next.scene.comparison.iter_mut().flat_map(|panes| &mut panes.others);
        for drawing in others.chain([drawing]) {
            (drawing.tau, drawing.feature_size) = (None, None);
            (drawing.part_color, drawing.part_surface) = Default::default();
        }
        next.freeze(None);
        next.home = view;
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
        let Framing { size, projection, lines_camera, .. } = *self.framing();
        *self.framing() = Framing { size, projection, lines_camera, ..self.home.clone() };
    }

    pub fn look_from(&mut self, angles: [f64; 2]) {
        let framing = self.framing();
        ([framing.azimuth, framing.elevation], framing.camera, framing.zoom) = (angles, None, 1.0);
        (framing.eye, framing.target, framing.file_camera, framing.roll) = (None, None, None, 0.0);
    }

    /// Freezes the lines for a camera, or lets them go.
    pub fn freeze(&mut self, camera: Option<Xf>) {
        self.framing().lines_camera = camera;
        let drawing = self.drawing();
        if camera.is_none() {
            drawing.surface.take_if(|surface| *surface == FROZEN_SURFACE);
        } else if drawing.style == Style::Ink {
            drawing.surface.get_or_insert(FROZEN_SURFACE);
        }
    }

    /// Changes the method, and drops what the new one cannot draw.
    pub fn set_method(&mut self, method: Option<Method>) {
        if self.shows_pipeline() {
            self.toggle_pipeline();
        }
        let drawing = self.drawing();
        drawing.method = method;
        if let (Some(method), Some(lines)) = (method, &mut drawing.lines) {
            lines.retain(|&family| method.draws(family));
            drawing.lines.take_if(|lines| lines.is_empty());
        }
        if drawing.needs_opengl() {
            *drawing = without_object_options(drawing);
        }
    }

    /// Whether it is in comparison mode. The pipeline has panes too, but compares nothing.
    pub fn is_comparing(&self) -> bool {
        self.scene.comparison.is_some() && !self.shows_pipeline()
    }

    /// Enters or leaves comparison mode. Each mode comes back as it was left.
    pub fn toggle_comparison(&mut self) {
        if self.is_comparing() {
            let single = self.other_mode.take().unwrap_or((self.scene.settings.drawing.clone(), None));
            self.other_mode = Some(self.exchange(single));
        } else {
            self.comparison();
        }
    }

    /// The comparison, which is entered if need be.
    pub fn comparison(&mut self) -> &mut Panes {
        if self.shows_pipeline() {
            self.toggle_pipeline();
        }
        if self.scene.comparison.is_none() {
            let first = by_each_method(self.drawing());
            let fresh = (first[1].clone(), Some(Panes { selected: 1, others: first[..1].into(), ..Panes::default() }));
            let panes = self.other_mode.take().filter(|mode| mode.1.is_some()).unwrap_or(fresh);
            self.other_mode = Some(self.exchange(panes));
        }
        self.scene.comparison.get_or_insert_default()
    }

    pub fn compares_four(&self) -> bool {
        self.is_comparing() && self.scene.drawings().len() == 4
    }

    pub fn toggle_four_panes(&mut self) {
        let had_four = self.compares_four();
        self.comparison().layout = Layout::Panes;
        let mut drawings = self.scene.drawings();
        drawings.extend(by_each_method(&drawings[0]).into_iter().skip(2));
        drawings.truncate(if had_four { 2 } else { 4 });
        self.set_panes(drawings, self.scene.selected());
    }

    /// Whether the panes show the stages of the hybrid method.
    pub fn shows_pipeline(&self) -> bool {
        self.scene.drawings().iter().map(|drawing| &drawing.stage).eq(&Stage::ALL[1..])
    }

    /// Shows the hybrid method's inner stages, or what was there before.
    pub fn toggle_pipeline(&mut self) {
        let hybrid = by_each_method(self.drawing()).swap_remove(1);
        if self.shows_pipeline() {
            let before = self.before_pipeline.take().unwrap_or((hybrid, None));
            self.exchange(before);
        } else {
            self.before_pipeline = Some(self.exchange((Drawing::default(), None)));
            self.set_panes(Stage::ALL[1..].iter().map(|&stage| Drawing { stage, ..hybrid.clone() }).collect(), 0);
        }
    }

    /// In the pipeline, gives every stage the parameters of the selected one.
    pub fn link_stages(&mut self) {
        if self.shows_pipeline() {
            let own = &self.scene.settings.drawing;
            let others = self.scene.comparison.iter_mut().flat_map(|panes| &mut panes.others);
            others.for_each(|other| *other = Drawing { stage: other.stage, ..own.clone() });
        }
    }

    /// Makes a pane the one that the panel edits.
    pub fn select(&mut self, pane: usize) {
        if self.scene.comparison.is_some() {
            self.set_panes(self.scene.drawings(), pane);
        }
    }

    fn exchange(&mut self, (drawing, panes): Mode) -> Mode {
        (std::mem::replace(self.drawing(), drawing), std::mem::replace(&mut self.scene.comparison, panes))
    }

    fn set_panes(&mut self, mut drawings: Vec<Drawing>, selected: usize) {
        let selected = selected.min(drawings.len() - 1);
        *self.drawing() = drawings.remove(selected);
        let panes = self.scene.comparison.get_or_insert_default();
        (panes.others, panes.selected) = (drawings, selected);
    }
}

/// The drawing, less the options that only the object method has.
fn without_object_options(drawing: &Drawing) -> Drawing {
    Drawing {
        hidden: 0.0,
        untrimmed: Vec::new(),
        hermite: false,
        part_color: Default::default(),
        part_surface: Default::default(),
        marks: None,
        wobble: None,
        highlight_test: HighlightTest::Practical,
        ..drawing.clone()
    }
}

/// A drawing by each method, starting with the object method and the hybrid.
fn by_each_method(base: &Drawing) -> Vec<Drawing> {
    let first = [Method::Object, Method::Hybrid, Method::Refined, Method::Abstracted];
    let methods = first.iter().chain(Method::ALL.iter().filter(|method| !first.contains(method)));
    let by = |&method: &Method| Drawing {
        method: Some(method),
        lines: method.draws(Family::ApparentRidges).then(|| vec![Family::ApparentRidges]),
        style: Style::Ink,
        stage: Stage::Drawing,
        ..without_object_options(base)
    };
    methods.map(by).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_of_the_object_method_do_not_follow_into_another() {
        let options = [("hidden", "0.5"), ("untrimmed", "sc"), ("hermite", "true"), ("highlight-test", "equation-5")];
        for (name, text) in options {
            let settings = Settings::default().with(name, text).unwrap();
            let after = |edit: fn(&mut Document)| {
                let mut document = Document::new(Scene { settings: settings.clone(), ..Scene::new("torus") }, true);
                edit(&mut document);
                document.check().unwrap();
                document.scene.drawings()
            };
            let refined = Drawing { method: Some(Method::Refined), ..Drawing::default() };
            assert_eq!(after(|document| document.set_method(Some(Method::Refined))), [refined]);
            let object = Drawing { method: Some(Method::Object), ..settings.drawing.clone() };
            assert_eq!(after(|document| document.set_method(Some(Method::Object))), [object]);
            assert_eq!(after(Document::toggle_four_panes).len(), 4);
            assert_eq!(after(Document::toggle_pipeline).len(), 4);
        }
    }
}
