//! Patterns that are fixed on a surface, from which tone is made: evenly spaced curves, and dots.
//!
//! They know nothing of the light, so every view at one scale draws on the same ones. Lengths are in model space.

mod dots;
mod field;
mod graph;
mod neighbours;
mod regions;
mod relax;
mod revolution;
mod scatter;
mod site;
mod streamlines;

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use nalgebra::Vector3;

use crate::settings::Marks;
use crate::surface::Surface;
pub(crate) use dots::Dots;
use field::Field;
pub(crate) use relax::{Hatch, HatchPoint, LEVELS, smooth};
pub(crate) use scatter::{Extent, area_within};
pub(crate) use site::Site;

/// The first layer of hatching, and the one that crosses it.
pub(crate) type Hatching = [Vec<Hatch>; 2];

/// How many results are kept: enough for the viewer's panes and levels of detail.
const KEPT: usize = 8;

/// The patterns that were last made on a model.
#[derive(Default)]
pub(crate) struct Patterns(Mutex<Vec<Entry>>);

type Entry = (Key, Arc<dyn Any + Send + Sync>);

/// What a result was made from. It is zero where that does not matter.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    surface: u64,
    up: Vector3<f32>,
    spacing: f32,
}

impl Patterns {
    /// Curves that lie `spacing` apart. Where the shape suggests no direction, they run across `up`.
    pub fn hatching(&self, surface: &Surface, up: Vector3<f32>, spacing: f32, extent: Extent) -> Arc<Hatching> {
        let key = Key { surface: surface.id(), up, spacing };
        self.kept(extent.is_whole().then_some(key), || {
            let field = self.kept(Some(Key { spacing: 0.0, ..key }), || Field::new(surface, up));
            let layer = |layer| {
                let lines = streamlines::trace(surface, &field, layer, spacing, extent);
                relax::even_out(surface, &field.regions, &lines, spacing)
            };
            rayon::join(|| layer(0), || layer(1)).into()
        })
    }

    /// Dots, of which all together lie `spacing` apart.
    pub fn dots(&self, surface: &Surface, spacing: f32, extent: Extent) -> Arc<Dots> {
        let key = Key { surface: surface.id(), up: Vector3::zeros(), spacing };
        self.kept(extent.is_whole().then_some(key), || Dots::new(surface, spacing, extent))
    }

    /// The spacing of a pattern that is at hand, if one is within a factor of three of `spacing`.
    pub fn spacing_near(&self, surface: &Surface, kind: Marks, spacing: f32) -> Option<f32> {
        let entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_like =
            |value: &dyn Any| if kind == Marks::Stipple { value.is::<Dots>() } else { value.is::<Hatching>() };
        let like = entries.iter().filter(|(key, value)| key.surface == surface.id() && is_like(&**value));
        like.map(|(key, _)| key.spacing).find(|own| (1.0 / 3.0..3.0).contains(&(own / spacing)))
    }

    /// Makes it outside the lock: a rayon worker that held it could steal a job that waits for it.
    fn kept<T: Any + Send + Sync>(&self, key: Option<Key>, make: impl FnOnce() -> T) -> Arc<T> {
        let Some(key) = key else { return Arc::new(make()) };
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |(own, value): &Entry| *own == key && (**value).is::<T>();
        let found =
            entries().iter().find(|entry| is_it(entry)).and_then(|(_, value)| Arc::clone(value).downcast().ok());
        let value = found.unwrap_or_else(|| Arc::new(make()));
        let mut entries = entries();
        entries.retain(|entry| !is_it(entry));
        entries.insert(0, (key, value.clone()));
        entries.truncate(KEPT);
        value
    }
}
