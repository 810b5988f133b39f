//! The triangles of one view as they lie in the picture, filed in a grid: what is seen at a place, and what covers a
//! segment. Nothing is sampled, so neither answer depends on the picture's resolution.

use nalgebra::{Vector2, Vector3};
use rayon::prelude::*;

use super::grid::Grid;
use super::screen::Screen;
use super::stroke::Place;
use crate::camera::Viewpoint;
use crate::shot::Shot;
use crate::surface::{Surface, at_corners};

/// A facet hides only what lies farther behind it than this, in model space: rounding moves points by less.
const DEPTH_SLACK: f64 = 1e-5;

/// The part of a segment between two fractions of its length.
pub(super) type Interval = [f64; 2];

/// The part of an interval on which a linear function, given by its values at 0 and 1, is not negative.
#[inline(always)]
pub(super) fn not_negative([start, stop]: Interval, [first, last]: [f64; 2]) -> Option<Interval> {
    let kept = match (first >= 0.0, last >= 0.0) {
        (true, true) => [start, stop],
        (true, false) => [start, stop.min(first / (first - last))],
        (false, true) => [start.max(first / (first - last)), stop],
        (false, false) => return None,
    };
    (kept[0] < kept[1]).then_some(kept)
}

/// A triangle, or a part of one that the near plane cuts.
struct Facet {
    /// Pixels and nearness, in the order that gives a positive area.
    corners: [Vector3<f32>; 3],
    triangle: u32,
    from_behind: bool,
}

impl Facet {
    /// Barycentric coordinates, times twice the area. Neighbours get exactly opposite values on the edge that they
    /// share, so nothing slips between them.
    #[inline(always)]
    fn weights(&self, place: Vector2<f64>) -> Vector3<f64> {
        let [a, b, c] = self.corners.map(|corner| corner.xy().cast() - place);
        Vector3::new(b.perp(&c), c.perp(&a), a.perp(&b))
    }

    #[inline(always)]
    fn nearness(&self) -> Vector3<f32> {
        self.corners.map(|corner| corner.z).into()
    }

    #[inline(always)]
    fn misses_box(&self, low: Place, high: Place) -> bool {
        let [a, b, c] = &self.corners;
        let beyond = |k: usize| (a[k] < low[k]) & (b[k] < low[k]) & (c[k] < low[k]);
        let before = |k: usize| (a[k] > high[k]) & (b[k] > high[k]) & (c[k] > high[k]);
        beyond(0) | beyond(1) | before(0) | before(1)
    }

    /// Where the segment lies behind it, were it to recede by `leeway` pixels of its own slope.
    fn covers(&self, ends: [Vector3<f64>; 2], leeway: f64) -> Option<Interval> {
        let [first, last] = ends.map(|end| self.weights(end.xy()));
        let inside = (0..3).try_fold([0.0, 1.0], |interval, k| not_negative(interval, [first[k], last[k]]))?;
        let [a, b, c] = self.corners.map(|corner| corner.cast::<f64>());
        let normal = (b - a).cross(&(c - a));
        let slack = leeway * normal.xy().norm() + DEPTH_SLACK * normal.z;
        not_negative(inside, ends.map(|end| normal.dot(&(a - end)) - slack))
    }
}

/// What is seen at one place in the picture.
pub(crate) struct Hit {
    /// In the eye's frame.
    pub point: Vector3<f64>,
    triangle: u32,
    from_behind: bool,
}

/// All that can hide something in one view.
pub(crate) struct Occluders<'a> {
    pub surface: &'a Surface,
    pub screen: Screen,
    pub eye: Viewpoint,
    facets: Vec<Facet>,
    grid: Grid,
    /// Where each cell's facets start in `filed`.
    starts: Vec<usize>,
    filed: Vec<u32>,
}

impl<'a> Occluders<'a> {
    pub fn new(shot: &Shot<'a>) -> Self {
        let screen = Screen::new(&shot.camera, shot.size);
        let facets = facets(shot.surface, &screen);
        let grid = Grid::over([Place::zeros(), screen.size.cast()], (facets.len() / 2).clamp(1 << 12, 1 << 20), 1e-3);
        let outline = |facet: &Facet| facet.corners.map(|corner| corner.xy());
        let mut starts = vec![0; grid.cells() + 1];
        for facet in &facets {
            grid.cover(outline(facet), 0.0, |cells| starts[cells].iter_mut().for_each(|count| *count += 1));
        }
        // Each cell is filled from its end, which leaves its start.
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut filed = vec![0; starts[grid.cells()]];
        for (index, facet) in (0..).zip(&facets) {
            grid.cover(outline(facet), 0.0, |cells| {
                for start in &mut starts[cells] {
                    *start -= 1;
                    filed[*start] = index;
                }
            });
        }
        Self { surface: shot.surface, screen, eye: shot.camera.viewpoint(), facets, grid, starts, filed }
    }

    fn in_cells(&self, first: usize, last: usize) -> impl Iterator<Item = &Facet> {
        self.filed[self.starts[first]..self.starts[last + 1]].iter().map(|&index| &self.facets[index as usize])
    }

    /// The nearest surface at a place in the picture.
    pub fn hit(&self, place: Place) -> Option<Hit> {
        let (cell, exact) = (self.grid.cell(place), place.cast());
        let mut nearest: Option<(f64, &Facet)> = None;
        for facet in self.in_cells(cell, cell).filter(|facet| !facet.misses_box(place, place)) {
            let weights = facet.weights(exact);
            if (weights.x >= 0.0) & (weights.y >= 0.0) & (weights.z >= 0.0) {
                let nearness = weights.dot(&facet.nearness().cast()) / weights.sum();
                if nearness > nearest.map_or(f64::MIN, |(best, _)| best) {
                    nearest = Some((nearness, facet));
                }
            }
        }
        let (nearness, &Facet { triangle, from_behind, .. }) = nearest?;
        Some(Hit { point: self.screen.unproject(exact.push(nearness)), triangle, from_behind })
    }

    /// The smooth unit normal at a hit, in model space, on the side that is seen.
    pub fn normal(&self, hit: &Hit) -> Vector3<f32> {
        let vertices = self.surface.triangles()[hit.triangle as usize];
        let weights = barycentric(self.surface.corners(vertices), self.screen.in_model_space(hit.point));
        let [a, b, c] = at_corners(self.surface.normals(), vertices);
        let normal = (a * weights.x + b * weights.y + c * weights.z).try_normalize(0.0).unwrap_or(a);
        if hit.from_behind { -normal } else { normal }
    }

    /// Sets `covered` to the parts of a segment, given in pixels and nearness, that lie behind the surface: disjoint
    /// and in order. Each facet first recedes by `leeway` pixels of its slope.
    pub(super) fn cover(&self, ends: [Vector3<f64>; 2], leeway: f64, covered: &mut Vec<Interval>) {
        covered.clear();
        let [from, to] = ends.map(|end| end.cast::<f32>());
        let (low, high) = (from.inf(&to), from.sup(&to));
        self.grid.cover([from.xy(), to.xy()], 0.0, |cells| {
            for facet in self.in_cells(*cells.start(), *cells.end()) {
                if (facet.nearness().max() > low.z) & !facet.misses_box(low.xy(), high.xy()) {
                    covered.extend(facet.covers(ends, leeway));
                }
            }
        });
        covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        covered.dedup_by(|later, earlier| {
            let touch = later[0] <= earlier[1] + 1e-6;
            if touch {
                earlier[1] = earlier[1].max(later[1]);
            }
            touch
        });
    }
}

/// The weights of a triangle's corners at a point of its plane.
pub(crate) fn barycentric(corners: [Vector3<f32>; 3], point: Vector3<f32>) -> Vector3<f32> {
    let [a, b, c] = corners.map(|corner| corner - point);
    let areas = Vector3::new(b.cross(&c).norm(), c.cross(&a).norm(), a.cross(&b).norm());
    if areas.sum() > 0.0 { areas / areas.sum() } else { Vector3::repeat(1.0 / 3.0) }
}

fn facets(surface: &Surface, screen: &Screen) -> Vec<Facet> {
    // A vertex behind the near plane has no place in the picture.
    let project = |&position: &Vector3<f32>| {
        let point = screen.in_eye_frame(position);
        if point.z >= screen.near { screen.project(point).cast() } else { Vector3::repeat(f32::NAN) }
    };
    let projected: Vec<Vector3<f32>> = surface.positions().par_iter().with_min_len(1 << 13).map(project).collect();
    let facet = |triangle: u32, [a, b, c]: [Vector3<f32>; 3]| {
        // With y down, a front face has a negative area.
        let area = (b.xy().cast::<f64>() - a.xy().cast()).perp(&(c.xy().cast::<f64>() - a.xy().cast()));
        let from_behind = area > 0.0;
        let facet = Facet { corners: if from_behind { [a, b, c] } else { [a, c, b] }, triangle, from_behind };
        let drawn = area < 0.0 || (from_behind && surface.two_sided());
        (drawn && !facet.misses_box(Place::zeros(), screen.size.cast())).then_some(facet)
    };
    let mut facets = Vec::with_capacity(surface.triangles().len());
    for (triangle, &vertices) in (0..).zip(surface.triangles()) {
        let corners = at_corners(&projected, vertices);
        if !(corners[0].z + corners[1].z + corners[2].z).is_nan() {
            facets.extend(facet(triangle, corners));
        } else {
            let polygon = beyond_near_plane(screen, surface.corners(vertices));
            facets.extend((2..polygon.len()).filter_map(|k| facet(triangle, [0, k - 1, k].map(|k| polygon[k]))));
        }
    }
    facets
}

/// The projected corners of what the near plane leaves of a triangle.
fn beyond_near_plane(screen: &Screen, corners: [Vector3<f32>; 3]) -> Vec<Vector3<f32>> {
    let [a, b, c] = corners.map(|corner| screen.in_eye_frame(corner));
    let mut polygon = Vec::new();
    for (from, to) in [(a, b), (b, c), (c, a)] {
        polygon.extend((from.z >= screen.near).then_some(from));
        if (from.z >= screen.near) != (to.z >= screen.near) {
            polygon.push(from.lerp(&to, (screen.near - from.z) / (to.z - from.z)));
        }
    }
    polygon.into_iter().map(|point| screen.project(point).cast()).collect()
}
