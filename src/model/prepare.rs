//! One piece of a model made ready to draw, as if it filled the picture alone: creases, refinement, denoising and
//! thresholds.

use super::{Choices, footprint, tuning};
use crate::Result;
use crate::mesh::{Mesh, Solid, Survey};
use crate::settings::Preparation;
use crate::surface::{Noise, Smoothing, Surface, SurfaceOptions};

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
    // A field has its own creases and curvature, and has taken out its own noise.
    let (mut survey, is_field) = (Survey::default(), mesh.supplied.is_some());
    if (!as_is || preparation.crease_angle.is_some()) && !is_field {
        progress("Finding creases");
        survey = mesh.survey(preparation.crease_angle);
    }
    let creases = mesh.creases.len();
    let subdivide = preparation.subdivide.unwrap_or(0);
    footprint::check(&mesh, subdivide, denoises(preparation), one_sided)?;
    if subdivide > 0 {
        progress("Subdividing");
        mesh = mesh.subdivided(subdivide)?;
    }
    let (vertices, triangles) = (mesh.positions().len(), mesh.triangles().len());
    let width = |asked: Option<f64>| asked.unwrap_or(0.0) as f32;
    let smoothing = Smoothing {
        positions: width(preparation.smooth_positions),
        normals: width(preparation.smooth_normals),
        curvature: width(preparation.smooth_curvature),
        derivative: width(preparation.smooth_derivative),
    };
    let mut solid = Solid::default();
    if let Some(faces) = survey.faces.filter(|_| !as_is && subdivide == 0) {
        (mesh, solid) = faces.refined(&mesh, if preparation.subdivide.is_some() { 0 } else { most_triangles });
    }
    progress("Computing curvature");
    // Repair has left a closed surface in one consistent fan at each vertex.
    let cut = creases > 0 || two_sided || shows_back;
    let mut surface = Surface::new(&mesh, SurfaceOptions { solid, cut, two_sided, smoothing });
    drop(mesh);
    progress("Smoothing");
    let asked = preparation.denoise.map(|pixels| pixels as f32);
    let (mut noise, mut least_blur) = (Noise::default(), Vec::new());
    if denoises(preparation) && asked != Some(0.0) && !survey.machined && !is_field {
        noise = surface.noise();
        surface = surface.steadied(noise);
    }
    let denoise = asked.unwrap_or(if as_is { 0.0 } else { tuning::FINE });
    if !as_is && preparation.subdivide.is_none() && survey.even {
        (surface, least_blur) = surface.refined(most_triangles);
    }
    if denoises(preparation) {
        surface = tuning::denoise(surface, asked, noise, &least_blur);
    }
    let (feature_size, headroom) = match as_is {
        true => (surface.feature_size(), 1.0),
        false => tuning::feature_size(&surface.curvature_histogram(), noise, survey.machined && creases > 0),
    };
    let [noise, feature_size] =
        [noise.deviation, feature_size].map(|length| f64::from(length) * surface.placement().radius);
    let drawn_triangles = surface.triangles().len();
    let chosen = Choices {
        as_is,
        two_sided,
        creases,
        subdivide,
        noise,
        denoise,
        smoothing,
        feature_size,
        headroom,
        subject: surface.placement(),
        drawn_triangles,
    };
    Ok(Prepared { surface, chosen, vertices, triangles })
}
