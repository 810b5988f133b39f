//! Geomview's OFF: counts, then a line for each vertex and each face. Normals and colours are skipped.

use super::geometry::{Geometry, check_room};
use super::refusal::{at_line, cut_off, unsupported, wrong_count};
use super::text::{self, Line, Lines, Records, Words};
use crate::Result;
use crate::parallel::Jobs;

pub(super) fn parse(bytes: &[u8]) -> Result<Geometry> {
    text::read(bytes, text::ends_a_word, parse_text)
}

fn parse_text(text: &[u8]) -> Result<Geometry> {
    let mut lines = Lines::new(text);
    let [vertices, faces] = parse_header(&mut lines)?;
    let records = Records::new(&lines);
    if records.count < vertices.saturating_add(faces) {
        let claim = format!("{} lines cannot hold {vertices} vertices and {faces} faces", records.count);
        return Err(at_line(lines.number - 1, cut_off(format!("or these counts are wrong: {claim}"))));
    }
    // Edges or notes may follow the faces.
    if records.from(vertices + faces).any(|line| line.is_face()) {
        return Err(at_line(lines.number - 1, wrong_count(vertices, faces, format!("{} lines follow", records.count))));
    }
    records.check_last_vertex(vertices, faces)?;
    check_room(vertices, faces, text.len() as u64)?;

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
    Geometry::join(records.pieces.into_iter().map_jobs(parse_piece))
}

/// The counts of vertices and faces. The keyword may be missing, or have the counts on its line or even stuck to it.
fn parse_header(lines: &mut Lines) -> Result<[u64; 2]> {
    let mut next_line = || lines.find(Line::has_content).ok_or_else(|| cut_off("in its header"));
    let mut line = next_line()?;
    let start = line.text.trim_ascii_start();
    let (keyword, rest) = start.split_at(start.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let prefix = keyword.strip_suffix(b"OFF").or(keyword.strip_suffix(b"off"));
    let is_plain = keyword.is_empty() || prefix.is_some_and(|prefix| prefix.iter().all(|b| b"STCN".contains(b)));
    if !is_plain || start.starts_with(b"4OFF") || Words(rest).next() == Some(b"BINARY") {
        return Err(
            line.blame(unsupported("this is not a text OFF file in three dimensions; convert it to one, or to PLY"))
        );
    }
    line.text = rest;
    if !line.has_content() {
        line = next_line()?;
    }
    let mut words = line.words();
    let mut count = || words.number().and_then(text::whole).map_err(|cause| line.blame(cause));
    Ok([count()?, count()?])
}

fn parse_face(mut words: Words, vertex_count: usize, corners: &mut Vec<u32>) -> Result<()> {
    corners.clear();
    for _ in 0..text::whole(words.number()?)? {
        corners.push(text::index(words.number()?, vertex_count)?);
    }
    Ok(())
}
