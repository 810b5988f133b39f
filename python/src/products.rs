//! What is computed from views, side by side, and handed to NumPy without a copy.

use std::sync::atomic::Ordering::SeqCst;

use drypoint::batch::{Calibration, MapArrays, Maps};
use drypoint::strokes::{Marks, Page, VectorOptions};
use drypoint::{Error, Family, Model, Picture, Result, Settings, Shot};
use numpy::{Element, IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;
use serde_json::json;

use crate::errors::{exception, exception_after};
use crate::pool;
use crate::view::{View, off_paper};

/// The names of a drawing's attributes.
#[derive(Clone)]
struct Wanted(Vec<String>);

impl Wanted {
    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|own| own == name)
    }

    fn has_maps(&self) -> bool {
        ["depth", "normals", "mask", "parts"].iter().any(|name| self.has(name))
    }

    /// What is kept of each pixel, in words of four bytes.
    fn words(&self) -> usize {
        usize::from(self.has("image")) + 6 * usize::from(self.has_maps()) + usize::from(self.has("strength"))
    }
}

struct Products {
    size: [u32; 2],
    camera: Option<Calibration>,
    image: Option<Picture>,
    maps: Option<MapArrays>,
    strength: Option<Vec<f32>>,
    strokes: Option<Strokes>,
}

impl Products {
    fn of(model: &Model, settings: &Settings, wanted: &Wanted) -> Result<Self> {
        let settings = off_paper(settings.clone());
        let shot = Shot::new(model, &settings)?;
        shot.require_model_in_view()?;
        let options = VectorOptions::from(&settings.printing);
        let strength = || Picture::require_memory(shot.size, 2).map(|()| Maps::new(&shot).strength().values);
        Ok(Self {
            size: shot.size,
            camera: wanted.has("camera").then(|| Calibration::of(&shot)),
            image: wanted.has("image").then(|| shot.picture()).transpose()?,
            maps: wanted.has_maps().then(|| MapArrays::of(&shot)).transpose()?,
            strength: wanted.has("strength").then(strength).transpose()?,
            strokes: wanted.has("strokes").then(|| Page::of(&shot, &options).map(Strokes::of)).transpose()?,
        })
    }

    fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let (dict, [width, height]) = (PyDict::new(py), self.size.map(|side| side as usize));
        if let Some(camera) = self.camera {
            dict.set_item("camera", json!(camera).to_string())?;
        }
        if let Some(image) = self.image {
            insert(&dict, "image", image.into_pixels().into_flattened(), &[height, width, 4])?;
        }
        if let Some(MapArrays { depth, normals, mask, parts }) = self.maps {
            insert(&dict, "depth", depth, &[height, width])?;
            insert(&dict, "normals", normals.into_flattened(), &[height, width, 3])?;
            insert(&dict, "mask", mask, &[height, width])?;
            insert(&dict, "parts", parts, &[height, width])?;
        }
        if let Some(strength) = self.strength {
            insert(&dict, "strength", strength, &[height, width])?;
        }
        if let Some(strokes) = self.strokes {
            dict.set_item("strokes", strokes.into_dict(py)?)?;
        }
        Ok(dict)
    }
}

fn insert<T: Element>(dict: &Bound<PyDict>, name: &str, values: Vec<T>, shape: &[usize]) -> PyResult<()> {
    dict.set_item(name, values.into_pyarray(dict.py()).reshape(shape)?)
}

/// A page's strokes, end to end.
#[derive(Default)]
struct Strokes {
    /// For each layer: its family or else its name, whether it is hidden, and the number of its strokes.
    layers: Vec<(String, bool, usize)>,
    /// Where each stroke starts, and where the last ends.
    offsets: Vec<i64>,
    points: Vec<f32>,
    /// In the order of `MEASURES`.
    measures: [Vec<f32>; 4],
    part: Vec<u32>,
}

const MEASURES: [&str; 4] = ["width", "opacity", "depth", "strength"];

impl Strokes {
    fn of(page: Page) -> Self {
        let mut all = Self { offsets: vec![0], ..Self::default() };
        for layer in &page.layers {
            let Marks::Strokes(nib, strokes) = &layer.marks else { continue };
            let family = layer.family.map_or(&*layer.name, |family| Family::name(family));
            all.layers.push((family.into(), layer.name.starts_with("hidden-"), strokes.len()));
            for stroke in strokes {
                for point in &stroke.points {
                    // As in OpenCV and the maps, a pixel's centre is at whole numbers and parts count from 1.
                    all.points.extend([point.place.x - 0.5, point.place.y - 0.5]);
                    all.part.push(point.part + 1);
                    let measures = [point.width, point.opacity * nib.opacity, point.depth, point.strength];
                    all.measures.iter_mut().zip(measures).for_each(|(column, measure)| column.push(measure));
                }
                all.offsets.push(all.part.len() as i64);
            }
        }
        all
    }

    fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let (dict, count) = (PyDict::new(py), self.part.len());
        dict.set_item("layers", self.layers)?;
        dict.set_item("offsets", self.offsets.into_pyarray(py))?;
        insert(&dict, "points", self.points, &[count, 2])?;
        insert(&dict, "part", self.part, &[count])?;
        MEASURES.into_iter().zip(self.measures).try_for_each(|(name, values)| insert(&dict, name, values, &[count]))?;
        Ok(dict)
    }
}

/// For each view, a dict with the attributes that are named, and any that come with them.
#[pyfunction]
pub fn compute<'py>(py: Python<'py>, views: Vec<Py<View>>, names: Vec<String>) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let (views, wanted) =
        (views.iter().map(|view| view.get().resolved()).collect::<PyResult<Vec<_>>>()?, Wanted(names));
    require_memory(views.iter().map(|(_, settings)| settings.framing.size), wanted.words())?;
    let products = pool::run(py, move |abandoned| {
        let products = |(index, (model, settings)): (usize, &(std::sync::Arc<Model>, Settings))| {
            let context = || if views.len() > 1 { format!("view {index}: ") } else { String::new() };
            match abandoned.load(SeqCst) {
                true => Err(Error::Setting("it was interrupted".into())),
                false => Products::of(model, settings, &wanted),
            }
            .map_err(|error| exception_after(&context(), error))
        };
        views.par_iter().enumerate().with_max_len(1).map(products).collect::<PyResult<Vec<_>>>()
    })?;
    products.into_iter().map(|products| products.into_dict(py)).collect()
}

/// Refuses views whose results could not all be held. The core checks each on its own.
fn require_memory(sizes: impl ExactSizeIterator<Item = [u32; 2]> + Clone, words: usize) -> PyResult<()> {
    let (pixels, count) = (|[width, height]: [u32; 2]| u64::from(width) * u64::from(height), sizes.len());
    let Some(largest) = sizes.clone().max_by_key(|&size| pixels(size)).filter(|_| count > 1) else { return Ok(()) };
    let pictures = sizes.map(pixels).sum::<u64>().div_ceil(pixels(largest)) as usize;
    Picture::require_memory(largest, pictures * words).map_err(|error| match error {
        Error::Memory { needed, allowed, .. } => {
            exception(Error::Memory { job: format!("holding {count} views"), needed, allowed })
        }
        other => exception(other),
    })
}
