//! The numbers of a PLY file's body, one after another, from text or from bytes.

use super::header::Scalar;
use crate::input::refusal::cut_off;
use crate::input::text::{self, Lines, Words};
use crate::{Error, Result};

/// A source of the body's numbers. Every PLY type that can be an index fits a double exactly.
pub(super) trait Values {
    fn next(&mut self, scalar: Scalar) -> Result<f64>;
}

impl Values for Words<'_> {
    fn next(&mut self, _: Scalar) -> Result<f64> {
        self.number()
    }
}

/// ASCII numbers, wherever the lines break.
pub(super) struct WordStream<'a> {
    pub lines: Lines<'a>,
    pub words: Words<'a>,
}

impl Values for WordStream<'_> {
    fn next(&mut self, _: Scalar) -> Result<f64> {
        loop {
            match Iterator::next(&mut self.words) {
                Some(word) => return text::number(word),
                None => self.words = self.lines.next().ok_or_else(ends_early)?.words(),
            }
        }
    }
}

/// Binary numbers.
pub(super) struct Bytes<'a> {
    pub rest: &'a [u8],
    pub big_endian: bool,
}

impl Bytes<'_> {
    /// The next `N` bytes, least significant first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_at_checked(N).ok_or_else(ends_early)?;
        self.rest = rest;
        Ok(field(bytes, 0, self.big_endian))
    }
}

impl Values for Bytes<'_> {
    #[inline(always)]
    fn next(&mut self, scalar: Scalar) -> Result<f64> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }
}

#[cold]
fn ends_early() -> Error {
    cut_off("before the last of the elements that its header lists, or a count there is wrong")
}

/// The `N` bytes at `offset`, least significant first.
#[inline(always)]
pub(super) fn field<const N: usize>(record: &[u8], offset: usize, big_endian: bool) -> [u8; N] {
    let mut bytes = [0; N];
    bytes.copy_from_slice(&record[offset..offset + N]);
    if big_endian {
        bytes.reverse();
    }
    bytes
}
