//! One piece of a model made ready to draw, as if it filled the picture alone: creases, refinement, denoising and
//! thresholds.

use super::{Choices, footprint, tuning};
use crate::Result;
use crate::mesh::{Mesh, Survey};
use crate::settings::Preparation;
use crate::surface::{Smoothing, Surface, SurfaceOptions};

/// A repaired mesh in a model space of its own.
pub(super) struct Piece {
    pub mesh: Mesh,
    /// It has a rim, or is not wound consistently.
    pub shows_back: bool,
    /// It cannot be wound consistently.
    pub one_sided: bool,
    /// Refinement that was not asked for makes no more triangles than this.
    pub most_triangles: usize,
}

pub(super) struct Prepared {
    pub surface: Surface,
    pub chosen: Choices,
    /// After any subdivision that was asked for.
    pub vertices: usize,
    /// Likewise.
    pub triangles: usize,
}

pub(super) fn denoises(preparation: &Preparation) -> bool {
    !preparation.as_is || preparation.denoise.is_some()
}

pub(super) fn prepare(piece: Piece, preparation: &Preparation, progress: &dyn Fn(&'static str)) -> Result<Prepared> {
    let (Piece { mut mesh, shows_back, one_sided, most_triangles }, as_is) = (piece, preparation.as_is);
    let two_sided = preparation.two_sided.unwrap_or(!as_is && shows_back);
    let mut survey = Survey::default();
    if !as_is || preparation.crease_angle.is_some() {
        progress("Finding creases");
        survey = mesh.survey(preparation.crease_angle);
    }
    let creases = mesh.creases.len();
    let affordable = (most_triangles / mesh.triangles().len()).max(1).ilog2() / 2;
    let subdivide = preparation.subdivide.unwrap_or(if as_is { 0 } else { survey.subdivisions.min(affordable) });
    footprint::check(&mesh, subdivide, denoises(preparation), one_sided)?;
    let mut counts = (mesh.positions().len(), mesh.triangles().len());
    if subdivide > 0 {
        progress("Subdividing");
        mesh = mesh.subdivided(subdivide)?;
    }
    if preparation.subdivide.is_some() {
        counts = (mesh.positions().len(), mesh.triangles().len());
    }
    let width = |asked: Option<f64>| asked.unwrap_or(0.0) as f32;
    let smoothing = Smoothing {
        positions: width(preparation.smooth_positions),
        normals: width(preparation.smooth_normals),
        curvature: width(preparation.smooth_curvature),
        derivative: width(preparation.smooth_derivative),
    };
    progress("Computing curvature");
    let flats = if as_is || subdivide > 0 { Vec::new() } else { survey.flats };
    // Repair has left a closed surface in one consistent fan at each vertex.
    let cut = creases > 0 || two_sided || shows_back;
    let surface = Surface::new(&mesh, SurfaceOptions { flats, cut, two_sided, smoothing });
    drop(mesh);
    progress("Smoothing");
    let (surface, denoise, histogram) = match preparation.denoise {
        None if as_is => (surface, 0.0, None),
        asked => {
            let (surface, pixels, histogram) = tuning::denoise(surface, asked.map(|pixels| pixels as f32));
            (surface, pixels, Some(histogram).filter(|_| !as_is))
        }
    };
    let feature_size = match histogram {
        Some(histogram) => tuning::feature_size(&histogram, survey.machined && creases > 0),
        None => surface.feature_size(),
    };
    let feature_size = f64::from(feature_size) * surface.placement().radius;
    let ((vertices, triangles), drawn_triangles) = (counts, surface.triangles().len());
    let chosen = Choices { as_is, two_sided, creases, subdivide, denoise, smoothing, feature_size, drawn_triangles };
    Ok(Prepared { surface, chosen, vertices, triangles })
}
