//! Lines, words and numbers, for all the text formats. Lines end in LF, CR LF or CR.

use std::borrow::Cow;
use std::fmt::Display;

use rayon::prelude::*;

use super::Parsed;
use crate::input::index_out_of_range;

/// Bytes in one parallel job.
const PIECE_SIZE: usize = 1 << 18;

pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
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

    pub fn blame(&self, cause: impl Display) -> String {
        at_line(self.number, cause)
    }
}

pub(super) fn at_line(number: usize, cause: impl Display) -> String {
    format!("line {number}: {cause}")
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
        let counts: Vec<usize> = pieces.par_iter().map(|piece| piece.clone().count()).collect();
        let mut number = self.number;
        for (piece, count) in pieces.iter_mut().zip(counts) {
            piece.number = number;
            number += count;
        }
        pieces
    }

    /// Divides the lines for formats with one record a line. Returns each piece with the number of its first record,
    /// and the number of records in all.
    pub fn record_pieces(&self) -> (Vec<(u64, Self)>, u64) {
        let count = |piece: Self| (piece.clone().filter(Line::has_content).count() as u64, piece);
        let mut pieces: Vec<_> = self.pieces().into_par_iter().map(count).collect();
        let mut total = 0;
        for (records, _) in &mut pieces {
            total += std::mem::replace(records, total);
        }
        (pieces, total)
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
    pub fn number(&mut self) -> Parsed<f64> {
        number(self.next().ok_or("a number is missing; complete the line, or export the file again")?)
    }

    pub fn point(&mut self) -> Parsed<[f64; 3]> {
        Ok([self.number()?, self.number()?, self.number()?])
    }
}

#[inline]
pub(super) fn number(word: &[u8]) -> Parsed<f64> {
    fast_float2::parse(word).or_else(|_| unusual_number(word))
}

/// Numbers as C's `printf` writes them on Windows, or in a locale with a decimal comma.
#[cold]
fn unusual_number(word: &[u8]) -> Parsed<f64> {
    let text = String::from_utf8_lossy(word);
    let unsigned = text.trim_start_matches(['-', '+']);
    if unsigned.starts_with("1.#") || unsigned.starts_with("nan(") {
        return Ok(f64::NAN);
    }
    let parsed = text.replacen(',', ".", 1).parse();
    parsed.map_err(|_| format!("{} is not a number; correct it, or export the file again", quoted(word)))
}

/// A count or an index.
pub(super) fn whole(number: f64) -> Parsed<u64> {
    match number as u64 {
        whole if whole as f64 == number => Ok(whole),
        _ => Err(format!("{number} is not a count; correct it, or export the file again")),
    }
}

/// An index from 0 into `vertex_count` vertices.
#[inline]
pub(super) fn index(number: f64, vertex_count: usize) -> Parsed<u32> {
    match number as u32 {
        index if f64::from(index) == number && (index as usize) < vertex_count => Ok(index),
        _ => Err(index_out_of_range(number, vertex_count)),
    }
}

/// A word as a message shows it: short, and with nothing that a terminal would act on.
pub(super) fn quoted(word: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(&word[..word.len().min(40)]))
}
