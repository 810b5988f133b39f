//! Decisions about whole patches: which to drop, and which way each faces.
//!
//! By the divergence theorem, the volume behind a surface is a third of the flux of the position through it, and is
//! positive if the surface faces outward. An open surface is measured from its centroid.

use std::collections::HashSet;

use nalgebra::Vector3;
use rayon::prelude::*;

use super::{Workbench, cavities};
use crate::mesh::groups::Patches;
use crate::mesh::weld::{bits, hash};
use crate::mesh::{BLOCK, Mesh, reversed};

/// A speck has fewer triangles than a box, and spans about two pixels of an 800-pixel picture at most.
const SPECK_TRIANGLES: u32 = 12;
const SPECK_SIZE: f64 = 0.005;

/// Beyond this share of the area, specks are the model.
const SPECK_SHARE: f64 = 0.01;

/// The least volume over area^(3/2) at which an open surface has an outside. A sphere has 0.094, and a plane 0.
const BULGE: f64 = 0.01;

/// The file's winding of a patch means nothing if more than this share of its area disagrees with the rest.
const DISSENT: f64 = 0.1;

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
        self.volume().abs() > BULGE * self.area.powf(1.5)
    }
}

/// A patch, wound like its first triangle.
#[derive(Clone, Default)]
struct Part {
    moments: Moments,
    /// The area that the file winds the other way.
    opposed_area: f64,
    triangles: u32,
    has_rim: bool,
    /// Whether it meets others along a non-manifold edge.
    attached: bool,
}

impl Part {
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

    fn is_muddled(&self) -> bool {
        self.opposed_area.min(self.moments.area - self.opposed_area) > DISSENT * self.moments.area
    }
}

impl Workbench {
    /// Drops specks and repeated shells, then winds each patch consistently and outward.
    pub(super) fn sort_out_parts(&mut self) {
        let patches = Patches::new(&self.mesh.triangles, self.adjacency.pairs());
        let parts = self.measure(&patches);
        if parts.len() > 1 {
            let (specks, repeats) = (specks(&self.mesh, &patches, &parts), repeats(&self.mesh, &patches, &parts));
            let keep: Vec<bool> =
                patches.of_triangle.iter().map(|&p| !specks[p as usize] && !repeats[p as usize]).collect();
            let dropped = self.keep_triangles(&keep);
            if dropped > 0 {
                let speck_triangles = patches.of_triangle.iter().filter(|&&p| specks[p as usize]).count();
                self.repairs.speck_triangles += speck_triangles;
                self.repairs.duplicate_triangles += dropped - speck_triangles;
                let patches = Patches::new(&self.mesh.triangles, self.adjacency.pairs());
                return self.wind(&patches, &self.measure(&patches));
            }
        }
        self.wind(&patches, &parts);
    }

    fn measure(&self, patches: &Patches) -> Vec<Part> {
        let mut parts = vec![Part::default(); patches.count];
        let starts: Vec<usize> = (0..self.mesh.triangles.len()).step_by(BLOCK).collect();
        // A few blocks at a time, since each may hold as many runs as triangles.
        for starts in starts.chunks(32) {
            let blocks: Vec<_> = starts.par_iter().map(|&start| measure_runs(&self.mesh, patches, start)).collect();
            blocks.iter().flatten().for_each(|(patch, run)| parts[*patch].add(run));
        }
        self.adjacency.rims().for_each(|half_edge| parts[patches.of_half_edge(half_edge)].has_rim = true);
        self.adjacency
            .bundles()
            .flatten()
            .for_each(|&half_edge| parts[patches.of_half_edge(half_edge)].attached = true);
        parts
    }

    /// A closed shell faces outward, unless it lies inside another: then it turns with that one, so cavities remain.
    ///
    /// An open patch may well be hollow, like the wall of a bore. It keeps the winding that the file gives most of it,
    /// unless the file is inside out as a whole.
    fn wind(&mut self, patches: &Patches, parts: &[Part]) {
        let mut whole = Moments::default();
        parts.iter().for_each(|part| whole.add(&part.moments, part.majority()));
        let inside_out = whole.has_an_outside() && whole.volume() < 0.0;
        let volume_in_file = |part: &Part| part.moments.volume() * part.majority();
        let shells: Vec<_> = parts.iter().map(|part| part.is_closed().then(|| volume_in_file(part))).collect();
        let containers = cavities::outermost_containers(&self.mesh, patches, &shells);

        let turns = parts.iter().zip(containers).map(|(part, container)| {
            let against_file = match part.is_closed() || (part.is_muddled() && part.moments.has_an_outside()) {
                true => volume_in_file(container.map_or(part, |container| &parts[container])) < 0.0,
                false => inside_out,
            };
            against_file != (part.majority() < 0.0)
        });
        let turns: Vec<bool> = turns.collect();
        for ((triangle, &patch), &opposed) in
            self.mesh.triangles.iter_mut().zip(&patches.of_triangle).zip(&patches.opposed)
        {
            if opposed != turns[patch as usize] {
                *triangle = reversed(*triangle);
                self.repairs.reversed_triangles += 1;
            }
        }
        self.repairs.orientable = patches.orientable;
        if self.repairs.reversed_triangles > 0 {
            self.reconnect();
        }
    }
}

/// Measures each run of triangles from one patch, in the block that begins at `start`.
fn measure_runs(mesh: &Mesh, patches: &Patches, mut start: usize) -> Vec<(usize, Part)> {
    let block = &patches.of_triangle[start..mesh.triangles.len().min(start + BLOCK)];
    let measure = |run: &[u32]| {
        let mut part = Part { triangles: run.len() as u32, ..Part::default() };
        for (&[a, b, c], &opposed) in mesh.triangles[start..][..run.len()].iter().zip(&patches.opposed[start..]) {
            let (normal, centre) = (mesh.area_vector([a, b, c]), (mesh.point(a) + mesh.point(b) + mesh.point(c)) / 3.0);
            let area = normal.norm();
            let moments = Moments { area, position: centre * area, normal, flux: centre.dot(&normal) };
            part.moments.add(&moments, if opposed { -1.0 } else { 1.0 });
            part.opposed_area += if opposed { area } else { 0.0 };
        }
        start += run.len();
        (run[0] as usize, part)
    };
    block.chunk_by(|a, b| a == b).map(measure).collect()
}

/// Which patches are loose specks.
fn specks(mesh: &Mesh, patches: &Patches, parts: &[Part]) -> Vec<bool> {
    let mut specks: Vec<bool> = parts.iter().map(|part| part.triangles < SPECK_TRIANGLES && !part.attached).collect();
    for (triangle, patch) in mesh.triangles.iter().zip(patches.of_triangle.iter().map(|&patch| patch as usize)) {
        let Moments { position, area, .. } = parts[patch].moments;
        let is_near = |&v: &u32| (mesh.point(v) - position / area).norm() < SPECK_SIZE / 2.0;
        specks[patch] = specks[patch] && triangle.iter().all(is_near);
    }
    let speck_area: f64 = parts.iter().zip(&specks).filter(|pair| *pair.1).map(|pair| pair.0.moments.area).sum();
    if speck_area > SPECK_SHARE * parts.iter().map(|part| part.moments.area).sum::<f64>() {
        specks.fill(false);
    }
    specks
}

/// Which closed shells have the very triangles of an earlier one, on vertices of their own.
fn repeats(mesh: &Mesh, patches: &Patches, parts: &[Part]) -> Vec<bool> {
    // Sums of hashes do not depend on the order of triangles or of corners.
    let mut digests = vec![0_u64; parts.len()];
    if parts.iter().filter(|part| part.is_closed()).count() > 1 {
        let of_vertex: Vec<u64> = mesh.positions.iter().map(|&point| hash(bits(point))).collect();
        for (triangle, &patch) in mesh.triangles.iter().zip(&patches.of_triangle) {
            let corners = triangle.iter().fold(0_u64, |sum, &v| sum.wrapping_add(of_vertex[v as usize]));
            digests[patch as usize] = digests[patch as usize].wrapping_add(hash([corners, 0, 0]));
        }
    }
    let mut seen = HashSet::new();
    parts.iter().zip(digests).map(|(part, digest)| part.is_closed() && !seen.insert((part.triangles, digest))).collect()
}
