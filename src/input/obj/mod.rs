//! Wavefront OBJ.
//!
//! obj-rs parses the faces and resolves their indices. It reads positions in single precision, refuses much that
//! exporters write and panics on free-form statements, so a filter stands in front. The filter reads the positions
//! itself, and passes on only placeholders for them and faces without their texture and normal indices.

mod labels;
mod statements;

use std::borrow::Cow;

use obj::raw::{object::Polygon, parse_obj};

use super::geometry::{Geometry, check_room};
use super::refusal::{at_line, cut_off, malformed};
use super::text::{self, Lines, Words};
use crate::mesh::{Label, MOST_SHADED_TRIANGLES, Shading};
use crate::parallel::{Jobs, gathered};
use crate::{Result, memory};
use labels::Mark;
use statements::statements;

const PLACEHOLDER: &[u8] = b"v 0 0 0\n";

/// Each parser must first be told of every earlier vertex, so more of them gain little.
const MOST_PARSERS: usize = 4;

/// obj-rs holds 80 bytes a face. Beyond this many faces, only half are in its hands at a time.
const MANY_FACES: usize = 4_000_000;

/// A stretch of the file after filtering.
#[derive(Default)]
struct Filtered {
    positions: Vec<[f64; 3]>,
    /// The `f` statements, in groups with no vertex between them, each with the number of vertices before it.
    groups: Vec<(usize, Vec<u8>)>,
    /// The line of each face.
    face_lines: Vec<u32>,
    /// Whether an index counts back from the latest vertex.
    counts_back: bool,
    /// Whether a corner's normal has another index than its vertex, so that it may differ from its neighbours'.
    splits_normals: bool,
    triangles: usize,
    /// Each with the number of triangles before it.
    marks: Vec<(usize, Mark)>,
}

pub(super) fn parse(bytes: Cow<[u8]>) -> Result<Geometry> {
    // The filter's output is about as large as the file, and its buffers grow by doubling.
    memory::require(bytes.len() as u64 * 5 / 2, "reading it")?;
    let (mut pieces, normals) = text::read(&bytes, |_| false, filter_file)?;
    drop(bytes);
    let (mut vertices, mut marks, mut triangles) = (Geometry::default(), Vec::new(), 0);
    for piece in &mut pieces {
        marks.extend(piece.marks.drain(..).map(|(before, mark)| (triangles + before, mark)));
        triangles += piece.triangles;
        piece.groups.iter_mut().for_each(|(before, _)| *before += vertices.positions.len());
        vertices.positions.extend(std::mem::take(&mut piece.positions));
    }
    pieces.retain(|piece| !piece.face_lines.is_empty());
    let (vertex_count, face_count) = (vertices.positions.len(), pieces.iter().map(|p| p.face_lines.len()).sum());
    // Where no index counts back, a face may come before its vertices.
    if !pieces.iter().any(|piece| piece.counts_back) {
        pieces.iter_mut().flat_map(|piece| &mut piece.groups).for_each(|(before, _)| *before = vertex_count);
    }

    let (parsers, in_turn) = match face_count {
        MANY_FACES.. => (MOST_PARSERS, 2),
        _ => (rayon::current_num_threads().min(MOST_PARSERS), 1),
    };
    // obj-rs holds its script, 80 bytes a face in a buffer that doubles, and 24 a vertex in each parser.
    let script: usize = pieces.iter().flat_map(|piece| &piece.groups).map(|group| group.1.len()).sum();
    let holds = script as u64
        + (2 * script as u64 + 160 * face_count as u64 + 24 * (parsers * vertex_count) as u64) / in_turn as u64;
    check_room(vertex_count as u64, face_count as u64, holds)?;
    let shares: Vec<_> = pieces.chunks(pieces.len().div_ceil(parsers).max(1)).collect();
    let parts = gathered(shares.len(), in_turn, |share| [parse_faces(shares[share], vertex_count)]);
    drop(pieces);
    let mut geometry = Geometry::join(parts)?;
    geometry.positions = vertices.positions;
    (geometry.labels, geometry.contents) = labels::apply(marks, triangles, triangles <= MOST_SHADED_TRIANGLES);
    // Normals outrank smoothing groups.
    geometry.labels.0.resize(geometry.labels.0.len().max(normals.len()), Label::default());
    let given = geometry.labels.0.iter_mut().zip(normals).filter(|(_, normals)| !normals.contains(&Shading::default()));
    given.for_each(|(label, normals)| label.shading = normals);
    Ok(geometry)
}

/// The stretches, and the normals of each triangle if they can tell anything.
fn filter_file(text: &[u8]) -> Result<(Vec<Filtered>, Vec<[Shading; 3]>)> {
    let pieces = Lines::new(text).pieces();
    // A cut leaves a last line with no ending, and often a face with too few corners.
    if let Some(last) = pieces.last().and_then(|piece| statements(piece.clone()).last()) {
        let mut words = Words(&last.1);
        if !matches!(text.last(), Some(b'\n' | b'\r')) && words.next() == Some(b"f") && words.count() < 3 {
            return Err(at_line(last.0, cut_off("in a face")));
        }
    }
    let pieces = pieces.into_iter().map_jobs(filter).into_iter().collect::<Result<Vec<_>>>()?;
    let triangles: usize = pieces.iter().map(|piece| piece.triangles).sum();
    // A scan has one normal for each vertex, and twice as many triangles. Split vertices leave fewer.
    let is_split = 5 * pieces.iter().map(|piece| piece.positions.len()).sum::<usize>() > 3 * triangles;
    let may_be_hard = is_split
        || pieces
            .iter()
            .any(|piece| piece.splits_normals || piece.marks.iter().any(|mark| matches!(mark.1, Mark::Smoothing(_))));
    let has_normals = || memchr::memmem::find(text, b"vn").is_some();
    let normals =
        (triangles <= MOST_SHADED_TRIANGLES && may_be_hard && has_normals()).then(|| labels::corner_normals(text));
    Ok((pieces, normals.unwrap_or_default()))
}

fn filter(lines: Lines) -> Result<Filtered> {
    let mut filtered = Filtered::default();
    for (number, statement) in statements(lines) {
        let mut words = Words(&statement);
        match words.next() {
            Some(b"v" | b"V") => filtered.positions.push(words.point().map_err(|cause| at_line(number, cause))?),
            Some(b"f" | b"F" | b"fo") => filtered.add_face(words, number),
            // To skip a vertex whose keyword runs into a stray byte would shift every later index.
            Some(word @ [b'v' | b'f', 0x80.. | b'-' | b'0'..=b'9', ..]) => {
                return Err(at_line(number, malformed(format!("{} is not a statement", text::quoted(word)))));
            }
            Some(keyword) => filtered.marks.extend(Mark::parse(keyword, words).map(|mark| (filtered.triangles, mark))),
            None => {}
        }
    }
    Ok(filtered)
}

impl Filtered {
    fn add_face(&mut self, corners: Words, line: usize) {
        if self.groups.last().is_none_or(|group| group.0 != self.positions.len()) {
            self.groups.push((self.positions.len(), Vec::new()));
        }
        let Some((_, script)) = self.groups.last_mut() else { return };
        let (start, mut count) = (script.len(), 0);
        script.push(b'f');
        for corner in corners {
            let index = corner.split(|&byte| byte == b'/').next().unwrap_or_default();
            self.counts_back |= index.starts_with(b"-");
            self.splits_normals |= !corner.ends_with(index);
            // Anything but a number must fail in obj-rs, and not pass there as a blank or a continuation.
            let is_plain = !index.is_empty() && index.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+'));
            script.push(b' ');
            script.extend_from_slice(if is_plain { index } else { b"?" });
            count += 1;
        }
        script.push(b'\n');
        self.triangles += count.max(2) - 2;
        if count < 3 { script.truncate(start) } else { self.face_lines.push(line as u32) }
    }
}

fn parse_faces(pieces: &[Filtered], vertex_count: usize) -> Result<Geometry> {
    let (mut script, mut declared) = (Vec::new(), 0);
    for (before, faces) in pieces.iter().flat_map(|piece| &piece.groups) {
        (declared..*before).for_each(|_| script.extend_from_slice(PLACEHOLDER));
        declared = *before;
        script.extend_from_slice(faces);
    }

    let mut unread = script.as_slice();
    let parsed = parse_obj(&mut unread).map_err(|error| {
        let faces_read = memchr::memchr_iter(b'f', &script[..script.len() - unread.len()]).count();
        let line = pieces.iter().flat_map(|piece| &piece.face_lines).take(faces_read).last();
        let cause = match error {
            obj::ObjError::Load(_) => format!("is out of range: the file has {vertex_count} vertices, counted from 1"),
            _ => "is not a whole number".into(),
        };
        at_line(line.map_or(1, |&line| line as usize), malformed(format!("a vertex index {cause}")))
    })?;
    drop(script);

    let (mut geometry, mut corners) = (Geometry::default(), Vec::new());
    for polygon in parsed.polygons {
        if let Polygon::P(indices) = polygon {
            corners.clear();
            corners.extend(indices.iter().map(|&index| index as u32));
            geometry.add_polygon(&corners);
        }
    }
    Ok(geometry)
}
