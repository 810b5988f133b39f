//! Dual marching cubes (Nielson 2004), made manifold as in Wenger's "Isosurfaces" (2013).
//!
//! Each loop that the surface cuts in a cell's faces becomes a node, and each edge of the lattice that it crosses a quad.
//! The quads are far more even than marching cubes' triangles, which matters to lines that compare neighbours.
//!
//! The lattice is padded with samples that are outside, so the net is closed. The cells of the padding keep their nodes
//! on the lattice's faces, where they form flat caps with clean rims.

use std::sync::LazyLock;

use nalgebra::Vector3;

use super::grid::Grid;
use crate::Result;
use crate::mesh::{Sets, check_size};
use crate::parallel::Jobs;

/// A closed surface of quads around the negative values of a grid.
pub(super) struct Net {
    pub nodes: Vec<Node>,
    pub quads: Vec<Quad>,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The mean of its loop's crossings, in the lattice's coordinates.
    pub place: Vector3<f32>,
    /// The axes along which it must not move, since it lies on a face of the lattice.
    pub pinned: [bool; 3],
}

impl Node {
    /// 1 along the axes that it may move along, and 0 along the others.
    pub fn freedom(&self) -> Vector3<f32> {
        self.pinned.map(|pinned| f32::from(!pinned)).into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Quad {
    /// Anticlockwise from outside.
    pub nodes: [u32; 4],
    /// The sample at the inner end of the edge that it crosses.
    pub inside: [u32; 3],
    /// The axis of that edge, and whether it leads out in the rising direction.
    pub axis: u8,
    pub rising: bool,
    /// The edge leads out of the lattice.
    pub is_cap: bool,
}

impl Quad {
    /// The step from the inner end of its edge to the outer.
    pub fn outward(&self) -> Vector3<f32> {
        Vector3::ith(self.axis.into(), if self.rising { 1.0 } else { -1.0 })
    }
}

/// How the surface cuts a cell. Bit k of a corner's number is its place along axis k.
#[derive(Clone, Copy)]
struct Case {
    loops: u8,
    /// The loop that crosses each edge, or [`UNCROSSED`].
    loop_of_edge: [u8; 12],
    /// The face, as an axis and a side, that one loop crosses twice.
    tunnel: Option<(usize, usize)>,
}

const UNCROSSED: u8 = u8::MAX;

/// The corners at the ends of an edge. Edges 4a to 4a + 3 run along axis a.
fn ends(edge: usize) -> [usize; 2] {
    let axis = edge / 4;
    let low = (edge & 1) << ((axis + 1) % 3) | (edge >> 1 & 1) << ((axis + 2) % 3);
    [low, low | 1 << axis]
}

/// The case for each set of corners that are inside. On a face with two of them across a diagonal, they stay apart.
static CASES: LazyLock<[Case; 256]> = LazyLock::new(|| {
    std::array::from_fn(|corners| {
        let is_inside = |corner: usize| corners >> corner & 1 == 1;
        let is_crossed = |&edge: &usize| is_inside(ends(edge)[0]) != is_inside(ends(edge)[1]);
        let inner_end = |edge: usize| ends(edge)[usize::from(is_inside(ends(edge)[1]))];
        let crossed_on = |(axis, side): (usize, usize)| -> Vec<usize> {
            (0..12).filter(is_crossed).filter(|&edge| ends(edge).iter().all(|end| end >> axis & 1 == side)).collect()
        };
        let mut faces = (0..6).map(|face| (face / 2, face % 2));
        let sets = Sets::new(12);
        for edges in faces.clone().map(crossed_on) {
            for (&a, &b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (a, b))) {
                if edges.len() == 2 || inner_end(a) == inner_end(b) {
                    sets.join(a as u32, b as u32);
                }
            }
        }
        let (mut loops, mut loop_of_edge) = (0, [UNCROSSED; 12]);
        for edge in (0..12).filter(is_crossed) {
            let root = sets.root(edge as u32) as usize;
            loop_of_edge[edge] = if root == edge { loops } else { loop_of_edge[root] };
            loops += u8::from(root == edge);
        }
        let tunnel = faces.find(|&face| {
            let edges = crossed_on(face);
            edges.len() == 4 && edges.iter().all(|&edge| loop_of_edge[edge] == loop_of_edge[edges[0]])
        });
        Case { loops, loop_of_edge, tunnel }
    })
});

/// A bit for each sample of the padded lattice, set where it is inside.
struct Signs {
    /// For each row, with one to spare.
    words: usize,
    rows: usize,
    bits: Vec<u64>,
}

impl Signs {
    fn new(grid: &Grid) -> Self {
        let [width, height, depth] = grid.size;
        let (words, rows) = ((width + 2).div_ceil(64) + 1, height + 2);
        let mut bits = vec![0; words * rows * (depth + 2)];
        let layers = bits[words * rows..].chunks_mut(words * rows).zip(grid.values.chunks(width * height));
        layers.run_jobs(|(bits, values)| {
            for (bits, values) in bits[words..].chunks_mut(words).zip(values.chunks(width)) {
                for (word, values) in values.chunks(64).enumerate() {
                    let inside = (0..).zip(values).fold(0, |bits, (bit, &value)| bits | u64::from(value < 0.0) << bit);
                    bits[word] |= inside << 1;
                    bits[word + 1] = inside >> 63;
                }
            }
        });
        Self { words, rows, bits }
    }

    /// The four rows along a row of cells.
    fn around(&self, y: usize, z: usize) -> [&[u64]; 4] {
        [0, 1, 2, 3].map(|k| &self.bits[((z + k / 2) * self.rows + y + k % 2) * self.words..][..self.words])
    }

    /// The corners of a cell that are inside.
    fn corners(&self, [x, y, z]: [usize; 3]) -> u8 {
        let pair = |row: &[u64]| (row[x / 64] >> (x % 64) & 1 | (row[(x + 1) / 64] >> ((x + 1) % 64) & 1) << 1) as u8;
        self.around(y, z).into_iter().rev().fold(0, |corners, row| corners << 2 | pair(row))
    }

    /// Calls `visit` with the x of each cell in a row that the surface cuts.
    fn cut_cells(&self, y: usize, z: usize, mut visit: impl FnMut(usize)) {
        let rows = self.around(y, z);
        for word in 0..self.words - 1 {
            let (mut any, mut all) = (0, u64::MAX);
            for row in rows {
                let (low, high) = (row[word], row[word] >> 1 | row[word + 1] << 63);
                (any, all) = (any | low | high, all & low & high);
            }
            let mut cut = any & !all;
            while cut != 0 {
                visit(64 * word + cut.trailing_zeros() as usize);
                cut &= cut - 1;
            }
        }
    }

    /// Two tunnels that share their face would join their nodes twice over. The opposite cases close both.
    fn case(&self, cell: [usize; 3], corners: u8) -> u8 {
        let Some((axis, side)) = CASES[usize::from(corners)].tunnel else { return corners };
        let mut beyond = cell;
        beyond[axis] = cell[axis] + 2 * side - 1;
        if CASES[usize::from(self.corners(beyond))].tunnel == Some((axis, 1 - side)) { !corners } else { corners }
    }
}

/// A cell that the surface cuts.
struct Cell {
    x: u32,
    y: u32,
    corners: u8,
    case: u8,
    /// Counted within its layer.
    first_node: u32,
}

impl Net {
    pub fn of(grid: &Grid) -> Result<Self> {
        let signs = Signs::new(grid);
        let (cells, nodes): (Vec<_>, Vec<_>) =
            (0..grid.size[2] + 1).map_jobs(|z| cut_layer(grid, &signs, z)).into_iter().unzip();
        let count = nodes.iter().map(|nodes| nodes.len() as u64).sum();
        check_size(count, 2 * count)?;
        let after = |first: &mut u32, nodes: &Vec<Node>| Some(std::mem::replace(first, *first + nodes.len() as u32));
        let firsts: Vec<u32> = nodes.iter().scan(0, after).collect();
        let width = grid.size[0] + 1;
        // Only the entries of cut cells are read, so a table need not be cleared between layers.
        let mut quads = vec![Vec::new(); cells.len()];
        quads.iter_mut().enumerate().run_jobs_with(|table: &mut Vec<[u32; 2]>, (z, quads)| {
            table.resize(width * (grid.size[1] + 1), [0; 2]);
            for layer in z.saturating_sub(1)..=z {
                for (index, cell) in (0..).zip(&cells[layer]) {
                    table[cell.y as usize * width + cell.x as usize][layer % 2] = index;
                }
            }
            let node = |[x, y, z]: [usize; 3], edge: usize| {
                let cell = &cells[z][table[y * width + x][z % 2] as usize];
                firsts[z] + cell.first_node + u32::from(CASES[usize::from(cell.case)].loop_of_edge[edge])
            };
            quads.reserve(cells[z].len());
            for cell in &cells[z] {
                let (place, rising) = ([cell.x as usize, cell.y as usize, z], cell.corners & 1 == 1);
                for axis in (0..3).filter(|axis| (cell.corners >> (1 << axis) & 1 == 1) != rising) {
                    quads.push(quad(grid, place, axis, rising, node));
                }
            }
        });
        let mut net = Self { quads: quads.concat(), nodes: nodes.concat() };
        net.space_rims();
        Ok(net)
    }

    /// Where a rim grazes the lattice its nodes come in close pairs, which could pass each other as they settle.
    fn space_rims(&mut self) {
        let pins = |node: u32| self.nodes[node as usize].pinned.iter().filter(|&&pinned| pinned).count();
        let walls = self.quads.iter().filter(|quad| !quad.is_cap);
        let edges = walls.flat_map(|quad| (0..4).map(|k| [quad.nodes[k], quad.nodes[(k + 1) % 4]]));
        let rims = edges.filter(|&[a, b]| pins(a) > 0 && pins(b) > 0).flat_map(|[a, b]| [[a, b], [b, a]]);
        let pulls: Vec<_> =
            rims.filter(|&[own, _]| pins(own) == 1).map(|ends| ends.map(|node| node as usize)).collect();
        for _ in 0..2 {
            let pull = |&[own, other]: &[usize; 2]| (self.nodes[other].place - self.nodes[own].place) / 4.0;
            for (step, &[own, _]) in pulls.iter().map(pull).collect::<Vec<_>>().into_iter().zip(&pulls) {
                let node = &mut self.nodes[own];
                node.place += step.component_mul(&node.freedom());
            }
        }
    }

    /// Keeps the quads whose numbers pass a test, and the nodes that they use.
    pub fn retain(&mut self, keeps: impl Fn(usize, &Quad) -> bool) {
        let mut numbers = 0..;
        self.quads.retain(|quad| numbers.next().is_some_and(|number| keeps(number, quad)));
        let (mut renumbered, mut kept) = (vec![u32::MAX; self.nodes.len()], Vec::with_capacity(self.nodes.len()));
        for node in self.quads.iter_mut().flat_map(|quad| &mut quad.nodes) {
            let number = &mut renumbered[*node as usize];
            if *number == u32::MAX {
                *number = kept.len() as u32;
                kept.push(self.nodes[*node as usize]);
            }
            *node = *number;
        }
        self.nodes = kept;
    }
}

/// The quad across the edge that leaves a cell's first corner along an axis.
fn quad(grid: &Grid, cell: [usize; 3], axis: usize, rising: bool, node: impl Fn([usize; 3], usize) -> u32) -> Quad {
    let nodes = (if rising { [3, 2, 0, 1] } else { [1, 0, 2, 3] }).map(|back: usize| {
        let mut neighbour = cell;
        neighbour[(axis + 1) % 3] -= back & 1;
        neighbour[(axis + 2) % 3] -= back >> 1;
        node(neighbour, 4 * axis + back)
    });
    let inside = [0, 1, 2].map(|k| (cell[k] + usize::from(k == axis && !rising) - 1) as u32);
    Quad { nodes, inside, axis: axis as u8, rising, is_cap: cell[axis] == 0 || cell[axis] == grid.size[axis] }
}

fn cut_layer(grid: &Grid, signs: &Signs, z: usize) -> (Vec<Cell>, Vec<Node>) {
    let (mut cells, mut nodes) = (Vec::new(), Vec::new());
    for y in 0..=grid.size[1] {
        signs.cut_cells(y, z, |x| {
            let corners = signs.corners([x, y, z]);
            let case = signs.case([x, y, z], corners);
            cells.push(Cell { x: x as u32, y: y as u32, corners, case, first_node: nodes.len() as u32 });
            add_nodes(grid, [x, y, z], &CASES[usize::from(case)], &mut nodes);
        });
    }
    (cells, nodes)
}

fn add_nodes(grid: &Grid, cell: [usize; 3], case: &Case, nodes: &mut Vec<Node>) {
    // A corner in the padding wraps around, out of range.
    let sample = |corner: usize| [0, 1, 2].map(|k| (cell[k] + (corner >> k & 1)).wrapping_sub(1));
    let is_real = |sample: [usize; 3]| (0..3).all(|k| sample[k] < grid.size[k]);
    let mut sums = [(Vector3::zeros(), 0.0); 4];
    for (edge, &number) in case.loop_of_edge.iter().enumerate().filter(|(_, number)| **number != UNCROSSED) {
        let [low, high] = ends(edge).map(sample);
        if is_real(low) && is_real(high) {
            let share = grid.at(low) / (grid.at(low) - grid.at(high));
            let mut crossing = Vector3::from(low.map(|index| index as f32));
            crossing[edge / 4] += if share.is_nan() { 0.5 } else { share };
            let (sum, count) = &mut sums[usize::from(number)];
            (*sum, *count) = (*sum + crossing, *count + 1.0);
        }
    }
    let pinned = [0, 1, 2].map(|k| cell[k] == 0 || cell[k] == grid.size[k]);
    let middle = Vector3::from_fn(|k, _| (cell[k] as f32 - 0.5).clamp(0.0, (grid.size[k] - 1) as f32));
    let node =
        |&(sum, count): &(Vector3<f32>, f32)| Node { place: if count > 0.0 { sum / count } else { middle }, pinned };
    nodes.extend(sums[..usize::from(case.loops)].iter().map(node));
}
