//! Many drawings at once: data sets of many meshes from many views, and turntables.
//!
//! ```
//! use drypoint::batch::{Batch, Extra, Input, Plan, Views};
//! use drypoint::{Cpu, Settings};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let output = folder.path().to_owned();
//! let settings = Settings::default().with("size", "128x128")?;
//! let plan = Plan { views: vec![Views::Ring(4)], extras: [Extra::Depth].into(), ..Plan::new(settings) };
//! let inputs = Input::gather(["torus".into(), "cube".into()])?;
//! let summary = Batch { inputs, shard: None, plan, output }.run(|| Ok(Cpu), |_| {})?;
//! assert_eq!((summary.drawn, summary.failed), (2, 0));
//! # Ok::<(), drypoint::Error>(())
//! ```

mod backlog;
mod calibration;
mod checksum;
mod claim;
mod condition;
mod conflict;
mod files;
mod format;
mod history;
mod inputs;
mod lock;
mod manifest;
mod maps;
mod plan;
mod recipe;
mod record;
mod run;
mod set;
mod source;
mod survey;
mod turntable;
mod variation;
mod views;

pub use calibration::Calibration;
pub use format::{Artwork, Format};
pub use inputs::{Input, Shard};
pub use maps::{FloatMap, MapArrays, Maps};
pub use plan::{Extra, Plan};
pub use run::{Progress, guarded};
pub use set::{Batch, Summary};
pub use turntable::Turntable;
pub use variation::Variation;
pub use views::{Views, numbered};
