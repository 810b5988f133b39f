//! Triangles as arrays of vertex indices. Half-edge `3 * t + k` runs from corner `k` of triangle `t` to the next.

use std::sync::atomic::Ordering::Relaxed;

use crate::parallel::{BLOCK, Jobs, shared, unshared};

/// Stands for no vertex, triangle or half-edge.
pub(crate) const NONE: u32 = u32::MAX;

/// The half-edge, or corner, that follows in the same triangle.
#[inline]
pub(super) fn next(half_edge: u32) -> u32 {
    std::hint::select_unpredictable(half_edge % 3 == 2, half_edge.wrapping_sub(2), half_edge + 1)
}

/// The vertices that a half-edge runs from and to.
#[inline]
pub(super) fn ends(triangles: &[[u32; 3]], half_edge: u32) -> [u32; 2] {
    let corners = triangles.as_flattened();
    [corners[half_edge as usize], corners[next(half_edge) as usize]]
}

/// The vertex that faces a half-edge in its triangle.
#[inline]
pub(super) fn apex(triangles: &[[u32; 3]], half_edge: u32) -> u32 {
    triangles.as_flattened()[next(next(half_edge)) as usize]
}

/// Whether two half-edges of one edge run the same way, so that their triangles are wound against each other.
#[inline]
pub(super) fn clash(triangles: &[[u32; 3]], [a, b]: [u32; 2]) -> bool {
    triangles.as_flattened()[a as usize] == triangles.as_flattened()[b as usize]
}

/// The same triangle wound the other way. Its half-edge `k` lies on half-edge `2 - k` of the original.
pub(crate) fn reversed([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, c, b]
}

#[inline]
pub(super) fn ordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

#[inline]
pub(crate) fn repeats_a_vertex(&[a, b, c]: &[u32; 3]) -> bool {
    a == b || b == c || c == a
}

/// Drops the vertices that no triangle uses. If there were any, returns each old vertex's new number or [`NONE`].
pub(super) fn drop_unused<T>(positions: &mut Vec<T>, triangles: &mut [[u32; 3]]) -> Option<Vec<u32>> {
    let marks = shared(positions.len(), |_| 0);
    triangles.as_flattened().chunks(BLOCK).run_jobs(|block| {
        block.iter().for_each(|&v| marks[v as usize].store(1, Relaxed));
    });
    let marks = unshared(marks);
    if !marks.contains(&0) {
        return None;
    }
    let used: Vec<_> = marks.iter().map(|&mark| mark == 1).collect();
    let mut free = 0..;
    let numbers: Vec<u32> = used.iter().map(|&used| if used { free.next().unwrap_or(NONE) } else { NONE }).collect();
    retain_flagged(positions, &used);
    renumber(triangles, &numbers);
    Some(numbers)
}

pub(crate) fn retain_flagged<T>(items: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    items.retain(|_| keep.next() == Some(&true));
    items.shrink_to_fit();
}

pub(super) fn renumber(triangles: &mut [[u32; 3]], numbers: &[u32]) {
    triangles
        .as_flattened_mut()
        .chunks_mut(BLOCK)
        .run_jobs(|block| block.iter_mut().for_each(|v| *v = numbers[*v as usize]));
}
