//! The model on show, and the work of making it ready.

use std::sync::Arc;

use drypoint::program::{LevelOfDetail, Size};
use drypoint::settings::Preparation;
use drypoint::{Camera, Error, Model, Part, Result, Scene, Shape, Shot, Surface, program};
use nalgebra::Vector2;

/// The coarsest level of detail has about this many triangles, which a software driver draws fast enough to drag.
const COARSEST_TRIANGLES: usize = 200_000;

/// Half the picture's width and height at the depth of the model's centre.
fn half_extent(camera: &Camera, size: Size) -> Vector2<f64> {
    camera.half_extent(size) * if camera.orthographic { 1.0 } else { camera.distance().max(0.1) }
}

/// The side of a pixel at the depth of the model's centre, in model space.
pub fn pixel(camera: &Camera, size: Size) -> f64 {
    2.0 * half_extent(camera, size).y / f64::from(size[1])
}

pub struct Subject {
    /// As it was read, so that operations can be changed and undone.
    pub shape: Arc<Shape>,
    pub preparation: Preparation,
    pub model: Arc<Model>,
    pub parts: Vec<Part>,
    /// Levels of detail, from fine to coarse. Empty until they are made, and for a small model.
    pub levels: Vec<Arc<LevelOfDetail>>,
}

impl Subject {
    /// Prepares a scene's shape, which is read unless it is given. An expression is a setting, so it is always read.
    pub fn new(scene: &Scene, shape: Option<Arc<Shape>>, progress: &dyn Fn(&str)) -> Result<Self> {
        let preparation = scene.settings.preparation.clone();
        let shape = shape.filter(|_| preparation.implicit.is_none());
        let shape = shape.map_or_else(|| program::load_shape(&scene.mesh, &preparation).map(Arc::new), Ok)?;
        let model = Model::with_progress(Shape::clone(&shape), &preparation, progress)
            .map_err(|error| Error::file(&scene.mesh, error))?;
        Self::ready(scene, shape, model, progress)
    }

    /// Whether another preparation differs from its own in the section alone, which is quick to change.
    pub fn is_but_for_section(&self, other: &Preparation) -> bool {
        self.preparation == Preparation { section: self.preparation.section.clone(), ..other.clone() }
    }

    /// Takes a model that was prepared for a scene.
    pub fn ready(scene: &Scene, shape: Arc<Shape>, model: Model, progress: &dyn Fn(&str)) -> Result<Self> {
        let preparation = scene.settings.preparation.clone();
        // Fill the surface's lazy caches here, so that they do not stall a frame.
        progress("Finding lines");
        model.surface().complete();
        let shot = Shot::new(&model, &scene.settings)?;
        shot.look.precompute(shot.surface);
        shot.lines();
        Ok(Self { shape, preparation, parts: model.parts(), model: Arc::new(model), levels: Vec::new() })
    }

    /// The job of making levels of detail, if the model is large enough to need them.
    pub fn simplification(&self) -> Option<impl FnOnce() -> Vec<LevelOfDetail> + use<>> {
        let model = Arc::clone(&self.model);
        (model.surface().triangles().len() > 2 * COARSEST_TRIANGLES)
            .then_some(move || model.surface().levels_of_detail(COARSEST_TRIANGLES))
    }

    pub fn coarsest(&self) -> &Surface {
        self.levels.last().map_or(self.model.surface(), |level| &level.surface)
    }

    /// The coarsest level whose error on screen is under a pixel, or under that of the coarsest level with the whole
    /// model in view. A close-up gets a finer level, which costs little since most of it is off the screen.
    pub fn level_for(&self, camera: &Camera, size: Size) -> Option<&Arc<LevelOfDetail>> {
        let (half, pixel) = (half_extent(camera, size), pixel(camera, size));
        let allowed = pixel.max(f64::from(self.levels.last()?.error) * half.min() * 2.0);
        self.levels.iter().rfind(|level| f64::from(level.error) <= allowed).or(self.levels.first())
    }
}
