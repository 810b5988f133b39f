//! STL, binary and ASCII. It lists the corners of each facet anew, so equal corners are welded.

use nalgebra::Vector3;

use super::geometry::{Geometry, check_room};
use super::names::path;
use super::refusal::{at_line, cut_off, malformed, zeroed};
use super::text::{self, Line, Lines};
use super::zeros;
use crate::mesh::{Adjacency, Label, first_equal};
use crate::parallel::Jobs;
use crate::{Result, memory};

/// A binary file has 80 bytes of anything, a count, and facets: a normal, three corners and two spare bytes.
const HEADER: usize = 84;
const FACET: usize = 50;

/// The bytes that welding takes for each facet: its hash table and each corner's vertex, twice.
const WELDING: u64 = 42;

/// No sound file has this many zeros among its facets.
const HOLE: usize = 4096;

pub(super) fn parse(bytes: &[u8]) -> Result<Geometry> {
    // Binary files start with "solid" too. They are known by their size or, if that is wrong, by their zero bytes.
    let is_text = !text::decode(&bytes[..bytes.len().min(256)]).trim_end_matches('\0').contains('\0');
    if is_text && !has_binary_size(bytes) {
        return text::read(bytes, ends_a_solid, parse_ascii);
    }
    let (count, body) = split_header(bytes).ok_or_else(|| cut_off("in its header"))?;
    parse_binary(count, body)
}

/// Whether the size is just that of a binary file with the count in this header.
pub(super) fn has_binary_size(bytes: &[u8]) -> bool {
    split_header(bytes).is_some_and(|(count, body)| count.checked_mul(FACET) == Some(body.len()))
}

fn split_header(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (&[.., a, b, c, d], body) = bytes.split_first_chunk::<HEADER>()?;
    Some((u32::from_le_bytes([a, b, c, d]) as usize, body))
}

fn parse_binary(declared: usize, body: &[u8]) -> Result<Geometry> {
    let (facets, spare) = body.as_chunks::<FACET>();
    let Some(beyond) = facets.get(declared..) else {
        return Err(cut_off(format!("or its header is wrong: it holds {} of {declared} facets", facets.len())));
    };
    // A program that streams or appends facets may not go back to correct their count. Then the file's size counts
    // them.
    let is_low = declared == 0 || (!zeros::is_padding(beyond.as_flattened()) && beyond.iter().any(is_facet));
    let facets = if is_low { facets } else { &facets[..declared] };
    if is_low && !zeros::is_padding(spare) {
        return Err(cut_off("in a facet"));
    }
    check_room(facets.len() as u64 / 2, facets.len() as u64, body.len() as u64 + WELDING * facets.len() as u64)?;
    let (positions, vertices) = weld(3 * facets.len(), |corner| vector(&facets[corner / 3], corner % 3 + 1).into());
    let geometry = Geometry::new(positions, vertices.as_chunks().0.to_vec());
    if zeros::has_hole(facets.as_flattened(), HOLE) || has_lost_its_tail(facets, &geometry) {
        return Err(zeroed());
    }
    Ok(geometry)
}

/// The normal of a facet, at place 0, or one of its corners.
#[inline]
fn vector(facet: &[u8; FACET], place: usize) -> Vector3<f64> {
    let numbers = facet[12 * place..].as_chunks().0;
    [0, 1, 2].map(|axis| f64::from(f32::from_le_bytes(numbers[axis]))).into()
}

/// The cosine between a facet's stored normal and that of its corners, without its sign. NaN if either is missing.
fn agreement(facet: &[u8; FACET]) -> f64 {
    let [normal, a, b, c] = [0, 1, 2, 3].map(|place| vector(facet, place));
    normal.normalize().dot(&(b - a).cross(&(c - a)).normalize()).abs()
}

/// Tells a facet from other data at the end of a file, by its normal: a unit, nothing, or that of its corners.
fn is_facet(facet: &[u8; FACET]) -> bool {
    let length = vector(facet, 0).norm();
    let has_corners = (1..4).any(|place| vector(facet, place) != Vector3::zeros());
    has_corners && (length == 0.0 || (length - 1.0).abs() < 0.005 || agreement(facet) > 0.9999)
}

/// Whether the zeros that the facets end in stand for lost data.
fn has_lost_its_tail(facets: &[[u8; FACET]], geometry: &Geometry) -> bool {
    let Some((last, others)) = facets.split_last() else { return false };
    let kept = FACET - zeros::trailing(last);
    let is_torn = |corner: usize| {
        let stored = &last[12 * (corner + 1)..][..kept.saturating_sub(12 * (corner + 1)).min(12)];
        let bytes_of = |v: u32| geometry.positions[v as usize].map(|x| (x as f32).to_le_bytes());
        let could_be = |v: u32| bytes_of(v).as_flattened().starts_with(stored);
        stored.len() < 12 && zeros::is_torn(&geometry.triangles, geometry.positions.len(), corner, could_be)
    };
    // On a rim there is no hole to find. But a corner that no other facet has should suit the stored normal.
    let is_tilted = || {
        let corner = geometry.triangles[others.len()][2];
        let trusts_normals = !others.is_empty() && others.iter().rev().take(8).all(|facet| agreement(facet) > 0.9999);
        agreement(last) < 0.99 && trusts_normals && !geometry.triangles[..others.len()].as_flattened().contains(&corner)
    };
    kept <= 12 || (kept < 48 && (is_torn(1) || is_torn(2) || is_tilted()))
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
    /// For each `solid`, the number of corners before it, and its name.
    solids: Vec<(usize, String)>,
}

fn parse_ascii(text: &[u8]) -> Result<Geometry> {
    // A facet takes some 200 bytes of text, and its corners 72, twice.
    memory::require(text.len() as u64 * 7 / 4, "reading it")?;
    let pieces = Lines::new(text).pieces();
    let last_line = pieces.iter().rev().find_map(|piece| piece.clone().filter(Line::has_content).last());
    let mut whole = Facets::default();
    for part in pieces.into_iter().map_jobs(parse_lines) {
        let Facets { corners, ends, solids } = part?;
        whole.solids.extend(solids.into_iter().map(|(start, name)| (whole.corners.len() + start, name)));
        whole.ends.extend(ends.iter().map(|&(end, line)| (whole.corners.len() + end, line)));
        whole.corners.extend(corners);
    }
    let facets = whole.ends.len() as u64;
    check_room(facets / 2, facets, text.len() as u64 + 24 * whole.corners.len() as u64 + WELDING * facets)?;

    let mut geometry = whole.welded(true)?;
    // Closed solids that touch stay apart. Open ones may be patches of one surface.
    if geometry.contents.names_parts() && is_open(&geometry) {
        geometry = whole.welded(false)?;
    }
    let start = whole.ends.last().map_or(0, |&(end, _)| end);
    let closes = |word: &[u8]| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"end"));
    match last_line {
        Some(line) if start < whole.corners.len() || (start > 0 && !line.words().any(closes)) => {
            Err(line.blame(cut_off("in a facet")))
        }
        // Some programs never close their solid. Then only a closed surface shows that nothing is lost.
        Some(line) if starts_a_solid(text) && !ends_a_solid(text) && is_open(&geometry) => {
            Err(line.blame(cut_off("before \"endsolid\"")))
        }
        _ => Ok(geometry),
    }
}

impl Facets {
    /// With a part for each solid. Equal corners are welded within each if they are kept `apart`, or else throughout.
    fn welded(&self, apart: bool) -> Result<Geometry> {
        let solid_of = |corner: usize| self.solids.partition_point(|solid| solid.0 <= corner);
        let mut stops: Vec<_> = self.solids.iter().filter(|_| apart).map(|solid| solid.0).collect();
        stops.push(self.corners.len());
        let (mut geometry, mut vertices) = (Geometry::default(), Vec::new());
        for stop in stops {
            let corners = &self.corners[vertices.len()..stop];
            let (positions, own) = weld(corners.len(), |i| corners[i]);
            vertices.extend(own.iter().map(|vertex| geometry.positions.len() as u32 + vertex));
            geometry.positions.extend(positions);
        }
        let (mut start, mut current) = (0, None);
        for &(end, line) in &self.ends {
            if end < start + 3 {
                return Err(at_line(line, malformed("a facet has fewer than three vertices")));
            }
            let solid = solid_of(start);
            if current.replace(solid) != Some(solid) {
                let name = self.solids[..solid].last().map_or("", |solid| &solid.1);
                geometry.contents.parts.push((*path(&Default::default(), name)).into());
            }
            let label = Label { part: geometry.contents.parts.len() as u32 - 1, ..Label::default() };
            geometry.labels.append(geometry.triangles.len(), std::iter::repeat_n(label, end - start - 2));
            geometry.add_polygon(&vertices[start..end]);
            start = end;
        }
        Ok(geometry)
    }
}

fn is_open(geometry: &Geometry) -> bool {
    Adjacency::new(&geometry.triangles, geometry.positions.len()).is_open()
}

fn starts_a_solid(text: &[u8]) -> bool {
    text.trim_ascii_start().get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"solid"))
}

/// Whether `endsolid`, or `end solid`, follows the last facet.
fn ends_a_solid(text: &[u8]) -> bool {
    let (mut words, mut later) = (text.rsplit(|&byte| byte <= b' ').filter(|word| !word.is_empty()), &[][..]);
    let verdict = words.find_map(|word| {
        let is = |keyword: &[u8]| word.eq_ignore_ascii_case(keyword);
        let ends = word.get(..8).is_some_and(|start| start.eq_ignore_ascii_case(b"endsolid"))
            || (is(b"end") && later.eq_ignore_ascii_case(b"solid"));
        later = word;
        (ends || is(b"endloop") || is(b"loop")).then_some(ends)
    });
    verdict == Some(true)
}

fn parse_lines(lines: Lines) -> Result<Facets> {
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
                if is(b"solid") {
                    // A whole file may be on one line.
                    let name = words.clone().take_while(|word| !word.eq_ignore_ascii_case(b"facet")).take(32);
                    facets.solids.push((facets.corners.len(), name.map(text::decode).collect::<Vec<_>>().join(" ")));
                }
            }
        }
    }
    Ok(facets)
}
