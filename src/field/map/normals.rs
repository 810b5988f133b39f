//! Normal maps as other programs encode them.

use nalgebra::Vector3;

use super::sensor::deviation;
use crate::field::samples::Samples;
use crate::parallel::{BLOCK, Jobs};
use crate::settings::NormalY;
use crate::{Error, FieldError, Result};

/// Unit normals with z towards the camera, and 0 where a pixel holds none, as a black, gray or white one does.
pub(super) fn decode(samples: &Samples) -> Result<Vec<Vector3<f32>>> {
    let mut normals: Vec<Vector3<f32>> = bytemuck::cast_vec(samples.to_vec());
    let survey =
        |normals: &[Vector3<f32>]| normals.iter().step_by((normals.len() / 20_000) | 1).copied().collect::<Vec<_>>();
    let some = survey(&normals);
    // Floats hold either the components or, like a picture, the colours (n + 1) / 2.
    let units = |white: Option<f32>| some.iter().filter(|&&stored| unit(stored, white) != Vector3::zeros()).count();
    let white =
        samples.white().or([Some(255.0), Some(1.0), None].into_iter().max_by_key(|&white| units(white)).flatten());
    normals.chunks_mut(BLOCK).run_jobs(|block| block.iter_mut().for_each(|normal| *normal = unit(*normal, white)));
    let decoded = survey(&normals);
    let [facing, away] = [1.0, -1.0].map(|sign| decoded.iter().filter(|normal| sign * normal.z > 0.3).count());
    // A background is of one colour, and a photograph of many.
    let mut others: Vec<_> = some.iter().zip(&decoded).filter(|(_, normal)| **normal == Vector3::zeros()).collect();
    others.dedup_by_key(|(stored, _)| stored.map(f32::to_bits));
    if 5 * facing.min(away) > facing.max(away) || others.len() > (facing + away).max(2) {
        return Err(Error::Field(FieldError::NotNormals));
    }
    if away > facing {
        normals.iter_mut().for_each(|normal| normal.z = -normal.z);
    }
    Ok(normals)
}

#[inline]
fn unit(stored: Vector3<f32>, white: Option<f32>) -> Vector3<f32> {
    let vector = white.map_or(stored, |white| (stored * (2.0 / white)).add_scalar(-1.0));
    let length = vector.norm();
    if (0.7..1.3).contains(&length) { vector / length } else { Vector3::zeros() }
}

/// The standard deviation of the noise in their x.
pub(super) fn noise(normals: &[Vector3<f32>]) -> f32 {
    let third = |run: &[Vector3<f32>]| run[3].x - run[0].x - 3.0 * (run[2].x - run[1].x);
    deviation(normals, |normal| normal != Vector3::zeros(), third)
}

/// The way that y points in normals whose rows run from the bottom. The slopes of a true surface have no curl, so
/// ∂p/∂y and ∂q/∂x agree; with y reversed they are opposed. Each place has a vote, so that edges do not outweigh the rest.
pub(super) fn y_direction(normals: &[Vector3<f32>], width: usize) -> NormalY {
    let reach = (width / 256).max(1);
    let slopes =
        |index: usize| Some(normals[index]).filter(|normal| normal.z > 0.3).map(|normal| normal.xy() / normal.z);
    let vote = |index: usize| {
        let along_x = slopes(index + reach)?.y - slopes(index - reach)?.y;
        let along_y = slopes(index + reach * width)?.x - slopes(index - reach * width)?.x;
        Some(along_x * along_y / (along_x * along_x + along_y * along_y + 1e-4))
    };
    let places = (reach * width..normals.len().saturating_sub(reach * width)).step_by((normals.len() / 50_000) | 1);
    if places.filter_map(vote).sum::<f32>() < 0.0 { NormalY::Down } else { NormalY::Up }
}
