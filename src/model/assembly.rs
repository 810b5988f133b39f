//! Repairs a mesh, prepares its pieces apart, each at its own scale, and joins them into one surface.

use std::sync::Arc;

use nalgebra::{Vector3, Vector4};

use super::arrangement::arrange;
use super::instances::{self, Body, Stand};
use super::parts::PieceChoices;
use super::pieces::{self, Claim, MOST_TRIANGLES};
use super::prepare::{Piece, Prepared, denoises, prepare};
use super::{Choices, footprint};
use crate::mesh::{Mesh, Placement, Repairs, Similarity, box_of_boxes};
use crate::parallel::Jobs;
use crate::settings::Preparation;
use crate::surface::{Placed, Surface};
use crate::{Error, MeshError, Result};

pub(super) struct Assembly {
    pub whole: Prepared,
    pub pieces: PieceChoices,
    pub repairs: Option<Repairs>,
    /// Before any subdivision, in the file's units.
    pub area: f64,
    pub bounds: [Vector3<f64>; 2],
}

pub(super) fn assemble(mut mesh: Mesh, preparation: &Preparation, progress: &dyn Fn(&'static str)) -> Result<Assembly> {
    // Parts that the file names are arranged before they can be welded. Components are known only after.
    let named = mesh.contents.names_parts();
    if named {
        arrange(&mut mesh, preparation)?;
    } else if mesh.contents.parts.is_empty() {
        Arc::make_mut(&mut mesh.contents).parts.push("part-1".into());
    }
    let mut placement = mesh.placement;
    let (mut bodies, repairs) = mend(mesh, preparation, progress)?;
    // The components of a mesh that is not repaired may be mere seams.
    let is_divisible = repairs.is_some_and(|repairs| repairs.components > 1);
    let mut known_back = repairs.map(|repairs| repairs.open || !repairs.orientable);
    let mut components = None;
    if !named {
        let mesh = &mut bodies[0].mesh;
        components = is_divisible.then(|| mesh.components());
        if let Some((count @ 2.., of_triangle)) = &components {
            mesh.set_parts((1..=*count).map(|number| format!("part-{number}")), of_triangle.iter().copied());
        }
        if arrange(mesh, preparation)? {
            (known_back, components) = (None, None);
        }
    }

    let area = bodies.iter().map(|body| body.mesh.area() * body.sum(|stand| stand.transform.scale.powi(2))).sum();
    let bounds = box_of_boxes(bodies.iter().flat_map_jobs(Body::boxes));
    if let [Body { mesh, stands }] = &bodies[..]
        && stands.len() == 1
    {
        placement = mesh.placement;
    } else if repairs.is_some_and(|repairs| repairs.speck_triangles > 0) {
        placement = Placement { centre: bounds[0].lerp(&bounds[1], 0.5), radius: (bounds[1] - bounds[0]).norm() / 2.0 };
    }
    if is_divisible && !preparation.as_is {
        let mut known = vec![None; bodies.len()];
        known[0] = components;
        bodies = bodies.into_iter().zip(known).flat_map_jobs(|(body, known)| divide(body, named, known));
    }

    let one_sided = repairs.is_some_and(|repairs| !repairs.orientable);
    let contents = Arc::clone(&bodies[0].mesh.contents);
    let (mut whole, pieces) = if bodies.len() == 1 && bodies[0].stands.len() == 1 {
        let mesh = bodies.swap_remove(0).mesh;
        let shows_back = known_back.unwrap_or_else(|| !preparation.as_is && mesh.may_show_its_back());
        let piece = Piece { mesh, shows_back, one_sided, most_triangles: MOST_TRIANGLES };
        (prepare(piece, preparation, progress)?, PieceChoices::default())
    } else {
        progress("Preparing the parts");
        prepare_apart(bodies, placement, one_sided, preparation)?
    };
    whole.surface.contents = contents;
    Ok(Assembly { whole, pieces, repairs, area, bounds })
}

/// Repairs or welds, as asked. Instances are set apart first, and the counts are of the work that is left.
fn mend(
    mesh: Mesh,
    preparation: &Preparation,
    progress: &dyn Fn(&'static str),
) -> Result<(Vec<Body>, Option<Repairs>)> {
    if !preparation.repair.unwrap_or(!preparation.as_is) {
        progress("Welding");
        return Ok((vec![if preparation.weld { mesh.welded() } else { mesh }.into()], None));
    }
    progress("Repairing");
    let bodies = if preparation.as_is { vec![mesh.into()] } else { instances::separate(mesh) };
    let repair = |Body { mesh, stands }| {
        let (mesh, repairs) = mesh.repaired().ok()?;
        let components = repairs.components * stands.len();
        Some((Body { mesh, stands }, Repairs { components, ..repairs }))
    };
    let (bodies, repairs): (Vec<_>, Vec<_>) = bodies.into_iter().map_jobs(repair).into_iter().flatten().unzip();
    Ok((bodies, Some(repairs.into_iter().reduce(Repairs::and).ok_or(Error::Mesh(MeshError::NoArea))?)))
}

/// The pieces of a body, each in a model space of its own.
fn divide(Body { mut mesh, stands }: Body, named: bool, components: Option<(usize, Vec<u32>)>) -> Vec<Body> {
    let (count, piece_of) = pieces::group(&mesh, named, components.unwrap_or_else(|| mesh.components()));
    if count > 1 {
        return mesh.split(count, &piece_of).into_iter().map(|mesh| Body { mesh, stands: stands.clone() }).collect();
    }
    mesh.refit();
    vec![Body { mesh, stands }]
}

pub(super) fn prepare_apart(
    bodies: Vec<Body>,
    placement: Placement,
    one_sided: bool,
    preparation: &Preparation,
) -> Result<(Prepared, PieceChoices)> {
    let meshes = bodies.iter().map(|body| (&body.mesh, body.stands.len() as u64));
    footprint::check_together(meshes, preparation.subdivide.unwrap_or(0), denoises(preparation))?;
    let claim = |body: &Body| {
        let radius = |stand: &Stand| stand.transform.scale * body.mesh.placement.radius / placement.radius;
        let middles =
            body.stands.iter().map(|stand| placement.to_model(stand.transform.of(body.mesh.placement.centre).into()));
        let moments: Vector4<f64> = middles.map(|middle| middle.push(middle.norm_squared())).sum();
        Claim {
            moments: moments / body.stands.len() as f64,
            area: body.sum(|stand| radius(stand).powi(2)),
            radius: body.stands.iter().map(radius).fold(0.0, f64::max),
            detail: body.mesh.bent_edges() * body.stands.len() as f64,
        }
    };
    let claims = bodies.iter().map_jobs(claim);
    let prepare = |(Body { mesh, stands }, share): (Body, f64)| {
        let (shows_back, most_triangles) =
            (mesh.may_show_its_back(), (share * MOST_TRIANGLES as f64) as usize / stands.len());
        let piece = Piece { mesh, shows_back, one_sided: one_sided && shows_back, most_triangles };
        Ok((prepare(piece, preparation, &|_| {})?, stands))
    };
    let prepared = bodies.into_iter().zip(pieces::shares(&claims)).map_jobs(prepare);
    let prepared = prepared.into_iter().collect::<Result<Vec<_>>>()?;

    let main = claims.iter().zip(&prepared).max_by(|a, b| a.0.detail.total_cmp(&b.0.detail));
    let (Prepared { chosen: main, .. }, stands) = main.expect("there is a piece").1;
    let stands_at = stands[0].transform;
    let subject =
        Placement { centre: stands_at.of(main.subject.centre), radius: stands_at.scale * main.subject.radius };
    let (mut placed, mut pieces) = (Vec::new(), PieceChoices::default());
    for (Prepared { surface, chosen, .. }, stands) in &prepared {
        pieces.add(surface, chosen, stands);
        placed.extend(stands.iter().map(|&Stand { transform, part }| Placed {
            surface,
            transform: Similarity::into_model(placement).after(&transform.after(&surface.placement().into())),
            part,
            feature_scale: (transform.scale * chosen.feature_size / main.feature_size) as f32,
        }));
    }
    let surface = Surface::join(&placed, placement);
    let total =
        |count: fn(&Prepared) -> usize| prepared.iter().map(|(piece, stands)| count(piece) * stands.len()).sum();
    let chosen = Choices {
        two_sided: surface.two_sided(),
        creases: total(|piece| piece.chosen.creases),
        drawn_triangles: surface.triangles().len(),
        subject,
        ..main.clone()
    };
    let (vertices, triangles) = (total(|piece| piece.vertices), total(|piece| piece.triangles));
    Ok((Prepared { surface, chosen, vertices, triangles }, pieces))
}
