//! A mesh made ready to draw: repaired, subdivided and smoothed as asked or as it needs, with a report of what was
//! done.

mod arrangement;
mod assembly;
mod field;
mod footprint;
mod instances;
mod parts;
mod pieces;
mod prepare;
mod section;
mod selection;
mod tuning;

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use crate::lines::ExtractorPool;
use crate::mesh::{Conventions, Mesh, Placement, Repairs, SourceCounts, box_around, shapes};
use crate::pattern::Patterns;
use crate::settings::{Axis, Framing, Preparation, Settings, Unit};
use crate::surface::{CuttingPlane, Smoothing, Surface};
use crate::{Error, FieldReport, Implicit, Result, Shape};
use assembly::{Assembly, assemble};
pub use parts::Part;
use parts::PieceChoices;
use prepare::Prepared;
pub(crate) use selection::{Among, Selection};

/// A surface, and how it came to be.
pub struct Model {
    surface: Arc<Surface>,
    /// Before any section.
    whole: Arc<Surface>,
    planes: Vec<CuttingPlane>,
    report: Report,
    pieces: PieceChoices,
    extractors: ExtractorPool,
    /// The view that suits it, which for a mesh is the default one.
    pub(crate) own_framing: Framing,
    pub(crate) patterns: Patterns,
}

/// What was read, repaired and chosen. Lengths are in the file's units.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// After repair, and after any subdivision that was asked for.
    pub vertices: usize,
    /// Likewise.
    pub triangles: usize,
    /// The area before any subdivision.
    pub area: f64,
    /// The low corner of the box around the vertices in use.
    pub min: [f64; 3],
    /// Its high corner.
    pub max: [f64; 3],
    /// The axis that points up by the file's format, or y where that names none.
    pub up: Axis,
    /// The unit of length that the file or its format states.
    pub units: Option<Unit>,
    /// What the file held.
    pub file: SourceCounts,
    /// What a volume, a function or a map held, and what was chosen for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<FieldReport>,
    /// What repair changed, if it ran.
    pub repairs: Option<Repairs>,
    /// What was done then.
    pub chosen: Choices,
}

/// The mesh operations that were applied, whether they were asked for or chosen. For a model of several parts, the
/// counts are totals, and the rest is of the part with the most detail.
#[derive(Clone, Debug, Serialize)]
pub struct Choices {
    /// Nothing was chosen automatically.
    pub as_is: bool,
    /// Back faces are drawn.
    pub two_sided: bool,
    /// The number of sharp edges, before subdivision.
    pub creases: usize,
    /// The steps of Loop subdivision that were asked for.
    pub subdivide: u32,
    /// The standard deviation of the noise that was measured in a scan's positions.
    pub noise: f64,
    /// The finest scale that lines are found at, in pixels of an 800-pixel picture.
    pub denoise: f32,
    /// The widths of rtsc's smoothing.
    pub smoothing: Smoothing,
    /// The length that makes thresholds dimensionless.
    pub feature_size: f64,
    /// The factor by which a close-up may raise it.
    #[serde(skip)]
    pub(crate) headroom: f32,
    /// The sphere around the part that these were chosen for, as if it filled the picture.
    #[serde(skip)]
    pub(crate) subject: Placement,
    /// The triangles that are drawn in the end.
    pub drawn_triangles: usize,
}

/// The name of an implicit surface, wherever a mesh is named.
pub const IMPLICIT: &str = "implicit";

/// Reads a file or, if there is none at that path, builds the built-in model of that name. [`IMPLICIT`] stands for the
/// surface that the setting `implicit` gives.
pub fn load_shape(source: impl AsRef<Path>, preparation: &Preparation) -> Result<Shape> {
    let source = source.as_ref();
    if let Some(expression) = preparation.implicit.as_ref().filter(|_| source == Path::new(IMPLICIT)) {
        return Implicit::parse(expression).map(Shape::from);
    }
    match source.to_str().and_then(shapes::named) {
        Some(shape) if !source.is_file() => Ok((shape.build)().into()),
        None if source.extension().is_none() && !source.exists() => {
            let names: Vec<_> = shapes::BUILT_IN.iter().map(|shape| shape.name).collect();
            Err(Error::file(source, format!("no such file or model; the built-in models are {}", names.join(", "))))
        }
        _ => Shape::read(source, preparation),
    }
}

impl Model {
    /// Reads a mesh, a volume or a map, or builds the built-in model of that name, and prepares it.
    pub fn open(source: impl AsRef<Path>, preparation: &Preparation) -> Result<Self> {
        Self::named(source.as_ref(), load_shape(&source, preparation)?, preparation)
    }

    /// Prepares a shape, and names its source in any error that the shape causes.
    #[doc(hidden)]
    pub fn named(source: &Path, shape: Shape, preparation: &Preparation) -> Result<Self> {
        Self::new(shape, preparation).map_err(|error| match error {
            Error::Mesh(_) | Error::Field(_) | Error::Memory { .. } => Error::file(source, error),
            other => other,
        })
    }

    /// Prepares a mesh, a volume, an implicit surface or a map.
    pub fn new(shape: impl Into<Shape>, preparation: &Preparation) -> Result<Self> {
        let shape = shape.into();
        // Within the pool, its threads stay awake from one short stage to the next.
        rayon::scope(|_| Self::with_progress(shape, preparation, |_| {}))
    }

    /// The same, naming each step as it starts.
    #[doc(hidden)]
    pub fn with_progress(shape: Shape, preparation: &Preparation, progress: impl Fn(&'static str)) -> Result<Self> {
        Settings { preparation: preparation.clone(), ..Settings::default() }.check()?;
        progress("Finding the surface");
        let surfaces = match shape {
            Shape::Mesh(mesh) => return Self::of_mesh(mesh, preparation, &progress),
            Shape::Volume(volume) => volume.surfaces(preparation),
            Shape::Implicit(function) => function.surfaces(preparation),
            Shape::Map(map) => map.surfaces(preparation),
        };
        Self::of_field(surfaces?, preparation, &progress)
    }

    fn of_mesh(mesh: Mesh, preparation: &Preparation, progress: &dyn Fn(&'static str)) -> Result<Self> {
        footprint::check_before_repair(&mesh, preparation.subdivide.unwrap_or(0), prepare::denoises(preparation))?;
        let file = *mesh.source();
        Self::of_assembly(assemble(mesh, preparation, progress)?, file, preparation)
    }

    fn of_assembly(assembly: Assembly, file: SourceCounts, preparation: &Preparation) -> Result<Self> {
        let Assembly { whole, pieces, repairs, area, bounds } = assembly;
        let Prepared { surface, chosen, vertices, triangles } = whole;
        let surface = if preparation.align { surface.aligned() } else { surface };
        let in_file = |&point: &_| surface.placement().to_file(point);
        let bounds = if preparation.align { box_around(surface.positions(), in_file) } else { bounds };
        let surface = Arc::new(parts::clear_the_view(surface, preparation)?);
        let chosen = Choices { two_sided: surface.two_sided(), ..chosen };
        let (Conventions { up, unit: units, .. }, [min, max]) = (surface.conventions, bounds.map(Into::into));
        let report = Report { vertices, triangles, area, min, max, up, units, file, field: None, repairs, chosen };
        Self {
            whole: Arc::clone(&surface),
            planes: Vec::new(),
            surface,
            report,
            pieces,
            extractors: ExtractorPool::default(),
            own_framing: Framing::default(),
            patterns: Patterns::default(),
        }
        .with_section(preparation.section.as_deref())
    }

    /// Its surface.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    pub(crate) fn extractors(&self) -> &ExtractorPool {
        &self.extractors
    }

    /// Why a setting that was given has no effect on this model, if it has none.
    #[doc(hidden)]
    pub fn why_unused(&self, setting: &str) -> Option<&'static str> {
        let misses = |plane: &CuttingPlane| self.whole.positions().iter().all(|&point| plane.height(point) <= 0.0);
        match setting {
            "explode" if self.whole.contents().parts.len() <= 1 => Some("the model is one part"),
            "section" if self.planes.iter().any(misses) => Some("none of the model lies beyond its plane"),
            _ => self.report.why_unused(setting),
        }
    }

    /// What was read, repaired and chosen.
    pub fn report(&self) -> &Report {
        &self.report
    }
}
