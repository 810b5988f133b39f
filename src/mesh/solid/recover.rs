//! Finds the facets that together stand for a cylinder, a cone, a sphere or a torus.
//!
//! A tessellator puts its vertices on the true surface, so a surface that is guessed from a few facets is put to the
//! test by growing: a right one takes in its whole face and stops there abruptly, and a wrong one goes nowhere.

use std::f64::consts::TAU;
use std::ops::Neg;

use super::facets::{Facet, Facets};
use super::geometry::{Point, TOLERANCE, angle_between};
use super::revolved::{Axis, Kind, Revolved};
use super::shell::{Seam, Shell};
use crate::lists::Lists;
use crate::mesh::groups::Sets;
use crate::parallel::Jobs;
use crate::quantile::median;

/// Facets of one curved face meet at less than this, in radians. So a hexagon stays a hexagon.
pub(super) const SOFT: f64 = 50f64.to_radians();

/// A prism with eight sides or fewer is meant as one, unless it is a hole or thinner than [`WIRE`].
const OCTAGON: f64 = 43f64.to_radians();
const WIRE: f64 = 0.03;

/// Some modellers put the vertices of a face's edges only this near it. Facets with an edge of at least the second
/// length can tell even so, and get a second try.
const LOOSE: [f64; 2] = [1e-4, 0.02];

/// A facet within so many tolerances of a surface may come to lie on it, once that is fitted anew.
const NEAR: f64 = 20.0;

/// The most facets that one fit takes its points from.
const SAMPLE: usize = 32;

/// A true face is soon fitted, but a guess on a fine free form is fitted anew at every step as it creeps along. So a
/// search may refit only so many points: at the start, and for each facet that it has passed.
const REFITS: [usize; 2] = [100_000, 4];

/// A curved face.
pub(super) struct Region {
    pub surface: Revolved,
    pub facets: Vec<u32>,
    /// The angle that it covers about its axis.
    pub sweep: f64,
}

/// With `given`, the creases are the user's, and no face crosses one.
pub(super) fn curved_faces(shell: &Shell, facets: &Facets, given: bool) -> Vec<Region> {
    let count = facets.all.len();
    let (mut soft, sets, cosine) = (vec![false; shell.seams.len()], Sets::new(count), libm::cos(SOFT));
    for pair in shell.pairs().filter(|pair| !(given && shell.seams[pair[0] as usize] == Seam::Crease)) {
        let [a, b] = pair.map(|side| facets.index(side));
        if a != b && facets.all[a as usize].normal.dot(&facets.all[b as usize].normal) > cosine {
            pair.into_iter().for_each(|side| soft[side as usize] = true);
            sets.join(a, b);
        }
    }
    let (components, component_of, _) = sets.numbered();
    let components = Lists::new(components, component_of.into_iter().zip(0..));
    let mut places = vec![0; count];
    components.all().flat_map(|members| members.iter().zip(0..)).for_each(|(&f, place)| places[f as usize] = place);
    let steps = facets.borders.all().flatten().flat_map(|&side| {
        let [from, to] = shell.vertices(side);
        [(from, to), (to, from)].into_iter().take(if shell.twin(side).is_some() { 1 } else { 2 })
    });
    let mesh = Tessellation { shell, facets, soft, places, neighbours: Lists::new(shell.points.len(), steps) };
    let components: Vec<_> = components.all().filter(|members| members.len() > 1).collect();
    let search = |members: &[u32]| {
        Search { mesh: &mesh, visits: vec![0; members.len()], visit: 0, refitted: 0, tolerance: TOLERANCE }.run(members)
    };
    let mut regions = components.into_iter().flat_map_jobs(search);
    mesh.take_in_slivers(&mut regions);
    regions
}

struct Tessellation<'a> {
    shell: &'a Shell,
    facets: &'a Facets,
    /// For each half-edge, whether it lies between two facets that could be of one face.
    soft: Vec<bool>,
    /// Each facet's place among those that soft edges connect it to.
    places: Vec<u32>,
    /// The vertices next to each, along the borders of facets.
    neighbours: Lists,
}

impl Tessellation<'_> {
    fn soft_sides(&self, facet: u32) -> impl Iterator<Item = u32> {
        self.facets.borders.of(facet).iter().copied().filter(|&side| self.soft[side as usize])
    }

    fn across(&self, side: u32) -> u32 {
        self.facets.index(self.shell.twin(side).unwrap_or(side))
    }

    fn corners(&self, facet: u32) -> impl Iterator<Item = Point> + Clone {
        self.facets.borders.of(facet).iter().map(|&side| self.shell.ends(side)[0])
    }

    fn normal(&self, facet: u32) -> Point {
        self.facets.all[facet as usize].normal
    }

    /// Whether a facet stands for a part of a surface. A boolean that cuts through a facet of a cylinder or cone leaves
    /// corners on the chord, within the surface.
    fn lies_on(&self, facet: u32, surface: &Revolved, tolerance: f64) -> bool {
        let Facet { normal, point: centroid, .. } = self.facets.all[facet as usize];
        // The sag that the corners account for. A disc has its whole rim on the round around it, yet is no part of that.
        let (mut on_surface, mut sag) = (0, 0f64);
        let fits = |corner: Point| {
            let (distance, gradient) = surface.field(corner);
            let slope = (gradient * surface.side - normal).norm();
            sag = sag.max(0.75 * slope * (corner - centroid).norm() + distance.abs());
            on_surface += u32::from(distance.abs() <= tolerance);
            let is_on_chord = || {
                let is_within = distance < 0.0 && -distance < 0.1 * surface.axis.offset(corner).norm();
                surface.is_ruled() && is_within && gradient.cross(&surface.around(corner)).dot(&normal).abs() < 2e-3
            };
            (distance.abs() <= tolerance || is_on_chord())
                && (surface.side * gradient.dot(&normal) > 0.82 || surface.is_apex(corner))
        };
        let is_off = |point: &Point| surface.field(*point).0.abs() > tolerance;
        let is_false_ruling = |side: u32| {
            let (ends, along) = (self.shell.ends(side), self.shell.run(side).normalize());
            ends.iter().any(is_off) && surface.around(ends[0]).dot(&along).abs() < 0.02
        };
        self.corners(facet).all(fits)
            && on_surface >= 2
            && surface.field(centroid).0.abs() <= sag + tolerance
            && (on_surface as usize == self.facets.borders.of(facet).len()
                || !self.soft_sides(facet).any(is_false_ruling))
    }

    /// The corners of some facets that are within a distance of a surface.
    fn points_near(&self, facets: &[u32], surface: &Revolved, distance: f64) -> Vec<Point> {
        let sample = facets.iter().step_by(facets.len().div_ceil(SAMPLE).max(1) | 1);
        let corners = sample.flat_map(|&facet| self.corners(facet).take(8));
        corners.filter(|&corner| surface.field(corner).0.abs() <= distance).collect()
    }

    /// A sliver with its corners on a curved face may tilt any way.
    fn take_in_slivers(&self, regions: &mut [Region]) {
        let mut is_taken = vec![false; self.facets.all.len()];
        regions.iter().flat_map(|region| &region.facets).for_each(|&facet| is_taken[facet as usize] = true);
        for Region { surface, facets, .. } in regions {
            let mut done = 0;
            while let Some(&facet) = facets.get(done) {
                for other in self.facets.borders.of(facet).iter().map(|&side| self.across(side)) {
                    let own = &self.facets.all[other as usize];
                    let lies_on = |&side: &u32| {
                        let [from, to] = self.shell.ends(side);
                        let is_short = surface.normal(from).dot(&surface.normal(to)) > 0.64;
                        surface.field(from).0.abs() <= TOLERANCE
                            && is_short
                            && surface.normal(from).dot(&own.normal) > 0.1
                    };
                    if !is_taken[other as usize]
                        && own.triangles == 1
                        && self.facets.borders.of(other).iter().all(lies_on)
                    {
                        is_taken[other as usize] = true;
                        facets.push(other);
                    }
                }
                done += 1;
            }
        }
    }

    /// The axis of the circle on which an edge is one of three or more equal chords in a row.
    fn circle_along(&self, side: u32) -> Option<Axis> {
        let ([a, b], point) = (self.shell.vertices(side), |vertex: u32| self.shell.points[vertex as usize]);
        let around = |vertex: u32| self.neighbours.of(vertex).iter().copied().take(32);
        let (first, length) = (point(b) - point(a), (point(b) - point(a)).norm());
        around(b).find_map(|c| {
            let second = point(c) - point(b);
            let cosine = first.dot(&second) / (length * second.norm());
            if (second.norm() - length).abs() > 2.0 * TOLERANCE || !(0.64..0.99999).contains(&cosine) {
                return None;
            }
            let mut chain = vec![a, b, c];
            while let [.., p, q, r] = chain[..]
                && chain.len() < 24
            {
                let expected = point(p) + (point(r) - point(q)) * (1.0 + 2.0 * cosine);
                let slack = (4.0 * TOLERANCE).min(0.05 * length);
                let Some(s) = around(r).find(|&s| s != a && (point(s) - expected).norm() < slack) else { break };
                chain.push(s);
            }
            let spread = [0, chain.len() / 2, chain.len() - 1].map(|index| point(chain[index]));
            Axis::of_circle(spread).filter(|_| chain.len() > 3)
        })
    }

    /// The rows in which some facets' corners lie: about the axis for coordinate 0, and along the profile for 1.
    fn rows(&self, facets: &[u32], surface: &Revolved, tolerance: f64, coordinate: usize) -> Rows {
        let corners = facets.iter().flat_map(|&facet| self.corners(facet));
        let mut corners = corners.filter(|&p| surface.field(p).0.abs() <= tolerance && !surface.is_apex(p)).peekable();
        let first = corners.peek().copied().unwrap_or_default();
        let mut angles: Vec<_> = corners.map(|corner| surface.travel(first, corner)[coordinate]).collect();
        angles.sort_unstable_by(f64::total_cmp);
        angles.push(angles.first().unwrap_or(&0.0) + TAU);
        let mut steps: Vec<_> = angles.windows(2).map(|pair| pair[1] - pair[0]).filter(|&step| step > 4e-3).collect();
        steps.sort_unstable_by(f64::total_cmp);
        let (count, gap) = (steps.len(), steps.pop().unwrap_or(TAU));
        let (least, most) = (*steps.first().unwrap_or(&gap), *steps.last().unwrap_or(&gap));
        Rows { count, least, most, sweep: if gap < 1.5 * most { TAU } else { TAU - gap } }
    }
}

/// The rows of vertices that cross a face in one direction.
struct Rows {
    count: usize,
    /// The least angle between two.
    least: f64,
    most: f64,
    sweep: f64,
}

/// The search among the facets that soft edges connect.
struct Search<'a> {
    mesh: &'a Tessellation<'a>,
    /// For each facet, the last growth that met it, or [`Self::TAKEN`].
    visits: Vec<u32>,
    visit: u32,
    /// See [`REFITS`].
    refitted: usize,
    /// How far a vertex may lie from its face.
    tolerance: f64,
}

impl Search<'_> {
    const TAKEN: u32 = u32::MAX;

    fn run(mut self, members: &[u32]) -> Vec<Region> {
        let (mesh, mut regions) = (self.mesh, self.grown_from(members));
        let is_coarse = |&facet: &u32| mesh.soft_sides(facet).any(|side| mesh.shell.run(side).norm() > LOOSE[1]);
        (self.tolerance, self.refitted) = (LOOSE[0], 0);
        regions.extend(self.grown_from(&members.iter().copied().filter(is_coarse).collect::<Vec<_>>()));
        regions
    }

    fn grown_from(&mut self, members: &[u32]) -> Vec<Region> {
        let (mut regions, mut failures, mut place) = (Vec::new(), 0, 0);
        while let Some(&seed) = members.get(place) {
            if self.is_free(seed) && self.refitted < REFITS[0] + REFITS[1] * place {
                failures += 1;
                if let Some(region) = self.best_from(seed) {
                    region.facets.iter().for_each(|&facet| *self.visit_of(facet) = Self::TAKEN);
                    regions.push(region);
                    failures /= 2;
                }
                // On a free-form surface, ever fewer facets are tried: about eight times the root of their number.
                place += failures / 32;
            }
            place += 1;
        }
        regions
    }

    fn visit_of(&mut self, facet: u32) -> &mut u32 {
        &mut self.visits[self.mesh.places[facet as usize] as usize]
    }

    fn is_free(&self, facet: u32) -> bool {
        self.visits[self.mesh.places[facet as usize] as usize] != Self::TAKEN
    }

    fn free_beside(&self, facet: u32) -> impl Iterator<Item = u32> {
        self.mesh.soft_sides(facet).take(12).map(|side| self.mesh.across(side)).filter(|&other| self.is_free(other))
    }

    /// The largest face that holds a facet. Of two that are as large, the simpler.
    fn best_from(&mut self, seed: u32) -> Option<Region> {
        self.free_beside(seed).next()?;
        let mut guesses = [self.about_circles(seed), self.through_patches(seed)].concat();
        guesses.sort_by_key(|guess| guess.kind as u8);
        let (mut best, mesh): (Option<Region>, _) = (None, self.mesh);
        let middle = mesh.corners(seed).sum::<Point>() / mesh.corners(seed).count() as f64;
        for guess in guesses.into_iter().map(|guess| guess.facing(middle, mesh.normal(seed))) {
            let size = best.as_ref().map_or(1, |best| best.facets.len());
            let is_known = best.as_ref().is_some_and(|best| best.surface.kind == guess.kind && size > 8);
            if !is_known && mesh.lies_on(seed, &guess, NEAR * self.tolerance) {
                let (surface, facets, frontier) = self.grow(seed, guess);
                if facets.len() > size {
                    best = self.judge(surface, facets, &frontier).filter(|found| found.facets.len() > size).or(best);
                }
            }
        }
        best
    }

    /// Guesses that take their axis from a circle along one of a facet's edges.
    fn about_circles(&self, seed: u32) -> Vec<Revolved> {
        let (mesh, mut axes, mut guesses) = (self.mesh, Vec::<Axis>::new(), Vec::new());
        for axis in mesh.facets.borders.of(seed).iter().take(6).filter_map(|&side| mesh.circle_along(side)) {
            if axes.iter().any(|known| known.direction.dot(&axis.direction).abs() > 0.9999) {
                continue;
            }
            axes.push(axis);
            let profiles = |facet: u32| mesh.corners(facet).take(8).map(move |corner| axis.profile(corner));
            let farthest = |facet: u32, from: [nalgebra::Vector2<f64>; 2]| {
                let gap = |profile: &nalgebra::Vector2<f64>| (profile - from[0]).norm().min((profile - from[1]).norm());
                profiles(facet).max_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|far| gap(far) > 4.0 * self.tolerance)
            };
            let Some(first) = profiles(seed).next() else { continue };
            let Some(second) = farthest(seed, [first; 2]) else { continue };
            guesses.extend(Revolved::ruled(axis, [first, second]));
            let thirds = self.free_beside(seed).take(4).filter_map(|other| farthest(other, [first, second]));
            guesses.extend(thirds.filter_map(|third| Revolved::rounded(axis, [first, second, third])));
        }
        guesses
    }

    /// Cylinders and spheres through a facet and those around it that are most like it.
    fn through_patches(&self, seed: u32) -> Vec<Revolved> {
        let (mesh, mut patch, mut guesses) = (self.mesh, vec![seed], Vec::new());
        let unlike = |&facet: &u32| {
            let ratio = mesh.facets.all[facet as usize].area / mesh.facets.all[seed as usize].area;
            (ratio.max(ratio.recip()) as f32).to_bits()
        };
        while patch.len() < 7 {
            let around = patch.iter().flat_map(|&facet| self.free_beside(facet));
            let Some(next) = around.filter(|other| !patch.contains(other)).min_by_key(unlike) else { break };
            patch.push(next);
            if !matches!(patch.len(), 2 | 4 | 7) {
                continue;
            }
            // A corner that a boolean has left on a chord is on no soft edge.
            let mut vertices: Vec<_> = match patch.len() {
                2 => patch.iter().flat_map(|&facet| mesh.facets.borders.of(facet).iter().copied().take(8)).collect(),
                _ => patch.iter().flat_map(|&facet| mesh.soft_sides(facet).take(8)).collect::<Vec<_>>(),
            }
            .into_iter()
            .flat_map(|side| mesh.shell.vertices(side))
            .collect();
            vertices.sort_unstable();
            vertices.dedup();
            let points: Vec<_> = vertices.iter().map(|&vertex| mesh.shell.points[vertex as usize]).collect();
            let worst = |guess: &Revolved| points.iter().map(|&point| guess.field(point).0.abs()).fold(0.0, f64::max);
            let cylinder = Revolved::cylinder(&points, patch.iter().map(|&facet| mesh.normal(facet)));
            let cylinder = cylinder.filter(|guess| points.len() > 5 && worst(guess) < 0.02 * guess.radius);
            let sphere = Revolved::sphere(&points).filter(|_| patch.len() > 2);
            let found = cylinder.and_then(|guess| guess.fitted(&points)).into_iter().chain(sphere);
            guesses.extend(found.filter(|guess| worst(guess) <= self.tolerance));
        }
        guesses
    }

    /// The surface as it is fitted on the way, the facets on it, and those at which it stops.
    fn grow(&mut self, seed: u32, mut surface: Revolved) -> (Revolved, Vec<u32>, Vec<u32>) {
        let (mesh, mut facets, mut frontier, mut done) = (self.mesh, vec![seed], Vec::new(), 0);
        self.visit += 1;
        *self.visit_of(seed) = self.visit;
        for _ in 0..12 {
            while let Some(&facet) = facets.get(done) {
                for other in mesh.soft_sides(facet).map(|side| mesh.across(side)) {
                    if *self.visit_of(other) < self.visit {
                        *self.visit_of(other) = self.visit;
                        if mesh.lies_on(other, &surface, self.tolerance) { &mut facets } else { &mut frontier }
                            .push(other);
                    }
                }
                done += 1;
            }
            let near: Vec<_> = frontier
                .iter()
                .copied()
                .filter(|&facet| mesh.lies_on(facet, &surface, NEAR * self.tolerance))
                .collect();
            if near.is_empty() {
                break;
            }
            let own = mesh.points_near(&facets, &surface, self.tolerance);
            let all = [&own[..], &mesh.points_near(&near, &surface, NEAR * self.tolerance)].concat();
            self.refitted += all.len();
            let holds_all = |fit: &Revolved| all.iter().all(|&point| fit.field(point).0.abs() <= 0.5 * self.tolerance);
            let Some(fit) = surface.fitted(&all).filter(holds_all).or_else(|| surface.fitted(&own)) else { break };
            surface = fit;
            facets.extend(frontier.extract_if(.., |&mut facet| mesh.lies_on(facet, &surface, self.tolerance)));
            if facets.len() == done {
                break;
            }
        }
        (surface, facets, frontier)
    }

    /// The face that some facets make, unless they could lie on the surface by chance.
    fn judge(&self, surface: Revolved, mut facets: Vec<u32>, frontier: &[u32]) -> Option<Region> {
        let mesh = self.mesh;
        let points = mesh.points_near(&facets, &surface, self.tolerance);
        let surface = surface.fitted(&points)?;
        // A free-form surface is near some such surface everywhere, but leaves it little by little.
        let error = |point: Point| surface.field(point).0.abs();
        let misses =
            frontier.iter().take(256).map(|&facet| mesh.corners(facet).take(16).map(error).fold(0.0, f64::max));
        // A facet that has all its corners on the surface was left out for its shape, and tells nothing.
        if lower_median(misses.filter(|&miss| miss > self.tolerance))
            .is_some_and(|miss| Some(miss / 30.0) < lower_median(points.iter().map(|&point| error(point))))
        {
            return None;
        }
        // A flat that is milled on a shaft has its corners on the shaft too.
        let tilt = |facet: u32| {
            let corners = mesh.corners(facet).filter(|&corner| !surface.is_apex(corner));
            corners.map(|corner| angle_between(surface.normal(corner), mesh.normal(facet))).fold(0.0, f64::max)
        };
        let usual = lower_median(facets.iter().step_by(facets.len().div_ceil(SAMPLE)).map(|&facet| tilt(facet)))?;
        let is_flat =
            |facet: u32| mesh.facets.all[facet as usize].triangles > 1 && tilt(facet) > 0.07f64.max(2.2 * usual);
        facets.retain(|&facet| mesh.lies_on(facet, &surface, 2.0 * self.tolerance) && !is_flat(facet));

        let sides = facets.iter().take(16).flat_map(|&facet| mesh.facets.borders.of(facet));
        let mut vertices: Vec<_> = sides.map(|&side| mesh.shell.vertices(side)[0]).collect();
        vertices.sort_unstable();
        // A narrow fan fits many surfaces. Only a cone whose apex is the fan's hub is the true one.
        let is_stray_hub = |same: &[u32]| {
            same.len() >= facets.len().clamp(8, 16) && !surface.is_apex(mesh.shell.points[same[0] as usize])
        };
        if surface.kind != Kind::Sphere && vertices.chunk_by(|a, b| a == b).any(is_stray_hub) {
            return None;
        }
        vertices.dedup();
        if surface.kind == Kind::Sphere {
            // The two ends of a bevelled bar or of a cone lie on one sphere too, with only long strips between them.
            let is_strip = |&facet: &u32| {
                let mut sides = mesh.facets.borders.of(facet).iter().map(|&side| mesh.shell.run(side));
                sides.any(|run| run.norm_squared() > 10.0 * mesh.facets.all[facet as usize].area)
            };
            let is_bar = facets.iter().all(is_strip);
            return (vertices.len() > 6 && facets.len() > 3 && !is_bar).then_some(Region {
                surface,
                facets,
                sweep: TAU,
            });
        }
        let around = mesh.rows(&facets, &surface, self.tolerance, 0);
        let rows = if surface.is_ruled() { &around } else { &mesh.rows(&facets, &surface, self.tolerance, 1) };
        // Any three rows lie on a circle, and so do four that are symmetrical.
        let is_even = rows.most < 1.02 * rows.least;
        let is_sure = match rows.count {
            5.. => vertices.len() >= 9,
            4 if rows.most < 0.3 => is_even && vertices.len() >= 8,
            3 | 4 => is_even && vertices.len() >= 6 && self.runs_into_a_neighbour(&surface, &facets),
            _ => false,
        };
        let is_prism = surface.is_ruled() && rows.count > 3 && rows.least > OCTAGON && surface.side > 0.0;
        let is_wide = || points.iter().any(|&point| surface.axis.offset(point).norm() > WIRE);
        let is_face = is_sure && rows.most < SOFT && around.count > 2 && !(is_prism && is_wide());
        is_face.then_some(Region { surface, facets, sweep: around.sweep })
    }

    /// Whether a surface is tangent to a facet beside its own, as a fillet is.
    fn runs_into_a_neighbour(&self, surface: &Revolved, facets: &[u32]) -> bool {
        let mesh = self.mesh;
        facets.iter().take(SAMPLE).flat_map(|&facet| mesh.soft_sides(facet)).any(|side| {
            let [from, to] = mesh.shell.ends(side);
            let normal = (surface.normal(from) + surface.normal(to)).normalize();
            angle_between(normal, mesh.normal(mesh.across(side))) < 0.02
        })
    }
}

/// Of two in the middle, the lesser.
fn lower_median(values: impl Iterator<Item = f64>) -> Option<f64> {
    median(values.map(f64::neg)).map(f64::neg)
}
