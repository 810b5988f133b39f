//! Dots in an order of which every beginning is evenly spread: darts thrown with a shrinking radius (McCool and Fiume,
//! "Hierarchical Poisson Disk Sampling Distributions", 1992).

use nalgebra::Vector3;

use super::neighbours::Neighbours;
use super::scatter::{Extent, scatter};
use super::site::Site;
use crate::parallel::Jobs;
use crate::surface::Surface;

/// Darts for each dot.
const DARTS: f32 = 4.0;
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

struct Dart {
    site: Site,
    /// It joins in once this share of the darts is thrown.
    turn: f32,
    /// The square of its distance to some dot. It cannot land until the radius is less.
    clearance: f32,
}

impl Dart {
    /// Whether a dot is in its way, which then bounds its clearance.
    #[inline]
    fn hits(&mut self, placed: &Neighbours, dots: &[(Site, Vector3<f32>)]) -> bool {
        // A dot on another sheet, above or beneath this one, is no neighbour.
        let is_beside = |index: usize, offset: Vector3<f32>| {
            dots[index].1.dot(&offset).powi(2) < 0.25 * offset.norm_squared() + 1e-12
        };
        let found = placed.find(self.site.position, is_beside);
        self.clearance =
            found.map_or(self.clearance, |index| (dots[index].0.position - self.site.position).norm_squared());
        found.is_some()
    }
}

impl Dots {
    pub(super) fn new(surface: &Surface, spacing: f32, extent: Extent) -> Self {
        let (mut darts, mut random, share) = (Vec::new(), fastrand::Rng::with_seed(1), spacing * spacing / DARTS);
        // They stay in the surface's order, which keeps each search near the last in memory.
        scatter(surface, extent, share, |site| darts.push(Dart { site, turn: random.f32(), clearance: f32::MAX }));
        let mut sites: Vec<(Site, Vector3<f32>)> = Vec::new();
        for round in (0..ROUNDS).rev() {
            let scale = libm::powf(SHRINKING, round as f32);
            let (radius, thrown, before) = (RADIUS * spacing / scale, scale * scale, sites.len());
            let mut placed = Neighbours::new((0.4 * thrown * darts.len() as f32) as usize, radius);
            sites.iter().for_each(|(site, _)| placed.push(site.position));
            let is_due = |dart: &&mut Dart| dart.turn < thrown && dart.clearance >= radius * radius;
            // Most darts hit a dot of an earlier round, which needs no order.
            darts
                .chunks_mut(4096)
                .run_jobs(|job| job.iter_mut().filter(is_due).for_each(|dart| _ = dart.hits(&placed, &sites)));
            for dart in darts.iter_mut().filter(is_due) {
                if !dart.hits(&placed, &sites) {
                    dart.clearance = 0.0;
                    placed.push(dart.site.position);
                    sites.push((dart.site, dart.site.normal(surface)));
                }
            }
            // Shuffled with 32-bit numbers, which are the same on any processor.
            (before..sites.len())
                .for_each(|index| sites.swap(index, random.u32(before as u32..=index as u32) as usize));
        }
        Self { sites, area: darts.len() as f32 * share }
    }
}
