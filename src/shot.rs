//! One view of one surface, with all that is needed to draw it.

use crate::camera::{Camera, Size};
use crate::lines::{Criteria, ExtractorPool, Lines, Reach, Sight};
use crate::look::Look;
use crate::model::Model;
use crate::settings::Settings;
use crate::surface::Surface;
use crate::{Error, Result};

/// A surface, a camera and a look: the input of every renderer.
#[derive(Clone)]
pub struct Shot<'a> {
    /// What is drawn.
    pub surface: &'a Surface,
    /// How.
    pub look: Look,
    /// From where.
    pub camera: Camera,
    /// The camera that defines the lines, if it is another.
    pub lines_camera: Option<Camera>,
    /// The picture's size.
    pub size: Size,
    extractors: &'a ExtractorPool,
}

impl<'a> Shot<'a> {
    /// Resolves the settings against a model.
    pub fn new(model: &'a Model, settings: &Settings) -> Result<Self> {
        let (surface, framing) = (model.surface(), &settings.framing);
        let look = Look::new(settings, model)?;
        Ok(Self {
            surface,
            look,
            camera: framing.view(surface),
            lines_camera: framing.lines_view(surface),
            size: framing.size,
            extractors: model.extractors(),
        })
    }

    /// Fails where the picture would be blank because no triangle lies in it, or every one that does faces away.
    pub fn require_model_in_view(&self) -> Result<()> {
        let (model_to_clip, eye) = (self.camera.model_to_clip(self.size).cast::<f32>(), self.camera.viewpoint());
        let mut in_view =
            self.surface.triangles().iter().map(|&triangle| self.surface.corners(triangle)).filter(|corners| {
                let clip = corners.map(|corner| model_to_clip * corner.push(1.0));
                (0..3).all(|axis| clip.iter().any(|p| p[axis] <= p.w) && clip.iter().any(|p| p[axis] >= -p.w))
            });
        let shows = |[a, b, c]: [nalgebra::Vector3<f32>; 3]| {
            self.surface.two_sided() || (b - a).cross(&(c - a)).dot(&eye.from(a)) > 0.0
        };
        match in_view.next() {
            None => Err(Error::Setting(
                "the camera does not see the model; check --camera and --zoom, or leave them out".into(),
            )),
            Some(first) if shows(first) || in_view.any(shows) => Ok(()),
            Some(_) => {
                Err(Error::Setting("every triangle in view faces away; add --two-sided, or turn the camera".into()))
            }
        }
    }

    /// The eye and the light that define the lines.
    pub fn sight(&self) -> Sight {
        self.look.sight(self.lines_camera.as_ref().unwrap_or(&self.camera))
    }

    /// The object-space lines, before any visibility test.
    pub fn lines(&self) -> Vec<Lines> {
        self.extractors.extract(self.surface, &self.sight(), &self.look.criteria)
    }

    /// The same, less those on parts of the surface that are sure to be hidden.
    pub(crate) fn visible_lines(&self) -> Vec<Lines> {
        let criteria = &self.look.criteria;
        let only_visible = criteria.reach == Reach::FrontFacing && self.lines_camera.is_none();
        let reach = if only_visible { Reach::Visible } else { criteria.reach };
        self.extractors.extract(self.surface, &self.sight(), &Criteria { reach, ..criteria.clone() })
    }
}
