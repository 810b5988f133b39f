//! A bounding volume hierarchy of oriented boxes (Gottschalk, Lin and Manocha 1996), with sixteen children to a node.
//!
//! Boxes along the axes would be mostly empty around slivers and stacks of sheets, and a query would open them all. A
//! box that is turned to fit also hugs a curved surface, so a ray that leaves the surface soon leaves the boxes too.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, mask32x16};
use nalgebra::Vector3;

use crate::mesh::Aabb;
use crate::parallel::Jobs;
use crate::simd::{Vectors, lane_numbers};

/// The children of a node, and the most triangles in a leaf.
pub(super) const WIDTH: usize = 16;

/// The triangles that one job gathers into leaves.
const JOB_TRIANGLES: usize = 4096;

/// A leaf ends before a triangle that is more than this many triangle widths from its first.
const LEAF_REACH: f32 = 8.0;

pub(crate) struct Bvh {
    /// The root is the first.
    pub nodes: Vec<Node>,
}

/// The boxes of sixteen children, a lane for each.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(align(64))]
pub(crate) struct Node {
    /// Three unit vectors at right angles.
    pub axes: [[[f32; WIDTH]; 3]; 3],
    /// The middle of the box along each of them.
    pub middles: [[f32; WIDTH]; 3],
    /// Half its length along each. It is negative in a lane with no child.
    pub halves: [[f32; WIDTH]; 3],
    /// The sine of the widest angle between the last axis and a triangle's normal, or 2 if that is not acute or not known.
    pub spreads: [f32; WIDTH],
    /// A child's index among the nodes, or a leaf's first triangle.
    firsts: [u32; WIDTH],
    /// A leaf's number of triangles, or 0.
    counts: [u8; WIDTH],
}

#[derive(Clone, Copy)]
pub(crate) struct Child {
    first: u32,
    count: u8,
}

pub(crate) enum Contents {
    Node(usize),
    Triangles(Range<usize>),
}

impl Child {
    pub const ROOT: Self = Self { first: 0, count: 0 };

    pub fn leaf(triangles: Range<usize>) -> Self {
        Self { first: triangles.start as u32, count: triangles.len() as u8 }
    }

    #[inline(always)]
    pub fn contents(self) -> Contents {
        match (self.first as usize, usize::from(self.count)) {
            (node, 0) => Contents::Node(node),
            (first, count) => Contents::Triangles(first..first + count),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct OrientedBox {
    axes: [Vector3<f32>; 3],
    middles: [f32; 3],
    halves: [f32; 3],
    /// See [`Node::spreads`].
    spread: f32,
}

impl OrientedBox {
    /// From the least and the greatest coordinate along each axis.
    fn spanning(axes: [Vector3<f32>; 3], spans: [[f32; 2]; 3]) -> Self {
        let (middles, halves) =
            (spans.map(|[low, high]| 0.5 * (low + high)), spans.map(|[low, high]| 0.5 * (high - low)));
        Self { axes, middles, halves, spread: 2.0 }
    }

    fn centre(&self) -> Vector3<f32> {
        self.axes[0] * self.middles[0] + self.axes[1] * self.middles[1] + self.axes[2] * self.middles[2]
    }

    /// The triangles that none of its faces parts from it, by more than `slack`.
    #[inline(always)]
    pub fn may_meet<S: Simd>(&self, [a, b, c]: &[Vectors<S>; 3], slack: f32) -> mask32x16<S> {
        let mut widest_gap = f32x16::splat(a.0[0].simd, 0.0);
        for k in 0..3 {
            let ([a, b, c], middle) =
                ([a.dot(&self.axes[k]), b.dot(&self.axes[k]), c.dot(&self.axes[k])], self.middles[k]);
            widest_gap = widest_gap.max((a.min(b).min(c) - middle).max(-(a.max(b).max(c) - middle)) - self.halves[k]);
        }
        widest_gap.simd_le(slack)
    }

    pub fn area(&self) -> f32 {
        let [a, b, c] = self.halves;
        a * b + b * c + c * a
    }
}

impl Bvh {
    pub fn new(positions: &[Vector3<f32>], triangles: &[[u32; 3]]) -> Self {
        let job =
            |(job, triangles)| dispatch!(Level::new(), simd => leaves(simd, positions, triangles, job * JOB_TRIANGLES));
        let leaves = triangles.chunks(JOB_TRIANGLES).enumerate().map_jobs(job);
        let centres = (0..).zip(&leaves).flat_map(|(job, leaves): (u32, _)| {
            (job * JOB_TRIANGLES as u32..).zip(leaves).map(|(leaf, (bounds, _))| (bounds.centre(), leaf))
        });
        let mut centres: Vec<_> = centres.collect();
        if centres.is_empty() {
            return Self { nodes: vec![Node::of(&[])] };
        }
        let mut nodes = bytemuck::zeroed_vec(node_count(centres.len()).max(1));
        build(&leaves, &mut centres, &mut nodes, 0);
        Self { nodes }
    }
}

impl Node {
    #[inline(always)]
    pub fn child(&self, lane: usize) -> Child {
        Child { first: self.firsts[lane], count: self.counts[lane] }
    }

    #[inline(always)]
    pub(super) fn bounded(&self, lane: usize) -> (OrientedBox, Child) {
        let of = |lanes: &[[f32; WIDTH]; 3]| [lanes[0][lane], lanes[1][lane], lanes[2][lane]];
        let axes = [of(&self.axes[0]).into(), of(&self.axes[1]).into(), of(&self.axes[2]).into()];
        (
            OrientedBox { axes, middles: of(&self.middles), halves: of(&self.halves), spread: self.spreads[lane] },
            self.child(lane),
        )
    }

    pub(super) fn children(&self) -> impl Iterator<Item = Child> {
        (0..WIDTH).take_while(|&lane| self.halves[0][lane] >= 0.0).map(|lane| self.child(lane))
    }

    /// The children whose boxes no face of theirs or of another box parts from it, by more than `slack`.
    #[inline(always)]
    pub(super) fn overlapping<S: Simd>(&self, simd: S, other: &OrientedBox, slack: f32) -> mask32x16<S> {
        let (centre, zero) = (other.centre(), f32x16::splat(simd, 0.0));
        // Along the other's axes: the offset between the centres, and the children's reach.
        let (mut offsets, mut reaches, mut widest_gap) = ([zero; 3], [zero; 3], zero);
        for k in 0..3 {
            let (axis, half) = (Vectors::load(simd, &self.axes[k]), f32x16::load_array_ref(simd, &self.halves[k]));
            let offset = f32x16::load_array_ref(simd, &self.middles[k]) - axis.dot(&centre);
            let mut gap = offset.abs() - half;
            for j in 0..3 {
                let cos = axis.dot(&other.axes[j]);
                gap -= cos.abs() * other.halves[j];
                (offsets[j], reaches[j]) = (offsets[j] + offset * cos, reaches[j] + half * cos.abs());
            }
            widest_gap = widest_gap.max(gap);
        }
        for j in 0..3 {
            widest_gap = widest_gap.max(offsets[j].abs() - reaches[j] - other.halves[j]);
        }
        widest_gap.simd_le(slack)
    }

    fn of(children: &[(OrientedBox, Child)]) -> Self {
        let mut node = Self { halves: [[-1e9; WIDTH]; 3], ..bytemuck::Zeroable::zeroed() };
        for (lane, (bounds, child)) in children.iter().enumerate() {
            (node.firsts[lane], node.counts[lane], node.spreads[lane]) = (child.first, child.count, bounds.spread);
            for k in 0..3 {
                (node.middles[k][lane], node.halves[k][lane]) = (bounds.middles[k], bounds.halves[k]);
                (0..3).for_each(|coordinate| node.axes[k][coordinate][lane] = bounds.axes[k][coordinate]);
            }
        }
        node
    }

    /// The smallest box around the children that is turned as one of them is.
    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, children: &[(OrientedBox, Child)]) -> OrientedBox {
        let present = lane_numbers(simd).simd_lt(children.len() as i32);
        let mut best: Option<OrientedBox> = None;
        for &(OrientedBox { axes, .. }, _) in children {
            let mut spans = [[0.0; 2]; 3];
            for (span, axis) in spans.iter_mut().zip(&axes) {
                let (mut middle, mut half) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
                for k in 0..3 {
                    let cos = Vectors::load(simd, &self.axes[k]).dot(axis);
                    middle += cos * f32x16::load_array_ref(simd, &self.middles[k]);
                    half += cos.abs() * f32x16::load_array_ref(simd, &self.halves[k]);
                }
                let half = present.select(half, f32x16::splat(simd, f32::MIN));
                *span = [(middle - half).reduce_min(), (middle + half).reduce_max()];
            }
            let bounds = OrientedBox::spanning(axes, spans);
            best = best.filter(|best| best.area() <= bounds.area()).or(Some(bounds));
        }
        best.expect("a node has a child")
    }
}

/// The most leaves under each child of a node that has so many.
fn child_capacity(leaves: usize) -> usize {
    WIDTH.pow((leaves.max(2) - 1).ilog(WIDTH))
}

/// The nodes above so many leaves. All children but a node's last are full.
fn node_count(leaves: usize) -> usize {
    let capacity = child_capacity(leaves);
    if leaves <= 1 { 0 } else { 1 + leaves / capacity * node_count(capacity) + node_count(leaves % capacity) }
}

/// Fills `nodes`, whose first has the index `first`, with the tree over some leaves. Returns the box around them.
fn build(
    leaves: &[Vec<(OrientedBox, Child)>],
    centres: &mut [(Vector3<f32>, u32)],
    nodes: &mut [Node],
    first: usize,
) -> OrientedBox {
    let capacity = child_capacity(centres.len());
    partition(centres, capacity);
    let leaf = |&(_, leaf): &(_, u32)| leaves[leaf as usize / JOB_TRIANGLES][leaf as usize % JOB_TRIANGLES];
    let (own, below) = nodes.split_first_mut().expect("there is a node for each group of leaves");
    let children: Vec<_> = if capacity == 1 {
        centres.iter().map(leaf).collect()
    } else {
        let share = node_count(capacity);
        // A last child that is a single leaf has no node.
        let single = (centres.len() % capacity == 1).then(|| leaf(&centres[centres.len() - 1]));
        let groups = centres.chunks_mut(capacity).zip(below.chunks_mut(share)).enumerate();
        let subtree = |(index, (centres, nodes)): (usize, (&mut [_], &mut [_]))| {
            let first = first + 1 + index * share;
            (build(leaves, centres, nodes, first), Child { first: first as u32, count: 0 })
        };
        groups.map_jobs(subtree).into_iter().chain(single).collect()
    };
    *own = Node::of(&children);
    dispatch!(Level::new(), simd => own.bounds(simd, &children))
}

/// Orders points so that each run of `size` lies together, by halving along the longest side of their box.
fn partition(centres: &mut [(Vector3<f32>, u32)], size: usize) {
    if size == 1 || centres.len() <= size {
        return;
    }
    let Aabb { low, high } = Aabb::around(centres.iter().map(|centre| centre.0));
    let (axis, middle) = ((high - low).imax(), centres.len().div_ceil(size) / 2 * size);
    centres.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (lower, upper) = centres.split_at_mut(middle);
    if size > WIDTH {
        rayon::join(|| partition(lower, size), || partition(upper, size));
    } else {
        [lower, upper].into_iter().for_each(|half| partition(half, size));
    }
}

/// Cuts triangles, which are in spatial order, into runs that lie together. The first has the index `first`.
#[inline(always)]
fn leaves<S: Simd>(
    simd: S,
    positions: &[Vector3<f32>],
    triangles: &[[u32; 3]],
    first: usize,
) -> Vec<(OrientedBox, Child)> {
    let (mut leaves, mut start) = (Vec::with_capacity(triangles.len() / 8), 0);
    let zero = f32x16::splat(simd, 0.0);
    while start < triangles.len() {
        let most = WIDTH.min(triangles.len() - start);
        let corners @ [a, b, c] = Vectors::corners(simd, positions, &triangles[start..start + most]);
        let edges = [b.minus(&a), c.minus(&b), a.minus(&c)];
        let (normals, sums) = (edges[0].cross(&edges[1]), a.plus(&b).plus(&c));
        let squares = [edges[0].norm_squared(), edges[1].norm_squared(), edges[2].norm_squared()];
        let areas = normals.norm_squared();
        let widths = areas / (squares[0].max(squares[1]).max(squares[2]) + 1e-30);
        let reach = widths.max(widths[0]) * (9.0 * LEAF_REACH * LEAF_REACH);
        let far = sums.relative_to(&sums.lane(0)).norm_squared().simd_gt(reach);
        let count = (far.to_bitmask().trailing_zeros() as usize).min(most);
        let own = lane_numbers(simd).simd_lt(count as i32);

        // The box lies flat on the largest triangle and those that face as it does. It runs along that triangle's
        // middle edge, which is a side of a rectangle and the length of a sliver.
        let areas = own.select(areas, zero);
        let largest = areas.simd_eq(areas.reduce_max()).to_bitmask().trailing_zeros() as usize % WIDTH;
        let cosines = normals.dot(&unit(normals.lane(largest)).unwrap_or_else(Vector3::z));
        let signs = (own & (cosines * cosines).simd_gt(areas * 0.5)).select((zero + 1.0).copysign(cosines), zero);
        let normal = normals.times(signs).sum();
        let [p, q, r] = [squares[0][largest], squares[1][largest], squares[2][largest]];
        let middle = if (p <= q) == (q <= r) {
            1
        } else if (q <= p) == (p <= r) {
            0
        } else {
            2
        };
        let axes = frame(normal, edges[middle].lane(largest)).unwrap_or([Vector3::x(), Vector3::y(), Vector3::z()]);

        let mut spans = [[0.0; 2]; 3];
        for (span, axis) in spans.iter_mut().zip(&axes) {
            let [a, b, c] = [corners[0].dot(axis), corners[1].dot(axis), corners[2].dot(axis)];
            let (low, high) =
                (own.select(a.min(b).min(c), zero + f32::MAX), own.select(a.max(b).max(c), zero + f32::MIN));
            *span = [low.reduce_min(), high.reduce_max()];
        }
        let least_cos = own.select(normals.dot(&axes[2]) / (areas.sqrt() + 1e-30), zero + 1.0).reduce_min();
        let spread = if least_cos > 0.0 { (1.0 - least_cos * least_cos).max(0.0).sqrt() } else { 2.0 };
        leaves.push((
            OrientedBox { spread, ..OrientedBox::spanning(axes, spans) },
            Child::leaf(first + start..first + start + count),
        ));
        start += count;
    }
    leaves
}

#[inline(always)]
fn unit(vector: Vector3<f32>) -> Option<Vector3<f32>> {
    vector.try_normalize(1e-18)
}

/// Axes at right angles: near `along`, across it, and `normal`.
#[inline(always)]
fn frame(normal: Vector3<f32>, along: Vector3<f32>) -> Option<[Vector3<f32>; 3]> {
    let normal = unit(normal)?;
    let across = normal.cross(&unit(along)?).try_normalize(0.1)?;
    Some([across.cross(&normal), across, normal])
}
