//! Geomview's OFF: counts, then a line for each vertex and each face. Normals and colours are skipped.

use rayon::prelude::*;

use super::text::{self, Line, Lines, Words};
use super::{Geometry, Parsed, cut_off};
use crate::input::check_size;

pub(super) fn parse(bytes: &[u8]) -> Parsed<Geometry> {
    let text = text::decode(bytes);
    let mut lines = Lines::new(text.as_bytes());
    let [vertices, faces] = parse_header(&mut lines)?;
    let (pieces, records) = lines.record_pieces();
    if records < vertices.saturating_add(faces) {
        let claim = format!("{records} lines cannot hold {vertices} vertices and {faces} faces");
        return Err(text::at_line(lines.number - 1, cut_off(format!("or these counts are wrong: {claim}"))));
    }
    check_size(vertices, faces)?;

    let parse_piece = |(first, lines): (u64, Lines)| {
        let (mut geometry, mut corners) = (Geometry::default(), Vec::new());
        for (record, line) in (first..vertices + faces).zip(lines.filter(Line::has_content)) {
            if record < vertices {
                geometry.positions.push(line.words().point().map_err(|cause| line.blame(cause))?);
            } else {
                parse_face(line.words(), vertices as usize, &mut corners).map_err(|cause| line.blame(cause))?;
                geometry.add_polygon(&corners);
            }
        }
        Ok(geometry)
    };
    Geometry::join(pieces.into_par_iter().map(parse_piece).collect())
}

/// The counts of vertices and faces. The keyword may be missing, or have the counts on its line or even stuck to it.
fn parse_header(lines: &mut Lines) -> Parsed<[u64; 2]> {
    let mut next_line = || lines.find(Line::has_content).ok_or_else(|| cut_off("in its header"));
    let mut line = next_line()?;
    let start = line.text.trim_ascii_start();
    let (keyword, rest) = start.split_at(start.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let prefix = keyword.strip_suffix(b"OFF").or(keyword.strip_suffix(b"off"));
    let is_plain = keyword.is_empty() || prefix.is_some_and(|prefix| prefix.iter().all(|b| b"STCN".contains(b)));
    if !is_plain || start.starts_with(b"4OFF") || Words(rest).next() == Some(b"BINARY") {
        return Err(line.blame("this is not a text OFF file in three dimensions; convert it to one, or to PLY"));
    }
    line.text = rest;
    if !line.has_content() {
        line = next_line()?;
    }
    let mut words = line.words();
    let mut count = || words.number().and_then(text::whole).map_err(|cause| line.blame(cause));
    Ok([count()?, count()?])
}

fn parse_face(mut words: Words, vertex_count: usize, corners: &mut Vec<u32>) -> Parsed<()> {
    corners.clear();
    for _ in 0..text::whole(words.number()?)? {
        corners.push(text::index(words.number()?, vertex_count)?);
    }
    Ok(())
}
