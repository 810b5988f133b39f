//! Tells a zeroed tail from data that happens to end in zeros.
//!
//! An interrupted download leaves a file of the right size whose tail is zeros. Binary meshes have no checksum, and
//! most end in a zero or two: the high bytes of an index, or a point on a plane of the axes. So where the zeros reach
//! only the last face or vertices, the surface decides: damage tears it, and sound data does not.

use nalgebra::Vector3;

use super::refusal::zeroed;
use crate::Result;

/// How many zero bytes `bytes` ends in.
pub(super) fn trailing(bytes: &[u8]) -> usize {
    bytes.iter().rev().take_while(|&&byte| byte == 0).count()
}

/// Whether a whole block is zeros, as where one connection of a parallel download failed.
pub(super) fn has_hole(bytes: &[u8], block: usize) -> bool {
    bytes.chunks_exact(block).any(|block| block.iter().all(|&byte| byte == 0))
}

/// Checks triangles whose indices, each `width` bytes, end in so many `zeros`.
pub(super) fn check_indices(
    triangles: &[[u32; 3]],
    vertex_count: usize,
    zeros: usize,
    width: usize,
    big_endian: bool,
) -> Result<()> {
    let Some(last) = triangles.last() else { return Ok(()) };
    let is_damaged = |corner: usize| {
        let lost = zeros.saturating_sub((2 - corner) * width).min(width);
        let kept_bits: u128 = if big_endian { !0 << (8 * lost) } else { (1 << (8 * (width - lost))) - 1 };
        lost > 0 && is_torn(triangles, vertex_count, corner, |v| v & kept_bits as u32 == last[corner])
    };
    if zeros >= 3 * width || is_damaged(1) || is_damaged(2) { Err(zeroed()) } else { Ok(()) }
}

/// Whether `corner` of the last triangle has been torn from its place in the surface.
///
/// The corners before it are intact. `could_be` says whether a vertex, zeroed as the file is, would read as this one.
pub(super) fn is_torn(
    triangles: &[[u32; 3]],
    vertex_count: usize,
    corner: usize,
    could_be: impl Fn(u32) -> bool,
) -> bool {
    let Some((last, others)) = triangles.split_last() else { return false };
    let (intact, suspect) = (&last[..corner], last[corner]);
    let mut candidates = (0..vertex_count as u32).filter(|&v| v != suspect && could_be(v));
    if intact.contains(&suspect) {
        // The triangle has collapsed. That is sound only at a pole, where others collapse too.
        let collapses = |triangle: &[u32; 3]| triangle.iter().filter(|&&v| v == suspect).count() > 1;
        return candidates.next().is_some() && !others.iter().any(collapses);
    }
    let touches = |triangle: &[u32; 3]| intact.iter().filter(|v| triangle.contains(v)).count();
    if others.iter().rev().any(|triangle| triangle.contains(&suspect) && touches(triangle) > 0) {
        return false;
    }

    // No other triangle shares an edge at the suspect. Look for the vertex that is missing this one.
    const USED: u8 = 4;
    const ACROSS: u8 = 8;
    let mut marks = vec![0_u8; vertex_count];
    for triangle in others {
        let beside = (0..).zip(intact).map(|(k, v)| u8::from(triangle.contains(v)) << k).sum::<u8>();
        triangle.iter().for_each(|&v| marks[v as usize] |= USED | beside | if beside == 3 { ACROSS } else { 0 });
    }
    let is_pinched = marks[suspect as usize] != 0;
    candidates.filter(|v| !intact.contains(v)).any(|v| match marks[v as usize] {
        mark if mark & ACROSS != 0 || mark == USED => false,
        // Beside every intact corner, it closes a hole. Otherwise only a suspect that belongs elsewhere is telling.
        mark => is_pinched || mark & 3 == (1 << corner) - 1,
    })
}

/// How far a tail of zeros reaches into an array.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// The last so many elements have a byte in the tail.
    pub touched: usize,
    /// The last so many lie wholly in it.
    pub wiped: usize,
}

impl Reach {
    /// For an array that ends in so many `zeros`, with an element of `size` bytes every `stride` bytes.
    pub fn new(zeros: usize, size: usize, stride: usize) -> Self {
        Self { touched: zeros.div_ceil(stride), wiped: (zeros + stride - size) / stride }
    }
}

/// Checks vertices that reach into a tail of zeros. Damage shrinks an edge to the origin, or draws a spike to it.
pub(super) fn check_positions(positions: &[[f64; 3]], triangles: &[[u32; 3]], reach: Reach) -> Result<()> {
    if reach.touched == 0 {
        return Ok(());
    }
    let [first_touched, first_wiped] = [reach.touched, reach.wiped].map(|n| positions.len().saturating_sub(n) as u32);
    // Sound copies of one point at the origin part its triangles among them, and seldom get more than two each.
    let uses = triangles.as_flattened().iter().filter(|&&v| v >= first_wiped).count();
    if reach.wiped >= 3 && uses > 3 * reach.wiped {
        return Err(zeroed());
    }
    // The longest edge of the intact triangles and of the others, and how many there are of each.
    let (mut longest, mut counts) = ([0.0_f64; 2], [0_usize; 2]);
    for triangle in triangles {
        if (0..3).any(|k| triangle[k] >= first_wiped && triangle[(k + 1) % 3] > triangle[k]) {
            return Err(zeroed());
        }
        let [a, b, c] = triangle.map(|v| Vector3::from(positions[v as usize]));
        let kind = usize::from(triangle.iter().any(|&v| v >= first_touched));
        longest[kind] = [b - a, c - b, a - c].iter().fold(longest[kind], |most, edge| most.max(edge.norm_squared()));
        counts[kind] += 1;
    }
    // A slender cone with its tip at the origin has no more triangles elsewhere than in its side.
    if longest[1] > 9.0 * longest[0] && counts[0] > 3 * counts[1] { Err(zeroed()) } else { Ok(()) }
}

/// Whether bytes after a binary file's data are only padding or a note, and no more data.
pub(super) fn is_padding(bytes: &[u8]) -> bool {
    let is_text = |&byte: &u8| matches!(byte, 0 | b'\t' | b'\n' | b'\r' | 0x1a | b' '..=b'~');
    bytes.iter().all(is_text) || bytes.iter().all(|&byte| byte == bytes[0])
}
