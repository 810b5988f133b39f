//! Splits the edges of curved faces and puts the new vertices on the true surfaces, so that a coarse hole is round.

use nalgebra::{Matrix3, Vector2};

use super::faces::{Face, Faces};
use super::geometry::{Point, TOLERANCE};
use super::revolved::Kind;
use super::shell::{Seam, Shell};
use crate::lists::Lists;
use crate::mesh::parts::Labels;

/// Each round halves the angles, so a facet of 50° comes down to 3°.
const ROUNDS: usize = 4;

/// Even a small circle gets a vertex at least this often, in radians, unless it is a mere dot.
const SMALL_CIRCLE_STEP: f64 = 0.4;

/// Refines until no chord lies more than `sag` from its face, or another round would pass `most` triangles.
pub(super) fn refine(shell: &mut Shell, faces: &Faces, labels: &Labels, sag: f64, most: usize) {
    let mut reaches = vec![0f64; faces.all.len()];
    for triangle in 0..shell.triangles.len() as u32 {
        if let Some(surface) = faces.of(shell, triangle).surface {
            let reach = &mut reaches[faces.index(shell, triangle)];
            *reach = shell.corners(triangle).iter().fold(*reach, |most, &p| most.max(surface.axis.offset(p).norm()));
        }
    }
    let step = |radius: f64| (8.0 * sag / radius).sqrt();
    let steps = |(face, reach): (&Face, f64)| {
        let surface = face.surface?;
        let finest = if face.sweep > 4.0 { SMALL_CIRCLE_STEP.max(step(8.0 * reach)) } else { f64::MAX };
        Some(Vector2::new(step(reach).min(finest), if surface.is_ruled() { f64::MAX } else { step(surface.radius) }))
    };
    let mut work = Refinement { steps: faces.all.iter().zip(reaches).map(steps).collect(), shell, faces, labels };
    work.hold_back();
    for round in 0..ROUNDS {
        let count = work.coarse_edges().len();
        if count == 0 || work.shell.triangles.len() + count > most {
            break;
        }
        if round == 0 {
            work.legalise(work.shell.half_edges().collect());
            work.snap();
        }
        work.round();
    }
}

struct Refinement<'a> {
    shell: &'a mut Shell,
    faces: &'a Faces,
    labels: &'a Labels,
    /// For each face that is refined, the greatest [span](super::revolved::Revolved::span) along an edge.
    steps: Vec<Option<Vector2<f64>>>,
}

impl Refinement<'_> {
    fn face(&self, half_edge: u32) -> &Face {
        self.faces.of(self.shell, half_edge / 3)
    }

    fn sides(&self, half_edge: u32) -> impl Iterator<Item = u32> + use<> {
        [half_edge].into_iter().chain(self.shell.twin(half_edge))
    }

    fn is_inner(&self, half_edge: u32) -> bool {
        let index = |side: u32| self.faces.index(self.shell, side / 3);
        self.shell.twin(half_edge).map(index) == Some(index(half_edge))
    }

    /// How many steps of a half-edge's face lie between two points, about the axis and along the profile.
    fn steps_between(&self, half_edge: u32, [from, to]: [Point; 2]) -> Vector2<f64> {
        match self.face(half_edge).surface.zip(self.steps[self.faces.index(self.shell, half_edge / 3)]) {
            Some((surface, steps)) => surface.span(from, to).component_div(&steps),
            None => Vector2::zeros(),
        }
    }

    fn excess(&self, half_edge: u32) -> f64 {
        self.steps_between(half_edge, self.shell.ends(half_edge)).max()
    }

    /// One half-edge of each edge that is too long for a face: that of the face which asks for more.
    fn coarse_edges(&self) -> Vec<u32> {
        let is_coarse = |&own: &u32| {
            if self.is_inner(own) {
                return self.shell.twin(own) > Some(own) && self.excess(own) > 1.0;
            }
            let excess = self.excess(own);
            excess > 1.0 && self.shell.twin(own).is_none_or(|twin| (excess, twin) > (self.excess(twin), own))
        };
        self.shell.half_edges().filter(is_coarse).collect()
    }

    /// Leaves as they are the faces whose neighbours could not follow them, such as a narrow free-form round.
    fn hold_back(&mut self) {
        let borders: Vec<_> = self.coarse_edges().into_iter().filter(|&side| !self.is_inner(side)).collect();
        for _ in 0..16 {
            let mut counts = vec![[0u32; 2]; self.steps.len()];
            for &own in &borders {
                let is_stuck = self.shell.is_tangled(own) || self.middle(own).is_none_or(|at| self.crumples(own, at));
                for side in self.sides(own) {
                    counts[self.faces.index(self.shell, side / 3)][usize::from(is_stuck)] += 1;
                }
            }
            let stuck = self.steps.iter_mut().zip(counts).filter(|(_, [free, stuck])| 4 * stuck > *free);
            if stuck.filter_map(|(steps, _)| steps.take()).count() == 0 {
                break;
            }
        }
    }

    /// Where a new vertex in an edge belongs.
    fn middle(&self, own: u32) -> Option<Point> {
        let [from, to] = self.shell.ends(own);
        let guess = self.face(own).surface?.between(from, to);
        let others = self.shell.twin(own).map(|twin| self.face(twin));
        match others.filter(|other| other.is_exact || other.surface.is_some()) {
            Some(other) => onto(&[self.face(own), other], guess, 0.3 * (to - from).norm()),
            None => Some(guess),
        }
    }

    /// Whether a vertex at a point in an edge would turn a half of its triangle by more than the angle of this cosine.
    fn turns(&self, side: u32, point: Point, cosine: f64) -> bool {
        let ([a, b], c) = (self.shell.ends(side), self.shell.apex(side));
        let normal = (b - a).cross(&(c - a)).normalize();
        [[a, point], [point, b]]
            .iter()
            .any(|[from, to]| (to - from).cross(&(c - from)).normalize().dot(&normal) < cosine)
    }

    /// Whether it would crumple a neighbour that is not refined itself.
    fn crumples(&self, own: u32, point: Point) -> bool {
        let is_held = |side: u32| self.steps[self.faces.index(self.shell, side / 3)].is_none();
        self.sides(own).any(|side| !self.face(side).is_flat() && is_held(side) && self.turns(side, point, 0.97))
    }

    fn round(&mut self) {
        // Rows of vertices are split first. The edges across them can then mostly be flipped, which adds nothing.
        let before = self.shell.points.len() as u32;
        let is_old = |work: &Self, side: u32| work.shell.vertices(side).iter().all(|&vertex| vertex < before);
        let follows_a_row = |work: &Self, side: u32| {
            let [from, to] = work.shell.ends(side);
            let travel = work.face(side).surface.map(|surface| surface.travel(from, to).abs().min());
            !work.is_inner(side) || travel < Some(10.0 * TOLERANCE)
        };
        // An edge that a split has moved or blocked gets its turn in a later pass.
        self.passes(|work, side| is_old(work, side) && follows_a_row(work, side) && work.split(side));
        self.passes(Self::shorten);
        self.passes(|work, side| is_old(work, side) && work.is_inner(side) && work.split(side));
    }

    /// Goes over the coarse edges a few times, for as long as that changes any.
    fn passes(&mut self, change: impl Fn(&mut Self, u32) -> bool) {
        for _ in 0..3 {
            if self.coarse_edges().into_iter().filter(|&side| change(self, side)).count() == 0 {
                break;
            }
        }
    }

    fn split(&mut self, own: u32) -> bool {
        if self.shell.is_tangled(own) || self.excess(own) <= 1.0 {
            return false;
        }
        let folds = |point| self.sides(own).any(|side| self.face(side).is_flat() && self.turns(side, point, 0.9));
        let Some(point) = self.middle(own).filter(|&at| !self.crumples(own, at) && !folds(at)) else { return false };
        let around = self.shell.split(own, point);
        self.legalise(around);
        true
    }

    /// The two sides of an edge, if flipping it changes nothing that is drawn.
    fn flippable(&self, own: u32) -> Option<[u32; 2]> {
        let pair = [own, self.shell.twin(own)?];
        let [first, second] = pair.map(|side| self.labels.of(self.shell.origins[side as usize / 3] as usize));
        (first == second && self.is_inner(own) && self.shell.seams[own as usize] == Seam::Smooth).then_some(pair)
    }

    /// Flips an edge of a curved face if the other diagonal follows the surface better.
    fn shorten(&mut self, own: u32) -> bool {
        let surface = self.face(own).surface.filter(|surface| surface.kind != Kind::Sphere);
        let Some((pair, surface)) = self.flippable(own).zip(surface) else { return false };
        let ([a, b], [c, d]) = (self.shell.ends(own), pair.map(|side| self.shell.apex(side)));
        if self.steps_between(own, [c, d]).max() >= 0.8 * self.excess(own) {
            return false;
        }
        let [to_a, to_b, to_d] = [a, b, d].map(|point| surface.travel(c, point));
        let [left, right] = [to_a.perp(&to_d), to_d.perp(&to_b)].map(|area| area / to_a.perp(&to_b));
        let is_convex = left.min(right) > 0.02 && ![a, b, c, d].iter().any(|&point| surface.is_apex(point));
        is_convex.then(|| self.shell.flip(pair)).is_some()
    }

    /// Makes planes and spheres Delaunay around some edges, by Lawson's flips. A hole cannot swell into a fan of slivers.
    fn legalise(&mut self, mut pending: Vec<u32>) {
        let mut flips = 16 * pending.len();
        while let Some(own) = pending.pop().filter(|_| flips > 0) {
            let (face, Some(pair)) = (self.face(own), self.flippable(own)) else { continue };
            let ([a, b], [c, d]) = (self.shell.ends(own), pair.map(|side| self.shell.apex(side)));
            let cosine = |tip: Point| (a - tip).normalize().dot(&(b - tip).normalize());
            let is_upright = |[p, q, r]: [Point; 3]| {
                (q - p).cross(&(r - p)).dot(&face.normal_at(p)) > 0.5 * TOLERANCE * (d - c).norm()
            };
            let is_even = face.is_flat() || face.surface.is_some_and(|surface| surface.kind == Kind::Sphere);
            if is_even && cosine(c) + cosine(d) < -1e-6 && is_upright([c, a, d]) && is_upright([d, b, c]) {
                pending.extend(self.shell.flip(pair));
                flips -= 1;
            }
        }
    }

    /// Moves onto their faces the vertices that a boolean has left on a chord.
    fn snap(&mut self) {
        let (shell, faces) = (&mut *self.shell, self.faces);
        let corners = shell.triangles.as_flattened().iter().zip(0..).map(|(&vertex, corner)| (vertex, corner / 3));
        for (vertex, fan) in Lists::new(shell.points.len(), corners).all().enumerate() {
            let point = shell.points[vertex];
            let refined = fan.iter().map(|&t| faces.index(shell, t)).filter(|&face| self.steps[face].is_some());
            let gap = refined.map(|face| faces.all[face].field(point).0.abs()).fold(0.0, f64::max);
            if gap <= 2.0 * TOLERANCE {
                continue;
            }
            let around: Vec<_> = fan.iter().map(|&triangle| faces.of(shell, triangle)).collect();
            let before: Vec<_> = fan.iter().map(|&triangle| shell.area_vector(triangle)).collect();
            shell.points[vertex] = onto(&around, point, 4.0 * gap).unwrap_or(point);
            if fan.iter().zip(before).any(|(&triangle, before)| shell.area_vector(triangle).dot(&before) <= 0.0) {
                shell.points[vertex] = point;
            }
        }
    }
}

/// The point of all these faces that is nearest to `start`, if there is one within `reach`.
fn onto(faces: &[&Face], start: Point, reach: f64) -> Option<Point> {
    let mut point = start;
    for _ in 0..8 {
        let (mut moments, mut pull, mut worst) = (Matrix3::identity() * 1e-4, Point::zeros(), 0f64);
        for (distance, gradient) in faces.iter().map(|face| face.field(point)) {
            moments += gradient * gradient.transpose();
            (pull, worst) = (pull + gradient * distance, worst.max(distance.abs()));
        }
        if worst < TOLERANCE {
            return ((point - start).norm() <= reach).then_some(point);
        }
        point -= moments.try_inverse()? * pull;
    }
    None
}
