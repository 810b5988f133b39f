//! Lines, words and numbers, for all the text formats. Lines end in LF, CR LF or CR.

use std::borrow::Cow;

use super::refusal::{at_line, blame_zeros, malformed, out_of_range, wrong_count, zeroed};
use super::zeros;
use crate::parallel::Jobs;
use crate::{Error, Result};

/// Bytes in one parallel job.
const PIECE_SIZE: usize = 1 << 18;

/// The smallest unit in which a disk loses data.
const SECTOR: usize = 512;

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Decodes a text file and hands it to `parse`, unless zeros have taken the place of some of it.
///
/// Zeros at the end are padding only if `shows_its_end` says that parsing would notice any loss before them.
pub(super) fn read<T>(
    bytes: &[u8],
    shows_its_end: impl FnOnce(&[u8]) -> bool,
    parse: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    let padded = decode(bytes);
    let text = padded.trim_end_matches('\0');
    let padding = padded.len() - text.len();
    let text = plain(text);
    match padding {
        _ if zeros::has_hole(text.as_bytes(), SECTOR) => Err(zeroed()),
        0 => parse(text.as_bytes()),
        // A C program may write its string's terminator.
        1 if text.ends_with(['\n', '\r']) => parse(text.as_bytes()),
        _ if shows_its_end(text.as_bytes()) => parse(text.as_bytes()).map_err(blame_zeros),
        _ => Err(zeroed()),
    }
}

/// Whether the last word is complete, since a blank follows it.
pub(super) fn ends_a_word(text: &[u8]) -> bool {
    text.last().is_some_and(|&byte| is_blank(byte))
}

/// Undoes what a web page, a word processor or a terminal does to text that is copied through it.
pub(super) fn plain(text: &str) -> Cow<'_, str> {
    const ESCAPE: char = '\x1b';
    let meant = |letter: char| match letter {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => Some(" "),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | ESCAPE => Some(""),
        '\u{2212}' | '\u{2013}' => Some("-"),
        _ => None,
    };
    // The first bytes of those letters.
    let bytes = text.as_bytes();
    let mut starts = memchr::memchr3_iter(0xc2, 0xe2, 0xe3, bytes).chain(memchr::memchr2_iter(0xef, 0x1b, bytes));
    if !starts.any(|start| text[start..].chars().next().and_then(meant).is_some()) {
        return text.into();
    }
    let (mut result, mut letters) = (String::with_capacity(text.len()), text.chars().peekable());
    while let Some(letter) = letters.next() {
        // A colour code is ESC, `[`, numbers and a letter.
        if letter == ESCAPE && letters.next_if_eq(&'[').is_some() {
            while letters.next_if(|&next| next.is_ascii_digit() || next == ';').is_some() {}
            letters.next_if(char::is_ascii_alphabetic);
        }
        result.push_str(meant(letter).unwrap_or(letter.encode_utf8(&mut [0; 4])));
    }
    result.into()
}

/// A line without its ending.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a [u8],
    /// Counted from 1.
    pub number: usize,
}

impl<'a> Line<'a> {
    pub fn words(&self) -> Words<'a> {
        Words(self.text)
    }

    /// Whether the line holds more than blanks and a comment.
    pub fn has_content(&self) -> bool {
        self.text.iter().find(|&&byte| !is_blank(byte)).is_some_and(|&byte| byte != b'#')
    }

    pub fn blame(&self, error: Error) -> Error {
        at_line(self.number, error)
    }

    /// Whether it reads as a face of OFF or PLY: a count of three or more, and then so many indices.
    pub fn is_face(&self) -> bool {
        let mut counts = self.words().map_while(|word| number(word).and_then(whole).ok());
        counts.next().is_some_and(|corners| corners >= 3 && counts.count() as u64 >= corners)
    }
}

/// The lines with content of a format that has one record a line, divided for parallel work.
pub(super) struct Records<'a> {
    /// Each piece, with the number of its first record.
    pub pieces: Vec<(u64, Lines<'a>)>,
    pub count: u64,
}

impl<'a> Records<'a> {
    pub fn new(lines: &Lines<'a>) -> Self {
        let count = |piece: Lines<'a>| (piece.clone().filter(Line::has_content).count() as u64, piece);
        let mut pieces = lines.pieces().into_iter().map_jobs(count);
        let mut count = 0;
        for (records, _) in &mut pieces {
            count += std::mem::replace(records, count);
        }
        Self { pieces, count }
    }

    /// The records from number `first` on.
    pub fn from(&self, first: u64) -> impl Iterator<Item = Line<'a>> {
        let pieces = &self.pieces[self.pieces.partition_point(|piece| piece.0 <= first).saturating_sub(1)..];
        let skipped = first - pieces.first().map_or(0, |piece| piece.0);
        pieces.iter().flat_map(|piece| piece.1.clone()).filter(Line::has_content).skip(skipped as usize)
    }

    /// Refuses a count of the leading `vertices` that takes in a face, which would be read as a point and lost.
    pub fn check_last_vertex(&self, vertices: u64, faces: u64) -> Result<()> {
        match [0, vertices.saturating_sub(1)].map(|record| self.from(record).next()) {
            [Some(first), Some(last)] if last.is_face() && last.words().count() != first.words().count() => {
                Err(last.blame(wrong_count(vertices, faces, "the last of those vertices is a face")))
            }
            _ => Ok(()),
        }
    }
}

/// The lines of a stretch of text.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    pub rest: &'a [u8],
    /// The number of the next line.
    pub number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 1 }
    }

    /// Divides the lines for parallel work. A line that ends in a backslash stays with the next.
    pub fn pieces(&self) -> Vec<Self> {
        let (mut pieces, mut rest) = (Vec::new(), self.rest);
        while !rest.is_empty() {
            let mut tail = Self::new(&rest[PIECE_SIZE.min(rest.len())..]);
            tail.next();
            tail.find(|line| continued(line.text).is_none());
            pieces.push(Self::new(&rest[..rest.len() - tail.rest.len()]));
            rest = tail.rest;
        }
        let counts = pieces.iter().map_jobs(|piece| piece.clone().count());
        let mut number = self.number;
        for (piece, count) in pieces.iter_mut().zip(counts) {
            piece.number = number;
            number += count;
        }
        pieces
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (text, rest) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix(b"\r\n").or(rest.get(1..)).unwrap_or_default();
        self.number += 1;
        Some(Line { text, number: self.number - 1 })
    }
}

/// The text before a final backslash, which joins a line of OBJ to the next.
pub(super) fn continued(line: &[u8]) -> Option<&[u8]> {
    line.trim_ascii_end().strip_suffix(b"\\")
}

/// Spaces, tabs, and the control characters that pad or end some files.
fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

/// The words of a line, up to a `#` comment.
#[derive(Clone)]
pub(super) struct Words<'a>(pub &'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = &self.0[self.0.iter().position(|&byte| !is_blank(byte))?..];
        // The `#` in `1.#QNAN` starts no comment.
        let ends_word = |i: usize| is_blank(text[i]) || (text[i] == b'#' && (i == 0 || text[i - 1] != b'.'));
        let (word, rest) = text.split_at((0..text.len()).find(|&i| ends_word(i)).unwrap_or(text.len()));
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }
}

impl Words<'_> {
    pub fn number(&mut self) -> Result<f64> {
        number(self.next().ok_or_else(|| malformed("a number is missing"))?)
    }

    pub fn point(&mut self) -> Result<[f64; 3]> {
        Ok([self.number()?, self.number()?, self.number()?])
    }
}

#[inline]
pub(super) fn number(word: &[u8]) -> Result<f64> {
    fast_float2::parse(word).or_else(|_| unusual_number(word))
}

/// Numbers as C's `printf` writes them on Windows, or in a locale with a decimal comma.
#[cold]
fn unusual_number(word: &[u8]) -> Result<f64> {
    let text = String::from_utf8_lossy(word);
    let unsigned = text.trim_start_matches(['-', '+']);
    if unsigned.starts_with("1.#") || unsigned.starts_with("nan(") {
        return Ok(f64::NAN);
    }
    let parsed = text.replacen(',', ".", 1).parse();
    parsed.map_err(|_| malformed(format!("{} is not a number", quoted(word))))
}

/// A count or an index.
pub(super) fn whole(number: f64) -> Result<u64> {
    match number as u64 {
        whole if whole as f64 == number => Ok(whole),
        _ => Err(malformed(format!("{number} is not a count"))),
    }
}

/// An index from 0 into `vertex_count` vertices.
#[inline]
pub(super) fn index(number: f64, vertex_count: usize) -> Result<u32> {
    match number as u32 {
        index if f64::from(index) == number && (index as usize) < vertex_count => Ok(index),
        _ => Err(out_of_range(number, vertex_count)),
    }
}

/// A word as a message shows it: short, and with nothing that a terminal would act on.
pub(super) fn quoted(word: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&word[..word.len().min(40)]))
}
