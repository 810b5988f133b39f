//! The shaded surface as filled shapes: its whole outline in the lightest tone, and each darker tone over that.
//!
//! Marching squares finds each shape on a lattice, and bisection then moves its corners onto the true edge.

use rayon::prelude::*;

use super::chain::{Piece, chain};
use super::occluders::{Hit, Occluders};
use super::page::Fill;
use super::samples::Samples;
use super::stroke::{Place, Point, Stroke};
use crate::look::Ramp;
use crate::settings::{Map, Rgb};
use crate::shot::Shot;
use crate::{Error, Result};

/// Tones for each unit of n·l over which the shading varies. It leaves the toon shader with two.
const TONES_PER_UNIT: f32 = 32.0;
/// The most lattice points along a side of the picture.
const LATTICE_SIDE: f32 = 1600.0;
const BISECTIONS: usize = 4;

/// Evenly spaced values of n·l, from the brightest down.
struct Steps {
    brightest: f32,
    step: f32,
    count: u8,
}

impl Steps {
    fn new(ramp: &Ramp) -> Self {
        let reaching = |tone: f32| ((tone - ramp.offset[0]) / ramp.slope[0]).clamp(-1.0, 1.0);
        let [darkest, brightest] = if ramp.slope[0] > 0.0 { [reaching(ramp.floor), reaching(1.0)] } else { [1.0; 2] };
        let count = ((brightest - darkest) * TONES_PER_UNIT).round();
        Self { brightest, step: (brightest - darkest) / count.max(1.0), count: count as u8 }
    }

    fn nearest(&self, lit: f32) -> u8 {
        (((self.brightest - lit) / self.step + 0.5) as u8).min(self.count)
    }

    fn colour(&self, index: u8, ramp: &Ramp, surface: Rgb) -> Rgb {
        let lit = self.brightest - self.step * f32::from(index);
        [0, 1, 2].map(|channel| {
            let tone = (ramp.slope[channel] * lit + ramp.offset[channel]).clamp(ramp.floor, 1.0);
            surface[channel] * if ramp.gamma { tone.sqrt() } else { tone }
        })
    }
}

/// Fails for a map, whose colours do not follow from n·l.
pub(crate) fn require_flat_tones(map: Map) -> Result<()> {
    match map {
        Map::None => Ok(()),
        _ => Err(Error::Setting("--map: SVG and PDF hold flat tones only; draw a PNG, or leave it out".into())),
    }
}

/// The shapes, in the order in which they are painted.
pub(super) fn tones(shot: &Shot, occluders: &Occluders, tolerance: f32) -> Vec<Fill> {
    let (ramp, light) = (shot.look.shading.ramp(), shot.sight().light);
    let (steps, size) = (Steps::new(&ramp), occluders.screen.size.cast::<f32>());
    // The number of shapes that lie over a place.
    let layers_over = |hit: Option<Hit>| match hit {
        None => 0,
        Some(_) if steps.count == 0 => 1,
        Some(hit) => {
            let towards_light = light.from(occluders.screen.in_model_space(hit.point)).normalize();
            1 + steps.nearest(occluders.normal(&hit).dot(&towards_light))
        }
    };
    let in_picture = |place: Place| (0..2).all(|axis| (0.0..=size[axis]).contains(&place[axis]));
    let layers_at = |place: Place| layers_over(occluders.hit(place).filter(|_| in_picture(place)));
    let lattice = Lattice::new(occluders, layers_over);
    let fill = |index: u8| {
        let rings = chain(&lattice.edge_of(index, &layers_at));
        let rings = rings.iter().map(|ring| ring.simplified(tolerance)).filter(Stroke::is_closed).collect();
        Fill { colour: steps.colour(index, &ramp, shot.look.surface), rings }
    };
    (0..=steps.count).into_par_iter().map(fill).filter(|fill| !fill.rings.is_empty()).collect()
}

/// Samples across the picture, with a border outside it so that every shape closes.
struct Lattice {
    spacing: f32,
    columns: usize,
    layers: Vec<u8>,
    /// The top left corners of the squares whose corners differ.
    mixed: Vec<usize>,
}

impl Lattice {
    fn new(occluders: &Occluders, layers_over: impl Fn(Option<Hit>) -> u8 + Sync) -> Self {
        let spacing = (occluders.screen.size.max() as f32 / LATTICE_SIDE).max(1.0);
        let samples = Samples::new(occluders, spacing);
        let [columns, rows] = samples.counts().map(|count| count + 2);
        let mut lattice = Self { spacing, columns, layers: Vec::new(), mixed: Vec::new() };
        let mut layers = vec![0; columns * rows];
        layers.par_chunks_mut(columns).skip(1).enumerate().for_each(|(row, layers)| {
            (0..)
                .zip(&mut layers[1..])
                .for_each(|(column, count)| *count = layers_over(samples.hit(occluders, column, row)));
        });
        let differs = |&node: &usize| lattice.square(node).iter().any(|&corner| layers[corner] != layers[node]);
        lattice.mixed = (0..columns * (rows - 1) - 1).filter(differs).collect();
        Self { layers, ..lattice }
    }

    fn place(&self, node: usize) -> Place {
        Place::new((node % self.columns) as f32 - 0.5, (node / self.columns) as f32 - 0.5) * self.spacing
    }

    fn square(&self, node: usize) -> [usize; 4] {
        [node, node + 1, node + 1 + self.columns, node + self.columns]
    }

    /// The edge of the shape that has `index` shapes beneath it. A joint is the two nodes that it lies between.
    fn edge_of(&self, index: u8, layers_at: &(impl Fn(Place) -> u8 + Sync)) -> Vec<Piece<[usize; 2]>> {
        let on_edge = |nodes: [usize; 2]| {
            let [mut outside, mut inside] = nodes.map(|node| self.place(node));
            for _ in 0..BISECTIONS {
                let middle = (outside + inside) / 2.0;
                *if layers_at(middle) > index { &mut inside } else { &mut outside } = middle;
            }
            Point::opaque((outside + inside) / 2.0)
        };
        let mut crossings = Vec::new();
        for corners in self.mixed.iter().map(|&node| self.square(node)) {
            let mut crossed = (0..4).filter_map(|side| {
                let [from, to] = [corners[side], corners[(side + 1) % 4]];
                let enters = self.layers[to] > index;
                (enters != (self.layers[from] > index)).then_some(if enters { [from, to] } else { [to, from] })
            });
            while let (Some(first), Some(second)) = (crossed.next(), crossed.next()) {
                crossings.push([first, second]);
            }
        }
        // Two squares share each crossing.
        let mut joints = crossings.as_flattened().to_vec();
        joints.sort_unstable();
        joints.dedup();
        let points: Vec<Point> = joints.par_iter().copied().map(on_edge).collect();
        let point = |joint| points[joints.partition_point(|&other| other < joint)];
        crossings.into_iter().map(|pair| Piece { ends: pair.map(point), joints: pair.map(Some) }).collect()
    }
}
