//! Which triangles are prepared together, and how far each such piece may be refined.
//!
//! A piece is a part, with every other part that it shares a vertex with. So a smooth surface that is split among
//! groups stays whole.

use std::collections::BTreeMap;

use nalgebra::{Vector3, Vector4};

use crate::mesh::{Aabb, Mesh, Sets};
use crate::parallel::{BLOCK, Jobs};

/// Automatic refinement makes no more triangles than this, of all the pieces of a subject together.
pub(super) const MOST_TRIANGLES: usize = 600_000;

/// A component is a fragment of one that is this many times as wide, lies around it, and is sampled alike.
const FRAGMENT: f32 = 5.0;
/// Meshes are sampled alike if their mean edges are within this factor.
const ALIKE: f32 = 3.0;
/// Only this many of the components with the most triangles take in fragments.
const HOSTS: usize = 16;

/// Preparing a piece with fewer triangles than this is mostly overhead. Past [`MANY`] of them, those of a size are pooled.
const FEW_TRIANGLES: usize = 100;
const MANY: usize = 1000;

/// The widest pieces are a backdrop, such as a floor or a room, as long as they hold less than this share of the detail.
const BACKDROP: f64 = 0.1;

/// Pieces that are scattered thinly are small in the picture, and get less. Together they keep at least this share.
const LEAST_SHARE: f64 = 0.2;

/// The size and the sampling of some triangles.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    bounds: Aabb,
    triangles: usize,
    perimeters: f64,
}

impl Extent {
    pub fn of_each(mesh: &Mesh, count: usize, group_of: impl Fn(usize) -> u32 + Sync) -> Vec<Self> {
        let empty = Self { bounds: Aabb::EMPTY, triangles: 0, perimeters: 0.0 };
        let of_runs = |(block, triangles): (usize, &[[u32; 3]])| {
            let mut runs: Vec<(u32, Self)> = Vec::new();
            for (index, triangle) in (block * BLOCK..).zip(triangles) {
                let (group, [a, b, c]) = (group_of(index), triangle.map(|v| mesh.positions[v as usize]));
                let perimeters = f64::from((b - a).norm() + (c - b).norm() + (a - c).norm());
                let own = Self { bounds: Aabb::around([a, b, c]), triangles: 1, perimeters };
                match runs.last_mut() {
                    Some((last, extent)) if *last == group => extent.add(&own),
                    _ => runs.push((group, own)),
                }
            }
            runs
        };
        let mut extents = vec![empty; count];
        let blocks = mesh.triangles.chunks(BLOCK).enumerate().map_jobs(of_runs);
        blocks.iter().flatten().for_each(|(group, run)| extents[*group as usize].add(run));
        extents
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        self.bounds = self.bounds.with(other.bounds);
        (self.triangles, self.perimeters) = (self.triangles + other.triangles, self.perimeters + other.perimeters);
    }

    /// That of its box, unless it is empty.
    pub fn middle(&self) -> Option<Vector3<f32>> {
        (self.triangles > 0).then(|| self.bounds.middle())
    }

    fn width(&self) -> f32 {
        self.bounds.diagonal()
    }

    fn is_fragment_of(&self, host: &Self) -> bool {
        let [own, other] = [self, host].map(|extent| (extent.perimeters / extent.triangles as f64) as f32);
        FRAGMENT * self.width().max(self.bounds.gap(&host.bounds)) < host.width()
            && own.max(other) < ALIKE * own.min(other)
    }
}

/// The number of pieces, and that of each triangle, from the same of the components.
///
/// With `named`, the parts are the file's own. Otherwise they are the components, and a scan takes in its crumbs.
pub(super) fn group(mesh: &Mesh, named: bool, (count, mut of_triangle): (usize, Vec<u32>)) -> (usize, Vec<u32>) {
    let sets = Sets::new(count);
    if named {
        let mut first_of_part = BTreeMap::new();
        for (triangle, &component) in of_triangle.iter().enumerate() {
            sets.join(*first_of_part.entry(mesh.part_of(triangle)).or_insert(component), component);
        }
    } else {
        let extents = Extent::of_each(mesh, count, |triangle| of_triangle[triangle]);
        let mut hosts: Vec<_> = (0..).zip(&extents).collect();
        hosts.sort_by_key(|(_, extent)| std::cmp::Reverse(extent.triangles));
        for (component, extent) in (0..).zip(&extents) {
            let host = hosts.iter().take(HOSTS).find(|(_, host)| extent.is_fragment_of(host));
            host.into_iter().for_each(|&(host, _)| sets.join(host, component));
        }
    }
    let count = merge(sets, &mut of_triangle);
    if count <= MANY {
        return (count, of_triangle);
    }

    let (sets, mut pools) = (Sets::new(count), BTreeMap::new());
    for (piece, extent) in (0..).zip(Extent::of_each(mesh, count, |triangle| of_triangle[triangle])) {
        if extent.triangles < FEW_TRIANGLES {
            // Widths within a factor of four share the leading bits of their exponent.
            sets.join(*pools.entry(extent.width().to_bits() >> 24).or_insert(piece), piece);
        }
    }
    (merge(sets, &mut of_triangle), of_triangle)
}

/// Gives each triangle the number of its group's set, and returns how many sets there are.
fn merge(sets: Sets, of_triangle: &mut [u32]) -> usize {
    let (count, numbers, _) = sets.numbered();
    of_triangle.iter_mut().for_each(|group| *group = numbers[*group as usize]);
    count
}

/// What a piece brings to the picture.
pub(super) struct Claim {
    /// The square of its radius, summed over the places where it stands.
    pub area: f64,
    /// Its greatest radius there.
    pub radius: f64,
    /// About how many of its edges are bent, likewise summed.
    pub detail: f64,
    /// The mean of its middle there, and of that point's square.
    pub moments: Vector4<f64>,
}

/// Each piece's share of [`MOST_TRIANGLES`], by its area in the picture. A backdrop has an allowance of its own, so
/// that it takes nothing from the subject.
pub(super) fn shares(claims: &[Claim]) -> Vec<f64> {
    let mut by_size: Vec<_> = claims.iter().collect();
    by_size.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut left = BACKDROP * claims.iter().map(|claim| claim.detail).sum::<f64>();
    let widest_of_subject = by_size.iter().find(|claim| {
        left -= claim.detail;
        left < 0.0
    });
    let is_backdrop = |claim: &Claim| widest_of_subject.is_some_and(|widest| claim.radius > widest.radius);
    let mut totals = [0.0; 2];
    claims.iter().for_each(|claim| totals[usize::from(is_backdrop(claim))] += claim.area);
    let subject = claims.iter().filter(|claim| !is_backdrop(claim));
    let (sum, detail) =
        subject.fold((Vector4::zeros(), 1e-30), |sum, own| (sum.0 + own.moments * own.detail, sum.1 + own.detail));
    // The square of the radius that the subject is spread over, as if evenly along a line.
    let spread = 3.0 * (sum.w / detail - (sum.xyz() / detail).norm_squared());
    totals[0] = totals[0].max(spread).min(totals[0] / LEAST_SHARE);
    claims.iter().map(|claim| claim.area / totals[usize::from(is_backdrop(claim))]).collect()
}
