//! `drypoint._native`: the core, with its work on a pool of threads and its results as NumPy arrays. The package's
//! Python files check what users pass, and are its only callers.

mod camera;
mod errors;
mod files;
mod keywords;
mod pool;
mod products;
mod sources;
mod view;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        camera::calibrate,
        files::{encode, save},
        keywords::describe_settings,
        pool::{after_fork, before_fork, set_threads},
        products::compute,
        sources::{companions, open_bytes, open_map, open_mesh, open_path, open_volume},
        view::View,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
