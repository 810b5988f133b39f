//! Tones as filled shapes: the surface's whole outline in the lightest tone, and each darker tone over that.
//!
//! Marching squares finds each shape on a lattice. Where the surface ends or passes behind itself, bisection moves the
//! shape's corners onto the true edge.

use std::collections::HashMap;

use super::chain::{Piece, chain};
use super::stroke::{Place, Point, Stroke};
use super::tones::Tones;
use crate::look::Ramp;
use crate::parallel::Jobs;
use crate::settings::{Paint, Rgb};
use crate::visibility::Hit;
use crate::visibility::raster::{Band, Interpolated, NOTHING, NearnessOnly, Rasteriser, TriangleIndex, band_rows};

/// Tones for each unit of n·l over which the shading varies. It leaves the toon shader with two.
const TONES_PER_UNIT: f32 = 32.0;
/// The most lattice points along a side of the picture.
const LATTICE_SIDE: f32 = 1600.0;
const BISECTIONS: usize = 4;
/// Neighbours on the lattice that differ in depth by more than this many spacings may lie on different surfaces.
const STEEPEST: f32 = 4.0;

/// A shape of one colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    /// Its colour.
    pub colour: Rgb,
    /// Closed strokes. The shape is what lies inside an odd number of them.
    pub rings: Vec<Stroke>,
}

/// Evenly spaced values of n·l, from the brightest down.
struct Steps {
    brightest: f32,
    step: f32,
    count: u8,
}

impl Steps {
    fn new(ramp: &Ramp) -> Self {
        let [darkest, brightest] = ramp.varies_between();
        let count = ((brightest - darkest) * TONES_PER_UNIT).round();
        Self { brightest, step: (brightest - darkest) / count.max(1.0), count: count as u8 }
    }

    /// The number of shapes that lie over surface that is so lit.
    fn shapes_over(&self, lit: f32) -> u8 {
        1 + (((self.brightest - lit) / self.step + 0.5) as u8).min(self.count)
    }

    fn lit(&self, index: f32) -> f32 {
        self.brightest - self.step * index
    }
}

impl Tones<'_> {
    /// The shapes, in the order in which they are painted. They leave out any map.
    pub(super) fn fills(&self, tolerance: f32) -> Vec<Fill> {
        let mut paints = vec![None];
        for paint in self.parts.values().map(Some) {
            paints.extend((!paints.contains(&paint)).then_some(paint));
        }
        paints.into_iter().flat_map(|paint| self.fills_in(paint, tolerance)).collect()
    }

    /// Those of the parts that have a paint or, with none, of the whole surface.
    fn fills_in(&self, paint: Option<Paint>, tolerance: f32) -> Vec<Fill> {
        let lattice = Lattice::new(self, paint);
        let fill = |index: u8| {
            let mut rings = chain(&lattice.edge_of(index));
            rings.iter_mut().for_each(|ring| ring.simplify(tolerance));
            rings.retain(Stroke::is_closed);
            Fill { colour: self.shade_in(paint, lattice.steps.lit(index.into())), rings }
        };
        (0..=lattice.steps.count).map_jobs(fill).into_iter().filter(|fill| !fill.rings.is_empty()).collect()
    }
}

#[derive(Clone, Copy, Default)]
struct Sample {
    nearness: f32,
    lit: f32,
    shapes: u8,
}

/// Samples across the picture, with a border outside it so that every shape closes.
struct Lattice<'a> {
    tones: &'a Tones<'a>,
    /// With one, the surface that has another counts as background.
    paint: Option<Paint>,
    steps: Steps,
    spacing: f32,
    columns: usize,
    samples: Vec<Sample>,
    /// The top left corners of the squares whose corners differ.
    mixed: Vec<usize>,
    /// By the two nodes that each lies between, the lower first.
    jumps: HashMap<[usize; 2], Place>,
}

impl<'a> Lattice<'a> {
    fn new(tones: &'a Tones, paint: Option<Paint>) -> Self {
        let (picture, steps) = (tones.projector.size, Steps::new(&tones.ramp));
        let spacing = (picture[0].max(picture[1]) as f32 / LATTICE_SIDE).max(1.0);
        let size = picture.map(|side| ((side as f32 / spacing + 0.5) as u32).max(1));
        let rasteriser = Rasteriser::new(tones.surface, tones.projector.scaled(f64::from(spacing).recip(), size));
        let ([columns, rows], height) = (size.map(|count| count as usize + 2), band_rows(size[1]));
        let mut samples = vec![Sample::default(); columns * rows];
        let bands = samples[columns..columns * (rows - 1)].chunks_mut(columns * height).enumerate();
        bands.run_jobs_with(|band: &mut Band, (index, samples)| {
            let rows = (index * height) as u32..(index * height + samples.len() / columns) as u32;
            match tones.lit.is_empty() {
                true => rasteriser.draw(rows.clone(), &NearnessOnly, band),
                false => rasteriser.draw(rows.clone(), &Interpolated(&tones.lit), band),
            }
            for (row, samples) in samples.chunks_mut(columns).enumerate() {
                for (x, &nearness) in band.nearness(row).iter().enumerate().filter(|(_, near)| **near != NOTHING) {
                    let lit = if tones.lit.is_empty() { 1.0 } else { f32::from_bits(band.values(row)[x]) };
                    samples[x + 1] = Sample { nearness, lit, shapes: steps.shapes_over(lit) };
                }
            }
            if paint.is_some() {
                rasteriser.draw(rows, &TriangleIndex, band);
                for (row, samples) in samples.chunks_mut(columns).enumerate() {
                    let others =
                        samples[1..].iter_mut().zip(band.values(row)).filter(|(_, own)| tones.paint_of(**own) != paint);
                    others.for_each(|(sample, _)| sample.shapes = 0);
                }
            }
        });
        let mut lattice =
            Self { tones, paint, steps, spacing, columns, samples, mixed: Vec::new(), jumps: HashMap::new() };
        let shapes = |node: usize| lattice.samples[node].shapes;
        let differs = |&node: &usize| lattice.square(node).iter().any(|&corner| shapes(corner) != shapes(node));
        lattice.mixed = (0..columns * (rows - 1) - 1).filter(differs).collect();
        let jumps = lattice.mixed.chunks(256).map_jobs(|nodes| {
            let sides = nodes.iter().flat_map(|&node| [[node, node + 1], [node, node + columns]]);
            sides.filter_map(|nodes| Some((nodes, lattice.jump(nodes)?))).collect::<Vec<_>>()
        });
        lattice.jumps = jumps.into_iter().flatten().collect();
        lattice
    }

    fn place(&self, node: usize) -> Place {
        Place::new((node % self.columns) as f32 - 0.5, (node / self.columns) as f32 - 0.5) * self.spacing
    }

    fn square(&self, node: usize) -> [usize; 4] {
        [node, node + 1, node + 1 + self.columns, node + self.columns]
    }

    fn shapes_at(&self, place: Place) -> u8 {
        let Tones { surface, projector, lit, .. } = self.tones;
        let in_picture = (0..2).all(|axis| (0.0..=projector.size[axis] as f32).contains(&place[axis]));
        let hit = in_picture.then(|| Hit::at(surface, projector, place.cast())).flatten();
        let hit = hit.filter(|hit| self.paint.is_none() || self.tones.paint_of(hit.triangle) == self.paint);
        hit.map_or(0, |hit| if lit.is_empty() { 1 } else { self.steps.shapes_over(hit.side * hit.interpolate(lit)) })
    }

    /// Where the surface ends or passes behind itself between two neighbours, if it may.
    fn jump(&self, nodes: [usize; 2]) -> Option<Place> {
        let ([mut from, mut to], [a, b]) = (nodes.map(|node| self.place(node)), nodes.map(|node| self.samples[node]));
        let (spacing, both_on_surface) =
            (self.spacing * self.tones.projector.pixel_at_centre() as f32, a.shapes.min(b.shapes) > 0);
        if a.shapes == b.shapes || (both_on_surface && (a.nearness - b.nearness).abs() < STEEPEST * spacing) {
            return None;
        }
        for _ in 0..BISECTIONS {
            let middle = (from + to) / 2.0;
            let shapes = self.shapes_at(middle);
            let is_like_a = match both_on_surface {
                true => shapes.abs_diff(a.shapes) < shapes.abs_diff(b.shapes),
                false => (shapes > 0) == (a.shapes > 0),
            };
            *if is_like_a { &mut from } else { &mut to } = middle;
        }
        Some((from + to) / 2.0)
    }

    /// Where the edge of the shape that has `index` shapes beneath it passes between two neighbours.
    fn crossing(&self, index: u8, [a, b]: [usize; 2]) -> Point {
        let (from, to) = (self.samples[a].lit, self.samples[b].lit);
        let share = (self.steps.lit(f32::from(index) - 0.5) - from) / (to - from);
        let smooth = || self.place(a).lerp(&self.place(b), share.clamp(0.0, 1.0));
        Point::at(self.jumps.get(&[a.min(b), a.max(b)]).copied().unwrap_or_else(smooth))
    }

    /// The edge of that shape. A joint is the two nodes that it lies between.
    fn edge_of(&self, index: u8) -> Vec<Piece> {
        let mut crossings = Vec::new();
        for corners in self.mixed.iter().map(|&node| self.square(node)) {
            let mut crossed = (0..4).filter_map(|side| {
                let [from, to] = [corners[side], corners[(side + 1) % 4]];
                let enters = self.samples[to].shapes > index;
                (enters != (self.samples[from].shapes > index)).then_some(if enters { [from, to] } else { [to, from] })
            });
            while let (Some(first), Some(second)) = (crossed.next(), crossed.next()) {
                crossings.push([first, second]);
            }
        }
        // Two squares share each crossing.
        let mut joints = crossings.as_flattened().to_vec();
        joints.sort_unstable();
        joints.dedup();
        let points: Vec<Point> = joints.iter().map(|&nodes| self.crossing(index, nodes)).collect();
        let piece = |pair: [[usize; 2]; 2]| {
            let numbers = pair.map(|joint| joints.partition_point(|&other| other < joint));
            Piece {
                ends: numbers.map(|number| points[number]),
                joints: numbers.map(|number| number as u64),
                hidden: false,
            }
        };
        crossings.into_iter().map(piece).collect()
    }
}
