//! The triangles of one view as they lie in the picture, filed in a grid: what is seen at a place, and what covers a
//! segment. Nothing is sampled, so neither answer depends on the picture's resolution.

use nalgebra::Vector3;

use super::facet::{Facet, Interval, facets};
use super::grid::Grid;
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

    /// Sets `covered` to the parts of a segment, given in pixels and nearness, that lie behind triangles that
    /// `can_hide` it: disjoint and in order. Each facet first recedes by `leeway` pixels of its slope.
    pub(super) fn cover(
        &self,
        ends: [Vector3<f64>; 2],
        leeway: f64,
        can_hide: impl Fn(u32) -> bool,
        covered: &mut Vec<Interval>,
    ) {
        covered.clear();
        let [from, to] = ends.map(|end| end.cast::<f32>());
        let (low, high) = (from.inf(&to), from.sup(&to));
        self.grid.cover([from.xy(), to.xy()], 0.0, |cells| {
            for facet in self.in_cells(*cells.start(), *cells.end()) {
                if (facet.nearness().max() > low.z) & !facet.misses_box(low.xy(), high.xy()) {
                    covered.extend(facet.covers(ends, leeway).filter(|_| can_hide(facet.triangle)));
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
    let normal = (b - a).cross(&(c - a));
    let areas = Vector3::new(b.cross(&c).dot(&normal), c.cross(&a).dot(&normal), a.cross(&b).dot(&normal)).abs();
    if areas.sum() > 0.0 { areas / areas.sum() } else { Vector3::repeat(1.0 / 3.0) }
}
