//! Decisions about whole components: which to drop, and which way each faces.
//!
//! By the divergence theorem, the volume behind a surface is a third of the flux of the position through it, and is
//! positive if the surface faces outward. An open surface is measured from its centroid.

use std::collections::HashSet;

use nalgebra::Vector3;

use super::cavities;
use super::state::UnderRepair;
use crate::mesh::groups::Components;
use crate::mesh::indexed::Mesh;
use crate::mesh::indices::reversed;
use crate::mesh::parts::Label;
use crate::mesh::weld::{bits, hash};
use crate::parallel::{BLOCK, Jobs};

/// A speck has fewer triangles than a box, and spans about two pixels of an 800-pixel picture at most.
const SPECK_TRIANGLES: u32 = 12;
const SPECK_SIZE: f64 = 0.005;

/// Specks that make up more than this share of the area are kept: the model consists of them.
const SPECK_SHARE: f64 = 0.01;

/// The least volume over area^(3/2) at which an open surface has an outside. A sphere has 0.094, and a plane 0.
const LEAST_ENCLOSURE: f64 = 0.01;

/// The file's winding of a component means nothing if more than this share of its area disagrees with the rest.
const MINORITY_SHARE: f64 = 0.1;

/// Integrals over a surface.
#[derive(Clone, Copy, Default)]
struct Moments {
    area: f64,
    position: Vector3<f64>,
    normal: Vector3<f64>,
    flux: f64,
}

impl Moments {
    #[inline]
    fn add(&mut self, other: &Self, sign: f64) {
        self.area += other.area;
        self.position += other.position;
        self.normal += other.normal * sign;
        self.flux += other.flux * sign;
    }

    fn volume(&self) -> f64 {
        (self.flux - self.position.dot(&self.normal) / self.area.max(f64::MIN_POSITIVE)) / 3.0
    }

    fn has_an_outside(&self) -> bool {
        self.volume().abs() > LEAST_ENCLOSURE * libm::pow(self.area, 1.5)
    }
}

/// The measures of a component, wound like its first triangle.
#[derive(Clone, Default)]
struct Summary {
    moments: Moments,
    /// The area that the file winds the other way.
    opposed_area: f64,
    triangles: u32,
    has_rim: bool,
    /// Whether it meets others along a non-manifold edge.
    attached: bool,
}

impl Summary {
    fn add(&mut self, other: &Self) {
        self.moments.add(&other.moments, 1.0);
        self.opposed_area += other.opposed_area;
        self.triangles += other.triangles;
    }

    fn is_closed(&self) -> bool {
        !self.has_rim && !self.attached
    }

    /// 1 if most of it is wound like its first triangle in the file, and otherwise −1.
    fn majority(&self) -> f64 {
        if 2.0 * self.opposed_area > self.moments.area { -1.0 } else { 1.0 }
    }

    fn is_inconsistent(&self) -> bool {
        self.opposed_area.min(self.moments.area - self.opposed_area) > MINORITY_SHARE * self.moments.area
    }
}

impl UnderRepair {
    /// Drops specks and repeated shells, then winds each component consistently and outward.
    pub(super) fn cull_and_orient(&mut self) {
        let components = Components::new(&self.mesh.triangles, &self.adjacency);
        let summaries = self.measure(&components);
        if summaries.len() > 1 {
            let (specks, repeats) =
                (specks(&self.mesh, &components, &summaries), repeats(&self.mesh, &components, &summaries));
            let keep: Vec<bool> =
                components.of_triangle.iter().map(|&p| !specks[p as usize] && !repeats[p as usize]).collect();
            let dropped = self.keep_triangles(&keep);
            if dropped > 0 {
                let speck_triangles = components.of_triangle.iter().filter(|&&p| specks[p as usize]).count();
                self.repairs.speck_triangles += speck_triangles;
                self.repairs.duplicate_triangles += dropped - speck_triangles;
                if speck_triangles > 0 {
                    self.mesh.refit();
                }
                let components = Components::new(&self.mesh.triangles, &self.adjacency);
                return self.wind(&components, &self.measure(&components));
            }
        }
        self.wind(&components, &summaries);
    }

    fn measure(&self, components: &Components) -> Vec<Summary> {
        let mut summaries = vec![Summary::default(); components.count];
        let starts: Vec<usize> = (0..self.mesh.triangles.len()).step_by(BLOCK).collect();
        // A few blocks at a time, since each may hold as many runs as triangles.
        for starts in starts.chunks(32) {
            let blocks = starts.iter().map_jobs(|&start| measure_runs(&self.mesh, components, start));
            blocks.iter().flatten().for_each(|(component, run)| summaries[*component].add(run));
        }
        self.adjacency.rims().for_each(|half_edge| summaries[components.of_half_edge(half_edge)].has_rim = true);
        self.adjacency
            .bundles()
            .flatten()
            .for_each(|&half_edge| summaries[components.of_half_edge(half_edge)].attached = true);
        summaries
    }

    /// A closed shell faces outward, unless it lies inside another: then it turns with that one, so cavities remain.
    ///
    /// An open component may well be hollow, like the wall of a bore. It keeps the winding that the file gives most of
    /// it, unless the file is inside out as a whole.
    fn wind(&mut self, components: &Components, summaries: &[Summary]) {
        let mut whole = Moments::default();
        summaries.iter().for_each(|summary| whole.add(&summary.moments, summary.majority()));
        let inside_out = whole.has_an_outside() && whole.volume() < 0.0;
        let volume_in_file = |summary: &Summary| summary.moments.volume() * summary.majority();
        let shells: Vec<_> =
            summaries.iter().map(|summary| summary.is_closed().then(|| volume_in_file(summary))).collect();
        let containers = cavities::outermost_containers(&self.mesh, components, &shells);

        let turns = summaries.iter().zip(containers).map(|(summary, container)| {
            let against_file =
                match summary.is_closed() || (summary.is_inconsistent() && summary.moments.has_an_outside()) {
                    true => volume_in_file(container.map_or(summary, |container| &summaries[container])) < 0.0,
                    false => inside_out,
                };
            against_file != (summary.majority() < 0.0)
        });
        let turns: Vec<bool> = turns.collect();
        for (index, (&component, &opposed)) in components.of_triangle.iter().zip(&components.opposed).enumerate() {
            if opposed != turns[component as usize] {
                self.mesh.triangles[index] = reversed(self.mesh.triangles[index]);
                self.mesh.labels.edit(index, Label::reversed);
                self.repairs.reversed_triangles += 1;
            }
        }
        (self.repairs.orientable, self.repairs.components) = (components.orientable, components.count);
        if self.repairs.reversed_triangles > 0 {
            self.reconnect();
        }
    }
}

/// Measures each run of triangles from one component, in the block that begins at `start`.
fn measure_runs(mesh: &Mesh, components: &Components, mut start: usize) -> Vec<(usize, Summary)> {
    let block = &components.of_triangle[start..mesh.triangles.len().min(start + BLOCK)];
    let measure = |run: &[u32]| {
        let mut summary = Summary { triangles: run.len() as u32, ..Summary::default() };
        for (&[a, b, c], &opposed) in mesh.triangles[start..][..run.len()].iter().zip(&components.opposed[start..]) {
            let (normal, centre) = (mesh.area_vector([a, b, c]), (mesh.point(a) + mesh.point(b) + mesh.point(c)) / 3.0);
            let area = normal.norm();
            let moments = Moments { area, position: centre * area, normal, flux: centre.dot(&normal) };
            summary.moments.add(&moments, if opposed { -1.0 } else { 1.0 });
            summary.opposed_area += if opposed { area } else { 0.0 };
        }
        start += run.len();
        (run[0] as usize, summary)
    };
    block.chunk_by(|a, b| a == b).map(measure).collect()
}

/// Which components are loose specks.
fn specks(mesh: &Mesh, components: &Components, summaries: &[Summary]) -> Vec<bool> {
    let mut specks: Vec<bool> =
        summaries.iter().map(|summary| summary.triangles < SPECK_TRIANGLES && !summary.attached).collect();
    for (triangle, component) in
        mesh.triangles.iter().zip(components.of_triangle.iter().map(|&component| component as usize))
    {
        let Moments { position, area, .. } = summaries[component].moments;
        let is_near = |&v: &u32| (mesh.point(v) - position / area).norm() < SPECK_SIZE / 2.0;
        specks[component] = specks[component] && triangle.iter().all(is_near);
    }
    let speck_area: f64 = summaries.iter().zip(&specks).filter(|pair| *pair.1).map(|pair| pair.0.moments.area).sum();
    if speck_area > SPECK_SHARE * summaries.iter().map(|summary| summary.moments.area).sum::<f64>() {
        specks.fill(false);
    }
    specks
}

/// Which closed shells have the very triangles of an earlier one, on vertices of their own.
fn repeats(mesh: &Mesh, components: &Components, summaries: &[Summary]) -> Vec<bool> {
    // Sums of hashes do not depend on the order of triangles or of corners.
    let mut digests = vec![0_u64; summaries.len()];
    if summaries.iter().filter(|summary| summary.is_closed()).count() > 1 {
        let of_vertex: Vec<u64> = mesh.positions.iter().map(|&point| hash(bits(point))).collect();
        for (triangle, &component) in mesh.triangles.iter().zip(&components.of_triangle) {
            let corners = triangle.iter().fold(0_u64, |sum, &v| sum.wrapping_add(of_vertex[v as usize]));
            digests[component as usize] = digests[component as usize].wrapping_add(hash([corners, 0, 0]));
        }
    }
    let mut seen = HashSet::new();
    summaries
        .iter()
        .zip(digests)
        .map(|(summary, digest)| summary.is_closed() && !seen.insert((summary.triangles, digest)))
        .collect()
}
