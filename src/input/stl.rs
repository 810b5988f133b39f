//! STL, binary and ASCII. It lists the corners of each facet anew, so equal corners are welded.

use rayon::prelude::*;

use super::text::{self, Line, Lines};
use super::{EXPORT_AGAIN, Geometry, Parsed, cut_off};
use crate::input::check_size;
use crate::mesh::weld::first_equal;

/// A binary file has 80 bytes of anything, a count, and facets: a normal, three corners and two spare bytes.
const HEADER: usize = 84;
const FACET: usize = 50;

pub(super) fn parse(bytes: &[u8]) -> Parsed<Geometry> {
    // Binary files start with "solid" too. They are known by their size or, if that is wrong, by their zero bytes.
    let is_text = !text::decode(&bytes[..bytes.len().min(256)]).trim_end_matches('\0').contains('\0');
    match bytes.split_first_chunk::<HEADER>() {
        Some((&[.., a, b, c, d], body)) => match u32::from_le_bytes([a, b, c, d]) as usize {
            count if !is_text || count.checked_mul(FACET) == Some(body.len()) => parse_binary(count, body),
            _ => parse_ascii(text::decode(bytes).as_bytes()),
        },
        None if is_text => parse_ascii(text::decode(bytes).as_bytes()),
        None => Err(cut_off("in its header")),
    }
}

fn parse_binary(count: usize, body: &[u8]) -> Parsed<Geometry> {
    let (facets, spare) = body.as_chunks::<FACET>();
    // A program that streams or appends facets may not go back to correct their count.
    let more = facets.get(count..).is_some_and(|rest| spare.is_empty() && (count == 0 || rest.iter().all(is_facet)));
    let count = if more { facets.len() } else { count };
    if count > facets.len() {
        return Err(cut_off(format!("or its header is wrong: it holds {} of {count} facets", facets.len())));
    }
    check_size(0, count as u64)?;
    let (positions, vertices) = weld(3 * count, |corner| {
        let numbers = facets[corner / 3][12 * (corner % 3 + 1)..].as_chunks().0;
        [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis]).into())
    });
    Ok(Geometry::new(positions, vertices.as_chunks().0.to_vec()))
}

/// Tells a facet from padding or a note at the end of a file: its normal is a unit or nothing, and its corners are not.
fn is_facet(bytes: &[u8; FACET]) -> bool {
    let numbers: [f32; 12] = std::array::from_fn(|k| f32::from_le_bytes(bytes.as_chunks().0[k]));
    let (normal, corners) = numbers.split_at(3);
    let squared: f32 = normal.iter().map(|part| part * part).sum();
    (normal == [0.0; 3] || (squared - 1.0).abs() < 0.01) && corners.iter().any(|&part| part != 0.0)
}

/// The distinct points among `count` corners, and the point of each corner.
fn weld(count: usize, corner: impl Fn(usize) -> [f64; 3] + Sync) -> (Vec<[f64; 3]>, Vec<u32>) {
    let mut vertices = first_equal(count, |i| Some(corner(i).map(|x| (x + 0.0).to_bits())));
    let mut positions = Vec::new();
    for i in 0..count {
        if vertices[i] as usize == i {
            vertices[i] = positions.len() as u32;
            positions.push(corner(i));
        } else {
            vertices[i] = vertices[vertices[i] as usize];
        }
    }
    (positions, vertices)
}

/// A stretch of an ASCII file. A facet may start in one and end in the next.
#[derive(Default)]
struct Facets {
    corners: Vec<[f64; 3]>,
    /// For each `endloop`, the number of corners before it, and its line.
    ends: Vec<(usize, usize)>,
}

fn parse_ascii(text: &[u8]) -> Parsed<Geometry> {
    let pieces = Lines::new(text).pieces();
    let last_line = pieces.iter().rev().find_map(|piece| piece.clone().filter(Line::has_content).last());
    let mut whole = Facets::default();
    for part in pieces.into_par_iter().map(parse_lines).collect::<Vec<_>>() {
        let Facets { corners, ends } = part?;
        whole.ends.extend(ends.iter().map(|&(end, line)| (whole.corners.len() + end, line)));
        whole.corners.extend(corners);
    }
    check_size(whole.corners.len() as u64, whole.ends.len() as u64)?;

    let (positions, vertices) = weld(whole.corners.len(), |i| whole.corners[i]);
    let (mut geometry, mut start) = (Geometry::new(positions, Vec::new()), 0);
    for (end, line) in whole.ends {
        if end < start + 3 {
            return Err(text::at_line(line, format!("a facet has fewer than three vertices; {EXPORT_AGAIN}")));
        }
        geometry.add_polygon(&vertices[start..end]);
        start = end;
    }
    let closes = |word: &[u8]| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"end"));
    match last_line {
        Some(line) if start < vertices.len() || (start > 0 && !line.words().any(closes)) => {
            Err(line.blame(cut_off("in a facet")))
        }
        _ => Ok(geometry),
    }
}

fn parse_lines(lines: Lines) -> Parsed<Facets> {
    let mut facets = Facets::default();
    for line in lines {
        let (mut words, mut in_name) = (line.words(), false);
        while let Some(word) = words.next() {
            let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
            if in_name {
                in_name = !is(b"loop");
            } else if is(b"vertex") {
                facets.corners.push(words.point().map_err(|cause| line.blame(cause))?);
            } else if is(b"endloop") || (is(b"end") && words.next().is_some_and(|w| w.eq_ignore_ascii_case(b"loop"))) {
                facets.ends.push((facets.corners.len(), line.number));
            } else {
                in_name = is(b"solid") || is(b"endsolid");
            }
        }
    }
    Ok(facets)
}
