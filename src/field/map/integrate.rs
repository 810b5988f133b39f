//! Heights from slopes: a weighted Poisson problem, solved from coarse to fine (Saracchini et al. 2012).
//!
//! The lines of the map's own view depend on its normals alone. The heights give other views a shape, which need not
//! be exact.

use nalgebra::Vector2;

use super::sheet::Sheet;

/// The weight of a link across a break, which holds the pieces together without bending them.
const ACROSS_BREAK: f32 = 0.01;

/// Sweeps of Gauss and Seidel's method at the finest level. Each coarser one has half as many again.
const SWEEPS: usize = 6;

#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct Cell {
    /// The samples that it stands for.
    count: f32,
    /// Their mean slope, in height for each cell.
    slope: Vector2<f32>,
    /// The weights of its links to the right and up.
    weights: Vector2<f32>,
}

pub(super) fn heights(sheet: &Sheet) -> Vec<f32> {
    let [width, height] = sheet.size;
    let cells = sheet.map(|index, sample| {
        let has_next = [index % width + 1 < width, index / width + 1 < height];
        let weight = |way: usize, _| match sample.links[way] {
            true => 1.0,
            false if has_next[way] && sheet.samples[sheet.next(index, way)].is_there => ACROSS_BREAK,
            false => 0.0,
        };
        let cell =
            || Cell { count: 1.0, slope: sheet.slope(index) * sheet.step as f32, weights: Vector2::from_fn(weight) };
        sample.is_there.then(cell).unwrap_or_default()
    });
    solve(&cells, width, SWEEPS)
}

fn solve(cells: &[Cell], width: usize, sweeps: usize) -> Vec<f32> {
    if cells.len() == 1 {
        return vec![0.0];
    }
    let (coarse_width, places) =
        (width.div_ceil(2), || (0..cells.len() / width).flat_map(|y| (0..width).map(move |x| (x, y))));
    let parent = |x: usize, y: usize| y / 2 * coarse_width + x / 2;
    let mut coarse = vec![Cell::default(); coarse_width * (cells.len() / width).div_ceil(2)];
    for ((x, y), cell) in places().zip(cells) {
        let sum = &mut coarse[parent(x, y)];
        sum.count += cell.count;
        sum.slope += cell.slope * (2.0 * cell.count);
        sum.weights += cell.weights.component_mul(&Vector2::new((x % 2) as f32, (y % 2) as f32));
    }
    coarse.iter_mut().for_each(|cell| cell.slope /= cell.count.max(1.0));
    let coarse_heights = solve(&coarse, coarse_width, sweeps + sweeps / 2);
    let refined = |(x, y): (usize, usize)| {
        let from_middle = Vector2::new((x % 2) as f32, (y % 2) as f32).add_scalar(-0.5) / 2.0;
        coarse_heights[parent(x, y)] + coarse[parent(x, y)].slope.dot(&from_middle)
    };
    let mut heights: Vec<_> = places().map(refined).collect();
    for index in (0..sweeps).flat_map(|_| 0..cells.len()).filter(|&index| cells[index].count > 0.0) {
        let (own, mut sum, mut total) = (&cells[index], 0.0, 0.0);
        for (axis, stride) in [(0, 1), (1, width)] {
            let before = index.checked_sub(stride).map(|other| (other, cells[other].weights[axis], 0.5));
            for (other, weight, sign) in before.into_iter().chain([(index + stride, own.weights[axis], -0.5)]) {
                if weight > 0.0 {
                    sum += weight * (heights[other] + sign * (own.slope[axis] + cells[other].slope[axis]));
                    total += weight;
                }
            }
        }
        if total > 0.0 {
            heights[index] = sum / total;
        }
    }
    heights
}
