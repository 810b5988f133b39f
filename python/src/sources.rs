//! Models from files and arrays. Arrays come contiguous, in the shapes and types that are declared here.

use std::path::PathBuf;

use drypoint::settings::{Preparation, Reading};
use drypoint::{Mesh, Model, Result, Settings, SurfaceMap, Volume, input};
use numpy::{PyReadonlyArray2, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::camera::{Lens, intrinsics};
use crate::errors::exception;
use crate::view::View;
use crate::{keywords, pool};

/// The core gives 8 and 16 bits a meaning of their own, as in pictures, and takes all else in single precision.
#[derive(FromPyObject)]
pub enum Samples<'py> {
    Floats(PyReadonlyArrayDyn<'py, f32>),
    Bytes(PyReadonlyArrayDyn<'py, u8>),
    Words(PyReadonlyArrayDyn<'py, u16>),
}

/// Evaluates `$body` with `$values` as a slice of the samples' own type.
macro_rules! with_slice {
    ($samples:expr, |$values:ident| $body:expr) => {
        with_slice!($samples, $values, $body, Floats Bytes Words)
    };
    ($samples:expr, $values:ident, $body:expr, $($variant:ident)*) => {
        match $samples {
            $(Samples::$variant(array) => {
                let $values = array.as_slice()?;
                $body.map_err(exception)?
            })*
        }
    };
}

fn open(
    py: Python,
    keywords: &Bound<PyDict>,
    prepare: impl FnOnce(&Preparation) -> Result<Model> + Send + 'static,
) -> PyResult<View> {
    let mut settings = Settings::default();
    keywords::apply(&mut settings, keywords)?;
    pool::run(py, move |_| {
        Ok(View { model: prepare(&settings.preparation).map_err(exception)?.into(), settings, named: Vec::new() })
    })
}

#[pyfunction]
pub fn open_path(py: Python, path: PathBuf, keywords: &Bound<PyDict>) -> PyResult<View> {
    open(py, keywords, move |preparation| Model::open(path, preparation))
}

/// The other files that one is read with.
#[pyfunction]
pub fn companions(py: Python, path: PathBuf) -> PyResult<Vec<PathBuf>> {
    pool::run(py, move |_| Ok(input::companions(&path)))
}

#[pyfunction]
pub fn open_bytes(py: Python, bytes: &[u8], keywords: &Bound<PyDict>) -> PyResult<View> {
    let bytes = bytes.to_vec();
    open(py, keywords, move |preparation| Model::new(Mesh::from_unnamed_bytes(bytes)?, preparation))
}

#[pyfunction]
pub fn open_mesh(
    py: Python,
    vertices: PyReadonlyArray2<f64>,
    faces: PyReadonlyArray2<u32>,
    keywords: &Bound<PyDict>,
) -> PyResult<View> {
    let (positions, corners) = (vertices.as_slice()?.as_chunks().0.to_vec(), faces.shape()[1]);
    let faces = faces.as_slice()?.to_vec();
    open(py, keywords, move |preparation| {
        let mesh = Mesh::from_polygons(positions, faces.chunks(corners))?;
        drop(faces);
        Model::new(mesh, preparation)
    })
}

#[pyfunction]
pub fn open_volume(
    py: Python,
    shape: [usize; 3],
    samples: Samples,
    affine: [[f64; 4]; 4],
    keywords: &Bound<PyDict>,
) -> PyResult<View> {
    let volume = with_slice!(samples, |values| Volume::new(shape, values).and_then(|own| own.with_affine(affine)));
    open(py, keywords, move |preparation| Model::new(volume, preparation))
}

/// What goes with a map: normals, a mask and a lens.
type Companions<'py> = (Option<Samples<'py>>, Option<PyReadonlyArray2<'py, bool>>, Option<Lens>);

#[pyfunction]
pub fn open_map(
    py: Python,
    reading: &str,
    size: [usize; 2],
    samples: Samples,
    companions: Companions,
    keywords: &Bound<PyDict>,
) -> PyResult<View> {
    let (normals, mask, lens) = companions;
    let mut map = match Reading::ALL.iter().find(|own| own.name() == reading) {
        Some(Reading::Depth) => with_slice!(samples, |values| SurfaceMap::depth(size, values)),
        Some(Reading::Disparity) => with_slice!(samples, |values| SurfaceMap::disparity(size, values)),
        Some(Reading::Normals) => with_slice!(samples, |values| SurfaceMap::normals(size, values)),
        Some(Reading::Height) => with_slice!(samples, |values| SurfaceMap::height(size, values)),
        _ => return Err(PyValueError::new_err(format!("{reading} is no kind of map"))),
    };
    if let Some(normals) = normals {
        map = with_slice!(normals, |values| map.with_normals(values));
    }
    if let Some(mask) = mask {
        map = map.with_mask(mask.as_slice()?).map_err(exception)?;
    }
    if let Some(lens) = lens {
        map = map.with_intrinsics(intrinsics(lens)).map_err(exception)?;
    }
    open(py, keywords, move |preparation| Model::new(map, preparation))
}
