//! Prepares the pieces of a mesh apart, each at its own scale, and joins them into one surface.

use rayon::prelude::*;

use super::pieces::{self, Claim, MOST_TRIANGLES};
use super::prepare::{Piece, Prepared, denoises, prepare};
use super::{Choices, footprint};
use crate::Result;
use crate::mesh::{Mesh, Repairs, Similarity};
use crate::settings::Preparation;
use crate::surface::{Placed, Surface};

/// `repairs` is `None` for a mesh that was not repaired, whose components may be mere seams. It stays in one piece.
pub(super) fn assemble(
    mut mesh: Mesh,
    repairs: Option<&Repairs>,
    preparation: &Preparation,
    progress: &dyn Fn(&'static str),
) -> Result<Prepared> {
    let one_sided = repairs.is_some_and(|repairs| !repairs.orientable);
    let (count, piece_of) = match repairs {
        Some(repairs) if repairs.components > 1 => {
            let (components, named) = (mesh.components(), mesh.contents.parts.len() > 1);
            if !named && components.0 > 1 {
                mesh.set_parts((1..=components.0).map(|number| format!("part-{number}")), components.1.iter().copied());
            }
            pieces::group(&mesh, components, named)
        }
        _ => (1, Vec::new()),
    };
    if count == 1 || preparation.as_is {
        let shows_back = match repairs {
            Some(repairs) => repairs.open || one_sided,
            None => !preparation.as_is && mesh.may_show_its_back(),
        };
        return prepare(Piece { mesh, shows_back, one_sided, most_triangles: MOST_TRIANGLES }, preparation, progress);
    }

    progress("Preparing the parts");
    footprint::check(&mesh, preparation.subdivide.unwrap_or(0), denoises(preparation), one_sided)?;
    let (placement, meshes) = (mesh.placement, mesh.split(count, &piece_of));
    drop((mesh, piece_of));
    let claim = |mesh: &Mesh| {
        let radius = mesh.placement.radius / placement.radius;
        Claim { area: radius * radius, radius, detail: mesh.bent_edges() }
    };
    let claims: Vec<_> = meshes.par_iter().map(claim).collect();
    let prepare = |(mesh, share): (Mesh, f64)| {
        let (shows_back, most_triangles) = (mesh.may_show_its_back(), (share * MOST_TRIANGLES as f64) as usize);
        prepare(Piece { mesh, shows_back, one_sided: one_sided && shows_back, most_triangles }, preparation, &|_| {})
    };
    let prepared: Vec<_> = meshes.into_par_iter().zip(pieces::shares(&claims)).with_max_len(1).map(prepare).collect();
    let prepared = prepared.into_iter().collect::<Result<Vec<_>>>()?;

    let main = claims.iter().zip(&prepared).max_by(|a, b| a.0.detail.total_cmp(&b.0.detail));
    let main = &main.expect("there are several pieces").1.chosen;
    let placed = prepared.iter().map(|Prepared { surface, chosen, .. }| Placed {
        surface,
        transform: Similarity::between(surface.placement(), placement),
        part: None,
        feature_scale: (chosen.feature_size / main.feature_size) as f32,
    });
    let surface = Surface::join(&placed.collect::<Vec<_>>(), placement);
    let total = |count: fn(&Prepared) -> usize| prepared.iter().map(count).sum();
    let chosen = Choices {
        two_sided: surface.two_sided(),
        creases: total(|piece| piece.chosen.creases),
        drawn_triangles: surface.triangles().len(),
        ..main.clone()
    };
    Ok(Prepared { surface, chosen, vertices: total(|piece| piece.vertices), triangles: total(|piece| piece.triangles) })
}
