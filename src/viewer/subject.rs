//! The model on show, and the work of making it ready.

use std::sync::Arc;

use drypoint::camera::{Camera, Size};
use drypoint::settings::Preparation;
use drypoint::surface::{StandIn, Surface};
use drypoint::{Error, Mesh, Model, Result, Scene, Shot, model};
use nalgebra::Vector2;

/// The coarsest stand-in has about this many triangles, which a software driver turns briskly.
const BRISK_TRIANGLES: usize = 200_000;

/// Half the picture's width and height at the depth of the model's centre.
fn half_extent(camera: &Camera, size: Size) -> Vector2<f64> {
    camera.half_extent(size) * if camera.orthographic { 1.0 } else { camera.distance().max(0.1) }
}

/// The side of a pixel there.
pub fn pixel(camera: &Camera, size: Size) -> f64 {
    2.0 * half_extent(camera, size).y / f64::from(size[1])
}

pub struct Subject {
    /// As it was read, so that operations can be changed and undone.
    pub mesh: Arc<Mesh>,
    pub preparation: Preparation,
    pub model: Arc<Model>,
    /// From fine to coarse. None until they are made, and none for a small model.
    pub stand_ins: Vec<StandIn>,
}

impl Subject {
    /// Prepares a scene's mesh, which is read unless it is given.
    pub fn new(scene: &Scene, mesh: Option<Arc<Mesh>>, progress: &dyn Fn(&str)) -> Result<Self> {
        let mesh = mesh.map_or_else(|| model::load_mesh(&scene.mesh).map(Arc::new), Ok)?;
        let preparation = scene.settings.preparation.clone();
        let model = Model::with_progress(Mesh::clone(&mesh), &preparation, progress)
            .map_err(|error| Error::file(&scene.mesh, error))?;
        // What a surface computes on first use would otherwise stall a frame.
        progress("Finding lines");
        model.surface().complete();
        Shot::new(&model, &scene.settings)?.lines();
        Ok(Self { mesh, preparation, model: Arc::new(model), stand_ins: Vec::new() })
    }

    /// The work of making stand-ins, if the model is large enough to need them.
    pub fn simplification(&self) -> Option<impl FnOnce() -> Vec<StandIn> + use<>> {
        let model = Arc::clone(&self.model);
        (model.surface().triangles().len() > 2 * BRISK_TRIANGLES)
            .then_some(move || model.surface().stand_ins(BRISK_TRIANGLES))
    }

    pub fn coarsest(&self) -> &Surface {
        self.stand_ins.last().map_or(self.model.surface(), |stand_in| &stand_in.surface)
    }

    /// The coarsest stand-in that strays by under a pixel, or by no more than the coarsest does with all of it in view.
    /// A close-up needs a finer one, but most of that lies off the screen.
    pub fn stand_in(&self, camera: &Camera, size: Size) -> Option<&StandIn> {
        let (half, pixel) = (half_extent(camera, size), pixel(camera, size));
        let allowed = pixel.max(f64::from(self.stand_ins.last()?.error) * half.min() * 2.0);
        self.stand_ins.iter().rfind(|stand_in| f64::from(stand_in.error) <= allowed).or(self.stand_ins.first())
    }
}
