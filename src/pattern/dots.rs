//! Dots in an order of which every beginning is evenly spread: darts thrown with a shrinking radius (McCool and Fiume,
//! "Hierarchical Poisson Disk Sampling Distributions", 1992).

use nalgebra::Vector3;
use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::scatter::{Extent, scatter};
use super::site::Site;
use crate::surface::Surface;

/// Darts for each dot.
const DARTS: f32 = 5.0;
/// The radius at which that many darts leave one dot for each unit of area.
const RADIUS: f32 = 0.7;
const ROUNDS: i32 = 20;
/// Of the radius, from each round to the next.
const SHRINKING: f32 = 0.9;

pub(crate) struct Dots {
    /// Each with its normal.
    pub sites: Vec<(Site, Vector3<f32>)>,
    /// The area that they cover.
    pub area: f32,
}

impl Dots {
    pub(super) fn new(surface: &Surface, spacing: f32, extent: Extent) -> Self {
        let (mut darts, share) = (Vec::new(), spacing * spacing / DARTS);
        scatter(surface, extent, share, |site| darts.push(site));
        fastrand::Rng::with_seed(0).shuffle(&mut darts);
        // For each dart, the square of its distance to some dot. It cannot land until the radius is less.
        let mut clearances = vec![f32::MAX; darts.len()];
        let mut sites: Vec<(Site, Vector3<f32>)> = Vec::new();
        for round in (0..ROUNDS).rev() {
            let scale = libm::powf(SHRINKING, round as f32);
            let (radius, thrown) = (RADIUS * spacing / scale, (darts.len() as f32 * scale * scale) as usize);
            let mut placed = Neighbours::new(thrown / 2, radius);
            sites.iter().for_each(|(site, _)| placed.push(site.position));
            let is_clear = |dart: &Site, clearance: &mut f32, placed: &Neighbours, sites: &[(Site, Vector3<f32>)]| {
                let crowds = |index: usize, offset: Vector3<f32>| {
                    // A dot on another sheet, above or beneath this one, is no neighbour.
                    let is_beside = sites[index].1.dot(&offset).powi(2) < 0.25 * offset.norm_squared() + 1e-12;
                    if is_beside {
                        *clearance = offset.norm_squared();
                    }
                    is_beside
                };
                placed.find(dart.position, crowds).is_none()
            };
            let is_open = |clearance: f32| clearance >= radius * radius;
            // Most darts fall by a dot of an earlier round, which all threads can find out at once.
            let open = darts.par_iter().zip(&mut clearances[..thrown]).filter(|(_, clearance)| is_open(**clearance));
            open.for_each(|(dart, clearance)| _ = is_clear(dart, clearance, &placed, &sites));
            for (dart, clearance) in darts.iter().zip(&mut clearances[..thrown]) {
                if is_open(*clearance) && is_clear(dart, clearance, &placed, &sites) {
                    placed.push(dart.position);
                    sites.push((*dart, dart.normal(surface)));
                    *clearance = 0.0;
                }
            }
        }
        Self { sites, area: darts.len() as f32 * share }
    }
}
