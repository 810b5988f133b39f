//! Hiding parts, and moving them apart.

use std::collections::HashMap;
use std::sync::Arc;

use nalgebra::Vector3;

use super::pieces::Extent;
use super::selection::{Among, Selection};
use crate::mesh::{Mesh, NONE};
use crate::settings::Preparation;
use crate::{Error, Result};

/// Says whether anything was asked for. The parts keep their numbers.
pub(super) fn arrange(mesh: &mut Mesh, preparation: &Preparation) -> Result<bool> {
    let Preparation { hide, isolate, explode, .. } = preparation;
    if hide.is_empty() && isolate.is_empty() && explode.is_empty() {
        return Ok(false);
    }
    let hidden = Selection::named(&mesh.contents, "hide", hide)?;
    let isolated = Selection::named(&mesh.contents, "isolate", isolate)?;
    let labels = (0..mesh.triangles.len()).map(|triangle| mesh.labels.of(triangle));
    let keep: Vec<_> = labels.map(|own| !hidden.holds(own) && (isolated.is_empty() || isolated.holds(own))).collect();
    if !keep.contains(&true) {
        return Err(Error::setting(if hide.is_empty() { "isolate" } else { "hide" }, "it leaves nothing to draw"));
    }
    mesh.keep_triangles(&keep);
    let amounts = explode.iter().map(|(pattern, &amount)| (pattern, amount as f32));
    let amounts = Selection::new(&mesh.contents, Among::Parts, "explode", amounts)?;
    if !amounts.is_empty() {
        shift(mesh, &shifts(mesh, &amounts));
    }
    mesh.known_adjacency = None;
    mesh.refit();
    Ok(true)
}

/// Each part moves away from the middle of the box around them all, by a multiple of its own middle's distance.
fn shifts(mesh: &Mesh, amounts: &Selection<f32>) -> Vec<Vector3<f32>> {
    let extents = Extent::of_each(mesh, mesh.contents.parts.len(), |triangle| mesh.part_of(triangle));
    let [low, high] = mesh.bounds();
    let middle = mesh.placement.to_model(low.lerp(&high, 0.5).into()).cast();
    let shift = |(part, extent): (u32, &Extent)| Some((extent.middle()? - middle) * amounts.of_part(part)?);
    (0..).zip(&extents).map(|part| shift(part).unwrap_or_default()).collect()
}

/// A vertex of several parts is copied for each that moves otherwise than the first.
fn shift(mesh: &mut Mesh, shifts: &[Vector3<f32>]) {
    let (mut owners, mut copies) = (vec![NONE; mesh.positions.len()], HashMap::new());
    for (index, triangle) in mesh.triangles.iter_mut().enumerate() {
        let part = mesh.labels.of(index).part;
        for vertex in triangle {
            let owner = owners[*vertex as usize];
            if owner == NONE {
                owners[*vertex as usize] = part;
            } else if shifts[owner as usize] != shifts[part as usize] {
                *vertex = *copies.entry((*vertex, part)).or_insert_with(|| {
                    mesh.positions.push(mesh.positions[*vertex as usize]);
                    owners.push(part);
                    owners.len() as u32 - 1
                });
            }
        }
    }
    mesh.positions.iter_mut().zip(owners).for_each(|(position, owner)| *position += shifts[owner as usize]);
    for (part, shift) in Arc::make_mut(&mut mesh.contents).parts.iter_mut().zip(shifts) {
        if let Some(instance) = &mut part.instance {
            let moved = instance.transform.column(3) + shift.cast() * mesh.placement.radius;
            instance.transform.set_column(3, &moved);
        }
    }
}
