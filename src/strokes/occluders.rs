//! The triangles of one view as they lie in the picture, filed in a grid: what is seen at a place, and what covers a
//! segment. Nothing is sampled, so neither answer depends on the picture's resolution.

use nalgebra::{Vector2, Vector3};

use super::facet::{Facet, facets};
use super::grid::Grid;
use super::interval::{Interval, unite};
use super::screen::Screen;
use super::stroke::Place;
use crate::shot::Shot;
use crate::surface::{Surface, at_corners};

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
    pub(super) facets: Vec<Facet>,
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
        let outline = |facet: &Facet| [facet.corners[0].xy(), facet.corners[1].xy(), facet.corners[2].xy()];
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
        Self { surface: shot.surface, screen, facets, grid, starts, filed }
    }

    fn in_cells(&self, first: usize, last: usize) -> impl Iterator<Item = &Facet> {
        self.filed[self.starts[first]..self.starts[last + 1]].iter().map(|&index| &self.facets[index as usize])
    }

    /// The nearest surface at a place in the picture.
    pub fn hit(&self, place: Place) -> Option<Hit> {
        let cell = self.grid.cell(place);
        let near = self.in_cells(cell, cell).filter(|facet| !facet.misses_box(place, place));
        let (_, facet) =
            near.filter_map(|facet| Some((facet.nearness_at(place)?, facet))).max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.hit_on(facet, place)
    }

    pub(super) fn hit_on(&self, facet: &Facet, place: Place) -> Option<Hit> {
        let point = self.screen.unproject(place.cast().push(facet.nearness_at(place)?));
        Some(Hit { point, triangle: facet.triangle, from_behind: facet.from_behind })
    }

    /// The smooth unit normal at a hit, in model space, on the side that is seen.
    pub fn normal(&self, hit: &Hit) -> Vector3<f32> {
        let vertices = self.surface.triangles()[hit.triangle as usize];
        let weights = barycentric(self.surface.corners(vertices), self.screen.in_model_space(hit.point));
        let [a, b, c] = at_corners(self.surface.normals(), vertices);
        let normal = (a * weights.x + b * weights.y + c * weights.z).try_normalize(0.0).unwrap_or(a);
        if hit.from_behind { -normal } else { normal }
    }

    /// Sets `sides` to the parts of a segment, given in pixels and nearness, that triangles which `can_hide` it cover
    /// when it is moved by `aside` one way and the other. Each facet first recedes by `leeway` pixels of its slope.
    pub(super) fn cover(
        &self,
        ends @ [from, to]: [Vector3<f64>; 2],
        aside: Vector2<f64>,
        leeway: f64,
        can_hide: impl Fn(u32) -> bool,
        sides: &mut [Vec<Interval>; 2],
    ) {
        sides.iter_mut().for_each(Vec::clear);
        let (margin, farthest) = (aside.amax() as f32, from.z.min(to.z) as f32);
        let places @ [first, last] = [from.xy().cast::<f32>(), to.xy().cast()];
        let (low, high) = (first.inf(&last).add_scalar(-margin), first.sup(&last).add_scalar(margin));
        self.grid.cover(places, margin, |cells| {
            for facet in self.in_cells(*cells.start(), *cells.end()) {
                if (facet.nearness().max() > farthest) & !facet.misses_box(low, high)
                    && let Some(part) = facet.behind(ends, leeway).filter(|_| can_hide(facet.triangle))
                {
                    sides[0].extend(facet.overlap(from.xy() + aside, to.xy() + aside, part));
                    sides[1].extend(facet.overlap(from.xy() - aside, to.xy() - aside, part));
                }
            }
        });
        sides.iter_mut().for_each(unite);
    }
}

/// The weights of a triangle's corners at a point of its plane.
pub(crate) fn barycentric(corners: [Vector3<f32>; 3], point: Vector3<f32>) -> Vector3<f32> {
    let [a, b, c] = [corners[0] - point, corners[1] - point, corners[2] - point];
    let normal = (b - a).cross(&(c - a));
    let areas = Vector3::new(b.cross(&c).dot(&normal), c.cross(&a).dot(&normal), a.cross(&b).dot(&normal)).abs();
    if areas.sum() > 0.0 { areas / areas.sum() } else { Vector3::repeat(1.0 / 3.0) }
}
