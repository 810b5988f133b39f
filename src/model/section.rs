//! A model's section. The whole surface is kept, for the other views of a plate and for moving the planes.

use std::sync::Arc;

use nalgebra::Vector3;

use super::Model;
use crate::mesh::box_around;
use crate::settings::planes::{self, Plane};
use crate::surface::{CuttingPlane, Surface};
use crate::{Error, Result};

impl Model {
    /// The same model, cut as a value of the setting `section` says. That is far quicker than preparing it again.
    pub fn with_section(&self, section: Option<&str>) -> Result<Self> {
        let refuse = |text: &str| Error::setting("section", format!("'{text}' names no plane"));
        let asked = section.map_or(Ok(Vec::new()), |text| planes::parse(text).ok_or_else(|| refuse(text)))?;
        let (placement, points) = (self.whole.placement(), self.whole.positions());
        let in_model_space = |&Plane { normal, offset }: &Plane| {
            let middle = || box_around(points, |point| point.cast()).iter().sum::<Vector3<f64>>() / 2.0;
            let given = offset.map(|offset| (offset - normal.dot(&placement.centre)) / placement.radius);
            CuttingPlane { normal, offset: given.unwrap_or_else(|| normal.dot(&middle())) }
        };
        let planes: Vec<_> = asked.iter().map(in_model_space).collect();
        let surface = match planes.is_empty() {
            true => Arc::clone(&self.whole),
            false => Arc::new(self.whole.sectioned(&planes).ok_or_else(|| self.nothing_left())?),
        };
        Ok(Self {
            surface,
            whole: Arc::clone(&self.whole),
            planes,
            report: self.report.clone(),
            pieces: self.pieces.clone(),
            extractors: Default::default(),
            own_framing: self.own_framing.clone(),
            patterns: Default::default(),
        })
    }

    fn nothing_left(&self) -> Error {
        let [min, max] = [self.report.min, self.report.max].map(|corner| corner.map(|x| x as f32));
        Error::setting("section", format!("it cuts away the whole model, which lies from {min:?} to {max:?}"))
    }

    /// Its surface before any section.
    pub(crate) fn whole(&self) -> &Surface {
        &self.whole
    }

    pub(crate) fn cutting_planes(&self) -> &[CuttingPlane] {
        &self.planes
    }

    /// The normal of its section's first plane.
    #[doc(hidden)]
    pub fn section_normal(&self) -> Option<Vector3<f64>> {
        self.planes.first().map(|plane| plane.normal)
    }

    /// The setting that moves that plane by a distance in model space, but not out of the model.
    #[doc(hidden)]
    pub fn section_moved(&self, distance: f64) -> Option<String> {
        let (mut planes, placement) = (self.planes.clone(), self.whole.placement());
        let first = planes.first_mut()?;
        let height = |point: &Vector3<f32>| Vector3::repeat(first.normal.dot(&point.cast()));
        let [low, high] = box_around(self.whole.positions(), height).map(|corner| corner.x);
        first.offset = (first.offset + distance).max(low + 0.002 * (high - low)).min(high);
        // Four digits of the model's size are finer than a pixel.
        let steps = libm::exp10(libm::log10(5000.0 / placement.radius).ceil());
        let in_file = |&CuttingPlane { normal, offset }: &CuttingPlane| {
            let offset = offset * placement.radius + normal.dot(&placement.centre);
            Plane { normal, offset: Some((offset * steps).round() / steps) }
        };
        Some(planes::text(&planes.iter().map(in_file).collect::<Vec<_>>()))
    }
}
