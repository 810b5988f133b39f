//! One view of one surface, with all that is needed to draw it.

use nalgebra::Vector3;

use crate::camera::{Camera, Size};
use crate::lines::{Criteria, ExtractorPool, Lines, Reach, Sight};
use crate::look::{Finishing, Look, picture_scale};
use crate::model::Model;
use crate::pattern::Patterns;
use crate::settings::Settings;
use crate::surface::{PIXEL, Surface};
use crate::visibility::{Projector, with_near_plane};
use crate::{Error, Result, ViewError, limits};

/// A surface, a camera and a look: the input of every renderer.
#[derive(Clone)]
pub struct Shot<'a> {
    /// What is drawn.
    pub surface: &'a Surface,
    /// How.
    #[doc(hidden)]
    pub look: Look,
    /// From where.
    pub camera: Camera,
    /// The camera that defines the lines, if it is another.
    pub lines_camera: Option<Camera>,
    /// The picture's size.
    pub size: Size,
    extractors: &'a ExtractorPool,
    pub(crate) patterns: &'a Patterns,
    /// The camera that sets the size of marks and of a sketch's wobble, if it is another.
    pub(crate) sizing_camera: Option<Camera>,
}

impl<'a> Shot<'a> {
    /// Resolves the settings against a model.
    pub fn new(model: &'a Model, settings: &Settings) -> Result<Self> {
        let (surface, framing) = (model.surface(), &settings.framing);
        let look = Look::new(settings, model)?;
        framing.require_direction(surface)?;
        let (camera, lines_camera) = (framing.view(surface), framing.lines_view(surface));
        let mut distances =
            lines_camera.iter().chain([&camera]).map(|camera| camera.pose.translation.vector.abs().max());
        if let Some(distance) = distances.find(|distance| !(..=limits::CAMERA_DISTANCE).contains(distance)) {
            return Err(Error::View(ViewError::TooFar(distance)));
        }
        let camera = with_near_plane(camera, framing.size, surface);
        Ok(Self {
            surface,
            look,
            camera,
            lines_camera,
            size: framing.size,
            extractors: model.extractors(),
            patterns: &model.patterns,
            sizing_camera: None,
        })
    }

    /// Fails where the picture would be blank because no triangle lies in it, or every one that does faces away.
    pub fn require_model_in_view(&self) -> Result<()> {
        let (projector, size) = (Projector::new(&self.camera, self.size), self.size.map(f64::from));
        let (eye, corners) =
            (projector.eye, self.surface.triangles().iter().map(|&triangle| self.surface.corners(triangle)));
        let mut in_view = corners.filter(|corners| {
            let points = corners.map(|corner| projector.homogeneous(corner.cast()));
            let reaches =
                |k: usize| points.iter().any(|p| p[k] >= 0.0) && points.iter().any(|p| p[k] <= size[k] * p[3]);
            reaches(0) && reaches(1) && points.iter().any(|p| p[3] > 0.0)
        });
        let shows =
            |[a, b, c]: [Vector3<f32>; 3]| self.surface.two_sided() || (b - a).cross(&(c - a)).dot(&eye.from(a)) > 0.0;
        match in_view.next() {
            None => Err(Error::View(ViewError::OutOfView)),
            Some(first) if shows(first) || in_view.any(shows) => Ok(()),
            Some(_) => Err(Error::View(ViewError::FacesAway)),
        }
    }

    /// The eye and the light that define the lines.
    pub(crate) fn sight(&self) -> Sight {
        self.look.sight(self.lines_camera.as_ref().unwrap_or(&self.camera))
    }

    /// The same for lines whose pixels, those of an 800-pixel picture, are `scale` of this one's.
    fn sight_at(&self, scale: f32) -> Sight {
        let projector = Projector::new(&self.camera, self.size);
        let pixel = pixel_at_ball(&projector, (Vector3::zeros(), 1.0));
        Sight { pixel: scale * pixel as f32, ..self.sight() }
    }

    /// The look's criteria, for how large the model is in the picture.
    fn criteria_at(&self, scale: f32) -> Criteria {
        let projector = Projector::new(self.lines_camera.as_ref().unwrap_or(&self.camera), self.size);
        let pixels = |Finishing { subject: ball @ (_, radius), .. }| radius / pixel_at_ball(&projector, ball);
        self.look.criteria_at(self.look.finishing.map_or(0.0, pixels) as f32 * PIXEL / scale)
    }

    /// The object-space lines, before any visibility test.
    pub fn lines(&self) -> Vec<Lines> {
        let scale = picture_scale(self.size);
        self.extractors.extract(self.surface, &self.sight_at(scale), &self.criteria_at(scale))
    }

    /// The same, less those on parts of the surface that are sure to be hidden.
    #[cfg(feature = "gl")]
    pub(crate) fn visible_lines(&self) -> Vec<Lines> {
        self.visible_lines_at(picture_scale(self.size))
    }

    /// The same, for [another scale](Self::sight_at).
    pub(crate) fn visible_lines_at(&self, scale: f32) -> Vec<Lines> {
        let criteria = self.criteria_at(scale);
        let only_visible = criteria.reach == Reach::FrontFacing && self.lines_camera.is_none();
        let reach = if only_visible { Reach::Visible } else { criteria.reach };
        self.extractors.extract(self.surface, &self.sight_at(scale), &Criteria { reach, ..criteria })
    }
}

/// The side of a pixel in model space at a ball's centre, or at a depth of half its radius if that is more.
pub(crate) fn pixel_at_ball(projector: &Projector, (centre, radius): (Vector3<f64>, f64)) -> f64 {
    projector.pixel_at(projector.depth(centre).max(0.5 * radius))
}
