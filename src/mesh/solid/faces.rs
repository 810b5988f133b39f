//! The faces of a solid, and what the edges between them are.
//!
//! A face is *exact* if its surface is the solid's own. The others are single facets and rings of facets that sample a
//! free-form surface, which shows in their having neighbours of their own size at slight angles.

use super::facets::Facets;
use super::geometry::{Point, TOLERANCE, angle_between};
use super::recover::{Region, SOFT};
use super::revolved::{Kind, Revolved};
use super::shell::{Seam, Shell};
use crate::mesh::groups::Sets;

/// Exact faces that meet at more than this, in radians, have a crease between them.
const LEAST_CREASE: f64 = 4f64.to_radians();

/// Faces that meet at less than this are tangent, but for rounding.
const TANGENT: f64 = 0.3f64.to_radians();

/// The facets of a free-form surface meet at less than this, or else are drawn with creases anyway.
const SLIGHT: f64 = 30f64.to_radians();

/// A region of more facets than this does not lie on its surface by chance.
const FEW_FACETS: usize = 48;

/// The most edges in a wrinkle.
const WRINKLE: u32 = 4;

/// The least length of the tangent edges around a free-form face: 60 pixels of an 800-pixel picture.
const STRAY: f64 = 0.15;

pub(super) struct Face {
    /// `None` for a plane.
    pub surface: Option<Revolved>,
    /// The normal of its first facet.
    pub normal: Point,
    point: Point,
    pub area: f64,
    /// The mean area of its facets.
    grain: f64,
    triangles: u32,
    /// The angle that it covers about its axis.
    pub sweep: f64,
    pub is_exact: bool,
}

pub(super) struct Faces {
    pub all: Vec<Face>,
    /// By the triangles of the mesh before any refinement.
    of_origin: Vec<u32>,
}

/// All the edges between two faces.
struct Border {
    faces: [usize; 2],
    /// The half-edges of the first.
    sides: Vec<u32>,
    length: f64,
    /// The mean angle between the faces, positive if convex.
    bend: f64,
}

impl Face {
    #[inline]
    pub fn normal_at(&self, point: Point) -> Point {
        self.surface.map_or(self.normal, |surface| surface.normal(point))
    }

    /// A point's signed distance, and its gradient.
    pub fn field(&self, point: Point) -> (f64, Point) {
        self.surface.map_or((self.normal.dot(&(point - self.point)), self.normal), |surface| surface.field(point))
    }

    pub fn is_flat(&self) -> bool {
        self.is_exact && self.surface.is_none()
    }

    /// Whether it could be one step of a curve: a facet, or a ring of a shape that was turned on a lathe.
    fn is_straight(&self) -> bool {
        self.surface.is_none_or(|surface| surface.is_ruled())
    }
}

impl Faces {
    /// Also marks the seams. Those of `shell` are the creases by dihedral angle, which stay if they are `given`.
    pub fn new(shell: &mut Shell, facets: &Facets, mut regions: Vec<Region>, given: bool) -> Self {
        let mut passes = 0;
        loop {
            let mut faces = Self::of_regions(facets, &regions);
            let borders = faces.borders(shell);
            faces.find_free_form(&borders);
            let (count, mut by_chance) = (regions.len(), faces.fit_by_chance(&borders).into_iter());
            regions.retain(|region| !(by_chance.next() == Some(true) && region.facets.len() <= FEW_FACETS));
            passes += 1;
            if regions.len() == count || passes == 4 {
                faces.mark_seams(shell, &borders, given);
                faces.drop_stray_tangents(shell);
                if !given {
                    faces.smooth_wrinkles(shell);
                }
                return faces;
            }
        }
    }

    /// The regions come first, and then each other facet.
    fn of_regions(facets: &Facets, regions: &[Region]) -> Self {
        let (mut all, mut of_facet) = (Vec::new(), vec![None; facets.all.len()]);
        let mut add = |members: &[u32], surface, sweep| {
            let members = members.iter().map(|&facet| &facets.all[facet as usize]);
            let (area, triangles) = members.clone().fold((0.0, 0), |sum, f| (sum.0 + f.area, sum.1 + f.triangles));
            let (grain, first) = (area / members.len() as f64, members.clone().next().expect("a face has a facet"));
            let (normal, point) = (first.normal, first.point);
            all.push(Face { surface, normal, point, area, grain, triangles, sweep, is_exact: true });
            all.len() as u32 - 1
        };
        for region in regions {
            let face = add(&region.facets, Some(region.surface), region.sweep);
            region.facets.iter().for_each(|&facet| of_facet[facet as usize] = Some(face));
        }
        let of_facet: Vec<_> =
            (0..).zip(of_facet).map(|(f, face)| face.unwrap_or_else(|| add(&[f], None, 0.0))).collect();
        Self { all, of_origin: facets.of_triangle.iter().map(|&facet| of_facet[facet as usize]).collect() }
    }

    #[inline]
    pub fn index(&self, shell: &Shell, triangle: u32) -> usize {
        self.of_origin[shell.origins[triangle as usize] as usize] as usize
    }

    #[inline]
    pub fn of(&self, shell: &Shell, triangle: u32) -> &Face {
        &self.all[self.index(shell, triangle)]
    }

    /// The angle between the faces on the two sides of an edge, positive if convex.
    pub fn bend(&self, shell: &Shell, [own, twin]: [u32; 2]) -> f64 {
        let (faces, [from, to]) = ([own, twin].map(|side| self.of(shell, side / 3)), shell.ends(own));
        let is_apex = faces.iter().any(|face| face.surface.is_some_and(|surface| surface.is_apex(from)));
        let [first, second] = faces.map(|face| face.normal_at(if is_apex { to } else { from }));
        // Only what turns about the edge counts: along it, a facet's normal differs from a curved face's anyway.
        let along = (to - from).normalize();
        let [first, second] = [first, second].map(|normal| normal - along * along.dot(&normal));
        angle_between(first, second).copysign(first.cross(&second).dot(&along))
    }

    fn borders(&self, shell: &Shell) -> Vec<Border> {
        let keyed = |pair: [u32; 2]| {
            let [a, b] = pair.map(|side| self.index(shell, side / 3));
            (a != b).then_some(if a < b { ([a, b], pair) } else { ([b, a], [pair[1], pair[0]]) })
        };
        let mut edges: Vec<_> = shell.pairs().filter_map(keyed).collect();
        edges.sort_unstable();
        let border = |edges: &[([usize; 2], [u32; 2])]| {
            let [length, size, sign] = edges.iter().fold([1e-30, 0.0, 0.0], |[length, size, sign], &(_, pair)| {
                let (own, bend) = (shell.run(pair[0]).norm(), self.bend(shell, pair));
                [length + own, size + own * bend.abs(), sign + own * bend]
            });
            let sides = edges.iter().map(|(_, pair)| pair[0]).collect();
            Border { faces: edges[0].0, sides, length, bend: (size / length).copysign(sign) }
        };
        edges.chunk_by(|a, b| a.0 == b.0).map(border).collect()
    }

    fn find_free_form(&mut self, borders: &[Border]) {
        // A straight face, a neighbour that is not much smaller and meets it at an angle, and that angle.
        let both_ways = borders.iter().flat_map(|&Border { faces: [a, b], bend, .. }| [(a, b, bend), (b, a, bend)]);
        let is_peer = |&(own, other, bend): &(usize, usize, f64)| {
            let (own, other) = (&self.all[own], &self.all[other]);
            let least = if own.surface.or(other.surface).is_some() { TANGENT } else { 0.0 };
            own.is_straight() && (least..SOFT).contains(&bend.abs()) && 4.0 * other.grain > own.grain
        };
        let peers: Vec<_> = both_ways.filter(is_peer).collect();
        // A step of a curve bends the same way on both its sides. One alone is a chamfer.
        let mut bends = vec![[0u32; 2]; self.all.len()];
        peers.iter().for_each(|&(own, _, bend)| bends[own][usize::from(bend > 0.0)] += 1);
        let is_step = |face: usize| bends[face].iter().any(|&count| count > 1);
        for &(own, other, bend) in &peers {
            let (face, peer) = (&self.all[own], &self.all[other]);
            let is_alike = 4.0 * face.grain > peer.grain && (face.surface.is_none() || peer.surface.is_some());
            // A few rings of a spline may lie on a torus, but do not run into the next ring.
            let is_kinked =
                face.surface.is_some() && !peer.is_straight() && (3.0 * TANGENT..SLIGHT).contains(&bend.abs());
            if is_kinked && is_step(own) {
                (self.all[own].is_exact, self.all[other].is_exact) = (false, false);
                continue;
            }
            let is_left_over = face.surface.is_none() && peer.surface.is_some() && face.grain < 2.0 * peer.grain;
            if (is_step(own) && is_step(other) && is_alike)
                || (bend.abs() < SLIGHT && (face.triangles == 1 || is_left_over))
            {
                self.all[own].is_exact = false;
            }
        }
        for _ in 0..2 {
            let spreads = |&&(own, other, bend): &&(usize, usize, f64)| {
                let (face, peer) = (&self.all[own], &self.all[other]);
                // A few stray facets do not make a ring of many inexact.
                !peer.is_exact && bend.abs() < SLIGHT && (face.surface.is_none() || peer.surface.is_some())
            };
            let reached: Vec<_> = peers.iter().filter(spreads).map(|peer| peer.0).collect();
            reached.into_iter().for_each(|face| self.all[face].is_exact = false);
        }
    }

    /// For each face, whether it is a patch of a free form, as two cross-sections of a pipe lie on a cylinder. Such a
    /// patch meets neighbours of its own size at slight angles.
    fn fit_by_chance(&self, borders: &[Border]) -> Vec<bool> {
        let mut lengths = vec![[0.0; 2]; self.all.len()];
        for &Border { faces: [a, b], length, bend, .. } in borders {
            for (own, other) in [(a, &self.all[b]), (b, &self.all[a])] {
                let size = if other.surface.is_some() { 4.0 } else { 30.0 };
                let is_peer = !other.is_flat() && size * other.area > self.all[own].area;
                lengths[own][usize::from(is_peer && (3.0 * TANGENT..SLIGHT).contains(&bend.abs()))] += length;
            }
        }
        let is_patch =
            |face: &Face| face.sweep < 4.0 || face.surface.is_some_and(|surface| surface.kind == Kind::Sphere);
        self.all.iter().zip(lengths).map(|(face, [sound, slight])| is_patch(face) && 4.0 * slight > sound).collect()
    }

    /// A tessellator wrinkles a free-form face where it leaves slivers. Those creases are short, and end in the open.
    fn smooth_wrinkles(&self, shell: &mut Shell) {
        let (creases, count): (Vec<_>, _) = (shell.edges(Seam::Crease).collect(), shell.points.len());
        let mut degrees = vec![0u32; count];
        let rims = shell.half_edges().filter(|&side| shell.twin(side).is_none());
        creases
            .iter()
            .copied()
            .chain(rims)
            .flat_map(|side| shell.vertices(side))
            .for_each(|v| degrees[v as usize] += 1);
        let is_doubtful = |&own: &u32| {
            let is_loose = |side: u32| !self.of(shell, side / 3).is_exact && self.of(shell, side / 3).triangles == 1;
            shell
                .twin(own)
                .is_some_and(|twin| (is_loose(own) || is_loose(twin)) && self.bend(shell, [own, twin]).abs() < 1.4)
        };
        let (doubtful, networks): (Vec<_>, _) = (creases.into_iter().filter(is_doubtful).collect(), Sets::new(count));
        doubtful.iter().map(|&side| shell.vertices(side)).for_each(|[a, b]| networks.join(a, b));
        let mut sizes = vec![[0; 2]; count];
        for ends in doubtful.iter().map(|&side| shell.vertices(side)) {
            let [edges, tips] = &mut sizes[networks.root(ends[0]) as usize];
            (*edges, *tips) = (*edges + 1, *tips + ends.iter().filter(|&&v| degrees[v as usize] == 1).count() as u32);
        }
        for side in doubtful {
            let [edges, tips] = sizes[networks.root(shell.vertices(side)[0]) as usize];
            if tips > 0 && edges <= WRINKLE * tips {
                shell.mark(side, Seam::Smooth);
            }
        }
    }

    /// A few facets that stray from a face are no face of their own.
    fn drop_stray_tangents(&self, shell: &mut Shell) {
        let (tangents, count): (Vec<_>, _) = (shell.edges(Seam::Tangent).collect(), shell.points.len());
        let (networks, mut lengths) = (Sets::new(count), vec![0.0; count]);
        tangents.iter().map(|&side| shell.vertices(side)).for_each(|[a, b]| networks.join(a, b));
        for &own in &tangents {
            let is_sure = [own].into_iter().chain(shell.twin(own)).all(|side| self.of(shell, side / 3).is_exact);
            lengths[networks.root(shell.vertices(own)[0]) as usize] +=
                if is_sure { STRAY } else { shell.run(own).norm() };
        }
        for side in tangents {
            if lengths[networks.root(shell.vertices(side)[0]) as usize] < STRAY {
                shell.mark(side, Seam::Smooth);
            }
        }
    }

    fn mark_seams(&self, shell: &mut Shell, borders: &[Border], given: bool) {
        let is_inner = |pair: &[u32; 2]| !given && self.index(shell, pair[0] / 3) == self.index(shell, pair[1] / 3);
        for [side, _] in shell.pairs().filter(is_inner).collect::<Vec<_>>() {
            shell.mark(side, Seam::Smooth);
        }
        for border in borders {
            let [first, second] = border.faces.map(|face| &self.all[face]);
            let both = first.is_exact && second.is_exact;
            let is_tangent = match both {
                true => border.bend.abs() < LEAST_CREASE && self.curvature_jumps(shell, border),
                false => (first.is_exact || second.is_exact) && self.parts_from_exact(shell, border),
            };
            for &side in &border.sides {
                let is_sharp = match both && !given {
                    true => border.bend.abs() >= LEAST_CREASE,
                    false => shell.seams[side as usize] == Seam::Crease,
                };
                let smooth = if is_tangent { Seam::Tangent } else { Seam::Smooth };
                shell.mark(side, if is_sharp { Seam::Crease } else { smooth });
            }
        }
    }

    /// Whether the curvature across a border differs on its two sides. Otherwise they are halves of one face.
    fn curvature_jumps(&self, shell: &Shell, border: &Border) -> bool {
        let jumps = |&&side: &&u32| {
            let [from, to] = shell.ends(side);
            let [a, b] = border.faces.map(|face| {
                let Some(surface) = self.all[face].surface else { return 0.0 };
                surface.curvature(from, surface.normal(from).cross(&(to - from)).normalize())
            });
            (a - b).abs() > 0.02 + 0.1 * a.abs().max(b.abs())
        };
        2 * border.sides.iter().filter(jumps).count() >= border.sides.len()
    }

    /// Whether the free-form side of a border curves away from the exact one. Otherwise they are one face.
    fn parts_from_exact(&self, shell: &Shell, border: &Border) -> bool {
        let first_is_exact = self.all[border.faces[0]].is_exact;
        let exact = &self.all[border.faces[usize::from(!first_is_exact)]];
        let mut beyond =
            border.sides.iter().filter_map(|&side| if first_is_exact { shell.twin(side) } else { Some(side) });
        exact.surface.is_none_or(|surface| {
            beyond.any(|side| {
                let ([from, to], apex) = (shell.ends(side), shell.apex(side));
                let across = surface.normal(from).cross(&(to - from)).normalize();
                let (lift, reach) = (surface.field(apex).0.abs(), across.dot(&(apex - from)));
                lift > TOLERANCE && 2.0 * lift > reach * reach * (0.2 + 0.3 * surface.curvature(from, across).abs())
            })
        })
    }
}
